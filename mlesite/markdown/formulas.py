"""A page's formulas: typeset, numbered, and each with the claim that it makes."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mlesite.checker.parse.signs import has_relation_sign, may_be_about_chance
from mlesite.markdown.data import PageData
from mlesite.markdown.document import Document
from mlesite.markdown.front import Front
from mlesite.markdown.pieces import MathSpan, Piece
from mlesite.markdown.positions import WHOLE_PAGE, Position, Printed, survey
from mlesite.markdown.prose_relations import ProseCues, cues_in, loose_relations
from mlesite.markdown.reach import Placed, Reach
from mlesite.markdown.traits import is_claim, random_letters
from mlesite.markdown.typesetter import Typesetter, anchor_of
from mlesite.typeset.rows import Numbered
from mlesite.values.claims import Claim, Mark
from mlesite.values.lesson import Formula
from mlesite.values.problems import Problem
from mlesite.values.source import Source

_NEIGHBOURS = 6  # on each side of a premise, among which a range for it is sought
_RUNNING_INDEX, _SCRIPT = re.compile("<mi>[ijklt]</mi>"), re.compile("<msu[bp]")

Sentences = Mapping[tuple[int, ...], list[int]]  # the formulas of each that have a relation


class Formulas(NamedTuple):
    pieces: list[Piece]  # the index of each is its placeholder, and its key below
    printed: dict[int, Formula]
    positions: dict[int, Position]
    numbers: Mapping[str, str]  # of equations, by label
    reach: Reach
    fences: dict[int, Position]  # by their first line in the masked text


def read_formulas(
    front: Front, document: Document, typesetter: Typesetter, site: Sequence[Formula], data: PageData
) -> Formulas:
    """`site` are the premises of site.toml."""
    source, pieces, problems = document.source, [*front.pieces, *document.pieces], typesetter.problems
    spans = {index: piece for index, piece in enumerate(pieces) if isinstance(piece, MathSpan)}
    # All are numbered before any is typeset, since one may refer to a later one.
    numbering = {index: typesetter.number(span) for index, span in spans.items()}
    typeset = {index: mathml for index, span in spans.items() if (mathml := typesetter.mathml(span, numbering[index]))}

    surveyed = survey(document, {index: Printed(mathml, spans[index].display) for index, mathml in typeset.items()})
    positions = dict.fromkeys(range(len(front.pieces)), WHOLE_PAGE) | surveyed.formulas
    for index in spans.keys() - positions.keys():
        if document.tokens:  # else the whole page was refused
            problems.append(_dropped(source, spans[index]))
        positions[index] = WHOLE_PAGE._replace(within=(0, -1 - index))  # it is still listed, and reaches nothing
    if front.checks:
        for words in (front.title, front.description, *surveyed.passages):
            problems += [_loose(source, spans[at], sign) for at, sign in loose_relations(words, typeset)]

    cues = cues_in(surveyed.passages, typeset, {index for index in spans if spans[index].display})
    sentences = _relations_by_sentence(typeset, positions)
    ranges = {at: (positions[at], spans[at].marking.mark) for at in _lone_ranges(sentences, spans, typeset)}
    # The keys of the site's premises are below 0, so that they come before the page's own.
    statements = {index: Placed(WHOLE_PAGE, it.claim) for index, it in enumerate(site, -len(site)) if it.claim}
    for index, mathml in typeset.items():
        if not (claim := _stated(spans[index], mathml, typesetter, front.checks)):
            continue
        if claim.mark == "given" and index in cues.excepted and front.checks:
            problems.append(_excepted(source, spans[index]))
        neighbours = sentences.get(positions[index].sentence, [])
        if claim.mark in ("given", "define"):
            neighbours = sorted({*_ranges_over(positions[index], sentences, ranges), *neighbours})
        else:  # any other neighbour of a claim is checked, or assumed
            neighbours = [at for at in neighbours[bisect_right(neighbours, index) :][:1] if not is_claim(typeset[at])]
        claim = _with_neighbours(_with_cues(claim, index, cues), index, neighbours, typeset)
        if index in cues.under_a_hypothesis and claim.mark == "claim":
            paragraph = positions[index].paragraph
            beside = (at for at in cues.under_a_hypothesis & spans.keys() if positions[at].paragraph == paragraph)
            claim = claim._replace(under_a_hypothesis=all(spans[at].marking.mark != "given" for at in beside))
        statements[index] = Placed(positions[index], claim)
    reach = Reach(statements, front.conventions, _random(typeset, statements), data, surveyed.fences)

    printed = {}
    for index, span in spans.items():
        if (numbered := numbering[index]) and index in typeset:
            claim = _claim(index, reach, front.checks) if index in statements else None
            printed[index] = _formula(source, span, typeset[index], numbered, claim)
    return Formulas(pieces, printed, positions, typesetter.numbers, reach, surveyed.fences)


def _formula(source: Source, span: MathSpan, mathml: str, numbered: Numbered, claim: Claim | None) -> Formula:
    place = source.place(span.offset + len(span.tex) - len(span.tex.lstrip()))
    anchors = tuple(anchor_of(name.text) for name, _ in numbered.labels)
    return Formula(place, span.tex.strip(), mathml, span.display, claim, numbered.number, anchors)


def _stated(span: MathSpan, mathml: str, typesetter: Typesetter, checks: bool) -> Claim | None:
    marking = span.marking
    is_marked = marking.mark != "claim" or marking.partly or marking.variable
    if marking.broken or not (is_marked or is_claim(mathml)):
        return None
    if checks and marking.mark != "unchecked" and not typesetter.has_clear_numerals(span, mathml):
        return None
    variable = typesetter.typeset(MathSpan.of_setting(marking.variable, span.start)) if marking.variable else None
    return Claim(mathml, marking.mark, partly=marking.partly, variable=variable)


def _with_cues(claim: Claim, index: int, cues: ProseCues) -> Claim:
    return claim._replace(
        is_supposed=claim.mark == "unchecked" and index in cues.supposed,
        is_let=claim.mark == "unchecked" and index in cues.let,
        for_any=cues.for_any.get(index, ()),
        sequel=cues.sequels.get(index, ""),
        lead=cues.leads.get(index, "") if claim.mark in ("claim", "wrong") else "",
        in_general=index in cues.in_general and "≠" in html.unescape(claim.mathml),
        is_conclusion=(index in cues.concluded or claim.mark == "wrong") and index not in cues.one_of_several,
    )


def _relations_by_sentence(typeset: Mapping[int, str], positions: Mapping[int, Position]) -> Sentences:
    sentences: dict[tuple[int, ...], list[int]] = {}
    for index, mathml in typeset.items():
        if positions[index].paragraph is not None and has_relation_sign(mathml):
            sentences.setdefault(positions[index].sentence, []).append(index)
    return sentences


def _lone_ranges(sentences: Sentences, spans: Mapping[int, MathSpan], typeset: Mapping[int, str]) -> Iterator[int]:
    """The ranges of a running index whose sentence says it of no member: "Let i ≥ 2." or "Take i = 2, …, n."."""
    for relations in sentences.values():
        with_an_index = [index for index in relations if _RUNNING_INDEX.search(typeset[index])]
        if not any(_SCRIPT.search(typeset[index]) for index in with_an_index):
            yield from (at for at in with_an_index if spans[at].marking.mark == "given" or not is_claim(typeset[at]))


def _ranges_over(given: Position, sentences: Sentences, lone: Mapping[int, tuple[Position, Mark]]) -> Iterator[int]:
    """The relations of other sentences that may limit a given's index: a list's lead-in, and lone ranges in reach.

    A range that is not itself a given reaches no further than its paragraph.
    """
    for sentence in given.lead_ins:
        yield from sentences.get((sentence,), ())
    for index, (position, mark) in lone.items():
        is_beside = position.paragraph == given.paragraph
        is_next = is_beside and position.sentence == (given.sentence[0] + 1,)
        is_in_reach = position.within[-1] in given.within if mark == "given" else is_beside
        if is_next or (position.sentence < given.sentence and is_in_reach):
            yield index


def _with_neighbours(claim: Claim, index: int, sentence: list[int], typeset: Mapping[int, str]) -> Claim:
    """Whatever their marks are, since "for i = 1, …, n" needs none."""
    before = sentence[: bisect_left(sentence, index)][::-1][:_NEIGHBOURS]
    after = sentence[bisect_right(sentence, index) :][:_NEIGHBOURS]
    return claim._replace(preceding=tuple(typeset[at] for at in before), following=tuple(typeset[at] for at in after))


def _random(typeset: Mapping[int, str], statements: Mapping[int, Placed]) -> dict[str, str]:
    """Each letter with the first formula that shows it to be random, as a mere mention of Var(u) does."""
    formulas = {**typeset, **{index: statement.claim.mathml for index, statement in statements.items()}}
    found: dict[str, str] = {}
    for index, mathml in sorted(formulas.items()):
        if may_be_about_chance(mathml):
            is_given = index in statements and statements[index].claim.mark == "given"
            found = dict.fromkeys(random_letters(mathml, is_given), mathml) | found
    return found


def _claim(index: int, reach: Reach, checks: bool) -> Claim:
    claim = reach.statements[index].claim
    return reach.claim(index) if checks and claim.mark != "unchecked" else Claim(claim.mathml, "unchecked")


def _dropped(source: Source, span: MathSpan) -> Problem:
    hint = "is it in a table cell beyond the header's columns, in a link's address, or in an option?"
    return source.problem(span.start, "Markdown would drop this formula", hint)


def _loose(source: Source, beside: MathSpan, sign: str) -> Problem:
    message = f'the "{sign}" beside this formula is typed as prose, so what it states would not be checked'
    return source.problem(beside.start, message, "put the sign and both of its sides inside one pair of dollars")


def _excepted(source: Source, given: MathSpan) -> Problem:
    message = "the words before this given rule it out, but its mark would assume it"
    return source.problem(given.start, message, r"write the condition that holds, as in: for $x \ne 0${.given}")
