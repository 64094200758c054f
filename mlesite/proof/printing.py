"""SymPy's values as an author would write them."""

import re
import unicodedata

import sympy
from sympy import Expr, Symbol
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from mlesite.proof.facts import ANY, RELATION_OF, Fact
from mlesite.proof.region import Region
from mlesite.proof.symbols import Element, Total
from mlesite.tex.atoms import BAR, HAT, TILDE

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


class _Latex(LatexPrinter):  # type: ignore[misc]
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
    def _print_Symbol(self, symbol: Symbol) -> str:
        return _plain_name(symbol)

    def _print_Function(self, value: Expr) -> str:
        parts = [self._print(part) for part in value.args]
        if isinstance(value, Element | Total):
            return "_".join(parts) if isinstance(value, Element) else f"∑{parts[0]}"
        return str(super()._print_Function(value))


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
    fact = when[-1]
    top = sympy.numer(sympy.together(fact.value))
    value = (
        top
        if region.signs(top) == region.signs(fact.value) and len(fact.signs) == 1 and 0 in fact.signs
        else fact.value
    )
    value = -value if 0 in fact.signs and value.could_extract_minus_sign() else value
    others = (region.signs(value) if value == top or value == -top else ANY) - fact.signs
    return "That case must be ruled out. " + given_hint(f"{as_latex(value)} {RELATION_OF.get(others, '≠')} 0")
