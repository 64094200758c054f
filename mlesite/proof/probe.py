"""Evaluate the trees at one point, with exact numbers. Nothing here rests on the symbolic proof."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from sympy import Expr, Integer

from mlesite.notation.tree import Link
from mlesite.proof.failures import Undecided
from mlesite.proof.links import condition_of
from mlesite.proof.meaning import Meaning, World
from mlesite.proof.scope import TOP, Scope
from mlesite.proof.setting import Setting
from mlesite.proof.signs.facts import negate

Point = Mapping[str, Expr]


class Unassigned(Exception):
    """The search learns which variables matter by running into them."""


class Probe:
    """Evaluates at a point, and remembers which of its values were needed."""

    def __init__(self, setting: Setting, point: Point) -> None:
        self.point = point
        self.used: dict[str, Expr] = {}
        self.world = World(setting.defined, self._variable, self._element)

    def _variable(self, name: str) -> Expr:
        if name not in self.point:
            raise Unassigned(name)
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


def instances(setting: Setting, point: Point) -> Iterator[tuple[Link, Scope]]:
    """Each given, and one on x_i for each observation so far. Further observations could repeat the first."""
    indices = {1} | {int(tail) for name in point if (tail := name.rpartition("_")[2]).lstrip("-").isdigit()}
    for link, letter in _indexed(setting):
        for scope in (TOP.bind(letter, Integer(index)) for index in sorted(indices)) if letter else (TOP,):
            yield link, scope


@lru_cache(maxsize=256)
def _indexed(setting: Setting) -> tuple[tuple[Link, str | None], ...]:
    return tuple((link, setting.index_of(link)) for link in setting.givens)


def allowed(setting: Setting, point: Point) -> bool:
    """A given that is already false ends the branch, even if an earlier one still lacks a value."""
    probe, waiting = Probe(setting, point), None
    for link, scope in instances(setting, point):
        try:
            if not probe.holds(link, scope):
                return False
        except Undecided:
            return False
        except Unassigned as missing:
            waiting = waiting or missing
    if waiting:
        raise waiting
    return True
