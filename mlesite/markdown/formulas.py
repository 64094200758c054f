"""A page's formulas: typeset, numbered, and each with the claim that it makes."""

import re
from itertools import count
from typing import NamedTuple

from mlesite.markdown.document import Document
from mlesite.markdown.front import Front
from mlesite.markdown.positions import WHOLE_PAGE, Position, Printed, survey
from mlesite.markdown.prose_relations import loose_relations
from mlesite.markdown.reach import Marked, Reach
from mlesite.markdown.spans import Span
from mlesite.notation.relations import is_claim
from mlesite.typeset.convert import convert, prepare, reference
from mlesite.typeset.decimals import decimal_sign, require_clear_numerals, with_decimal_commas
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

    def __init__(self, source: Source, language: str, problems: list[Problem]) -> None:
        self.source, self.problems = source, problems
        self.decimal_sign = decimal_sign(language)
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
            mathml = convert(numbered.tokens, self.numbers, span.display) if numbered else ""
        except TexError as error:
            self._report(span, error)
            return ""
        return with_decimal_commas(mathml) if self.decimal_sign == "comma" else mathml

    def has_clear_numerals(self, span: Span, mathml: str) -> bool:
        try:
            require_clear_numerals(mathml, span.tex, self.decimal_sign)
        except TexError as error:
            self._report(span, error)
            return False
        return True

    def unprinted(self, tex: str, offset: int) -> str:
        span = Span(offset, offset, tex, offset)
        mathml = self.mathml(span, self.number(span))
        return mathml if self.has_clear_numerals(span, mathml) else ""

    def reference(self, span: Span) -> Reference | None:
        """The link that a formula stands for, if it is a reference and nothing else."""
        found = _REFERENCE.fullmatch(span.tex)
        if not found or (label := found[2].strip()) not in self.numbers:
            return None
        return Reference(_anchor(label), reference(found[1], label, self.numbers, 0))

    def _report(self, span: Span, error: TexError) -> None:
        self.problems.append(self.source.problem(span.offset + error.offset, error.message, error.hint))


class Formulas(NamedTuple):
    printed: dict[int, Formula | Reference]  # by placeholder
    reach: Reach
    fences: dict[int, Position]  # by their first line in the masked text


def read_formulas(front: Front, document: Document, typesetter: Typesetter) -> Formulas:
    source, spans = typesetter.source, [*front.spans, *document.spans]
    numbering = [typesetter.number(span) for span in spans]
    references = {index: found for index, span in enumerate(spans) if (found := typesetter.reference(span))}
    typeset = {
        index: mathml
        for index, span in enumerate(spans)
        if index not in references and (mathml := typesetter.mathml(span, numbering[index]))
    }
    surveyed = survey(document, {index: Printed(mathml, spans[index].display) for index, mathml in typeset.items()})
    positions = dict.fromkeys(range(len(front.spans)), WHOLE_PAGE) | surveyed.formulas
    for index in sorted(set(range(len(spans))) - positions.keys()):
        hint = "is it in a table cell beyond the header's columns, or in a link's address?"
        typesetter.problems.append(source.problem(spans[index].start, "Markdown would drop this formula", hint))
        positions[index] = WHOLE_PAGE._replace(within=(0, -index))  # it is still listed, and reaches nothing
    if front.checks:
        for words in (front.title, front.description, *surveyed.passages):
            typesetter.problems += [_loose(source, spans[at], sign) for at, sign in loose_relations(words, typeset)]

    statements: dict[int, Marked] = {}
    variables: dict[int, str | None] = {}
    for index, mathml in typeset.items():
        span, marking = spans[index], spans[index].marking
        is_statement = marking.mark != "claim" or marking.partly or marking.variable or is_claim(mathml)
        is_checked = front.checks and marking.mark != "unchecked"
        if is_statement and not marking.broken and (not is_checked or typesetter.has_clear_numerals(span, mathml)):
            variable = typesetter.unprinted(marking.variable, span.start) if marking.variable else None
            unknown, variables[index] = (variable, None) if marking.mark == "solve" else (None, variable)
            statements[index] = Marked(positions[index], marking.mark, mathml, unknown)
    reach = Reach(statements, front.conventions)

    def claim(index: int) -> Claim | None:
        if index not in statements:
            return None
        marking = spans[index].marking
        if not front.checks or marking.mark == "unchecked":
            return Claim(typeset[index], "unchecked", Context())
        return Claim(typeset[index], marking.mark, reach.context(index), marking.partly, variables[index])

    printed: dict[int, Formula | Reference] = dict(references)
    for index, (span, numbered) in enumerate(zip(spans, numbering, strict=True)):
        if numbered and index in typeset:
            place = source.place(span.offset + len(span.tex) - len(span.tex.lstrip()))
            anchors = tuple(_anchor(name.text) for name, _ in numbered.labels)
            tex, mathml = span.tex.strip(), typeset[index]
            printed[index] = Formula(place, tex, mathml, span.display, claim(index), numbered.number, anchors)
    return Formulas(printed, reach, surveyed.fences)


def _loose(source: Source, beside: Span, sign: str) -> Problem:
    message = f'the "{sign}" beside this formula is typed as prose, so what it states would not be checked'
    return source.problem(beside.start, message, "put the sign and both of its sides inside one pair of dollars")


def _anchor(label: str) -> str:
    return "-".join(label.split())
