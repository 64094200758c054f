"""The soundness test at length, on all cores: soundness.py {claims,pages} COUNT [FIRST_SEED].

It prints each fault with its seed and its Markdown, then a table of verdicts. It fails if there was a fault.
"""

import argparse
import gc
import random
import sys
import time
import traceback
from collections import Counter, defaultdict
from multiprocessing import Pool
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from cpu_limit import TooSlow, cpu_limit
from random_claims.claim import judged
from random_claims.kinds import SHARES
from random_pages.faults import results
from random_pages.page import KINDS, random_page

CLAIM_COLUMNS = ("proved", "refuted", "undecided", "unreadable", "too slow", "FAULT")
PAGE_COLUMNS = ("true, proved", "true, refused", "false, refuted", "false, refused", "too slow", "FAULT")


class Trial(NamedTuple):
    """What came of one seed."""

    cells: list[tuple[str, str]]  # the kind and the column of each claim
    complaint: str  # empty if all is well
    seconds: float


def try_claim(seed):
    rng, start = random.Random(seed), time.process_time()
    [kind] = rng.choices(list(SHARES), SHARES.values())
    claim, complaint = kind(rng), ""
    try:
        with cpu_limit():
            column = judged(claim, rng)
    except (TooSlow, Exception) as error:
        column, complaint = mishap(error, seed, claim.lesson)
    return Trial([(kind.__name__, column)], complaint, time.process_time() - start)


def try_page(seed):
    page, start = random_page(seed), time.process_time()
    try:
        with cpu_limit():
            found = results(page)
    except (TooSlow, Exception) as error:
        column, complaint = mishap(error, seed, page.markdown)
        cells = [(claim.kind, column) for claim in page.claims.values()]
    else:
        faults = [f"FAULT at seed {seed}: {result}" for result in found if result.is_fault]
        complaint = "\n".join([*faults, page.markdown]) if faults else ""
        cells = [(result.claim.kind, column_of(result)) for result in found]
    return Trial(cells, complaint, time.process_time() - start)


def column_of(result):
    return "FAULT" if result.is_fault else f"{'true' if result.claim.true else 'false'}, {result.status}"


def mishap(error, seed, markdown):
    """The column and the complaint for a check that did not end well."""
    if isinstance(error, TooSlow):
        return "too slow", f"too slow at seed {seed}:\n{markdown}"
    return "FAULT", f"FAULT at seed {seed}: {''.join(traceback.format_exception(error)[-2:])}{markdown}"


def run(attempt, seeds):
    trials = []
    # Workers are replaced, since collecting the garbage of a large heap would count towards a claim's limit.
    with Pool(initializer=gc.set_threshold, initargs=(100_000,), maxtasksperchild=200) as pool:
        for trial in pool.imap(attempt, seeds, chunksize=10):
            if trial.complaint:
                print(trial.complaint, end="\n\n", flush=True)
            trials.append(trial)
    return trials


def print_table(trials, kinds, columns):
    """The times are those of the claims, or of the whole pages, that hold the kind."""
    counts, seconds = Counter(cell for trial in trials for cell in trial.cells), defaultdict(list)
    for trial in trials:
        for kind in {kind for kind, _ in trial.cells}:
            seconds[kind].append(trial.seconds)
    print(f"| Kind | {' | '.join(columns)} | median ms | mean ms |", "|---" * (len(columns) + 3) + "|", sep="\n")
    for kind in (kind for kind in kinds if kind in seconds):
        times = [1000 * median(seconds[kind]), 1000 * mean(seconds[kind])]
        figures = [*(counts[kind, column] for column in columns), *times]
        print(f"| {kind} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["claims", "pages"])
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    if options.what == "claims":
        trials = run(try_claim, seeds)
        print_table(trials, [kind.__name__ for kind in SHARES], CLAIM_COLUMNS)
    else:
        trials = run(try_page, seeds)
        print_table(trials, KINDS, PAGE_COLUMNS)
    return int(any(column == "FAULT" for trial in trials for _, column in trial.cells))


if __name__ == "__main__":
    sys.exit(main())
