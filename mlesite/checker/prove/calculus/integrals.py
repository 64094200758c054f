"""Definite integrals, by an antiderivative or as a gamma, beta or Gaussian integral.

SymPy's antiderivative counts only once it has been differentiated back, and a standard integral only where it is
proved to converge.
"""

from dataclasses import dataclass

import sympy
from sympy import Add, Expr, S, Symbol
from sympy.polys.polyerrors import BasePolynomialError

from mlesite.checker.prove.calculus.limits import is_continuous, value_towards
from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.signs.algebra import coefficients, factors, multiply_out
from mlesite.checker.prove.signs.facts import NEGATIVE, POSITIVE, ZERO, Fact, Range
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import ALONG, Auxiliary, DefiniteIntegral, Opaque, Unspecified, hides, in_order

_MOST_SHAPE = 20


def integral_of(integrand: Expr, variable: Symbol, span: Range, outside: Region, inside: Region) -> Expr:
    """A definite integral by an antiderivative: 1/3 for x² over Range(0, 1). It may be ±∞, or raise Undecided.

    The integrand must be continuous in `inside`, which is `outside` with the variable in the open interval.
    """
    if hides(integrand, variable):
        return _by_linearity(integrand, variable, span, outside, inside)
    if powers := coefficients(multiply_out(integrand), variable):
        primitive = sympy.Add(*(part * variable ** (power + 1) / (power + 1) for power, part in powers.items()))
    else:
        primitive = _antiderivative(inside.normal(integrand), variable, inside)
    value = value_towards(primitive, variable, span.upper, -1, outside)
    value -= value_towards(primitive, variable, span.lower, 1, outside)
    if value.has(S.NaN):
        raise Undecided(Obstacle.NO_LIMIT)
    return value


def _by_linearity(integrand: Expr, variable: Symbol, span: Range, outside: Region, inside: Region) -> Expr:
    """The integral of each term that holds an unknown function is taken to exist."""
    known, integrals = S.Zero, S.Zero
    for term in sympy.Add.make_args(multiply_out(inside.normal(integrand))):
        constant, varying = term.as_independent(variable, as_Add=False)
        opaque = [part for part in varying.atoms(Opaque) if part.has(variable)]
        if not opaque:
            known += term
        elif all(isinstance(part, Unspecified) for part in opaque):
            integrals += constant * DefiniteIntegral(varying.xreplace({variable: ALONG}), span.lower, span.upper)
        else:
            raise Undecided(Obstacle.NO_ANTIDERIVATIVE)
    rest = integral_of(known, variable, span, outside, inside)
    if rest.is_infinite:
        raise Undecided(Obstacle.NO_LIMIT)
    return integrals + rest


def _antiderivative(integrand: Expr, variable: Symbol, inside: Region) -> Expr:
    powers = (each for each in integrand.atoms(sympy.Pow) if not each.exp.is_number and not each.exp.has(variable))
    if len({each.base for each in powers if each.base.has(variable) and each.base.is_polynomial(variable)}) > 1:
        raise Undecided(Obstacle.NO_ANTIDERIVATIVE)  # x^a (1 − x)^b has none, and SymPy searches for minutes
    parts = in_order(integrand.atoms(Opaque) | integrand.free_symbols - {variable})
    known = {POSITIVE: {"positive": True}, NEGATIVE: {"negative": True}}
    signed = {p: Auxiliary.labelled("p", n, **known.get(inside.signs(p), {})) for n, p in enumerate(parts)}
    merged = sympy.powsimp(integrand.xreplace(signed), combine="exp")
    try:
        found = _incomplete_gamma(merged, variable) or sympy.integrate(merged, variable, conds="none")
    except (NotImplementedError, BasePolynomialError):
        raise Undecided(Obstacle.NO_ANTIDERIVATIVE) from None
    found = found.xreplace({new: old for old, new in signed.items()})
    found = found.replace(sympy.erfc, lambda x: 1 - sympy.erf(x))
    # SymPy's logs may be of negative numbers. Turning one round adds only a constant.
    found = found.replace(
        sympy.log, lambda x: sympy.log(-x if not x.has(sympy.I) and inside.signs(x) == NEGATIVE else x)
    )
    if is_continuous(found, inside) and inside.proves(Fact(found.diff(variable) - integrand, ZERO)):
        return found
    raise Undecided(Obstacle.NO_ANTIDERIVATIVE)


def _incomplete_gamma(integrand: Expr, x: Symbol) -> Expr | None:
    """The antiderivative of c·x^(s − 1)·e^(−bx), where 2s is a count, as for χ². SymPy is slow to find it."""
    kernel = _kernel(integrand, x)
    if not kernel or kernel.polynomial != 1 or kernel.right != 0:
        return None
    shape, rate = kernel.left + 1, -kernel.exponent / x
    if not ((2 * shape).is_Integer and 0 < shape <= _MOST_SHAPE and not rate.has(x) and rate.is_positive):
        return None
    return kernel.constant * sympy.lowergamma(shape, rate * x) / rate**shape


