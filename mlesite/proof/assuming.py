"""Givens as a region of symbols. A given that cannot be used is left out, which only makes proof harder."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy
from sympy import Expr

from mlesite.notation import tree
from mlesite.notation.premises import Given, Premises
from mlesite.proof.failures import Undecided
from mlesite.proof.signs.algebra import multiply_out
from mlesite.proof.signs.facts import ZERO, Fact, all_of, facts_in
from mlesite.proof.signs.polynomials import coefficients
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import INDEX, Element, Mean, Total, Unspecified, is_own
from mlesite.proof.translate.scope import TOP, Scope
from mlesite.proof.translate.translator import Translator
from mlesite.proof.translate.world import World

_NOT_PLAIN = (tree.Binder, tree.Extremum, tree.Moment, tree.Probability)


@lru_cache(maxsize=256)
def world_of(premises: Premises) -> World:
    """Numbers that the plain givens fix go in before anything else is read, so that θ^k with k = 0 is simply 1."""
    plain = [given for given in premises.givens if _is_plain(given, premises)]
    first = _assume(plain, _blank(premises))
    values = [fact.value for fact in facts_in(all_of(*first.region.conditions))]
    unknowns = {part for value in values for part in value.atoms(Element, Unspecified)}
    unknowns |= {symbol for value in values for symbol in value.free_symbols if not is_own(symbol)}
    fixed = {each: number for each in unknowns if (number := first.region.only_value(each)) is not None}
    for fact in first.of_every_element:  # x_i = c makes every observation c
        if isinstance(fact, Fact) and fact.signs == ZERO and len(elements := fact.value.atoms(Element)) == 1:
            (element,) = elements
            if not (rest := element - fact.value).has(Element):
                fixed.setdefault(element, rest.xreplace(fixed))
    world = replace(_blank(premises), fixed=fixed)
    world = replace(world, fixed=_with_means(_assume(plain, world)) if premises.chance.in_use else fixed)
    return _assume([*plain, *(given for given in premises.givens if given not in plain)], world)


def scope_of(given: Given) -> Scope:
    return TOP.bind(given.index, INDEX) if given.index else TOP


def _is_plain(given: Given, premises: Premises) -> bool:
    return not premises.uses(given.link) and not any(isinstance(node, _NOT_PLAIN) for node in given.link.walk())


def _blank(premises: Premises) -> World:
    whole, whole_lists = set(), set()
    for given in premises.givens:
        left, members = given.link.left, given.link.right
        values = [tree.literal(member) for member in members.parts]
        is_listed = isinstance(members, tree.Listed) and all(
            each is not None and each.denominator == 1 for each in values
        )
        if given.link.sign == "∈" and (is_listed or isinstance(members, tree.Wholes)):
            if isinstance(left, tree.Name):
                whole.add(left.text)
            elif isinstance(left, tree.Element) and left.indices == (tree.Name(given.index or ""),):
                whole_lists.add(left.family)
    elements = (element for given in premises.givens for element in given.link.find(tree.Element))
    is_named = any(not element.free for element in elements)
    is_named = is_named or any(head.letter.partition("_")[2].strip("{}").isdigit() for head in premises.defined)
    return World(premises, frozenset(whole), frozenset(whole_lists), names_observations=is_named)


def _with_means(world: World) -> Mapping[Expr, Expr]:
    """Each equation in means is solved for its highest one, so that E[X_i] = μ reaches inside a sum."""
    for given in world.premises.givens:
        if given.link.sign == "=" and given.link.find(tree.Moment):
            with suppress(Undecided):
                fact = Translator(world, assuming=True).condition(given.assumed, scope_of(given))
                value = (
                    multiply_out(fact.value) if isinstance(fact, Fact) and not fact.value.has(Total) else sympy.S.Zero
                )
                for mean in sorted(value.atoms(Mean), key=lambda each: (-sympy.count_ops(each), str(each)))[:1]:
                    line = coefficients(value, mean)
                    if line and max(line) == 1 and line[1].is_Rational and (mean.has(INDEX) or not value.has(INDEX)):
                        world = replace(world, fixed={**world.fixed, mean: -line.get(0, 0) / line[1]})
    return world.fixed


def _assume(givens: Iterable[Given], world: World) -> World:
    givens = list(givens)
    for given in givens:
        with suppress(Undecided):
            if given.index:
                condition = Translator(world, assuming=True).condition(given.assumed, scope_of(given))
                if not any(fact.value.has(Total) for fact in facts_in(condition)):
                    world = replace(world, of_every_element=(*world.of_every_element, condition))
    world = replace(world, region=Region() & all_of(*world.of_every_element))
    waiting = [given for given in givens if not given.index]
    for assuming in (True, False):  # a given about a maximum has to wait for the others
        for given in list(waiting):
            translator = Translator(world, assuming)
            with suppress(Undecided):
                condition = translator.condition(given.assumed)
                world = replace(translator.learnt(), region=translator.region & condition)
                waiting.remove(given)
    return world
