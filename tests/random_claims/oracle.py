"""Random formulas, each with a numeric evaluator that shares no code with the checker."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from mpmath import mp, mpf

DIGITS = 60
TOLERANCE = mpf(10) ** -30


class NoValue(Exception):
    pass


@dataclass(frozen=True)
class Term:
    tex: str
    value: Callable[[dict], mpf]


def number(fraction):
    fraction = Fraction(fraction)
    tex = str(fraction) if fraction.denominator == 1 else rf"\frac{{{fraction.numerator}}}{{{fraction.denominator}}}"
    return Term(tex, lambda at: mpf(fraction.numerator) / fraction.denominator)


def letter(name):
    return Term(name, lambda at: at[name])


def _checked(allowed, result):
    if not allowed:
        raise NoValue
    return result()


def _snapped(value):
    """Rounding error must not turn a zero into a tiny number of either sign."""
    return mpf(0) if abs(value) < TOLERANCE**1.5 else value


def _operation(template, function):
    def build(*terms):
        tex = template
        for position, term in enumerate(terms):
            tex = tex.replace(f"#{position}", term.tex)
        return Term(tex, lambda at: _snapped(function(*(term.value(at) for term in terms))))

    return build


add = _operation("(#0 + #1)", lambda a, b: a + b)
subtract = _operation("(#0 - #1)", lambda a, b: a - b)
multiply = _operation(r"(#0 \cdot #1)", lambda a, b: a * b)
divide = _operation(r"\frac{#0}{#1}", lambda a, b: _checked(b != 0, lambda: a / b))
square = _operation("((#0) ^2)", lambda a: a * a)
root = _operation(r"\sqrt{#0}", lambda a: _checked(a >= 0, lambda: mp.sqrt(a)))
log = _operation(r"(\log(#0))", lambda a: _checked(a > 0, lambda: mp.log(a)))
exp = _operation(r"(\exp(#0))", mp.exp)
size = _operation("(|(#0)|)", abs)
power = _operation(
    "((#0)^{1 \\cdot #1})",
    lambda a, b: _checked(
        a > 0 or (a == 0 and b >= 0) or (a < 0 and b == int(b)), lambda: a ** (b if a >= 0 else int(b))
    ),
)


def over_data(command, combine, term):
    return Term(
        rf"({command}_{{i=1}}^n {term.tex})", lambda at: combine(term.value(at | {"x_i": x}) for x in at["data"])
    )


def total(term):
    return over_data(r"\sum", mp.fsum, term)


def product(term):
    return over_data(r"\prod", mp.fprod, term)


def known(tex, value):
    """Something whose value is a formula in the letters, or None where it has none."""

    def checked(at):
        found = value(**{name: at[name] for name in ("a", "p") if name in at})
        return _checked(found is not None, lambda: _snapped(mpf(found)))

    return Term(tex, checked)


def slope(term):
    def value(at):
        term.value(at)
        return _snapped(mp.diff(lambda p: term.value(at | {"p": p}), at["p"], h=mpf(10) ** -20, addprec=200))

    return Term(rf"(\frac{{d}}{{dp}} ({term.tex}))", value)


def holds(left, relation, right, at):
    """Whether both sides have values at the point, and stand in the relation."""
    with mp.workdps(DIGITS):
        at = {name: [_real(x) for x in value] if name == "data" else _real(value) for name, value in at.items()}
        try:
            a, b = left.value(at), right.value(at)
        except NoValue:
            return None
        sign = 0 if abs(a - b) <= TOLERANCE * (1 + abs(a)) else 1 if a > b else -1
    return sign in {"=": (0,), "<": (-1,), ">": (1,), r"\le": (-1, 0), r"\ge": (0, 1), r"\ne": (-1, 1)}[relation]


def _real(fraction):
    return mpf(fraction.numerator) / fraction.denominator
