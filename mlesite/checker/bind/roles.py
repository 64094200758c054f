"""The roles that a page declares for the letters of one claim: random, a parameter, an index, or opaque."""

from collections.abc import Iterator, Sequence, Set

from msgspec.structs import replace

from mlesite.checker.bind.capture import Captured
from mlesite.checker.bind.opaque import is_said_again
from mlesite.checker.bind.premises import (
    Declaration,
    Hypothesis,
    Role,
)
from mlesite.checker.bind.table import SymbolTable
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.names.usage import Usage
from mlesite.checker.parse.printed.layout import quoted_formula
from mlesite.checker.parse.printed.spelling import stem
from mlesite.values.claims import Claim


def declared_by(usage: Usage) -> Iterator[Declaration]:
    """The roles that formulas give their letters by where they print them."""
    for role, names in ((Role.RANDOM, usage.random), (Role.PARAMETER, usage.steady), (Role.INDEX, usage.summed)):
        yield from (Declaration(name, role) for name in sorted(names) if name)


def shown_roles(table: SymbolTable, usage: Usage, stems: Set[str]) -> Iterator[Declaration]:
    """Those of some letters. A random one names the formula that made it so."""
    said = dict(table.page.random)
    for each in (each for each in declared_by(usage) if stem(each.name) in stems):
        is_named = each.role is Role.RANDOM and each.name in said
        yield replace(each, said=quoted_formula(said[each.name])) if is_named else each


def opaque_roles(
    table: SymbolTable, claim: Claim, stems: Set[str], givens: Sequence[tuple[int, Hypothesis]], known: Definitions
) -> list[Declaration]:
    """What unread formulas say of some letters at a claim. With r = 2q unread, what is said of q bears on r too."""
    found: list[Declaration] = []
    waiting = sorted(stems)
    for letter in waiting:  # the list grows by the ties of each declaration
        for place, each in table.opaque.get(letter, ()):
            reaches = place in claim.context.reaching
            if _bears_on(claim, each, place) and not is_said_again(each, place, reaches, givens, known):
                found.append(each)
                waiting += sorted(set(map(stem, each.ties)).difference(waiting))
    return list(dict.fromkeys(found))


def _bears_on(claim: Claim, declaration: Declaration, place: int) -> bool:
    # A mere mention only spares a claim from being called false. It lets no mistake off.
    if declaration.role is Role.MENTIONED and (claim.partly or claim.mark == "wrong"):
        return False
    if place < claim.context.before + claim.partly or place in claim.context.sentence:
        return True
    # "Here A and B are matrices" may come just after the formula.
    is_a_shape = declaration.role in (Role.UNREAD_SHAPE, Role.COMPLEX)
    return place == claim.context.before and is_a_shape and not declaration.is_local


def earlier_roles(reading: Captured, roles: Sequence[Declaration]) -> Iterator[Declaration]:
    """Of each letter that a definition has kept from its own place, under its new name."""
    for new, (letter, head) in reading.earlier.items():
        yield Declaration(new, Role.EARLIER, head.letter, (letter,))
        yield from (replace(each, name=new) for each in roles if each.name == letter and each.role is Role.RANDOM)
