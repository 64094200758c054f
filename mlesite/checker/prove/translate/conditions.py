"""What a link asserts, as a condition on signs, and which branch of a definition by cases holds."""

from typing import assert_never

from sympy import Expr

from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Cases, Link, Node
from mlesite.checker.prove.failures import CaseSplit, Obstacle, Undecided, Undefined
from mlesite.checker.prove.signs.facts import (
    FALSE,
    SIGNS_OF,
    TRUE,
    ZERO,
    Condition,
    Fact,
    Range,
    all_of,
    any_of,
    facts_in,
    negate,
    rewrite,
)
from mlesite.checker.prove.signs.symbols import Delta, Summation
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.translation import Translation


def condition_of(translation: Translation, node: Node, scope: Scope) -> Condition:
    """What a link asserts, or an "and" or "or" of links: x ∈ [0, 1) gives x ≥ 0 and 1 − x > 0."""
    assert isinstance(node, tree.Proposition)
    match node:
        case tree.Every(parts):
            return all_of(*(condition_of(translation, part, scope) for part in parts))
        case tree.Some(parts):
            return any_of(*(condition_of(translation, part, scope) for part in parts))
        case Link(_, "∈"):
            return _membership(translation, node, scope)
        case Link(left, sign, right) if left in tree.INFINITIES or right in tree.INFINITIES:
            order = translation.divergence(left, scope) - translation.divergence(right, scope)
            return TRUE if (order > 0) - (order < 0) in SIGNS_OF[sign] else FALSE
        case Link(left, sign, right):
            return Fact(translation.value(left, scope) - translation.value(right, scope), SIGNS_OF[sign])
        case _:
            assert_never(node)


def as_range(translation: Translation, node: tree.Interval | tree.Integers, scope: Scope) -> Range:
    """The values of an interval's ends, or of the first and last of a run of whole numbers."""
    if node.lower == tree.INFINITY or node.upper == tree.MINUS_INFINITY:
        raise Undecided(Obstacle.BACKWARDS)
    return Range(translation.end(node.lower, scope), translation.end(node.upper, scope), node.shape)


def _membership(translation: Translation, link: Link, scope: Scope) -> Condition:
    value, members = translation.value(link.left, scope), link.right
    if not isinstance(members, tree.Interval | tree.Integers):
        return any_of(*(Fact(value - translation.value(member, scope), ZERO) for member in members.parts))
    span = as_range(translation, members, scope)
    if isinstance(members, tree.Integers) and value.is_Rational and not value.is_integer:
        return FALSE
    if isinstance(members, tree.Integers) and not value.is_integer and not translation.assuming:
        raise Undecided(Obstacle.NOT_WHOLE, link.left)
    return span.holds(value)


def chosen(translation: Translation, node: Cases, scope: Scope) -> Expr:
    """The value of the branch that is proved to hold. Raises CaseSplit where that depends on a sign not known."""
    first, last = node.branches[0], node.branches[-1]
    if first is last and first.condition:  # a definition that holds only somewhere
        for need in first.condition.find(Link):
            condition = _all_around(translation.condition(need, scope), scope)
            translation.require(condition, scope, Undefined(first.value, need))
        return translation.value(first.value, scope)
    try:
        holding = [each for each in node.branches if each.condition and _holds(translation, each.condition, scope)]
    except CaseSplit as split:
        is_under_a_sum = split.value.has(*scope.own) and not scope.moves(split.value) and scope.draws is None
        if is_under_a_sum and (equation := _indicated(node)):
            gap = translation.value(equation.left, scope) - translation.value(equation.right, scope)
            if not scope.moves(gap) and not gap.has(Summation):
                return Delta(gap)
        raise
    if not holding and last.condition:
        raise Undecided(Obstacle.CASES, node)
    value, *others = (translation.value(branch.value, scope) for branch in holding or [last])
    if any(scope.moves(value - other) or not translation.proves(Fact(value - other, ZERO), scope) for other in others):
        raise Undecided(Obstacle.CASES_DISAGREE)
    return value


def _indicated(node: Cases) -> Link | None:
    """The equation of 𝟙(y = k), however its cases are printed."""
    match node.branches:
        case (tree.Branch(tree.ONE, tree.Every((Link(left, "=", right) as equation,))), tree.Branch(tree.ZERO, other)):
            return equation if other in (None, tree.Every((Link(left, "≠", right),))) else None
    return None


def _all_around(condition: Condition, scope: Scope) -> Condition:
    """A slope needs one case to hold on both sides of its point."""
    return rewrite(condition, lambda fact: Fact(fact.value, fact.signs - ZERO) if scope.moves(fact.value) else fact)


def _holds(translation: Translation, node: Node, scope: Scope) -> bool:
    strict = translation.apart()  # even in a given, a case must be known to hold
    condition = strict.condition(node, scope)
    for answer, claimed in ((True, condition), (False, negate(condition))):
        if strict.proves(_all_around(claimed, scope), scope):
            return answer
    for fact in facts_in(condition):
        if len(strict.within(scope).signs(fact.value)) > 1:
            raise CaseSplit(scope.at_its_points(fact.value))
    raise Undecided(Obstacle.CASES)
