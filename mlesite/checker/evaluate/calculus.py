"""Slopes, areas, series and peaks of plain functions, at mpmath's working precision."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import count

from mpmath import mp

from mlesite.checker.evaluate.numbers import (
    FEW_DIGITS,
    Abstain,
    DomainError,
    Real,
    floats,
    inexact,
    is_exact,
    is_infinite,
    product,
    quotient,
    total,
)

RealFunction = Callable[[Real], Real]
Range = tuple[Real, Real, str]  # its ends, and its brackets, such as "[)"

_MOST_TERMS = 400
_GRID = 24
_STEPS_TO_A_PARABOLA = 20


def derivative(function: RealFunction, x: Real) -> Real:
    """The slope at x, by differences from both sides. If they disagree, as for |x| at 0, it is a DomainError."""
    # Three times the digits leave enough after the subtraction.
    function(x)
    digits = mp.dps
    with mp.workdps(3 * digits):
        x = inexact(x)
        step = mp.mpf(10) ** -digits * (abs(x) or 1)
        try:
            before, here, after = (inexact(function(x + offset)) for offset in (-step, 0, step))
        except DomainError:
            raise Abstain from None
        left, right = (here - before) / step, (after - here) / step
        if abs(left - right) > mp.mpf(10) ** (-digits // 2) * (1 + abs(left) + abs(right)):
            raise DomainError
        return (left + right) / 2


def nodes(lower: Real, upper: Real, level: int) -> Iterator[tuple[Real, Real]]:
    """The points and weights of the tanh-sinh rule. Each level has twice as many.

    They crowd towards both ends, so that neither a pole nor a long tail matters.
    """
    lower, upper = inexact(lower), inexact(upper)
    has_no_floor, has_no_ceiling = is_infinite(lower), is_infinite(upper)
    for growth, rate in _spacing(level, mp.dps):
        if has_no_floor and has_no_ceiling:
            yield growth - 1 / growth, (growth + 1 / growth) * rate
        elif has_no_floor or has_no_ceiling:
            yield lower + growth if has_no_ceiling else upper - growth, growth * rate
        else:
            share = growth**2 / (1 + growth**2)
            point = lower + (upper - lower) * share if share < 0.5 else upper - (upper - lower) / (1 + growth**2)
            if point not in (lower, upper):
                yield point, (upper - lower) * 2 * rate * share / (1 + growth**2)


@cache
def _spacing(level: int, _digits: int) -> list[tuple[Real, Real]]:
    """The digits are there to keep the cache of each precision apart."""
    context = floats()
    step, quarter_turn = context.mpf(2) ** -level, context.pi / 2
    places = (step * k for k in range(-4 * 2**level, 4 * 2**level + 1))
    return [(context.exp(quarter_turn * context.sinh(t)), step * quarter_turn * context.cosh(t)) for t in places]


def integral(function: RealFunction, lower: Real, upper: Real) -> Real:
    """The integral between two limits, which may be infinite, to about 11 digits. Abstains if it does not settle."""
    # Finer and finer, until two answers agree. The outermost points must add nothing, or a tail has been missed.
    if lower == upper:
        return 0
    height, earlier = cache(function), None
    for level in range(2, 7):
        try:
            parts = [inexact(height(point)) * weight for point, weight in nodes(lower, upper, level)]
        except DomainError:
            raise Abstain from None
        found, size = sum(parts), sum(map(abs, parts))
        if parts and max(abs(parts[0]), abs(parts[-1])) > size * 1e-11:
            break
        if earlier is not None and abs(found - earlier) <= size * 1e-7:  # the error is about the square of this
            return found if abs(found) > size * 1e-11 else mp.zero
        earlier = found
    raise Abstain


def series(term: RealFunction, first: int) -> Real:
    """The sum from `first` to ∞, once the terms no longer count. Terms that keep growing are a DomainError."""
    terms: list[Real] = []
    so_far = mp.zero
    for index in count(first):
        terms.append(inexact(term(index)))
        so_far += terms[-1]
        if len(terms) > 12 and so_far and all(abs(each) <= abs(so_far) * 1e-14 for each in terms[-6:]):
            return total(terms)
        if len(terms) > _MOST_TERMS:
            break
    early, middle, last = (abs(terms[at]) for at in (-201, -101, -1))
    keeps_growing = 0 < early <= middle and middle**2 <= early * last * (1 + 1e-9)
    raise DomainError if keeps_growing else Abstain


def argmax(function: RealFunction, lower: Real, upper: Real, shape: str) -> Real:
    """Where a function is highest, by a grid and then golden sections round each of the grid's peaks.

    A closed end is a candidate. Abstains on a tie, and if it is highest at an open end.
    """

    @cache
    def height(x: Real) -> Real:
        with suppress(DomainError):
            return _of_any_size(function, x)
        return -math.inf

    closed = [bracket in "[]" for bracket in shape]
    grid = [lower] * closed[0] + _grid(inexact(lower), inexact(upper)) + [upper] * closed[1]
    heights = [height(x) for x in grid]
    peaks = []
    for at, here in enumerate(heights):
        before, after = max(at - 1, 0), min(at + 1, len(grid) - 1)
        if here >= heights[before] and here >= heights[after] and here > -math.inf:
            is_open_end = (at == before and not closed[0]) or (at == after and not closed[1])
            best = grid[at] if is_open_end else _golden_section(height, inexact(grid[before]), inexact(grid[after]))
            peaks.append(grid[at] if at in (before, after) and here >= height(best) else best)
        if len(peaks) > 4:
            raise Abstain
    if not peaks:
        raise Abstain
    top, *others = sorted(peaks, key=height, reverse=True)
    is_tied = any(height(top) - height(other) <= abs(height(top)) * 1e-12 for other in others)
    if is_tied or (top == grid[0] and not closed[0]) or (top == grid[-1] and not closed[1]):
        raise Abstain
    return top


def joint_argmax(function: Callable[[list[Real]], Real], ranges: list[Range]) -> list[Real]:
    """Each variable in turn is put at its best, until none moves."""
    best = [_grid(inexact(lower), inexact(upper))[_GRID // 2 + 1] for lower, upper, _ in ranges]

    def height(place: int, x: Real) -> Real:
        return function([*best[:place], x, *best[place + 1 :]])

    while True:
        earlier = list(best)
        for place, own in enumerate(ranges):
            best[place] = argmax(partial(height, place), *own)
        moves = (abs(inexact(new) - inexact(old)) for new, old in zip(best, earlier, strict=True))
        if len(best) <= 1 or max(moves) < mp.mpf(10) ** (-mp.dps // 3):
            return best


def _of_any_size(function: RealFunction, x: Real) -> Real:
    """Far from its peak a likelihood is too small for Python's floats, so there alone mpmath's are used."""
    if mp.dps <= FEW_DIGITS:
        with suppress(Abstain, ArithmeticError):
            if found := float(function(x)):
                return found
    with mp.workdps(max(mp.dps, FEW_DIGITS + 1)):
        return inexact(function(x))


def _grid(lower: Real, upper: Real) -> list[Real]:
    growths = [inexact(math.exp(0.8 * math.sinh(8 * k / _GRID - 4))) for k in range(_GRID + 1)]
    if is_infinite(lower) and is_infinite(upper):
        return [growth - 1 / growth for growth in growths]
    if is_infinite(lower) or is_infinite(upper):
        return sorted(lower + growth if is_infinite(upper) else upper - growth for growth in growths)
    return [lower + (upper - lower) * growth / (1 + growth) for growth in growths]


def _golden_section(height: RealFunction, low: Real, high: Real) -> Real:
    """A peak is flat, so only half of the digits of its place can be found."""
    share = (floats().sqrt(5) - 1) / 2
    left, right = high - share * (high - low), low + share * (high - low)
    left_height, right_height = height(left), height(right)
    for _ in range(2 * mp.dps if mp.dps > FEW_DIGITS else _STEPS_TO_A_PARABOLA):
        if left_height > right_height:
            high, right, right_height = right, left, left_height
            left = high - share * (high - low)
            left_height = height(left)
        else:
            low, left, left_height = left, right, right_height
            right = low + share * (high - low)
            right_height = height(right)
    return (low + high) / 2 if mp.dps > FEW_DIGITS else _vertex(height, low, high)


def _vertex(height: RealFunction, low: Real, high: Real) -> Real:
    """Of the parabola through both ends and the middle. For a smooth peak, it finds the digits that floats lack."""
    middle = (low + high) / 2
    before, here, after = map(height, (low, middle, high))
    bend = before - 2 * here + after
    shift = float((before - after) / bend) if -math.inf < bend < 0 else 0
    return min(max(middle + (high - low) / 4 * shift, low), high)


def root_near(function: RealFunction, start: Real) -> Real | None:
    """A root, by secants from the start, or None. That of a line with exact values is exact."""
    try:
        with mp.workdps(FEW_DIGITS):
            rough = _by_secants(function, [start, start + Fraction(1, 8)])
    except ArithmeticError:
        return None
    if rough is None or is_exact(rough):
        return rough
    return _by_secants(function, [mp.mpf(rough) + 1e-12 * (abs(rough) or 1), mp.mpf(rough)])


def _by_secants(function: RealFunction, points: list[Real]) -> Real | None:
    heights = [function(x) for x in points]
    for step in range(12):
        if heights[-1] == 0:
            return points[-1]
        if step:
            points, heights = ([inexact(x) for x in each] for each in (points, heights))
        run, rise = (total([each[-1], -each[-2]]) for each in (points, heights))
        if rise == 0 or run == 0:
            return points[-1] if run == 0 else None
        points = [points[-1], total([points[-1], -product([heights[-1], quotient(run, rise)])])]
        heights = [heights[-1], function(points[-1])]
    return None


def limit(function: RealFunction, target: Real, side: int) -> Real:
    """The value very near the target. One that is still on its way there changes with the precision."""
    digits = mp.dps
    with mp.workdps(6 * digits):
        large = Fraction(10) ** digits
        try:
            return inexact(
                function(large * int(mp.sign(target)) if is_infinite(target) else total([target, side / large]))
            )
        except DomainError:
            raise Abstain from None


def difference(function: RealFunction, lower: Real, upper: Real) -> Real:
    """F(upper) − F(lower). Where F has no value at an end, it takes the limit from inside."""
    return total([_at_or_towards(function, upper, -1), -_at_or_towards(function, lower, 1)])


def _at_or_towards(function: RealFunction, end: Real, side: int) -> Real:
    with suppress(DomainError):
        if not is_infinite(end):
            return function(end)
    return limit(function, end, side)
