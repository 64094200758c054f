"""What the site tells its readers about each checked formula."""

import re
from collections.abc import Mapping, Set
from typing import Literal, NamedTuple

from markupsafe import Markup

from mlesite.values.claims import Claim, Context, Verdict
from mlesite.values.lesson import Formula, Lesson

Standing = Literal["proved", "convention", "definition", "equation", "given", "mistake", "partly", "unchecked"]

_CONVENTIONS = re.compile(r"00=1|(log|ln)\(?0\)?=−∞|0∈ℕ")  # as their characters run, so 0⁰ is 00


class Entry(NamedTuple):
    number: int
    formula: Formula
    standing: Standing
    marked: bool  # something in it was proved, and nothing in it is left open
    details: tuple[Markup, ...]
    context: Context  # only what bears on it


def entries_of(lesson: Lesson, verdicts: Mapping[Claim, list[Verdict]]) -> list[Entry]:
    claims = [(formula, formula.claim) for formula in lesson.formulas if formula.claim]
    return [
        _entry(number, formula, claim, verdicts.get(claim, [])) for number, (formula, claim) in enumerate(claims, 1)
    ]


def _entry(number: int, formula: Formula, claim: Claim, verdicts: list[Verdict]) -> Entry:
    statuses = {verdict["status"] for verdict in verdicts}
    marked = claim.mark != "wrong" and "proved" in statuses and statuses <= {"proved", "defined"}
    standing = _standing(claim, statuses, marked)
    details = tuple(_detail(verdict, standing) for verdict in verdicts if verdict["html"] or standing == "partly")
    return Entry(number, formula, standing, marked, details, _bearing(claim.context, verdicts))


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


def _bearing(context: Context, verdicts: list[Verdict]) -> Context:
    givens = sorted({index for verdict in verdicts for index in verdict["givens"]})
    definitions = sorted({index for verdict in verdicts for index in verdict["definitions"]})
    every_definition = context.definitions + context.later_definitions
    return context._replace(
        givens=tuple(context.givens[index] for index in givens),
        definitions=tuple(every_definition[index] for index in definitions),
        equation=context.equation if any(verdict["step"] for verdict in verdicts) else None,
    )


def _detail(verdict: Verdict, standing: Standing) -> Markup:
    html = verdict["html"]
    if standing == "partly":
        outcome = "not checked" if verdict["status"] == "unchecked" else verdict["status"]
        return Markup(f"<b>Relation {verdict['relation'] + 1}, {outcome}.</b> {_sentence(html)}")
    return Markup(_sentence(html))


def _sentence(detail: str) -> str:
    """With a capital, unless it opens with a symbol."""
    return detail[0].upper() + detail[1:] if detail[:2].isalpha() and detail[0].isascii() else detail
