"""∝, + const and ∫ without limits, rewritten as equations that the prover already decides."""

import re

from mlesite.checker.bind.lower.dependence import refuse_what_may_be_no_constant
from mlesite.checker.bind.lower.givens import copied_for, moved
from mlesite.checker.bind.premises import Premises
from mlesite.checker.parse.names.abbreviations import SOME_CONSTANT
from mlesite.checker.parse.printed.spelling import own_word, script, stem
from mlesite.checker.parse.tree import (
    ZERO,
    Add,
    Antiderivative,
    Apply,
    Call,
    Chain,
    Derivative,
    Div,
    Every,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Some,
    Unknown,
    minus,
    rewritten,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain


def twin_of(name: str) -> str:
    """A second value of a letter."""
    return stem(name) + script("_", own_word(f"other {name.partition('_')[2].strip('{}')}".strip()))


def head_of(chain: Chain) -> Node:
    """Its first side, or the p(θ) of log p(θ) = … + const."""
    head = chain[0].left
    is_a_log = isinstance(head, Apply) and head.function == "log"
    return head.parts[0] if is_a_log and SOME_CONSTANT.text in chain[-1].free else head


def varies_in(chain: Chain, premises: Premises) -> str:
    """The one argument of the function at the head of the chain, before any bar, or else the only letter."""
    head = head_of(chain)
    letters = premises.undefined(premises.names_of(*chain)) - SOME_CONSTANT.free
    arguments = _before_the_bar(head)
    choices = arguments[0].free if len(arguments) == 1 else letters
    is_a_likelihood = isinstance(head, Call) and head.head.letter in "Lℒ"  # L(x; θ) is a function of θ
    if len(choices) != 1 or (puts_data_first(chain) and (is_a_likelihood or SOME_CONSTANT.text in chain[-1].free)):
        raise unclear_variable()
    return min(choices)


def unclear_variable() -> Unreadable:
    return Unreadable("it is unclear which letter varies here", r"Name it: {for=\theta}.")


def puts_data_first(chain: Chain) -> bool:
    """Whether its head is such as p(x ∣ θ), which is a density in x and a likelihood in θ."""
    head = head_of(chain)
    before = _before_the_bar(head)
    if isinstance(head, Call):
        has_a_bar = head.head.before_the_bar != head.head.slots
    else:
        has_a_bar = isinstance(head, Unknown) and len(before) < len(head.in_brackets)
    return has_a_bar and len(before) == 1 and not before[0].free.isdisjoint("xyk")


def _before_the_bar(head: Node) -> list[Node]:
    if isinstance(head, Call):
        by_parameter = dict(zip(head.head.parameters, head.arguments, strict=True))
        return [by_parameter[slot.parameter] for slot in head.head.before_the_bar if slot.parameter]
    if isinstance(head, Unknown):
        bar = next((place for place, text in enumerate(head.frame) if "∣" in text or ";" in text), len(head.frame))
        return list(head.in_brackets[:bar])
    return []


def proportional(link: Link, variable: str, premises: Premises) -> tuple[Node, Premises]:
    """At any two values of the variable, the sides have the same positive ratio, or with + const, the same gap."""
    varying = variable.split(",")
    if any(premises.names_of(side).isdisjoint(varying) for side in (link.left, link.right)):
        raise Unreadable(f"∝ holds in {variable} here, but only one side has it", r"Name another: {for=\theta}.")
    there, twins = link, premises
    for name in varying:
        _refuse_what_cannot_vary(link, name, premises)
        there = moved(there, name, Name(twin_of(name)), premises)
        twins = twins.assuming(*copied_for(twins, name, twin_of(name)))
    if link.sign != "∝":
        gaps = [minus(*map(without_its_constant, each.parts)) for each in (link, there)]
        return Link(gaps[0], "=", gaps[1]), twins
    same_ratio = Link(Mul((link.left, there.right)), "=", Mul((there.left, link.right)))
    both_vanish = Every((Link(link.left, "=", ZERO), Link(link.right, "=", ZERO)))
    same_sign = Some((Link(Mul((link.left, link.right)), ">", ZERO), both_vanish))
    return Every((same_ratio, same_sign)), twins


def _refuse_what_cannot_vary(link: Link, variable: str, premises: Premises) -> None:
    refuse_what_may_be_no_constant(link, variable, premises)
    for call in premises.find(Unknown, link):
        if variable in re.sub(r"\\text\{.*?\}|\\[a-z]+", "", "".join(call.frame)):  # where it is only spelt
            raise Unreadable(f"the checker cannot follow {variable} inside {plain(call)}")
    for given in premises.givens:
        if given.link.sign in "=≈" and variable in premises.names_of(given.link):
            raise Unreadable(f"the given {plain(given.link)} holds {variable} still, so nothing is proportional in it")


def without_its_constant(side: Node) -> Node:
    return rewritten(side, lambda node: ZERO if node == SOME_CONSTANT else node)


def refuse_a_lost_constant(link: Link, chain: Chain) -> None:
    """In a = b + const = c, each link could hold though a is not c."""
    if SOME_CONSTANT.text not in link.free:
        return
    sides = [chain[0].left, *(each.right for each in chain)]
    counts = [side.walk().count(SOME_CONSTANT) for side in sides]
    ends = [int(isinstance(side, Add) and side.terms[-1] == SOME_CONSTANT) for side in sides]
    if counts != ends or ends != sorted(ends) or any(each.sign != "=" for each in chain):
        raise Unreadable("+ const must end a side of an equation, and each side after that one")


def differentiated(link: Link, premises: Premises) -> Link:
    """Two antiderivatives are equal if their slopes are."""
    variables = {node.variable for node in link.find(Antiderivative)}
    variable = min(variables)
    is_in_each = all(
        side.find(Antiderivative) or variable in premises.names_of(side) for side in (link.left, link.right)
    )
    if len(variables) > 1 or link.sign != "=" or not is_in_each:
        raise Unreadable("this integral has no limits, and is no antiderivative", r"Write them: \int_0^1 f(t)\,dt.")
    return link.with_parts(lambda side: _slope(side, variable, premises))


def _slope(node: Node, variable: str, premises: Premises) -> Node:
    def varies(part: Node) -> bool:
        return bool(part.find(Antiderivative)) or variable in premises.names_of(part)

    if not node.find(Antiderivative) and not isinstance(node, Add):
        return Derivative(variable, node) if varies(node) else Mul((ZERO, node))
    varying = [part for part in node.parts if varies(part)]
    match node:
        case Antiderivative(_, body) if not body.find(Antiderivative):
            return body
        case Add() | Neg():
            return node.with_parts(lambda part: _slope(part, variable, premises))
        case Mul() | Div() if len(varying) == 1 and not (isinstance(node, Div) and varies(node.bottom)):
            return node.with_parts(lambda part: _slope(part, variable, premises) if varies(part) else part)
    raise Unreadable("an integral without limits can only be added and scaled", "Write its limits.")
