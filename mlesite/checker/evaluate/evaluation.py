"""What an evaluation in numbers has to go on: a point, the letters bound so far, and an allowance of work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mpmath import mp

from mlesite.checker.bind.premises import Premises
from mlesite.checker.evaluate.numbers import Abstain, Real
from mlesite.checker.parse.tree import INFINITIES, Link, Node, minus

CLOSE = 1e-7  # a maximiser is known to little more than this


class Letter(NamedTuple):
    """One of the numbers that make a point: Letter(Name("θ")), or Letter(Element("x", ()), (2,)) for x_2."""

    of: Node  # a name, or a list or an unknown function with nothing in its brackets
    indices: tuple[int, ...] = ()
    part: str = ""


Values = Mapping[Letter, Real]


class Missing(Exception):
    """The point has no value for a letter yet. The sampler gives it one, and the evaluation starts again."""

    def __init__(self, letter: Letter) -> None:
        super().__init__()
        self.letter = letter


class Bindings(NamedTuple):
    """The values of the variables at one place inside a formula."""

    local: Mapping[str, Real] = {}  # a definition does not see these
    moved: Mapping[str | Letter, Real] = {}  # it does see these, which may be members of a list
    drawn: Mapping[Hashable, Real] | None = None  # inside an operator

    def binding(self, name: str, value: Real) -> "Bindings":
        return Bindings({**self.local, name: value}, self.moved, self.drawn)

    def moving(self, name: str, value: Real) -> "Bindings":
        return self.binding(name, value) if name in self.local else self._replace(moved={**self.moved, name: value})

    def drawing(self, source: Hashable, value: Real) -> "Bindings":
        return Bindings(self.local, self.moved, {**(self.drawn or {}), source: value})

    def calling(self, arguments: Mapping[str, Real]) -> "Bindings":
        return Bindings(arguments, self.moved, self.drawn)


NONE = Bindings()


@dataclass
class Budget:
    """The work that is left. Spending more than that abstains."""

    # Counted in nodes and not in seconds, so that every machine gives the same opinion.

    left: int

    def spend(self, nodes: int) -> None:
        self.left -= nodes
        if self.left < 0:
            raise Abstain


class Evaluation(ABC):
    """The state of working trees out at one point. Means are given this, and Evaluator does the rest."""

    def __init__(self, premises: Premises, values: Values, budget: Budget, fallback: Real | None = None) -> None:
        self.premises, self.values, self.budget = premises, values, budget
        self.fallback = fallback  # for a letter with no value yet
        self.allows_infinity = False  # against a printed one, log 0 is −∞
        self.error = 0.0  # an absolute one, where a tail has been cut off
        self.gaps: list[Real] = []  # between the sides of each comparison that failed
        self.minds_lost_terms = False
        self.has_lost_a_term = False  # one was too small beside another to count, so what is left may mislead
        self.at_hand: dict[Hashable, Real] = {}  # the values of the plain names and members met so far
        self._known: dict[Hashable, Real] = {}

    def at(self, letter: Letter) -> Real:
        """Its value at this point."""
        value = self.values.get(letter, self.fallback)
        if value is None:
            raise Missing(letter)
        return value

    def remembered(self, key: Hashable, work: Callable[[], Real]) -> Real:
        """The result of the work, which is done once for each key and precision."""
        key = (key, mp.prec, self.allows_infinity)
        if (value := self._known.get(key)) is None:
            value = self._known[key] = work()
        return value

    @abstractmethod
    def value(self, node: Node, bindings: Bindings = NONE) -> Real:
        """The value of a tree that stands for a number."""

    @abstractmethod
    def truth(self, node: Node, bindings: Bindings = NONE, close: float = CLOSE) -> bool | None:
        """Whether a link holds. None where its sides are floats that differ by less than the share `close`."""


@lru_cache(maxsize=1024)
def gaps_of(link: Link) -> tuple[Node, ...]:
    """What is zero where the link begins or ends to hold: [x − 0, x − 1] for x ∈ [0, 1]."""
    ends = link.right.parts if link.sign == "∈" else (link.right,)
    return tuple(minus(link.left, end) for end in ends if end not in INFINITIES)
