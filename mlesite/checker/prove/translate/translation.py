"""What every kind of notation needs while it is translated: the environment, and a check that a part is defined."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import sympy
from msgspec.structs import replace
from sympy import Expr, S, Symbol

from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Link, Node
from mlesite.checker.prove.calculus.limits import eventual_sign
from mlesite.checker.prove.failures import Obstacle, Undecided, Undefined
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.signs.facts import (
    FALSE,
    NEGATIVE,
    POSITIVE,
    RELATION_OF,
    TRUE,
    Condition,
    Fact,
    Signs,
    all_of,
    facts_in,
    rewrite,
    substitute,
)
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import INDEX, IndexedValue, Mean, Opaque, Pole, has_random_index, in_order
from mlesite.checker.prove.translate.environment import TOP, Environment, Scope

Body = Callable[[Scope], Expr]  # of a sum or an integral, read where its variable is bound


class Translation(ABC):
    """The state of reading trees in one environment. Its region grows by what is true of the sums and maxima met.

    Each kind of notation is given this, and Translator chooses among them.
    """

    def __init__(self, env: Environment, assuming: bool = False) -> None:
        self.env, self.premises, self.region = env, env.premises, env.region
        self.assuming = assuming  # a given is taken to be defined, where a claim must be proved to be
        self.poles: list[Symbol] | None = None  # while infinite values are allowed, a symbol for each one's size
        self.methods: list[Method] = []
        self.totals, self.extremes = list(env.totals), list(env.extremes)
        self.indices: list[Expr] = []  # of the observations met so far
        self.last_read: dict[Node, tuple[Scope, Expr]] = {}  # each definition's body: where, and with what value

    @abstractmethod
    def value(self, node: Node, scope: Scope = TOP) -> Expr:
        """The value of a tree that stands for a number, once each of its parts is shown to be defined."""

    @abstractmethod
    def condition(self, node: Node, scope: Scope = TOP) -> Condition:
        """What a link asserts, as a condition on signs: a < b gives Fact(a − b, NEGATIVE)."""

    def learnt(self) -> Environment:
        """The environment, with all that has been found so far."""
        return replace(self.env, region=self.region, totals=tuple(self.totals), extremes=tuple(self.extremes))

    def apart(self) -> Self:
        """A translation that knows as much as this one, and whose findings stay its own."""
        return type(self)(self.learnt())

    def within(self, scope: Scope) -> Region:
        """The region, with what is known of the scope's variables."""
        return self.region & all_of(*scope.conditions) if scope.conditions else self.region

    def proves(self, condition: Condition, scope: Scope = TOP) -> bool:
        """Whether the condition is proved at this place in the formula."""

        def settled(fact: Fact) -> Condition:
            if scope.growing and fact.value.has(scope.growing):
                with suppress(Undecided):
                    return TRUE if eventual_sign(fact.value, scope.growing, self.within(scope)) in fact.signs else FALSE
            return Fact(scope.at_its_points(fact.value), fact.signs) if fact.value.has(Opaque) else fact

        return self.within(scope).proves(rewrite(condition, settled) if scope.own else condition)

    def shows(self, claim: Node, scope: Scope = TOP) -> bool:
        return self.proves(self.condition(claim, scope), scope)

    def require(self, condition: Condition, scope: Scope, failure: Undecided) -> None:
        """Raises the failure unless the condition is proved. In a given it is assumed, if it is possible."""
        if not self.assuming:
            if not self.proves(condition, scope):
                raise failure
        elif not self.within(scope).may_allow(condition):
            raise failure
        elif not scope.own:
            self.region &= condition

    def require_sign(self, part: Node, subject: Node, value: Expr, signs: Signs, scope: Scope) -> None:
        """Raises Undefined unless the value has one of the signs. For k/θ the part is k/θ, and the subject is θ."""
        self.require(Fact(value, signs), scope, Undefined(part, Link(subject, RELATION_OF[signs], tree.ZERO)))

    def require_whole(self, part: Node, subject: Node, value: Expr) -> None:
        if not value.is_integer:
            raise Undefined(part, Link(subject, "∈", tree.Integers(tree.ZERO, tree.INFINITY)))

    def end(self, node: Node, scope: Scope) -> Expr:
        """Of an interval or a sum."""
        return tree.INFINITIES[node] * S.Infinity if node in tree.INFINITIES else self.value(node, scope)

    def finite(self, value: Expr, node: Node, scope: Scope) -> Expr:
        """An infinite value is allowed only against a printed infinity, where a symbol stands for its size."""
        if value not in (S.Infinity, S.NegativeInfinity):
            return value
        if self.poles is None or scope.moving:
            raise Undecided(Obstacle.NO_LIMIT, node)
        self.poles.append(Pole.labelled("pole", len(self.poles), positive=True))
        return sympy.sign(value) * self.poles[-1]

    def divergence(self, node: Node, scope: Scope) -> int:
        """1 or -1 for what is infinite by way of log 0 or of a limit, and 0 for what is finite."""
        if node in tree.INFINITIES:
            return tree.INFINITIES[node]
        reader, poles = self.apart(), list[Symbol]()
        reader.poles = poles
        value = reader.value(node, scope)
        rates = [value.diff(pole) for pole in poles]
        signs = {None if rate.has(*poles) else reader.within(scope).signs(rate) for rate in rates}
        if signs not in (set(), {POSITIVE}, {NEGATIVE}):
            raise Undecided(Obstacle.INDETERMINATE, node)
        return (POSITIVE in signs) - (NEGATIVE in signs)

    def learn(self, lemma: Condition) -> None:
        """Keep a condition that is true anyway, such as that a variance is not negative."""
        self.region = self.region.knowing(lemma)

    def learn_of_index(self, index: Expr, families: frozenset[str] | None = None) -> None:
        """Assume, at this index, what is given of every observation, or what of that bears on some lists."""
        conditions = self.env.of_every_element
        for condition in conditions if families is None else _bearing_on(families, conditions):
            if not (has_random_index(index) and any(fact.value.has(Mean) for fact in facts_in(condition))):
                self.region &= substitute(condition, {INDEX: index})

    def learn_of_elements(self, value: Expr) -> None:
        elements = value.atoms(IndexedValue)
        indices = {index for element in elements for index in element.indices}
        has_a_table = any(element.indices[1:] for element in elements)  # its indices would multiply the cells
        for index in in_order(indices):
            self.indices.append(index)
            families = frozenset(each.family for each in elements if index in each.indices)
            self.learn_of_index(index, families if has_a_table else None)


def _bearing_on(families: frozenset[str], conditions: tuple[Condition, ...]) -> list[Condition]:
    """Those that shared lists lead to."""
    lists = {it: {each.family for fact in facts_in(it) for each in fact.value.atoms(IndexedValue)} for it in conditions}
    for _ in conditions:
        families = families.union(*(each for each in lists.values() if each & families))
    return [condition for condition, each in lists.items() if each <= families]
