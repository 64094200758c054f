"""The sign of a constant, by interval arithmetic."""

from collections.abc import Callable
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy
from mpmath import iv
from sympy import Expr

_FUNCTIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(add, terms),
    sympy.Mul: lambda *factors: reduce(mul, factors),
    sympy.exp: iv.exp,
    sympy.log: iv.log,
    sympy.sin: iv.sin,
    sympy.cos: iv.cos,
    sympy.Abs: abs,
}


@lru_cache(maxsize=4096)
def constant_sign(constant: Expr) -> int | None:
    """-1, 0 or 1, or None where the enclosure still holds zero at the highest precision."""
    if constant.is_Rational:
        return int(sympy.sign(constant))
    for iv.dps in (30, 300, 1500):
        try:
            enclosure = _enclose(constant)
            if not isinstance(enclosure, iv.mpf):
                return None
        except (KeyError, ValueError, ZeroDivisionError):
            return None
        if 0 not in enclosure:
            return 1 if enclosure.a > 0 else -1
    return None


def _enclose(constant: Expr) -> Any:
    if constant.is_Rational:
        return iv.mpf(constant.p) / constant.q
    if constant in (sympy.pi, sympy.E):
        return +(iv.pi if constant == sympy.pi else iv.e)
    if constant.is_Pow:
        base, power = constant.args
        return _enclose(base) ** int(power) if power.is_Integer else iv.exp(_enclose(power) * iv.log(_enclose(base)))
    return _FUNCTIONS[constant.func](*map(_enclose, constant.args))
