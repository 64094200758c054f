"""What the prover answers. None of it is worded."""

from enum import Enum, auto
from typing import Literal

from mlesite.checker.bind.premises import Given, Premises
from mlesite.checker.bind.tasks import Doubt, Goal, Question, Solvable
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Definition, Link, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.failures import NoMaximiser, Undecided, Undefined


class Method(Enum):
    """A means that a proof used. explain/ has a phrase for each."""

    DIFFERENTIATION = auto()
    ANTIDERIVATIVE = auto()
    STANDARD_INTEGRAL = auto()
    STANDARD_SERIES = auto()
    SUMS = auto()
    LIMITS = auto()
    MOMENTS = auto()
    DENSITY = auto()
    SLOPES = auto()
    GIBBS_ON_SHARES = auto()
    CASES = auto()
    ROUNDING = auto()
    CLOSEST = auto()
    ARITHMETIC = auto()
    ALGEBRA = auto()
    INTERVALS = auto()
    SIGNS = auto()
    CELLS = auto()
    PRODUCT_RULE = auto()
    SUM_RULE = auto()
    GIBBS = auto()
    JENSEN = auto()
    CONDITIONING = auto()


class Value(Frozen):
    """A number or a formula, ready to be printed."""

    node: Node
    is_exact: bool = True


class FiniteLaw(Frozen):
    """A small distribution: the mean, plus or minus each spread by the toss of a fair coin."""

    variable: Node
    mean: Node
    shared: Node | None  # by the one coin that all such letters share
    own: Node | None


class Witness(Frozen):
    """The point of a counterexample: a value for each letter, or a law for each random one."""

    values: tuple[tuple[Node, Value], ...] = ()
    finite_laws: tuple[FiniteLaw, ...] = ()


class Proved(Frozen):
    """The link holds, and both sides have a value, wherever the premises allow."""

    question: Question
    methods: tuple[Method, ...]
    at_solution: bool = False


class Step(Frozen):
    """It has exactly the solutions of the equation being solved, or for ≈ they all round to it."""

    question: Question


class Solved(Frozen):
    task: Solvable
    solution: Value | None  # None if any value will do, or if it is only known that there is one


class Assumed(Frozen):
    pass


class Defined(Frozen):
    definition: Definition
    relation: int


class Correction(Frozen):
    side: Node
    value: Node


class Refuted(Frozen):
    """The link is false at a point that the premises allow."""

    question: Question
    witness: Witness
    sides: tuple[Value, ...] = ()  # both, or for ≈ and ∈ the exact one
    gap: Value | None = None  # where the two print alike
    no_maximiser: NoMaximiser | None = None
    equation_holds: bool | None = None  # for a failed step, whether the equation being solved holds there
    both_vanish: bool = False
    correction: Correction | None = None


class Differs(Frozen):
    """That A ≠ B in general is shown by a counterexample to A = B."""

    question: Question
    equality: Refuted


class Disagrees(Frozen):
    """A definition says something false of a law or of another definition."""

    definition: Definition
    refuted: Refuted
    relation: int


class Open(Frozen):
    """Neither proved nor refuted."""

    link: Link
    premises: Premises
    failure: Undecided | None = None
    doubt: Doubt | None = None


class Unsettled(Frozen):
    """The algebra was done, but a rule of reading stands in the way."""

    question: Question
    reason: Literal[
        "only an example",
        "another reading",
        "narrows a law",
        "not unique",
        "both vanish",
        "already solved",
        "second step",
        "no multiple",
        "one root",
        "outside its domain",
        "disagrees",
    ]
    blamed: Node | None = None


class Vetoed(Frozen):
    """It was proved, but the second opinion finds it false."""

    link: Link
    point: tuple[tuple[Node, str], ...]


class NoSolution(Frozen):
    """The equation being solved was not shown to have a solution in every case."""

    goal: Goal
    relation: int
    is_own: bool  # else the equation's own check reports it


class NoPoint(Frozen):
    """No values were found that meet these givens."""

    givens: tuple[Given, ...]
    is_contradiction: bool
    relation: int
    is_own: bool
    definition: Definition | None = None  # the one that they disagree with


class NoValue(Frozen):
    """A definition has none anywhere."""

    definition: Definition
    failure: Undefined
    relation: int


class Misread(Frozen):
    error: Unreadable
    relation: int


Outcome = (
    Proved
    | Step
    | Solved
    | Assumed
    | Defined
    | Refuted
    | Differs
    | Disagrees
    | Open
    | Unsettled
    | Vetoed
    | NoSolution
    | NoPoint
    | NoValue
    | Misread
)
