"""The random variables in one of SymPy's values, and which of them are independent."""

from itertools import combinations

from msgspec.structs import replace
from sympy import Expr

from mlesite.checker.bind.premises import Randomness, Variable, covers
from mlesite.checker.parse import tree
from mlesite.checker.parse.syntax.laws import Law
from mlesite.checker.prove.signs.algebra import as_line
from mlesite.checker.prove.signs.facts import NONZERO, Fact
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import (
    Auxiliary,
    ConditionalMean,
    IndexedValue,
    Mean,
    MeanAt,
    RandomIndex,
    Summation,
    in_order,
)


def sources_in(value: Expr, randomness: Randomness) -> frozenset[Expr]:
    """The random variables that a value depends on: {X, Y} for aX + Y²."""
    # A mean is a constant, whatever stands in it.
    if isinstance(value, Mean):
        return frozenset()
    if isinstance(value, ConditionalMean | MeanAt):
        return sources_in(value.args[-1], randomness)
    if isinstance(value, IndexedValue):
        indices = frozenset().union(*(sources_in(index, randomness) for index in value.indices))
        firm = {
            each for each in indices if isinstance(each, IndexedValue | RandomIndex) or randomness.is_firm(each.name)
        }
        return frozenset(firm | {value} if randomness.is_random(value.family) else firm)  # the N of X_N may be a count
    if value.is_Symbol:
        is_random = isinstance(value, RandomIndex) if isinstance(value, Auxiliary) else randomness.is_random(value.name)
        return frozenset({value} if is_random else ())
    return frozenset().union(*(sources_in(part, randomness) for part in value.args))


def as_variable(source: Expr) -> Variable:
    return variable_at(source.family, source.indices) if isinstance(source, IndexedValue) else tree.Name(source.name)


def variable_at(letter: str, indices: tuple[Expr, ...]) -> Variable:
    return tree.Element(letter, tuple(tree.Number(str(index)) for index in indices)) if indices else tree.Name(letter)


def first_of_its_list(element: Expr) -> Expr:
    return IndexedValue(element.args[0], 1)


def named_law(source: Expr, randomness: Randomness) -> Law | None:
    law = randomness.law_of(as_variable(source))
    return law if law and law.distribution else None


def is_one_of_a_kind(source: Expr, randomness: Randomness) -> bool:
    """All the members of its list have one distribution."""
    variable = as_variable(source)
    groups = (group for group in randomness.independence if group.identical)
    return any(
        member.free and covers(member, variable) and isinstance(member, tree.Element)
        for group in groups
        for member in group.members
    )


def are_independent(sources: frozenset[Expr], randomness: Randomness, region: Region) -> bool:
    """All together, which independence two by two does not give."""
    by_letter: dict[str, list[Expr]] = {}
    for source in in_order(sources):
        by_letter.setdefault(source.family if isinstance(source, IndexedValue) else source.name, []).append(source)
    longer = [members for members in by_letter.values() if len(members) > 1]
    are_distinct = (_are_distinct(one, other, region) for members in longer for one, other in combinations(members, 2))
    return _in_one_group(sources, randomness, within_lists=bool(longer)) and all(are_distinct)


def for_two_factors(factors: list[Expr], randomness: Randomness) -> Randomness:
    """In the mean of two factors that are linear in one list, members that are uncorrelated are as if independent."""
    terms = [each.term if isinstance(each, Summation) else each for each in factors]
    sources = [sources_in(term, randomness) for term in terms]
    if len(terms) != 2 or any(len(each) != 1 for each in sources):
        return randomness
    if not all(as_line(term, *source) for term, source in zip(terms, sources, strict=True)):
        return randomness
    groups = tuple(replace(it, only_uncorrelated=False) for it in randomness.independence)
    return replace(randomness, independence=groups)


def _are_distinct(one: Expr, other: Expr, region: Region) -> bool:
    have_one_index = len(one.indices) == len(other.indices) == 1
    return have_one_index and region.proves(Fact(one.indices[0] - other.indices[0], NONZERO))


def _in_one_group(sources: frozenset[Expr], randomness: Randomness, within_lists: bool) -> bool:
    variables = [as_variable(source) for source in sources]
    for group in (each for each in randomness.independence if not each.only_uncorrelated):
        places = [next((member for member in group.members if covers(member, each)), None) for each in variables]
        if None not in places and (group.within_lists or not within_lists or len(set(places)) == len(places)):
            return True
    return False


def rows_are_independent(sources: frozenset[Expr], randomness: Randomness) -> bool:
    """Whether these lists' members at one index are independent of those at all others."""
    if not all(isinstance(source, IndexedValue) and len(source.indices) == 1 for source in sources):
        return False
    firsts = frozenset(map(first_of_its_list, sources))
    groups = (group for group in randomness.independence if group.within_lists and not group.only_uncorrelated)
    lists = [member for group in groups for member in group.members if member.free]
    each_alone = all(any(covers(member, as_variable(first)) for member in lists) for first in firsts)
    return each_alone and (len(firsts) == 1 or _in_one_group(firsts, randomness, within_lists=False))
