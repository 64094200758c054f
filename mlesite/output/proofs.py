"""What the site tells its readers about each checked formula."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mlesite.values.claims import Claim, Context, Verdict
from mlesite.values.lesson import Formula, Lesson

Standing = Literal["proved", "definition", "equation", "given", "mistake", "unchecked"]


@dataclass(frozen=True)
class Entry:
    number: int
    formula: Formula
    standing: Standing
    marked: bool  # something in it was proved, and nothing in it is left open
    details: tuple[str, ...]
    context: Context


def entries_of(lesson: Lesson, verdicts: Mapping[Claim, list[Verdict]]) -> list[Entry]:
    claims = [(formula, formula.claim) for formula in lesson.formulas if formula.claim]
    return [
        _entry(number, formula, claim, verdicts.get(claim, [])) for number, (formula, claim) in enumerate(claims, 1)
    ]


def _entry(number: int, formula: Formula, claim: Claim, verdicts: list[Verdict]) -> Entry:
    statuses = {verdict["status"] for verdict in verdicts}
    marked = claim.mark != "wrong" and "proved" in statuses and statuses <= {"proved", "defined"}
    standing: Standing
    if statuses <= {"unchecked"}:
        standing = "unchecked"
    elif claim.mark == "wrong":
        standing = "mistake"
    elif claim.mark == "given":
        standing = "given"
    elif "defined" in statuses:
        standing = "definition"
    elif marked:
        standing = "equation" if claim.mark == "solve" else "proved"
    else:
        standing = "unchecked"
    details = tuple(_sentence(verdict["detail"]) for verdict in verdicts if verdict["detail"])
    return Entry(number, formula, standing, marked, details, claim.context)


def _sentence(detail: str) -> str:
    """With a capital, unless it opens with a symbol."""
    return detail[0].upper() + detail[1:] if detail[0].isascii() and detail[:2].isalpha() else detail
