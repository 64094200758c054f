"""Adaptive quadrature that misses no narrow peak. templates/scripts/calculus/integrals.js does the same."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from mlesite.figures.compiled import SAFE, Compiled, Scaled, Scope, scaled_of
from mlesite.figures.enclosures import enclose
from mlesite.figures.intervals import UNKNOWN
from mlesite.figures.search import summit_of

# The doubt that one piece may leave, as a share of the whole. A scope may set its own "tolerance".
_TOLERANCE = 1e-9
FOR_DRAWING = {"tolerance": 1e-6}  # a pixel's worth
_MOST_PIECES = 1500
_SLIVER = 60  # times the tolerance is the share of the width that is left beside a pole, where floats run out of digits
# A bell that hides between a piece's nodes has an area below 2.5e-4 × its slope × the piece's width squared. Counting
# a thousandth of that as doubt keeps it out of the sixth digit.
_HIDDEN = 2.5e-7
_HIDDEN_CORNER = 2.5e-5  # a corner hides more easily, and halving gains less on it

# The five-point Gauss–Legendre rule on [−1, 1].
_NODES = [(0.0, 128 / 225)] + [
    (side * math.sqrt(5 + outer * 2 * math.sqrt(10 / 7)) / 3, (322 - outer * 13 * math.sqrt(70)) / 900)
    for side in (-1, 1)
    for outer in (-1, 1)
]


class _Piece(NamedTuple):
    doubt: float  # the piece with the most is halved next
    low: float
    high: float
    area: float
    error: float


def integral_of(integral: Compiled, shifted: Compiled, scope: Scope) -> Scaled:
    """No value if it diverges, or six digits cannot be had. `shifted` is its body times e^shift."""
    *limits, body = integral.parts
    start, end = (limit.value(scope) for limit in limits)
    if start == end or not math.isfinite(end - start):
        return scaled_of(0 if start == end else math.nan)
    low, high = sorted((start, end))
    found = _area(body, scope, integral.variable, low, high)
    if not abs(found.size) < SAFE:

        def size_at(at: float) -> float:
            size = body.scaled({**scope, integral.variable: at}).size
            return size if size < math.inf else math.nan

        if SAFE / 2 < abs(top := size_at(summit_of(size_at, low, high))) < math.inf:
            found = _area(shifted, {**scope, "shift": -top}, integral.variable, low, high)
            found = replace(found, size=found.size + top)
    return found if start < end else replace(found, sign=-found.sign)


def _area(body: Compiled, scope: Scope, variable: str, low: float, high: float) -> Scaled:
    height, tolerance = body.along(scope, variable), scope.get("tolerance", _TOLERANCE)
    hiding = _HIDDEN_CORNER if _has_corner(body) else _HIDDEN
    sliver = _SLIVER * tolerance * (high - low)

    def piece(start: float, end: float) -> _Piece:
        width, middle = end - start, (start + end) / 2
        bounds = (enclose(body, scope, variable, start, end) or UNKNOWN).shifted()
        spread = width * (bounds.value[1] - bounds.value[0])
        if not math.isfinite(spread) and width <= sliver:
            at_start = math.isfinite(height(end)) and not abs(height(start)) <= abs(height(end))
            area, error = _beside_pole(height, *((start, width) if at_start else (end, -width)))
            return _Piece(error / 200, start, end, area, error)
        area = _gauss(height, start, middle) + _gauss(height, middle, end)
        bend = bounds.slope[1] - bounds.slope[0]
        # Where it is smooth, the two halves are a thousand times as good as the whole.
        error = abs(area - _gauss(height, start, end)) / (50 if math.isfinite(bend) else 1)
        hidden = min(spread, hiding * bend * width**2) if math.isfinite(spread + bend) else spread
        return _Piece(max(error, hidden) if hidden < math.inf else math.inf, start, end, area, error)

    pieces = [piece(low, high)]
    while len(pieces) < _MOST_PIECES:
        total, size = sum(each.area for each in pieces), sum(abs(each.area) for each in pieces)
        if not math.isfinite(total):
            break
        worst = max(pieces)
        if worst.doubt <= tolerance * max(abs(total), 1e-4 * size):
            error = sum(each.error for each in pieces) + 1e-14 * size
            total = total if abs(total) > error else 0
            return replace(scaled_of(total), error=error / (abs(total) or 1))
        middle = (worst.low + worst.high) / 2
        if middle in (worst.low, worst.high):
            break
        pieces.remove(worst)
        pieces += [piece(worst.low, middle), piece(middle, worst.high)]
    return scaled_of(math.nan)


def _has_corner(formula: Compiled) -> bool:
    return formula.operator in ("abs", "min", "max") or any(map(_has_corner, formula.parts))


def _gauss(height: Callable[[float], float], start: float, end: float) -> float:
    middle, radius = (start + end) / 2, (end - start) / 2
    return abs(radius) * sum(weight * height(middle + node * radius) for node, weight in _NODES)


def _beside_pole(height: Callable[[float], float], pole: float, width: float) -> tuple[float, float]:
    """An area and its error. Near a pole a function is a power, so its halves' areas fall as a geometric series."""
    cuts = [pole + width * 2 ** (-step / 3) for step in range(10)]
    strips = [_gauss(height, *ends) for ends in pairwise(cuts)]
    outer, middle, inner = (sum(strips[first : first + 3]) for first in (0, 3, 6))
    if not (outer or middle or inner):
        return 0, 1e-300  # enough to keep looking, if nothing else has been found
    if not (abs(inner) < 0.999 * abs(middle) and abs(middle) < 0.999 * abs(outer)):
        return outer + middle + inner, math.inf
    rough, fine = outer / (1 - middle / outer), outer + middle / (1 - inner / middle)
    return fine, abs(fine - rough)
