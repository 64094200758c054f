"""What comes of a question about matrices. None of it is worded."""

from fractions import Fraction
from typing import Literal

from mlesite.checker.bind.matrices.questions import MatrixQuestion
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Node

Entries = tuple[tuple[Fraction, ...], ...]
Need = Literal["inverse", "nonzero", "positive", "nonnegative", "definite", "convex", "smooth", "solution", "smaller"]


class Unshown(Exception):
    """A part was not shown to have what it needs to have a value, or the work is past a limit."""

    def __init__(self, need: Need, part: Node | None = None) -> None:
        self.need, self.part = need, part


class MatrixProof(Frozen):
    question: MatrixQuestion
    is_a_step: bool = False
    solution: Node | None = None  # of the equation, if the proof needed it
    by_cauchy_schwarz: bool = False


class MatrixWitness(Frozen):
    """A point, and what the two sides are there. A random letter has a mean and a covariance."""

    values: tuple[tuple[str, Entries], ...]
    laws: tuple[tuple[str, Entries, Entries], ...]
    sides: tuple[Entries, Entries] | None  # None if one has no value


class MatrixRefutation(Frozen):
    question: MatrixQuestion
    witness: MatrixWitness
    correction: Node | None = None  # of the left side, or for a step the solution


class MatrixOpen(Frozen):
    question: MatrixQuestion
    failure: Unshown | None = None


class MatrixVeto(Frozen):
    """It was proved, but numbers disagree. With no witness, none were found that meet the givens."""

    question: MatrixQuestion
    witness: MatrixWitness | None


MatrixOutcome = MatrixProof | MatrixRefutation | MatrixOpen | MatrixVeto | Refused
