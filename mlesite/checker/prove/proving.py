"""Prove one comparison for all values that the givens allow."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace
from sympy import S

from mlesite.checker.bind.premises import Premises
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import MIRRORED, Link, Name, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.assuming import environment_of
from mlesite.checker.prove.calculus.sums import as_one_sum
from mlesite.checker.prove.failures import CaseSplit, Obstacle, Undecided
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.probability.sources import sources_in
from mlesite.checker.prove.signs.facts import NONNEGATIVE, NONZERO, POSITIVE, ZERO, Condition, Fact, facts_in
from mlesite.checker.prove.signs.symbols import Auxiliary, Opaque
from mlesite.checker.prove.translate.components import with_equal_indices_joined
from mlesite.checker.prove.translate.environment import TOP, Environment
from mlesite.checker.prove.translate.sums import learn_of_extremes
from mlesite.checker.prove.translate.translator import Translator

_MOST_SPLITS = 5


def prove(claim: Node, premises: Premises, is_refuted: Callable[[], bool] = lambda: False) -> tuple[Method, ...] | None:
    """How it is proved, if it is. Raises Undecided where a side has no usable value.

    A false link can keep the case analysis busy for long, so `is_refuted` is asked before that begins.
    """
    methods = _in_each_case(claim, environment_of(premises), is_refuted, _MOST_SPLITS)
    if methods and isinstance(claim, Link) and claim.sign == "=":  # it was to hand, and an equation has no use for it
        methods = [each for each in methods if each is not Method.JENSEN]
    return None if methods is None else tuple(dict.fromkeys(methods))


def _in_each_case(claim: Node, env: Environment, is_refuted: Callable[[], bool], splits: int) -> list[Method] | None:
    try:
        return _proved(claim, Translator(env), is_refuted)
    except CaseSplit as split:
        divider, randomness = split.value, env.premises.randomness
    # What is random takes both signs at once, and what the checker made means nothing out here.
    plain = divider.xreplace(dict.fromkeys(divider.atoms(Opaque), S.One))
    if not splits or (randomness.in_use and sources_in(divider, randomness)) or plain.has(Auxiliary):
        raise Undecided(Obstacle.CASES)
    methods = [Method.CASES]
    for sign in sorted(env.region.signs(divider)):
        case = replace(env, region=env.region & Fact(divider, frozenset({sign})))
        if (found := _in_each_case(claim, case, is_refuted, splits - 1)) is None:
            return None
        methods += found
    return methods


def _proved(claim: Node, translator: Translator, is_refuted: Callable[[], bool]) -> list[Method] | None:
    condition = translator.condition(claim)
    learn_of_extremes(translator)
    if translator.region.plainly_proves(condition):
        return [*translator.methods, _last_method(claim, condition)]
    if translator.premises.find(tree.ComponentDerivative, claim):
        joined = with_equal_indices_joined(condition, translator.region)
        if joined != condition and translator.region.plainly_proves(joined):
            return [*translator.methods, _last_method(claim, joined)]
    if is_refuted():
        return None
    if isinstance(condition, Fact) and condition.signs == ZERO:
        condition = replace(condition, value=as_one_sum(condition.value, translator.region))
    if translator.region.proves(condition):
        return [*translator.methods, _last_method(claim, condition)]
    return [*translator.methods, Method.CLOSEST] if _holds_where_closest(claim, translator) else None


def _last_method(claim: Node, condition: Condition) -> Method:
    values = [fact.value for fact in facts_in(condition)]
    if all(value.is_Rational for value in values) and not claim.free:
        return Method.ARITHMETIC
    if isinstance(claim, Link) and claim.sign == "=":
        return Method.ALGEBRA
    return Method.INTERVALS if all(value.is_number for value in values) else Method.SIGNS


def _holds_where_closest(claim: Node, translator: Translator) -> bool:
    premises = translator.premises
    if not isinstance(claim, Link) or claim.sign not in MIRRORED:
        return False
    if premises.randomness.in_use or tree.INFINITIES.keys() & claim.parts:
        return False
    for name in sorted(premises.undefined(claim.free)):
        with suppress(Undecided, Unreadable):
            if _least_gap_suffices(claim, name, translator.apart()):
                return True
    return False


def _least_gap_suffices(link: Link, name: str, translator: Translator) -> bool:
    """An inequality holds everywhere if it holds where the larger side leads by least."""
    gap = tree.minus(link.left, link.right) if link.sign in ">≥" else tree.minus(link.right, link.left)
    value, (lower, upper) = translator.value(Name(name)), range_of(name, translator.premises)
    for shape in ("[]", "()", "[)", "(]"):
        if (shape[0], lower) == ("[", tree.MINUS_INFINITY) or (shape[1], upper) == ("]", tree.INFINITY):
            continue
        domain = tree.Interval(lower, upper, shape)
        with suppress(Undecided):
            within = translator.condition(Link(Name(name), "∈", domain))
            if translator.region.proves(within):
                closest = translator.value(tree.Extremum("argmin", (name,), gap, (domain,)))
                least = translator.value(gap, TOP.bind(name, closest))
                elsewhere = link.sign in "≤≥" or translator.region.proves(Fact(value - closest, NONZERO))
                return translator.region.proves(Fact(least, NONNEGATIVE if elsewhere else POSITIVE))
    return False


def range_of(name: str, premises: Premises) -> tuple[Node, Node]:
    """A guess from the givens, for the caller to prove."""
    lower: Node = tree.MINUS_INFINITY
    upper: Node = tree.INFINITY
    for link in (given.link for given in premises.givens):
        if link.sign == "∈" and link.left == Name(name) and isinstance(link.right, tree.Interval | tree.Integers):
            lower, upper = link.right.lower, link.right.upper
        elif link.sign in MIRRORED and Name(name) in (link.left, link.right):
            other, sign = (link.right, link.sign) if link.left == Name(name) else (link.left, MIRRORED[link.sign])
            lower, upper = (other, upper) if sign in ">≥" else (lower, other)
    return lower, upper
