"""The numbers of the second opinion: fractions while they can be exact, and floats after that.

The floats are mpmath's, at its working precision. At FEW_DIGITS they are Python's own, which are much quicker.
"""

from fractions import Fraction
from functools import reduce
from math import inf
from operator import add, mul
from typing import Any, TypeAlias

from mpmath import fp, mp

Real: TypeAlias = Any  # a Fraction, a float, or one of mpmath's floats

FEW_DIGITS = 14
HUGE = 1e200
_LARGEST_EXACT_POWER = 4000
_LARGEST_BITS = 20_000
_NOISE = 4096  # units in the last place


class DomainError(Exception):
    """A part is undefined beyond doubt, as 1/0 is."""


class Abstain(Exception):
    """Numbers cannot tell, or it would take too long."""


def floats() -> Any:
    """The context of mpmath's that has the functions for the floats in use."""
    return fp if mp.dps <= FEW_DIGITS else mp


def is_exact(x: Real) -> bool:
    return type(x) is Fraction  # isinstance is slow on an abstract class


def is_infinite(x: Real) -> bool:
    return not is_exact(x) and abs(x) == inf


def is_whole(x: Real) -> bool:
    """Known to be, which a float never is."""
    return is_exact(x) and x.denominator == 1


def inexact(x: Real) -> Any:
    """As one of the floats in use."""
    if mp.dps <= FEW_DIGITS:
        return float(x)
    return mp.mpf(x.numerator) / x.denominator if is_exact(x) else mp.convert(x)


def alike(values: list[Real]) -> list[Real]:
    """All exact, or all floats. A fraction that has grown very long counts as a float."""
    for x in values:
        if type(x) is not Fraction or x.denominator.bit_length() >= _LARGEST_BITS:
            return list(map(float if mp.dps <= FEW_DIGITS else inexact, values))
    return values


def sign(x: Real) -> int:
    """−1, 0 or 1. Abstains on a float that is 0, which may be rounding error."""
    if is_exact(x):
        x = x.numerator
    elif x == 0:
        raise Abstain
    return int(x > 0) - int(x < 0)


def total(terms: list[Real]) -> Real:
    """Their sum. Where floats cancel to their last digits, what is left is noise, and the sum is 0.0."""
    terms = alike(terms)
    if not terms or is_exact(terms[0]):
        return reduce(add, terms) if terms else Fraction(0)
    context = floats()
    found = context.fsum(terms)
    if context.isnan(found):
        raise DomainError
    return context.zero if abs(found) < _NOISE * context.eps * max(map(abs, terms)) else found


def product(factors: list[Real]) -> Real:
    """Exactly 0 if a factor is. 0·∞ is a DomainError."""
    for x in factors:
        if not x and is_exact(x):
            if any(map(is_infinite, factors)):
                raise DomainError
            return x
    return reduce(mul, alike(factors)) if factors else Fraction(1)


def quotient(top: Real, bottom: Real) -> Real:
    if not sign(bottom):
        raise DomainError
    return product([top, 1 / bottom])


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
    return Fraction(0)


def _whole_power(base: Real, exponent: int) -> Real:
    if not exponent:
        return Fraction(1)
    if abs(exponent) > HUGE:
        raise Abstain
    if exponent < 0 and not sign(base):
        raise DomainError
    if is_exact(base) and abs(exponent) <= _LARGEST_EXACT_POWER:
        size = max(base.numerator.bit_length(), base.denominator.bit_length())
        if size * abs(exponent) < _LARGEST_BITS:
            return base**exponent
    return inexact(base) ** exponent


def whole(x: Real) -> int:
    """For the limit of a sum. A fraction is a DomainError, and of a float it cannot be told."""
    if not is_whole(x):
        raise DomainError if is_exact(x) else Abstain
    return int(x.numerator)
