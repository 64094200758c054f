"""Sets, as they stand to the right of ∈, and lists of observations such as x_1, …, x_n."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from mlesite.checker.parse.printed.atoms import DOTS, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, label
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    REALS,
    ZERO,
    Integers,
    Interval,
    Listed,
    Node,
    literal,
)
from mlesite.checker.parse.unreadable import Unreadable

_NAMED: dict[str, Node] = {
    "ℝ": REALS,
    **dict.fromkeys(("ℝ+", "ℝ>0"), Interval(ZERO, INFINITY)),
    "ℝ≥0": Interval(ZERO, INFINITY, "[)"),
    "ℤ": Integers(MINUS_INFINITY, INFINITY),
    "ℕ": Integers(ZERO, INFINITY, is_bare_n=True),
    **dict.fromkeys(("ℕ0", "ℤ≥0"), Integers(ZERO, INFINITY)),
    **dict.fromkeys(("ℕ+", "ℕ>0", "ℤ+", "ℤ>0"), Integers(ONE, INFINITY)),
}


def read_set(row: Row, read: Callable[[Row], Node]) -> Node:
    match row:
        case (Atom("letter") as atom,):
            name = "".join(part.text for part in (atom, *atom.sub, *atom.sup))
            if name in _NAMED:
                return _NAMED[name]
        case (Atom("bracket", "()" | "[]" | "[)" | "(]" as shape, (inside,), sub=(), sup=()),):
            ends = tuple(map(read, split(inside, ",")))
            holds_infinity = (shape[0], ends[0]) == ("[", MINUS_INFINITY) or (shape[1], ends[-1]) == ("]", INFINITY)
            if len(ends) == 2 and not holds_infinity:
                return Interval(ends[0], ends[1], shape)
        case (Atom("bracket", "{}", (inside,), sub=(), sup=()),):
            members = [None if piece == (DOTS,) else read(piece) for piece in split(inside, ",")]
            if listed := _listed(members):
                return listed
    hint = r"It reads intervals such as [0,1), lists such as \{0,1\} and \{1,\dots,n\}, and ℕ, ℤ and ℝ."
    raise Unreadable("the checker cannot read this set", hint)


def as_a_run(listed: Listed) -> Integers | None:
    """{2, 3, 4} as the whole numbers from 2 to 4, if it is such a run."""
    values = [literal(member) for member in listed.members]
    is_a_run = values[0] is not None and values == [int(values[0]) + step for step in range(len(values))]
    return Integers(listed.members[0], listed.members[-1]) if is_a_run else None


def _listed(members: list[Node | None]) -> Node | None:
    printed = tuple(member for member in members if member)
    if None not in members:
        return Listed(printed)
    dots = members.index(None)
    start = [literal(member) for member in printed[:dots]]
    if not start or start[0] is None or start[0].denominator != 1 or len(members) > dots + 2:
        return None
    if start != [start[0] + step for step in range(dots)]:
        return None
    return Integers(printed[0], printed[dots] if len(printed) > dots else INFINITY)


class ObservationList(NamedTuple):
    each: Atom  # the letter, as x_i
    first: Row  # of its indices
    last: Row


def whole_sample(row: Row) -> ObservationList | None:
    members = split(row, ",")
    if len(members) not in (3, 4) or members.pop(-2) != (DOTS,) or any(len(member) != 1 for member in members):
        return None
    *leading, last = (member[0] for member in members)
    is_one_letter = all(replace(atom, sub=()) == replace(last, sub=()) for atom in leading)
    starts = [label(atom).rpartition("_")[2] for atom in leading]
    if not is_one_letter or starts not in (["1"], ["1", "2"]) or not last.sub:
        return None
    if any(atom.text == "i" for atom in atoms_in(last.sup)):  # the i of x_i would capture it
        return None
    return ObservationList(replace(leading[0], sub=(Atom("letter", "i"),)), leading[0].sub, last.sub)