@dataclass
class _Kernel:
    """constant · polynomial · x^left · (1 − x)^right · exp(exponent)"""

    constant: Expr = S.One
    polynomial: Expr = S.One
    left: Expr = S.Zero
    right: Expr = S.Zero
    exponent: Expr = S.Zero


def standard_integral(integrand: Expr, x: Symbol, span: Range, region: Region) -> Expr | None:
    """A gamma, beta or Gaussian integral, times any polynomial: Γ(a) for x^(a − 1)·e^(−x) over (0, ∞), if a > 0.

    None if it is none of those, or is not proved to converge.
    """
    formulas = {(0, 1): _beta, (0, S.Infinity): _gamma, (-S.Infinity, S.Infinity): _gaussian}
    formula = formulas.get((span.lower, span.upper))
    if formula is None or integrand.is_polynomial(x) or hides(integrand, x):
        return None
    for terms in ([integrand], Add.make_args(multiply_out(integrand))):
        values = [formula(kernel, x, region) if (kernel := _kernel(term, x)) else None for term in terms]
        if all(value is not None for value in values):
            return Add(*values)
    return None


def _kernel(term: Expr, x: Symbol) -> _Kernel | None:
    kernel = _Kernel()
    for factor, count in factors(term):
        base, power = factor.as_base_exp()
        if not factor.has(x):
            kernel.constant *= factor**count
        elif not base.has(x):
            kernel.exponent += count * power * sympy.log(base)
        elif base == x and not power.has(x):
            kernel.left += count * power
        elif base == 1 - x and not power.has(x):
            kernel.right += count * power
        elif factor == x - 1 and count < 0:
            kernel.constant *= (-1) ** (count % 2)
            kernel.right += count
        elif count > 0 and factor.is_polynomial(x):
            kernel.polynomial *= factor**count
        else:
            return None
    level, kernel.exponent = multiply_out(kernel.exponent).as_independent(x, as_Add=True)
    kernel.constant *= sympy.exp(level)
    return kernel


def _monomials(polynomial: Expr, x: Symbol) -> dict[int, Expr]:
    return coefficients(multiply_out(polynomial), x) or {}


def _beta(kernel: _Kernel, x: Symbol, region: Region) -> Expr | None:
    monomials, right = _monomials(kernel.polynomial, x), kernel.right + 1
    if kernel.exponent != 0 or not monomials:
        return None
    if any(region.signs(shape) != POSITIVE for shape in (kernel.left + min(monomials) + 1, right)):
        return None
    lefts = ((kernel.left + power + 1, multiple) for power, multiple in monomials.items())
    betas = (multiple * sympy.gamma(left) * sympy.gamma(right) / sympy.gamma(left + right) for left, multiple in lefts)
    return kernel.constant * Add(*betas)


def _gamma(kernel: _Kernel, x: Symbol, region: Region) -> Expr | None:
    """With exp(−b·x^p), for any p but 0."""
    scale, inner = sympy.collect(kernel.exponent, x).as_independent(x, as_Add=False)
    base, order = inner.as_base_exp()
    if kernel.right != 0 or base != x or order.has(x) or region.signs(scale) != NEGATIVE:
        return None
    if region.signs(order) not in (POSITIVE, NEGATIVE):
        return None
    shapes = [((kernel.left + power + 1) / order, each) for power, each in _monomials(kernel.polynomial, x).items()]
    if not shapes or any(region.signs(shape) != POSITIVE for shape, _ in shapes):
        return None
    gammas = (each * sympy.gamma(shape) / (-scale) ** shape for shape, each in shapes)
    return kernel.constant * Add(*gammas) / abs(order)


def _gaussian(kernel: _Kernel, x: Symbol, region: Region) -> Expr | None:
    powers = coefficients(kernel.exponent, x) or {}
    if max(powers, default=0) != 2 or region.signs(powers[2]) != NEGATIVE:
        return None
    if not all(power.is_Integer and power >= 0 for power in (kernel.left, kernel.right)):
        return None
    variance = -1 / (2 * powers[2])
    mean = variance * powers.get(1, S.Zero)
    polynomial = kernel.polynomial * x**kernel.left * (1 - x) ** kernel.right
    centred = _monomials(polynomial.xreplace({x: x + mean}), x)
    moments = (each * sympy.factorial2(k - 1) * variance ** (k // 2) for k, each in centred.items() if k % 2 == 0)
    height = sympy.exp(multiply_out(mean * powers.get(1, S.Zero) / 2))
    return kernel.constant * sympy.sqrt(2 * sympy.pi * variance) * height * Add(*moments)
