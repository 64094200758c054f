"""Points that the givens allow, among them the edges of the givens and the zeros of a claim's parts."""

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from mlesite.notation import tree
from mlesite.notation.premises import Given, Premises
from mlesite.notation.readings.randomness import outside_operators
from mlesite.notation.tree import Node
from mlesite.numeric import calculus
from mlesite.numeric.chance import outcomes
from mlesite.numeric.evaluation import NONE, Allowance, Bindings, Letter, Missing, Values
from mlesite.numeric.evaluator import Evaluator
from mlesite.numeric.numbers import Abstain, NoValue, Real, total

_USUAL = [Fraction(text) for text in "0 1 1 2 2 3 4 -1 1/2 2/7 9/10 7/4 -5/3 -1/5 6".split()]  # noqa: SIM905
_NUDGES = (0, 0, 0, 1, -1, Fraction(1, 9), Fraction(-1, 9))
_CHOICES = 12  # of a value for one letter, before the point is given up
_MOST_LETTERS = 60


class Sampler:
    """Gives letters their values as a claim runs into them. The choices are seeded, so every run makes the same."""

    def __init__(self, premises: Premises, claim: Node, allowance: Allowance) -> None:
        self.premises, self.allowance = premises, allowance
        self.random = random.Random(0)
        self.parts = _worth_a_zero(claim, premises)

    def start(self) -> Values | None:
        return self._met({})

    def extended(self, values: Values, letter: Letter) -> Values | None:
        """With a value for the letter, and for whatever the givens then need."""
        for value in self._candidates(values, letter) if len(values) < _MOST_LETTERS else ():
            trial = {**values, letter: value}
            if self._status(trial) is not False:
                return self._met(trial)
        return None

    def _met(self, values: Values) -> Values | None:
        status = self._status(values)
        return self.extended(values, status) if isinstance(status, Letter) else values if status else None

    def _instances(self, values: Values) -> Iterator[tuple[Given, Bindings]]:
        indices = sorted({index for letter in values for index in letter.indices} or {1})
        for given in self.premises.givens:
            for index in indices if given.index else (None,):
                yield given, NONE.binding(given.index, Fraction(index)) if given.index and index is not None else NONE

    def _status(self, values: Values) -> Letter | bool:
        """Whether all of the givens are met, or else a letter that they need."""
        needed = None
        for given, bindings in self._instances(values):
            try:
                if not self._holds(given, Evaluator(self.premises, values, self.allowance), bindings):
                    return False
            except (NoValue, Abstain):
                return False
            except Missing as missing:
                needed = needed or missing.letter
        return needed or True

    def _holds(self, given: Given, evaluator: Evaluator, bindings: Bindings) -> bool:
        if given.link.sign == "=":  # a root that is not a fraction can only be very close
            return evaluator.truth(given.met, bindings, close=1e-20) is not False
        answers = [evaluator.truth(given.met, bindings)]
        if self.premises.chance.in_use and given.origin != "law" and outside_operators(given.link, self.premises):
            results = outcomes(evaluator, lambda there: evaluator.truth(given.met, there), bindings)
            answers += [answer for answer, _ in results]
        return all(answers)

    def _candidates(self, values: Values, letter: Letter) -> Iterator[Real]:
        """An equation leaves no choice. Otherwise an edge, a zero, a value beside one, or a usual value."""
        comparisons = [
            (link, bindings)
            for given, bindings in self._instances({**values, letter: 0})
            if _mentions(given.link, letter, self.premises)
            for link in given.met.find(tree.Link)
        ]
        equations = [(tree.minus(link.left, link.right), at) for link, at in comparisons if link.sign == "="]
        edges = [(gap, at) for link, at in comparisons if link.sign != "=" for gap in _gaps(link)]
        edges += [(part, NONE) for part in self.parts]
        for gap, bindings in equations:
            yield from self._zero(gap, bindings, values, letter, None if not letter.part else Fraction(0))
        for _ in range(_CHOICES):
            if edges and self.random.random() < 0.4:
                gap, bindings = self.random.choice(edges)
                for zero in self._zero(gap, bindings, values, letter, Fraction(1)):
                    yield total([zero, Fraction(self.random.choice(_NUDGES))])
            yield self.random.choice(_USUAL)

    def _zero(
        self, gap: Node, bindings: Bindings, values: Values, letter: Letter, fallback: Real | None
    ) -> Iterator[Real]:
        def curve(x: Real) -> Real:
            return Evaluator(self.premises, {**values, letter: x}, self.allowance, fallback).value(gap, bindings)

        with suppress(NoValue, Abstain, Missing):
            zero = calculus.root_near(curve, self.random.choice((Fraction(1, 2), Fraction(2))))
            if zero is not None and abs(zero) < 1e9:
                yield zero


def _mentions(node: Node, letter: Letter, premises: Premises) -> bool:
    return not premises.letters_of(letter.of).isdisjoint(premises.letters_of(node)) or bool(letter.part)


def _gaps(link: tree.Link) -> list[Node]:
    ends = link.right.parts if link.sign == "∈" else (link.right,)
    return [tree.minus(link.left, end) for end in ends if end not in tree.INFINITIES]


def _worth_a_zero(claim: Node, premises: Premises) -> list[Node]:
    """A claim that fails at one point alone does so where some bracket in it vanishes."""
    is_simple = {
        node: not any(part.bound or isinstance(part, _DEAR) for part in premises.within(node))
        for node in premises.within(claim)
        if isinstance(node, tree.Add | tree.Link)
    }
    parts = [node for node, simple in is_simple.items() if simple and node.free]
    return [gap for part in parts for gap in (_gaps(part) if isinstance(part, tree.Link) else [part])]


_DEAR = (tree.Derivative, tree.Slope, tree.Moment, tree.Probability)
