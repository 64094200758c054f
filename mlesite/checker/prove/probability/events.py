"""The probability that letters with named distributions lie between bounds."""

from collections.abc import Iterable
from functools import partial

import sympy
from msgspec.structs import replace
from sympy import Add, Expr, Mul, S

from mlesite.checker.bind.lower.randomness import random_in
from mlesite.checker.bind.premises import Variable, covers
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Every, Link, Probability
from mlesite.checker.prove.failures import CaseSplit, Obstacle, Undecided, Undefined
from mlesite.checker.prove.probability.laws import is_discrete, support_of, weighted
from mlesite.checker.prove.probability.moments import Expectation, inside_operator
from mlesite.checker.prove.probability.sources import are_independent, named_law, rows_are_independent
from mlesite.checker.prove.signs.algebra import multiply_out
from mlesite.checker.prove.signs.facts import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    AllOf,
    Condition,
    Fact,
    Range,
    Signs,
    times,
)
from mlesite.checker.prove.signs.symbols import ConditionalMean, Mean, Summation, in_order
from mlesite.checker.prove.translate.environment import Scope
from mlesite.checker.prove.translate.translation import Translation

Bounds = list[tuple[Expr, Signs]]  # each a number, and the signs that the variable less that number may have


def probability(translation: Translation, node: Probability, scope: Scope) -> Expr:
    """The value of Pr(event | condition): e⁻² for Pr(X > 1), where X is exponential with rate 2.

    Each link must bound one variable, or a sum of independent normal ones. The condition must be proved possible.
    """
    expectation = Expectation(translation, inside_operator(translation, node, scope))
    if (known := _values_of_conditions(expectation, node)) is not None:
        require_possible(translation, node, [(link.left, link.right) for link in node.condition], scope)
        return chance_given(expectation, node.event, frozenset(known)).xreplace(known)
    both = _probability_of(expectation, (*node.event, *node.condition))
    if not node.condition:
        return both
    given = _probability_of(expectation, node.condition)
    translation.require(
        Fact(given, POSITIVE), scope, Undefined(node, Link(Probability(node.condition), ">", tree.ZERO))
    )
    return both / given


def _values_of_conditions(expectation: Expectation, node: Probability) -> dict[Expr, Expr] | None:
    """X and x of Pr(K = k ∣ X = x), if the law of K is given X."""
    given = stage_of(expectation, node.event)
    if not given or any(link.sign != "=" for link in node.condition):
        return None
    pairs = [[expectation.translation.value(side, expectation.scope) for side in link.parts] for link in node.condition]
    known = {variable: value for variable, value in pairs if not expectation.sources(value)}
    return known if known.keys() == given and len(known) == len(pairs) else None


def stage_of(expectation: Expectation, links: tuple[Link, ...]) -> frozenset[Expr]:
    """What the laws of the variables in an event are given. That must be the same for all of them."""
    if not any(law.given for law in expectation.randomness.laws):
        return frozenset()
    sources = expectation.sources(sympy.Tuple(*(fact.value for fact in _facts_of(expectation, links))))
    laws = ((source, named_law(source, expectation.randomness)) for source in sources)
    stages = {expectation.conditions_of(law, source) if law else frozenset() for source, law in laws}
    if len(stages) != 1:
        raise Undecided(Obstacle.NO_PROBABILITY)
    return stages.pop()


def chance_given(expectation: Expectation, links: tuple[Link, ...], given: frozenset[Expr]) -> Expr:
    """The probability of an event as a function of the variables that its laws are given."""
    try:
        chance = _probability_of_all(replace(expectation, known=given), _facts_of(expectation, links))
    except CaseSplit as split:  # each case is only part of the distribution
        if expectation.sources(split.value):
            raise Undecided(Obstacle.NO_PROBABILITY) from None
        raise
    if chance.has(Mean, ConditionalMean):  # whose letters must not take the values after the bar
        raise Undecided(Obstacle.NO_PROBABILITY)
    return chance


def _facts_of(expectation: Expectation, links: tuple[Link, ...]) -> list[Fact]:
    try:
        return _facts(expectation.translation.apart().condition(Every(links), expectation.scope))
    except CaseSplit:
        raise Undecided(Obstacle.NO_PROBABILITY) from None


