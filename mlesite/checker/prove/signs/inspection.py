"""The signs that can be read off an expression as it stands, and those of constants by interval arithmetic."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import add, itemgetter, mul
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_poly
from sympy import Expr

from mlesite.checker.prove.signs.algebra import coefficients, factors, is_zero
from mlesite.checker.prove.signs.facts import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Fact, Signs, raised, times
from mlesite.checker.prove.signs.symbols import Enclosed, InverseErf

Known = tuple[Fact, ...]
_HIGHEST_DEGREE = 40  # for counting roots


@lru_cache(maxsize=16384)
def factored_signs(value: Expr, known: Known) -> Signs:
    """The signs that a value may take, read off its factors: NONNEGATIVE for x² − 2x + 1."""
    signs = plain_signs(value, known)
    if len(signs) <= 1:
        return signs
    each = (raised(plain_signs(base, known) & _special_signs(base), power) for base, power in factors(value))
    return signs & reduce(times, each, POSITIVE)


@lru_cache(maxsize=16384)
def plain_signs(value: Expr, known: Known = ()) -> Signs:
    """The signs that a value may take, read off it as it stands: POSITIVE for x² + 1, but ANY for x² − 2x + 1."""
    signs = _structural_signs(value, known)
    return signs & _by_value(known).get(value, ANY) if known else signs


@lru_cache(maxsize=1024)
def _by_value(known: Known) -> dict[Expr, Signs]:
    found: dict[Expr, Signs] = {}
    for fact in known:
        for value, signs in ((fact.value, fact.signs), (-fact.value, times(fact.signs, NEGATIVE))):
            found[value] = found.get(value, ANY) & signs
    return found


def _structural_signs(value: Expr, known: Known) -> Signs:
    if value.is_number:
        sign = constant_sign(value)
        return ANY if sign is None else frozenset({sign})
    if value.is_Symbol:
        return POSITIVE if value.is_positive else ANY
    if isinstance(value, sympy.exp | sympy.factorial | sympy.gamma):  # Γ is read only where it is positive
        return POSITIVE
    if isinstance(value, sympy.log):
        return factored_signs(value.args[0] - 1, known)
    parts = [plain_signs(part, known) for part in value.args]
    if value.is_Add:
        return reduce(_plus, parts)
    if value.is_Mul:
        return reduce(times, parts)
    if isinstance(value, sympy.erf | sympy.erfinv | sympy.atan):
        return parts[0]
    if isinstance(value, sympy.Abs):
        return raised(parts[0], 2)
    if value.is_Pow and value.exp.is_Integer:
        return raised(parts[0], int(value.exp))
    if value.is_Pow and parts[0] == POSITIVE:
        return POSITIVE
    if value.is_Pow and (parts[0] <= NONNEGATIVE or value.exp.is_Rational or value.exp.is_even):
        return NONNEGATIVE
    return ANY


def _plus(first: Signs, second: Signs) -> Signs:
    sums = (ANY if a * b < 0 else frozenset({a or b}) for a in first for b in second)
    return frozenset().union(*sums)


@lru_cache(maxsize=4096)
def _special_signs(factor: Expr) -> Signs:
    """What SymPy's exact methods can add about a sum that does not factor."""
    if not factor.is_Add:
        return ANY
    if factor.is_number:
        sign = constant_sign(factor) or constant_sign(factor, digits=1000)
        return frozenset({sign}) if sign else ZERO if sympy.simplify(factor) == 0 else ANY
    offset, term = factor.as_coeff_Add()
    scale, bounded = term.as_coeff_Mul()
    if isinstance(bounded, sympy.erf | sympy.sin | sympy.cos) and abs(offset) >= abs(scale):
        may_touch = abs(offset) == abs(scale) and not isinstance(bounded, sympy.erf)
        return (POSITIVE if offset > 0 else NEGATIVE) | (ZERO if may_touch else frozenset())
    if factor.has(sympy.sin, sympy.cos):
        return ZERO if is_zero(sympy.expand(sympy.expand_trig(factor).rewrite(sympy.exp))) else ANY
    if len(factor.free_symbols) == 1:
        (variable,) = factor.free_symbols
        powers = coefficients(factor, variable) or {0: variable}
        if max(powers) <= _HIGHEST_DEGREE and all(each.is_Rational for each in powers.values()):
            numbers = (powers.get(power, sympy.S.Zero) for power in range(max(powers) + 1))
            polynomial = fmpq_poly([fmpq(each.p, each.q) for each in numbers])
            roots: Any = polynomial.complex_roots()
            # Each root is a ball, of which a comparison is true only if it is true of every point.
            if all(root.imag != 0 or (variable.is_positive and root.real < 0) for root, _ in roots):
                return POSITIVE if polynomial(1) > 0 else NEGATIVE
    return ANY


_FUNCTIONS: dict[type, Callable[..., arb]] = {
    sympy.Add: lambda *terms: reduce(add, terms),
    sympy.Mul: lambda *factors: reduce(mul, factors),
    sympy.Pow: lambda base, exponent: (exponent * base.log()).exp(),
    sympy.Abs: abs,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.sin: arb.sin,
    sympy.cos: arb.cos,
    sympy.gamma: arb.gamma,
    sympy.factorial: lambda x: (x + 1).gamma(),
    sympy.atan: arb.atan,
    sympy.erf: arb.erf,
    InverseErf: arb.erfinv,
    Enclosed: lambda lower, upper, _: lower.union(upper),
}


@lru_cache(maxsize=4096)
def constant_sign(constant: Expr, digits: int = 30) -> int | None:
    """The sign of a constant, such as 1 for π − 3. None where its enclosure to so many digits holds zero."""
    if constant.is_Rational:
        return int(constant.p > 0) - int(constant.p < 0)
    with ctx.workdps(digits):
        try:
            enclosure = function_of(constant, (), arb)(())
        except KeyError:  # a function without intervals
            return None
    if not enclosure.is_finite():
        return None
    return 1 if enclosure > 0 else -1 if enclosure < 0 else None


def function_of(term: Expr, leaves: tuple[Expr, ...], kind: type) -> Callable[[Sequence[Any]], Any]:
    """From the leaves' values to the term's, in balls or, if it is arithmetic, in fractions.

    A ball is not finite outside a function's domain.
    """
    if term in leaves:
        return itemgetter(leaves.index(term))
    if term.is_Rational or term in (sympy.pi, sympy.E):
        constant = kind(term.p) / term.q if term.is_Rational else arb.pi() if term == sympy.pi else arb.const_e()
        return lambda row: constant
    function, parts = _FUNCTIONS[term.func], [function_of(part, leaves, kind) for part in term.args]
    if term.is_Pow and term.exp.is_Integer:
        power = int(term.exp)
        return lambda row: _whole_power(parts[0](row), power)
    return lambda row: function(*(part(row) for part in parts))


def _whole_power(base: Any, power: int) -> Any:
    """Arb's own gives nothing finite for a ball that holds zero."""
    if power > 0 and isinstance(base, arb) and base.is_finite() and base.contains(0):
        return arb(0, abs(base).upper() ** power)
    return base**power
