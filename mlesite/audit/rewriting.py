"""Simpler links from which a printed one follows. They are made of its printed marks, and the checker reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mlesite.audit.chains import Chain
from mlesite.checker.parse.functions import WORDS
from mlesite.checker.parse.matrices.marks import written
from mlesite.checker.parse.names.usage import MOMENTS, PROBABILITIES, SEPARATORS, usage_of
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, has_star, looks_random, opens_arguments
from mlesite.checker.parse.printed.splitting import has_relation

Sides = tuple[Row, Row]

_OPERATORS = ("∑", "∏", "∫", "lim")


class Substitution(NamedTuple):
    sides: Sides
    names: tuple[str, ...]  # those that were replaced


def with_equations(sides: Sides, equations: Sequence[Chain]) -> Iterator[Substitution]:
    """With what the latest of the `equations` says put in for each name that one side has and the other lacks.

    A side is never replaced whole, or a theorem would confirm the last line of its own proof.
    """
    usage = usage_of(sides)
    if any(atom.text in ("∂", "∇", "′") or _is_a_derivative(atom) for side in sides for atom in atoms_in(side)):
        return  # what holds at one point says nothing of a slope
    bound = usage.summed | usage.integrated | usage.varied
    latest = {name: values for chain in equations for name, values in _named_in(chain)}
    usable = {name: values for name, values in latest.items() if name not in sides and name[0].text not in bound}
    if any(atom.text in {*MOMENTS, *PROBABILITIES} for side in sides for atom in atoms_in(side)):
        usable = {name: values for name, values in usable.items() if _stays_random(name, values)}
    left, right = ({name for name in usable if _prints(side, name)} for side in sides)
    # What both sides have is put in only as a formula: a link is not about one example of it.
    formulas = {name for name in left & right if _has_letters(usable[name][0])}
    choices = [left - right, right - left, left ^ right, (left ^ right) | formulas]
    found = [{name: usable[name][end] for name in usable if name in names} for end in (-1, 0) for names in choices]
    found += [{name: usable[name][-1]} for name in usable if name in left ^ right]
    for chosen in dict.fromkeys(tuple(values.items()) for values in found if values):
        one, other = (_put_in(side, dict(chosen)) for side in sides)
        is_an_example = any(len(name) == 1 and not name[0].sub and not _has_letters(value) for name, value in chosen)
        if not (is_an_example and _has_letters(one + other)):  # t = 2 confirms no formula in t and n
            yield Substitution((one, other), tuple(written(name) for name, _ in chosen))


def _has_letters(row: Row) -> bool:
    return any(atom.kind == "letter" and atom.text not in "eπ" for atom in atoms_in(row))


def _stays_random(name: Row, values: Sequence[Row]) -> bool:
    """Y = 1 is one outcome, and p̂ = E[X] would give p̂ no variance."""

    def is_random(row: Row) -> bool:
        return row[0].text not in MOMENTS and any(it.is_name and looks_random(it.text) for it in atoms_in(row))

    return len(name) > 1 or name[0].text in "KMN" or not is_random(name) or all(map(is_random, values))


def _is_a_derivative(atom: Atom) -> bool:
    return atom.kind == "fraction" and all(part[:1] and part[0].text == "d" for part in atom.parts)


def _named_in(chain: Chain) -> Iterator[tuple[Row, Sequence[Row]]]:
    """The s, σ², E[X] or P(A ∣ B) that an equation opens with, or else ends in, with the sides that it equals."""
    sides = chain.sides[: chain.equalities + 1]
    for name, *values in (sides, sides[::-1]) if sides[1:] and all(sides) else ():
        is_a_name = len(name) == 1 or (len(name) == 2 and opens_arguments(name[1]) and not name[1].sup)
        if is_a_name and name[0].is_name and name[0].text not in WORDS:
            if not any(_prints(value, name) for value in values):  # n = n + 1 gives no value
                yield name, values
            return


def _power_of(name: Row, row: Row, place: int) -> Row | None:
    """The exponent with which the name stands at that place, if it does. The f of f(x) is not the number f."""
    found, after = row[place : place + len(name)], (*row, END)[min(place + len(name), len(row))]
    if len(found) < len(name) or found[0].text != name[0].text:
        return None
    if len(name) == 1 and opens_arguments(after) and not any(it.is_sign("+", "−") for it in after.parts[0]):
        return None
    if found == name:
        return ()
    return found[-1].sup if not has_star(found[-1]) and (*found[:-1], replace(found[-1], sup=())) == name else None


def _prints(side: Row, name: Row) -> bool:
    return _put_in(side, {name: ()}) != side


def _put_in(row: Row, values: dict[Row, Row]) -> Row:
    """Subscripts are left alone, since the n of μ_n is part of a name."""
    atoms, place = [], 0
    while place < len(row):
        for name in sorted(values, key=len, reverse=True):
            if (power := _power_of(name, row, place)) is not None:
                atoms.append(Atom("bracket", "()", (values[name],), sup=_put_in(power, values)))
                place += len(name)
                break
        else:
            atom = row[place]
            parts = tuple(_put_in(part, values) for part in atom.parts)
            atoms.append(replace(atom, parts=parts, sup=_put_in(atom.sup, values)))
            place += 1
    return tuple(atoms)


def with_products(row: Row) -> Row:
    """With a dot between a number and the fraction or bracket beside it, and with Δt as one name."""
    atoms: list[Atom] = []
    for printed in row:
        atom = replace(printed, sup=with_products(printed.sup), parts=tuple(map(with_products, printed.parts)))
        kinds = (atoms[-1].kind if atoms else "", atom.kind)
        if kinds in (("number", "fraction"), ("fraction", "number"), ("bracket", "number"), ("root", "number")):
            atoms.append(Atom("sign", "⋅"))
        elif atom.kind == "letter" and not atom.sub and atoms[-1:] == [Atom("letter", "Δ")]:
            atom = replace(atom, text=atoms.pop().text, sub=(Atom("text", atom.text),))
        atoms.append(atom)
    return tuple(atoms)


def differences(sides: Sides) -> Iterator[Sides]:
    """Ever smaller parts whose equality makes the sides equal: 2a and a + a, of c + g(2a) = c + g(a + a)."""
    left, right = map(_terms, sides)
    while left[1:] and right[1:] and (left[0] == right[0] or left[-1] == right[-1]):
        left, right = (left[1:], right[1:]) if left[0] == right[0] else (left[:-1], right[:-1])
    rest = _joined(left), _joined(right)
    if rest != sides:
        yield rest
    if inner := _inner_difference(*rest) or (len(left) == len(right) == 1 and _bodies(*rest)):
        yield inner
        yield from differences(inner)


def _terms(row: Row) -> list[Row]:
    """Each with its sign."""
    terms: list[Row] = []
    for atom in row:
        if not terms or (atom.is_sign("+", "−") and not terms[-1][-1].is_sign("+", "−", "⋅", "/")):
            terms.append(())
        terms[-1] += (atom,)
    return terms


def _joined(terms: list[Row]) -> Row:
    row = sum(terms, ())
    return row[1:] if row and row[0].is_sign("+") else row


def _bodies(left: Row, right: Row) -> Sides | None:
    """What stands under the same sum, integral or limit."""
    places = [place for place, atom in enumerate(left) if atom.text in _OPERATORS]
    start = max((place + 1 for place in places if left[: place + 1] == right[: place + 1]), default=0)
    if not start:
        return None
    for _ in (atom for atom in left[:start] if atom.text == "∫"):
        if left[-2:] != right[-2:] or left[-2].text != "d":
            return None
        left, right = left[:-2], right[:-2]
    bodies = left[start:], right[start:]
    # Where another operator follows, it is not plain how far the first one reaches.
    return bodies if all(bodies) and not any(atom.text in _OPERATORS for body in bodies for atom in body) else None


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
    (ours, our_signs), (theirs, their_signs) = map(_arguments, (one, other))
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return pairs[0] if our_signs == their_signs and len(pairs) == 1 and all(pairs[0]) else None


def _arguments(atom: Atom) -> tuple[list[Row], list[Atom]]:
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