def _probability_of(expectation: Expectation, links: tuple[Link, ...]) -> Expr:
    if given := stage_of(expectation, links):
        chance = chance_given(expectation, links, given)
        if chance.has(sympy.erf):  # SymPy searches for minutes
            raise Undecided(Obstacle.NO_PROBABILITY)
        return expectation.mean(chance)
    return _probability_of_all(expectation, _facts_of(expectation, links))


def require_possible(
    translation: Translation, node: tree.Node, values: Iterable[tuple[tree.Node, tree.Node]], scope: Scope
) -> None:
    """Nothing is conditioned on a value that a law or a bound rules out, as Bin(N, p) does N = −1."""
    premises = translation.premises
    for variable, value in values:
        own = random_in(variable, premises)
        if value == variable:
            continue
        if random_in(value, premises):
            raise Undecided
        law = premises.randomness.law_of(variable) if isinstance(variable, Variable) else None
        if law and is_discrete(law) and not law.given:
            mass = tree.Probability((tree.Link(variable, "=", value),))
            if translation.proves(Fact(translation.value(mass, scope), ZERO), scope):
                raise Undefined(node, tree.Link(mass, ">", tree.ZERO))
        for link in (given.link for given in premises.givens if not given.link.has(tree.Moment, tree.Probability)):
            if random_in(link, premises) == own:
                need = link.with_parts(partial(tree.rewritten, change=partial(_moved, variable, value)))
                translation.require(translation.condition(need, scope), scope, Undefined(node, need))


def _moved(variable: tree.Node, value: tree.Node, node: tree.Node) -> tree.Node:
    """What is given of x_i is given of x_1."""
    are_members = isinstance(node, tree.Element) and isinstance(variable, tree.Element) and covers(node, variable)
    return value if node == variable or are_members else node


def _probability_of_all(expectation: Expectation, facts: list[Fact]) -> Expr:
    bars = [each for fact in facts for each in fact.value.atoms(sympy.Abs) if expectation.sources(each)]
    if bars:
        return _probability_by_sign(expectation, facts, min(bars, key=sympy.default_sort_key))
    bounds: dict[Expr, Bounds] = {}
    for fact in facts:
        variable, bound, signs = _as_bound(expectation, fact)
        bounds.setdefault(variable, []).append((bound, signs))
    sources = frozenset().union(*map(expectation.sources, bounds))
    if len(bounds) > 1 and not (
        sources == set(bounds) and are_independent(sources, expectation.randomness, expectation.region)
    ):
        raise Undecided(Obstacle.NO_PROBABILITY)
    return Mul(*(_between(expectation, variable, own) for variable, own in bounds.items()))


def _probability_by_sign(expectation: Expectation, facts: list[Fact], bars: Expr) -> Expr:
    """|U| is U where that is not negative, and −U elsewhere."""
    inside, total = bars.args[0], S.Zero
    for sign, side in ((1, NONNEGATIVE), (-1, NEGATIVE)):
        there = [replace(fact, value=fact.value.xreplace({bars: sign * inside})) for fact in facts]
        total += _probability_of_all(expectation, [*there, Fact(inside, side)])
    return total


def _facts(condition: Condition) -> list[Fact]:
    if isinstance(condition, Fact):
        return [condition]
    if not isinstance(condition, AllOf):
        raise Undecided(Obstacle.NO_PROBABILITY)
    return [fact for part in condition.parts for fact in _facts(part)]


def _as_bound(expectation: Expectation, fact: Fact) -> tuple[Expr, Expr, Signs]:
    """a·V + b > 0 as a bound on V."""
    terms = in_order(Add.make_args(multiply_out(fact.value)))
    random = [term for term in terms if expectation.sources(term)]
    if not random:
        raise Undecided(Obstacle.NO_PROBABILITY)
    scale = Mul(*(factor for factor in Mul.make_args(random[0]) if not expectation.sources(factor)))
    variable = multiply_out(Add(*random) / scale)
    if len(sources := expectation.sources(variable)) == 1 and not variable.has(Summation):  # aV + bV
        source = next(iter(sources))
        if not expectation.sources(ratio := multiply_out(Add(*random) / source)):
            variable, scale = source, ratio
    direction = _order(expectation, scale)
    if direction not in (POSITIVE, NEGATIVE):
        raise Undecided(Obstacle.NO_PROBABILITY)
    return variable, -(Add(*terms) - Add(*random)) / scale, times(fact.signs, direction)


