"""What a link asserts, as a condition on signs."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

from sympy import Expr, Rational

from mlesite.proof.binders import read_interval
from mlesite.proof.extrema import Interval
from mlesite.proof.facts import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    SIGNS_OF,
    TRUE,
    ZERO,
    Condition,
    Fact,
    all_of,
    any_of,
)
from mlesite.proof.failures import Undecided
from mlesite.proof.meaning import Meaning
from mlesite.proof.scope import TOP, Scope
from mlesite.tex.show import show
from mlesite.tex.tree import INFINITY, MINUS_INFINITY, Link, Node

MAX_ROUNDED = 8
_WIDEST_POWER = Rational(1, 20)
INFINITIES = {INFINITY: 1, MINUS_INFINITY: -1}
_ARITHMETIC = ("add", "mul", "div", "neg", "percent", "abs")


def condition_of(link: Link, meaning: Meaning, scope: Scope = TOP) -> Condition:
    if link.sign == "∈":
        return _membership(link, meaning, scope)
    if link.sign == "≈":
        return _rounding(link, meaning, scope)
    if link.left in INFINITIES or link.right in INFINITIES:
        order = infinite_sign(link.left, meaning, scope) - infinite_sign(link.right, meaning, scope)
        return TRUE if (order > 0) - (order < 0) in SIGNS_OF[link.sign] else FALSE
    return Fact(meaning.value(link.left, scope) - meaning.value(link.right, scope), SIGNS_OF[link.sign])


def infinite_sign(side: Node, meaning: Meaning, scope: Scope = TOP) -> int:
    """1 or -1 for a side that is infinite by way of log 0, and 0 for a finite one."""
    if side in INFINITIES:
        return INFINITIES[side]
    poles: list[Expr] = []
    meaning.poles = poles
    try:
        value = meaning.value(side, scope)
    finally:
        meaning.poles = None
    rates = [value.diff(pole) for pole in poles]
    signs = {None if rate.has(*poles) else meaning.region.signs(rate) for rate in rates}
    if signs not in (set(), {POSITIVE}, {NEGATIVE}):
        raise Undecided(f"{show(side)} takes log 0 in a way that has no value, such as 0·∞ or ∞ − ∞")
    return (POSITIVE in signs) - (NEGATIVE in signs)


def _membership(link: Link, meaning: Meaning, scope: Scope) -> Condition:
    value, members = meaning.value(link.left, scope), link.right
    if members.kind == "set":
        return any_of(*(Fact(value - meaning.value(member, scope), ZERO) for member in members.operands))
    span = read_interval(meaning, members, scope)
    if members.kind == "interval":
        return span.holds(value)
    if value.is_Rational and not value.is_integer:
        return FALSE
    if not value.is_integer and not meaning.assuming:
        raise Undecided(f"the checker cannot show that {show(link.left)} is a whole number")
    return replace(span, shape="[]").holds(value)


def _rounding(link: Link, meaning: Meaning, scope: Scope) -> Condition:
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
    corners = [rounded.xreplace(dict(zip(limits, ends, strict=True))) for ends in product(*limits.values())]
    meaning.methods.append("the intervals that round to its decimals")
    between = all_of(*(any_of(*(Fact(exact - c, signs) for c in corners)) for signs in (NONNEGATIVE, NONPOSITIVE)))
    if not any(node.kind == "pow" and node.names() & set(scope.bound) for node in loose.walk()):
        return between
    # A power widens an interval without limit: 1.0^100 would stand for 100.
    printed = meaning.value(link.right)
    return all_of(between, Fact((printed * _WIDEST_POWER) ** 2 - (exact - printed) ** 2, NONNEGATIVE))


def _loosened(node: Node, decimals: list[str], alone: bool) -> Node:
    """The tree with a name in place of each rounded number. A whole number is rounded only when it stands alone."""
    if node.kind == "number" and (alone or "." in node.text):
        decimals.append(node.text)
        return Node("name", text=f"~{len(decimals) - 1}")
    is_scientific = node.kind == "mul" and len(node.operands) == 2 and _is_power_of_ten(node.operands[1])
    alone = alone and (node.kind in ("neg", "percent") or is_scientific)
    count = 1 if is_scientific or node.kind == "pow" else len(node.operands) * (node.kind in _ARITHMETIC)
    loose = tuple(_loosened(operand, decimals, alone) for operand in node.operands[:count])
    return replace(node, operands=loose + node.operands[count:])


def _is_power_of_ten(node: Node) -> bool:
    return node.kind == "pow" and node.operands[0] == Node("number", text="10")
