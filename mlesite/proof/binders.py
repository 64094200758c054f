"""The value of notation with a variable of its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import sympy
from sympy import Expr, S, Symbol

from mlesite.proof.extrema import Interval, Outcome, common_value, derivative, maximise
from mlesite.proof.facts import NEGATIVE, NONNEGATIVE, POSITIVE, TRUE, ZERO, Fact, all_of, any_of, facts_in
from mlesite.proof.failures import NoMaximiser, Undecided, Undefined
from mlesite.proof.integrals import integral_of
from mlesite.proof.printing import as_text, unless
from mlesite.proof.scope import Scope
from mlesite.proof.sums import bounds, limits_on, product_of, sum_of
from mlesite.proof.symbols import INDEX, Element, Total, variable
from mlesite.tex.show import show
from mlesite.tex.tree import INFINITY, MINUS_INFINITY, Node

if TYPE_CHECKING:
    from mlesite.proof.meaning import Meaning

MAX_TERMS = 2000  # a sum with printed limits is written out up to this length


def read_end(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    infinities = {INFINITY: S.Infinity, MINUS_INFINITY: S.NegativeInfinity}
    return infinities[node] if node in infinities else meaning.value(node, scope)


def read_interval(meaning: "Meaning", node: Node, scope: Scope) -> Interval:
    lower, upper = (read_end(meaning, end, scope) for end in node.operands[-2:])
    if lower == S.Infinity or upper == S.NegativeInfinity:
        raise Undecided("an interval must run from its lower end to its upper")
    return Interval(lower, upper, node.text if node.kind == "interval" else "()")


def _at(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    return meaning.value(node.operands[0], scope.vary(node.text, meaning.value(node.operands[1], scope)))


def _derivative(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    """The body is read in a new variable that is only then set to the point, so a given number is no constant."""
    (operand,) = node.operands
    if node.kind == "prime":
        definition = meaning.world.definitions[operand.text]
        name, order, point = definition.parameters[0], int(node.text), meaning.value(operand.operands[0], scope)
        operand = replace(operand, operands=(Node("name", text=name),))
    else:
        name, order, point = node.text, 1, meaning.name(node.text, scope)
    symbol = scope.new_symbol(name)
    near = scope.knowing(symbol, Fact(symbol - point, ZERO), moving=True)
    value = meaning.value(operand, near.bind(name, symbol) if node.kind == "prime" else near.vary(name, symbol))
    if value.has(sympy.log):
        value = meaning.within(near).normal(value)
    for _ in range(order):
        value = derivative(value, symbol)
    meaning.methods.append("differentiation")
    return resum(meaning, value.xreplace({symbol: point}), scope)


def _series(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    body, first, last = node.operands
    if INFINITY in (first, last):
        raise Undecided("the checker cannot sum an infinite series")
    lower, upper = meaning.value(first, scope), meaning.value(last, scope)
    meaning.require_whole(node, first, lower)
    meaning.require_whole(node, last, upper)
    count = upper - lower + 1
    meaning.require(Fact(count, NONNEGATIVE), scope, Undefined(node, last, f"≥ {as_text(lower - 1)}"))
    if count.is_Integer and count <= MAX_TERMS:
        terms = (meaning.value(body, scope.bind(node.text, lower + step)) for step in range(count))
        return (sympy.Add if node.kind == "sum" else sympy.Mul)(*terms)
    index = scope.new_symbol(node.text, whole=True)
    # Factors move out of the sum, so they must be defined even when it is empty: else n times 1/n is 1 at n = 0.
    in_range = any_of(Interval(lower, upper, "[]").holds(index), Fact(index - lower, ZERO))
    inside = scope.bind(node.text, index).knowing(index, in_range)
    term = meaning.value(body, inside)
    value = (sum_of if node.kind == "sum" else product_of)(term, index, lower, upper, meaning.within(inside))
    meaning.methods.append("the rules for sums")
    if node.kind == "sum" and not isinstance(value, Total):
        _learn_of_sum(meaning, value, term, index, Interval(lower, upper, "[]"), scope)
    _learn_of_totals(meaning, value, scope)
    return value


def resum(meaning: "Meaning", value: Expr, scope: Scope) -> Expr:
    """Split the sums in a value afresh, after their terms have been changed."""

    def split(term: Expr, lower: Expr, upper: Expr) -> Expr:
        meaning.learn_of_elements(term)
        return sum_of(term, INDEX, lower, upper, meaning.within(scope))

    value = value.replace(Total, split)
    _learn_of_totals(meaning, value, scope)
    return value


def _learn_of_totals(meaning: "Meaning", value: Expr, scope: Scope) -> None:
    for total in sorted(value.atoms(Total), key=sympy.default_sort_key):
        term, lower, upper = total.args
        meaning.learn_of_elements(term)
        _learn_of_sum(meaning, total, term, INDEX, Interval(lower, upper, "[]"), scope)


def _learn_of_sum(meaning: "Meaning", total: Expr, term: Expr, index: Symbol, span: Interval, scope: Scope) -> None:
    """What is learnt outlives the scope, so it must not rest on the scope's variables."""
    if total.has(*scope.own) or term.has(*scope.own) or not total.has(Total):
        return
    limits = {S.Zero}
    if isinstance(term, Element):
        limits |= limits_on(term, facts_in(all_of(*meaning.world.of_every_element)))
    limits = {limit for limit in limits if not limit.has(INDEX)}
    for condition in bounds(total, term, span.upper - span.lower + 1, limits, meaning.region & span.holds(index)):
        meaning.region = meaning.region.knowing(condition)