def _order(expectation: Expectation, gap: Expr) -> Signs:
    """Enough of its sign to choose between two bounds."""
    if gap.is_infinite:
        return POSITIVE if gap == S.Infinity else NEGATIVE
    signs = expectation.region.signs(gap)
    if signs >= NONZERO or (expectation.scope.moves(gap) and 0 in signs):
        raise CaseSplit(expectation.scope.at_its_points(gap)) if len(signs) > 1 else Undecided(Obstacle.NO_PROBABILITY)
    return signs


def _between(expectation: Expectation, variable: Expr, bounds: Bounds) -> Expr:
    excluded = next((bound for bound, signs in bounds if signs == NONZERO), None)
    if excluded is not None:
        others = [bound for bound in bounds if bound != (excluded, NONZERO)]
        at_that_value = _between(expectation, variable, [*others, (excluded, ZERO)])
        return _between(expectation, variable, others) - at_that_value
    translation, scope = expectation.translation, expectation.scope
    law = named_law(variable, expectation.randomness) if expectation.sources(variable) == {variable} else None
    if not law or law.is_normal:
        return _normal(
            expectation, variable, _within_bounds(expectation, Range(-S.Infinity, S.Infinity), bounds, whole=False)
        )
    span = _within_bounds(expectation, support_of(translation, law, variable, scope), bounds, is_discrete(law))
    return S.Zero if span is None else weighted(translation, S.One, variable, law, span, scope)


def _within_bounds(expectation: Expectation, span: Range, bounds: Bounds, whole: bool) -> Range | None:
    """None if nothing is left."""
    for bound, signs in bounds:
        if whole and not (bound.is_integer or bound.is_Rational):
            raise Undecided(Obstacle.NO_PROBABILITY)
        lower = upper = bound
        if whole:
            lower = sympy.ceiling(bound) if 0 in signs else sympy.floor(bound) + 1
            upper = sympy.floor(bound) if 0 in signs else sympy.ceiling(bound) - 1
        if -1 not in signs and _order(expectation, _gap(lower, span.lower)) <= NONNEGATIVE:
            span = replace(span, lower=lower)
        if 1 not in signs and _order(expectation, _gap(upper, span.upper)) <= NONPOSITIVE:
            span = replace(span, upper=upper)
    length = _gap(span.upper, span.lower) + int(whole)
    if whole and length.is_finite and _order(expectation, length) == NONNEGATIVE:
        raise CaseSplit(length)
    return None if length == 0 or _order(expectation, length) <= NONPOSITIVE else span


def _gap(first: Expr, second: Expr) -> Expr:
    """SymPy leaves ∞ − x alone unless it knows x to be finite."""
    return first if first.is_infinite else -second if second.is_infinite else first - second


def _normal(expectation: Expectation, variable: Expr, span: Range | None) -> Expr:
    region = expectation.region
    if not _is_sum_of_normals(expectation, variable):
        raise Undecided(Obstacle.NO_PROBABILITY)
    if span is None:
        return S.Zero
    mean = expectation.mean(variable)
    variance = multiply_out(expectation.mean(variable**2) - mean**2)
    if not expectation.translation.proves(Fact(variance, POSITIVE), expectation.scope):
        raise Undecided(Obstacle.NO_PROBABILITY)
    spread = sympy.sqrt(2 * variance)
    lower, upper = (
        sympy.sign(end) if end.is_infinite else sympy.erf((end - mean) / spread) for end in (span.lower, span.upper)
    )
    return region.normal((upper - lower) / 2)


def _is_sum_of_normals(expectation: Expectation, variable: Expr) -> bool:
    """A sum of multiples of independent normal variables is normal."""
    sources, randomness = expectation.sources(variable), expectation.randomness
    laws = (named_law(source, randomness) for source in sources)
    if not all(law and law.is_normal for law in laws):
        return False
    summands = variable.replace(Summation, lambda term, *_: term)
    stand_ins = {source: sympy.Dummy() for source in sources}
    polynomial = summands.xreplace(stand_ins).as_poly(*stand_ins.values())
    if polynomial is None or polynomial.total_degree() != 1:
        return False
    if variable.has(Summation):
        return rows_are_independent(sources, randomness)
    return len(sources) == 1 or are_independent(sources, randomness, expectation.region)
