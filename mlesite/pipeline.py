"""From a project's folder to the files of its site: the order of the stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlesite.cache import Cache
from mlesite.claims import Claim, Verdict
from mlesite.config import configure
from mlesite.jobs import Progress
from mlesite.lesson.parts import Formula, Lesson
from mlesite.lesson.read import read_lesson
from mlesite.lesson.source import advanced, noting
from mlesite.output.links import check_links, copies, page_clashes
from mlesite.output.pages import render_site
from mlesite.problems import Place, Problem
from mlesite.project import Project, open_project
from mlesite.tex.relations import offset_of
from mlesite.work import do_work


@dataclass(frozen=True)
class Finding:
    """A verdict on one link of a formula."""

    formula: Formula
    verdict: Verdict

    @property
    def place(self) -> Place:
        tex = self.formula.tex
        return advanced(self.formula.place, tex[: offset_of(tex, self.formula.mathml, self.verdict["relation"])])


@dataclass(frozen=True)
class Outcome:
    root: Path
    pages: int
    findings: Sequence[Finding]
    problems: Sequence[Problem]
    files: Mapping[str, bytes]  # by path in the site, without the offline copy; none if there is any problem


def make_site(folder: Path, use_cache: bool = True, progress: Progress = lambda done, known: None) -> Outcome:
    """Check everything and render the site in memory. Only the cache is written."""
    project = open_project(folder)
    lessons, problems = _read_lessons(project)
    site, lessons, misconfigured = configure(project, lessons)
    results, failed = do_work(project, lessons, Cache(project.root if use_cache else None), progress)
    problems += misconfigured + failed + page_clashes(lessons)
    findings = [finding for lesson in lessons for finding in _findings(lesson, results.verdicts)]
    problems += _faults(findings, "own")
    troubled = {problem.place.file for problem in problems}
    problems += [problem for problem in _faults(findings, "inherited") if problem.place.file not in troubled]

    files: dict[str, bytes] = {}
    if not problems:
        files, problems = render_site(site, lessons, results, project.root / "templates")
    used, broken = check_links(project, lessons, files.keys() or None)
    copied, clashes = copies(project, used, files.keys())
    problems = sorted({*problems, *broken, *clashes})
    return Outcome(project.root, len(lessons), findings, problems, {} if problems else files | copied)


def _read_lessons(project: Project) -> tuple[list[Lesson], list[Problem]]:
    lessons: list[Lesson] = []
    problems: list[Problem] = []
    for name in project.lessons:
        with noting(problems):
            lesson, found = read_lesson(project.read(name), project.read)
            lessons.append(lesson)
            problems += found
    return lessons, problems


def _findings(lesson: Lesson, verdicts: Mapping[Claim, list[Verdict]]) -> Iterator[Finding]:
    for formula in lesson.formulas:
        if formula.claim:
            yield from (Finding(formula, verdict) for verdict in verdicts[formula.claim])


def _faults(findings: Sequence[Finding], fault: str) -> list[Problem]:
    return [
        Problem(finding.place, finding.verdict["detail"], finding.verdict["hint"])
        for finding in findings
        if finding.verdict["fault"] == fault
    ]
