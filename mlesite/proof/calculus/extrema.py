"""Where a smooth function of one variable is greatest, case by case.

The interval is cut at the slope's possible roots and the slope's sign is proved on every piece.
So no peak can be missed, wherever the suggested roots came from.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import sympy
from sympy import Expr, S, Symbol

from mlesite.proof.calculus.continuity import continuity
from mlesite.proof.calculus.spans import Span
from mlesite.proof.calculus.sums import sum_of
from mlesite.proof.failures import Obstacle, Undecided
from mlesite.proof.signs.algebra import candidate_roots, coefficients, factors, polynomial_roots
from mlesite.proof.signs.facts import NEGATIVE, POSITIVE, ZERO, Condition, Fact, all_of
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import INDEX, Area, Mean, Total


@dataclass(frozen=True)
class Summit:
    """The maximiser in one case, if there is one."""

    when: tuple[Fact, ...]
    best: Expr | None
    lack: Literal["", "tie", "unreached"] = ""


_Case = tuple[tuple[Fact, ...], tuple[Expr, ...]]  # its facts, and the cuts in rising order, both ends included


@lru_cache(maxsize=256)
def maximise(objective: Expr, variable: Symbol, domain: Span, region: Region) -> tuple[Summit, ...]:
    """The objective must be smooth inside the domain and continuous at a closed end."""
    if any(part.has(variable) for part in objective.atoms(Area, Mean)):
        raise Undecided(Obstacle.UNDER_AN_INTEGRAL)
    inside = region & domain.inside.holds(variable)
    positive = not objective.is_Add and inside.proves(Fact(objective, POSITIVE))
    slope = differentiate(inside.normal(sympy.log(objective) if positive else objective), variable)
    slope = inside.normal(slope.replace(Total, lambda term, lower, upper: sum_of(term, INDEX, lower, upper, inside)))
    cases = stretches(slope, variable, domain, region)
    return tuple(_summit(case, objective, slope, variable, domain, region) for case in cases)


def stretches(slope: Expr, variable: Symbol, domain: Span, region: Region) -> list[_Case]:
    """The domain cut at every root that the slope may have."""
    inside = region & domain.inside.holds(variable)
    cases: list[_Case] = [((), (domain.lower, domain.upper))]
    for base, power in factors(slope):
        if (power > 0 or not base.has(variable)) and inside.signs(base) not in (POSITIVE, NEGATIVE):
            cases = [finer for case in cases for finer in _cut_at_roots(case, base, variable, region)]
    return cases


def differentiate(value: Expr, variable: Symbol) -> Expr:
    return value.diff(variable).replace(sympy.sign, lambda inside: inside / abs(inside))


def _by_sign(when: tuple[Fact, ...], value: Expr, region: Region) -> Iterator[tuple[tuple[Fact, ...], int]]:
    signs = (region & all_of(*when)).signs(value)
    for sign in sorted(signs):
        yield (when if len(signs) == 1 else (*when, Fact(value, frozenset({sign})))), sign


def _cut_at_roots(case: _Case, factor: Expr, variable: Symbol, region: Region) -> Iterator[_Case]:
    when, cuts = case
    powers = coefficients(factor, variable) or {}
    degree = max(powers, default=None)
    if degree is None or degree > 2:
        roots = candidate_roots(factor, variable)
        real = [root for root in roots if all(map((region & all_of(*when)).proves, continuity(root)))]
        yield from _cut(case, real, region)
        return
    a, b, c = (powers.get(power, S.Zero) for power in (2, 1, 0))
    for finer, sign in _by_sign(when, powers[degree], region):
        if not degree:
            yield finer, cuts
        elif not sign:
            rest = sympy.Add(*(part * variable**power for power, part in powers.items() if power < degree))
            yield from _cut_at_roots((finer, cuts), rest, variable, region) if rest != 0 else [(finer, cuts)]
        elif degree == 1:
            yield from _cut((finer, cuts), polynomial_roots(powers), region)
        else:
            for finest, spread in _by_sign(finer, b**2 - 4 * a * c, region):
                roots = polynomial_roots(powers) if spread > 0 else [] if spread else [-b / (2 * a)]
                yield from _cut((finest, cuts), roots, region)


def _cut(case: _Case, roots: list[Expr], region: Region, position: int = 0) -> Iterator[_Case]:
    """Put each root in its place among the cuts, with a case for each place that it can have."""
    when, cuts = case
    if not roots:
        yield case
        return
    root, cut = roots[0], cuts[position]
    orders = [(when, -1 if cut == S.Infinity else 1)] if cut.is_infinite else _by_sign(when, root - cut, region)
    for finer, order in orders:
        if order > 0 and position + 1 < len(cuts):
            yield from _cut((finer, cuts), roots, region, position + 1)
        else:
            between = (root,) if order < 0 and position else ()
            yield from _cut((finer, cuts[:position] + between + cuts[position:]), roots[1:], region)


def _summit(case: _Case, objective: Expr, slope: Expr, variable: Symbol, domain: Span, region: Region) -> Summit:
    when, cuts = case
    region &= all_of(*when)
    trends = [(region & Span(*piece).holds(variable)).signs(slope) for piece in pairwise(cuts)]
    if ZERO in trends and len(set(trends)) == 1:
        return Summit(when, None, "tie")
    if not all(trend in (POSITIVE, NEGATIVE) for trend in trends):
        raise Undecided(Obstacle.NO_TREND)
    turns = pairwise([POSITIVE, *trends, NEGATIVE])
    peaks = [cut for cut, turn in zip(cuts, turns, strict=True) if turn == (POSITIVE, NEGATIVE)]
    if {domain.lower, domain.upper}.difference(domain.closed_ends).intersection(peaks):
        if len(peaks) > 1:
            raise Undecided(Obstacle.SEVERAL_PEAKS)
        return Summit(when, None, "unreached")
    heights = {peak: objective.xreplace({variable: peak}) for peak in peaks}
    for peak in peaks:
        leads = [region.signs(heights[peak] - heights[other]) for other in peaks if other != peak]
        if all(lead == POSITIVE for lead in leads):
            return Summit(when, peak)
        if ZERO in leads and all(lead in (POSITIVE, ZERO) for lead in leads):
            return Summit(when, None, "tie")
    raise Undecided(Obstacle.SEVERAL_PEAKS)


def common_value(cases: list[tuple[Condition, Expr]], region: Region) -> Expr | None:
    """One formula that gives the value of every case."""
    for candidate in dict.fromkeys(value for _, value in cases):
        agrees = ((region & when).proves(Fact(candidate - value, ZERO)) for when, value in cases)
        if all(map(region.proves, continuity(candidate))) and all(agrees):
            return candidate
    return None
