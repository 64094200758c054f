"""A figure's expressions as functions of floats. templates/scripts/figure/floats.js does the same."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from mlesite.values.figure import MOST_TERMS
from mlesite.values.likelihood import Expression

Scope: TypeAlias = Mapping[str, float]
Formula: TypeAlias = Callable[[Scope], float]
Scaled: TypeAlias = Callable[[Scope], tuple[float, float]]  # a value's sign, and the log of its size

_CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf, "-inf": -math.inf, "nan": math.nan}
_ROUNDING = 1e-14  # a sum that is this small a share of its terms is taken for 0
_SAFE = 1e100  # a factor beyond this, or below its reciprocal, may have left the range of a float


def _sign(x: float) -> float:
    return x if math.isnan(x) else float((x > 0) - (x < 0))


def _log(x: float) -> float:
    return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan


def _exp(x: float) -> float:
    return math.inf if x > 709 else math.exp(x)


def _power(base: float, power: float) -> float:
    try:
        return math.pow(base, power)
    except OverflowError:
        return _power(_sign(base), power) * math.inf
    except ValueError:
        return math.inf if base == 0 else math.nan


def _log_factorial(x: float) -> float:
    return math.lgamma(x + 1) if x > -1 else math.inf if x % 1 == 0 else math.nan


def _add(*terms: float) -> float:
    total = sum(terms)
    return 0.0 if abs(total) < _ROUNDING * sum(map(abs, terms)) else total


_PLAIN: dict[str, Callable[..., float]] = {
    "+": _add,
    "^": _power,
    "!": lambda x: _exp(_log_factorial(x)),
    "abs": abs,
    "sign": _sign,
    "min": lambda *values: math.nan if any(map(math.isnan, values)) else min(values),
    "max": lambda *values: math.nan if any(map(math.isnan, values)) else max(values),
    "sin": lambda x: math.sin(x) if math.isfinite(x) else math.nan,
    "cos": lambda x: math.cos(x) if math.isfinite(x) else math.nan,
    "atan": math.atan,
    "erf": math.erf,
    "is": lambda value, *signs: float(_sign(value) in signs),
    "if": lambda truth, value, otherwise: value if truth else otherwise,
}


def formula_of(expression: Any) -> Formula:
    if isinstance(expression, str):
        if expression not in _CONSTANTS and expression[0].isalpha():
            return lambda scope: scope[expression]
        constant = _CONSTANTS[expression] if expression in _CONSTANTS else float(Fraction(expression))
        return lambda _: constant
    operator, *operands = expression
    if operator == "*":
        return _product(expression)
    if operator == "log":
        scaled = _scaled(operands[0])
        return lambda scope: found[1] if (found := scaled(scope))[0] >= 0 else math.nan
    if operator in ("sum", "integral"):
        gather, (low, high, body) = _sum if operator == "sum" else _integral, map(formula_of, operands[1:])
        return lambda scope: gather(lambda at: body({**scope, operands[0]: at}), low(scope), high(scope))
    function, parts = _PLAIN[operator], [formula_of(operand) for operand in operands]
    return lambda scope: function(*[part(scope) for part in parts])


def _product(expression: list[Expression]) -> Formula:
    """By logs, if a factor is too large or too small to hold. 0 log 0 is 0."""
    factors, scaled = [formula_of(factor) for factor in expression[1:]], _scaled(expression)
    has_a_log = any(factor[0] == "log" for factor in expression[1:])

    def product(scope: Scope) -> float:
        values = [factor(scope) for factor in factors]
        if all(1 / _SAFE < abs(value) < _SAFE for value in values):
            return math.prod(values)
        if has_a_log and 0 in values and -math.inf in values:
            return 0.0
        sign, size = scaled(scope)
        return sign * _exp(size)

    return product


def _scaled(expression: Any) -> Scaled:
    operator, *operands = [""] if isinstance(expression, str) else expression
    if operator == "*":
        factors = [_scaled(operand) for operand in operands]

        def of_product(scope: Scope) -> tuple[float, float]:
            signs, sizes = zip(*[factor(scope) for factor in factors], strict=True)
            return math.prod(signs), sum(sizes)

        return of_product
    if operator == "^":
        base, exponent = _scaled(operands[0]), formula_of(operands[1])

        def of_power(scope: Scope) -> tuple[float, float]:
            (sign, size), power = base(scope), exponent(scope)
            return (_power(sign or 1, power), power * size) if power else (1, 0)

        return of_power
    if operator == "!":
        count = formula_of(operands[0])
        return lambda scope: (1, _log_factorial(count(scope)))
    formula = formula_of(expression)
    return lambda scope: (_sign(value := formula(scope)), _log(abs(value)))


def _sum(term: Callable[[float], float], low: float, high: float) -> float:
    if not (math.isfinite(low) and math.isfinite(high) and high - low <= MOST_TERMS):
        return math.nan
    return sum(term(float(index)) for index in range(math.ceil(low), math.floor(high) + 1))


def _integral(height: Callable[[float], float], low: float, high: float) -> float:
    """By the tanh-sinh rule, whose points crowd towards the ends. It halves its step until the answer stays."""

    def pair_at(t: float) -> float:
        share = 1 / (1 + math.exp(math.pi * math.sinh(t)))
        weight, inset = math.pi * math.cosh(t) * share * (1 - share), share * (high - low)
        return weight * sum(height(x) for x in (low + inset, high - inset) if x not in (low, high))

    total, before = pair_at(0) / 2 + sum(pair_at(t) for t in (1, 2, 3, 4)), math.nan
    for level in range(1, 11):
        total += sum(pair_at(odd / 2**level) for odd in range(1, 4 * 2**level, 2))
        area: float = total * (high - low) / 2**level
        if level > 3 and abs(area - before) <= 1e-6 * abs(area):
            return area
        before = area
    return math.nan
