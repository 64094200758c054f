"""The value of a printed sum or product, and what its terms imply about it."""

from itertools import islice
from typing import TYPE_CHECKING

import sympy
from sympy import Expr, S, Symbol

from mlesite.notation.tree import INFINITY, Node
from mlesite.proof.calculus.extrema import Interval
from mlesite.proof.calculus.sums import bounds, limits_on, product_of, sum_of
from mlesite.proof.failures import Undecided, Undefined
from mlesite.proof.printing import as_text
from mlesite.proof.scope import Scope
from mlesite.proof.signs.facts import NONNEGATIVE, ZERO, Fact, all_of, any_of, facts_in
from mlesite.proof.signs.symbols import INDEX, Element, Total

if TYPE_CHECKING:
    from mlesite.proof.meaning import Meaning

MAX_TERMS = 2000  # a sum with printed limits is written out up to this length
_FEW_TERMS = 3  # any more unknown observations are easier to reason about as one sum


def series(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    body, first, last = node.operands
    if INFINITY in (first, last):
        raise Undecided("the checker cannot sum an infinite series")
    lower, upper = meaning.value(first, scope), meaning.value(last, scope)
    meaning.require_whole(node, first, lower)
    meaning.require_whole(node, last, upper)
    count = upper - lower + 1
    meaning.require(Fact(count, NONNEGATIVE), scope, Undefined(node, last, f"≥ {as_text(lower - 1)}"))
    if count.is_Integer and count <= MAX_TERMS:
        terms = (meaning.value(body, scope.bind(node.text, lower + step)) for step in range(count))
        few = list(islice(terms, _FEW_TERMS))
        if count <= _FEW_TERMS or meaning.world.names_observations or not few[0].has(Element):
            return (sympy.Add if node.kind == "sum" else sympy.Mul)(*few, *terms)
    index = scope.new_symbol(node.text, whole=True)
    # Factors move out of the sum, so they must be defined even when it is empty: else n times 1/n is 1 at n = 0.
    in_range = any_of(Interval(lower, upper, "[]").holds(index), Fact(index - lower, ZERO))
    inside = scope.bind(node.text, index).knowing(index, in_range)
    term = meaning.value(body, inside)
    for element in term.atoms(Element):  # what is never negative and adds up to 0 is 0 throughout
        total = Total(element.xreplace({index: INDEX}), lower, upper)
        if element.args[1] == index and meaning.region.proves(all_of(Fact(total, ZERO), Fact(element, NONNEGATIVE))):
            term = term.xreplace({element: S.Zero})
    value = (sum_of if node.kind == "sum" else product_of)(term, index, lower, upper, meaning.within(inside))
    meaning.methods.append("the rules for sums")
    if node.kind == "sum" and not isinstance(value, Total):
        _learn_of_sum(meaning, value, term, index, Interval(lower, upper, "[]"), scope)
    _learn_of_totals(meaning, value, scope)
    return value


def resum(meaning: "Meaning", value: Expr, scope: Scope) -> Expr:
    """Split the sums in a value afresh, after their terms have been changed."""

    def split(term: Expr, lower: Expr, upper: Expr) -> Expr:
        meaning.learn_of_elements(term)
        return sum_of(term, INDEX, lower, upper, meaning.within(scope))

    value = value.replace(Total, split)
    _learn_of_totals(meaning, value, scope)
    return value


def _learn_of_totals(meaning: "Meaning", value: Expr, scope: Scope) -> None:
    for total in sorted(value.atoms(Total), key=sympy.default_sort_key):
        term, lower, upper = total.args
        meaning.learn_of_elements(term)
        _learn_of_sum(meaning, total, term, INDEX, Interval(lower, upper, "[]"), scope)


def _learn_of_sum(meaning: "Meaning", total: Expr, term: Expr, index: Symbol, span: Interval, scope: Scope) -> None:
    """What is learnt outlives the scope, so it must not rest on the scope's variables."""
    if total.has(*scope.own) or term.has(*scope.own) or not total.has(Total):
        return
    limits = {S.Zero}
    if isinstance(term, Element):
        limits |= limits_on(term, facts_in(all_of(*meaning.world.of_every_element)))
    limits = {limit for limit in limits if not limit.has(INDEX)}
    for condition in bounds(total, term, span.upper - span.lower + 1, limits, meaning.region & span.holds(index)):
        meaning.region = meaning.region.knowing(condition)
