"""Where claims are tried in numbers: at the special points that the givens allow, or for an audit at generic ones."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from mpmath import mp

from mlesite.checker.bind.lower.randomness import outside_operators
from mlesite.checker.bind.premises import Given, Premises
from mlesite.checker.evaluate import calculus
from mlesite.checker.evaluate.evaluation import Bindings, Budget, Letter, Missing, Values, gaps_of
from mlesite.checker.evaluate.evaluator import Evaluator
from mlesite.checker.evaluate.means import over_draws
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real, exact, inexact, is_exact, total
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Node

_USUAL = [exact(text) for text in "0 1 1 2 2 3 4 -1 1/2 2/7 9/10 7/4 -5/3 -1/5 6".split()]  # noqa: SIM905
_NUDGES = (0, 0, 0, 1, -1, Fraction(1, 9), Fraction(-1, 9))
_CHOICES = 10  # of a value for one letter, before the point is given up
_MOST_LETTERS = 60
_EXACT_OR_MISSING = frozenset({int, Fraction, type(None)})
_AMPLE = 10**6  # nodes
_DEAR = (
    tree.Derivative,
    tree.PartialDerivative,
    tree.ComponentDerivative,
    tree.Moment,
    tree.Probability,
    tree.Extremum,
    tree.SimplexExtremum,
    tree.Integral,
    tree.Limit,
)
_SMALL, _LARGE, _NEGATIVE = (11, 47), (110, 290), (-190, -20)  # in 101sts
_RANGES = ((_SMALL,), (_LARGE,), (_NEGATIVE,), (_SMALL, _NEGATIVE), *[(_SMALL, _LARGE)] * 6)
GENERIC_POINTS = len(_RANGES)

Found = TypeVar("Found")
Instance = tuple[int, int | None]  # the place of a given, and one index if it holds for all
_At = tuple[tuple[str, int], ...]  # that index's letter and value, if there is one


class Sampler:
    """Gives letters their values as a claim runs into them. The choices are seeded, so every run makes the same."""

    def __init__(self, premises: Premises, claim: Node, budget: Budget) -> None:
        self.premises, self.budget = premises, budget
        self.random = random.Random(0)
        self.parts = _worth_a_zero(claim, premises)
        self.has_chosen = False  # else the givens leave only one point
        # What each given said of the point in hand, whose values never change: True, or the letter that it waits for.
        self._answers: dict[Instance, Letter | bool] = {}
        self._stated = dict(_stated_values(premises))
        self._letters_of = cache(premises.letters_of)
        self._plain_letters = cache(partial(_plain_letters, premises))

    def at_a_new_point(self, work: Callable[[Values], Found]) -> Found | None:
        """The work starts again whenever it needs another letter. None if this try does not meet the givens."""
        self._answers = {}
        values = self._completed(self._stated, self._status(self._stated))
        while values is not None:
            try:
                return work(values)
            except Missing as missing:
                values = self._extended(values, missing.letter)
        return None

    def _extended(self, values: Values, letter: Letter) -> Values | None:
        """With a value for the letter, and for whatever the givens then need."""
        refused = []
        for value in self._candidates(values, letter) if len(values) < _MOST_LETTERS else ():
            if value not in refused and (status := self._status(longer := {**values, letter: value})):
                return self._completed(longer, status)
            refused.append(value)
        return None

    def _completed(self, values: Values, status: Letter | bool) -> Values | None:
        if isinstance(status, Letter):
            return self._extended(values, status)
        return values if status else None

    def _unmet(self, letters: Iterable[Letter]) -> list[Instance]:
        indices = sorted({index for letter in letters for index in letter.indices} or {1})
        return [
            (place, index)
            for place, given in enumerate(self.premises.givens)
            for index in (indices if given.index else [None])
            if self._answers.get((place, index)) is not True
        ]

    def _status(self, values: Values) -> Letter | bool:
        """Whether all of the givens are met, or else a letter that they need."""
        answers = {}
        for place, index in self._unmet(values):
            answer = self._answers.get((place, index))
            if not answer or answer in values:
                given = self.premises.givens[place]
                if not (answer := self._ask(_meets, given.met, values, given, index)):
                    return False
            answers[place, index] = answer
        self._answers |= answers
        return next((answer for answer in answers.values() if answer is not True), True)

    def _ask(self, work: Callable[..., Any], node: Node, values: Values, *arguments: Hashable) -> Any:
        """Do some work on a tree. What hangs only on a few fractions is done once for all claims, at the same cost."""
        letters = self._plain_letters(node)
        own = tuple(map(values.get, letters or ()))
        if letters is None or not _EXACT_OR_MISSING.issuperset(map(type, own)):
            return work(self.premises, values, self.budget, *arguments)
        answer, cost = _done_once(work, node, own, mp.dps, *arguments)
        self.budget.left -= cost
        return answer if self.budget.left >= 0 else None

    def _candidates(self, values: Values, letter: Letter) -> Iterator[Real]:
        """An equation leaves no choice. Otherwise an edge, a zero, a value beside one, or a usual value."""
        name = self._letters_of(letter.of)
        comparisons = [
            (link, _at(given, index))
            for place, index in self._unmet([*values, letter])
            if index in (None, *letter.indices) or not letter.indices
            if name & self._letters_of((given := self.premises.givens[place]).link)
            for link in given.met.find(tree.Link)
        ]
        edges = [(gap, at) for link, at in comparisons for gap in gaps_of(link)]
        edges += [(part, ()) for part in self.parts if name & self._letters_of(part)]
        for link, at in comparisons:
            if link.sign == "=":  # a mean does not depend on a spread, so it need not wait for one
                fallback = 0 if letter.part else None
                yield from self._zero(tree.minus(link.left, link.right), at, values, letter, fallback)
        self.has_chosen = True
        for _ in range(_CHOICES):
            if edges and self.random.random() < 0.4:
                for zero in self._zero(*self.random.choice(edges), values, letter, 1):
                    yield total([zero, self.random.choice(_NUDGES)])
            yield self.random.choice(_USUAL)

    def _zero(self, gap: Node, at: _At, values: Values, letter: Letter, fallback: Real | None) -> Iterator[Real]:
        start = self.random.choice((Fraction(1, 2), 2))
        zero = self._ask(_root, gap, values, gap, at, letter, fallback, start)
        if zero is not None and abs(zero) < 1e9:
            self.has_chosen |= not is_exact(zero)
            yield zero


class GenericPoint(Evaluator):
    """Evaluates where nothing holds by accident, whatever the givens say. The names in `integers` are small counts.

    A letter's value depends only on its name and the point's number, so every run makes the same choices.
    """

    def __init__(self, premises: Premises, budget: Budget, number: int, integers: frozenset[str]) -> None:
        self.drawn: dict[Letter, Real] = {}
        super().__init__(premises, self.drawn, budget)
        self.number, self.integers = number, integers

    def at(self, letter: Letter) -> Real:
        if letter not in self.drawn:
            dice = random.Random(f"{self.number} {letter}")
            if isinstance(letter.of, tree.Name) and letter.of.text in self.integers:
                self.drawn[letter] = Fraction(dice.choice((4, 5) if letter.of.text in "nN" else (2, 3)))
            else:
                self.drawn[letter] = Fraction(dice.randint(*dice.choice(_RANGES[self.number])), 101)
        return self.drawn[letter]

    def element(self, family: str, indices: list[Real], bindings: Bindings) -> Real:
        value = super().element(family, indices, bindings)
        return Fraction(int(value * 101) % 3 + 1) if family in self.integers else value

    def called(self, call: tree.Call | tree.Unknown, arguments: list[Real], bindings: Bindings) -> Real:
        if isinstance(call, tree.Call):
            return super().called(call, arguments, bindings)
        phase = inexact(self.at(Letter(tree.Name(call.letter + "".join(call.frame)))))
        turns = (inexact(argument) / mp.sqrt(place) for place, argument in enumerate(arguments, 2))
        return (2 + mp.sin(7 * phase + mp.fsum(turns))) / 4


def _at(given: Given, index: int | None) -> _At:
    return ((given.index, index),) if given.index and index is not None else ()


def _meets(premises: Premises, values: Values, budget: Budget, given: Given, index: int | None) -> Letter | bool:
    """Whether the point is seen to meet a given, or else a letter that this needs."""
    evaluator, bindings = Evaluator(premises, values, budget), Bindings(dict(_at(given, index)))
    try:
        if given.link.sign == "=":  # a root that is not a fraction can only be very close
            return evaluator.truth(given.met, bindings, close=1e-20) is not False
        answers = [evaluator.truth(given.met, bindings)]
        if premises.randomness.in_use and given.origin != "law" and outside_operators(given.link, premises):
            results = over_draws(evaluator, lambda there: evaluator.truth(given.met, there), bindings)
            answers += [answer for answer, _ in results]
        return all(answers)
    except (DomainError, Abstain):
        return False
    except Missing as missing:
        return missing.letter


def _root(
    premises: Premises, values: Values, budget: Budget, gap: Node, at: _At, letter: Letter, fallback: Real, start: Real
) -> Real | None:
    def function(x: Real) -> Real:
        return Evaluator(premises, {**values, letter: x}, budget, fallback).value(gap, Bindings(dict(at)))

    with suppress(DomainError, Abstain, Missing):
        return calculus.root_near(function, start)
    return None


def _plain_letters(premises: Premises, node: Node) -> list[Letter] | None:
    """Those of a tree, if its value hangs on nothing else."""
    if premises.randomness.in_use or node.has(tree.Element, tree.Unknown, tree.Series, *_DEAR) or premises.uses(node):
        return None
    return _letters_in(node)


@lru_cache(maxsize=4096)
def _letters_in(node: Node) -> list[Letter]:
    return [Letter(tree.Name(name)) for name in sorted(node.free)]


@lru_cache(maxsize=4096)
def _done_once(
    work: Callable[..., Any], node: Node, own: tuple[Real | None, ...], _digits: int, *arguments: Hashable
) -> tuple[Any, int]:
    budget = Budget(_AMPLE)
    values = {letter: value for letter, value in zip(_letters_in(node), own, strict=True) if value is not None}
    return work(Premises(), values, budget, *arguments), _AMPLE - budget.left


def _stated_values(premises: Premises) -> Iterator[tuple[Letter, Real]]:
    """Of givens such as n = 5."""
    for link in (given.link for given in premises.givens if given.link.sign == "="):
        letter, value = _as_letter(link.left), tree.literal(link.right)
        if letter and value is not None and not premises.uses(link):
            yield letter, exact(value)


def _as_letter(node: Node) -> Letter | None:
    if not isinstance(node, tree.Element):
        return Letter(node) if isinstance(node, tree.Name) else None
    indices = [tree.literal(index) for index in node.indices]
    whole = tuple(int(index) for index in indices if index is not None and index.denominator == 1)
    return Letter(tree.Element(node.family, ()), whole) if len(whole) == len(indices) else None


def _worth_a_zero(claim: Node, premises: Premises) -> list[Node]:
    """A claim that fails at one point alone does so where some bracket in it vanishes, or where its sides meet."""
    parts: list[Node] = list(dict.fromkeys(premises.find(tree.Add, claim)))
    parts += [gap for link in claim.find(tree.Link)[:4] if link.sign != "=" for gap in gaps_of(link)]
    return [part for part in parts if not premises.has(_DEAR, part)]
