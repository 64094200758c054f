"""E, Var and Cov, by linearity, independence and the named distributions."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

import sympy
from msgspec.structs import replace
from sympy import Add, Expr, Mul, Rational, S, Tuple
from sympy.utilities.iterables import multiset_partitions

from mlesite.checker.bind.premises import Randomness
from mlesite.checker.parse import tree
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.syntax.laws import Independence, Law
from mlesite.checker.parse.tree import Moment, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.calculus.sums import sum_of
from mlesite.checker.prove.failures import CaseSplit, Obstacle, Undecided
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.probability.laws import conditions_of, support_of, weighted
from mlesite.checker.prove.probability.sources import (
    are_independent,
    first_of_its_list,
    for_two_factors,
    is_one_of_a_kind,
    named_law,
    rows_are_independent,
    sources_in,
)
from mlesite.checker.prove.signs.algebra import multiply_out
from mlesite.checker.prove.signs.facts import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Fact, Range, Signs
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import INDEX, ConditionalMean, IndexedValue, Mean, Summation, in_order
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.translation import Translation

Result = TypeVar("Result")

_MOST_DRAWS = 6


class MissingDraw(Undecided):
    """A counterexample's small distribution needs one more draw of ±1."""

    def __init__(self, source: Hashable) -> None:
        super().__init__()
        self.source = source


def over_draws(work: Callable[[Scope], Result], scope: Scope) -> Iterator[tuple[Expr, Result]]:
    """The result for each way in which the draws can fall, with its probability. A proof has no draws."""
    draws = scope.draws or {}
    try:
        yield Rational(1, 2 ** len(draws)), work(replace(scope, draws=draws))
    except MissingDraw as missing:
        if len(draws) >= _MOST_DRAWS:
            raise Undecided from None
        for side in (-1, 1):
            yield from over_draws(work, replace(scope, draws={**draws, missing.source: side}))


def inside_operator(translation: Translation, node: Node, scope: Scope) -> Scope:
    """The scope under E, Var, Cov or Pr, where random letters vary."""
    randomness = translation.premises.randomness
    for name in translation.premises.names_of(node):
        value = scope.bound.get(name, scope.varied.get(name, S.Zero))
        if sources_in(value, randomness):
            raise Unreadable(f"{name} is a constant inside this operator, and is set to something random")
    return replace(scope, draws={})


def moment(translation: Translation, node: Moment, scope: Scope) -> Expr:
    """The value of E, Var or Cov: a²·(E[X²] − E[X]²) for Var(aX + 1). What no distribution gives stays a Mean."""
    inside = inside_operator(translation, node, scope)

    def means(there: Scope) -> list[Expr]:
        values = operands_of(translation, node, there)
        found = {value: Expectation(translation, there).mean(value) for value in values}
        if node.kind == "E" and found[values[0]].has(Mean) and not scope.own:
            learn_signs(translation, found[values[0]], translation.region.signs(values[0]))
        return [found[value] for value in values]

    value = from_means(node, list(over_draws(means, inside)))
    translation.methods.append(Method.MOMENTS)
    if node.kind == "Var" and value.has(Mean) and not scope.own:
        learn_signs(translation, value, NONNEGATIVE)
    if node.kind == "E" and value.has(Mean) and not scope.own:
        _learn_by_jensen(translation, node, value, scope)
    return value


def operands_of(translation: Translation, node: Moment, scope: Scope) -> list[Expr]:
    """The values whose means are wanted: X for E[X], and XY, X and Y for Cov(X, Y)."""
    try:
        values = [translation.value(operand, scope) for operand in node.operands]
    except CaseSplit as split:  # each case is only part of the distribution
        if sources_in(split.value, translation.premises.randomness):
            raise Undecided(Obstacle.CASES) from None
        raise
    return values if node.kind == "E" else [values[0] * values[-1], values[0], values[-1]]


def from_means(node: Moment, draws: list[tuple[Expr, list[Expr]]]) -> Expr:
    whole = Add(*(weight for weight, _ in draws))
    weighted = [[weight / whole * mean for mean in means] for weight, means in draws]
    totals = [Add(*column) for column in zip(*weighted, strict=True)]
    return totals[0] if node.kind == "E" else multiply_out(totals[0] - totals[1] * totals[2])


