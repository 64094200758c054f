"""Checks the links that load a state into an explorer, as in ?data=10110&at=0.4#explorer."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import parse_qs

from mlesite.cache.memo import remembered
from mlesite.markdown.addresses import destination
from mlesite.markdown.observations import read_addressed, read_number
from mlesite.values.lesson import Lesson
from mlesite.values.likelihood import Kind, Model
from mlesite.values.problems import Problem

_HINT = "set the explorer as you want it, and copy the address from the browser"


def link_problems(lessons: Sequence[Lesson], models: Mapping[str, Model]) -> Iterator[Problem]:
    """`models` are by the lesson's file."""
    pages = {lesson.page: lesson for lesson in lessons}
    for lesson in lessons:
        for link in lesson.links:
            leads = destination(lesson.page, link.target) if "?" in link.target else None
            if not (leads and (target := pages.get(leads.path)) and target.explorer):
                continue
            if reason := _objection(leads.query[1:], target.explorer.source.kind, models.get(target.file)):
                yield Problem(link.place, f"the explorer cannot show this link: {reason}", _HINT)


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
