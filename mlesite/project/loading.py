"""A project's lessons, of which only the changed ones are read afresh."""

from typing import NamedTuple

from mlesite.cache.memo import remembering
from mlesite.cache.store import Cache, CacheFolder, digest
from mlesite.markdown.read import read_lesson
from mlesite.markdown.references import Elsewhere
from mlesite.project.files import Project, lessons_left_out
from mlesite.project.index import index_labels, labels_for
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config
from mlesite.values.source import Source, noting


class Reading(NamedTuple):
    lesson: Lesson
    problems: list[Problem]
    files: tuple[tuple[str, str], ...]  # the name and the text of each other file that was read for it
    version: str  # a digest of all that it was read from


def read_lessons(project: Project, config: Config, caches: CacheFolder) -> tuple[list[Reading], list[Problem]]:
    """A lesson that refers to others is read a second time, with what they offer it."""
    unreadable = list(lessons_left_out(project))
    sources: dict[Source, Cache] = {}  # a cache for each lesson, so that an edit rewrites only one
    for name in project.lessons:
        with noting(unreadable):
            sources[project.read(name)] = caches.open(f"lesson-{digest(name)}")
    alone = {source: _read(project, config, source, None, cache) for source, cache in sources.items()}
    labels = index_labels(reading.lesson for reading in alone.values())
    readings = [
        _read(project, config, source, labels_for(reading.lesson, labels), sources[source])
        if reading.lesson.wanted
        else reading
        for source, reading in alone.items()
    ]
    return readings, unreadable + [problem for reading in readings for problem in reading.problems]


def _read(project: Project, config: Config, source: Source, elsewhere: Elsewhere | None, cache: Cache) -> Reading:
    key = digest(source, config, elsewhere)
    kept: Reading | None = cache[key] if key in cache else None  # noqa: SIM401
    if kept and _has_current_files(kept, project):
        return kept
    files: dict[str, str] = {}

    def read_file(name: str, named_at: Place | None = None) -> Source:
        file = project.read(name, named_at)
        files[name] = file.text
        return file

    with remembering(cache):
        lesson, problems = read_lesson(source, config, read_file, elsewhere)
    reading = Reading(lesson, problems, tuple(files.items()), digest(key, files))
    if not problems:
        cache[key] = reading
    return reading


def _has_current_files(reading: Reading, project: Project) -> bool:
    with noting([]):  # if a file cannot be read, reading the lesson afresh will say so
        return all(project.read(name).text == text for name, text in reading.files)
    return False
