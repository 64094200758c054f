"""SymPy's values as an author would write them."""

import re
import unicodedata

import sympy
from sympy import Expr, Symbol
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from mlesite.notation.atoms import BAR, HAT, TILDE
from mlesite.proof.signs.algebra import factors
from mlesite.proof.signs.facts import ANY, NONPOSITIVE, RELATION_OF, ZERO, Fact
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import Element, Total

_ACCENTS = {HAT: r"\hat", BAR: r"\bar", TILDE: r"\tilde"}
_SIGNS = {"≠": r"\ne", "≤": r"\le", "≥": r"\ge", "·": r"\cdot", "−": "-"}
_LONGEST_EXACT = 10**12


def _plain_name(symbol: Symbol) -> str:
    return str(symbol.name.partition("#")[0].rstrip("_"))


def tex_name(name: str) -> str:
    if name[-1] in _ACCENTS:
        return f"{_ACCENTS[name[-1]]}{{{tex_name(name[:-1])}}}"
    words = unicodedata.name(name).split() if len(name) == 1 else []
    if words[:3] == ["GREEK", "SMALL", "LETTER"] and len(words) == 4:
        return "\\" + words[3].lower().replace("lamda", "lambda")
    return r"\ell" if name == "ℓ" else name


def _gains_first(value: Expr) -> list[Expr]:
    return sorted(value.as_ordered_terms(), key=lambda term: bool(term.could_extract_minus_sign()))


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, value: Expr, order: None = None) -> list[Expr]:
        return _gains_first(value)

    def _print_Symbol(self, symbol: Symbol, style: str = "plain") -> str:
        return tex_name(_plain_name(symbol))

    def _print_Function(self, value: Expr, exp: str | None = None) -> str:
        parts = [self._print(part) for part in value.args]
        if isinstance(value, Element):
            return f"{parts[0]}_{{{parts[1]}}}" + (f"^{{{exp}}}" if exp else "")
        if isinstance(value, Total):
            total = rf"\left(\sum_{{i={parts[1]}}}^{{{parts[2]}}} {parts[0]}\right)"
            return total + (f"^{{{exp}}}" if exp else "")
        return str(super()._print_Function(value, exp))


class _Text(StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, value: Expr, order: None = None) -> list[Expr]:
        return _gains_first(value)

    def _print_Symbol(self, symbol: Symbol) -> str:
        return _plain_name(symbol)

    def _print_Function(self, value: Expr) -> str:
        parts = [self._print(part) for part in value.args]
        if isinstance(value, Element | Total):
            return "_".join(parts) if isinstance(value, Element) else f"∑{parts[0]}"
        return str(super()._print_Function(value))


def tidy(value: Expr, region: Region) -> Expr:
    """The shorter of one product, and one term for each denominator or logarithm, with brackets that are positive."""
    if value.is_number:
        return value if all(map(_is_short_fraction, value.atoms(sympy.Rational))) else value.evalf(6)
    value = region.normal(value)
    groups: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(value):
        shared = sympy.denom(term) ** -1 * sympy.Mul(*(f for f in sympy.Mul.make_args(term) if f.func == sympy.log))
        groups[shared] = groups.get(shared, 0) + term
    termwise = sympy.Add(*(_oriented(group, region) for group in groups.values()))
    return min((termwise, _oriented(value, region)), key=lambda form: len(as_text(form)))


def _oriented(value: Expr, region: Region) -> Expr:
    parts = []
    for base, power in factors(value):
        turned = base.is_Add and region.signs(base) <= NONPOSITIVE
        parts += [(-1) ** (power % 2), (-base) ** power] if turned else [base**power]
    return sympy.powsimp(sympy.Mul(*parts), combine="exp")


def as_latex(value: Expr) -> str:
    return str(_Latex().doprint(value))


def as_text(value: Expr) -> str:
    if value.is_number and value.is_finite and not _is_short_fraction(value):
        return f"about {value.evalf(8)}".replace("-", "−")
    return str(_Text().doprint(value)).replace("**", "^").replace("*", "·").replace("-", "−").replace("oo", "∞")


def _is_short_fraction(value: Expr) -> bool:
    return bool(value.is_Rational and max(abs(value.p), value.q) < _LONGEST_EXACT)


def given_hint(condition: str) -> str:
    marks = re.findall(f".[{''.join(_ACCENTS)}]?", condition)
    spelt = (_SIGNS.get(mark) or tex_name(mark) for mark in marks)
    condition = " ".join("".join(tex + " " * (len(tex) > 1) for tex in spelt).split())
    return f"If you mean to assume it, say so: ${condition}${{.given}}."


def unless(when: tuple[Fact, ...], region: Region) -> str:
    """A hint that names the given which would rule a case out."""
    if not when:
        return "Claim something else, or mark a deliberate mistake {.wrong}."
    value, signs = when[-1].value, when[-1].signs
    if signs == ZERO:  # so the numerator alone says it, either way round
        value = sympy.numer(sympy.together(value))
        value = -value if region.signs(value) <= NONPOSITIVE else value
    others = RELATION_OF.get(region.signs(value) - signs, RELATION_OF[ANY - signs])
    return "That case must be ruled out. " + given_hint(f"{as_latex(value)} {others} 0")
