"""A page's formulas: typeset, numbered, and each with the claim that it makes."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from mlesite.markdown.reach import Marked, Position, contexts
from mlesite.markdown.spans import Span
from mlesite.notation.relations import is_claim
from mlesite.typeset.convert import convert, prepare, reference
from mlesite.typeset.macros import Macro
from mlesite.typeset.numbering import Numbered, number
from mlesite.typeset.tokens import TexError, Token
from mlesite.values.claims import Claim, Context
from mlesite.values.lesson import Formula
from mlesite.values.problems import Problem
from mlesite.values.source import Source

_REFERENCE = re.compile(r"\s*(\\(?:eq)?ref)\s*\{([^{}]*)\}\s*")


class Reference(NamedTuple):
    anchor: str
    text: str


class Typesetter:
    """Holds one page's macros and equation numbers, and reports its LaTeX errors."""

    def __init__(self, source: Source, problems: list[Problem]) -> None:
        self.source, self.problems = source, problems
        self.macros: dict[str, Macro] = {}
        self.numbers: dict[str, str] = {}
        self.counter = count(1)

    def number(self, span: Span) -> Numbered | None:
        try:
            label = Token(span.marking.label, len(span.tex)) if span.marking.label else None
            numbered = number(prepare(span.tex, self.macros), label, self.counter)
            if numbered.number and not span.display:
                raise TexError(0, "only a display formula can have a number", "put it between $$ and $$")
            for name, printed in numbered.labels:
                if name.text in self.numbers or not name.text:
                    raise TexError(name.offset, f'the label "{name.text}" is empty or in use', "choose another")
                self.numbers[name.text] = printed
        except TexError as error:
            self._report(span, error)
            return None
        return numbered

    def mathml(self, span: Span, numbered: Numbered | None) -> str:
        """Nothing if the formula is broken or prints nothing."""
        try:
            return convert(numbered.tokens, self.numbers, span.display) if numbered else ""
        except TexError as error:
            self._report(span, error)
            return ""

    def unprinted(self, tex: str, offset: int) -> str:
        span = Span(offset, offset, tex, offset)
        return self.mathml(span, self.number(span))

    def reference(self, span: Span) -> Reference | None:
        """The link that a formula stands for, if it is a reference and nothing else."""
        found = _REFERENCE.fullmatch(span.tex)
        if not found or (label := found[2].strip()) not in self.numbers:
            return None
        return Reference(_anchor(label), reference(found[1], label, self.numbers, 0))

    def _report(self, span: Span, error: TexError) -> None:
        self.problems.append(self.source.problem(span.offset + error.offset, error.message, error.hint))


def read_formulas(
    spans: Sequence[Span], positions: Mapping[int, Position], typesetter: Typesetter, verify: bool
) -> tuple[dict[int, Formula | Reference], tuple[str, ...]]:
    """What each span prints, by its index, and the MathML of the page's definitions."""
    source = typesetter.source
    numbering = [typesetter.number(span) for span in spans]
    references = {index: found for index, span in enumerate(spans) if (found := typesetter.reference(span))}
    typeset: dict[int, tuple[Numbered, str]] = {}
    statements: dict[int, Marked] = {}
    for index, (span, numbered) in enumerate(zip(spans, numbering, strict=True)):
        if index not in positions:
            hint = "is it in a table cell beyond the header's columns, or in a link's address?"
            typesetter.problems.append(source.problem(span.start, "Markdown would drop this formula", hint))
        elif index not in references and numbered and (mathml := typesetter.mathml(span, numbered)):
            typeset[index], marking = (numbered, mathml), span.marking
            if not marking.broken and (marking.mark != "claim" or is_claim(mathml)):
                unknown = typesetter.unprinted(marking.unknown, span.start) if marking.unknown else None
                statements[index] = Marked(positions[index], marking.mark, mathml, unknown)
    reaching = contexts(statements) if verify else {}
    printed: dict[int, Formula | Reference] = dict(references)
    for index, (numbered, mathml) in typeset.items():
        span, claim = spans[index], None
        if statement := statements.get(index):
            checked = verify and statement.mark != "unchecked"
            claim = Claim(mathml, statement.mark, reaching[index]) if checked else Claim(mathml, "unchecked", Context())
        place = source.place(span.offset + len(span.tex) - len(span.tex.lstrip()))
        anchors = tuple(_anchor(name.text) for name, _ in numbered.labels)
        printed[index] = Formula(place, span.tex.strip(), mathml, span.display, claim, numbered.number, anchors)
    return printed, tuple(statement.mathml for statement in statements.values() if statement.mark == "define")


def _anchor(label: str) -> str:
    return "-".join(label.split())
