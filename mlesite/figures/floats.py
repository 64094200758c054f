"""Compile a figure's expressions to functions of floats. templates/scripts/figure/floats.js does the same."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any

from mlesite.figures.compiled import (
    SAFE,
    Compiled,
    Scaled,
    Scope,
    log_erfc,
    log_factorial,
    product_of,
    scaled_of,
    terms_of,
)
from mlesite.figures.integrals import integral_of

ROUNDING = 1e-14  # a sum that is this small a share of its terms is taken for 0

_CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf, "-inf": -math.inf, "nan": math.nan}
_SMALL, _LARGE = math.exp(-SAFE), math.exp(SAFE)
_NO_VALUE = scaled_of(math.nan)

_PLAIN: dict[str, Callable[..., float]] = {
    "min": lambda *values: math.nan if any(map(math.isnan, values)) else min(values),
    "max": lambda *values: math.nan if any(map(math.isnan, values)) else max(values),
    "sin": lambda x: math.sin(x) if math.isfinite(x) else math.nan,
    "cos": lambda x: math.cos(x) if math.isfinite(x) else math.nan,
    "atan": math.atan,
    "erf": math.erf,
}
_BY_LOGS = {"!": log_factorial, "erfc": log_erfc}


def formula_of(expression: Any) -> Compiled:
    """Raises LookupError for an operator that values/likelihood.py does not list."""
    if isinstance(expression, str):
        return _leaf(expression)
    operator, *operands = expression
    if operator in ("sum", "integral"):
        return _gathered(operator, operands[0], operands[1:])
    parts = tuple(map(formula_of, operands))
    first = parts[0]

    def node(value: Callable[[Scope], float] | None, scaled: Callable[[Scope], Scaled] | None = None) -> Compiled:
        """Either function follows from the other."""
        formula: Compiled = Compiled(
            operator,
            parts,
            frozenset().union(*(part.letters for part in parts)),
            value or (lambda scope: formula.scaled(scope).value()),
            scaled or (lambda scope: scaled_of(formula.value(scope))),
        )
        return formula

    def branch(scope: Scope) -> Compiled:
        return parts[1 if first.value(scope) else 2]

    match operator:
        case "+":
            return node(partial(_sum, parts), lambda scope: _scaled_sum([(each, scope) for each in parts]))
        case "*":
            return node(partial(_product, parts), partial(product_of, parts))
        case "^":
            return node(partial(_power, first, parts[1]), partial(_scaled_power, first, parts[1]))
        case "log":
            return node(lambda scope: found.size if (found := first.scaled(scope)).sign >= 0 else math.nan)
        case "abs":
            return node(
                lambda scope: abs(first.value(scope)),
                lambda scope: Scaled(abs((it := first.scaled(scope)).sign), it.size),
            )
        case "sign":
            return node(lambda scope: first.scaled(scope).sign)
        case "is":
            signs = [part.value({}) for part in parts[1:]]
            return node(lambda scope: float(first.scaled(scope).sign in signs))
        case "entry":
            return node(lambda scope: parts[int(first.value(scope))].value(scope))
        case "if":
            return node(lambda scope: branch(scope).value(scope), lambda scope: branch(scope).scaled(scope))
        case _ if operator in _BY_LOGS:
            return node(None, lambda scope: _sized(1, _BY_LOGS[operator](first.value(scope))))
        case _ if operator in _PLAIN:
            return node(lambda scope: _PLAIN[operator](*[part.value(scope) for part in parts]))
    raise LookupError(f"unknown operator {operator}")


def _leaf(name: str) -> Compiled:
    if name not in _CONSTANTS and name[0].isalpha():
        return Compiled("", (), frozenset([name]), itemgetter(name), lambda scope: scaled_of(scope[name]))
    value = _CONSTANTS[name] if name in _CONSTANTS else float(Fraction(name))
    scaled = scaled_of(value)
    return Compiled("", (), frozenset(), lambda _: value, lambda _: scaled)


def _gathered(operator: str, variable: str, operands: list[Any]) -> Compiled:
    """It keeps its last value, since along a curve its letters often stay as they are."""
    low, high, body = parts = tuple(map(formula_of, operands))
    letters = low.letters | high.letters | (body.letters - {variable})
    shifted = formula_of(["*", operands[2], ["^", "e", "shift"]]) if operator == "integral" else None
    last: dict[tuple[float | None, ...], Scaled] = {}

    def scaled(scope: Scope) -> Scaled:
        if (key := tuple(map(scope.get, (*letters, "tolerance")))) not in last:
            last.clear()
            last[key] = integral_of(formula, shifted, scope) if shifted else _scaled_sum(terms_of(formula, scope))
        return last[key]

    def value(scope: Scope) -> float:
        """Fifteen digits, so that a sum of whole numbers is whole again."""
        return float(f"{scaled(scope).value():.14e}")

    formula: Compiled = Compiled(operator, parts, letters, value, scaled, variable)
    return formula


def _sized(signed: float, size: float) -> Scaled:
    return _NO_VALUE if math.isnan(signed + abs(size)) else Scaled(0 if size == -math.inf else signed, size)


def _add(values: list[float]) -> float:
    total = sum(values)
    return 0.0 if abs(total) < ROUNDING * sum(map(abs, values)) else total


def _sum(terms: Sequence[Compiled], scope: Scope) -> float:
    total = _add([term.value(scope) for term in terms])
    return total if math.isfinite(total) else _scaled_sum([(term, scope) for term in terms]).value()


def _scaled_sum(terms: list[tuple[Compiled, Scope]] | None) -> Scaled:
    if terms is None:
        return _NO_VALUE
    values = [term.value(scope) for term, scope in terms]
    if _SMALL < sum(map(abs, values)) < _LARGE:
        return scaled_of(_add(values))
    scaled = [term.scaled(scope) for term, scope in terms]
    shift = max((each.size for each in scaled if math.isfinite(each.size)), default=0)
    return scaled_of(_add([Scaled(each.sign, each.size - shift).value() for each in scaled]), shift)


def _product(factors: Sequence[Compiled], scope: Scope) -> float:
    product = 1.0
    for factor in factors:
        product *= factor.value(scope)
        if not _SMALL < abs(product) < _LARGE:
            return product_of(factors, scope).value()
    return product


def _power(base: Compiled, exponent: Compiled, scope: Scope) -> float:
    value, power = base.value(scope), exponent.value(scope)
    if _SMALL < abs(value) < _LARGE and (value > 0 or power % 1 == 0) and abs(power * math.log(abs(value))) < SAFE:
        return math.pow(value, power)
    return _scaled_power(base, exponent, scope).value()


def _scaled_power(base: Compiled, exponent: Compiled, scope: Scope) -> Scaled:
    """0^0 is 1."""
    own, power = base.scaled(scope), exponent.value(scope)
    if power == 0:
        return Scaled(1, 0)
    return _sized(1 if own.sign >= 0 else own.sign**power if power % 1 == 0 else math.nan, power * own.size)
