"""The site-wide stage: what can be known only once every lesson has been read."""

import re
from collections.abc import Iterable, Mapping, Sequence

from mlesite.project.files import CONTENT
from mlesite.values.lesson import Label, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config, Site


def index_site(config: Config, lessons: Sequence[Lesson]) -> tuple[Site, list[Lesson], list[Problem]]:
    """The site, and its lessons in the order of the navigation."""
    listed = [f"{CONTENT}/{name}" for name in config.order]
    ordered = sorted(lessons, key=lambda lesson: _rank(lesson, listed))
    front = next((lesson.title for lesson in lessons if lesson.page == "index.html"), "Lessons")
    site = Site(front if config.title is None else config.title, config.url, config.language, config.description)
    return site, ordered, _page_clashes(ordered)


def index_labels(lessons: Iterable[Lesson]) -> dict[str, list[Label]]:
    labels: dict[str, list[Label]] = {}
    for lesson in lessons:
        for label in lesson.labels:
            labels.setdefault(label.name, []).append(label)
    return labels


def labels_for(lesson: Lesson, labels: Mapping[str, list[Label]]) -> dict[str, list[Label]]:
    """Only those that it asks for, so that a change to any other leaves it cached. Its own hide the rest."""
    return {
        name: [label for label in labels[name] if label.page == lesson.page] or labels[name]
        for name in lesson.wanted
        if name in labels
    }


def _rank(lesson: Lesson, listed: list[str]) -> tuple[int, list[list[str]]]:
    """The front page, those listed, then the rest by folder and name, with lesson-2 before lesson-10."""
    if lesson.file in listed:
        return listed.index(lesson.file), []
    parts = lesson.page.lower().removesuffix(".html").split("/")
    name = [
        [] if part == "index" else [run.zfill(20) if run.isdigit() else run for run in re.split(r"(\d+)", part)]
        for part in parts
    ]
    return -1 if lesson.page == "index.html" else len(listed), name


def _page_clashes(lessons: Sequence[Lesson]) -> list[Problem]:
    """Names that differ only in case are one file on Windows and macOS."""
    first: dict[str, str] = {}
    return [
        Problem(Place(lesson.file), f"this lesson would be the same page as {other}", "rename one of the two")
        for lesson in lessons
        if (other := first.setdefault(lesson.page.lower(), lesson.file)) != lesson.file
    ]
