"""The entries of a proofs page, arranged as the lesson arranges their formulas."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from html import unescape
from itertools import count, groupby
from typing import Literal, NamedTuple

from markupsafe import Markup

from mlesite.values.claims import Claim, PageSource, Verdict, source_of
from mlesite.values.lesson import Exercise, Formula, Fragment, Lesson

Standing = Literal["proved", "convention", "definition", "equation", "given", "mistake", "partly", "unchecked"]

_CONVENTIONS = re.compile(r"00=1|(log|ln)\(?0\)?=−∞|0∈ℕ")  # as their characters run, so 0⁰ is 00


class Bearing(NamedTuple):
    """What an entry rests on. Its premises are MathML."""

    givens: tuple[str, ...]
    definitions: tuple[str, ...]
    equation: str  # empty unless it is a step in solving one
    taken: tuple[str, ...]  # sentences, on what else it takes for granted


class Entry(NamedTuple):
    number: int
    formula: Formula
    standing: Standing
    marked: bool  # something in it was proved, and nothing in it is left open
    details: tuple[Markup, ...]
    bearing: Bearing
    defines: Markup  # the names, typeset


def entries_of(lesson: Lesson, verdicts: Mapping[Claim, list[Verdict]]) -> list[Entry]:
    claims = [(formula, formula.claim) for formula in lesson.formulas if formula.claim]
    premises = {source_of(each.mathml): each for each in reversed(lesson.source.premises)}
    entries = []
    for number, (formula, claim) in enumerate(claims, 1):
        found = verdicts.get(claim, [])
        entries.append(_entry(number, formula, claim, found, _bearing(claim, found, lesson.source, premises)))
    return entries


def _entry(number: int, formula: Formula, claim: Claim, verdicts: list[Verdict], bearing: Bearing) -> Entry:
    statuses = {verdict["status"] for verdict in verdicts}
    marked = claim.mark != "wrong" and "proved" in statuses and statuses <= {"proved", "defined"}
    standing = _standing(claim, statuses, marked)
    defined = "".join(verdict["html"] for verdict in verdicts if verdict["status"] == "defined")
    names = Markup(", ".join(re.findall(r"<math.*?</math>", defined)))
    return Entry(number, formula, standing, marked, _details(verdicts, standing), bearing, names)


def _standing(claim: Claim, statuses: Set[str], marked: bool) -> Standing:
    if statuses <= {"unchecked"}:
        return "unchecked"
    if claim.mark == "wrong":
        return "mistake"
    if claim.mark == "given":
        return "given"
    if "unchecked" in statuses:
        return "partly"
    if "defined" in statuses:
        return "definition"
    if marked and _CONVENTIONS.fullmatch(re.sub(r"<[^>]*>|[\s.,\u2061]", "", claim.mathml)):
        return "convention"
    if marked:
        return "equation" if claim.mark == "solve" else "proved"
    return "unchecked"


def _bearing(claim: Claim, verdicts: list[Verdict], page: PageSource, premises: Mapping[str, Claim]) -> Bearing:
    def in_order(sources: set[str]) -> tuple[str, ...]:
        used = sorted((premises[source] for source in sources & premises.keys()), key=lambda it: it.context.before)
        return tuple(premise.mathml for premise in used if premise.mathml != claim.mathml or premise.mark != claim.mark)

    equation = claim.context.equation if any(verdict["step"] for verdict in verdicts) else None
    return Bearing(
        in_order({source for verdict in verdicts for source in verdict["givens"]}),
        in_order({source for verdict in verdicts for source in verdict["definitions"]}),
        "" if equation is None else page.premises[equation].mathml,
        tuple(dict.fromkeys(sentence for verdict in verdicts for sentence in verdict["taken"])),
    )


def _details(verdicts: list[Verdict], standing: Standing) -> tuple[Markup, ...]:
    """How it was shown: once if that is the same for all of its relations, and otherwise for each."""
    told = [verdict for verdict in verdicts if verdict["html"] or standing == "partly"]
    if standing != "partly" and len({verdict["html"] for verdict in told}) == 1:
        return (Markup(_sentence(told[0]["html"])),)
    details = []
    for verdict in told:
        outcome = "not checked" if verdict["status"] == "unchecked" else verdict["status"]
        label = f"Relation {verdict['relation'] + 1}" + (f", {outcome}" if standing == "partly" else "")
        details.append(Markup(f"<b>{label}.</b> {_sentence(verdict['html'])}"))
    return tuple(details)


def _sentence(detail: str) -> str:
    """With a full stop, and a capital unless it opens with a symbol."""
    detail += "." if detail and not detail.endswith(".") else ""
    return detail[0].upper() + detail[1:] if detail[:2].isalpha() and detail[0].isascii() else detail


_LANDMARK = re.compile(r'<h[1-6][^>]* id="(?P<anchor>[^"]*)"|<details\b|</details>|class="footnotes"')


class Section(NamedTuple):
    title: str
    placed: list[tuple[str, Entry]]  # each with the name of its fold, if it has one

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self.placed]

    @property
    def runs(self) -> list[tuple[str, list[Entry]]]:
        """Neighbours that share a fold, or have none."""
        return [(fold, [entry for _, entry in run]) for fold, run in groupby(self.placed, lambda pair: pair[0])]


def sections_of(lesson: Lesson, entries: Sequence[Entry]) -> list[Section]:
    """What the lesson folds away or asks as an exercise is folded here too, so that no answer is given away."""
    waiting = {entry.formula: entry for entry in entries}
    headings = {heading.anchor: heading for heading in lesson.headings}
    sections, depth, exercises = [Section("At the start", [])], 0, count(1)
    for part in lesson.body:
        for landmark in _LANDMARK.finditer(part) if isinstance(part, str) else ():
            if heading := headings.get(unescape(landmark["anchor"] or "")):
                sections.append(Section(heading_html(heading.text), []))
            elif "footnotes" in landmark[0]:
                sections.append(Section("Footnotes", []))
            depth += (landmark[0] == "<details") - (landmark[0] == "</details>")
        fold = "Folded away in the lesson" if depth > 0 else ""
        if isinstance(part, Exercise):
            fold = f"Exercise {next(exercises)}"
        sections[-1].placed.extend((fold, waiting.pop(it)) for it in _formulas((part,)) if it in waiting)
    unprinted = Section("For the whole lesson", placed=[("", entry) for entry in waiting.values()])
    return [section for section in (unprinted, *sections) if section.placed]


def heading_html(text: Fragment) -> Markup:
    return Markup("".join(part.mathml if isinstance(part, Formula) else str(part) for part in text))


def _formulas(fragment: Fragment) -> Iterator[Formula]:
    for part in fragment:
        if isinstance(part, Formula):
            yield part
        elif isinstance(part, Exercise):
            options = (piece for option in part.options for piece in (*option.label, *option.feedback))
            yield from _formulas((*part.question, *options, *part.solution))
