"""The numbers of the second opinion: integers and fractions while they can be exact, and floats after that.

Python's `/` and `**` make a float of two integers, so exact values go through `quotient` and `power`.
The floats are mpmath's, at its working precision. At FEW_DIGITS they are Python's own, which are much quicker.
"""

from fractions import Fraction
from functools import cache, lru_cache, reduce
from math import inf, lcm, prod
from operator import mul
from typing import Any, TypeAlias

from mpmath import fp, mp

Real: TypeAlias = Any  # an int, a Fraction, a float, or one of mpmath's floats

FEW_DIGITS = 14
HUGE = 1e200
_LARGEST_EXACT_POWER = 4000
_LARGEST_BITS = 20_000
_NOISE = 4096  # units in the last place
_NATIVE = frozenset({int, float})  # Python's own arithmetic is right for these, and several times as quick


class DomainError(Exception):
    """A part is undefined beyond doubt, as 1/0 is."""


class Abstain(Exception):
    """Numbers cannot tell, or it would take too long."""


def floats() -> Any:
    """The context of mpmath's that has the functions for the floats in use."""
    return fp if mp.dps <= FEW_DIGITS else mp


def is_exact(x: Real) -> bool:
    return type(x) is int or type(x) is Fraction  # isinstance is slow on an abstract class


def ratio(top: int, bottom: int) -> Real:
    """An integer if it can be, since those are far quicker than fractions."""
    return Fraction(top, bottom) if top % bottom else top // bottom


def exact(value: Fraction | str) -> Real:
    return ratio(*Fraction(value).as_integer_ratio())


def is_infinite(x: Real) -> bool:
    return not is_exact(x) and abs(x) == inf


def is_whole(x: Real) -> bool:
    """Known to be, which a float never is."""
    return type(x) is int or (type(x) is Fraction and x.denominator == 1)


def inexact(x: Real) -> Any:
    """As one of the floats in use."""
    if type(x) is Fraction:
        top, bottom = x.as_integer_ratio()
        return top / bottom if mp.dps <= FEW_DIGITS else _rounded(top, bottom, mp.prec)
    return float(x) if mp.dps <= FEW_DIGITS else _rounded(x, 1, mp.prec) if type(x) is int else mp.convert(x)


@lru_cache(maxsize=4096)
def _rounded(top: int, bottom: int, _precision: int) -> Any:
    return mp.mpf(top) / bottom


def alike(values: list[Real]) -> list[Real]:
    """All exact, or all floats."""
    return values if _ratios(values) is not None else list(map(inexact, values))


def _ratios(values: list[Real]) -> list[tuple[int, int]] | None:
    """Their numerators and denominators, if all are exact. A fraction that has grown very long counts as a float."""
    found = []
    for x in values:
        if type(x) is int:
            found.append((x, 1))
        elif type(x) is Fraction and (pair := x.as_integer_ratio())[1].bit_length() < _LARGEST_BITS:
            found.append(pair)
        else:
            return None
    return found


def sign(x: Real) -> int:
    """−1, 0 or 1. Abstains on a float that is 0, which may be rounding error."""
    if is_exact(x):
        x = x.numerator
    elif x == 0:
        raise Abstain
    return int(x > 0) - int(x < 0)


def total(terms: list[Real]) -> Real:
    """Their sum. Where floats cancel to their last digits, what is left is noise, and the sum is 0.0."""
    if _NATIVE.issuperset(map(type, terms)) and type(found := sum(terms)) is int:
        return found
    if (ratios := _ratios(terms)) is not None:
        top, bottom = 0, 1
        for above, below in ratios:
            common = lcm(bottom, below)
            top, bottom = top * (common // bottom) + above * (common // below), common
        return ratio(top, bottom)
    context, terms = floats(), list(map(inexact, terms))
    found = context.fsum(terms)
    if context.isnan(found):
        raise DomainError
    return context.zero if abs(found) < _noise(context, mp.prec) * max(map(abs, terms)) else found


@cache
def _noise(context: Any, _precision: int) -> Real:
    return _NOISE * context.eps


def product(factors: list[Real]) -> Real:
    """Exactly 0 if a factor is. 0·∞ is a DomainError."""
    if all(factors) and _NATIVE.issuperset(map(type, factors)) and mp.dps <= FEW_DIGITS:
        return prod(factors)
    if (ratios := _ratios(factors)) is not None:
        top = bottom = 1
        for above, below in ratios:
            top, bottom = top * above, bottom * below
        return ratio(top, bottom)
    for x in factors:
        if is_exact(x) and not x:
            if any(map(is_infinite, factors)):
                raise DomainError
            return x
    return reduce(mul, map(inexact, factors))


def quotient(top: Real, bottom: Real) -> Real:
    if not sign(bottom):
        raise DomainError
    if type(top) is float and type(bottom) in _NATIVE and mp.dps <= FEW_DIGITS:
        return top / bottom
    if ratios := _ratios([top, bottom]):
        (a, b), (c, d) = ratios
        return ratio(a * d, b * c)
    return product([top, Fraction(1, bottom) if is_exact(bottom) else 1 / bottom])


def power(base: Real, exponent: Real) -> Real:
    """A real power: 0⁰ is 1, and 0⁻¹ and (−8)^(1/3) are DomainErrors."""
    if is_whole(exponent):
        return _whole_power(base, exponent.numerator)
    if abs(inexact(exponent)) > HUGE or (sign(base) < 0 and not is_exact(exponent)):  # it may be whole after all
        raise Abstain
    if sign(base) > 0:
        return inexact(base) ** inexact(exponent)
    if sign(base) < 0 or sign(exponent) < 0:
        raise DomainError
    return 0


def _whole_power(base: Real, exponent: int) -> Real:
    if not exponent:
        return 1
    if abs(exponent) > HUGE:
        raise Abstain
    if exponent < 0 and not sign(base):
        raise DomainError
    if is_exact(base) and abs(exponent) <= _LARGEST_EXACT_POWER:
        top, bottom = base.as_integer_ratio()
        if max(top.bit_length(), bottom.bit_length()) * abs(exponent) < _LARGEST_BITS:
            return ratio(top**exponent, bottom**exponent) if exponent > 0 else ratio(bottom**-exponent, top**-exponent)
    return inexact(base) ** exponent


def whole(x: Real) -> int:
    """For the limit of a sum. A fraction is a DomainError, and of a float it cannot be told."""
    if not is_whole(x):
        raise DomainError if is_exact(x) else Abstain
    return int(x.numerator)
