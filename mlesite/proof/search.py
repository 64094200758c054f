"""Look for one point that the givens allow: to show that there is one, or to refute a claim at it.

A point is tried on the trees themselves with exact numbers, so nothing here rests on the symbolic proof.
Simple numbers come first, to give a counterexample that a teacher can check by hand.
"""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count, islice, pairwise, product
from typing import TypeVar

import sympy
from sympy import Expr, Integer, Rational, S

from mlesite.proof.algebra import candidate_roots
from mlesite.proof.facts import facts_in, negate
from mlesite.proof.failures import Undecided
from mlesite.proof.links import condition_of
from mlesite.proof.meaning import Meaning, World
from mlesite.proof.region import opaque
from mlesite.proof.scope import TOP, Scope
from mlesite.proof.setting import Setting
from mlesite.proof.symbols import variable
from mlesite.proof.world import world_of
from mlesite.tex.tree import Link

Point = Mapping[str, Expr]
Found = TypeVar("Found")

_SIMPLE = [
    [Rational(text) for text in tier.split()] for tier in ("1", "2 0", "1/2 3 -1", "1/3 5 -2", "3/4 10", "1/10 100")
]
MAX_TRIALS = 120  # allowed points at which a test is run
_VISITS_PER_TRIAL = 20  # most points are partial, or not allowed
_COST_OF_A_SAMPLE = 5


class _Unassigned(Exception):
    """The search learns which variables matter by running into them."""


class Probe:
    """Evaluates at a point, and remembers which of its values were needed."""

    def __init__(self, setting: Setting, point: Point) -> None:
        self.point = point
        self.used: dict[str, Expr] = {}
        self.world = World(setting.defined, self._variable, self._element)

    def _variable(self, name: str) -> Expr:
        if name not in self.point:
            raise _Unassigned(name)
        return self.used.setdefault(name, self.point[name])

    def _element(self, name: str, index: Expr) -> Expr:
        if not index.is_Integer:
            raise Undecided("an index must be a whole number")
        return self._variable(f"{name}_{index}")

    def holds(self, link: Link, scope: Scope = TOP) -> bool:
        meaning = Meaning(self.world)
        condition = condition_of(link, meaning, scope)
        may_hold, may_fail = (meaning.region.may_allow(side) for side in (condition, negate(condition)))
        if may_hold == may_fail:
            raise Undecided("the two sides are too close to tell apart")
        return may_hold


@lru_cache(maxsize=256)
def is_satisfiable(setting: Setting) -> bool:
    return search(setting, lambda probe: True, ()) is not None


