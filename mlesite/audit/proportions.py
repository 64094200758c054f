"""A link with ∝ or + const, without the factors or terms that are free of its variables."""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from mlesite.audit.chains import Chain
from mlesite.audit.differences import cancelled
from mlesite.audit.rewriting import Sides, factors_of, joined, letters_of, product_of, terms_of
from mlesite.checker.parse.names.abbreviations import is_some_constant
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.spelling import GREEK_PARAMETERS, atoms_in, opens_arguments
from mlesite.checker.parse.printed.splitting import split

_DATA = frozenset("xyXYkD𝒟")


class Rest(NamedTuple):
    """The link holds if these sides are equal, or if the row holds in the one variable that is left in it."""

    sides: Sides
    variables: Row
    row: Row
    varying: Row


def up_to_a_constant(sides: Sides, chain: Chain, place: int, before: Sequence[Chain]) -> Rest | None:
    sign, variables = chain.signs[place], _variables_of(chain.sides[0]) or _parameters_in(sides[1])
    moving = _plain(variables)
    for each in (it for it in before if it.defines and not it.sides[0][1:] and moving & _plain(it.row)):
        moving |= _plain(each.row[:1])

    def kept(parts: list[Row]) -> list[Row]:
        return [it for it in parts if moving & _plain(it) or (it[0].is_sign("−") and not it[1:])]

    if sign.text == "∝" and not any(terms_of(side)[1:] for side in sides):
        left, right = (product_of(kept(factors_of(side))) for side in sides)
        ending: Row = ()
    elif sign.text == "=" and is_some_constant(sides[1], len(sides[1]) - 1):
        left, right = (joined(kept(terms_of(side))) for side in sides)
        ending = sides[1][-2:]
    else:
        return None
    if not all(_plain(variables) & _plain(side) for side in (left, right)):
        return None
    rest = (left, right) if ending else cancelled((left, right))
    varying = tuple(it for it in variables if it.is_name and _plain((it,)) & _plain(rest[0] + rest[1]))
    is_plain = len(varying) == 1 and (moving - _plain(variables)).isdisjoint(_plain(left + right))
    row = (*left, sign, *right, *ending) if not all(map(letters_of, rest)) else (*rest[0], sign, *rest[1], *ending)
    return Rest(rest, variables, row, (replace(varying[0], sup=()),) if is_plain else ())


def _variables_of(head: Row) -> Row:
    """The θ of p(θ ∣ y), L(θ) and log p(y ∣ θ)."""
    if not (2 <= len(head) <= 3 and head[-2].is_name and opens_arguments(head[-1])):
        return ()
    first, *rest = split(head[-1].parts[0], "∣", ";")
    is_a_likelihood = rest and _plain(first) - set("in") <= _DATA and _plain(rest[-1]).isdisjoint(_DATA)
    variables = rest[-1] if is_a_likelihood else first
    return variables if all(it.kind == "letter" or it.is_sign(",") for it in variables) else ()


def _parameters_in(side: Row) -> Row:
    """With no head to say which vary, all do."""
    greek = (it for it in atoms_in(side) if it.kind == "letter" and normalize("NFKC", it.text) in GREEK_PARAMETERS)
    return tuple(dict.fromkeys(replace(it, sup=()) for it in greek if it.text != "π"))


def _plain(row: Row) -> set[str]:
    """Its letters, none of them bold, since β_j moves with 𝛃."""
    return {normalize("NFKC", it) for it in letters_of(row)}
