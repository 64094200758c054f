"""`mlesite check` on notes in another tool's project. Only their formulas are checked, and nothing is written."""

import re
from collections.abc import Sequence
from pathlib import Path

from mlesite.cache.store import CacheFolder
from mlesite.disk.bounds import is_in_bounds
from mlesite.jobs.claims import binding_job, checked_claims
from mlesite.jobs.findings import faults_among, findings_of, inherited_faults, verdicts_of
from mlesite.jobs.job import Progress
from mlesite.jobs.runner import Runner
from mlesite.markdown.front import read_front
from mlesite.markdown.marks import STRAY
from mlesite.markdown.pieces import MathSpan
from mlesite.markdown.text import Text, read_text
from mlesite.pipeline import Build
from mlesite.project.files import CONTENT, SETTINGS
from mlesite.project.notes import files_among, macros_for, read_file, read_pages, root_of
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Place, Problem, UsageError
from mlesite.values.site import Config
from mlesite.values.source import ContentError, Source, noting

_MARKED = re.compile(rf"{STRAY}|^(?:given|define|verify) *:", re.MULTILINE)
_MATHS = re.compile(r"\$|\\\\?[(\[]|\\begin\b|\{math\}|<!-- *mlesite|" + STRAY)


def check_in_place(paths: Sequence[Path], progress: Progress = lambda done, known: None) -> Build:
    """A file that is named is checked, and one in a folder once it has a mark. So a book can go page by page."""
    problems: list[Problem] = []
    notes: list[Problem] = []
    lessons, files = [], files_among(paths)
    for path in files:
        _refuse_a_lesson(path)
    for path, source in read_pages(files, problems, notes).items():
        with noting(problems):
            if not read_front(source, True, []).verify:
                notes.append(Problem(Place(source.file), "passed over a page with verify: false"))
            elif path in paths or _MARKED.search(source.text):
                lessons.append(_formulas_of(source, problems))
            else:
                notes.append(Problem(Place(source.file), "passed over a page with no mark and no verify: true"))
    if not lessons and not problems:
        named = ", ".join(map(str, paths))
        raise UsageError(f"{named} has no content/ folder, and no page with a mark; name a page, or run mlesite mark")

    runner = Runner(CacheFolder(None).open("results"), progress)
    bindings = {lesson.file: binding_job(lesson) for lesson in lessons}
    runner.run(list(filter(None, bindings.values())))
    verdicts = {}
    for lesson in lessons:
        found, _ = checked_claims(lesson, bindings[lesson.file], runner, problems)
        verdicts[lesson.file] = verdicts_of(lesson, found)
    findings = findings_of(lessons, verdicts)
    problems += faults_among(findings, "own")
    problems += inherited_faults(findings, problems)
    return Build(Path(), len(lessons), findings, sorted(set(problems)), {}, notes)


def _refuse_a_lesson(path: Path) -> None:
    """Without the givens and macros of its site.toml, its true formulas could be called false."""
    for folder in path.resolve().parents:
        if folder.name == CONTENT and (folder / SETTINGS).is_file():
            raise UsageError(f"{path} is a lesson of a project; name that project's folder alone: {folder.parent}")


def _formulas_of(source: Source, problems: list[Problem]) -> Lesson:
    """A lesson with no body. Text under a condition counts too, since some reader sees it."""
    root = root_of(Path(source.file))

    def read_data(name: str, named_at: Place) -> Source:
        path = Path(source.file[: source.file.find("/") + 1], name)  # a lesson's paths start below its first folder
        if not is_in_bounds(path, root):
            raise ContentError(Problem(named_at, f"{name} is hidden, or outside the project", "copy the file in"))
        return read_file(path)

    found: list[Problem] = []
    text = read_text(source, Config(macros=macros_for(source)), found, always_verify=True, read_file=read_data)
    problems += _about_formulas(found, text)
    return Lesson(source.file, formulas=tuple(text.formulas.printed.values()), source=text.formulas.reach.page)


def _about_formulas(problems: list[Problem], text: Text) -> list[Problem]:
    """An unknown directive or a broken link is the other tool's affair, unless no formula can then be checked."""
    source = text.document.source
    if text.front.broken or not text.document.tokens:
        return problems
    spans = [(piece.start, piece.end) for piece in text.formulas.pieces if isinstance(piece, MathSpan)]
    spans += [(0, text.front.end), *(found.span() for found in _MATHS.finditer(source.text))]
    if (last := text.document.tokens[-1]).type == "fence" and _MATHS.search(last.content):  # it may never be closed
        spans.append((start := text.document.offset(last), start + 1))
    stretches = [(source.place(start), source.place(end)) for start, end in spans]
    return [problem for problem in problems if any(start <= problem.place < end for start, end in stretches)]
