"""From paths to the findings of an audit. Each formula is a job, so one that hangs costs only its own time limit."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mlesite.audit.notes import Stated, files_among, read_notes, statements_in
from mlesite.jobs.findings import Finding
from mlesite.jobs.job import Job, Progress, Toolkit
from mlesite.jobs.pool import Pool
from mlesite.pipeline import Build
from mlesite.values.claims import Verdict, bare_verdict
from mlesite.values.lesson import Formula
from mlesite.values.problems import Problem
from mlesite.values.results import Failure
from mlesite.values.source import Source, noting

NEIGHBOURS = 40  # at least this many formulas on each side are in sight, so that a long page costs no more for each


def _auditor() -> Callable[[Stated, tuple[Stated, ...], bool], list[Verdict]]:
    from mlesite.audit.verdicts import verdicts_on

    return verdicts_on


def _audit_formula(formula: Stated, neighbours: tuple[Stated, ...], speaks_of_matrices: bool) -> list[Verdict]:
    return _auditor()(formula, neighbours, speaks_of_matrices)


_SYMPY = Toolkit(_auditor, backlog=100)


def audit(paths: Sequence[Path], progress: Progress = lambda done, known: None) -> tuple[Build, list[Source]]:
    """With the files that could be read."""
    files = files_among(paths)
    problems: list[Problem] = []
    sources = []
    for path in files:
        with noting(problems):
            sources.append(read_notes(path))
    jobs = {job: formula for source in sources for job, formula in jobs_for(source)}
    with Pool() as pool:
        findings = findings_of(jobs, pool, progress)
    suspects = (finding for finding in findings if finding.verdict["status"] == "refuted")
    problems += [Problem(each.place, each.verdict["detail"], each.verdict["hint"]) for each in suspects]
    return Build(Path(), len(sources), findings, sorted(problems), {}), sources


def jobs_for(source: Source) -> Iterator[tuple[Job, Formula]]:
    statements = statements_in(source)
    speaks_of_matrices = bool(re.search(r"(?i)matri[xcz]", source.text))
    for start in range(0, len(statements), NEIGHBOURS):
        neighbours = tuple(stated for _, stated in statements[max(start - NEIGHBOURS, 0) : start + 2 * NEIGHBOURS])
        for formula, stated in statements[start : start + NEIGHBOURS]:
            yield Job(_audit_formula, (stated, neighbours, speaks_of_matrices), _SYMPY, batch=source.file), formula


def findings_of(jobs: dict[Job, Formula], pool: Pool, progress: Progress) -> list[Finding]:
    verdicts: dict[Job, list[Verdict]] = {}

    def finish(job: Job, result: Any) -> Iterable[Job]:
        is_lost = isinstance(result, Failure)
        verdicts[job] = [bare_verdict("unchecked", f"the checker gave up: {result.reason}")] if is_lost else result
        progress(len(verdicts), len(jobs))
        return ()

    pool.run(jobs, finish)
    return [Finding(formula, verdict) for job, formula in jobs.items() for verdict in verdicts[job]]
