"""The value of a printed sum, product or least term, and what its terms imply about it."""

from collections.abc import Callable, Iterator
from itertools import islice

import sympy
from sympy import Expr, S, Symbol

from mlesite.notation import tree
from mlesite.proof.calculus.series import standard_series
from mlesite.proof.calculus.spans import Span
from mlesite.proof.calculus.sums import bounds, difference, limits_on, product_of, sum_of
from mlesite.proof.failures import Fork, Obstacle, Undecided, Undefined
from mlesite.proof.outcomes import Method
from mlesite.proof.signs.facts import NONNEGATIVE, ZERO, Fact, all_of, any_of, facts_in
from mlesite.proof.signs.symbols import INDEX, Element, Mean, Total, variable
from mlesite.proof.translate.scope import Scope
from mlesite.proof.translate.translation import Translation
from mlesite.proof.translate.world import Extreme

Body = Callable[[Scope], Expr]

MAX_TERMS = 2000  # a sum with printed limits is written out up to this length
_FEW_TERMS = 3  # any more unknown observations are easier to reason about as one sum


def series(translation: Translation, node: tree.Series, scope: Scope) -> Expr:
    span = Span(translation.end(node.lower, scope), translation.end(node.upper, scope), "[]")
    if span.lower.is_infinite or (span.upper.is_infinite and (node.kind != "sum" or span.upper != S.Infinity)):
        raise Undecided(Obstacle.NO_CLOSED_FORM, node)
    translation.require_whole(node, node.lower, span.lower)
    if span.upper != S.Infinity:
        translation.require_whole(node, node.upper, span.upper)
        may_be_empty = node.kind in ("sum", "product")
        before_the_first = tree.ZERO if node.lower == tree.ONE else tree.minus(node.lower, tree.ONE)
        least = before_the_first if may_be_empty else node.lower
        in_order = Fact(span.upper - span.lower + int(may_be_empty), NONNEGATIVE)
        translation.require(in_order, scope, Undefined(node, tree.Link(node.upper, "≥", least)))
    return combined(translation, node.kind, node.variable, lambda at: translation.value(node.body, at), span, scope)


def combined(translation: Translation, kind: str, name: str, body: Body, span: Span, scope: Scope) -> Expr:
    """The limits are whole, and in order."""
    lower, upper, count = span.lower, span.upper, span.upper - span.lower + 1
    if count.is_Integer and count <= MAX_TERMS:
        terms = (body(scope.bind(name, lower + step)) for step in range(count))
        few = list(islice(terms, _FEW_TERMS))
        is_worth_it = count <= _FEW_TERMS or translation.world.names_observations or not few[0].has(Element)
        if is_worth_it and (value := _written_out(translation, kind, [*few, *terms], scope)) is not None:
            return value
    index = scope.new_symbol(name, whole=True)
    # Factors move out of the sum, so they must be defined even when it is empty: else n times 1/n is 1 at n = 0.
    inside = scope.bind(name, index).knowing(index, any_of(span.holds(index), Fact(index - lower, ZERO)))
    try:
        term = body(inside)
    except Fork as fork:
        raise Undecided(Obstacle.CASES) if fork.value.has(index) else fork from None
    if kind in ("min", "max"):
        return _extreme(translation, term.xreplace({index: INDEX}), 1 if kind == "min" else -1, span, scope)
    if kind == "sum" and (upper.is_infinite or not term.is_polynomial(index)):
        if (value := standard_series(term, index, lower, upper, translation.within(scope))) is not None:
            translation.methods.append(Method.STANDARD_SERIES)
            return value
        if upper.is_infinite:
            raise Undecided(Obstacle.NO_CLOSED_FORM)
    term = _without_zeros(translation, term, index, span)
    if kind == "sum":
        value = sum_of(term, index, lower, upper, translation.within(inside))
    else:
        is_final = not scope.own and scope.tosses is None and not upper.has(INDEX) and not lower.has(INDEX)
        value = product_of(term, index, lower, upper, translation.within(inside), is_final)
    translation.methods.append(Method.SUMS)
    if kind == "sum" and not isinstance(value, Total):
        _learn_of_sum(translation, value, term, index, span, scope)
    _learn_of_totals(translation, value, scope)
    return value


