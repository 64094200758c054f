"""The frame of the two plots and the points of their curves. templates/static/axes.js follows the same rules."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from mlesite.figures import numerals

Tick: TypeAlias = tuple[float, str]  # a share of the axis, and its label
Point: TypeAlias = tuple[float, float]  # shares of the width and of the height

HEADROOM = 1.1
BELOW_FRAME = -0.05
TOLERANCE = 0.001  # how far, as a share of the height, a chord may stray from the curve


@dataclass(frozen=True)
class Axis:
    """A vertical axis. Both plots place a point by its log-likelihood, which never underflows."""

    logarithmic: bool
    top: float  # the highest log-likelihood in the window
    depth: float  # how far below it the log plot reaches

    def height(self, log: float) -> float:
        drop = min(log - self.top, self.depth)
        return (1 + drop / self.depth if self.logarithmic else math.exp(min(drop, 1))) / HEADROOM

    def ticks(self) -> tuple[list[Tick], str]:
        """The ticks, and the unit of their labels."""
        if self.logarithmic:
            low = self.top - self.depth
            size = math.floor(math.log10(max(abs(low), abs(self.top))))
            exponent = size if size > 4 else 0
            start, span = low / 10**exponent, self.depth / 10**exponent
        else:
            size = math.floor(self.top / math.log(10))
            exponent = 0 if -4 < size < 4 else size
            start, span = 0, 10 ** (self.top / math.log(10) - exponent)
        return ticks(start, span * HEADROOM), f"in units of {numerals.ten_to(exponent)}" if exponent else ""


def ticks(start: float, span: float) -> list[Tick]:
    """Up to seven round values."""
    exponent = math.floor(math.log10(span / 5))
    step = next(m * 10.0**exponent for m in (1, 2, 5, 10) if span / (m * 10.0**exponent) < 6.4)
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    multiples = range(math.ceil(start / step - 1e-9), math.floor((start + span) / step + 1e-9) + 1)
    return [((i * step - start) / span, numerals.fixed(i * step, places) if i else "0") for i in multiples]


def extent(log_at: Callable[[float], float], peak: float | None) -> tuple[float, float]:
    """The top of the curve, and its fall from there, leaving out the window's ends, where it may plunge."""
    logs = [log_at(i / 20) for i in range(21)]
    top = max(filter(math.isfinite, logs if peak is None else [*logs, log_at(peak)]), default=0.0)
    return top, top - min(filter(math.isfinite, logs[1:-1]), default=top)


def trace(height_at: Callable[[float], float], peak: float | None) -> list[Point]:
    """Points of a curve, closer together where it bends. The peak is one of them, however narrow it is."""

    def point(x: float) -> Point:
        return x, max(BELOW_FRAME, height_at(x))

    def up_to(left: Point, right: Point) -> list[Point]:
        middle = point((left[0] + right[0]) / 2)
        if right[0] - left[0] < 1e-4 or abs(middle[1] - (left[1] + right[1]) / 2) < TOLERANCE:
            return [right]
        return up_to(left, middle) + up_to(middle, right)

    points = [point(0)]
    for x in sorted({i / 40 for i in range(1, 41)} | ({peak} if peak else set())):
        points += up_to(points[-1], point(x))
    return points
