"""A project's lessons, of which only the changed ones are read afresh."""

from pathlib import Path

from mlesite.cache.memo import flatten, rebuild, remembering
from mlesite.cache.store import Cache, digest
from mlesite.markdown.read import read_lesson
from mlesite.project.files import Project
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import noting


def read_lessons(project: Project, config: Config, cache_root: Path | None) -> tuple[list[Lesson], list[Problem]]:
    lessons: list[Lesson] = []
    problems: list[Problem] = []
    for name in project.lessons:
        # A cache for each lesson, so that an edit rewrites only one.
        with noting(problems), remembering(cache := Cache(cache_root, f"lesson-{digest(name)}")):
            source = project.read(name)
            key = digest(source, config)
            if key in cache and _shows_current_files(lesson := rebuild(cache[key]), project):
                lessons.append(lesson)
                continue
            lesson, found = read_lesson(source, config, project.read)
            lessons.append(lesson)
            problems += found
            if not found:
                cache[key] = flatten(lesson)
    return lessons, problems


def _shows_current_files(lesson: Lesson, project: Project) -> bool:
    with noting([]):  # if a file cannot be read, reading the lesson afresh will say so
        return all(project.read(listing.file).text == listing.code for listing in lesson.listings if listing.file)
    return False
