"""Maxima under a constraint.

Over positive shares that add up to 1, Σ c_k log θ_k is greatest at θ_k = c_k/Σc, and only there, if each c_k > 0. That
is Gibbs' inequality. An objective has this form if its slope by each log θ_k is free of θ.
"""

from contextlib import suppress

import sympy
from msgspec.structs import replace
from sympy import Expr, S

from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Constrained, Link, Node, SimplexExtremum
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.failures import CaseSplit, NoMaximiser, Obstacle, Undecided, Undefined
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.signs.facts import NONNEGATIVE, POSITIVE, Fact, Range
from mlesite.checker.prove.signs.symbols import Delta, IndexedValue
from mlesite.checker.prove.translate.calculus import differentiated, near_point
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.sums import combined
from mlesite.checker.prove.translate.translation import Translation

MOST_SHARES = 30  # if their number is known, since each is then taken in turn
_LOG_SHARE = "log share"  # no lesson can name a list so, so no given reaches it


def constrained(translation: Translation, node: Constrained, scope: Scope) -> Expr:
    """Where no bounds are printed, a reader may take some for granted. So a maximum is never said not to exist."""
    for link in (given.link for given in translation.premises.givens):
        if link.sign in "<≤>≥∈" and any(name.text in link.free for name in node.unbounded):
            raise Undecided(Obstacle.NO_DOMAIN, link)
    try:
        return translation.value(node.meaning, scope)
    except NoMaximiser:
        raise Undecided(Obstacle.NO_SINGLE_MAXIMISER) from None


def over_a_simplex(translation: Translation, node: SimplexExtremum, scope: Scope) -> Expr:
    """The best share at the node's index, or the objective at the best shares."""
    if node.kind.startswith("arg") and node.index is None:
        hint = r"Name it, as in $\hat\theta = \arg\max …${.define}, and then state $\hat\theta_k$."
        raise Unreadable("this is a whole list, and not one number", hint)
    if scope.moving or scope.lists or translation.assuming:
        raise Undecided(Obstacle.MAXIMUM_VARIES)
    span = Range(translation.value(node.lower, scope), translation.value(node.upper, scope), "[]")
    translation.require_whole(node, node.lower, span.lower)
    translation.require_whole(node, node.upper, span.upper)
    translation.require(Fact(span.length, NONNEGATIVE), scope, Undefined(node, Link(node.upper, "≥", node.lower)))
    if span.length.is_Integer and span.length >= MOST_SHARES:
        raise Undecided(Obstacle.TOO_MANY_SHARES)
    with suppress(_NotLinear):
        return _Shares(translation, node, node.body, span).value(scope)
    try:
        return _Shares(translation, node, tree.Apply("log", (node.body,)), span).value(scope)
    except (_NotLinear, Undefined):
        raise Undecided(Obstacle.NOT_A_SUM_OF_LOGS) from None


class _NotLinear(Exception):
    pass


class _Shares:
    def __init__(self, translation: Translation, node: SimplexExtremum, objective: Node, span: Range) -> None:
        self.translation, self.node, self.objective, self.span = translation, node, objective, span

    def value(self, scope: Scope) -> Expr:
        translation, node = self.translation, self.node
        try:
            total = combined(
                translation, "sum", "#", lambda at: self._weight(at.bound["#"], scope, at), self.span, scope
            )
        except CaseSplit:
            raise Undecided(Obstacle.CASES) from None
        translation.methods.append(Method.GIBBS_ON_SHARES)
        if not scope.own:
            translation.learn(Fact(total, POSITIVE))

        def best(index: Expr, at: Scope) -> Expr:
            return self._weight(index, scope, at) / total

        if node.index is None:
            return translation.value(node.body, replace(scope, lists={node.family: best}))
        index = translation.value(node.index, scope)
        self._require_in_range(index, scope)
        return best(index, scope)

    def _require_in_range(self, index: Expr, scope: Scope) -> None:
        if not (index.is_integer and self.translation.proves(self.span.holds(index), scope)):
            raise Undecided(Obstacle.BEYOND_THE_SHARES)

    def _weight(self, index: Expr, outer: Scope, at: Scope) -> Expr:
        """The c_k at one index. The objective sees the letters of `outer`, and `at` knows of the index."""
        step, near = near_point("step", S.Zero, around := replace(at, bound=outer.bound, hidden=outer.hidden, lists={}))

        def share(member: Expr, there: Scope) -> Expr:
            self._require_in_range(member, there)
            return sympy.exp(IndexedValue.of(_LOG_SHARE, (member,)) + step * Delta(member - index))

        near = replace(near, lists={self.node.family: share})
        weight = differentiated(self.translation, self.objective, [step], near, around)
        weight = self.translation.within(around).normal(weight * (1 if "max" in self.node.kind else -1))
        if any(each.family == _LOG_SHARE for each in weight.atoms(IndexedValue)):
            raise _NotLinear
        self.translation.learn_of_elements(weight)
        if not self.translation.proves(Fact(weight, POSITIVE), around):
            raise Undecided(Obstacle.NOT_A_SUM_OF_LOGS)
        return weight
