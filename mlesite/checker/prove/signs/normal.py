"""A normal form, which keeps a value wherever it is defined. A logarithm or a power is split only over proved signs."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

import sympy
from sympy import Add, Expr, Integer, Mul, Pow, S

from mlesite.checker.prove.signs.algebra import built, factors, multiply_out
from mlesite.checker.prove.signs.facts import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs

_LARGEST_TRIAL_PRIME = 10_000
_LONGEST_UNROLLED_FACTORIAL = 20


class Signed(Hashable, Protocol):
    """Some set of points, at which the signs of values can be told."""

    def signs(self, value: Expr) -> Signs: ...


@lru_cache(maxsize=16384)
def normal(value: Expr, where: Signed) -> Expr:
    """An equal value, in which equal logarithms, powers and factorials tend to look the same.

    log(x²y) gives 2·log x + log y, where x and y are positive.
    """
    if not isinstance(
        value, Add | Mul | Pow | sympy.log | sympy.exp | sympy.Abs | sympy.factorial | sympy.gamma | sympy.erf
    ):
        return value
    first, *rest = (normal(part, where) for part in value.args)
    match value:
        case sympy.log():
            return _logarithm(first, where)
        case sympy.exp():
            return Mul(*map(_exponential, Add.make_args(multiply_out(first))))
        case Pow() if not rest[0].is_Integer:
            return _power(first, rest[0], where)
        case sympy.Abs():
            signs = where.signs(first)
            return first if signs <= NONNEGATIVE else -first if signs <= NONPOSITIVE else abs(first)
        case sympy.factorial():
            return _factorial(first, where)
        case sympy.gamma():
            return _factorial(first - 1, where)
        case sympy.erf():
            return sympy.erf(multiply_out(first))
    return value if (first, *rest) == value.args else value.func(first, *rest)


def _factorial(value: Expr, where: Signed) -> Expr:
    """Γ(value + 1), of a value above −1, with its whole steps taken out."""
    offset, part = multiply_out(value).as_coeff_Add()
    steps = int(sympy.floor(offset))
    part += offset - steps
    if abs(steps) > _LONGEST_UNROLLED_FACTORIAL or (steps > 0 and where.signs(part + 1) != POSITIVE) or part == 0:
        part, steps = part + steps, 0
    rest = sympy.gamma(part + 1) if part.is_number else sympy.factorial(part)
    return rest * Mul(*(part + step + 1 for step in range(steps))) / Mul(*(part - step for step in range(-steps)))


def _positive_factors(value: Expr, where: Signed) -> list[tuple[Expr, Expr]] | None:
    """Positive bases and powers whose product is the value, if all of their signs are known."""
    found: list[tuple[Expr, Expr]] = []
    sign = 1
    for base, power in factors(value):
        signs = where.signs(base)
        if signs not in (POSITIVE, NEGATIVE):
            return None
        if signs == NEGATIVE:
            base, sign = -base, sign * (-1) ** (power % 2)
        inner, exponent = base.as_base_exp()
        if base.is_Rational:
            primes = sympy.factorrat(base, limit=_LARGEST_TRIAL_PRIME) if _is_quick_to_factor(base) else {base: 1}
            found += [(S(prime), Integer(count * power)) for prime, count in primes.items()]
        elif exponent != 1 and where.signs(inner) == POSITIVE:
            found.append((inner, exponent * power))
        else:
            found.append((base, Integer(power)))
    return found if sign > 0 else None


def _is_quick_to_factor(number: Expr) -> bool:
    """Trial division is quick on any length, but what is left of a long number is slow to test."""
    rest = abs(number.p * number.q)
    for prime in sympy.primerange(100):
        rest //= prime ** sympy.multiplicity(prime, rest)
    return bool(rest.bit_length() < 200)


def _logarithm(value: Expr, where: Signed) -> Expr:
    found = _positive_factors(value, where)
    if found is None:
        return built(sympy.log, value)
    return Add(*(power * built(sympy.log, base) for base, power in found))


def _power(value: Expr, exponent: Expr, where: Signed) -> Expr:
    if value == 0 and where.signs(exponent) == POSITIVE:
        return S.Zero
    found = _positive_factors(value, where)
    if found is None:
        return value ** multiply_out(exponent)
    return Mul(*(base**term for base, power in found for term in Add.make_args(multiply_out(power * exponent))))


def _exponential(term: Expr) -> Expr:
    logarithms = [part for part in Mul.make_args(term) if isinstance(part, sympy.log)]
    return logarithms[0].args[0] ** (term / logarithms[0]) if len(logarithms) == 1 else built(sympy.exp, term)
