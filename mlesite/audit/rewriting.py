"""Simpler links from which a printed one follows. They are made of its printed marks, and the checker reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from mlesite.audit.chains import Chain
from mlesite.checker.parse.functions import WORDS
from mlesite.checker.parse.matrices.marks import written
from mlesite.checker.parse.names.usage import MOMENTS, PROBABILITIES, SEPARATORS, usage_of
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, has_star, looks_random, opens_arguments, spelt
from mlesite.checker.parse.printed.splitting import first_side, has_relation, trimmed

Sides = tuple[Row, Row]

_OPERATORS = ("∑", "∏", "∫", "lim", "max", "min", "argmax", "argmin", "sup", "inf")
_REMARK = re.compile(r"\([^()]*[a-z]{2}[^()]*\)\W*$|\(?(?:by|using|from|as required)\b", re.IGNORECASE)


class Substitution(NamedTuple):
    sides: Sides
    names: tuple[str, ...]  # those that were replaced


def with_equations(sides: Sides, equations: Sequence[Chain]) -> Iterator[Substitution]:
    """With what the latest of the `equations` says put in for each name that one side has and the other lacks.

    A side is never replaced whole, or a theorem would confirm the last line of its own proof.
    """
    usage = usage_of(sides)
    if any(map(has_a_slope, sides)):
        return  # what holds at one point says nothing of a slope
    bound = usage.summed | usage.integrated | usage.varied
    named = (each for chain in equations for each in _named_in(chain))
    latest = dict(member for name, values in named for member in _members(name, values, usage.summed))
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


def is_a_derivative(atom: Atom) -> bool:
    return atom.kind == "fraction" and all(part[:1] and part[0].text in ("d", "∂") for part in atom.parts)


def has_a_slope(row: Row) -> bool:
    return any(atom.text in ("∂", "∇", "′") or is_a_derivative(atom) for atom in atoms_in(row))


def with_letters(row: Row, letters: dict[str, str]) -> Row:
    """With each of these letters changed for another, in subscripts too."""

    def changed(atom: Atom) -> Atom:
        text = letters.get(atom.text, atom.text) if atom.kind == "letter" else atom.text
        sub, sup, *parts = (with_letters(each, letters) for each in (atom.sub, atom.sup, *atom.parts))
        return replace(atom, text=text, sub=sub, sup=sup, parts=tuple(parts))

    return tuple(map(changed, row)) if letters else row


def _named_in(chain: Chain) -> Iterator[tuple[Row, Sequence[Row]]]:
    """The s, σ², E[X] or P(A ∣ B) that an equation opens with, or else ends in, with the sides that it equals."""
    sides = chain.sides[: chain.equalities + 1]
    for name, *values in (sides, sides[::-1]) if sides[1:] and all(sides) else ():
        if is_a_name(name):
            if not any(_prints(value, name) for value in values):  # n = n + 1 gives no value
                yield name, values
            if is_a_name(values[0]) and values[1:] and not _prints(values[-1], values[0]):  # P(A) = P(B) = 1/2
                yield values[0], values[1:]
            return


def is_a_name(row: Row) -> bool:
    is_one_thing = len(row) == 1 or (len(row) == 2 and opens_arguments(row[1]) and not row[1].sup)
    return is_one_thing and row[0].is_name and row[0].text not in WORDS


def _members(name: Row, values: Sequence[Row], indices: frozenset[str]) -> Iterator[tuple[Row, Sequence[Row]]]:
    """What is said of E[X_i] is said of the E[X_j] under a sum over j."""
    yield name, values
    own = {mark.text for atom in atoms_in(name) for mark in atom.sub if mark.kind == "letter"}
    printed = {atom.text for row in (name, *values) for atom in atoms_in(row)}
    if len(own) == 1 and own <= set("ij") and len(name) > 1:
        for index in sorted(indices - printed):
            change = dict.fromkeys(own, index)
            yield with_letters(name, change), [with_letters(value, change) for value in values]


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


def spelt_out(side: Row) -> Row:
    """As the checker would have it: with no closing remark, currency sign or comma in 1,000, and 𝔼[X] for 𝔼X."""
    remark = next(
        (place for place, it in enumerate(side) if place and it.kind == "text" and _REMARK.match(it.text)), None
    )
    return _with_products(_with_means_bracketed(_with_whole_numbers(trimmed(side[:remark]))))


def _with_means_bracketed(row: Row) -> Row:
    """𝔼XY² and 𝔼(X − μ)² are read as means of products, if their term ends there."""
    atoms = [replace(atom, parts=tuple(map(_with_means_bracketed, atom.parts))) for atom in row]
    for place in reversed(range(len(atoms) - 1)):
        if MOMENTS.get(atoms[place].text) == "E" and not atoms[place].sup:
            rest = tuple(takewhile(lambda it: it.kind != "sign" and it.text not in MOMENTS, atoms[place + 1 :]))
            is_a_square = len(rest) == 1 and rest[0].sup and opens_arguments(rest[0]) and terms_of(rest[0].parts[0])[1:]
            if is_a_square or (rest and all(it.kind == "letter" and looks_random(it.text) for it in rest)):
                atoms[place + 1 : place + 1 + len(rest)] = [Atom("bracket", "[]", (rest,))]
    return tuple(atoms)


def _with_whole_numbers(row: Row) -> Row:
    """In the brackets after a name, a comma may part two arguments."""
    atoms: list[Atom] = []
    for atom in row:
        if not (atoms and atoms[-1].is_name and opens_arguments(atom)):
            atom = replace(atom, parts=tuple(map(_with_whole_numbers, atom.parts)))
        is_a_group = atom.kind == "number" and re.fullmatch(r"\d{3}(\.\d+)?", atom.text)
        if is_a_group and atoms[1:] and atoms[-1].is_sign(",") and re.fullmatch(r"[1-9]\d*", spelt((atoms[-2],))):
            atoms[-2:] = [replace(atom, text=atoms[-2].text + atom.text)]
        elif atom.text not in ("$", "£", "€"):
            atoms.append(atom)
    return tuple(atoms)


def _with_products(row: Row) -> Row:
    """With a dot between a number and the fraction or bracket beside it, and with Δt as one name."""
    atoms: list[Atom] = []
    for printed in row:
        atom = replace(printed, sup=_with_products(printed.sup), parts=tuple(map(_with_products, printed.parts)))
        kinds = (atoms[-1].kind if atoms else "", atom.kind)
        if kinds in (("number", "fraction"), ("fraction", "number"), ("bracket", "number"), ("root", "number")):
            atoms.append(Atom("sign", "⋅"))
        elif atom.kind == "letter" and not atom.sub and atoms[-1:] == [Atom("letter", "Δ")]:
            atom = replace(atom, text=atoms.pop().text, sub=(Atom("text", atom.text),))
        atoms.append(atom)
    return tuple(atoms)


def with_a_sign_flipped(row: Row) -> Iterator[tuple[Row, Atom, Row]]:
    """Each row that is one + or − away, with the sign as it is printed and the term that follows it."""
    for place, atom in enumerate(row):
        if atom.is_sign("+", "−"):
            flipped = replace(atom, text="−" if atom.text == "+" else "+")
            yield (*row[:place], flipped, *row[place + 1 :]), atom, terms_of(row[place:])[0][1:]
        for number, part in enumerate((atom.sup, *atom.parts)):
            for inner, sign, term in with_a_sign_flipped(part):
                sup, *parts = (inner if at == number else it for at, it in enumerate((atom.sup, *atom.parts)))
                yield (*row[:place], replace(atom, sup=sup, parts=tuple(parts)), *row[place + 1 :]), sign, term


def differences(sides: Sides) -> Iterator[Sides]:
    """Ever smaller parts whose equality makes the sides equal: 2a and a + a, of c + g(2a) = c + g(a + a)."""
    left, right = map(terms_of, sides)
    while left[1:] and right[1:] and (left[0] == right[0] or left[-1] == right[-1]):
        left, right = (left[1:], right[1:]) if left[0] == right[0] else (left[:-1], right[:-1])
    rest = _joined(left), _joined(right)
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


def _joined(terms: list[Row]) -> Row:
    row = sum(terms, ())
    return row[1:] if row and row[0].is_sign("+") else row


def _bodies(left: Row, right: Row) -> Sides | None:
    """What stands under the same sum, integral, limit or maximum."""
    if (inside := (_with_factors_inside(left), _with_factors_inside(right))) != (left, right):
        return _bodies(*inside)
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


def _with_factors_inside(term: Row) -> Row:
    """∫ (c)·(f) dx, of c ∫ f dx, where c is a plain product that does not print x."""
    start = next((place for place, atom in enumerate(term) if atom.text in _OPERATORS), 0)
    factors, operator, body = term[:start], term[start : start + 1], term[start + 1 :]
    if not factors or operator[0].text not in ("∑", "∫") or any(atom.text in _OPERATORS for atom in body):
        return term
    body, differential = (body[:-2], body[-2:]) if operator[0].text == "∫" else (body, ())
    bound = {atom.text[:1] for atom in atoms_in(differential[1:] or first_side(operator[0].sub) or operator[0].sub)}
    is_a_product = all(
        it.kind in ("letter", "number", "bracket", "fraction", "root") or it.is_sign("−", "⋅") for it in factors
    )
    is_free = not any(atom.text[:1] in bound for atom in atoms_in(factors) if atom.kind == "letter")
    if not (bound and body and is_a_product and is_free) or has_a_slope(factors) or factors[-1].text in MOMENTS:
        return term
    factors = (*factors, Atom("number", "1")) if factors[-1].kind == "sign" else factors
    return (
        *operator,
        Atom("bracket", "()", (factors,)),
        Atom("sign", "⋅"),
        Atom("bracket", "()", (body,)),
        *differential,
    )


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
