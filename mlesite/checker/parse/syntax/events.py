"""Events: what stands inside P(…), and the sides of A ∩ B = ∅ and A ⊆ B."""

import re
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from mlesite.checker.parse.chance_tree import (
    CERTAIN,
    IMPOSSIBLE,
    Complement,
    Event,
    EventProbability,
    Intersection,
    Occurs,
    Union,
)
from mlesite.checker.parse.printed.atoms import BAR, DOTS, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, is_bold, is_capital, spelt
from mlesite.checker.parse.printed.splitting import has_relation, signs_and_sides, split
from mlesite.checker.parse.tree import Chain, Link, Number
from mlesite.checker.parse.unreadable import Unreadable

_SIGNS = {"and": "∩", "or": "∪", "not": "¬", "∧": "∩", "&": "∩", "∨": "∪"}
_COMPLEMENTS = ("c", "C", "∁", "′", r"\text{c}", r"\text{C}", "𝖼")
_OPPOSITES = {">": "≤", "≥": "<", "≠": "="}
_SET_SIGNS = ("∩", "∪", "∖", "∅")
_INCLUSIONS = {"=": "=", "⊂": "⊆", "⊆": "⊆", "⊃": "⊇", "⊇": "⊇"}
_JOINED_BY_NO_SIGN = frozenset("ABCDEF")  # HH is two tosses, and TP a true positive


def probability_of_event(letter: str, inside: Row) -> EventProbability | None:
    """P(A ∪ B ∣ C), from what stands in its brackets. None if that is no event."""
    halves = split(inside, "∣")
    with suppress(Unreadable):
        if len(halves) <= 2:
            return EventProbability(letter, *map(_event, halves))
    return None


def read_set_relations(row: Row) -> Chain | None:
    """The links of (A ∪ B)ᶜ = Aᶜ ∩ Bᶜ or A ⊆ B. None if the row is not about events."""
    signs, sides = signs_and_sides(row)
    marks = list(atoms_in(row))
    is_of_sets = any(atom.text in _SET_SIGNS for atom in marks) or set(signs) - {"="} or _is_a_complement(row)
    has_a_number = any(atom.kind in ("number", "fraction") for atom in row) or any(atom.text == "P" for atom in marks)
    if not signs or not is_of_sets or has_a_number or not set(signs) <= _INCLUSIONS.keys() or len(sides) <= len(signs):
        return None
    with suppress(Unreadable):
        events = [_event(side) for side in sides if len(split(side, ",")) == 1]
        if len(events) == len(sides) and all(it.kind == "capital" for each in events for it in each.find(Occurs)):
            relations = (atom for atom in row if atom.is_relation)
            pairs = zip(events, relations, events[1:], strict=False)
            return tuple(Link(left, _INCLUSIONS[sign.text], right, sign.relation) for left, sign, right in pairs)
    return None


def without_distinct_indices(row: Row) -> Row:
    """B_i ∩ B_j = ∅ is about two different members, whether or not it goes on with i ≠ j."""
    is_said = spelt(row[-3:]) in ("i≠j", "j≠i") and re.match(r"(.)_i∩\1_j=∅", spelt(row))
    return row[:5] if is_said and len(row) <= 10 else row


def _is_a_complement(row: Row) -> bool:
    """T = Hᶜ, between two capitals."""
    return len(row) == 3 and any(spelt(atom.sup) in ("c", "∁") for atom in row)


def _event(row: Row) -> Event:
    row = tuple(Atom("sign", _SIGNS[atom.text]) if atom.text in _SIGNS else atom for atom in row)
    if not row or any(atom.kind == "illegible" or atom == DOTS or atom.text in ("∣", ";") for atom in row):
        raise Unreadable("this is no event")
    if len(listed := split(row, ",")) > 1:
        if not has_relation(listed[0]) and any(atom.text in "<≤>≥≠∈" for atom in row if atom.is_relation):
            raise Unreadable("the bound in X, Y > 0 may be on both")
        return Intersection(tuple(map(_event, listed)))
    signs = {atom.text for atom in row if atom.is_sign("∩", "∪", "∖")}
    if not signs and not has_relation(row) and len(row) == 3 and row[1].is_sign("−"):
        signs = {"−"}
    if not signs:
        return _factor(row)
    sign = min(signs)
    events = tuple(map(_event, split(row, sign)))
    if len(signs) > 1 or (sign in "∖−" and len(events) > 2):
        raise Unreadable("books disagree on which of ∩ and ∪ comes first")
    joined: dict[str, Callable[[tuple[Event, ...]], Event]] = {"∩": Intersection, "∪": Union}
    return joined[sign](events) if sign in joined else Intersection((events[0], Complement(events[1])))


def _factor(row: Row) -> Event:
    first = row[0]
    if first.is_sign("¬") and row[1:] and not has_relation(row):
        return Complement(_factor(row[1:]))
    if has_relation(row):
        return _comparison(row)
    if len(row) > 1:
        letters = [atom.text[0] for atom in row if atom.kind == "letter"]
        are_apart = len({(atom.text[:1], atom.sub) for atom in row}) == len(row) == len(letters)
        if are_apart and _JOINED_BY_NO_SIGN.issuperset(letters):
            return Intersection(tuple(_factor((atom,)) for atom in row))
        return Occurs(spelt(row))
    if spelt(first.sup) in _COMPLEMENTS:
        return Complement(_factor((replace(first, sup=()),)))
    if first.kind == "letter" and first.text[1:] == BAR and is_capital(first.text):
        return Complement(_factor((replace(first, text=first.text[0]),)))
    if first.is_sign("−") or spelt(row) in ("T^−", "D^−"):  # a test that is negative is not positive
        plus = Atom("sign", "+")
        return Complement(_factor((replace(first, sup=(plus,)) if first.sup else plus,)))
    if first.kind == "text" and first.text.startswith("not ") and first.text.count(" ") == 1:
        return Complement(_factor((replace(first, text=first.text.removeprefix("not ")),)))
    if first.sup or (first.sub and first.kind != "letter"):
        return Occurs(spelt(row))
    if first.kind == "bracket" and (first.text in ("()", "[]") or has_relation(first.parts[0])):
        return _event(first.parts[0])
    if spelt(row) in ("Ω", "∅"):
        return CERTAIN if first.text == "Ω" else IMPOSSIBLE
    if first.kind != "letter":
        return Occurs(spelt(row))
    return Occurs(spelt(row), "capital" if is_capital(first.text) else "letter", spelt(row))


def _comparison(row: Row) -> Event:
    """X > 1 is the complement of X ≤ 1. Anything longer is only spelt."""
    match row:
        case (Atom("letter", sup=()) as name, sign, value) if sign.is_relation and not is_bold(name.text):
            if sign.is_sign(*_OPPOSITES):
                return Complement(_comparison((name, replace(sign, text=_OPPOSITES[sign.text]), value)))
            is_a_number = value == Atom("number", value.text)
            if is_a_number or (is_capital(name.text) and value.text == name.text.lower() and not value.sup):
                equals = Number(value.text) if is_a_number and sign.is_sign("=") else None
                return Occurs(spelt(row), subject=spelt((name,)), equals=equals)
    return Occurs(spelt(row))
