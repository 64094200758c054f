"""Where along an axis a condition holds. templates/scripts/ranges/stretches.js finds the same."""

import math
from collections.abc import Callable

STATIONS = 50


def stretches_of(margin: Callable[[float], float], low: float, high: float) -> list[tuple[float, float]]:
    """The ends of each stretch on which the margin is not negative."""
    stations = _stations(low, high)
    if not any(margin(x) >= 0 for x in stations):  # one may lie between two stations
        stations = sorted([*stations, summit_of(margin, low, high)])
    ends, inside = [], False
    for index, x in enumerate(stations):
        if (margin(x) >= 0) != inside:
            inside = not inside
            before = stations[max(0, index - 1)]
            ends.append(_edge(margin, x, before) if inside else _edge(margin, before, x))
    return list(zip(ends[::2], [*ends[1::2], high], strict=False))


def summit_of(height: Callable[[float], float], low: float, high: float) -> float:
    """Where a function is highest, found by zooming in on the best station."""
    for parts in (STATIONS, 10, 10, 10, 10):
        heights = {x: y for x in _stations(low, high, parts) if not math.isnan(y := height(x))}
        best, apart = max(heights, key=heights.__getitem__, default=low), (high - low) / parts
        low, high = max(low, best - apart), min(high, best + apart)
    return best


def _stations(low: float, high: float, parts: int = STATIONS) -> list[float]:
    return [low + (high - low) * index / parts for index in range(parts + 1)]


def _edge(margin: Callable[[float], float], inside: float, outside: float) -> float:
    for _ in range(28):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if margin(middle) >= 0 else (inside, middle)
    return 0 if inside * outside <= 0 else inside  # or an end at 0 would read 3 × 10⁻¹¹
