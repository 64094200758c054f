"""A project's lessons, of which only the changed ones are read afresh."""

from pathlib import Path

from mlesite.cache.memo import flatten, rebuild, remembering
from mlesite.cache.store import Cache, digest
from mlesite.markdown.read import read_lesson
from mlesite.markdown.references import Elsewhere
from mlesite.project.files import Project, lessons_left_out
from mlesite.project.index import index_labels, labels_for
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import Source, noting


def read_lessons(project: Project, config: Config, cache_root: Path | None) -> tuple[list[Lesson], list[Problem]]:
    """A lesson that refers to others is read a second time, with what they offer it."""
    unreadable = list(lessons_left_out(project))
    sources: dict[Source, Cache] = {}  # a cache for each lesson, so that an edit rewrites only one
    for name in project.lessons:
        with noting(unreadable):
            sources[project.read(name)] = Cache(cache_root, f"lesson-{digest(name)}")
    alone = {source: _read(project, config, source, None, cache) for source, cache in sources.items()}
    labels = index_labels(lesson for lesson, _ in alone.values())
    lessons, problems = [], unreadable
    for source, (lesson, found) in alone.items():
        if lesson.wanted:
            lesson, found = _read(project, config, source, labels_for(lesson, labels), sources[source])
        lessons.append(lesson)
        problems += found
    return lessons, problems


def _read(
    project: Project, config: Config, source: Source, elsewhere: Elsewhere | None, cache: Cache
) -> tuple[Lesson, list[Problem]]:
    with remembering(cache):
        key = digest(source, config, elsewhere)
        if key in cache and _shows_current_files(lesson := rebuild(cache[key]), project):
            return lesson, []
        lesson, problems = read_lesson(source, config, project.read, elsewhere)
        if not problems:
            cache[key] = flatten(lesson)
        return lesson, problems


def _shows_current_files(lesson: Lesson, project: Project) -> bool:
    with noting([]):  # if a file cannot be read, reading the lesson afresh will say so
        return all(project.read(listing.file).text == listing.code for listing in lesson.listings if listing.file)
    return False
