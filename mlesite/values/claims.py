"""What the checker is asked and what it answers.

Questions hold the MathML that the page prints and no position, so their content is their cache key.
Answers are plain JSON.
"""

from html import escape
from typing import Literal, NamedTuple, TypedDict

Mark = Literal["claim", "given", "define", "solve", "wrong", "unchecked"]
Status = Literal["proved", "refuted", "undecided", "unreadable", "given", "defined", "unchecked"]

# Where books disagree, what a lesson can say that it means. It chooses one form for a distribution, or none.
FORMS = {"gamma": ("rate", "scale"), "geometric": ("trials", "failures")}
Conventions = tuple[tuple[str, str], ...]


class Equation(NamedTuple):
    """A formula marked {.solve}."""

    mathml: str
    unknown: str | None = None  # MathML of its `for=` value
    isolated: tuple[str, ...] = ()  # the letters that have stood alone in the formulas since


class Context(NamedTuple):
    """The marked formulas that reach a claim, as MathML, in the page's order."""

    givens: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    equation: Equation | None = None  # the nearest one
    own_paragraph: tuple[int, ...] = ()  # which of the givens stand in the claim's own paragraph
    later_definitions: tuple[str, ...] = ()  # the rest of the page's, some of which reach back
    conventions: Conventions = ()
    random: tuple[str, ...] = ()  # the letters that are an operator's whole argument anywhere on the page


class Claim(NamedTuple):
    """One formula to check.

    The context of a given holds only the givens before it. That of a {.solve} has the formula itself as its equation.
    """

    mathml: str
    mark: Mark
    context: Context
    partly: bool = False  # links that cannot be read or decided are let off
    variable: str | None = None  # MathML of the `for=` value of a ∝


class Verdict(TypedDict):
    """The outcome for one link of a formula."""

    relation: int  # which of the formula's relation signs it is about, for `notation.relations.offset_of`
    status: Status
    detail: str  # how it was proved, or why it was not
    html: str  # the same, with its formulas typeset
    hint: str
    givens: list[int]  # those of the claim's context that bear on it
    definitions: list[int]  # likewise
    step: bool  # it was proved as a step in solving the context's equation
    fault: Literal["none", "own", "inherited"]  # inherited: from a broken given or definition, reported there


def bare_verdict(status: Status, detail: str = "", hint: str = "", relation: int = 0) -> Verdict:
    """One that rests on no premise, and whose detail is plain text."""
    failed = status in ("refuted", "undecided", "unreadable")
    return Verdict(
        relation=relation,
        status=status,
        detail=detail,
        html=escape(detail),
        hint=hint,
        givens=[],
        definitions=[],
        step=False,
        fault="own" if failed else "none",
    )
