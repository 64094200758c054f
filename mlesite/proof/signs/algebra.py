"""Rewriting that keeps a value wherever it is defined. A logarithm or a power is split only over proved signs."""

from collections.abc import Callable
from functools import lru_cache

import sympy
from sympy import Add, Expr, Integer, Mul, Pow, S, Symbol
from sympy.polys.fields import FracField

from mlesite.proof.signs.facts import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from mlesite.proof.signs.symbols import InverseErf

SignOf = Callable[[Expr], Signs]
Factors = tuple[tuple[Expr, int], ...]
_HIGHEST_PLAIN_POWER = 12
_LARGEST_TRIAL_PRIME = 10_000
_LONGEST_UNROLLED_FACTORIAL = 20


@lru_cache(maxsize=8192)
def multiply_out(value: Expr) -> Expr:
    """Distribute products over sums, leaving the insides of functions and exponents alone."""
    masks: dict[Expr, Symbol] = {}
    return _unmask(sympy.expand(_mask(value, masks), power_base=False, power_exp=False, log=False, basic=False), masks)


@lru_cache(maxsize=8192)
def factors(value: Expr) -> Factors:
    """Bases and whole powers whose product is the value. What is not rational in the symbols counts as a symbol."""
    return _factors(value, rounds=3)


def _factors(value: Expr, rounds: int) -> Factors:
    if value.is_Mul:
        return tuple(factor for part in value.args for factor in _factors(part, rounds))
    if value.is_Pow and value.exp.is_Integer:
        return tuple((base, power * int(value.exp)) for base, power in _factors(value.base, rounds))
    if not value.is_Add:
        return ((value, 1),)
    masks: dict[Expr, Symbol] = {}
    found: list[tuple[Expr, int]] = []
    for masked, power in _rational_factors(_mask(value, masks)):
        base = _unmask(masked, masks)
        # Roots that met in a product have gone, which can uncover more.
        again = rounds and base.is_Add and _mask(base, masks) != masked
        found += [(b, p * power) for b, p in (_factors(base, rounds - 1) if again else ((base, 1),))]
    return tuple(found)


def _rational_factors(value: Expr) -> list[tuple[Expr, int]]:
    if any(abs(power.exp) > _HIGHEST_PLAIN_POWER for power in value.atoms(Pow)):
        # Slower, but it takes common powers out before it multiplies anything.
        parts = (part.as_base_exp() if part.is_Pow else (part, 1) for part in Mul.make_args(sympy.factor(value)))
        return [(base, int(power)) for base, power in parts]
    if value.is_Rational:
        return [(value, 1)]
    try:
        fraction = FracField(sorted(value.free_symbols, key=str), sympy.ZZ).from_expr(value)
    except ZeroDivisionError:  # it is defined nowhere, which happens in a case that the givens rule out
        return [(value, 1)]
    found = []
    for polynomial, side in ((fraction.numer, 1), (fraction.denom, -1)):
        constant, parts = polynomial.factor_list()
        found += [(Integer(constant), side), *((part.as_expr(), side * power) for part, power in parts)]
    return [(base, power) for base, power in found if base != 1] or [(S.One, 1)]


def _mask(value: Expr, masks: dict[Expr, Symbol]) -> Expr:
    """SymPy's factoring is given rational functions only, where it needs no assumptions to be right."""
    if value.is_Rational or value.is_Symbol:
        return value
    if value.is_Add or value.is_Mul:
        return value.func(*(_mask(part, masks) for part in value.args))
    base, power = value.as_base_exp()
    if power.is_Integer and power != 1:
        return _mask(base, masks) ** power
    # x^(2m) is the square of x^m only if that is real.
    multiple, rest = power.as_coeff_Mul(rational=True) if base.is_positive or power.is_Rational else (S.One, power)
    if abs(multiple.p) > _HIGHEST_PLAIN_POWER:  # e^1.673 is no polynomial in e^0.001 worth factoring
        multiple = S.One
    unit = value if multiple.p == 1 else base ** (rest / multiple.q)
    return masks.setdefault(unit, Symbol(f"mask {len(masks)}")) ** multiple.p


def _unmask(value: Expr, masks: dict[Expr, Symbol]) -> Expr:
    return value.xreplace({symbol: original for original, symbol in masks.items()})


def is_zero(value: Expr) -> bool:
    return any(base == 0 and power > 0 for base, power in factors(value))


def normal(value: Expr, sign_of: SignOf) -> Expr:
    """A form in which equal logarithms, powers and factorials tend to look the same."""
    if not isinstance(
        value, Add | Mul | Pow | sympy.log | sympy.exp | sympy.Abs | sympy.factorial | sympy.gamma | sympy.erf
    ):
        return value
    first, *rest = (normal(part, sign_of) for part in value.args)
    match value:
        case sympy.log():
            return _logarithm(first, sign_of)
        case sympy.exp():
            return Mul(*map(_exponential, Add.make_args(multiply_out(first))))
        case Pow() if not rest[0].is_Integer:
            return _power(first, rest[0], sign_of)
        case sympy.Abs():
            signs = sign_of(first)
            return first if signs <= NONNEGATIVE else -first if signs <= NONPOSITIVE else abs(first)
        case sympy.factorial():
            return _factorial(first, sign_of)
        case sympy.gamma():
            return _factorial(first - 1, sign_of)
        case sympy.erf():
            return sympy.erf(multiply_out(first))
    return value.func(first, *rest)


