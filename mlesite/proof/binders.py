"""The value of notation with a variable of its own."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import sympy
from sympy import Expr

from mlesite.notation.show import show
from mlesite.notation.tree import Node
from mlesite.proof.calculus.extrema import Interval, derivative
from mlesite.proof.calculus.integrals import integral_of
from mlesite.proof.failures import Undecided, Undefined
from mlesite.proof.maxima import maximiser, maximum, read_interval
from mlesite.proof.scope import Scope
from mlesite.proof.series import resum, series
from mlesite.proof.signs.facts import NEGATIVE, POSITIVE, TRUE, ZERO, Fact

if TYPE_CHECKING:
    from mlesite.proof.meaning import Meaning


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


READERS: dict[str, Callable[["Meaning", Node, Scope], Expr]] = {
    "at": _at,
    "prime": _derivative,
    "derivative": _derivative,
    "sum": series,
    "product": series,
    "integral": _integral,
    "argmax": maximiser,
    "argmin": maximiser,
    "max": maximum,
    "min": maximum,
}
