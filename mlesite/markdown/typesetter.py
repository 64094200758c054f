"""A page's macros and equation numbers."""

import re
from collections import ChainMap
from collections.abc import Iterable
from itertools import count

from mlesite.cache.store import remembered
from mlesite.markdown.pieces import MathSpan
from mlesite.typeset.convert import convert, prepare
from mlesite.typeset.decimals import decimal_sign, require_clear_numerals, with_decimal_commas
from mlesite.typeset.macros import Macro
from mlesite.typeset.rows import Numbered, number
from mlesite.typeset.tokens import TexError, Token
from mlesite.values.problems import Problem
from mlesite.values.source import Source

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)


def anchor_of(label: str) -> str:
    return label if label.endswith(".html") else "-".join(label.split())


@remembered
def _on_its_own(tex: str, display: bool) -> str:
    """The MathML of a sound formula with no number, macro or reference, as most are. Empty for any other."""
    macros: dict[str, Macro] = {}
    counter = map(str, count())
    try:
        numbered = number(prepare(tex, macros), None, counter)
        mathml = convert(numbered.tokens, {}, display)
    except TexError:
        return ""
    return "" if macros or numbered.number or numbered.labels or next(counter) != "0" else mathml


def is_sound(definition: str) -> bool:
    """Whether it defines a macro, as a Typesetter needs of the site's."""
    try:
        prepare(definition, macros := dict[str, Macro]())
    except TexError:
        return False
    return bool(macros)


class Typesetter:
    """Reports LaTeX errors at their place in the source. `macros` are the site's definitions, known to be sound."""

    def __init__(
        self, source: Source, language: str, macros: Iterable[str], problems: list[Problem], prefix: str = ""
    ) -> None:
        self.source, self.problems = source, problems
        self.decimal_sign = decimal_sign(language)
        self.macros: dict[str, Macro] = {}
        self.numbers: dict[str, str] = {}
        self.names: dict[str, str] = {}  # what a reference to a block or a heading prints
        self.counter = (f"{prefix}{number}" for number in count(1))
        for definition in macros:
            prepare(definition, self.macros)

    def number(self, span: MathSpan) -> Numbered | None:
        needs_page = span.marking.label or not self.macros.keys().isdisjoint(_COMMAND.findall(span.tex))
        if not needs_page and (mathml := _on_its_own(span.tex, span.display)):
            return Numbered((), "", (), mathml)
        try:
            label = Token(span.marking.label, len(span.tex)) if span.marking.label else None
            numbered = number(prepare(span.tex, self.macros), label, self.counter)
        except TexError as error:
            self._report(span, error)
            return None
        if numbered.number and not span.display:
            self._report(span, TexError(0, "only a display formula can have a number", "put it between $$ and $$"))
        for name, printed in numbered.labels:
            if name.text in self.numbers or not name.text:
                message = f'the label "{name.text}" is empty or in use'
                self._report(span, TexError(name.offset, message, "choose another"))
            self.numbers.setdefault(name.text, printed)
        return numbered

    def mathml(self, span: MathSpan, numbered: Numbered | None) -> str:
        """Nothing if the formula is broken or prints nothing."""
        try:
            known = ChainMap(self.numbers, self.names)
            mathml = (numbered.mathml or convert(numbered.tokens, known, span.display)) if numbered else ""
        except TexError as error:
            self._report(span, error)
            return ""
        return with_decimal_commas(mathml) if self.decimal_sign == "comma" else mathml

    def has_clear_numerals(self, span: MathSpan, mathml: str) -> bool:
        try:
            require_clear_numerals(mathml, span.tex, self.decimal_sign)
        except TexError as error:
            self._report(span, error)
            return False
        return True

    def typeset(self, span: MathSpan) -> str:
        """The MathML of a formula that stands outside the running text. Nothing if it is broken."""
        mathml = self.mathml(span, self.number(span))
        return mathml if self.has_clear_numerals(span, mathml) else ""

    def _report(self, span: MathSpan, error: TexError) -> None:
        self.problems.append(self.source.problem(span.offset + error.offset, error.message, error.hint))
