"""A figure's values as plain data."""

from itertools import product

import sympy
from sympy import Expr

from mlesite.checker.prove.models.expressions import Writer
from mlesite.checker.prove.models.long_sums import TableEntry
from mlesite.checker.prove.models.plotting import NO_VALUE, Greater, HasSign, Lesser, Where
from mlesite.checker.prove.signs import symbols
from mlesite.values.likelihood import Expression


class _Tail(symbols.Opaque):
    """erfc, which SymPy would turn back into 2 − erfc for a negative argument."""


_OPERATORS = {
    **{Where: "if", HasSign: "is", Lesser: "min", Greater: "max", sympy.Min: "min", sympy.Max: "max"},
    **{sympy.sign: "sign", sympy.sin: "sin", sympy.cos: "cos", sympy.atan: "atan", sympy.erf: "erf", _Tail: "erfc"},
    TableEntry: "entry",
}
_GATHERERS = {sympy.Sum: "sum", sympy.Integral: "integral"}
_LONGEST_EXACT = 10**15


class FigureWriter(Writer):
    def __init__(self) -> None:
        undefined = dict.fromkeys((NO_VALUE, sympy.nan, sympy.zoo, sympy.I), "nan")
        super().__init__(undefined | {sympy.oo: "inf", -sympy.oo: "-inf"}, _OPERATORS)

    def write(self, value: Expr) -> Expression:
        if value.is_Dummy:
            return self.leaves.setdefault(value, f"v{len(self.leaves)}")
        if value.is_Symbol and value != NO_VALUE:
            return str(value.name)
        if isinstance(value, symbols.Enclosed):
            return self._long(sum(value.args[:2]) / 2)
        if value.is_Rational and max(abs(value.p), value.q) > _LONGEST_EXACT:
            return self._long(value)
        if value.is_Add and (by_tails := _by_tails(value)) is not None:
            return self.write(by_tails)
        if value.func in _GATHERERS:
            return self._gathered(value)
        if isinstance(value, sympy.gamma):
            return ["!", self.write(value.args[0] - 1)]
        if isinstance(value, sympy.erfinv) and value.is_number:
            return str(value.evalf(17))
        return super().write(value)

    def _long(self, value: Expr) -> Expression:
        """A power of ten is kept apart, since it may be beyond the reach of a float."""
        digits, _, exponent = str(value.evalf(17)).partition("e")
        return ["*", digits, ["^", "10", str(int(exponent))]] if exponent else digits

    def _gathered(self, value: Expr) -> Expression:
        written = self.write(value.function)
        for limits in value.limits:
            written = [_GATHERERS[value.func], *map(self.write, limits), written]
        return written


def _by_tails(total: Expr) -> Expr | None:
    """A sum in which erf cancels a constant far out, as in 1 − Φ(8), written with the tail that is left. Else None."""
    terms = [term.as_coeff_Mul() for term in total.args]
    erfs = [part for _, part in terms if isinstance(part, sympy.erf)]
    constant, written = total.as_coeff_Add()[0], None
    for sides in product((1, -1), repeat=len(erfs)) if 0 < len(erfs) <= 2 else ():
        outwards = {erf: side * erf.args[0] for erf, side in zip(erfs, sides, strict=True)}
        tails = {erf: side * (1 - _Tail(outwards[erf])) for erf, side in zip(erfs, sides, strict=True)}
        form = sympy.Add(*(weight * tails.get(part, part) for weight, part in terms))
        if (left := form.as_coeff_Add()[0]) == 0 or abs(left) < abs(constant):
            written = form if written is None else Where(HasSign(sympy.Add(*outwards.values()), 1), form, written)
    return written