def _factorial(value: Expr, sign_of: SignOf) -> Expr:
    """Γ(value + 1), of a value above −1, with its whole steps taken out."""
    offset, part = multiply_out(value).as_coeff_Add()
    steps = int(sympy.floor(offset))
    part += offset - steps
    if abs(steps) > _LONGEST_UNROLLED_FACTORIAL or (steps > 0 and sign_of(part + 1) != POSITIVE) or part == 0:
        part, steps = part + steps, 0
    rest = sympy.gamma(part + 1) if part.is_number else sympy.factorial(part)
    return rest * Mul(*(part + step + 1 for step in range(steps))) / Mul(*(part - step for step in range(-steps)))


def _positive_factors(value: Expr, sign_of: SignOf) -> list[tuple[Expr, Expr]] | None:
    """Positive bases and powers whose product is the value, if all of their signs are known."""
    found: list[tuple[Expr, Expr]] = []
    sign = 1
    for base, power in factors(value):
        signs = sign_of(base)
        if signs not in (POSITIVE, NEGATIVE):
            return None
        if signs == NEGATIVE:
            base, sign = -base, sign * (-1) ** (power % 2)
        inner, exponent = base.as_base_exp()
        if base.is_Rational:
            primes = sympy.factorrat(base, limit=_LARGEST_TRIAL_PRIME) if _is_short(base) else {base: 1}
            found += [(S(prime), Integer(count * power)) for prime, count in primes.items()]
        elif exponent != 1 and sign_of(inner) == POSITIVE:
            found.append((inner, exponent * power))
        else:
            found.append((base, Integer(power)))
    return found if sign > 0 else None


def _is_short(number: Expr) -> bool:
    """Trial division is quick on any length, but what is left of a long number is slow to test."""
    rest = abs(number.p * number.q)
    for prime in sympy.primerange(100):
        rest //= prime ** sympy.multiplicity(prime, rest)
    return bool(rest.bit_length() < 200)


def _logarithm(value: Expr, sign_of: SignOf) -> Expr:
    found = _positive_factors(value, sign_of)
    return sympy.log(value) if found is None else Add(*(power * sympy.log(base) for base, power in found))


def _power(value: Expr, exponent: Expr, sign_of: SignOf) -> Expr:
    if value == 0 and sign_of(exponent) == POSITIVE:
        return S.Zero
    found = _positive_factors(value, sign_of)
    if found is None:
        return value ** multiply_out(exponent)
    return Mul(*(base**term for base, power in found for term in Add.make_args(multiply_out(power * exponent))))


def _exponential(term: Expr) -> Expr:
    logarithms = [part for part in Mul.make_args(term) if isinstance(part, sympy.log)]
    return logarithms[0].args[0] ** (term / logarithms[0]) if len(logarithms) == 1 else sympy.exp(term)


def coefficients(value: Expr, variable: Expr) -> dict[int, Expr] | None:
    """The coefficient of each power, if a multiplied-out value is a polynomial in the variable."""
    found: dict[int, Expr] = {}
    for term in Add.make_args(value):
        coefficient, rest = term.as_independent(variable, as_Add=False)
        base, power = (variable, S.Zero) if rest == 1 else rest.as_base_exp()
        if base != variable or not power.is_Integer or power < 0:
            return None
        found[int(power)] = found.get(int(power), S.Zero) + coefficient
    return found


def candidate_roots(value: Expr, variable: Expr) -> list[Expr]:
    """Where the value may vanish. These are suggestions: the caller proves whatever it needs of them."""
    return [root for base, power in factors(value) if power > 0 for root in _roots(base, variable)]


def _roots(factor: Expr, variable: Expr) -> list[Expr]:
    powers = coefficients(factor, variable)
    if powers and max(powers) in (1, 2):
        return polynomial_roots(powers)
    # Otherwise only c·f(u) + d is solved, by undoing f.
    offset, term = factor.as_independent(variable, as_Add=True)
    scale, inner = term.as_independent(variable, as_Add=False)
    base, exponent = inner.as_base_exp()
    if isinstance(inner, sympy.log):
        equations = [inner.args[0] - sympy.exp(-offset / scale)]
    elif isinstance(inner, sympy.erf) and (offset / scale).is_number and abs(offset / scale) < 1:
        equations = [inner.args[0] - InverseErf(-offset / scale)]
    elif isinstance(inner, sympy.Abs):
        equations = [inner.args[0] + side * offset / scale for side in (1, -1)]
    elif offset != 0 and exponent.has(variable) and not base.has(variable):
        equations = [exponent - sympy.log(-offset / scale) / sympy.log(base)]
    elif exponent != 1 and not exponent.has(variable):
        equations = [base - side * abs(offset / scale) ** (1 / exponent) for side in (1, -1)]
    else:
        return []
    real = (equation for equation in equations if not equation.has(sympy.I, sympy.zoo, sympy.nan))
    return [root for equation in real for root in candidate_roots(equation, variable)]


def polynomial_roots(powers: dict[int, Expr]) -> list[Expr]:
    """Of a line or a parabola, given by its coefficients."""
    a, b, c = (powers.get(power, S.Zero) for power in (2, 1, 0))
    if max(powers) == 1:
        return [-c / b]
    return list(dict.fromkeys((side * sympy.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (-1, 1)))
