"""Derivatives, integrals and limits. Each body is read in a new variable, and shown to be smooth in it."""

import sympy
from msgspec.structs import replace
from sympy import Expr, S, Symbol

from mlesite.checker.parse.syntax.ranges import indexed
from mlesite.checker.parse.tree import (
    Bracket,
    ComponentDerivative,
    Derivative,
    Integral,
    Interval,
    Limit,
    Name,
    Node,
    PartialDerivative,
    substituted_in,
)
from mlesite.checker.prove.calculus.integrals import integral_of, standard_integral
from mlesite.checker.prove.calculus.limits import is_continuous, limit_of
from mlesite.checker.prove.calculus.monotonicity import differentiate
from mlesite.checker.prove.failures import CaseSplit, Obstacle, Undecided, Undefined
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.signs.algebra import candidate_roots
from mlesite.checker.prove.signs.facts import NEGATIVE, POSITIVE, TRUE, ZERO, Fact, Range
from mlesite.checker.prove.signs.symbols import DefiniteIntegral, Mean, hides
from mlesite.checker.prove.translate.conditions import as_range
from mlesite.checker.prove.translate.environment import Nudge, Scope
from mlesite.checker.prove.translate.sums import resum
from mlesite.checker.prove.translate.translation import Body, Translation


def derivative(translation: Translation, node: Derivative, scope: Scope) -> Expr:
    """The value of d/dx of a body, which must be smooth at the point: d/dx |x| needs x ≠ 0."""
    symbol, near = near_point(node.variable, translation.value(Name(node.variable), scope), scope)
    return differentiated(translation, node.body, [symbol], near.vary(node.variable, symbol), scope)


def by_a_member(translation: Translation, node: ComponentDerivative, scope: Scope) -> Expr:
    """The value of ∂/∂w_k of a body, in which w may be summed over."""
    translation.value(node.member, scope)  # it must have a value
    family, at = indexed(node.member)
    indices = tuple(translation.value(index, scope) for index in at)
    step, near = near_point("step", S.Zero, scope)
    near = replace(near, nudges=(*scope.nudges, Nudge(family, indices, step)))
    return differentiated(translation, node.body, [step], near, scope)


def slope(translation: Translation, node: PartialDerivative, scope: Scope) -> Expr:
    """The value of f′(a), or of a partial derivative of a function at its arguments."""
    near, symbols, arguments = scope, {}, list(node.call.arguments)
    for place in sorted(set(node.by)):
        symbols[place], near = near_point("slope", translation.value(arguments[place], scope), near)
        arguments[place] = Name(symbols[place].name)
        near = near.bind(symbols[place].name, symbols[place])
    call = replace(node.call, arguments=tuple(arguments))
    try:
        return differentiated(translation, call, [symbols[place] for place in node.by], near, scope)
    except Undefined as failure:
        printed = {symbol.name: node.call.arguments[place] for place, symbol in symbols.items()}
        user = node.call if failure.used_by == call else failure.used_by
        raise Undefined(failure.part, substituted_in(failure.need, printed), user) from None


def near_point(name: str, point: Expr, scope: Scope) -> tuple[Symbol, Scope]:
    symbol = scope.new_symbol(name)
    near = scope.knowing(symbol, Fact(symbol - point, ZERO), moving=True)
    return symbol, replace(near, points=((symbol, point), *scope.points))


def differentiated(translation: Translation, body: Node, by: list[Symbol], near: Scope, scope: Scope) -> Expr:
    value = translation.value(body, near)
    if hides(value, *by, kinds=(DefiniteIntegral, Mean)):
        raise Undecided(Obstacle.UNDER_AN_INTEGRAL)
    if value.has(sympy.log):
        value = translation.within(near).normal(value)
    for symbol in by:
        value = differentiate(value, symbol)
    translation.methods.append(Method.DIFFERENTIATION)
    return resum(translation, value.xreplace(dict(near.points[: len(near.points) - len(scope.points)])), scope)


_MOST_CUTS = 6


def integral(translation: Translation, node: Integral, scope: Scope) -> Expr:
    """The value of a definite integral. The integrand must be continuous between the limits, but for a few cuts."""
    span = as_range(translation, Interval(node.lower, node.upper), scope)
    try:
        value = integrated(translation, node.variable, lambda inside: translation.value(node.body, inside), span, scope)
    except Undefined as failure:
        if node.variable not in failure.need.free:
            raise
        raise Undecided(Obstacle.NOT_CONTINUOUS, failure.part) from None
    return translation.finite(value, node, scope)


