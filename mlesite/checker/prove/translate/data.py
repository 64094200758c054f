"""The page's data in a formula: one observation, or a sum, a product or an extreme of them."""

import sympy
from sympy import Expr, Rational

from mlesite.checker.bind.premises import Premises
from mlesite.checker.parse.tree import Element, Series
from mlesite.checker.prove.calculus.rows import extreme_over, total_over
from mlesite.checker.prove.calculus.sums import product_of, sum_of
from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.signs.facts import ZERO, Fact, Range, any_of
from mlesite.checker.prove.signs.symbols import INDEX, IndexedValue, Summation
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.translation import Translation
from mlesite.values.data import Column


def observed(translation: Translation, node: Element, column: Column, indices: tuple[Expr, ...], scope: Scope) -> Expr:
    """x_3 is a number. x_i lies between the least and the greatest, once i is shown to be in range."""
    index, count = indices[0], len(column.numbers)
    if index.is_Integer and 1 <= int(index) <= count and not indices[1:]:
        return Rational(column.numbers[int(index) - 1])
    in_range = Range(sympy.S.One, sympy.S(count), "[]").holds(index)
    if indices[1:] or not index.is_integer or not translation.proves(in_range, scope):
        raise Undecided(Obstacle.BEYOND_THE_DATA, node)
    value, each = (IndexedValue.of(column.letter, (at,), column.is_whole) for at in (index, INDEX))
    least, most = (extreme_over(each, 1, count, (column,), sign) for sign in (1, -1))
    assert least is not None and most is not None
    if column.is_whole and most - least <= 1:
        translation.region &= any_of(Fact(value - least, ZERO), Fact(value - most, ZERO))
    else:
        translation.region &= Range(least, most, "[]").holds(value)
    return value


def over_the_data(translation: Translation, node: Series, span: Range, scope: Scope) -> Expr | None:
    """Σ(x_i − μ)² as 3μ² − 12μ + 14, for the data 1, 2 and 3. None where it takes each row in turn to tell."""
    if span.length < 0:
        return None
    index, premises = scope.new_symbol(node.variable, whole=True), translation.premises
    inside = scope.bind(node.variable, index).knowing(index, span.holds(index))
    term = translation.value(node.body, inside)
    if not span.lower.is_Integer or term.has(INDEX):
        return None
    rows = int(span.lower), int(span.upper), premises.columns
    general = term.xreplace({index: INDEX})
    translation.methods.append(Method.SUMS)
    if node.kind in ("min", "max"):
        return extreme_over(general, *rows, 1 if node.kind == "min" else -1)
    if node.kind == "product":
        value = product_of(term, index, span.lower, span.upper, translation.within(inside), is_final=False)
    elif _is_polynomial(term) or (value := total_over(general, *rows)) is None:
        value = sum_of(term, index, span.lower, span.upper, translation.within(inside))
    value = with_totals(value, premises)
    # A slope or a maximum is taken of the general term. Otherwise a sum that is left says nothing of the data.
    return None if value.has(Summation) and not scope.moving else value


def with_totals(value: Expr, premises: Premises) -> Expr:
    """With a number for each sum in which nothing but the data stands."""

    def total(term: Expr, lower: Expr, upper: Expr) -> Expr:
        is_counted = lower.is_Integer and upper.is_Integer and lower <= upper
        found = total_over(term, int(lower), int(upper), premises.columns) if is_counted else None
        return Summation(term, lower, upper) if found is None else found

    return value.replace(Summation, total) if premises.data else value


def _is_polynomial(term: Expr) -> bool:
    """Its coefficients may be roots or logs, which stay exact if the sum is split by powers."""
    if not term.has(IndexedValue):
        return False
    if term.is_Add or term.is_Mul:
        return all(_is_polynomial(part) or not part.has(IndexedValue) for part in term.args)
    if term.is_Pow:
        return bool(term.exp.is_Integer and term.exp > 0) and _is_polynomial(term.base)
    return isinstance(term, IndexedValue)