def _learn_by_jensen(translation: Translation, node: Moment, value: Expr, scope: Scope) -> None:
    """The mean of a convex function is at least the function of the mean, and that of a concave one at most."""
    operand = node.operands[0]
    match operand:
        case tree.Apply("log", (inner,)) | tree.Root(inner, tree.TWO):
            signs = NONPOSITIVE
        case tree.Apply("exp" | "abs", (inner,)) | tree.Power(tree.Constant("e"), inner):
            signs = NONNEGATIVE
        case tree.Div(tree.ONE, inner) if translation.proves(
            Fact(translation.value(inner, replace(scope, draws={})), POSITIVE), scope
        ):
            signs = NONNEGATIVE
        case _:
            return
    mean = replace(node, operands=(inner,))
    with suppress(Undecided):
        of_the_mean = translation.value(operand.with_parts(lambda part: mean if part is inner else part), scope)
        translation.learn(Fact(value - of_the_mean, signs))
        translation.methods.append(Method.JENSEN)


def learn_signs(translation: Translation, mean: Expr, signs: Signs) -> None:
    if signs and not signs >= NONZERO:
        translation.learn(Fact(mean, signs))


_MOST_FACTORS = 4  # of a product of sums
_MOST_STAGES = 12


class Expectation(Frozen):
    """Takes the means of SymPy's values at one place in a formula."""

    translation: Translation
    scope: Scope
    known: frozenset[Expr] = frozenset()  # the variables that it is given
    stages: int = 0  # how many times the tower rule has been used on the way here

    @cached_property
    def randomness(self) -> Randomness:
        """What is said of the variables, and holds given those that are known."""
        whole = self.translation.premises.randomness
        if not self.known:
            return whole
        # Members that are independent given x_i are not said to be so given x_j too.
        laws = [
            law
            for law in whole.laws
            if law.is_independent and not any(each.free & law.subject.free for each in law.given)
        ]
        lists = (law.subject for law in laws if self.conditions_of(law, S.One) == self.known)
        return replace(whole, independence=tuple(Independence((each,), within_lists=True) for each in lists))

    @property
    def region(self) -> Region:
        return self.translation.within(self.scope)

    def sources(self, value: Expr) -> frozenset[Expr]:
        return sources_in(value, self.randomness) - self.known

    def conditions_of(self, law: Law, source: Expr) -> frozenset[Expr]:
        values = conditions_of(self.translation, law, source, self.scope)
        return sources_in(Tuple(*values), self.translation.premises.randomness)

    def mean(self, value: Expr) -> Expr:
        """The mean of a value, by linearity: a·Mean(X) + b for aX + b."""
        if not self.sources(value):
            return value
        terms = []
        for term in Add.make_args(multiply_out(self.region.normal(value))):
            random = [factor for factor in Mul.make_args(term) if self.sources(factor)]
            constant = Mul(*(factor for factor in Mul.make_args(term) if factor not in random))
            terms.append(constant * self.of_product(random))
        return Add(*terms)

    def of_product(self, factors: list[Expr]) -> Expr:
        """The mean of a product of random factors. It splits only where they are said to be independent."""
        product = Mul(*factors)
        sources = self.sources(product)
        if not sources:
            return product
        if (staged := self.in_stages(product)) is not None:
            return staged
        if product.has(ConditionalMean):
            return self.unknown(product)
        if any(self.sources(total) for total in product.atoms(Summation)):
            return self.with_sums(factors)
        if len(sources) == 1:
            return self.of_one(product, in_order(sources)[0])
        is_separated = all(len(self.sources(factor)) == 1 for factor in factors)
        if is_separated and are_independent(sources, for_two_factors(factors, self.randomness), self.region):
            own = ([factor for factor in factors if source in self.sources(factor)] for source in in_order(sources))
            return Mul(*map(self.of_product, own))
        return self.unknown(product)

    def in_stages(self, product: Expr) -> Expr | None:
        """By independence or by the tower rule, if either helps: a mean is the mean of the same mean given more."""
        whole, sources = self.translation.premises.randomness, self.sources(product)
        if self.stages > _MOST_STAGES:
            raise Undecided
        again = replace(self, stages=self.stages + 1)
        if product.has(ConditionalMean):
            return again.of_conditional_means(product)
        is_apart = self.known and self.known.isdisjoint(sources_in(product, whole)) and not product.has(Summation)
        if is_apart and are_independent(sources | self.known, whole, self.region):
            return replace(again, known=frozenset()).mean(product)
        for given in self.stages_for(sources):
            staged = replace(again, known=given)
            unknown = Mul(*(factor for factor in Mul.make_args(product) if staged.sources(factor)))
            if self.known < given and unknown != 1:
                inner = staged.mean(product)
                if all(each.args[0] != unknown for each in inner.atoms(ConditionalMean)):
                    staged.require_absolute_mean(product, again)
                    return again.mean(inner)
        return None

    def of_conditional_means(self, product: Expr) -> Expr | None:
        """E[g(X)·E[Y ∣ X]] is E[g(X)·Y]. In E[Z·E[Y ∣ X]], Z gives way to E[Z ∣ X], so that each has one form."""
        means = in_order(product.atoms(ConditionalMean))
        given = max((each.known for each in means), key=len)
        if not (self.known < given and all(each.known <= given for each in means)):
            return None
        if not self.sources(product) <= given:
            inner = replace(self, known=given).mean(product)
            is_stuck = any(each.args[0].has(ConditionalMean) for each in inner.atoms(ConditionalMean) - set(means))
            return None if is_stuck else self.mean(inner)
        first, *others = (each for each in means if each.known == given)
        rest = product / first
        return None if others or rest.has(first) else self.mean(rest * first.args[0])

    def stages_for(self, sources: frozenset[Expr]) -> Iterator[frozenset[Expr]]:
        """The sets of variables given which something is said of these: by a law, or by a conditional mean."""
        for source in in_order(sources):
            if (law := named_law(source, self.randomness)) and law.given:
                given = self.conditions_of(law, source)
                if not any(each.has(INDEX) for each in given):
                    yield given
        indices = [each.indices[0] for each in in_order(sources) if isinstance(each, IndexedValue)]
        for mean in in_order(each for each in self.translation.env.fixed if isinstance(each, ConditionalMean)):
            given = mean.args[1].xreplace({INDEX: indices[0]} if indices else {})
            if not given.has(INDEX):
                yield frozenset(given)

    def require_absolute_mean(self, product: Expr, outer: "Expectation") -> None:
        """A normal variable has mean 0 whatever its variance, and no mean at all if that variance is wild enough."""
        for source in in_order(self.sources(product)):
            law = named_law(source, self.randomness)
            has_both_signs = law and law.distribution and law.distribution.name in ("normal", "uniform")
            is_even = product.is_Pow and product.exp.is_even
            if has_both_signs and not is_even and not self.mean(source**2).is_polynomial(*self.known):
                outer.mean(self.mean(product**2))  # which raises Undecided unless it is finite

    def of_one(self, value: Expr, source: Expr) -> Expr:
        """The mean of a function of one random variable."""
        law = named_law(source, self.randomness)
        if self.known != (self.conditions_of(law, source) if law and law.given else frozenset()):
            return self.unknown(value)
        if law:
            support = support_of(self.translation, law, source, self.scope)
            return weighted(self.translation, value, source, law, support, self.scope)
        if is_one_of_a_kind(source, self.randomness):
            value = value.xreplace({source: first_of_its_list(source)})
        return self.unknown(value)

    def unknown(self, product: Expr) -> Expr:
        """Every power of a named distribution has a mean. Anything else of one would have to be proved to."""
        sources = self.sources(product)
        named = [source for source in sources if named_law(source, self.randomness)]
        bare = product.xreplace({each: sympy.Dummy() for each in product.atoms(ConditionalMean)})
        if named and (product.has(Summation) or not bare.is_polynomial(*named)):
            raise Undecided(Obstacle.NO_MOMENT)
        mean = self.as_given(ConditionalMean(product, Tuple(*in_order(self.known))) if self.known else Mean(product))
        if product.is_Pow and product.exp == 2 and not self.scope.own:  # no variance is negative
            variance = Fact(mean - self.mean(product.base) ** 2, NONNEGATIVE)
            self.translation.learn(variance)
            if isinstance(product.base, ConditionalMean):  # nor is the mean of a conditional one
                self.translation.learn(Fact(self.mean(product.base.args[0] ** 2) - mean, NONNEGATIVE))
        return mean

    def as_given(self, mean: Expr) -> Expr:
        """What is given of the mean of X_i holds at every index."""
        fixed = self.translation.env.fixed
        indices = [element.indices for element in mean.atoms(IndexedValue)]
        of_any = mean.replace(IndexedValue, lambda family, *_: IndexedValue(family, INDEX))
        is_one_member = len(set(indices)) == 1 == len(indices[0]) and not self.sources(indices[0][0])
        if mean in fixed:
            value = fixed[mean]
        elif of_any in fixed and is_one_member and not mean.has(Summation):
            value = fixed[of_any].xreplace({INDEX: indices[0][0]})
        else:
            return mean
        return value.xreplace({each: self.as_given(each) for each in value.atoms(Mean, ConditionalMean)})

    def with_sums(self, factors: list[Expr]) -> Expr:
        pieces = [piece for factor in factors for piece in _repeated(factor)]
        sums = [piece for piece in pieces if isinstance(piece, Summation)]
        rest = Mul(*(piece for piece in pieces if not isinstance(piece, Summation)))
        if not sums or rest.has(Summation):
            return self.unknown(Mul(*factors))
        sources = self.sources(Mul(*factors))
        span = Range(sums[0].lower, sums[0].upper, "[]")
        has_one_range = len({each.ends for each in sums}) == 1
        are_apart = rows_are_independent(sources, for_two_factors(pieces, self.randomness))
        if 1 < len(pieces) <= _MOST_FACTORS and has_one_range and are_apart:
            return self.by_cumulants(pieces, span)
        if len(sums) == 1:
            return self.summed(lambda inner, index: inner.mean(sums[0].term.xreplace({INDEX: index}) * rest), span)
        return self.unknown(Mul(*factors))

    def summed(self, term: Callable[["Expectation", Expr], Expr], span: Range) -> Expr:
        index = self.scope.new_symbol("i", whole=True)
        inside = self.scope.knowing(index, span.holds(index))
        self.translation.learn_of_index(index)
        value = term(replace(self, scope=inside), index)
        return sum_of(value, index, span.lower, span.upper, self.translation.within(inside))

    def by_cumulants(self, pieces: list[Expr], span: Range) -> Expr:
        """A mean is the sum, over all ways to group its factors, of the products of the groups' cumulants.

        A cumulant is linear in each factor, and is 0 unless all of them have one index.
        """
        singles = [piece for piece in pieces if not isinstance(piece, Summation)]
        places = {source.indices[0] for piece in singles for source in self.sources(piece)}
        if len(places) > 1 or not all(self.translation.proves(span.holds(place), self.scope) for place in places):
            raise Undecided(Obstacle.NOT_INDEPENDENT)

        def at(index: Expr, group: list[Expr]) -> list[Expr]:
            return [each.term.xreplace({INDEX: index}) if isinstance(each, Summation) else each for each in group]

        def of_group(group: list[Expr]) -> Expr:
            if all(isinstance(each, Summation) for each in group):
                return self.summed(lambda inner, index: inner.cumulant(at(index, group)), span)
            return self.cumulant(at(next(iter(places)), group))

        return Add(*(Mul(*map(of_group, groups)) for groups in _groupings(pieces)))

    def cumulant(self, factors: list[Expr]) -> Expr:
        terms = []
        for groups in _groupings(factors):
            weight = (-1) ** (len(groups) - 1) * sympy.factorial(len(groups) - 1)
            terms.append(weight * Mul(*(self.mean(Mul(*group)) for group in groups)))
        return Add(*terms)


def _repeated(factor: Expr) -> list[Expr]:
    base, power = factor.as_base_exp()
    return [base] * int(power) if isinstance(base, Summation) and power.is_Integer and power > 0 else [factor]


def _groupings(factors: list[Expr]) -> Iterator[list[list[Expr]]]:
    for groups in multiset_partitions(len(factors)):
        yield [[factors[place] for place in group] for group in groups]