def search(
    setting: Setting, test: Callable[[Probe], Found | None], tested: Sequence[Link], trials: int = MAX_TRIALS
) -> Found | None:
    """The first thing that the test finds at an allowed point. The links that it reads suggest where to look."""
    order = count()
    queue: list[tuple[int, int, Point | Callable[[], list[Point]]]] = []

    def push(cost: int, entry: Point | Callable[[], list[Point]]) -> None:
        heapq.heappush(queue, (cost, -next(order), entry))

    push(0, _fixed_values(setting))
    push(_COST_OF_A_SAMPLE, partial(_samples, setting))
    tried: list[Point] = []
    for _ in range(trials * _VISITS_PER_TRIAL):
        if not queue or len(tried) >= trials:
            break
        cost, _, point = heapq.heappop(queue)
        if callable(point):  # dearer suggestions are worked out only when the cheap ones have failed
            for rank, suggestion in reversed(list(enumerate(point()))):
                push(cost + rank // 8, suggestion)
            continue
        if any(earlier.items() <= point.items() for earlier in tried):
            continue
        probe = Probe(setting, point)
        try:
            if _allowed(setting, point):
                with suppress(Undecided):
                    if (found := test(probe)) is not None:
                        return found
                tried.append(probe.used)
        except _Unassigned as missing:
            (name,) = missing.args
            # An equation about the data is seldom met by chance.
            urgent = "_" in name and not probe.used and any(given.sign == "=" for given in setting.givens)
            push(cost + (1 if urgent else 3), partial(_critical_points, setting, point, name, tested))
            for tier, values in enumerate(_SIMPLE):
                for value in reversed(values):
                    push(cost + tier + urgent * bool(tier), {**point, name: value})
    return None


def _instances(setting: Setting, point: Point) -> Iterator[tuple[Link, Scope]]:
    """Each given, and one on x_i for each observation so far. Further observations could repeat the first."""
    indices = {1} | {int(tail) for name in point if (tail := name.rpartition("_")[2]).lstrip("-").isdigit()}
    for link, letter in _indexed(setting):
        for scope in (TOP.bind(letter, Integer(index)) for index in sorted(indices)) if letter else (TOP,):
            yield link, scope


@lru_cache(maxsize=256)
def _indexed(setting: Setting) -> tuple[tuple[Link, str | None], ...]:
    return tuple((link, setting.index_of(link)) for link in setting.givens)


def _allowed(setting: Setting, point: Point) -> bool:
    """A given that is already false ends the branch, even if an earlier one still lacks a value."""
    probe, waiting = Probe(setting, point), None
    for link, scope in _instances(setting, point):
        try:
            if not probe.holds(link, scope):
                return False
        except Undecided:
            return False
        except _Unassigned as missing:
            waiting = waiting or missing
    if waiting:
        raise waiting
    return True


def _given_symbols(setting: Setting) -> dict[str, Expr]:
    world = world_of(setting)
    names = frozenset().union(*map(setting.names_in, setting.givens)) - set(setting.defined)
    symbols = {name: world.variable(name) for name in sorted(names)}
    for node in (node for given in setting.givens for node in given.walk() if node.kind == "element"):
        if (index := node.operands[0].text).isdigit():
            symbols[f"{node.text}_{index}"] = world.element(node.text, Integer(index))
    return symbols


def _fixed_values(setting: Setting) -> Point:
    return {name: value for name, value in _given_symbols(setting).items() if value.is_number}


def _samples(setting: Setting) -> list[Point]:
    """Points from the cells of the givens, for givens that simple numbers miss."""
    symbols = _given_symbols(setting)
    samples: list[Point] = []
    for cell in islice(world_of(setting).region.cells(), 16):
        values = {name: opaque(symbol).xreplace(cell.values) for name, symbol in symbols.items()}
        free = sorted(set().union(*(value.free_symbols for value in values.values())), key=str)
        for choice in islice(product((S.One, Integer(2), S.Half), repeat=len(free)), 9):
            chosen = dict(zip(free, choice, strict=True))
            sample = {name: value.xreplace(chosen) for name, value in values.items()}
            if all(value.is_real for value in sample.values()):
                samples.append(sample)
    return samples


def _critical_points(setting: Setting, point: Point, name: str, tested: Sequence[Link]) -> list[Point]:
    """Where a link changes its truth as the one variable moves, and values between and beyond."""
    symbol, roots = variable("sought"), set[Expr]()
    trial = {**point, name: symbol}
    for link, scope in (*_instances(setting, trial), *((link, TOP) for link in tested)):
        probe = Probe(setting, trial)
        with suppress(Undecided, _Unassigned):
            for fact in facts_in(condition_of(link, Meaning(probe.world, assuming=True), scope)):
                roots.update(root for root in candidate_roots(fact.value, symbol) if root.is_number and root.is_real)
    ordered = sorted(roots, key=lambda root: root.evalf())
    between = [(low + high) / 2 for low, high in pairwise(ordered)]
    beyond = [sympy.floor(ordered[-1]) + 1, sympy.ceiling(ordered[0]) - 1] if ordered else []
    return [{**point, name: value} for value in (*beyond, *ordered, *between)]
