"""The random variables in one of SymPy's values, and which of them are independent."""

from itertools import combinations

import sympy
from sympy import Expr

from mlesite.notation import tree
from mlesite.notation.premises import Chance, Variable, covers
from mlesite.notation.syntax.laws import Law
from mlesite.proof.signs.facts import NONZERO, Fact
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import Element, Mean, is_own


def sources_in(value: Expr, chance: Chance) -> frozenset[Expr]:
    """A mean is a constant, whatever stands in it."""
    if isinstance(value, Mean):
        return frozenset()
    if isinstance(value, Element):
        return frozenset({value} if chance.is_random(value.family) else ())
    if value.is_Symbol:
        return frozenset({value} if not is_own(value) and chance.is_random(value.name) else ())
    return frozenset().union(*(sources_in(part, chance) for part in value.args))


def in_order(sources: frozenset[Expr]) -> list[Expr]:
    return sorted(sources, key=sympy.default_sort_key)


def as_variable(source: Expr) -> Variable:
    if not isinstance(source, Element):
        return tree.Name(source.name)
    return tree.Element(source.family, tuple(tree.Number(str(index)) for index in source.indices))


def named_law(source: Expr, chance: Chance) -> Law | None:
    law = chance.law_of(as_variable(source))
    return law if law and law.distribution else None


def is_one_of_a_kind(source: Expr, chance: Chance) -> bool:
    """All the members of its list have one distribution."""
    variable = as_variable(source)
    groups = (group for group in chance.independence if group.identical)
    return any(
        member.free and covers(member, variable) and isinstance(member, tree.Element)
        for group in groups
        for member in group.members
    )


def are_independent(sources: frozenset[Expr], chance: Chance, region: Region) -> bool:
    """All together, which independence two by two does not give."""
    lists: dict[str, list[Expr]] = {}
    for source in in_order(sources):
        lists.setdefault(source.family if isinstance(source, Element) else source.name, []).append(source)
    if _in_one_group(sources, chance, within_lists=any(len(members) > 1 for members in lists.values())):
        return all(are_distinct(members, region) for members in lists.values())
    has_groups = _in_one_group(sources, chance, within_lists=False) and len(lists) > 1
    return has_groups and all(
        len(each) == 1 or are_independent(frozenset(each), chance, region) for each in lists.values()
    )


def are_distinct(members: list[Expr], region: Region) -> bool:
    pairs = combinations(members, 2)
    return all(
        len(one.indices) == 1 == len(other.indices) and region.proves(Fact(one.indices[0] - other.indices[0], NONZERO))
        for one, other in pairs
    )


def _in_one_group(sources: frozenset[Expr], chance: Chance, within_lists: bool) -> bool:
    variables = [as_variable(source) for source in sources]
    for group in chance.independence:
        places = [next((member for member in group.members if covers(member, each)), None) for each in variables]
        if None not in places and (group.within_lists or not within_lists or len(set(places)) == len(places)):
            return True
    return False


def rows_are_independent(sources: frozenset[Expr], chance: Chance) -> bool:
    """Whether these lists' members at one index are independent of those at all others."""
    firsts = frozenset(source.func(source.args[0], 1) for source in sources if isinstance(source, Element))
    are_lists = all(isinstance(source, Element) and len(source.indices) == 1 for source in sources)
    each_alone = (
        any(
            g.within_lists and any(m.free and covers(m, as_variable(first)) for m in g.members)
            for g in chance.independence
        )
        for first in firsts
    )
    return are_lists and all(each_alone) and (len(firsts) == 1 or _in_one_group(firsts, chance, within_lists=False))
