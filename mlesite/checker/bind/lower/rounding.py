"""What ≈ asserts, as plain comparisons: 1/3 ≈ 0.33 says that 0.325 ≤ 1/3 ≤ 0.335."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, permutations, product

from msgspec.structs import replace

from mlesite.checker.bind.tasks import Comparison
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import (
    ZERO,
    Add,
    Apply,
    Call,
    CutShort,
    Div,
    Every,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Percent,
    Power,
    Root,
    Some,
    literal,
    minus,
    numeral,
    substituted,
)
from mlesite.checker.parse.unreadable import Unreadable

CLOSE, FAR = Fraction(1, 20), Fraction(1, 10)


class Numeral(Frozen):
    value: Fraction
    unit: Fraction  # of its last printed digit
    zeros: int = 0  # at the end of a whole number
    is_whole: bool = False
    scale: Node | None = None  # a power of ten

    def between(self, part: Node, low: Fraction, high: Fraction) -> Node:
        lower, upper = (Mul((numeral(end), self.scale)) if self.scale else numeral(end) for end in (low, high))
        return Every((Link(lower, "≤", part), Link(part, "≤", upper)))

    def rounds(self, part: Node) -> Node:
        """A whole number's last zeros may be rounding too, within 5%."""
        half = max(self.unit / 2, min(self.unit * 10**self.zeros / 2, abs(self.value) * CLOSE))
        return self.between(part, self.value - half, self.value + half)

    def may_round(self, part: Node) -> Node:
        """As 1000 does 1067, to one figure."""
        half = self.unit * 10**self.zeros / 2 if self.value else self.unit / 2
        return self.between(part, self.value - half, self.value + half)

    def starts(self, part: Node) -> Node:
        """As 0.69… does."""
        lower, upper = (numeral(self.value + step) for step in (0, self.unit))
        return Every((Link(lower, "≤", part), Link(part, "<", upper)))

    def is_far_from(self, part: Node) -> Node:
        """So far that it may be meant for something else."""
        reach = max(abs(self.value) * FAR, 3 * self.unit)
        low, high = self.between(part, self.value - reach, self.value + reach).parts
        return Some(tuple(replace(link, sign=">") for link in (low, high) if isinstance(link, Link)))


def numeral_in(node: Node) -> Numeral | None:
    """If the node is one number as printed: 0.25, −3, 25% or 2.5 × 10⁻³."""
    match node:
        case Number(digits) | CutShort(digits):
            whole, _, decimals = digits.partition(".")
            zeros = 0 if decimals else len(whole) - len(whole.rstrip("0"))
            return Numeral(Fraction(digits), Fraction(1, 10 ** len(decimals)), zeros, not decimals)
        case Neg(operand) if inner := numeral_in(operand):
            return replace(inner, value=-inner.value)
        case Percent(operand) if inner := numeral_in(operand):
            return replace(inner, value=inner.value / 100, unit=inner.unit / 100, is_whole=False)
        case Mul((Number() as first, Power(Number("10")) as scale)) if not scale.free and (inner := numeral_in(first)):
            return replace(inner, scale=scale, is_whole=False) if inner.value else None
    return None


def are_near(first: Node, second: Node, share: Fraction) -> Node:
    """They differ by at most this share of the larger."""
    gap = Apply("abs", (minus(first, second),))
    return Some(tuple(Link(gap, "≤", Mul((numeral(share), Apply("abs", (side,))))) for side in (first, second)))


MAX_ROUNDED = 8
_MOST_REORDERED = 4
_MOST_PAIRINGS = 24
_ARITHMETIC = Add | Mul | Div | Neg | Percent


class _Pair(Frozen):
    """A numeral, and the part that it replaces."""

    part: Node
    numeral: Numeral
    is_magnified: bool  # it stands under a power or in a function


def approximation(exact: Node, before: Node, after: Node) -> Comparison:
    """`exact` is the value that a run of ≈ began with, and `before` the side before this one."""
    forwards = _forwards(exact, after)
    if before != exact and not numeral_in(after):  # it may only tidy what is rounded already
        return _either(forwards, Comparison(Link(before, "=", after), Link(before, "=", after)))
    if before == exact and (printed := numeral_in(before)):
        backwards = _alone(after, printed)
        return _either(forwards, backwards) if forwards.is_precise else backwards
    return forwards


def _either(first: Comparison, second: Comparison) -> Comparison:
    return replace(first, holds=Some((first.holds, second.holds)), stands=Some((first.stands, second.stands)))


def _alone(exact: Node, printed: Numeral) -> Comparison:
    return Comparison(printed.rounds(exact), printed.may_round(exact), only_of_numbers=printed.is_whole)


def _forwards(exact: Node, after: Node) -> Comparison:
    if printed := numeral_in(after):
        return _alone(exact, printed)
    pairings = [pairs for pairs in islice(_pairings(exact, after, False), _MOST_PAIRINGS) if pairs]
    whole = _as_a_whole(exact, after)
    if not pairings:
        return whole
    rounded = Some(tuple(Every(tuple(pair.numeral.rounds(pair.part) for pair in pairs)) for pairs in pairings))
    wholes = [pair for pair in pairings[0] if pair.numeral.is_whole]
    guards = [are_near(pair.part, numeral(pair.numeral.value), CLOSE) for pair in wholes]
    guards += [are_near(exact, after, CLOSE)] if any(pair.is_magnified for pair in pairings[0]) else []
    if not (exact.free or after.free) or any(pair.part in _divisors(exact) for pair in pairings[0]):
        guards.append(_is_near_its_start(exact, after, pairings[0]))
    holds = Every((rounded, *guards))
    if wholes:  # they may replace nothing, as the 9 and the 7 of 9/7 do not
        return _either(whole, Comparison(holds, rounded))
    shapes_mislead = Some(tuple(pair.numeral.is_far_from(pair.part) for pair in pairings[0]))
    stands = Some((rounded, Every((whole.stands, shapes_mislead)), Link(exact, "=", after)))
    return Comparison(Some((holds, Every((Link(exact, "=", after), shapes_mislead)))), stands)


