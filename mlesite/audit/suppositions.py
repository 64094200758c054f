"""The givens that a link may rest on, though no formula in its section prints them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from mlesite.audit.chains import Chain
from mlesite.audit.conventions import random_variables
from mlesite.audit.rewriting import Sides, letters_of
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.layout import lines_if_any
from mlesite.checker.parse.printed.spelling import atoms_in, spelt
from mlesite.typeset.convert import typeset
from mlesite.typeset.tokens import TexError


@lru_cache(maxsize=512)
def line_of(tex: str) -> Row:
    """Empty if it cannot be read."""
    with suppress(TexError):
        return next(iter(lines_if_any(typeset(tex))), ())
    return ()


def suppositions(sides: Sides, chain: Chain, before: Sequence[Chain]) -> Iterator[tuple[str, ...]]:
    """As LaTeX: the latest law of each of its variables, and then with their independence too, if the words give it."""
    variables = random_variables(sides)
    printed = letters_of((*sides[0], *sides[1]))
    speaks_of_phi = any("Φ" in letters_of(each.row) for each in (*before, chain))
    is_from_a_table = any(it.is_sign(*"<≤>≥") for it in atoms_in(sides[0])) and "0." in spelt(sides[1])
    laws = {"Z": r"Z \sim N(0, 1)"} if speaks_of_phi or is_from_a_table else {}
    for other in before:
        place = next((place for place, sign in enumerate(other.signs) if sign.text == "∼"), None)
        if place is not None and len(other.sides[0]) == 1 and place <= other.equalities:  # as Z = … ∼ N(0, 1)
            laws[other.row[0].text] = spelt((*other.sides[0], other.signs[place], *other.sides[place + 1]))
    found = tuple(tex for letter, tex in laws.items() if letter in printed and variables)
    if found:
        yield found
    defined = {each.row[0].text for each in before if each.defines and each.has_letters(1)}
    free = [it for it in variables if not it.text[1:] and it.text not in defined]
    has_a_mean = any(atom.text in ("E", "Var", "Cov", "SD") for side in sides for atom in atoms_in(side))
    if free == variables and has_a_mean and (ties := tuple(_independence(free, chain))):
        yield *(tex for tex in found if not any(tie.startswith(tex[:2]) and "sim" in tie for tie in ties)), *ties


def _independence(variables: list[Atom], chain: Chain) -> Iterator[str]:
    said = chain.stated.said
    are_named = {it.text for it in variables} <= said.independent if said.independent else len(variables) == 2
    lists = sorted({it.text for it in variables if letters_of(it.sub) & set("ijkn")})
    if said.is_a_sample and len(lists) == 1 and {it.text for it in variables} == {*lists}:
        yield rf"{lists[0]}_i \overset{{\text{{iid}}}}{{\sim}} F"
    elif (said.is_independent and are_named) or (said.is_a_sample and len({it.text for it in variables}) == 1):
        others = [spelt((it,)) for it in variables if it.text not in lists]
        yield from (rf"{one} \perp {other}" for one, other in combinations(others, 2))