def _integral(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    span, symbol = read_interval(meaning, node, scope), scope.new_symbol(node.text)
    length = span.upper - span.lower
    lengths = POSITIVE if length.is_infinite else meaning.within(scope).signs(length)
    sign, span = (-1, Interval(span.upper, span.lower)) if lengths == NEGATIVE else (1, span)
    # Limits that may meet, cross or move are safe only with an integrand that is smooth everywhere.
    is_settled = lengths in (POSITIVE, NEGATIVE) and not scope.moving
    inside = scope.bind(node.text, symbol).knowing(symbol, span.holds(symbol) if is_settled else TRUE, moving=True)
    try:
        integrand = meaning.value(node.operands[0], inside)
    except Undefined as failure:
        if node.text not in failure.subject.names():
            raise
        raise Undecided(f"{show(failure.part)} was not shown to be continuous between the limits") from None
    if scope.moves(integrand) and not (integrand.is_polynomial(symbol) and not length.is_infinite):
        raise Undecided("the checker cannot differentiate under this integral")
    meaning.methods.append("an antiderivative")
    return sign * integral_of(integrand, symbol, span.lower, span.upper, meaning.within(scope), meaning.within(inside))


def outcomes_of(meaning: "Meaning", node: Node, scope: Scope) -> tuple[Outcome, ...]:
    """The maximiser in each case that the givens allow."""
    body, over = node.operands
    if meaning.assuming:
        raise Undecided("a given cannot rest on a maximum")
    domain = read_interval(meaning, over, scope)
    outer, scope = scope, replace(scope, conditions=())
    symbol = scope.new_symbol(node.text)
    if not (domain.upper - domain.lower).is_infinite:
        wide = Undefined(node, over.operands[1], f"> {show(over.operands[0])}")
        meaning.require(Fact(domain.upper - domain.lower, POSITIVE), scope, wide)
    inside = scope.bind(node.text, symbol).knowing(symbol, domain.inside.holds(symbol), moving=True)
    try:
        objective = meaning.value(body, inside) * (-1 if node.kind.endswith("min") else 1)
    except Undefined as failure:
        if node.text not in failure.subject.names():
            raise
        message = f"{show(failure.part)} needs {show(failure.subject)} {failure.need} all over {show(over)}"
        raise Undecided(f"{message}, as no given reaches the variable of {node.kind}") from None
    if any(part.has(*outer.own) for part in (objective, domain.lower, domain.upper)):
        raise Undecided("the checker cannot vary a maximum, or take one inside another")
    outcomes = maximise(objective, symbol, domain, meaning.region)
    for outcome in outcomes:
        for end in domain.closed_ends:
            _check_end(meaning, node, end, outcome, scope)
    return outcomes


def _check_end(meaning: "Meaning", node: Node, end: Expr, outcome: Outcome, scope: Scope) -> None:
    """A closed end is a candidate, so it must have a value. log 0 will do where the function falls towards it."""
    there = meaning.apart()
    there.poles = None if outcome.best in (end, None) else []
    try:
        there.value(node.operands[0], replace(scope.bind(node.text, end), conditions=outcome.when, moving=()))
    except Undefined as failure:
        raise Undecided(f"{show(failure.part)} is undefined at the end {node.text} = {as_text(end)}") from None


def maximiser(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    cases = []
    for outcome in outcomes_of(meaning, node, scope):
        if outcome.best is None:
            reason = "several values tie" if outcome.lack == "tie" else "the best is approached but never reached"
            raise NoMaximiser(reason, unless(outcome.when, meaning.region))
        cases.append((all_of(*outcome.when), outcome.best))
    meaning.methods.append("the sign of the slope on each side of the maximiser")
    best = common_value(cases, meaning.region)
    if best is None:
        best = variable(f"argmax#{cases}")  # named by its cases, so that it equals only itself
        meaning.region &= any_of(*(all_of(when, Fact(best - value, ZERO)) for when, value in cases))
    return best


def _maximum(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    try:
        best = maximiser(meaning, node, scope)
    except NoMaximiser as failure:  # a maximum can exist without one maximiser
        raise Undecided(f"the checker finds a maximum through its one maximiser, but {failure}") from None
    return meaning.value(node.operands[0], scope.bind(node.text, best))


READERS: dict[str, Callable[["Meaning", Node, Scope], Expr]] = {
    "at": _at,
    "prime": _derivative,
    "derivative": _derivative,
    "sum": _series,
    "product": _series,
    "integral": _integral,
    "argmax": maximiser,
    "argmin": maximiser,
    "max": _maximum,
    "min": _maximum,
}
