"""A link as plain comparisons: ≈, ±, pairs and decimals that are cut short are all rewritten here."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from mlesite.checker.bind.lower.rounding import approximation, numeral_in
from mlesite.checker.bind.premises import Premises
from mlesite.checker.bind.tasks import Comparison, Question
from mlesite.checker.parse.tree import (
    INFINITIES,
    Chain,
    CutShort,
    Every,
    Link,
    Name,
    Neg,
    Node,
    Number,
    PlusMinus,
    Some,
    Tuple,
    rewritten,
)
from mlesite.checker.parse.unreadable import Unreadable


def with_exact_values(chain: Chain) -> Iterator[tuple[Link, Node]]:
    """Each link, with the value that its run of ≈ began with."""
    if chain[-1].right in INFINITIES and all(link.sign == "=" for link in chain):
        chain = tuple(replace(link, right=chain[-1].right) for link in chain)  # as in ℓ(0) = log 0 = −∞
    exact = None
    for before, link in zip((None, *chain), chain, strict=False):
        if (
            before
            and before.sign in "<≤>≥"
            and link.sign == "≈"
            and numeral_in(link.left)
            and not numeral_in(link.right)
        ):
            yield replace(before, right=link.right, relation=link.relation), before.left  # a > 3.1 ≈ π says a > π
        if exact and link.left.find(CutShort):
            link = replace(link, left=exact)
        if exact and link.sign in "<≤>≥∈" and exact != link.left:  # a ≈ b < c tells a reader that a < c
            yield replace(link, left=exact), exact
        if link.sign == "≈" or link.right.find(CutShort):
            reads_leftwards = numeral_in(link.left) and not any("." in n.digits for n in link.right.find(Number))
            yield link, exact or link.left
            exact = exact or (None if reads_leftwards and not numeral_in(link.right) else link.left)
        else:
            yield link, link.left
            exact = exact if link.sign == "=" else None


def compared(link: Link, exact: Node) -> Comparison:
    sides = (exact, link.left, link.right)
    if any(side.find(PlusMinus) for side in sides):
        return _both_signs(link, exact)
    if any(isinstance(side, Tuple) for side in sides):
        return _item_by_item(link, exact)
    if link.find(CutShort):
        return _cut_short(link, exact)
    return approximation(*sides) if link.sign == "≈" else Comparison(link, link)


def _all(parts: list[Comparison]) -> Comparison:
    return Comparison(
        Every(tuple(part.holds for part in parts)),
        Every(tuple(part.stands for part in parts)),
        any(part.only_of_numbers for part in parts),
        all(part.is_precise for part in parts),
    )


def _item_by_item(link: Link, exact: Node) -> Comparison:
    lists = [side.items for side in (exact, link.left, link.right) if isinstance(side, Tuple)]
    if len(lists) < 3 or len(set(map(len, lists))) > 1 or link.sign not in "=≈":
        raise Unreadable("a pair can only equal another pair", "", link.relation)
    return _all(
        [compared(replace(link, left=left, right=right), first) for first, left, right in zip(*lists, strict=True)]
    )


def _with_sign(node: Node, upper: bool) -> Node:
    def chosen(part: Node) -> Node:
        if not isinstance(part, PlusMinus):
            return part
        return part.operand if upper == (part.sign == "±") else Neg(part.operand)

    return rewritten(node, chosen)


def _both_signs(link: Link, exact: Node) -> Comparison:
    """Upper signs go with upper signs. x = ±2 says that x is one of the two, and a ± b may equal a pair."""

    def as_pair(side: Node) -> Node:
        return Tuple((_with_sign(side, False), _with_sign(side, True))) if side.find(PlusMinus) else side

    if any(isinstance(side, Tuple) and side.find(PlusMinus) for side in (exact, link.left, link.right)):
        raise Unreadable("the checker cannot read ± inside a pair", "", link.relation)
    pairs = link.with_parts(as_pair)
    if isinstance(link.left, Name) and isinstance(pairs.right, Tuple) and link.sign in "=≈" and exact == link.left:
        either = [compared(replace(link, right=value), exact) for value in pairs.right.items]
        return Comparison(Some(tuple(each.holds for each in either)), Some(tuple(each.stands for each in either)))
    if not isinstance(pairs.left, Tuple) or not isinstance(pairs.right, Tuple):
        if link.sign != "=":
            raise Unreadable("± stands for two numbers, and the other side for one", "", link.relation)
        each = tuple(link.with_parts(partial(_with_sign, upper=upper)) for upper in (True, False))
        return Comparison(Every(each), Some(each))  # for both signs; it may be meant for only one
    in_order = _item_by_item(pairs, as_pair(exact))
    crossed = _item_by_item(replace(pairs, right=Tuple(pairs.right.items[::-1])), as_pair(exact))
    return replace(in_order, stands=Some((in_order.stands, crossed.stands)))


def _cut_short(link: Link, exact: Node) -> Comparison:
    """0.667… for ⅔ is rounded where it should be cut, which is neither right nor worth calling false."""
    value, dotted = (exact, link.right) if link.right.find(CutShort) else (link.right, link.left)
    if isinstance(dotted, Neg):
        value, dotted = Neg(value), dotted.operand
    printed = numeral_in(dotted)
    if not printed or value.find(CutShort) or link.sign not in "=≈":
        raise Unreadable("a decimal with dots can only equal an exact value", "", link.relation)
    return Comparison(printed.starts(value), Some((printed.starts(value), printed.rounds(value))))


def plain_question(link: Link, premises: Premises) -> Question:
    """One that the checker asks of itself, so that no reading of it is in doubt."""
    return Question(link, link.left, compared(link, link.left), premises)
