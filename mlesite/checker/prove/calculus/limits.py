"""Continuity, and limits by how fast each part grows. SymPy's own limits take the generic case of a parameter."""

from collections.abc import Iterator
from functools import cmp_to_key

import sympy
from sympy import Add, Expr, Mul, S, Symbol

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.signs.algebra import factored, is_zero, multiply_out
from mlesite.checker.prove.signs.facts import (
    FALSE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Condition,
    Fact,
    all_of,
    any_of,
)
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import Auxiliary, Opaque

_LARGE = Auxiliary.labelled("large", positive=True)
_EFFORT = 8  # how many cancellations may stand inside one another
_SLOW_SCALES = {sympy.log(_LARGE): 1, sympy.log(sympy.log(_LARGE)): 2, S.One: 3}  # all slower than any power
_AT_INFINITY = {sympy.erf: S.One, sympy.atan: sympy.pi / 2}


def value_towards(value: Expr, variable: Symbol, end: Expr, side: int, region: Region) -> Expr:
    """The limit from above (side 1) or below (side -1). The value must be defined on that side, near the end."""
    if not end.is_infinite and is_continuous(value, region & Fact(variable - end, ZERO)):
        return value.xreplace({variable: end})
    near = -side * _LARGE if end.is_infinite else end + side / _LARGE
    return limit_of(value.xreplace({variable: near}), _LARGE, region)


def limit_of(value: Expr, growing: Symbol, region: Region) -> Expr:
    """The limit as a symbol grows without bound: e^a for (1 + a/n)^n. It may be ±∞, or raise Undecided."""
    analysis = _Analysis(region)
    return analysis.limit(analysis.growth(value.xreplace({growing: _LARGE}), _EFFORT))


def eventual_sign(value: Expr, growing: Symbol, region: Region) -> int:
    """The sign, 1 or −1, that a value has once the symbol is large enough: 1 for n − 100. Or raises Undecided."""
    analysis = _Analysis(region)
    return analysis.definite(analysis.growth(value.xreplace({growing: _LARGE}), _EFFORT).coefficient)


class _Growth(Frozen):
    """A value over exp(exponent) tends to the coefficient, or follows it if that is bounded but swings, as sin does.

    The exponent is a sum of multiples of log log u, log u and positive powers of u.
    """

    coefficient: Expr
    exponent: Expr = S.Zero


