"""Evaluate the trees at one point, with exact numbers."""

from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from msgspec import field
from msgspec.structs import replace
from sympy import Expr, Integer, S

from mlesite.checker.bind.lower.randomness import outside_operators, random_in, reached
from mlesite.checker.bind.premises import Given, Premises, covers, letter_of
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Node
from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.probability.laws import is_discrete, support_of
from mlesite.checker.prove.probability.moments import MissingDraw, over_draws
from mlesite.checker.prove.probability.sources import named_law, sources_in, variable_at
from mlesite.checker.prove.signs.facts import negate
from mlesite.checker.prove.signs.symbols import Auxiliary, IndexedValue, variable
from mlesite.checker.prove.translate.environment import TOP, Environment, Scope, is_a_probability
from mlesite.checker.prove.translate.translator import Translator

_VARIES = (
    tree.Derivative,
    tree.PartialDerivative,
    tree.ComponentDerivative,
    tree.Integral,
    tree.Limit,
    tree.Extremum,
    tree.SimplexExtremum,
    tree.Antiderivative,
    tree.Moment,
)
_ARITHMETIC = (
    *(tree.Link, tree.Every, tree.Some, tree.Interval, tree.Integers, tree.Listed, tree.Infinity),
    *(tree.Name, tree.Number, tree.Add, tree.Neg, tree.Mul, tree.Div, tree.Power),
)

Part = Literal["", "mean", "shared", "own", "level", "slope", "bend"]  # of a small distribution, or of a parabola


class Coordinate(NamedTuple):
    """One of the numbers that make a point."""

    of: Node  # a name, or a list or an unknown function with nothing in its brackets
    at: tuple[Expr, ...] = ()  # the indices or the arguments
    part: Part = ""


Point = Mapping[Coordinate, Expr]


class Unassigned(Exception):
    """The search learns which coordinates matter by running into them."""

    def __init__(self, coordinate: Coordinate) -> None:
        super().__init__()
        self.coordinate = coordinate


class PointEnvironment(Environment):
    """An environment in which each letter is the number that a point gives it. It remembers which were needed."""

    point: Point = field(default_factory=dict)
    smooth: bool = False  # unknown functions are parabolas, and not mere tables of values
    leaves_open: bool = False  # a coordinate without a value is a symbol
    used: dict[Coordinate, Expr] = field(default_factory=dict)

    def at(self, coordinate: Coordinate) -> Expr:
        if coordinate in self.point:
            return self.used.setdefault(coordinate, self.point[coordinate])
        if self.leaves_open:
            return Auxiliary.labelled("open", coordinate)
        raise Unassigned(coordinate)

    def variable(self, name: str) -> Expr:
        return self.at(Coordinate(tree.Name(name)))

    def element(self, family: str, indices: tuple[Expr, ...]) -> Expr:
        if not all(index.is_Integer for index in indices):
            raise Undecided(Obstacle.NOT_WHOLE)
        return self.at(Coordinate(tree.Element(family, ()), indices))

    def unknown(self, call: tree.Unknown, arguments: tuple[Expr, ...]) -> Expr:
        function = replace(call, arguments=())
        if self.smooth and arguments:
            level, slope, bend = (self.at(Coordinate(function, (), part)) for part in ("level", "slope", "bend"))
            return level + sum((slope * each + bend * each**2 for each in arguments), S.Zero)
        if not all(each.is_number for each in arguments):
            raise Undecided
        value = self.at(Coordinate(function, arguments))
        if is_a_probability(call) and value.is_number and not 0 <= value <= 1:
            raise Undecided
        return value

    def random(self, family: str, indices: tuple[Expr, ...], draws: Mapping[Hashable, int]) -> Expr:
        """A named distribution stays a symbol. Any other is a mean, plus or minus a spread for each draw of ±1."""
        randomness, name = self.premises.randomness, variable_at(family, indices)
        if (law := randomness.law_of(name)) and law.distribution:
            return IndexedValue.of(family, indices, is_discrete(law)) if indices else variable(family, is_discrete(law))
        if family in randomness.steady:
            return super().random(family, indices, draws)
        groups = [group for group in randomness.independence if any(covers(each, name) for each in group.members)]
        is_alike = any(group.identical for group in groups) or any(given.index for given in self.premises.givens)
        is_alike |= bool(law and law.subject.free and "_" not in law.name)  # X_i ∼ F, and not X_i ∼ f(x∣θ_i)
        subject = tree.Element(family, ()) if indices else name
        at = () if is_alike else indices
        value = self.at(Coordinate(subject, at, "mean"))
        parts: list[Part] = [] if groups else ["shared"]
        parts += ["own"] if groups or _gives_covariances(self.premises) else []
        for part in parts:
            source = (family, indices) if part == "own" else part
            spread = self.at(Coordinate(subject, at, part))
            if source not in draws and spread != 0:
                raise MissingDraw(source)
            value += spread * draws.get(source, 0)
        return value


