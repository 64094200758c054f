"""What the checker is asked and what it answers.

Questions hold the MathML that the page prints and no line numbers, so an edit of the prose changes none of them.
Answers are plain JSON.
"""

from hashlib import sha256
from html import escape
from typing import Literal, NamedTuple, TypedDict

from mlesite.values.data import DataSet

Mark = Literal["claim", "given", "define", "solve", "wrong", "unchecked"]
Status = Literal["proved", "refuted", "undecided", "unreadable", "given", "defined", "unchecked"]

# Where books disagree, what a lesson can say that it means. It chooses one form for a distribution, or none.
FORMS = {"gamma": ("rate", "scale"), "geometric": ("trials", "failures")}
Conventions = tuple[tuple[str, str], ...]


class Context(NamedTuple):
    """Where a formula or a block stands among the premises of its page. Each number is a place in their list."""

    before: int = 0  # how many come before it, which for a premise is its own place
    sentence: range = range(0)  # those of its own sentence
    paragraph: range = range(0)
    reaching: tuple[int, ...] = ()  # the givens and unchecked formulas in whose reach it stands
    equation: int | None = None  # the nearest {.solve}
    isolated: tuple[str, ...] = ()  # the letters that have stood alone in the formulas since that one
    data: tuple[int, ...] = ()  # the places, among the data of the page, of those that it speaks of


class Claim(NamedTuple):
    """One formula that states something.

    A given is reached only by the givens before it. A {.solve} has itself as its equation.
    """

    mathml: str
    mark: Mark
    context: Context = Context()
    partly: bool = False  # links that cannot be read or decided are let off
    variable: str | None = None  # MathML of its `for=`: the unknown of a {.solve}, or the variable of a ∝
    in_general: bool = False  # its sentence says so, and a ≠ in it then denies a rule
    under_a_hypothesis: bool = False  # its paragraph says "under H_0", and marks no given
    is_conclusion: bool = False  # its sentence offers it as the solution, and not as one of several
    is_supposed: bool = False  # it is unchecked, and follows "let" or "suppose"
    is_let: bool = False  # of those, it follows "let", and so gives a name a meaning
    for_any: tuple[str, ...] = ()  # the letters that its sentence says so of
    sequel: str = ""  # what a reader reads on to, after its closing dollar, as the % of $3/10 = 30$%
    lead: str = ""  # MathML of the formula just before, if this one opens with a relation and so carries it on
    preceding: tuple[str, ...] = ()  # the relations before it in its sentence or that lead in to it, nearest first
    following: tuple[str, ...] = ()


class PageSource(NamedTuple):
    """All that the letters of a page are bound from."""

    premises: tuple[Claim, ...] = ()  # whatever is marked given, define, solve, partly or unchecked, in order
    conventions: Conventions = ()
    random: tuple[tuple[str, str], ...] = ()  # each letter that is an operator's whole argument, and the first such
    data: tuple[DataSet, ...] = ()  # those of the front matter, and then those of its plots

    def data_at(self, places: tuple[int, ...]) -> tuple[DataSet, ...]:
        return tuple(self.data[place] for place in places)


class BlockSource(NamedTuple):
    """Where an explorer or a plot stands. It may use every definition of its page."""

    page: PageSource = PageSource()
    reaching: tuple[int, ...] = ()
    data: tuple[int, ...] = ()


def source_of(mathml: str) -> str:
    """A short name for a formula, which stays the same wherever the formula moves."""
    return sha256(mathml.encode()).hexdigest()[:12]


class Verdict(TypedDict):
    """The outcome for one link of a formula."""

    relation: int  # which of the formula's relation signs it is about, for `signs.offset_of`
    status: Status
    detail: str  # how it was proved, or why it was not
    html: str  # its first part, with the formulas typeset
    taken: list[str]  # and the rest, likewise: each thing that was taken for granted beyond the givens
    hint: str
    givens: list[str]  # the sources of those that bear on it
    definitions: list[str]  # likewise
    step: bool  # it was proved as a step in solving the context's equation
    fault: Literal["none", "own", "inherited"]  # inherited: from a broken given or definition, reported there


class SymbolRow(TypedDict):
    """One row of the table that opens a proofs page."""

    html: str  # the symbols, typeset
    meaning: str
    sources: list[str]  # the formulas that say so


class BoundPage(TypedDict):
    obligations: list[str]  # one for each claim, packed as text
    symbols: list[SymbolRow]


def bare_verdict(status: Status, detail: str = "", hint: str = "", relation: int = 0) -> Verdict:
    """One that rests on no premise, and whose detail is plain text."""
    failed = status in ("refuted", "undecided", "unreadable")
    return Verdict(
        relation=relation,
        status=status,
        detail=detail,
        html=escape(detail),
        taken=[],
        hint=hint,
        givens=[],
        definitions=[],
        step=False,
        fault="own" if failed else "none",
    )
