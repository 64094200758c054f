"""Dots among entries or terms: the run x_1, x_2, …, x_n as its member x_i and its end n."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.printed.atoms import COMMA, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, spelt
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.unreadable import Unreadable

Line = tuple[Row, ...]  # the cells of one row of a matrix, or a single entry or term
_DOTS = ("…", "⋮", "⋱")
_MOST_LEADING = 3


class DottedRun(Frozen):
    """The lines of a list with dots. Its `member` stands for each value of its `index` from 1 to `last`."""

    before: Sequence[Line]
    member: Line
    index: Atom
    last: Row
    after: Sequence[Line]


def is_left_out(line: Line) -> bool:
    return any(line) and all(spelt(cell) in ("", *_DOTS) for cell in line)


def run_in(lines: Sequence[Line]) -> DottedRun:
    """Raises Unreadable unless the printed lines fix the pattern."""
    places = [place for place, line in enumerate(lines) if is_left_out(line)]
    printed = {atom.text for line in lines for cell in line for atom in atoms_in(cell)}
    # No definition can hold these letters as free indices.
    index = next((Atom("letter", letter) for letter in "ιȷ" if letter not in printed), None)
    if len(places) == 1 and index and 0 < (at := places[0]) < len(lines) - 1:
        before, final, after = lines[:at], lines[at + 1], lines[at + 2 :]
        for count in range(min(at, _MOST_LEADING), 0, -1):
            with suppress(_Unlike):
                member, last = _pattern(before[-count], final, "1", index)
                leading = enumerate(before[-count:][1:], 2)
                if all(_pattern(before[-count], it, "1", index) == (member, (_digit(n),)) for n, it in leading):
                    return DottedRun(before[:-count], member, index, last, after)
        with suppress(_Unlike):  # β_0 stands apart from β_1, …, β_p
            member, last = _pattern(before[-1], final, "0", index)
            return DottedRun(before, member, index, last, after)
    raise Unreadable("the printed entries do not fix the pattern of these dots", r"Write x_1, \dots, x_n.")


class _Unlike(Exception):
    """Two lines differ in more than one count."""


def _pattern(first: Line, final: Line, start: str, index: Atom) -> tuple[Line, Row]:
    """The first line with the index wherever its `start` has become something else in the final one, and that."""
    ends: set[Row] = set()

    def in_row(one: Row, other: Row) -> Row:
        if len(one) != len(other):
            raise _Unlike
        return tuple(map(in_atom, one, other))

    def in_mark(one: Row, other: Row) -> Row:
        if one == (_digit(start),) != other and other:
            ends.add(other)
            return (index,)
        return in_row(_with_digits_apart(one), _with_digits_apart(other)) if one != other else one

    def in_subscript(one: Row, other: Row) -> Row:
        marks = split(one, ","), split(other, ",")
        if len(marks[0]) != len(marks[1]):
            raise _Unlike
        return tuple(atom for mark in map(in_mark, *marks) for atom in (COMMA, *mark))[1:]

    def in_atom(one: Atom, other: Atom) -> Atom:
        if one == _digit(start) != other:
            ends.add((other,))
            return index
        if (one.kind, one.text, len(one.parts)) != (other.kind, other.text, len(other.parts)):
            raise _Unlike
        parts = tuple(map(in_row, one.parts, other.parts))
        return replace(one, sub=in_subscript(one.sub, other.sub), sup=in_row(one.sup, other.sup), parts=parts)

    member = tuple(map(in_row, first, final))
    if len(ends) != 1:
        raise _Unlike
    return member, ends.pop()


def _digit(count: object) -> Atom:
    return Atom("number", str(count))


def _with_digits_apart(subscript: Row) -> Row:
    """Beside x_{n1}, x_{11} has two indices."""
    is_a_pair = len(subscript) == 1 and subscript[0].kind == "number" and len(subscript[0].text) == 2
    return tuple(map(_digit, subscript[0].text)) if is_a_pair else subscript
