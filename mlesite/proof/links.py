"""What a link asserts, as a condition on signs."""

from dataclasses import replace

from mlesite.notation.show import show
from mlesite.notation.tree import INFINITY, MINUS_INFINITY, Link, Node
from mlesite.proof.failures import Undecided
from mlesite.proof.maxima import read_interval
from mlesite.proof.meaning import Meaning
from mlesite.proof.rounding import rounds_to
from mlesite.proof.scope import TOP, Scope
from mlesite.proof.signs.facts import (
    FALSE,
    SIGNS_OF,
    TRUE,
    ZERO,
    Condition,
    Fact,
    any_of,
)

INFINITIES = {INFINITY: 1, MINUS_INFINITY: -1}


def condition_of(link: Link, meaning: Meaning, scope: Scope = TOP) -> Condition:
    if link.sign == "∈":
        return _membership(link, meaning, scope)
    if link.sign == "≈":
        return rounds_to(link, meaning, scope)
    if link.left in INFINITIES or link.right in INFINITIES:
        order = infinite_sign(link.left, meaning, scope) - infinite_sign(link.right, meaning, scope)
        return TRUE if (order > 0) - (order < 0) in SIGNS_OF[link.sign] else FALSE
    return Fact(meaning.value(link.left, scope) - meaning.value(link.right, scope), SIGNS_OF[link.sign])


def infinite_sign(side: Node, meaning: Meaning, scope: Scope = TOP) -> int:
    return INFINITIES[side] if side in INFINITIES else meaning.divergence(side, scope)


def _membership(link: Link, meaning: Meaning, scope: Scope) -> Condition:
    value, members = meaning.value(link.left, scope), link.right
    if members.kind == "set":
        return any_of(*(Fact(value - meaning.value(member, scope), ZERO) for member in members.operands))
    span = read_interval(meaning, members, scope)
    if members.kind == "interval":
        return span.holds(value)
    if value.is_Rational and not value.is_integer:
        return FALSE
    if not value.is_integer and not meaning.assuming:
        raise Undecided(f"the checker cannot show that {show(link.left)} is a whole number")
    return replace(span, shape="[]").holds(value)
