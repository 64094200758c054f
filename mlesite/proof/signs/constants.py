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
    sympy.erf: lambda x: _erf(x),
}
_LARGEST_ERF_ARGUMENT = 6


@lru_cache(maxsize=4096)
def constant_sign(constant: Expr, digits: int = 30) -> int | None:
    """-1, 0 or 1, or None where the enclosure holds zero."""
    if constant.is_Rational:
        return int(sympy.sign(constant))
    iv.dps = digits
    try:
        enclosure = _enclose(constant)
    except (KeyError, ValueError, ZeroDivisionError):
        return None
    if not isinstance(enclosure, iv.mpf) or 0 in enclosure:
        return None
    return 1 if enclosure.a > 0 else -1


def _erf(x: Any) -> Any:
    """Once its terms shrink, the alternating series is within one term of its sum."""
    if abs(x).b > _LARGEST_ERF_ARGUMENT:
        return iv.mpf([-1, 1])
    total, power, steps = iv.mpf(0), x, 4 * _LARGEST_ERF_ARGUMENT**2
    for step in range(steps):
        total, power = total + power / (2 * step + 1), -power * x * x / (step + 1)
    return (total + iv.mpf([-1, 1]) * abs(power)) * 2 / iv.sqrt(iv.pi)


def _enclose(constant: Expr) -> Any:
    if constant.is_Rational:
        return iv.mpf(constant.p) / constant.q
    if constant in (sympy.pi, sympy.E):
        return +(iv.pi if constant == sympy.pi else iv.e)
    if constant.is_Pow:
        base, power = constant.args
        return _enclose(base) ** int(power) if power.is_Integer else iv.exp(_enclose(power) * iv.log(_enclose(base)))
    return _FUNCTIONS[constant.func](*map(_enclose, constant.args))
