"""What `mlesite audit` says of some pages as they are, and how many flipped signs it finds in them.

    python tests/benchmarks/flipped_signs.py PATH… [--seed N] [--flips N] [--misses] [--json FILE]

A step is what follows an aligned equals sign on its line, if that holds a + or a −. It is checkable if the audit
confirms its link in the unaltered page. From each page, up to --flips steps are drawn from all, and as many from the
checkable ones. In each, one sign is drawn and flipped, in a copy of its own. The flip is found if its formula gains a
suspect. A flip that leaves the step true counts as missed.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

import psutil

from mlesite.audit.run import findings_of, jobs_for
from mlesite.jobs.pool import Pool
from mlesite.pipeline import Build
from mlesite.project.notes import SUFFIXES, files_among, read_notes
from mlesite.report import as_json
from mlesite.values.source import Source

STEP = re.compile(r"(?:&\s*(?:=|\\(?:overset|stackrel)\{.*?\}\{=\})|=[ \t]*&)(.*?)(?=\\\\|$)", re.MULTILINE)
SIGN = re.compile(r"\\(?:label|eqref|ref|text|tag)\{[^{}]*\}|([-+])")  # the first is matched only to be stepped over


def findings_in(source, pool, place=None):
    """With a place, only the formula that starts there is audited, though with the whole page in sight."""
    jobs = {job: formula for job, formula in jobs_for(source, []) if place in (None, formula.place)}
    return findings_of(jobs, pool, lambda done, known: None)


def drawn_flips(source, findings, dice):
    """For each step, the offset of one sign, where its formula starts, and whether it is checkable."""
    for step in STEP.finditer(source.text):
        if signs := [sign.start() for sign in SIGN.finditer(source.text, *step.span(1)) if sign[1]]:
            offset = dice.choice(signs)
            around = [it for it in findings if 0 <= offset - source.offset(it.formula.place) < len(it.formula.tex)]
            # Where a macro hides a relation, all links of the formula have one place, and all must be confirmed.
            place = max((it.place for it in around if it.place <= source.place(offset)), default=None)
            if around:
                yield (
                    offset,
                    around[0].formula.place,
                    {it.verdict["status"] for it in around if it.place == place} == {"proved"},
                )


def is_found(source, offset, start, findings, pool):
    def suspects(among):
        return sum(it.verdict["status"] == "refuted" and it.formula.place == start for it in among)

    text = source.text[:offset] + {"+": "-", "-": "+"}[source.text[offset]] + source.text[offset + 1 :]
    return suspects(findings_in(Source(source.file, text), pool, start)) > suspects(findings)


def cpu_seconds():
    """Of this process and its workers, whether they are running or have ended."""
    process = psutil.Process()
    return sum(process.cpu_times()[:4]) + sum(sum(child.cpu_times()[:2]) for child in process.children())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flips", type=int, default=3, help="at most, for each page and each draw")
    parser.add_argument("--misses", action="store_true", help="print each checkable flip that is not found")
    parser.add_argument("--json", type=Path, metavar="FILE", help="keep the verdicts on the unaltered pages")
    options = parser.parse_args()

    every, seconds, flips = [], [], {"all": Counter(), "checkable": Counter()}
    with Pool() as pool:
        for path in files_among(options.paths, (*SUFFIXES, ".tex")):
            source, start = Source(path.as_posix(), read_notes(path).text), cpu_seconds()
            every += (findings := findings_in(source, pool))
            seconds.append(cpu_seconds() - start)
            dice, found = random.Random(f"{options.seed} {path.name}"), {}
            steps = list(drawn_flips(source, findings, dice))
            dice.shuffle(steps)
            checkable = [step for step in steps if step[2]]
            for kind, drawn in (("all", steps), ("checkable", checkable)):
                for offset, formula, _ in drawn[: options.flips]:
                    if offset not in found:
                        found[offset] = is_found(source, offset, formula, findings, pool)
                    flips[kind][found[offset]] += 1
                    if options.misses and kind == "checkable" and not found[offset]:
                        print("missed {}:{}:{}".format(*source.place(offset)), flush=True)
    if options.json:
        options.json.write_text(as_json(Build(Path(), len(seconds), every, [], {}, [])), "utf-8")
    print(f"{len(seconds)} pages as they are: {dict(Counter(it.verdict['status'] for it in every))}")
    print(f"CPU seconds a page: mean {sum(seconds) / len(seconds):.2f}, most {max(seconds):.1f}")
    for kind, counts in flips.items():
        print(f"Flipped signs found in {kind} steps: {counts[True]} of {counts.total()}")


if __name__ == "__main__":
    main()
