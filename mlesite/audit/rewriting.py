"""Simpler links from which a printed one follows. They are made of its printed marks, and the checker reads them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from mlesite.checker.parse.functions import WORDS
from mlesite.checker.parse.names.usage import PROBABILITIES, SEPARATORS
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, opens_arguments
from mlesite.checker.parse.printed.splitting import has_relation

Sides = tuple[Row, Row]

TIMES, EQUALS = Atom("sign", "⋅"), Atom("sign", "=")
TRANSPOSE = (Atom("sign", "⊤"),)
EXTREMA = ("max", "min", "argmax", "argmin", "sup", "inf")
OPERATORS = ("∑", "∏", "∫", "lim", *EXTREMA)


def is_a_derivative(atom: Atom) -> bool:
    return atom.kind == "fraction" and all(part[:1] and part[0].text in ("d", "∂") for part in atom.parts)


def has_a_slope(row: Row) -> bool:
    return any(atom.text in ("∂", "∇", "′") or is_a_derivative(atom) for atom in atoms_in(row))


def has_an_extremum(row: Row) -> bool:
    return any(it.text in EXTREMA and it.sub for it in atoms_in(row))


def everywhere(change: Callable[[Row], Row], row: Row) -> Row:
    """With each row changed, the inner ones first. Subscripts are parts of names, and are left alone."""

    def inside(atom: Atom) -> Atom:
        if not (atom.sup or atom.parts):
            return atom
        sup, *parts = (everywhere(change, part) for part in (atom.sup, *atom.parts))
        return replace(atom, sup=sup, parts=tuple(parts))

    return change(tuple(map(inside, row))) if row else row


def bracket(row: Row, shape: str = "()", sup: Row = ()) -> Atom:
    return Atom("bracket", shape, (row,), sup=sup)


def letters_of(row: Row) -> frozenset[str]:
    """As they are printed, with no scripts."""
    return frozenset(atom.text for atom in atoms_in(row) if atom.kind == "letter")


def likeness(row: Row) -> tuple[str, ...]:
    """Its marks, without its brackets, its fraction bars, its + and ⋅, and their order."""
    marks = (it for it in atoms_in(row) if it.kind not in ("bracket", "fraction") and not it.is_sign(*"⋅/+"))
    return tuple(sorted(it.text for it in marks))


def with_letters(row: Row, letters: Mapping[str, str]) -> Row:
    """With each of these letters changed for another, in subscripts too."""

    def changed(atom: Atom) -> Atom:
        text = letters.get(atom.text, atom.text) if atom.kind == "letter" else atom.text
        sub, sup, *parts = (with_letters(each, letters) for each in (atom.sub, atom.sup, *atom.parts))
        return replace(atom, text=text, sub=sub, sup=sup, parts=tuple(parts))

    return tuple(map(changed, row)) if letters else row


def is_a_name(row: Row) -> bool:
    is_one_thing = len(row) == 1 or (len(row) == 2 and opens_arguments(row[1]) and not row[1].sup)
    return is_one_thing and row[0].is_name and row[0].text not in WORDS


def differences(sides: Sides) -> Iterator[Sides]:
    """Ever smaller parts whose equality makes the sides equal: 2a and a + a, of c + g(2a) = c + g(a + a)."""
    left, right = map(terms_of, sides)
    while left[1:] and right[1:] and (left[0] == right[0] or left[-1] == right[-1]):
        left, right = (left[1:], right[1:]) if left[0] == right[0] else (left[:-1], right[:-1])
    rest = joined(left), joined(right)
    if rest != sides:
        yield rest
    if inner := _inner_difference(*rest) or (len(left) == len(right) == 1 and _bodies(*rest)):
        yield inner
        yield from differences(inner)


def terms_of(row: Row) -> list[Row]:
    """Each with its sign."""
    terms: list[Row] = []
    for atom in row:
        if not terms or (atom.is_sign("+", "−") and not terms[-1][-1].is_sign("+", "−", "⋅", "/")):
            terms.append(())
        terms[-1] += (atom,)
    return terms


def joined(terms: list[Row]) -> Row:
    row = sum(terms, ())
    return row[1:] if row and row[0].is_sign("+") else row


def _bodies(left: Row, right: Row) -> Sides | None:
    """What stands under the same sum, integral, limit or maximum."""
    places = [place for place, atom in enumerate(left) if atom.text in OPERATORS]
    start = max((place + 1 for place in places if left[: place + 1] == right[: place + 1]), default=0)
    if not start:
        return None
    for _ in (atom for atom in left[:start] if atom.text == "∫"):
        if left[-2:] != right[-2:] or left[-2].text != "d":
            return None
        left, right = left[:-2], right[:-2]
    bodies = left[start:], right[start:]
    # Where another operator follows, it is not plain how far the first one reaches.
    return bodies if all(bodies) and not any(atom.text in OPERATORS for body in bodies for atom in body) else None


def _inner_difference(left: Row, right: Row) -> Sides | None:
    """The one argument, numerator or denominator in which they differ."""
    places = [place for place, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]]
    if len(left) != len(right) or len(places) != 1:
        return None
    one, other = left[places[0]], right[places[0]]
    if one.kind not in ("bracket", "fraction", "root") or replace(one, parts=other.parts) != other:
        return None
    if any(atom.text in PROBABILITIES for atom in left[: places[0]][-1:]) and not has_relation(one.parts[0]):
        return None  # events are no numbers
    (ours, our_signs), (theirs, their_signs) = map(arguments_of, (one, other))
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return pairs[0] if our_signs == their_signs and len(pairs) == 1 and all(pairs[0]) else None


def arguments_of(atom: Atom) -> tuple[list[Row], list[Atom]]:
    """With what parts them."""
    pieces: list[Row] = [()]
    signs = []
    for mark in (mark for part in atom.parts for mark in (*part, END)):
        if mark == END or mark.is_relation or mark.is_sign(*SEPARATORS):
            pieces.append(())
            signs.append(mark)
        else:
            pieces[-1] += (mark,)
    return pieces, signs
