"""Conditions on the signs of expressions, and ranges as such conditions."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from msgspec.structs import replace
from sympy import Expr

from mlesite.checker.parse.frozen import Frozen

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, NEGATIVE | POSITIVE
ANY = NONZERO | ZERO
SIGNS_OF = {"<": NEGATIVE, "=": ZERO, ">": POSITIVE, "≥": NONNEGATIVE, "≤": NONPOSITIVE, "≠": NONZERO}
RELATION_OF = {signs: relation for relation, signs in SIGNS_OF.items()}


class Fact(Frozen):
    """The value has one of the signs: x ≥ 1 is Fact(x − 1, NONNEGATIVE)."""

    value: Expr
    signs: Signs


class AllOf(Frozen):
    parts: tuple["Condition", ...]


class AnyOf(Frozen):
    parts: tuple["Condition", ...]


Condition: TypeAlias = Fact | AllOf | AnyOf
TRUE, FALSE = AllOf(()), AnyOf(())


def all_of(*parts: Condition) -> Condition:
    return AllOf(parts)


def any_of(*parts: Condition) -> Condition:
    return AnyOf(parts)


def negate(condition: Condition) -> Condition:
    """What holds exactly where the condition does not: x ≤ 0 or y ≤ 0, for x > 0 and y > 0."""
    if isinstance(condition, Fact):
        return Fact(condition.value, ANY - condition.signs)
    return (AnyOf if isinstance(condition, AllOf) else AllOf)(tuple(map(negate, condition.parts)))


def facts_in(*conditions: Condition) -> Iterator[Fact]:
    for condition in conditions:
        if isinstance(condition, Fact):
            yield condition
        else:
            yield from facts_in(*condition.parts)


def rewrite(condition: Condition, change: Callable[[Fact], Condition]) -> Condition:
    """The same tree of ands and ors, with each fact changed."""
    if isinstance(condition, Fact):
        return change(condition)
    return type(condition)(tuple(rewrite(part, change) for part in condition.parts))


def substitute(condition: Condition, values: dict[Expr, Expr]) -> Condition:
    return rewrite(condition, lambda fact: Fact(fact.value.xreplace(values), fact.signs))


def times(first: Signs, second: Signs) -> Signs:
    """The signs that a product can have: NONPOSITIVE for NEGATIVE and NONNEGATIVE."""
    return frozenset(a * b for a in first for b in second)


def raised(signs: Signs, power: int) -> Signs:
    if power < 0 and signs == ZERO:
        return ANY  # no point here is defined, and saying nothing is safe
    return frozenset(sign ** abs(power) for sign in signs if sign or power > 0)


class Range(Frozen):
    """The values between two ends, which may be infinite. Range(0, 1, "[)") is 0 ≤ x < 1."""

    lower: Expr
    upper: Expr
    shape: str = "()"

    def holds(self, value: Expr) -> Condition:
        """The condition that a value lies in it."""
        ends = zip((self.lower, self.upper), (1, -1), self.shape, strict=True)
        facts = [
            Fact(side * (value - end), NONNEGATIVE if bracket in "[]" else POSITIVE)
            for end, side, bracket in ends
            if not end.is_infinite
        ]
        return all_of(*facts)

    @property
    def length(self) -> Expr:
        return self.upper - self.lower

    @property
    def inside(self) -> "Range":
        return replace(self, shape="()")

    @property
    def closed_ends(self) -> tuple[Expr, ...]:
        return tuple(end for end, bracket in zip((self.lower, self.upper), self.shape, strict=True) if bracket in "[]")