def _divisors(node: Node) -> list[Node]:
    return [part for quotient in node.find(Div) for part in quotient.bottom.walk()]


def _is_near_its_start(exact: Node, after: Node, pairs: list[_Pair]) -> Node:
    """However its parts were rounded, the whole is within 10%, or within their rounding if it is near 0."""
    slack = sum(pair.numeral.unit / 2 for pair in pairs if not pair.numeral.scale)
    is_a_sum = isinstance(after, Add) and not after.has(Mul)
    near_zero = [Link(Apply("abs", (minus(exact, after),)), "≤", numeral(slack))] if is_a_sum else []
    return Some((are_near(exact, after, FAR), *near_zero))


def _pairings(before: Node, after: Node, is_magnified: bool) -> Iterator[list[_Pair]]:
    """Each way in which the shapes show what the numerals replace. The printed order comes first."""
    if before == after:
        yield []
    elif printed := numeral_in(after):
        earlier = numeral_in(before)
        is_another_whole = printed.is_whole and not printed.zeros and earlier and earlier.is_whole
        if not is_another_whole:
            yield [_Pair(before, printed, is_magnified)]
    elif isinstance(before, Add | Mul) and type(before) is type(after):
        old, new = _uncopied(before.parts, after.parts), _uncopied(after.parts, before.parts)
        if len(new) == 1 and len(old) > 1:
            old = [type(before)(tuple(old))]
        orders = permutations(old) if len(old) <= _MOST_REORDERED else [tuple(old)]
        for order in orders if len(old) == len(new) else ():
            yield from _part_by_part(order, tuple(new), is_magnified)
    elif isinstance(before, _ARITHMETIC | Power | Root | Apply | Call) and before.has_shape_of(after):
        yield from _part_by_part(before.parts, after.parts, is_magnified or not isinstance(before, _ARITHMETIC))


def _part_by_part(old: tuple[Node, ...], new: tuple[Node, ...], is_magnified: bool) -> Iterator[list[_Pair]]:
    each = (islice(_pairings(one, other, is_magnified), _MOST_PAIRINGS) for one, other in zip(old, new, strict=True))
    for choice in product(*each):
        yield [pair for pairs in choice for pair in pairs]


def _uncopied(parts: tuple[Node, ...], others: tuple[Node, ...]) -> list[Node]:
    left = list(parts)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _as_a_whole(exact: Node, after: Node) -> Comparison:
    """The shapes do not help. Only the longest decimals are surely rounded, and any of them may be."""
    decimals: list[Number] = []
    template = _with_gaps(after, decimals)
    is_new = [number not in exact.find(Number) for number in decimals]
    if sum(is_new) > MAX_ROUNDED:
        raise Unreadable(f"one side can hold at most {MAX_ROUNDED} rounded numbers", "Take smaller steps.")
    places = [number.places for number in decimals]
    halves = [Fraction(new, 2 * 10**count) for new, count in zip(is_new, places, strict=True)]
    if not any(halves):
        return Comparison(Link(exact, "=", after), are_near(exact, after, FAR), only_of_numbers=True, is_precise=False)
    longest = [half if count == max(places) else Fraction(0) for half, count in zip(halves, places, strict=True)]
    holds = [_spans(exact, template, decimals, longest), *_no_pole(template, decimals, longest)]
    # A power widens an interval without limit: 1.0^100 would stand for 100.
    if any(power.base.free - after.free for power in template.find(Power)):
        holds.append(are_near(exact, after, CLOSE))
    return Comparison(Every(tuple(holds)), _spans(exact, template, decimals, halves))


def _with_gaps(node: Node, decimals: list[Number]) -> Node:
    """With a name for each decimal that may be rounded. Exponents and the arguments of functions are exact."""
    match node:
        case Number(digits) if "." in digits:
            decimals.append(node)
            return Name(f"~{len(decimals) - 1}")
        case Power(base, exponent):
            return Power(_with_gaps(base, decimals), exponent)
        case Add() | Mul() | Div() | Neg() | Percent() | Apply("abs"):
            return node.with_parts(lambda part: _with_gaps(part, decimals))
    return node


def _corners(template: Node, decimals: list[Number], halves: list[Fraction]) -> list[Node]:
    middles = [Fraction(number.digits) for number in decimals]
    ends = (dict.fromkeys((middle - half, middle + half)) for middle, half in zip(middles, halves, strict=True))
    corners = (
        substituted(template, {f"~{place}": numeral(value) for place, value in enumerate(values)})
        for values in (middles, *product(*ends))
    )
    return list(dict.fromkeys(corners))


def _spans(exact: Node, template: Node, decimals: list[Number], halves: list[Fraction]) -> Node:
    """The side is continuous in its decimals, so it takes every value between those at their limits."""
    corners = _corners(template, decimals, halves)
    return Every(tuple(Some(tuple(Link(exact, sign, corner) for corner in corners)) for sign in "≥≤"))


def _no_pole(template: Node, decimals: list[Number], halves: list[Fraction]) -> Iterator[Node]:
    divisors = [node.bottom for node in template.find(Div)]
    divisors += [node.base for node in template.find(Power) if (literal(node.exponent) or -1) < 0]
    for divisor in divisors:
        corners = _corners(divisor, decimals, halves)
        if len(corners) > 1:
            yield Some(tuple(Every(tuple(Link(corner, sign, ZERO) for corner in corners)) for sign in "<>"))
