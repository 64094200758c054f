"""Prove one link for all values that the givens allow."""

from collections.abc import Callable
from contextlib import suppress

from mlesite.notation.tree import INFINITY, MINUS_INFINITY, Link, Node, Unreadable
from mlesite.proof.dependence import refuse_hidden_dependence
from mlesite.proof.failures import Undecided
from mlesite.proof.links import INFINITIES, condition_of
from mlesite.proof.maxima import maximiser
from mlesite.proof.meaning import Meaning
from mlesite.proof.scope import TOP
from mlesite.proof.setting import Setting
from mlesite.proof.signs.facts import NONNEGATIVE, NONZERO, POSITIVE, Condition, Fact, facts_in
from mlesite.proof.world import world_of

_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}


def prove(link: Link, setting: Setting, is_refuted: Callable[[], object]) -> str | None:
    """How the link is proved, if it is. Raises Undecided where a side has no usable value.

    A false link can keep the case analysis busy for long, so `is_refuted` is asked before that begins.
    """
    refuse_hidden_dependence(link, setting)
    meaning = Meaning(world_of(setting))
    condition = condition_of(link, meaning)
    is_plain = meaning.region.plainly_proves(condition)
    if not is_plain and is_refuted():
        return None
    if is_plain or meaning.region.proves(condition):
        return _by(*meaning.methods, _last_method(link, condition))
    if link.sign in _MIRRORED and not {link.left, link.right} & set(INFINITIES):
        for name in sorted(link.names() - set(setting.defined)):
            with suppress(Undecided, Unreadable):
                if _least_gap_suffices(link, name, setting, meaning.apart()):
                    return _by(*meaning.methods, f"finding the {name} at which the two sides come closest")
    return None


def _last_method(link: Link, condition: Condition) -> str:
    values = [fact.value for fact in facts_in(condition)]
    if all(value.is_Rational for value in values) and not link.names():
        return "exact arithmetic"
    if link.sign == "=":
        return "exact algebra"
    if all(value.is_number for value in values):
        return "exact or interval arithmetic"
    return "the signs of its factors in each case that the givens allow"


def _by(*methods: str) -> str:
    *first, last = dict.fromkeys(methods)
    return "by " + (", ".join(first) + " and " if first else "") + last


def _least_gap_suffices(link: Link, name: str, setting: Setting, meaning: Meaning) -> bool:
    """An inequality holds everywhere if it holds where the larger side leads by least."""
    large, small = (link.left, link.right) if link.sign in ">≥" else (link.right, link.left)
    gap, value = Node("add", (large, Node("neg", (small,)))), meaning.name(name, TOP)
    lower, upper = _range_of(name, setting)
    for shape in ("[]", "()", "[)", "(]"):
        if (shape[0], lower) == ("[", MINUS_INFINITY) or (shape[1], upper) == ("]", INFINITY):
            continue
        domain = Node("interval", (lower, upper), shape)
        with suppress(Undecided):
            within = condition_of(Link("∈", Node("name", text=name), domain, gap, 0), meaning)
            if meaning.region.proves(within):
                closest = maximiser(meaning, Node("argmin", (gap, domain), name), TOP)
                least = meaning.value(gap, TOP.bind(name, closest))
                elsewhere = link.sign in "≤≥" or meaning.region.proves(Fact(value - closest, NONZERO))
                return meaning.region.proves(Fact(least, NONNEGATIVE if elsewhere else POSITIVE))
    return False


def _range_of(name: str, setting: Setting) -> tuple[Node, Node]:
    lower, upper, letter = MINUS_INFINITY, INFINITY, Node("name", text=name)
    for given in setting.givens:
        if given.sign == "∈" and given.left == letter and given.right.kind in ("interval", "whole"):
            lower, upper = given.right.operands
        elif given.sign in _MIRRORED and letter in (given.left, given.right):
            other, sign = (given.right, given.sign) if given.left == letter else (given.left, _MIRRORED[given.sign])
            lower, upper = (other, upper) if sign in ">≥" else (lower, other)
    return lower, upper
