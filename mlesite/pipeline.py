"""From a project's folder to the files of its site: the order of the stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mlesite.cache.memo import remembering
from mlesite.cache.store import Cache
from mlesite.jobs.job import Progress
from mlesite.jobs.plan import do_work
from mlesite.notation.relations import offset_of
from mlesite.output.pages import render_site
from mlesite.project.config import SETTINGS, read_config
from mlesite.project.files import CONTENT, open_project
from mlesite.project.index import index_site
from mlesite.project.links import check_links, copies
from mlesite.project.loading import read_lessons
from mlesite.values.claims import Claim, Verdict
from mlesite.values.lesson import Formula, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.source import advanced

SPARE_RESULTS = 200  # kept though unused, so that undoing an edit costs nothing


class Finding(NamedTuple):
    """A verdict on one link of a formula."""

    formula: Formula
    verdict: Verdict

    @property
    def place(self) -> Place:
        tex = self.formula.tex
        return advanced(self.formula.place, tex[: offset_of(tex, self.formula.mathml, self.verdict["relation"])])


class Build(NamedTuple):
    root: Path
    pages: int
    findings: Sequence[Finding]
    problems: Sequence[Problem]
    files: Mapping[str, bytes]  # by path in the site, without the offline copy; none if there is any problem


def make_site(
    folder: Path, use_cache: bool = True, progress: Progress = lambda done, known: None, url: str = ""
) -> Build:
    """Check everything and render the site in memory. Only the cache is written."""
    project = open_project(folder)
    home = project.root if use_cache else None
    config, problems = read_config(project)
    config = replace(config, url=url or config.url)
    lessons, misread = read_lessons(project, config, home)
    site, lessons, clashing = index_site(config, lessons)
    problems += misread + clashing
    with remembering(cache := Cache(home, spare=SPARE_RESULTS)):
        results, failed = do_work(project, lessons, cache, progress)
        findings = list(_findings(lessons, results.verdicts))
        problems += failed + _faults(findings, "own")
        troubled = {problem.place.file for problem in problems}
        if f"{CONTENT}/{SETTINGS}" not in troubled:  # whose premises every lesson inherits
            problems += [problem for problem in _faults(findings, "inherited") if problem.place.file not in troubled]
        files: dict[str, bytes] = {}
        if not problems:
            files, problems = render_site(site, lessons, results, project.root / "templates")
    if files:
        files |= {plot.path: plot.png for output in results.outputs.values() for plot in output.plots}
    used, broken = check_links(project, lessons, files.keys() or None)
    copied, clashes = copies(project, used, files.keys())
    problems = sorted({*problems, *broken, *clashes})
    return Build(project.root, len(lessons), findings, problems, {} if problems else files | copied)


def _findings(lessons: Sequence[Lesson], verdicts: Mapping[Claim, list[Verdict]]) -> Iterator[Finding]:
    """The premises of site.toml are in many lessons, and are listed once."""
    for formula in dict.fromkeys(formula for lesson in lessons for formula in lesson.formulas):
        if formula.claim:
            yield from (Finding(formula, verdict) for verdict in verdicts[formula.claim])


def _faults(findings: Sequence[Finding], fault: str) -> list[Problem]:
    return [
        Problem(finding.place, finding.verdict["detail"], finding.verdict["hint"])
        for finding in findings
        if finding.verdict["fault"] == fault
    ]
