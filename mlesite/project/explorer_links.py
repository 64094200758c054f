"""Links that load a state into an explorer, as in ?data=10110&at=0.4#explorer."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple
from urllib.parse import parse_qs

from mlesite.markdown.addresses import destination
from mlesite.markdown.observations import read_addressed, read_number
from mlesite.values.lesson import Explorer, Lesson
from mlesite.values.problems import Place, Problem


class LinkedData(NamedTuple):
    place: Place
    file: str  # of the lesson that has the explorer
    data: tuple[Fraction, ...]
    at: Fraction | None


def linked_data(lessons: Sequence[Lesson], problems: list[Problem]) -> Iterator[LinkedData]:
    """Whether the model allows the data and the candidate is known only once it is derived."""
    pages = {lesson.page: lesson for lesson in lessons}
    for lesson in lessons:
        for link in lesson.links:
            leads = destination(lesson.page, link.target) if "?" in link.target else None
            if leads and (target := pages.get(leads.path)) and target.explorer:
                try:
                    yield LinkedData(link.place, target.file, *_state(leads.query[1:], target.explorer))
                except ValueError as error:
                    problems.append(impossible(link.place, str(error)))


def impossible(place: Place, reason: str) -> Problem:
    hint = "set the explorer as you want it, and copy the address from the browser"
    return Problem(place, f"the explorer cannot show this link: {reason}", hint)


def _state(query: str, explorer: Explorer) -> tuple[tuple[Fraction, ...], Fraction | None]:
    state = parse_qs(query, keep_blank_values=True)
    at = read_number(state["at"][0].strip()) if "at" in state else None
    return read_addressed(state.get("data", [""])[0], explorer.source.kind), at
