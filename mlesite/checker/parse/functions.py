"""The functions that need no definition: how each is printed, and how the second opinion computes it.

To add one, give it a record here and another, with its domain, in prove/translate/functions.py.
"""

from collections.abc import Callable
from typing import Any

from mlesite.checker.parse.frozen import Frozen


class Function(Frozen):
    tex: str  # with # for each argument
    spellings: tuple[str, ...]  # none if it has a syntax of its own, as |x| has
    numeric: Callable[..., Any]  # of mpmath's context and the arguments; outside the domain it fails or is not real

    @property
    def arity(self) -> int:
        return self.tex.count("#")


def _factorial(mp: Any, n: Any) -> Any:
    return mp.factorial(n) if mp.isint(n) else mp.nan


def _binomial(mp: Any, n: Any, k: Any) -> Any:
    return mp.binomial(n, k) if mp.isint(n) and mp.isint(k) and min(n, k) >= 0 else mp.nan


FUNCTIONS = {
    "abs": Function(r"\left|#\right|", (), lambda mp, x: abs(x)),
    "factorial": Function("#!", (), _factorial),
    "binomial": Function(r"\binom{#}{#}", (), _binomial),
    "log": Function(r"\log(#)", ("log", "ln"), lambda mp, x: mp.log(x)),
    "exp": Function(r"\exp(#)", ("exp",), lambda mp, x: mp.exp(x)),
    "sin": Function(r"\sin(#)", ("sin",), lambda mp, x: mp.sin(x)),
    "cos": Function(r"\cos(#)", ("cos",), lambda mp, x: mp.cos(x)),
    "tan": Function(r"\tan(#)", ("tan",), lambda mp, x: mp.tan(x)),
    "arctan": Function(r"\arctan(#)", ("arctan",), lambda mp, x: mp.atan(x)),
    "sinh": Function(r"\sinh(#)", ("sinh",), lambda mp, x: mp.sinh(x)),
    "cosh": Function(r"\cosh(#)", ("cosh",), lambda mp, x: mp.cosh(x)),
    "tanh": Function(r"\tanh(#)", ("tanh",), lambda mp, x: mp.tanh(x)),
    "logit": Function(r"\operatorname{logit}(#)", ("logit",), lambda mp, p: mp.log(p / (1 - p))),
    "erf": Function(r"\operatorname{erf}(#)", ("erf",), lambda mp, x: mp.erf(x)),
    "normal cdf": Function("Φ(#)", ("Φ",), lambda mp, x: mp.ncdf(x)),
    "normal quantile": Function("Φ^{-1}(#)", (), lambda mp, p: mp.sqrt(2) * mp.erfinv(2 * p - 1)),
    "gamma": Function("Γ(#)", ("Γ",), lambda mp, x: mp.gamma(x)),
    "beta": Function(r"\mathrm{B}(#, #)", ("B",), lambda mp, a, b: mp.beta(a, b)),
    "max": Function(r"\max(#, #)", (), lambda mp, a, b: max(a, b)),
    "min": Function(r"\min(#, #)", (), lambda mp, a, b: min(a, b)),
}
BY_SPELLING = {spelling: name for name, function in FUNCTIONS.items() for spelling in function.spellings}
WORDS = frozenset(spelling for spelling in BY_SPELLING if len(spelling) > 1)
