"""A term over the rows of a page's data: its values, and their sum."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

import sympy
from flint import arb, ctx
from sympy import Expr, Rational

from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.signs.inspection import function_of
from mlesite.checker.prove.signs.symbols import INDEX, Enclosed, IndexedValue, Opaque, in_order
from mlesite.values.data import Column

_FEW_ROWS = 12  # a sum of so many logs or roots is written out, so that it can be simplified
_MOST_FRACTIONS = 300  # with a denominator each, their exact sum grows too long
_DIGITS, _LARGEST = 30, 10**300

DataRow = tuple[Fraction, ...]


class Rows(NamedTuple):
    """A term, and how often its leaves take each tuple of values: x_i² has the leaf x_i."""

    term: Expr
    leaves: tuple[Expr, ...]
    counts: dict[DataRow, int]

    @property
    def is_constant(self) -> bool:
        """Nothing but the data stands in the term."""
        return not any(part.is_Symbol or isinstance(part, Opaque) for part in _outside(self.term, self.leaves))

    def terms(self) -> Iterator[tuple[Expr, int]]:
        for row, count in self.counts.items():
            yield self.term.xreplace(dict(zip(self.leaves, map(Rational, row), strict=True))), count

    def fractions(self) -> list[tuple[Fraction, int]] | None:
        """The same in Python's fractions, which are far quicker. None unless the term is arithmetic."""
        if not _is_arithmetic(self.term, self.leaves):
            return None
        exact = function_of(self.term, self.leaves, Fraction)
        try:
            return [(exact(row), count) for row, count in self.counts.items()]
        except ZeroDivisionError:
            raise Undecided(Obstacle.INDETERMINATE) from None


def rows_of(term: Expr, lower: int, upper: int, columns: tuple[Column, ...]) -> Rows | None:
    """For a term over INDEX. None if it holds another list, or an index that is not i plus a number."""
    numbers = {column.letter: column.numbers for column in columns}
    elements = [each for each in in_order(term.atoms(IndexedValue)) if each.has(INDEX)]
    lists: list[tuple[Fraction, ...]] = []
    for element in elements:
        shift, column = element.indices[0] - INDEX, numbers.get(element.family, ())
        if not shift.is_Integer or element.indices[1:] or not (lower + shift >= 1 and upper + shift <= len(column)):
            return None
        lists.append(column[lower + shift - 1 : upper + shift])
    if INDEX in _outside(term, tuple(elements)):
        elements.append(INDEX)
        lists.append(tuple(map(Fraction, range(lower, upper + 1))))
    counts = Counter(zip(*lists, strict=True)) if lists else {(): upper - lower + 1}
    return Rows(term, tuple(elements), counts)


@lru_cache(maxsize=256)
def total_over(term: Expr, lower: int, upper: int, columns: tuple[Column, ...]) -> Expr | None:
    """The sum of a term that is defined at every row: 14 for x_i², of 1, 2 and 3. None if it holds other letters.

    A long sum of logs or the like is a number that is known by its enclosure.
    """
    rows = rows_of(term, lower, upper, columns)
    if rows is None or not rows.is_constant:
        return None
    has_denominators = any(power.exp.is_negative for power in term.atoms(sympy.Pow))
    if (not has_denominators or len(rows.counts) <= _MOST_FRACTIONS) and (fractions := rows.fractions()):
        return Rational(sum(value * count for value, count in fractions))
    if len(rows.counts) <= _FEW_ROWS:
        return sympy.Add(*(value * count for value, count in rows.terms()))
    label = sha256(repr((sympy.srepr(term), lower, upper, columns)).encode()).digest()[:12]
    return Enclosed(*_ends_of_the_sum(rows), int.from_bytes(label))


@lru_cache(maxsize=256)
def extreme_over(term: Expr, lower: int, upper: int, columns: tuple[Column, ...], sign: int) -> Expr | None:
    """The least (sign 1) or the greatest (sign −1) of a term that is arithmetic in the data. Otherwise None."""
    rows = rows_of(term, lower, upper, columns)
    fractions = rows.fractions() if rows else None
    return Rational((min if sign > 0 else max)(value for value, _ in fractions)) if fractions else None


def _outside(term: Expr, leaves: tuple[Expr, ...]) -> Iterator[Expr]:
    """Each part of a term, less the leaves and what is inside them."""
    if term not in leaves:
        yield term
        for part in term.args:
            yield from _outside(part, leaves)


def _is_arithmetic(term: Expr, leaves: tuple[Expr, ...]) -> bool:
    return all(
        it.is_Rational or it.is_Add or it.is_Mul or (it.is_Pow and it.exp.is_Integer) or isinstance(it, sympy.Abs)
        for it in _outside(term, leaves)
    )


def _ends_of_the_sum(rows: Rows) -> list[Expr]:
    with ctx.workdps(_DIGITS):
        try:
            enclose = function_of(rows.term, rows.leaves, arb)
        except KeyError:
            raise Undecided(Obstacle.TOO_CLOSE) from None
        total = arb(0)
        for row, count in rows.counts.items():
            total += count * enclose([arb(each.numerator) / each.denominator for each in row])
        if not abs(total) < _LARGEST:
            raise Undecided(Obstacle.TOO_CLOSE)
        ends = (end.man_exp() for end in (total.lower(), total.upper()))
        return [int(digits) * Rational(2) ** int(exponent) for digits, exponent in ends]
