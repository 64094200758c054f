"""Evaluate a model. templates/static/model.js does the same in the browser."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from mlesite.values.likelihood import Condition, Expression, Factor, Model

# A value is a Fraction for as long as it is exact.
Value: TypeAlias = Fraction | float
Scope: TypeAlias = Mapping[str, Value]

LARGEST_EXACT_FACTORIAL = 170
LARGEST_EXACT_POWER = 64
LARGEST_EXACT_BITS = 200_000


def evaluate(expression: Expression, scope: Scope) -> Value:
    """The expression's value, or NaN where it has none."""
    if isinstance(expression, str):
        return scope[expression] if expression in scope else _constant(expression)
    operator, *operands = expression
    if operator == "log":
        return _log_of(operands[0], scope) or Fraction(0)
    values = [evaluate(operand, scope) for operand in operands]
    try:
        return _apply(str(operator), values)
    except OverflowError:
        return math.inf
    except (ZeroDivisionError, ValueError):
        return math.nan


def holds(conditions: Iterable[Condition], scope: Scope) -> bool:
    return all(_sign(evaluate(condition["value"], scope)) in condition["signs"] for condition in conditions)


def summarise(model: Model, data: Sequence[Fraction]) -> Scope:
    """The data as the model sees them: n and the statistics."""
    tally = Counter(data).items()
    scope: dict[str, Value] = {"n": Fraction(len(data))}
    for index, term in enumerate(model["statistics"]):
        scope[f"s{index}"] = sum((count * evaluate(term, {"x": x}) for x, count in tally), Fraction(0))
    return scope


def log_product(factors: Iterable[Factor], scope: Scope) -> float:
    """A sum of logs, which cannot underflow as the product would. 0 log 0 is 0."""
    powers = ((factor["base"], evaluate(factor["power"], scope)) for factor in factors)
    return sum((power * _log_of(base, scope) for base, power in powers if power), 0.0)


def exact_product(factors: Iterable[Factor], scope: Scope) -> Fraction | None:
    """The product, if it is plainly rational and small enough to hold."""
    product = Fraction(1)
    for factor in factors:
        base, power = evaluate(factor["base"], scope), evaluate(factor["power"], scope)
        if power == 0 or base == 1:
            continue
        if not (isinstance(base, Fraction) and isinstance(power, Fraction) and power.denominator == 1 and base):
            return None
        if abs(power) * math.log2(abs(base.numerator) * base.denominator) > LARGEST_EXACT_BITS:
            return None
        product *= base**power.numerator
    return product


@cache
def _constant(name: str) -> Value:
    return {"e": math.e, "pi": math.pi}.get(name) or Fraction(name)


def _apply(operator: str, values: list[Value]) -> Value:
    first = values[0]
    if operator == "+":
        return sum(values[1:], first)
    if operator == "*":
        return math.prod(values[1:], start=first)
    if operator == "abs":
        return -first if first < 0 else first
    if operator == "!":
        exact = _is_whole(first, LARGEST_EXACT_FACTORIAL)
        return Fraction(math.factorial(int(first))) if exact else math.gamma(first + 1)
    if isinstance(first, Fraction) and _is_whole(values[1], LARGEST_EXACT_POWER):
        return first ** int(values[1])
    return math.pow(first, values[1])


def _is_whole(value: Value, limit: int) -> bool:
    return isinstance(value, Fraction) and value.denominator == 1 and abs(value) <= limit


def _log_of(expression: Expression, scope: Scope) -> float:
    if isinstance(expression, list) and expression[0] == "!":  # the factorial itself may overflow
        count = evaluate(expression[1], scope)
        return math.lgamma(count + 1) if count >= 0 else math.nan
    value = evaluate(expression, scope)
    if not value > 0:
        return -math.inf if value == 0 else math.nan
    return math.log1p(value - 1) if 0.5 < value < 2 else math.log(value)


def _sign(value: Value) -> int | None:
    return None if value != value else (value > 0) - (value < 0)
