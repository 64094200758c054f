"""Look for one point that the givens allow: to show that there is one, or to refute a claim at it.

Simple numbers come first, to give a counterexample that a teacher can check by hand.
"""

import heapq
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count
from typing import TypeVar

from sympy import Rational

from mlesite.notation.tree import Link
from mlesite.proof.failures import Undecided
from mlesite.proof.probe import Point, Probe, Unassigned, allowed
from mlesite.proof.setting import Setting
from mlesite.proof.suggestions import critical_points, fixed_values, given_totals, samples

Found = TypeVar("Found")

_SIMPLE = [
    [Rational(text) for text in tier.split()] for tier in ("1", "2 0", "1/2 3 -1", "1/3 5 -2", "3/4 10", "1/10 100")
]
MAX_TRIALS = 120  # allowed points at which a test is run
_VISITS_PER_TRIAL = 20  # most points are partial, or not allowed
_COST_OF_SOLVING, _COST_OF_A_SAMPLE = 3, 5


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

    push(0, fixed_values(setting))
    # Long data with a given sum are not met by chance.
    is_long = any(total.args[2].is_Integer for total in given_totals(setting))
    push(-1 if is_long else _COST_OF_A_SAMPLE, partial(samples, setting))
    tried: list[Point] = []
    effort = trials * _VISITS_PER_TRIAL
    while queue and effort > 0 and len(tried) < trials:
        cost, _, point = heapq.heappop(queue)
        if callable(point):  # dearer suggestions are worked out only when the cheap ones have failed
            for rank, suggestion in reversed(list(enumerate(point()))):
                push(cost + rank // 8, suggestion)
            continue
        effort -= 1 + len(point) // 4
        if any(earlier.items() <= point.items() for earlier in tried):
            continue
        probe = Probe(setting, point)
        try:
            if allowed(setting, point):
                with suppress(Undecided):
                    if (found := test(probe)) is not None:
                        return found
                tried.append(probe.used)
        except Unassigned as missing:
            (name,) = missing.args
            push(cost + _COST_OF_SOLVING, partial(critical_points, setting, point, name, tested))
            for tier, values in enumerate(_SIMPLE):
                for value in reversed(values):
                    push(cost + tier, {**point, name: value})
    return None
