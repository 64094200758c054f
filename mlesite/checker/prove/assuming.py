"""Givens as a region of symbols. A given that cannot be used is left out, which only makes proof harder."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

import sympy
from msgspec.structs import replace
from sympy import Expr

from mlesite.checker.bind.premises import Given, Premises, trees_of
from mlesite.checker.parse import tree
from mlesite.checker.prove.failures import Undecided
from mlesite.checker.prove.signs.algebra import as_line, multiply_out
from mlesite.checker.prove.signs.facts import ZERO, Condition, Fact, all_of, facts_in
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import (
    INDEX,
    ROW,
    Auxiliary,
    ConditionalMean,
    IndexedValue,
    Mean,
    Summation,
    Unspecified,
)
from mlesite.checker.prove.translate.environment import TOP, Environment, Scope
from mlesite.checker.prove.translate.translator import Translator

_NOT_PLAIN = (tree.Binder, tree.Extremum, tree.Moment, tree.Probability)


@lru_cache(maxsize=256)
def environment_of(premises: Premises) -> Environment:
    """The symbols and the region that the givens make. 0 < θ < 1 narrows the region, and n = 5 fixes n at 5."""
    # The claims of a page differ in their definitions more than in their givens.
    laws = (part for law in premises.randomness.laws for part in trees_of(law))
    stated = (tree for given in premises.givens for tree in (given.link, given.assumed))
    used = premises.uses(*stated, *laws, *(each.link for each in premises.randomness.stand_ins))
    own = replace(premises, definitions=tuple(each for each in premises.definitions if each in used))
    return replace(_environment_of_givens(own, _names_observations(premises)), premises=premises)


@lru_cache(maxsize=256)
def _environment_of_givens(premises: Premises, names_observations: bool) -> Environment:
    # Numbers that the plain givens fix go in before anything else is read, so that θ^k with k = 0 is simply 1.
    plain = [given for given in premises.givens if _is_plain(given, premises)]
    blank = replace(_blank(premises), names_observations=names_observations)
    env = replace(blank, fixed=_fixed_in(_assume(plain, blank)))
    env = replace(env, fixed={**dict(_modelled(plain, env)), **env.fixed})
    if premises.randomness.in_use:
        env = replace(env, fixed=_with_means(_assume(plain, env)))
    return _assume([*plain, *(given for given in premises.givens if given not in plain)], env)


def scope_of(given: Given) -> Scope:
    """Where a given is read. The i of one that holds for every index, such as x_i > 0, is INDEX there."""
    return TOP.bind(given.index, INDEX) if given.index else TOP


def _is_plain(given: Given, premises: Premises) -> bool:
    return not premises.uses(given.link) and not given.link.has(*_NOT_PLAIN)


def _blank(premises: Premises) -> Environment:
    whole, whole_lists = set(), set()
    for given in premises.givens:
        left = given.link.left
        if given.link.sign == "∈" and _are_whole(given.link.right):
            if isinstance(left, tree.Name):
                whole.add(left.text)
            elif isinstance(left, tree.Element) and left.indices == (tree.Name(given.index or ""),):
                whole_lists.add(left.family)
    return Environment(premises, frozenset(whole), frozenset(whole_lists))


def _are_whole(members: tree.Node) -> bool:
    if isinstance(members, tree.Listed):
        return all(value is not None and value.denominator == 1 for value in map(tree.literal, members.parts))
    return isinstance(members, tree.Integers)


def _names_observations(premises: Premises) -> bool:
    elements = (element for given in premises.givens for element in given.link.find(tree.Element))
    subscripts = (head.letter.partition("_")[2].strip("{}") for head in premises.defined)
    return any(not element.free for element in elements) or any(map(str.isdigit, subscripts))


def _fixed_in(env: Environment) -> Mapping[Expr, Expr]:
    values = [fact.value for fact in facts_in(*env.region.conditions)]
    unknowns = {part for value in values for part in value.atoms(IndexedValue, Unspecified)}
    unknowns |= {symbol for value in values for symbol in value.free_symbols if not isinstance(symbol, Auxiliary)}
    fixed = {each: number for each in unknowns if (number := env.region.only_value(each)) is not None}
    for fact in env.of_every_element:  # x_i = c makes every observation c
        if isinstance(fact, Fact) and fact.signs == ZERO and len(elements := fact.value.atoms(IndexedValue)) == 1:
            (element,) = elements
            if not (rest := element - fact.value).has(IndexedValue):
                fixed.setdefault(element, rest.xreplace(fixed))
    return fixed


def _modelled(givens: list[Given], env: Environment) -> Iterator[tuple[Expr, Expr]]:
    """The y_i of y_i = a + b x_i + ε_i and its value, so that the model reaches inside a sum."""
    indexed = [given for given in env.premises.givens if given.index]
    for given in (each for each in givens if each.index and each.link.sign == "="):
        left, right = given.link.parts
        if not isinstance(left, tree.Element) or left.indices != (tree.Name(given.index or ""),):
            continue
        is_free = left.family not in env.premises.letters_of(right, *(it.link for it in indexed if it != given))
        if is_free and (not env.premises.randomness.in_use or env.premises.randomness.stand_in(left)):
            with suppress(Undecided):
                value = Translator(env, assuming=True).value(right, scope_of(given))
                yield IndexedValue.of(left.family, (INDEX,)), value


def _with_means(env: Environment) -> Mapping[Expr, Expr]:
    """Each equation in means is solved for its highest one, so that E[X_i] = μ reaches inside a sum."""
    for given in env.premises.givens:
        if given.link.sign == "=" and given.link.has(tree.Moment):
            with suppress(Undecided):
                equation = Translator(env, assuming=True).condition(given.assumed, scope_of(given))
                env = replace(env, fixed={**env.fixed, **_highest_mean(equation)})
    return env.fixed


def _highest_mean(equation: Condition) -> dict[Expr, Expr]:
    """With its value, if the equation gives that."""
    if not isinstance(equation, Fact) or equation.value.has(Summation):
        return {}
    value = multiply_out(equation.value)
    mean = min(
        value.atoms(ConditionalMean) or value.atoms(Mean),
        key=lambda each: (-sympy.count_ops(each), str(each)),
        default=None,
    )
    if mean is None or (value.has(INDEX) and not mean.has(INDEX)) or not (line := as_line(value, mean)):
        return {}
    slope, offset = line
    return {mean: -offset / slope} if slope.is_Rational else {}


def _row_totals(givens: list[Given], env: Environment) -> Iterator[tuple[Expr, Expr]]:
    for given in givens:
        link = given.link
        if (
            given.index
            and link.sign == "="
            and isinstance(link.left, tree.Series)
            and tree.literal(link.right) is not None
        ):
            with suppress(Undecided):
                translator = Translator(env, assuming=True)
                total = translator.value(link.left, TOP.bind(given.index, ROW))
                if isinstance(total, Summation) and given.assumed == link:
                    yield total, translator.value(link.right)


def _assume(givens: list[Given], env: Environment) -> Environment:
    for given in givens:
        with suppress(Undecided):
            if given.index:
                condition = Translator(env, assuming=True).condition(given.assumed, scope_of(given))
                if not any(fact.value.has(Summation) for fact in facts_in(condition)):
                    env = replace(env, of_every_element=(*env.of_every_element, condition))
    env = replace(env, region=Region() & all_of(*env.of_every_element), row_totals=tuple(_row_totals(givens, env)))
    waiting = [given for given in givens if not given.index]
    for assuming in (True, False):  # a given about a maximum has to wait for the others
        for given in list(waiting):
            translator = Translator(env, assuming)
            with suppress(Undecided):
                condition = translator.condition(given.assumed)
                env = replace(translator.learnt(), region=translator.region & condition)
                waiting.remove(given)
    return env