class _Analysis(Frozen):
    region: Region

    def sign(self, value: Expr) -> int:
        signs = self.region.signs(value) if not value.has(_LARGE) else frozenset()
        if len(signs) != 1:
            raise Undecided(Obstacle.NO_LIMIT)
        return min(signs)

    def definite(self, value: Expr) -> int:
        if sign := self.sign(value):
            return sign
        raise Undecided(Obstacle.NO_LIMIT)

    def limit(self, growth: _Growth) -> Expr:
        trend = self.trend(growth.exponent)
        if trend > 0:
            return self.definite(growth.coefficient) * S.Infinity
        if trend == 0 and growth.coefficient.has(_LARGE):
            raise Undecided(Obstacle.NO_LIMIT)
        return S.Zero if trend else growth.coefficient

    def trend(self, exponent: Expr) -> int:
        """1 if it goes to ∞, -1 if to −∞, and 0 if it is zero."""
        multiples: dict[Expr, Expr] = {}
        for term in Add.make_args(multiply_out(exponent)):
            multiple, scale = term.as_independent(_LARGE, as_Add=False)
            multiples[scale] = multiples.get(scale, S.Zero) + multiple
        signs = (self.sign(multiples[scale]) for scale in sorted(multiples, key=cmp_to_key(self.compare_scales)))
        return next(filter(None, signs), 0)

    def compare_exponents(self, first: Expr, second: Expr) -> int:
        return self.trend(first - second)

    def compare_scales(self, first: Expr, second: Expr) -> int:
        """The faster comes first."""
        if first in _SLOW_SCALES or second in _SLOW_SCALES:
            return _SLOW_SCALES.get(first, 0) - _SLOW_SCALES.get(second, 0)
        return self.definite(second.as_base_exp()[1] - first.as_base_exp()[1])

    def growth(self, value: Expr, effort: int) -> _Growth:
        if not value.has(_LARGE):
            return _Growth(value)
        if value == _LARGE:
            return _Growth(S.One, sympy.log(_LARGE))
        if value == sympy.log(_LARGE):
            return _Growth(S.One, sympy.log(value))
        if not effort or isinstance(value, Opaque) or value == sympy.log(sympy.log(_LARGE)):
            raise Undecided(Obstacle.NO_LIMIT)
        if value.is_Add:
            return self.sum(value, effort)
        if value.is_Mul:
            parts = [self.growth(part, effort) for part in value.args]
            return _Growth(Mul(*(part.coefficient for part in parts)), Add(*(part.exponent for part in parts)))
        if value.is_Pow or isinstance(value, sympy.exp):
            base, exponent = value.as_base_exp()
            return self.power(base, exponent, effort)
        inner = self.growth(value.args[0], effort)
        if isinstance(value, sympy.Abs):
            return _Growth(abs(inner.coefficient), inner.exponent)
        if isinstance(value, sympy.log):
            return self.logarithm(value.args[0], inner, effort)
        return self.function(value, self.limit(inner), effort)

    def sum(self, value: Expr, effort: int) -> _Growth:
        parts = [self.growth(part, effort) for part in value.args]
        top = max((part.exponent for part in parts), key=cmp_to_key(self.compare_exponents))
        coefficient = Add(*(part.coefficient for part in parts if self.trend(part.exponent - top) == 0))
        if coefficient.has(_LARGE) or not self.region.proves(Fact(coefficient, ZERO)):
            return _Growth(coefficient, top)
        if is_zero(value):
            return _Growth(S.Zero)
        product = factored(value)
        if product.is_Mul and sum(part.has(_LARGE) for part in product.args) > 1:
            return self.growth(product, effort - 1)
        rest = self.vanishing(multiply_out(value * sympy.exp(-top)), effort)
        return _Growth(rest.coefficient, rest.exponent + top)

    def vanishing(self, value: Expr, effort: int) -> _Growth:
        """What tends to 0 is the integral of its slope from ∞, and c·exp(E) integrates to about c·exp(E)/(E′ + 1/u)."""
        slope = self.growth(value.diff(_LARGE), effort - 1)
        rate = self.growth(multiply_out(slope.exponent.diff(_LARGE) + 1 / _LARGE), effort - 1)
        self.definite(slope.coefficient * rate.coefficient)
        if self.trend(rate.exponent + sympy.log(_LARGE)) < 0:
            raise Undecided(Obstacle.NO_LIMIT)
        return _Growth(slope.coefficient / rate.coefficient, slope.exponent - rate.exponent)

    def power(self, base: Expr, exponent: Expr, effort: int) -> _Growth:
        inner = self.growth(base, effort)
        needs = NONZERO if exponent.is_Integer else POSITIVE
        is_polynomial = exponent.is_Integer and exponent > 0
        if not is_polynomial and (inner.coefficient.has(_LARGE) or not self.region.signs(inner.coefficient) <= needs):
            raise Undecided(Obstacle.NO_LIMIT)
        if exponent.has(_LARGE):
            return self.exponential(multiply_out(exponent * sympy.log(base)), effort)
        return _Growth(inner.coefficient**exponent, inner.exponent * exponent)

    def exponential(self, argument: Expr, effort: int) -> _Growth:
        """Its unbounded terms are peeled off one by one, until what is left has a limit."""
        leading = self.growth(argument, effort)
        if self.trend(leading.exponent) <= 0:
            return _Growth(sympy.exp(self.limit(leading)))
        order = multiply_out(leading.exponent / sympy.log(_LARGE))
        scale = sympy.log(_LARGE) if leading.exponent == sympy.log(sympy.log(_LARGE)) else _LARGE**order
        if leading.coefficient.has(_LARGE) or (order.has(_LARGE) and scale != sympy.log(_LARGE)) or not effort:
            raise Undecided(Obstacle.NO_LIMIT)
        rest = self.exponential(multiply_out(argument - leading.coefficient * scale), effort - 1)
        return _Growth(rest.coefficient, rest.exponent + leading.coefficient * scale)

    def logarithm(self, argument: Expr, inner: _Growth, effort: int) -> _Growth:
        if self.definite(inner.coefficient) < 0:
            raise Undecided(Obstacle.NO_LIMIT)
        if self.trend(inner.exponent):
            return self.growth(inner.exponent, effort - 1)
        if self.region.proves(Fact(inner.coefficient - 1, ZERO)):
            return self.growth(argument - 1, effort - 1)
        return _Growth(sympy.log(inner.coefficient))

    def function(self, value: Expr, inside: Expr, effort: int) -> _Growth:
        if inside.is_infinite and isinstance(value, sympy.sin | sympy.cos):
            return _Growth(value)
        if inside.is_infinite and value.func in _AT_INFINITY:
            return _Growth(sympy.sign(inside) * _AT_INFINITY[value.func])
        there = value.func(inside) if len(value.args) == 1 and not inside.is_infinite else S.NaN
        if not is_continuous(there, self.region):
            raise Undecided(Obstacle.NO_LIMIT)
        return self.vanishing(value, effort) if there == 0 else _Growth(there)


_EVERYWHERE = (sympy.Add, sympy.Mul, sympy.exp, sympy.sin, sympy.cos, sympy.erf, sympy.atan, sympy.Abs)


def is_continuous(value: Expr, region: Region) -> bool:
    """Whether a value is proved to be real and continuous throughout the region."""
    return all(map(region.proves, continuity(value)))


def continuity(value: Expr) -> Iterator[Condition]:
    """The conditions under which a value is real and continuous, innermost first: log(x) gives [x > 0]."""
    if isinstance(value, Opaque) or value.is_Symbol or value.is_Rational or value in (sympy.pi, sympy.E):
        return
    for part in value.args:
        yield from continuity(part)
    if isinstance(value, sympy.log):
        yield Fact(value.args[0], POSITIVE)
    elif value.is_Pow and value.exp.is_Integer:
        yield from () if value.exp > 0 else (Fact(value.base, NONZERO),)
    elif value.is_Pow:
        yield any_of(Fact(value.base, POSITIVE), all_of(Fact(value.base, NONNEGATIVE), Fact(value.exp, POSITIVE)))
    elif isinstance(value, sympy.gamma | sympy.factorial):
        yield Fact(value.args[0] + int(isinstance(value, sympy.factorial)), POSITIVE)
    elif isinstance(value, sympy.erfinv):
        yield Fact(1 - value.args[0] ** 2, POSITIVE)
    elif not isinstance(value, _EVERYWHERE):
        yield FALSE
