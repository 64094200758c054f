"""Checks that each link leads somewhere, and gathers the files that lessons use."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from unicodedata import normalize
from urllib.parse import parse_qs

from mlesite.cache.store import remembered
from mlesite.markdown.addresses import LESSON_SUFFIX, OTHER_SUFFIX, destination, page_of, page_of_lesson
from mlesite.markdown.observations import read_addressed, read_number
from mlesite.project.contents import Unpublished
from mlesite.project.files import CONTENT, Project
from mlesite.values.lesson import Hyperlink, Lesson
from mlesite.values.likelihood import Kind, Model
from mlesite.values.problems import Place, Problem, closest
from mlesite.values.site import ARCHIVE

_GENERATED = r"index(\.book)?\.html|404\.html|sitemap\.xml|static/.*|.*\.proofs\.html"
_COPY_IT = "set the explorer as you want it, and copy the address from the browser"


def check_links(
    project: Project, lessons: Sequence[Lesson], generated: Collection[str] | None
) -> tuple[dict[str, Place], list[Problem]]:
    """The files in content/ that are used, each with a place that uses it, and the broken links.

    If other problems kept the site from being `generated`, links to what might be in it are given the benefit of
    the doubt.
    """
    pages = {lesson.page: lesson for lesson in lessons}
    expected = {ARCHIVE, *map(page_of_lesson, project.lessons), *(generated or ())}
    used = {listing.file: listing.place for lesson in lessons for listing in lesson.listings if listing.file}
    problems, pictures = [], project.pictures()
    for lesson in lessons:
        for link in lesson.links:
            if not (leads := destination(lesson.page, link.target)):
                continue
            if leads.path in pages:
                if normalize("NFC", leads.anchor) not in pages[leads.path].anchors:
                    problems.append(_no_anchor(link, leads.anchor, pages[leads.path]))
            elif leads.path in project.files or leads.path in pictures:
                used.setdefault(leads.path, link.place)
            elif leads.path not in expected and not (generated is None and re.fullmatch(_GENERATED, leads.path)):
                typed = LESSON_SUFFIX.search(re.split("[?#]", link.target)[0])
                name = leads.path.removesuffix(".html") + typed[0] if typed else leads.path
                problems.append(project.absence(name, link.place))
    return used, problems


def links_to_unpublished(
    project: Project, lessons: Sequence[Lesson], unpublished: Mapping[str, Unpublished]
) -> Iterator[Problem]:
    """A draft may lead to another, and any lesson to HTML that was made from a file outside the book."""
    published = {lesson.page for lesson in lessons if lesson.file.partition("/")[2] not in unpublished}
    made = (page_of_lesson(name) for name, it in unpublished.items() if OTHER_SUFFIX.search(name) and not it.is_draft)
    published |= project.files.keys() & made
    by_path = {path: name for name in unpublished for path in (name, page_of_lesson(name)) if path not in published}
    for lesson in lessons if by_path else ():
        paths = [(leads.path, it.place) for it in lesson.links if (leads := destination(lesson.page, it.target))]
        for path, place in paths + [(page_of(it.file), it.place) for it in lesson.listings if it.file]:
            if (name := by_path.get(path)) and (lesson.page in published or not unpublished[name].is_draft):
                message = f"{CONTENT}/{name} is not published: {unpublished[name].cause}"
                yield Problem(place, message, "publish it, or remove or hide what leads to it")


def _no_anchor(link: Hyperlink, anchor: str, lesson: Lesson) -> Problem:
    near = closest(anchor.lower(), sorted(lesson.anchors))
    hint = f"did you mean #{near}?" if near else "a heading's anchor is its text in lower case, with - for spaces"
    return Problem(link.place, f"{lesson.file} has no anchor #{anchor}", hint)


def copies(
    project: Project, used: Mapping[str, Place], generated: Collection[str]
) -> tuple[dict[str, bytes], list[Problem]]:
    taken = {name.lower() for name in (ARCHIVE, *generated)}
    files, problems, pictures = {}, [], project.pictures()
    for name, place in used.items():
        if name in pictures:
            files[name] = pictures[name]
            continue
        if name.lower() in taken:
            problems.append(Problem(place, f"{CONTENT}/{name} has the name of another file of the site", "rename it"))
            continue
        taken.add(name.lower())
        try:
            files[name] = project.snapshot.read(project.files[name])
        except OSError as error:
            problems.append(Problem(place, f"cannot read {CONTENT}/{name}: {error.strerror}"))
    return files, problems


def explorer_link_problems(lessons: Sequence[Lesson], models: Mapping[str, Model]) -> Iterator[Problem]:
    """Of links that load a state, as in ?data=10110&at=0.4#explorer. `models` are by the lesson's file."""
    pages = {lesson.page: lesson for lesson in lessons}
    for lesson in lessons:
        for link in lesson.links:
            leads = destination(lesson.page, link.target) if "?" in link.target else None
            if not (leads and (target := pages.get(leads.path)) and target.explorer):
                continue
            if reason := _objection(leads.query[1:], target.explorer.source.kind, models.get(target.file)):
                yield Problem(link.place, f"the explorer cannot show this link: {reason}", _COPY_IT)


@remembered
def _objection(query: str, kind: Kind, model: Model | None) -> str:
    from mlesite.figures.evaluate import holds  # a warm build has no use for mpmath

    state = parse_qs(query, keep_blank_values=True)
    try:
        at = read_number(state["at"][0].strip()) if "at" in state else None
        data = read_addressed(state.get("data", [""])[0], kind)
    except ValueError as error:
        return str(error)
    if model is None:  # which has been reported
        return ""
    if at is not None and not holds(model["domain"], {"at": at}):
        return f"at={float(at):g} is outside the domain of {model['parameter']}"
    outside = (x for x in dict.fromkeys(data) if not holds(model["support"], {"x": x}))
    return next((f"the model allows no observation of {float(x):g}" for x in outside), "")
