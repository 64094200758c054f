"""A file's text, and the way from an offset in it to a line and column."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from mlesite.values.problems import Place, Problem


class ContentError(Exception):
    """Abandons one part of the content."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    """Note the problem that abandons the block, and go on after it."""
    try:
        yield
    except ContentError as error:
        problems.append(error.problem)


class Line(NamedTuple):
    text: str
    origin: Place  # where its first character was typed

    def place(self, index: int) -> Place:
        before = self.text[:index]
        escapes = before.count("\\") + before.count('"') if self.origin.file.lower().endswith(".ipynb") else 0
        return self.origin._replace(column=self.origin.column + index + escapes)

    def part(self, start: int, end: int | None = None) -> "Line":
        return Line(self.text[start:end], self.place(start))

    def indented(self, margin: str) -> "Line":
        return Line(margin + self.text, self.origin._replace(column=self.origin.column - len(margin)))


class Source(NamedTuple):
    file: str
    text: str
    origins: tuple[Place, ...] = ()  # where each line starts, if the text is not simply that of the file

    def place(self, offset: int) -> Place:
        starts = _line_starts(self.text)
        line = bisect_right(starts, min(offset, len(self.text)))
        if not self.origins:
            return Place(self.file, line, offset - starts[line - 1] + 1)
        before = self.text[starts[line - 1] : offset]
        place = Line(before, self.origins[min(line, len(self.origins)) - 1]).place(len(before))
        return place if place.column > 0 else place._replace(column=1)

    def lines(self, start: int, end: int) -> list[Line]:
        """`start` is that of a line."""
        first, texts = self.text.count("\n", 0, start), self.text[start:end].split("\n")
        origins = self.origins or [Place(self.file, line + 1) for line in range(first + len(texts))]
        return [Line(text, origins[min(at, len(origins) - 1)]) for at, text in enumerate(texts, first)]

    def spliced(self, changes: Sequence[tuple[int, int, list[Line]]]) -> "Source":
        """With other lines in place of some stretches, which are in order and consist of whole lines."""
        lines = self.lines(0, len(self.text))
        for start, end, new in reversed(changes):
            lines[self.text.count("\n", 0, start) : self.text.count("\n", 0, end) + 1] = new
        return Source(self.file, "\n".join(line.text for line in lines), tuple(line.origin for line in lines))

    def offset(self, place: Place) -> int:
        return bisect_left(range(len(self.text)), place, key=self.place)

    def problem(self, offset: int, message: str, hint: str = "") -> Problem:
        return Problem(self.place(offset), message, hint)


ReadFile = Callable[[str, Place], Source]  # by its path inside content/, for a lesson that names it at a place


@lru_cache(maxsize=16)
def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def advanced(place: Place, text: str) -> Place:
    """The place just after `text`, which starts at `place`."""
    if "\n" not in text:
        return place._replace(column=place.column + len(text))
    return place._replace(line=place.line + text.count("\n"), column=len(text) - text.rindex("\n"))
