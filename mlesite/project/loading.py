"""A project's lessons, of which only the changed ones are read afresh."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from mlesite.cache.memo import remembering
from mlesite.cache.store import Cache, CacheFolder, digest
from mlesite.markdown.addresses import Elsewhere
from mlesite.markdown.read import read_lesson
from mlesite.project.files import CONTENT, Project, lessons_left_out
from mlesite.project.index import index_labels, labels_for
from mlesite.values.lesson import Label, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config
from mlesite.values.source import Source, noting

_DEALINGS = "dealings"


class LoadedLesson(NamedTuple):
    lesson: Lesson
    problems: list[Problem]
    elsewhere: Elsewhere | None
    files: tuple[tuple[str, str | None], ...]  # each other file that it names, with its text if it could be read
    version: str  # a digest of all that it was read from


class _Dealings(NamedTuple):
    """A lesson's dealings with the others in the last build."""

    offered: tuple[Label, ...]
    wanted: tuple[str, ...]
    received: Elsewhere


def read_lessons(
    project: Project, configs: Mapping[str, Config], drafts: Collection[str], caches: CacheFolder
) -> tuple[list[LoadedLesson], list[Problem]]:
    """Those that `configs` names. One that refers to others is read a second time, with what they offer it.

    `drafts` are files, whose labels are offered only to one another.
    """
    unreadable = list(lessons_left_out(project))
    sources: dict[Source, Cache] = {}  # a cache for each lesson, so that an edit rewrites only one
    for name in configs:
        with noting(unreadable):
            sources[project.lesson(name)] = caches.open(f"lesson-{digest(name)}")
    by_file = {f"{CONTENT}/{name}": config for name, config in configs.items()}
    first = {source: _read_first(project, by_file[source.file], source, cache) for source, cache in sources.items()}
    published = index_labels(it.lesson for it in first.values() if it.lesson.file not in drafts)
    with_drafts = index_labels(it.lesson for it in first.values() if it.lesson.file in drafts) | published
    readings = []
    for source, reading in first.items():
        lesson, cache, config = reading.lesson, sources[source], by_file[source.file]
        labels = with_drafts if lesson.file in drafts else published
        if not lesson.wanted and cache.get(_DEALINGS):
            cache[_DEALINGS] = None
        elif lesson.wanted and (received := labels_for(lesson, labels)) != reading.elsewhere:
            reading = _read(project, config, source, received, cache)
            if (dealings := _Dealings(lesson.labels, lesson.wanted, received)) != cache.get(_DEALINGS):
                cache[_DEALINGS] = dealings
        readings.append(reading)
    return readings, unreadable + [problem for reading in readings for problem in reading.problems]


def _read_first(project: Project, config: Config, source: Source, cache: Cache) -> LoadedLesson:
    """Most edits leave a lesson's dealings as they were, and one reading is then enough."""
    if last := cache.get(_DEALINGS):
        reading = _read(project, config, source, last.received, cache)
        if (reading.lesson.labels, reading.lesson.wanted) == (last.offered, last.wanted):
            return reading
    return _read(project, config, source, None, cache)


def _read(project: Project, config: Config, source: Source, elsewhere: Elsewhere | None, cache: Cache) -> LoadedLesson:
    key = digest(source, config, elsewhere)
    kept: LoadedLesson | None = cache.get(key)
    if kept and all(project.text(name) == text for name, text in kept.files):
        return kept
    files: dict[str, str | None] = {}

    def read_file(name: str, named_at: Place | None = None) -> Source:
        files[name] = None
        file = project.read(name, named_at)
        files[name] = file.text
        return file

    with remembering(cache):
        lesson, problems = read_lesson(source, config, read_file, elsewhere)
    reading = LoadedLesson(lesson, problems, elsewhere, tuple(files.items()), digest(key, files))
    if not problems:
        cache[key] = reading
    return reading
