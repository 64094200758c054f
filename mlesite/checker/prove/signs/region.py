"""The values that some conditions allow, and what holds for all of them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import assert_never

import sympy
from sympy import Expr, Symbol

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.prove.signs.algebra import built, factored, is_zero
from mlesite.checker.prove.signs.cells import Cell, restrict
from mlesite.checker.prove.signs.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    TRUE,
    ZERO,
    AllOf,
    AnyOf,
    Condition,
    Fact,
    Signs,
    any_of,
    facts_in,
    negate,
    rewrite,
)
from mlesite.checker.prove.signs.inspection import Known, plain_signs
from mlesite.checker.prove.signs.normal import normal
from mlesite.checker.prove.signs.symbols import Auxiliary, Opaque


class Region(Frozen):
    """The points at which all of some conditions hold. Region() is everywhere, and `&` narrows it.

    (Region() & Fact(x − 1, POSITIVE)).proves(Fact(x**2 − x, POSITIVE)) is True.
    """

    conditions: tuple[Condition, ...] = ()
    lemmas: tuple[Condition, ...] = ()  # true anyway and seldom needed, so they only sift the cells that are left

    def __and__(self, condition: Condition) -> "Region":
        parts = condition.parts if isinstance(condition, AllOf) else (condition,)
        if not parts or len(joined := tuple(dict.fromkeys((*self.conditions, *parts)))) == len(self.conditions):
            return self
        return Region(joined, self.lemmas)

    def knowing(self, lemma: Condition) -> "Region":
        return Region(self.conditions, tuple(dict.fromkeys((*self.lemmas, lemma))))

    def may_allow(self, condition: Condition) -> bool:
        """False is a proof that no allowed point meets the condition. True is no proof that one does."""
        return _meets(_bearing_on(self, _symbols(condition)), condition)

    def proves(self, condition: Condition) -> bool:
        """True is a proof that the condition holds at every point where it is defined. False proves nothing."""
        if isinstance(condition, AllOf):
            return all(map(self.proves, condition.parts))
        return self.plainly_proves(condition) or not self.may_allow(negate(condition))

    def plainly_proves(self, condition: Condition) -> bool:
        """Without cutting the region up. Most identities are plainest before their symbols are replaced."""
        if not isinstance(condition, Fact):
            return (all if isinstance(condition, AllOf) else any)(map(self.plainly_proves, condition.parts))
        if plain_signs(condition.value) <= condition.signs:
            return True
        return condition.signs == ZERO and (is_zero(condition.value) or is_zero(self.normal(condition.value)))

    def signs(self, value: Expr) -> Signs:
        """The signs that a value may take here: NONNEGATIVE for x². There may be too many, and never too few."""
        possible = plain_signs(value)
        if len(possible) == 1:
            return possible
        return frozenset(sign for sign in possible if self.may_allow(Fact(value, frozenset({sign}))))

    def normal(self, value: Expr) -> Expr:
        """The value in normal form, by the signs that are proved here: log a + log b for log(ab), if a, b > 0."""
        return normal(value, self)

    def cells(self, condition: Condition = TRUE) -> Iterator[Cell]:
        """Cells that cover the points at which the condition holds too. If there are none, there is no such point."""
        whole = map(_between_whole_numbers, (*self.conditions, condition))
        sieves = (condition, *self.lemmas, *(sieve for sieve in whole if sieve))
        for cell in _cells(self.conditions):
            yield from _within(cell, AllOf(tuple(map(_opaque_condition, sieves))))

    def only_value(self, symbol: Expr) -> Expr | None:
        """The number that the conditions fix a symbol at, if they do."""
        plain, found = opaque(symbol), None
        for cell in _bearing_on(self, frozenset({plain})).cells():
            value = plain.xreplace(cell.values)
            value = value if value.is_Atom else factored(value)
            if not value.is_number or found not in (None, value):
                return None
            found = value
        return found


@lru_cache(maxsize=8192)
def _bearing_on(region: Region, symbols: frozenset[Symbol]) -> Region:
    """Leaving a condition out is always safe, and unrelated ones multiply the cells."""
    while True:
        kept = [tuple(c for c in group if _symbols(c) & symbols) for group in (region.conditions, region.lemmas)]
        wider = symbols.union(*map(_symbols, kept[0] + kept[1]))
        if wider == symbols:
            return Region(*kept)
        symbols = wider


@lru_cache(maxsize=16384)
def opaque(value: Expr) -> Expr:
    """Each observation, sum and mean as a real symbol of its own."""
    if isinstance(value, Opaque):
        return Auxiliary.labelled(f"[{sympy.srepr(value)}]")
    parts = tuple(map(opaque, value.args))
    return value if parts == value.args else built(value.func, *parts)


@lru_cache(maxsize=8192)
def _opaque_condition(condition: Condition) -> Condition:
    return rewrite(condition, lambda fact: Fact(opaque(fact.value), fact.signs))


@lru_cache(maxsize=8192)
def _between_whole_numbers(condition: Condition) -> Condition | None:
    """Nothing whole lies between 0 and 1, which makes some conditions stronger."""

    def stronger(fact: Fact) -> Condition:
        if 0 in fact.signs or fact.value.is_number or not _may_be_whole(fact.value) or not fact.value.is_integer:
            return fact
        sides = {POSITIVE: Fact(fact.value - 1, NONNEGATIVE), NEGATIVE: Fact(fact.value + 1, NONPOSITIVE)}
        return any_of(*(side for signs, side in sides.items() if signs <= fact.signs))

    changed = rewrite(condition, stronger)
    return changed if changed != condition else None


def _may_be_whole(value: Expr) -> bool:
    """SymPy is slow to find that it cannot tell."""
    if value.is_Add or value.is_Mul or value.is_Pow or isinstance(value, sympy.log | sympy.exp):
        return all(map(_may_be_whole, value.args))
    return not value.is_Symbol or bool(value.is_integer)


@lru_cache(maxsize=8192)
def _symbols(condition: Condition) -> frozenset[Symbol]:
    return frozenset().union(*(fact.value.free_symbols for fact in facts_in(_opaque_condition(condition))))


@lru_cache(maxsize=8192)
def _meets(region: Region, condition: Condition) -> bool:
    known = tuple(each for each in region.conditions if isinstance(each, Fact))
    return not _is_plainly_false(condition, known) and any(True for _ in region.cells(condition))


def _is_plainly_false(condition: Condition, known: Known) -> bool:
    if isinstance(condition, Fact):
        return not plain_signs(condition.value, known) & condition.signs
    return (any if isinstance(condition, AllOf) else all)(_is_plainly_false(part, known) for part in condition.parts)


@lru_cache(maxsize=1024)
def _cells(conditions: tuple[Condition, ...]) -> tuple[Cell, ...]:
    if not conditions:
        return (Cell(),)
    return tuple(part for cell in _cells(conditions[:-1]) for part in _within(cell, _opaque_condition(conditions[-1])))


def _within(cell: Cell, condition: Condition) -> Iterator[Cell]:
    match condition:
        case Fact(value, signs):
            yield from restrict(cell, value, signs) if signs != ANY else (cell,)
        case AnyOf(parts):
            for part in parts:
                yield from _within(cell, part)
        case AllOf(()):
            yield cell
        case AllOf(parts):
            for smaller in _within(cell, parts[0]):
                yield from _within(smaller, AllOf(parts[1:]))
        case _:
            assert_never(condition)
