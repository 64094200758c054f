"""From a project's folder to the files of its site: the order of the stages."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlesite.cache.store import ARCHIVED, CacheFolder, digest, remembering
from mlesite.disk.snapshot import ChangedError
from mlesite.jobs.findings import Finding, faults_among, findings_of, inherited_faults
from mlesite.jobs.finished import FinishedLessons
from mlesite.jobs.job import Progress
from mlesite.jobs.plan import do_work
from mlesite.jobs.runner import RESULTS, Runner, Workers, workers_for
from mlesite.jobs.runs import chains, changed_among, inputs_of_code, still_holds
from mlesite.output.archive import with_archive
from mlesite.output.extracts import extract_of
from mlesite.output.pages import render_site, render_whole
from mlesite.output.theme import Theme, read_theme
from mlesite.project.config import read_config
from mlesite.project.contents import as_draft, choose_lessons, included_drafts, index_site
from mlesite.project.files import CONTENT, SETTINGS, Project, open_project
from mlesite.project.links import check_links, copies, explorer_link_problems, links_to_unpublished
from mlesite.project.loading import read_lessons
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Problem, UsageError
from mlesite.values.results import Results
from mlesite.values.site import Site

SPARE_BYTES = 4_000_000  # of results kept though unused: those of other lessons, and those that an undo would need
MOST_ATTEMPTS = 3  # at a build whose files change under it


class Build(NamedTuple):
    root: Path
    pages: int
    findings: Sequence[Finding]
    problems: Sequence[Problem]
    files: Mapping[str, bytes]  # by path in the site; none if there is any problem
    notes: Sequence[Problem] = ()  # on what was left out, or printed as typed
    has_drafts: bool = False


def make_site(
    folder: Path,
    use_cache: bool = True,
    progress: Progress = lambda done, known: None,
    url: str = "",
    workers: Workers | None = None,
    with_drafts: bool = False,
    offline: bool = False,
) -> Build:
    """Check everything and render the site in memory, from one state of its files. Only the cache is written.

    With `offline`, the site has its copy to download.
    """
    with CacheFolder(folder.resolve() if use_cache else None) as caches:
        with nullcontext(workers) if workers else workers_for(folder, use_cache) as chosen:
            built = make_site_with(caches, folder, progress, url, chosen, with_drafts)
        if not (offline and built.files):
            return built
        with remembering(caches.open(ARCHIVED)):
            return built._replace(files=with_archive(built.files))


def make_site_with(
    caches: CacheFolder, folder: Path, progress: Progress, url: str, workers: Workers, with_drafts: bool
) -> Build:
    """Likewise, with caches that the caller saves."""
    for _ in range(MOST_ATTEMPTS):
        project, cache = open_project(folder), caches.open(RESULTS, SPARE_BYTES)
        try:
            with remembering(cache):
                runner = Runner(cache, progress, workers, partial(still_holds, project))
                return _make(project, url, with_drafts, caches, runner)
        except ChangedError as error:
            changing = str(error)
    raise UsageError(f"{changing} keeps changing during the build; build again once it is still")


def _make(project: Project, url: str, with_drafts: bool, caches: CacheFolder, runner: Runner) -> Build:
    # The lessons, and the site as a whole.
    config, problems = read_config(project)
    config = config._replace(url=url or config.url)
    chosen = choose_lessons(project, config, with_drafts, problems)
    readings, misread = read_lessons(project, chosen.configs, chosen.drafts, caches)
    site, lessons, clashing = index_site(chosen.config, [reading.lesson for reading in readings])
    problems += [*misread, *clashing, *links_to_unpublished(project, lessons, chosen.unpublished)]
    problems += included_drafts(project, lessons, chosen.drafts)
    notes, drafts = [*chosen.notes, *sorted(note for lesson in lessons for note in lesson.notes)], chosen.drafts

    # Those that an earlier build has not finished.
    theme, inputs = read_theme(project.root / "templates"), inputs_of_code(project, lessons)
    surroundings = digest(site, [(lesson.page, lesson.title) for lesson in lessons], drafts, theme.version)
    versions = {
        it.lesson.file: digest(it.version, surroundings, inputs if chains(it.lesson) else "") for it in readings
    }
    kept = FinishedLessons(caches, versions)
    changed = [lesson for lesson in lessons if lesson.file not in kept.finished]

    # Their proofs, drawings and listings.
    results, failed = do_work(project, changed, inputs, kept.characters(), runner)
    if name := changed_among((read for output in results.outputs.values() for read in output.read), project):
        raise ChangedError(name)
    findings = findings_of(lessons, kept.verdicts(changed, results))
    problems += [*failed, *explorer_link_problems(lessons, kept.models(results)), *faults_among(findings, "own")]
    if all(it.place.file != f"{CONTENT}/{SETTINGS}" for it in problems):  # whose premises every lesson inherits
        problems += inherited_faults(findings, problems)

    # A draft's problems would stop no build, so they stop no preview, and are shown on its page.
    faulty: set[str] = set()
    if drafts:
        problems += [it for it in check_links(project, lessons, None)[1] if it.place.lesson in drafts]
        faulty = drafts.keys() & {problem.place.lesson for problem in problems}
        lessons = [as_draft(it, drafts[it.file], problems) if it.file in drafts else it for it in lessons]
        problems = [problem for problem in problems if problem.place.lesson not in drafts]

    # The pages, and the files that they use.
    files, problems = ({}, problems) if problems else _generated(site, lessons, results, theme, kept, faulty)
    if changed and theme.folder and read_theme(theme.folder) != theme:
        raise ChangedError("templates/")
    used, broken = check_links(project, lessons, files.keys() or None)
    copied, clashes = copies(project, used, files.keys())
    problems = sorted({*problems, *broken, *clashes})
    files = {} if problems else files | copied
    return Build(project.root, len(lessons), findings, problems, files, notes, bool(drafts))


def _generated(
    site: Site, lessons: Sequence[Lesson], results: Results, theme: Theme, kept: FinishedLessons, faulty: set[str]
) -> tuple[dict[str, bytes], list[Problem]]:
    """Every file that mlesite makes. The lessons that it renders join those `kept`, but for the `faulty` drafts."""
    files, problems = render_site(site, lessons, results, theme, skip=kept.finished.keys() - faulty)
    if problems:
        return {}, problems
    pages, extracts = {lesson.page for lesson in lessons}, []
    for lesson in lessons:
        if lesson.page not in files:
            extracts.append(kept.finished[lesson.file].extract)
            continue
        extracts.append(extract_of(lesson, files[lesson.page], pages))
        if lesson.file not in faulty:
            kept.add(lesson, results, files, extracts[-1])
    whole, problems = render_whole(site, lessons, extracts, theme)
    return kept.files() | files | whole, problems
