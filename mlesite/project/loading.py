"""A project's lessons, of which only the changed ones are read afresh."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from mlesite.cache.store import Cache, CacheFolder, digest, remembering
from mlesite.markdown.addresses import Elsewhere
from mlesite.markdown.read import read_lesson
from mlesite.project.files import CONTENT, Project, lessons_left_out
from mlesite.values.lesson import Label, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config
from mlesite.values.source import Source, noting

_LAST = "last labels"  # their key in a lesson's cache


class LoadedLesson(NamedTuple):
    lesson: Lesson
    problems: list[Problem]
    elsewhere: Elsewhere | None
    files: tuple[tuple[str, str | None], ...]  # each other file that it names, with its text if it could be read
    version: str  # a digest of all that it was read from


class _LastLabels(NamedTuple):
    """Those that a lesson offered, wanted and received in the last build."""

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
    published = _by_name(it.lesson for it in first.values() if it.lesson.file not in drafts)
    with_drafts = _by_name(it.lesson for it in first.values() if it.lesson.file in drafts) | published
    readings = []
    for source, reading in first.items():
        lesson, cache, config = reading.lesson, sources[source], by_file[source.file]
        labels = with_drafts if lesson.file in drafts else published
        if not lesson.wanted and cache.get(_LAST):
            cache[_LAST] = None
        elif lesson.wanted and (received := _labels_for(lesson, labels)) != reading.elsewhere:
            reading = _read(project, config, source, received, cache)
            if (last := _LastLabels(lesson.labels, lesson.wanted, received)) != cache.get(_LAST):
                cache[_LAST] = last
        readings.append(reading)
    return readings, unreadable + [problem for reading in readings for problem in reading.problems]


def _read_first(project: Project, config: Config, source: Source, cache: Cache) -> LoadedLesson:
    """Most edits leave a lesson's labels and references as they were, and one reading is then enough."""
    if last := cache.get(_LAST):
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


def _by_name(lessons: Iterable[Lesson]) -> dict[str, list[Label]]:
    labels: dict[str, list[Label]] = {}
    for lesson in lessons:
        for label in lesson.labels:
            labels.setdefault(label.name, []).append(label)
    return labels


def _labels_for(lesson: Lesson, labels: Mapping[str, list[Label]]) -> dict[str, list[Label]]:
    """Only those that it asks for, so that a change to any other leaves it cached. Its own hide the rest."""
    return {
        name: [label for label in labels[name] if label.page == lesson.page] or labels[name]
        for name in lesson.wanted
        if name in labels
    }