def _gives_covariances(premises: Premises) -> bool:
    """One draw alone makes every two letters perfectly correlated."""
    moments = [moment for given in premises.givens for moment in given.link.find(tree.Moment)]
    is_conditional = any(given.link.has(tree.Conditional) for given in premises.givens)
    return is_conditional or any(len(random_in(moment, premises)) > 1 for moment in moments)


def environment_at(
    premises: Premises, point: Point, tested: tuple[Node, ...], leaves_open: bool = False
) -> PointEnvironment:
    """The environment at a point, for reading the givens and the trees in `tested`."""
    return PointEnvironment(
        premises, point=point, smooth=_needs_smooth_functions(premises, tested), leaves_open=leaves_open
    )


@lru_cache(maxsize=256)
def _needs_smooth_functions(premises: Premises, tested: tuple[Node, ...]) -> bool:
    nodes = premises.within(*tested, *(given.link for given in premises.givens))
    return any(isinstance(node, _VARIES) and premises.unknowns_of(node) for node in nodes)


class PointTranslator(Translator):
    """A letter with a named distribution is the one symbol left, and lies in its support."""

    def value(self, node: Node, scope: Scope = TOP) -> Expr:
        value = super().value(node, scope)
        if scope.draws is not None and isinstance(node, tree.Name | tree.Element):
            randomness = self.premises.randomness
            if value in sources_in(value, randomness) and (law := named_law(value, randomness)):
                inside = support_of(self, law, value, scope).holds(value)  # apart, as this too can grow the region
                self.region &= inside
        return value


def holds(claim: Node, env: PointEnvironment, scope: Scope = TOP) -> bool:
    """Whether a claim is true at the point, exactly. Raises Unassigned if it needs a coordinate that has no value."""
    translator = PointTranslator(env)
    condition = translator.condition(claim, scope)
    may_hold, may_fail = (translator.region.may_allow(side) for side in (condition, negate(condition)))
    if may_hold == may_fail:
        raise Undecided(Obstacle.TOO_CLOSE)
    return may_hold


def instances(premises: Premises, point: Point) -> Iterator[tuple[Given, Scope]]:
    """Each given, and one on x_i for each observation so far. Further observations could repeat the first."""
    indices = {Integer(1)}.union(*(each.at for each in point if isinstance(each.of, tree.Element)))
    for given in premises.givens:
        for scope in (TOP.bind(given.index, index) for index in sorted(indices)) if given.index else (TOP,):
            yield given, scope


def allowed(env: PointEnvironment) -> bool:
    """Whether the point meets all of the givens. Raises Unassigned if that depends on a coordinate without a value."""
    # A given that is already false ends the branch, even if an earlier one still lacks a value.
    waiting = None
    for given, scope in instances(env.premises, env.point):
        try:
            if not _meets(given, env, scope):
                return False
            if _bounds_a_small_distribution(given, env.premises):
                results = over_draws(partial(holds, given.met, env), scope)
                if not all(result for _, result in results):
                    return False
        except Undecided:
            return False
        except Unassigned as missing:
            waiting = waiting or missing
    if waiting:
        raise waiting
    return True


def _meets(given: Given, env: PointEnvironment, scope: Scope) -> bool:
    """A search asks such as k ≤ n thousands of times, of the same few numbers."""
    coordinates = _of_plain_arithmetic(given, env.premises)
    if coordinates is None:
        return holds(given.met, env, scope)
    answer = _holds_of(given.met, tuple((each, env.point[each]) for each in coordinates if each in env.point))
    if isinstance(answer, Coordinate):
        raise Unassigned(answer)
    return answer


@lru_cache(maxsize=1024)
def _of_plain_arithmetic(given: Given, premises: Premises) -> tuple[Coordinate, ...] | None:
    """The coordinates of a given whose truth hangs on nothing else."""
    if given.index or premises.uses(given.met) or not all(isinstance(node, _ARITHMETIC) for node in given.met.walk()):
        return None
    return tuple(Coordinate(tree.Name(name)) for name in sorted(given.met.free))


@lru_cache(maxsize=8192)
def _holds_of(claim: Node, values: tuple[tuple[Coordinate, Expr], ...]) -> bool | Coordinate:
    try:
        return holds(claim, PointEnvironment(Premises(), point=dict(values)))
    except Unassigned as missing:
        return missing.coordinate


@lru_cache(maxsize=1024)
def _bounds_a_small_distribution(given: Given, premises: Premises) -> bool:
    """X > 0 must hold whatever is drawn."""
    if premises.find(tree.Conditional, given.link):
        return True
    if not premises.randomness.in_use or given.link.sign == "=" or given.origin == "law":
        return False
    random = reached(outside_operators(given.link, premises), premises) - premises.randomness.steady
    named = {letter_of(law.subject) for law in premises.randomness.laws if law.distribution}
    return bool(random) and not random & named