def integrated(translation: Translation, name: str, body: Body, span: Range, scope: Scope, cuts: int = 0) -> Expr:
    """The integral of a body over a range, which is infinite if it diverges. It is cut where the body has cases."""
    symbol, length = scope.new_symbol(name), span.length
    lengths = POSITIVE if length.is_infinite else translation.within(scope).signs(length)
    sign, span = (-1, Range(span.upper, span.lower)) if lengths == NEGATIVE else (1, span)
    # Limits that may meet, cross or move are safe only with an integrand that is smooth everywhere.
    limits_move = scope.moves(span.lower) or scope.moves(span.upper)
    is_settled = lengths in (POSITIVE, NEGATIVE) and not limits_move
    inside = scope.bind(name, symbol).knowing(symbol, span.holds(symbol) if is_settled else TRUE, moving=True)
    try:
        integrand = body(replace(inside, spanning=(*scope.spanning, symbol)))
    except CaseSplit as split:
        if not split.value.has(symbol):
            raise
        cut = _cut(translation, split.value, symbol, span, scope) if cuts < _MOST_CUTS and not scope.moving else None
        if cut is None:
            raise Undecided(Obstacle.CASES) from None
        halves = (Range(span.lower, cut), Range(cut, span.upper))
        first, second = (integrated(translation, name, body, half, scope, cuts + 1) for half in halves)
        if first.is_infinite or second.is_infinite:
            raise Undecided(Obstacle.NO_LIMIT) from None
        return sign * (first + second)
    outside, between = translation.within(scope), translation.within(inside)
    # These rest on strict inequalities alone, so they also hold nearby, and can be differentiated.
    if not limits_move and (value := standard_integral(between.normal(integrand), symbol, span, outside)) is not None:
        translation.methods.append(Method.STANDARD_INTEGRAL)
        return sign * value
    if scope.moves(integrand) and not (integrand.is_polynomial(symbol) and not length.is_infinite):
        raise Undecided(Obstacle.UNDER_AN_INTEGRAL)
    translation.methods.append(Method.ANTIDERIVATIVE)
    return sign * integral_of(integrand, symbol, span, outside, between)


def _cut(translation: Translation, divider: Expr, symbol: Symbol, span: Range, scope: Scope) -> Expr | None:
    """A point strictly between the limits at which the integrand changes its formula."""
    region = translation.within(scope)
    if not span.length.is_infinite and (lengths := region.signs(span.length)) != POSITIVE:
        if len(lengths) > 1:
            raise CaseSplit(span.length)
        return None
    for root in candidate_roots(divider, symbol):
        if not is_continuous(root, region):
            continue
        gaps = [gap for gap in (root - span.lower, span.upper - root) if not gap.is_infinite]
        if all(region.signs(gap) == POSITIVE for gap in gaps):
            return root
        if all(region.signs(gap) >= POSITIVE for gap in gaps):
            raise CaseSplit(next(gap for gap in gaps if region.signs(gap) != POSITIVE))
    return None


_COUNTS = frozenset("nmkN")  # these go to ∞ through the whole numbers


def limit(translation: Translation, node: Limit, scope: Scope) -> Expr:
    """The value of a limit. If no side is printed, those from both sides must be proved equal."""
    target = translation.end(node.target, scope)
    sides = [node.side] if node.side else [1, -1]
    value, *others = (_towards(translation, node.variable, node.body, target, side, scope) for side in sides)
    for other in (each for each in others if each != value):
        if value.is_infinite or other.is_infinite or not translation.proves(Fact(value - other, ZERO), scope):
            raise Undecided(Obstacle.NO_LIMIT, node)
    return translation.finite(value, node, scope)


def bracket(translation: Translation, node: Bracket, scope: Scope) -> Expr:
    """F(b) − F(a), for [F(x)] from a to b. Where F has no value at an end, it takes the limit from inside."""
    lower, upper = translation.end(node.lower, scope), translation.end(node.upper, scope)
    values = []
    for end, inwards in ((upper, -1), (lower, 1)):
        if end.is_infinite:
            value = _towards(translation, node.variable, node.body, end, -1 if end == S.Infinity else 1, scope)
        else:
            try:
                value = translation.value(node.body, scope.vary(node.variable, end))
            except Undefined:
                if not (upper - lower == S.Infinity or translation.proves(Fact(upper - lower, POSITIVE), scope)):
                    raise
                value = _towards(translation, node.variable, node.body, end, inwards, scope)
        values.append(translation.finite(value, node, scope))
    return values[0] - values[1]


def _towards(translation: Translation, name: str, body: Node, target: Expr, side: int, scope: Scope) -> Expr:
    """The variable is put in terms of one that grows, and the body need only be defined once that is large."""
    if scope.moving:
        raise Undecided(Obstacle.NO_LIMIT)
    growing = scope.new_symbol(name, whole=name in _COUNTS and target == S.Infinity)
    near = -side * growing if target.is_infinite else target + side / growing
    inside = scope.bind(name, near).knowing(growing, Fact(growing - 1, POSITIVE), moving=True)
    try:
        value = translation.value(body, replace(inside, growing=growing))
    except Undefined as failure:
        if name not in failure.need.free:
            raise
        raise Undecided(Obstacle.NO_LIMIT, failure.part) from None
    except CaseSplit as split:
        raise Undecided(Obstacle.CASES) if split.value.has(growing) else split from None
    translation.methods.append(Method.LIMITS)
    if value.has(sympy.factorial, sympy.gamma):
        value = translation.within(inside).normal(value)
    return limit_of(value, growing, translation.within(scope))
