"""Definite integrals. SymPy suggests an antiderivative, which counts only once it has been differentiated back."""

from collections.abc import Iterator

import sympy
from sympy import Expr, Symbol

from mlesite.proof.failures import Undecided
from mlesite.proof.signs.algebra import coefficients, multiply_out
from mlesite.proof.signs.facts import (
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Condition,
    Fact,
    all_of,
    any_of,
)
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import Element, Total

_EVERYWHERE = (sympy.Add, sympy.Mul, sympy.exp, sympy.sin, sympy.cos, sympy.erf, sympy.atan, sympy.Abs)


def continuity(value: Expr) -> Iterator[Condition]:
    """What makes an expression of SymPy's own making real and continuous, innermost first."""
    if isinstance(value, Element | Total) or value.is_Symbol or value.is_Rational or value in (sympy.pi, sympy.E):
        return
    for part in value.args:
        yield from continuity(part)
    if isinstance(value, sympy.log):
        yield Fact(value.args[0], POSITIVE)
    elif value.is_Pow and value.exp.is_Integer:
        yield from () if value.exp > 0 else (Fact(value.base, NONZERO),)
    elif value.is_Pow:
        yield any_of(Fact(value.base, POSITIVE), all_of(Fact(value.base, NONNEGATIVE), Fact(value.exp, POSITIVE)))
    elif not isinstance(value, _EVERYWHERE):
        yield FALSE


def integral_of(integrand: Expr, variable: Symbol, lower: Expr, upper: Expr, outside: Region, inside: Region) -> Expr:
    """The integrand is known to be continuous in `inside`, which is the open interval."""
    if powers := coefficients(multiply_out(integrand), variable):
        primitive = sympy.Add(*(part * variable ** (power + 1) / (power + 1) for power, part in powers.items()))
    else:
        primitive = _antiderivative(inside.normal(integrand), variable, inside)
    return _at_end(primitive, variable, upper, "-", outside) - _at_end(primitive, variable, lower, "+", outside)


def _signed(value: Expr, region: Region) -> dict[Expr, Expr]:
    """Stand-ins that tell SymPy the signs that have been proved."""
    parts = sorted(value.atoms(Element, Total) | value.free_symbols, key=sympy.default_sort_key)
    assumptions = {POSITIVE: {"positive": True}, NEGATIVE: {"negative": True}}
    return {p: Symbol(f"p {n}", real=True, **assumptions.get(region.signs(p), {})) for n, p in enumerate(parts)}


def _antiderivative(integrand: Expr, variable: Symbol, inside: Region) -> Expr:
    signed = _signed(integrand, inside) | {variable: variable}
    if any(part.has(variable) for part in integrand.atoms(Total)):
        raise Undecided("the checker cannot integrate this sum")
    merged = sympy.powsimp(integrand.xreplace(signed), combine="exp")
    found = sympy.integrate(merged, variable, conds="none").xreplace({new: old for old, new in signed.items()})
    if all(map(inside.proves, continuity(found))) and inside.proves(Fact(found.diff(variable) - integrand, ZERO)):
        return found
    raise Undecided("the checker found no antiderivative that holds on the whole interval")


def _at_end(primitive: Expr, variable: Symbol, end: Expr, side: str, outside: Region) -> Expr:
    if end.is_finite is not False:
        there = outside & Fact(variable - end, ZERO)
        if all(map(there.proves, continuity(primitive))):
            return primitive.xreplace({variable: end})
    signed = _signed(primitive + (end if end.is_finite is not False else 0), outside) | {variable: variable}
    plain = sympy.powsimp(primitive.xreplace(signed), combine="exp")
    if _rates_are_known(plain, variable):
        value = sympy.limit(plain, variable, end.xreplace(signed), side)
        value = value.xreplace({new: old for old, new in signed.items()})
        if all(map(outside.proves, continuity(value))):
            return value
    raise Undecided("the checker cannot show that this integral converges")


def _rates_are_known(value: Expr, variable: Symbol) -> bool:
    """SymPy's limits assume the generic case where growth hangs on a sign that it does not know."""
    for part in value.atoms(sympy.Pow, sympy.exp, sympy.erf):
        base, power = (sympy.E, part.args[0]) if isinstance(part, sympy.erf) else part.as_base_exp()
        if power.has(variable):
            powers = coefficients(multiply_out(power), variable)
            rate = powers[max(powers)] * sympy.log(base) if powers else sympy.nan
        else:
            rate = power if base.has(variable) else sympy.S.One
        if not (rate.is_positive or rate.is_negative):
            return False
    return True
