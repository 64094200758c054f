"""A figure's expression once it is compiled, and the functions of floats that it is made of."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from msgspec import Struct

from mlesite.values.figure import MOST_TERMS

Scope: TypeAlias = Mapping[str, float]

SAFE = 230  # the log of a size beyond which a few more factors could leave the range of a float


class Scaled(Struct, frozen=True, gc=False):
    """A number of any size: sign × e^size."""

    sign: float  # NaN if there is no value
    size: float
    error: float = 0  # of an integral, as a share of it

    def value(self) -> float:
        return self.sign * exp(self.size)


class Compiled(Struct, frozen=True):
    operator: str  # none for a leaf
    parts: tuple["Compiled", ...]
    letters: frozenset[str]  # those that it takes from the scope
    value: Callable[[Scope], float]
    scaled: Callable[[Scope], Scaled]  # the same value, even if no float can hold it
    variable: str = ""  # of a sum or an integral, whose parts are its two limits and its body

    def along(self, scope: Scope, letter: str = "x") -> Callable[[float], float]:
        own, value = dict(scope), self.value

        def height(at: float) -> float:
            own[letter] = at
            return value(own)

        return height


def terms_of(formula: Compiled, scope: Scope) -> list[tuple[Compiled, Scope]] | None:
    """Of a "+" or a "sum", each with its own scope. None if there are too many."""
    if formula.operator == "+":
        return [(part, scope) for part in formula.parts]
    low, high = (limit.value(scope) for limit in formula.parts[:2])
    if not (math.isfinite(low) and math.isfinite(high) and high - low <= MOST_TERMS):
        return None
    indices = range(math.ceil(low), math.floor(high) + 1)
    return [(formula.parts[2], {**scope, formula.variable: float(index)}) for index in indices]


def scaled_of(value: float, shift: float = 0) -> Scaled:
    return Scaled(sign(value), log(abs(value)) + shift)


def product_of(factors: Iterable[Compiled], scope: Scope) -> Scaled:
    """0 log 0 is 0, but 0/0 has no value."""
    signs, size, has_pole = 1.0, 0.0, False
    for factor in factors:
        own = factor.scaled(scope)
        signs, size = signs * own.sign, size + own.size
        has_pole = has_pole or (own.size == math.inf and factor.operator != "log")
    if signs == 0:
        return scaled_of(math.nan if has_pole else 0)
    return Scaled(signs, size)


def sign(x: float) -> float:
    return x if math.isnan(x) else float((x > 0) - (x < 0))


def log(x: float) -> float:
    return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan


def exp(x: float) -> float:
    return math.inf if x > 709.78 else math.exp(x)


def log_factorial(x: float) -> float:
    return math.inf if x > 1e305 else math.lgamma(x + 1) if x > -1 else math.inf if x % 1 == 0 else math.nan


def log_erfc(x: float) -> float:
    """In the far tail, by Laplace's continued fraction."""
    if not x > 20:
        return log(math.erfc(x))
    fraction = x
    for depth in range(10, 0, -1):
        fraction = x + depth / 2 / fraction
    return -x * x - log(fraction * math.sqrt(math.pi))
