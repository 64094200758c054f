"""A quick look at a link in numbers, at points where nothing holds by accident. It decides what is worth asking."""

from collections.abc import Iterator

from mpmath import mp

from mlesite.checker.bind.lower.rewriting import differentiated
from mlesite.checker.bind.premises import Premises
from mlesite.checker.evaluate.evaluation import Budget
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real, inexact
from mlesite.checker.evaluate.points import GENERIC_POINTS, GenericPoint
from mlesite.checker.parse import tree
from mlesite.checker.parse.chance_tree import ABSTRACT
from mlesite.checker.parse.tree import Link, Node
from mlesite.checker.parse.unreadable import Unreadable

_ENOUGH_POINTS = 3
_DIGITS = 20
_WORK = 40_000  # nodes, for one link and all of its variants
_CLOSE, _NOISE = 1e-7, 1e-14
SLOPES = (tree.Derivative, tree.PartialDerivative, tree.ComponentDerivative)


class Screen:
    """The points at which both sides of one link have a value."""

    def __init__(self, link: Link, premises: Premises) -> None:
        self._link, self._premises = link, premises
        self._budget = Budget(_WORK)
        self._values: dict[tuple[int, Node], Real | None] = {}
        self._usable: list[GenericPoint] = []
        integers = _integer_letters(link, premises)
        self._untried = [GenericPoint(premises, self._budget, number, integers) for number in range(GENERIC_POINTS)]

    def holds_somewhere(self) -> bool:
        """|x| = −x is true of some x, which the prose may have chosen."""
        functions = {node.function for node in self._link.find(tree.Apply)}
        has_cases = self._link.has(tree.Root, tree.Cases) or bool(functions & {"abs", "max", "min"})
        points = self._points(most=GENERIC_POINTS if has_cases else _ENOUGH_POINTS)
        return any(self._agree(self._link, point) for point in points)

    def holds_at_first(self) -> bool:
        return any(self._agree(self._link, point) for point in self._points(most=1))

    def holds_throughout(self) -> bool:
        return self.has_a_point() and all(self._agree(self._link, it) for it in self._points(most=GENERIC_POINTS))

    def has_a_point(self) -> bool:
        return any(self._points())

    def bears_out(self, variant: Link) -> bool:
        answers = []
        for point in self._points():
            answers.append(self._agree(variant, point))
            if answers[-1] is False or answers == [None]:
                return False
        return bool(answers)

    def _points(self, most: int = _ENOUGH_POINTS) -> Iterator[GenericPoint]:
        for place in range(most):
            while len(self._usable) <= place and self._untried:
                if self._agree(self._link, point := self._untried.pop(0)) is not None:
                    self._usable.append(point)
            yield from self._usable[place : place + 1]

    def _agree(self, link: Link, point: GenericPoint) -> bool | None:
        if link.has(tree.Antiderivative):
            try:
                link = differentiated(link, self._premises)
            except Unreadable:
                return None
        left = self._value(link.left, point)
        right = None if left is None else self._value(link.right, point)
        if left is None or right is None:
            return None
        if not (left or right) and all(side.has(*SLOPES) for side in link.parts):  # as if f_θ(x) had no θ_j in it
            return None
        noise = point.error + (0 if left and right else _NOISE)  # two densities may both be tiny, and yet differ
        return bool(abs(left - right) <= _CLOSE * max(abs(left), abs(right)) + noise)

    def _value(self, side: Node, point: GenericPoint) -> Real | None:
        if (point.number, side) not in self._values:
            try:
                with mp.workdps(_DIGITS):
                    value = inexact(point.value(side))
            except (DomainError, Abstain):
                value = None
            self._values[point.number, side] = value if value is not None and mp.isfinite(value) else None
        return self._values[point.number, side]


def can_be_screened(link: Link, premises: Premises) -> bool:
    unvalued = (tree.PlusMinus, tree.Tuple, tree.CutShort, *ABSTRACT)
    heads = {definition.head for definition in premises.definitions}
    return (
        link.sign == "="
        and all(it.head in heads for it in premises.find(tree.Call, link))
        and not premises.has(unvalued, link)
    )


def _integer_letters(link: Link, premises: Premises) -> frozenset[str]:
    counts: list[Node] = [
        given.link.left
        for given in premises.givens
        if isinstance(given.link.right, tree.Integers)
        and not premises.letters_of(given.link.left) & premises.randomness.firm
    ]
    for node in premises.within(link):
        match node:
            case tree.Series(lower=lower, upper=upper):
                counts += [lower, upper]
            case tree.Element(indices=parts) | tree.Apply("factorial" | "binomial", parts):
                counts += parts
    return premises.letters_of(*counts)
