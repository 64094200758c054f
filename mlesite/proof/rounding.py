"""What ≈ asserts."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from sympy import Expr, Rational

from mlesite.notation.tree import Link, Node
from mlesite.proof.calculus.extrema import Interval
from mlesite.proof.failures import Undecided
from mlesite.proof.meaning import Meaning
from mlesite.proof.scope import Scope
from mlesite.proof.signs.facts import (
    NONNEGATIVE,
    NONPOSITIVE,
    Condition,
    Fact,
    all_of,
    any_of,
    negate,
)

MAX_ROUNDED = 8
_WIDEST_POWER = Rational(1, 20)
_ARITHMETIC = ("add", "mul", "div", "neg", "percent", "abs")


def rounds_to(link: Link, meaning: Meaning, scope: Scope) -> Condition:
    """The right side is continuous in its decimals, so it takes every value between those at their limits."""
    decimals: list[str] = []
    loose = _loosened(link.right, decimals, alone=True)
    if len(decimals) > MAX_ROUNDED:
        raise Undecided(f"one side can hold at most {MAX_ROUNDED} rounded numbers")
    exact, limits = meaning.value(link.head, scope), {}
    for number, digits in enumerate(decimals):
        half = Rational(1, 2 * 10 ** len(digits.partition(".")[2]))
        symbol, middle = scope.new_symbol("rounded"), Rational(Fraction(digits))
        limits[symbol] = (middle - half, middle + half)
        scope = scope.bind(f"~{number}", symbol).knowing(symbol, Interval(*limits[symbol], "[]").holds(symbol))
    try:
        rounded: Expr = meaning.value(loose, scope)
    except Undecided:
        meaning.value(link.right)  # a fault that is not the rounding's is told in the author's own numbers
        raise Undecided("the right side is not defined for all the numbers that round to its decimals") from None
    printed = meaning.value(link.right)
    corners = [printed, *(rounded.xreplace(dict(zip(limits, ends, strict=True))) for ends in product(*limits.values()))]
    meaning.methods.append("the intervals that round to its decimals")
    between = all_of(*(any_of(*(Fact(exact - c, signs) for c in corners)) for signs in (NONNEGATIVE, NONPOSITIVE)))
    # A power widens an interval without limit: 1.0^100 would stand for 100.
    if any(node.kind == "pow" and node.names() & set(scope.bound) for node in loose.walk()):
        near = Fact((printed * _WIDEST_POWER) ** 2 - (exact - printed) ** 2, NONNEGATIVE)
        if meaning.region.may_allow(all_of(between, negate(near))):
            raise Undecided("a power magnifies this rounding to over 5%, so give more digits")
    return between


def _loosened(node: Node, decimals: list[str], alone: bool) -> Node:
    """The tree with a name in place of each rounded number. A whole number is rounded only when it stands alone."""
    if node.kind == "number" and (alone or "." in node.text):
        decimals.append(node.text)
        return Node("name", text=f"~{len(decimals) - 1}")
    is_scientific = node.kind == "mul" and len(node.operands) == 2 and _is_power_of_ten(node.operands[1])
    alone = alone and (node.kind in ("neg", "percent") or (is_scientific and node.operands[0].literal() != 0))
    count = 1 if is_scientific or node.kind == "pow" else len(node.operands) * (node.kind in _ARITHMETIC)
    loose = tuple(_loosened(operand, decimals, alone) for operand in node.operands[:count])
    return replace(node, operands=loose + node.operands[count:])


def _is_power_of_ten(node: Node) -> bool:
    return node.kind == "pow" and node.operands[0] == Node("number", text="10")
