"""Evaluate a model. templates/scripts/explorer/model/ does the same in the browser."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeAlias

import mpmath

from mlesite.values.likelihood import Condition, Expression, Factor, Model

# Far more digits than are ever shown, so a small difference of huge logs comes out right.
precise = mpmath.mp.clone()
precise.prec = 256

Rounded: TypeAlias = Any  # a number of `precise`
Value: TypeAlias = Fraction | Rounded  # a Fraction for as long as it is exact
Scope: TypeAlias = Mapping[str, Value]

LARGEST_EXACT_FACTORIAL = 100
LARGEST_EXACT_POWER = 64
LARGEST_EXACT_BITS = 200_000

_EXTREMES = {"min": min, "max": max}
_OPERATORS = ("+", "*", "^", "log", "abs", "!", "is", *_EXTREMES)


def rounded(value: Value) -> Rounded:
    return precise.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def as_fraction(value: Value) -> Fraction:
    return value if isinstance(value, Fraction) else Fraction(*mpmath.libmp.to_rational(value._mpf_))


def is_finite(value: Value) -> bool:
    return isinstance(value, Fraction) or bool(precise.isfinite(value))


def evaluate(expression: Expression, scope: Scope) -> Value:
    """The expression's value, or NaN where it has none. Raises LookupError for an unknown operator."""
    if isinstance(expression, str):
        return scope[expression] if expression in scope else _constant(expression)
    operator, *operands = expression
    if operator not in _OPERATORS:
        raise LookupError(f"unknown operator {operator}")
    if operator == "log":
        return _log_of(operands[0], scope) or Fraction(0)
    try:
        return _apply(str(operator), [evaluate(operand, scope) for operand in operands])
    except (ZeroDivisionError, ValueError):
        return precise.nan


def holds(conditions: Iterable[Condition], scope: Scope) -> bool:
    return all(_sign(evaluate(condition["value"], scope)) in condition["signs"] for condition in conditions)


def summarise(model: Model, data: Sequence[Fraction]) -> Scope:
    """The data as the model sees them: n and the statistics."""
    tally = Counter(data).items()
    scope: dict[str, Value] = {"n": Fraction(len(data))}
    for index, term in enumerate(model["statistics"]):
        if extreme := _EXTREMES.get(str(term[0])):
            values = (evaluate(term[1], {"x": x}) for x, _ in tally)
            scope[f"s{index}"] = extreme(values, key=rounded, default=Fraction(0))
        else:
            scope[f"s{index}"] = _apply("+", [Fraction(0), *(count * evaluate(term, {"x": x}) for x, count in tally)])
    return scope


def log_product(factors: Iterable[Factor], scope: Scope) -> Rounded:
    """A sum of logs, which cannot underflow as the product would. 0 log 0 is 0, and a factor of 0 beats any other."""
    powers = ((factor["base"], evaluate(factor["power"], scope)) for factor in factors)
    logs = [rounded(power) * _log_of(base, scope) for base, power in powers if power]
    return precise.ninf if precise.ninf in logs else sum(logs, precise.zero)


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
    return {"e": +precise.e, "pi": +precise.pi}.get(name) or Fraction(name)


def _apply(operator: str, values: list[Value]) -> Value:
    first = values[0]
    if operator == "is":
        return Fraction(_sign(first) in values[1:])
    if operator in _EXTREMES:
        return first  # of one observation
    if operator == "abs":
        return abs(first)
    if operator == "!":
        exact = _is_whole(first, LARGEST_EXACT_FACTORIAL)
        return Fraction(math.factorial(int(first))) if exact else precise.factorial(rounded(first))
    if operator == "^":
        if _is_whole(values[1], LARGEST_EXACT_POWER):
            return first ** int(values[1])
        power = rounded(first) ** rounded(values[1])
        return precise.nan if power.imag else power
    if not all(isinstance(value, Fraction) for value in values):
        values = list(map(rounded, values))
    return sum(values[1:], values[0]) if operator == "+" else math.prod(values[1:], start=values[0])


def _is_whole(value: Value, limit: int) -> bool:
    return isinstance(value, Fraction) and value.denominator == 1 and abs(value) <= limit


def _log_of(expression: Expression, scope: Scope) -> Rounded:
    if expression == "e":
        return precise.one
    if isinstance(expression, list) and expression[0] == "!":
        count = rounded(evaluate(expression[1], scope))
        return precise.loggamma(count + 1) if count >= 0 else precise.nan
    return _log(evaluate(expression, scope))


@lru_cache(maxsize=4096)  # the presets of an explorer are drawn at the same points
def _log(value: Value) -> Rounded:
    return precise.log(rounded(value)) if value >= 0 else precise.nan


def _sign(value: Value) -> int | None:
    return None if value != value else (value > 0) - (value < 0)