def _written_out(translation: Translation, kind: str, terms: list[Expr], scope: Scope) -> Expr | None:
    if kind in ("sum", "product"):
        return (sympy.Add if kind == "sum" else sympy.Mul)(*terms)
    sign = 1 if kind == "min" else -1
    for best in dict.fromkeys(terms) if not any(map(scope.moves, terms)) else ():
        if all(translation.proves(Fact(sign * (other - best), NONNEGATIVE), scope) for other in terms):
            return best
    return None


def _without_zeros(translation: Translation, term: Expr, index: Symbol, span: Span) -> Expr:
    """What is never negative and adds up to 0 is 0 throughout."""
    signed = {each.family for fact in _of_every_element(translation) for each in fact.value.atoms(Element)}
    for element in (each for each in term.atoms(Element) if each.family in signed):
        total = Total(element.xreplace({index: INDEX}), span.lower, span.upper)
        is_zero = all_of(Fact(total, ZERO), Fact(element, NONNEGATIVE))
        if element.indices == (index,) and not term.has(Mean) and translation.region.proves(is_zero):
            term = term.xreplace({element: S.Zero})
    return term


def _of_every_element(translation: Translation) -> Iterator[Fact]:
    return facts_in(all_of(*translation.world.of_every_element))


def _extreme(translation: Translation, term: Expr, sign: int, span: Span, scope: Scope) -> Expr:
    """It is the term at some index, so all that is given of every observation holds of it."""
    if scope.moves(term) or term.has(Total) or any(part.has(*scope.own) for part in (term, span.lower, span.upper)):
        raise Undecided(Obstacle.MAXIMUM_VARIES)
    where = variable(f"extreme#{sign} {term} {span}", whole=True)
    value = term.xreplace({INDEX: where})
    translation.region &= span.holds(where)
    translation.learn_of_elements(value)
    translation.extremes.append(Extreme(term, span.lower, span.upper, value, sign))
    total = sum_of(term, INDEX, span.lower, span.upper, translation.region & span.holds(INDEX))
    translation.region = translation.region.knowing(
        Fact(sign * (total - (span.upper - span.lower + 1) * value), NONNEGATIVE)
    )
    return value


def learn_of_extremes(translation: Translation) -> None:
    """No observation that has been met lies beyond the least or the greatest."""
    for extreme in dict.fromkeys(translation.extremes):
        for index in dict.fromkeys(translation.indices):
            if index != INDEX and translation.region.proves(Span(extreme.lower, extreme.upper, "[]").holds(index)):
                gap = extreme.term.xreplace({INDEX: index}) - extreme.value
                translation.region = translation.region.knowing(Fact(extreme.sign * gap, NONNEGATIVE))


def resum(translation: Translation, value: Expr, scope: Scope) -> Expr:
    """Split the sums in a value afresh, after their terms have been changed."""

    def split(term: Expr, lower: Expr, upper: Expr) -> Expr:
        translation.learn_of_elements(term)
        return sum_of(term, INDEX, lower, upper, translation.within(scope))

    value = value.replace(Total, split)
    _learn_of_totals(translation, value, scope)
    return value


def _learn_of_totals(translation: Translation, value: Expr, scope: Scope) -> None:
    for total in sorted(value.atoms(Total), key=sympy.default_sort_key):
        term, lower, upper = total.args
        translation.learn_of_elements(term)
        _learn_of_sum(translation, total, term, INDEX, Span(lower, upper, "[]"), scope)
        if total not in translation.totals and not scope.own:
            for other in translation.totals:
                if (terms := difference(total, other)) is not None:
                    translation.learn_of_elements(terms)
                    translation.region &= Fact(total - other - terms, ZERO)
            translation.totals.append(total)


def _learn_of_sum(translation: Translation, total: Expr, term: Expr, index: Symbol, span: Span, scope: Scope) -> None:
    """What is learnt outlives the scope, so it must not rest on the scope's variables."""
    if total.has(*scope.own) or term.has(*scope.own) or not total.has(Total):
        return
    limits = {S.Zero}
    if isinstance(term, Element):
        limits |= limits_on(term, _of_every_element(translation))
    limits = {limit for limit in limits if not limit.has(INDEX)}
    for condition in bounds(total, term, span.upper - span.lower + 1, limits, translation.region & span.holds(index)):
        translation.region = translation.region.knowing(condition)
