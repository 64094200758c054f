"""A mean under a named distribution is a sum or an integral against its density, so it exists if that converges."""

from msgspec.structs import replace
from sympy import Add, Expr, binomial, factorial2

from mlesite.checker.parse import tree
from mlesite.checker.parse.syntax.laws import DRAWN, Law
from mlesite.checker.prove.calculus.limits import continuity
from mlesite.checker.prove.failures import Obstacle, Undecided, Undefined
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.signs.algebra import coefficients, multiply_out
from mlesite.checker.prove.signs.facts import Range
from mlesite.checker.prove.signs.symbols import IndexedValue, hides
from mlesite.checker.prove.translate.calculus import integrated
from mlesite.checker.prove.translate.conditions import as_range
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.sums import combined
from mlesite.checker.prove.translate.translation import Translation


def _scope_of_parameters(law: Law, source: Expr, scope: Scope) -> Scope:
    """Those of a list may hold the index. A sum, an integral or a call that binds one of their letters sets it."""
    subject = law.subject
    is_a_member = isinstance(source, IndexedValue)
    indices = (
        zip(subject.indices, source.indices, strict=False) if isinstance(subject, tree.Element) and is_a_member else ()
    )
    arguments = {index.text: value for index, value in indices if isinstance(index, tree.Name)}
    return replace(scope, bound={**scope.bound, **arguments}, draws=scope.draws if law.given else None)


def conditions_of(translation: Translation, law: Law, source: Expr, scope: Scope) -> list[Expr]:
    """The values of what its law is given: x_3 for Y_3, where Y_i ∣ x_i has the law."""
    if any(isinstance(each, tree.Name) and each.text in {*scope.bound, *scope.varied} for each in law.given):
        raise Undecided  # a derivative or a sum cannot set what a mean averages over
    return [translation.value(each, _scope_of_parameters(law, source, scope)) for each in law.given]


def is_discrete(law: Law) -> bool:
    return law.formulas is not None and isinstance(law.formulas.in_support.right, tree.Integers)


def support_of(translation: Translation, law: Law, source: Expr, scope: Scope) -> Range:
    """The values that a variable with a named distribution can take. The ends of a continuous one are left out."""
    assert law.formulas
    support = law.formulas.in_support.right
    assert isinstance(support, tree.Interval | tree.Integers)
    inside = _scope_of_parameters(law, source, scope)
    for need in law.formulas.requires:
        if not need.free.difference(law.subject.free).isdisjoint(scope.bound):  # no given covers that value
            translation.require(translation.condition(need, inside), inside, Undefined(law.subject, need))
    span = as_range(translation, support, inside)
    return span if is_discrete(law) else span.inside


def weighted(translation: Translation, value: Expr, source: Expr, law: Law, span: Range, scope: Scope) -> Expr:
    """The value, which is a function of the source, times the density, over part of the support."""
    assert law.formulas
    density = law.formulas.density

    def body(inside: Scope) -> Expr:
        there = value.xreplace({source: inside.bound[DRAWN.text]})
        if not is_discrete(law) and not all(translation.proves(need, inside) for need in continuity(there)):
            raise Undecided(Obstacle.NO_MOMENT)
        return there * translation.value(density, inside)

    translation.methods.append(Method.DENSITY)
    inside = _scope_of_parameters(law, source, scope)
    is_whole_line = span.lower.is_infinite and span.upper.is_infinite
    if (
        law.is_normal
        and is_whole_line
        and not hides(value, source)
        and (powers := coefficients(multiply_out(value), source))
    ):
        mean, variance = (translation.value(each, inside) for each in law.parameters)
        return Add(*(each * _normal_moment(power, mean, variance) for power, each in powers.items()))
    if is_discrete(law):
        total = combined(translation, "sum", DRAWN.text, body, span, inside)
    else:
        total = integrated(translation, DRAWN.text, body, span, inside)
    if total.is_infinite:
        raise Undecided(Obstacle.NO_MOMENT)
    return total


def _normal_moment(power: int, mean: Expr, variance: Expr) -> Expr:
    evens = range(0, power + 1, 2)
    return Add(*(binomial(power, k) * factorial2(k - 1) * variance ** (k // 2) * mean ** (power - k) for k in evens))
