"""A site's table of contents: which lessons their own tool would publish, and in what order."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from typing import NamedTuple

from mlesite.markdown.addresses import LESSON_SUFFIX, page_of_lesson
from mlesite.markdown.front import metadata_of, yaml_of
from mlesite.markdown.yaml_values import Metadata, truth
from mlesite.project.files import CONTENT, Project
from mlesite.project.other_settings import OtherSettings
from mlesite.values.lesson import Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config, Site
from mlesite.values.source import noting

# Each key, with the value that lets a lesson be published. Any other holds it back, even one that cannot be read.
_FLAGS = {"draft": False, "headless": False, "published": True, "publish": True, "dg-publish": True}
_MAY_HOLD_BACK = ("draft", "headless", "publish", "date", "render")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z|[-+]\d\d:\d\d)?)?")


class Unpublished(NamedTuple):
    cause: str  # such as "it has draft: true"
    is_draft: bool = True  # the preview shows it


_IN_DRAFTS = Unpublished("it is in _drafts/")


class Choice(NamedTuple):
    config: Config  # with the title and the order of another tool's book, where site.toml has none
    configs: dict[str, Config]  # of the lessons to read, by path inside content/
    unpublished: dict[str, Unpublished]  # likewise: lessons, and any file in a folder of drafts
    drafts: dict[str, str]  # the cause for each that is read all the same, by its file
    notes: list[Problem]


def choose_lessons(project: Project, config: Config, with_drafts: bool, problems: list[Problem]) -> Choice:
    settings = OtherSettings(project, problems)
    in_drafts = {name: _IN_DRAFTS for name in project.files if "/_drafts/" in f"/{name}"}
    choice = Choice(settings.completing(config), {}, in_drafts, {}, [])
    for name in project.lessons:
        if found := in_drafts.get(name) or _lesson(project, name, settings):
            choice.unpublished[name] = found
            choice.notes.append(Problem(Place(f"{CONTENT}/{name}"), f"left out a lesson, since {found.cause}"))
            if not (found.is_draft and with_drafts):
                continue
            choice.drafts[f"{CONTENT}/{name}"] = found.cause
        choice.configs[name] = config._replace(
            metadata=(*config.metadata, *settings.metadata(name).items()), macros=settings.macros(name) + config.macros
        )
        choice.notes.extend(project.notebooks[name].notes if name in project.notebooks else ())
    ordered = sorted(choice.configs, key=lambda name: _rank(name, choice.config.order)) if config.numbered else ()
    for chapter, name in enumerate(ordered, 1):
        choice.configs[name] = choice.configs[name]._replace(chapter=chapter)
    return choice


def _lesson(project: Project, name: str, settings: OtherSettings) -> Unpublished | None:
    for part in name.split("/"):
        if part.startswith("_") and not part.startswith("_index.") and not settings.publishes_folder(part):
            return Unpublished(f"the name {part} starts with _", is_draft=False)
    if file := settings.excluding(name):
        return Unpublished(f"{file} does not include it", is_draft=False)
    return _draft(project, name, settings)


def included_drafts(project: Project, lessons: Sequence[Lesson], drafts: Collection[str]) -> Iterator[Problem]:
    """Only a draft may include one."""
    settings = OtherSettings(project, [])
    for place, name in (it for lesson in lessons if lesson.file not in drafts for it in lesson.included):
        if found := _IN_DRAFTS if "/_drafts/" in f"/{name}" else _draft(project, name, settings):
            yield Problem(place, f"{CONTENT}/{name} is not published: {found.cause}", "publish it, or hide this line")


def _draft(project: Project, name: str, settings: OtherSettings) -> Unpublished | None:
    metadata = settings.metadata(name)
    with noting([]):  # reading the lesson will report it
        front = yaml_of(source := project.lesson(name)).lower()
        metadata |= metadata_of(source) if any(word in front for word in _MAY_HOLD_BACK) else {}
    if not truth(metadata.get("published", "")) and (file := settings.drafting(name)):
        return Unpublished(f"{file} makes it a draft")
    if "/_posts/" in f"/{name}":
        metadata.setdefault("date", name.rpartition("/")[2][:10])
    cause = _flag(metadata) or (_date(metadata) if LESSON_SUFFIX.search(name) else "")
    return Unpublished(cause) if cause else None


def _flag(metadata: Metadata) -> str:
    for key, value in metadata.items():
        if key in _FLAGS and value not in ("", "null", "~") and truth(value) is not _FLAGS[key]:
            if key != "published" or truth(value) is False:  # which may also be a date or a journal
                return f"it has {key}: {value}"
        elif key in ("build.render", "_build.render") and value != "always" and not truth(value):
            return f"it has {key}: {value}"
    return ""


def _date(metadata: Metadata) -> str:
    """Hugo and Jekyll wait for a date. `published: true` says that it is only the day of the lecture."""
    if _is_to_come(metadata.get("expirydate", "")) is False:
        return "its expiryDate has passed"
    if "publishdate" in metadata:
        return "its publishDate is still to come" if _is_to_come(metadata["publishdate"]) else ""
    if _is_to_come(metadata.get("date", "")) and not truth(metadata.get("published", "")):
        return "its date is still to come, and it does not have published: true"
    return ""


def _is_to_come(text: str) -> bool | None:
    try:
        moment = datetime.fromisoformat(found[0] if (found := _DATE.match(text)) else "")
        return moment.astimezone(UTC) > datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def as_draft(lesson: Lesson, cause: str, problems: Sequence[Problem]) -> Lesson:
    """For the preview. If any of the `problems` are its own, they stand in place of its text."""
    banner = f'<p class="block warning draft"><b>Draft.</b> The site leaves this out: {escape(cause)}.</p>\n'
    if own := sorted({problem for problem in problems if problem.place.lesson == lesson.file}):
        items = "".join(
            f"<li>{escape(it.place.file)}:{it.place.line}: {escape(it.message)}<br>{escape(it.hint)}</li>\n"
            for it in own
        )
        lesson = lesson._replace(body=(f"<ul>\n{items}</ul>\n",), has_title_heading=False, explorer=None)
        lesson = lesson._replace(headings=(), formulas=(), listings=(), links=(), figures=())
    return lesson._replace(title=f"{lesson.title} (draft)", body=(banner, *lesson.body))


def index_site(config: Config, lessons: Sequence[Lesson]) -> tuple[Site, list[Lesson], list[Problem]]:
    """The site, and its lessons in the order of the navigation."""
    ordered = sorted(lessons, key=lambda lesson: _rank(lesson.file.partition("/")[2], config.order))
    front = next((lesson.title for lesson in lessons if lesson.page == "index.html"), "Lessons")
    parts = tuple((page_of_lesson(name), title) for title, name in config.parts)
    title = front if config.title is None else config.title
    site = Site(title, config.url, config.language, config.description, config.numbered, parts)
    return site, ordered, _page_clashes(ordered)


def _rank(name: str, order: Sequence[str]) -> tuple[int, list[list[str]]]:
    """The front page, those listed, then the rest by folder and name, with lesson-2 before lesson-10."""
    if name in order:
        return order.index(name), []
    page = page_of_lesson(name)
    parts = [
        [] if part == "index" else [run.zfill(20) if run.isdigit() else run for run in re.split(r"(\d+)", part)]
        for part in page.lower().removesuffix(".html").split("/")
    ]
    return -1 if page == "index.html" else len(order), parts


def _page_clashes(lessons: Sequence[Lesson]) -> list[Problem]:
    """Names that differ only in case are one file on Windows and macOS."""
    first: dict[str, str] = {}
    return [
        Problem(Place(lesson.file), f"this lesson would be the same page as {other}", "rename one of the two")
        for lesson in lessons
        if (other := first.setdefault(lesson.page.lower(), lesson.file)) != lesson.file
    ]
