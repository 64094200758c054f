"""From paths to the report of an audit. Each link is a job, so one that hangs costs only its own time limit."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlesite.audit.chains import links_of
from mlesite.audit.notes import Stated, statements_in
from mlesite.jobs.findings import Finding
from mlesite.jobs.job import Job, Progress, Toolkit
from mlesite.jobs.pool import Pool
from mlesite.pipeline import Build
from mlesite.project.notes import SUFFIXES, files_among, read_pages
from mlesite.report import counted, placed
from mlesite.values.claims import Verdict, bare_verdict
from mlesite.values.lesson import Formula
from mlesite.values.problems import Problem
from mlesite.values.results import Failure
from mlesite.values.source import Source

CPU_SECONDS = 2  # for each try at one link
NEIGHBOURS = 40  # at least this many formulas on each side are in sight, so that a long page costs no more for each


def _auditor() -> Callable[..., Verdict]:
    from mlesite.audit.verdicts import verdict_on

    return verdict_on


def _audit_link(*arguments: Any) -> Verdict:
    return _auditor()(*arguments)


def _seek_a_suspect(*arguments: Any) -> Verdict:
    return _auditor()(*arguments, confirms=False)


_SYMPY = Toolkit(_auditor, backlog=100)


def audit(paths: Sequence[Path], progress: Progress = lambda done, known: None) -> Build:
    problems: list[Problem] = []
    notes: list[Problem] = []
    sources = read_pages(files_among(paths, (*SUFFIXES, ".tex")), problems, notes).values()
    jobs = {job: formula for source in sources for job, formula in jobs_for(source, notes)}
    with Pool() as pool:
        findings = findings_of(jobs, pool, progress)
    suspects = (finding for finding in findings if finding.verdict["status"] == "refuted")
    problems += [Problem(each.place, each.verdict["detail"], each.verdict["hint"]) for each in suspects]
    return Build(Path(), len(sources), findings, sorted(problems), {}, notes)


def jobs_for(source: Source, notes: list[Problem]) -> Iterator[tuple[Job, Formula]]:
    statements = statements_in(source, notes)
    speaks_of_matrices = bool(re.search(r"(?i)matri[xcz]", source.text))
    for start in range(0, len(statements), NEIGHBOURS):
        neighbours = tuple(stated for _, stated in statements[max(start - NEIGHBOURS, 0) : start + 2 * NEIGHBOURS])
        for formula, stated in statements[start : start + NEIGHBOURS]:
            for link in range(len(links_of(stated)) or 1):
                arguments = (stated, link, neighbours, speaks_of_matrices)
                yield Job(_audit_link, arguments, _SYMPY, batch=source.file, cpu_seconds=CPU_SECONDS), formula


def findings_of(jobs: dict[Job, Formula], pool: Pool, progress: Progress) -> list[Finding]:
    """What hangs is nearly always a proof, so a link that fails is searched once more for a slip alone."""
    verdicts: dict[Job, Verdict] = {}
    retried: dict[Job, Job] = {}

    def finish(job: Job, result: Any) -> Iterable[Job]:
        if isinstance(result, Failure):
            if job not in retried and not result.is_our_fault:
                retried[again := replace(job, function=_seek_a_suspect)] = job
                return [again]
            result = bare_verdict(
                "unchecked", f"the checker gave up: {result.reason}", relation=_relation_of(*job.arguments[:2])
            )
        verdicts[retried.get(job, job)] = result
        progress(len(verdicts), len(jobs))
        return []

    pool.run(jobs, finish)
    return [Finding(formula, verdicts[job]) for job, formula in jobs.items()]


def _relation_of(stated: Stated, link: int) -> int:
    return next((chain.signs[place].relation for chain, place in links_of(stated)[link:]), 0)


def passed_over_text(outcome: Build) -> str:
    passed = (finding for finding in outcome.findings if finding.verdict["status"] == "unchecked")
    return "".join(placed(each.place, f"passed over: {each.verdict['detail']}") for each in passed)


def summary(outcome: Build) -> str:
    counts = Counter(finding.verdict["status"] for finding in outcome.findings)
    links = f"{counted(counts['proved'], 'link')} confirmed, {counts['refuted']:,} suspect"
    text = f"{counted(outcome.pages, 'file')}: {links}, {counts['unchecked']:,} passed over"
    unread = len(outcome.problems) - counts["refuted"]
    return f"{text}; {counted(unread, 'file')} could not be read" if unread else text
