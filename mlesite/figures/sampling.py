"""Seeded draws, so that paper and every browser show the same. templates/scripts/ranges/sampling.js draws alike."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

_SEED, _MULTIPLIER, _MODULUS = 20_240_229, 48_271, 2**31 - 1  # Park and Miller's generator


class Draws(NamedTuple):
    chances: dict[float, float]  # of each value that a draw can take
    values: list[float]  # in the order drawn


def draw_from(chances: dict[float, float], count: int) -> Draws:
    outcomes, totals = list(chances), list(accumulate(chances.values()))
    values, state = [], _SEED
    for _ in range(count):
        state = state * _MULTIPLIER % _MODULUS
        values.append(outcomes[bisect_left(totals, totals[-1] * state / _MODULUS)])
    return Draws(chances, values)
