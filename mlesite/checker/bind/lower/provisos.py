"""What must be so before a link has a verdict: its givens agree with their laws, and its definitions apply."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product

from msgspec.structs import replace

from mlesite.checker.bind.lower.comparisons import plain_question
from mlesite.checker.bind.lower.givens import prepared
from mlesite.checker.bind.lower.randomness import narrowing
from mlesite.checker.bind.premises import Premises, Variable, covers, implied, letter_of
from mlesite.checker.bind.tasks import Proviso, Question
from mlesite.checker.parse.syntax.laws import DRAWN
from mlesite.checker.parse.tree import (
    INFINITIES,
    NEGATED,
    Call,
    Definition,
    Extremum,
    Head,
    Infinity,
    Integral,
    Limit,
    Link,
    Moment,
    Name,
    Node,
    Probability,
    Series,
    as_bounds,
    numeral,
    rewritten,
    substituted,
    substituted_in,
)
from mlesite.checker.parse.unreadable import Unreadable

_BEYOND = {"<": ">", "≤": ">", ">": "<", "≥": "<"}  # past a bound, and not merely on it


def provisos_of(link: Link, premises: Premises, around: Premises) -> Iterator[Proviso]:
    """`premises` bear on the link itself. `around` also has the laws of letters that only its definitions name."""
    narrowed = tuple(narrowing(link, premises))
    for given in narrowed:
        yield Proviso(plain_question(given.link, premises.without(*narrowed)), "narrows a law", given.link)
    used = premises.uses(link)
    if any(definition.domain for definition in used):
        for bound, outside in dict.fromkeys(_outside_domains(link, {}, premises, is_at_an_end=False)):
            yield Proviso(plain_question(outside, premises), "outside its domain", bound)
    for definition in used:
        yield from (Proviso(each, "disagrees", each.link) for each in _with_a_law(definition, around))


def agreements_of(definition: Definition, premises: Premises) -> Iterator[Question]:
    """What a definition says of things that the page has settled in another way."""
    yield from _with_a_law(definition, premises)
    for member, whole in product(premises.definitions, repeat=2):
        family, _, subscript = member.head.letter.partition("_")
        index = subscript.strip("{}")
        is_a_member = index.isdigit() and int(index) > 0 and not member.head.slots
        if (
            definition in (member, whole)
            and is_a_member
            and whole.head.index
            and whole.head.letter == family
            and not whole.domain
        ):
            link = Link(member.body, "=", Call(whole.head, (numeral(int(index)),)))
            yield plain_question(link, prepared(premises, link))


def _with_a_law(definition: Definition, premises: Premises) -> Iterator[Question]:
    """E[X], P(X = k), f_X(x) and F_X(x) are what the law of X makes them, throughout its support."""
    head = definition.head
    for law in premises.randomness.laws:
        if not (law.formulas and isinstance(law.subject, Name)):
            continue
        point = Name(head.parameters[0]) if head.parameters else DRAWN
        is_its_own = bool(head.parameters) and head.letter[1:] == f"_{law.subject.text}"
        if definition.fact and law.subject.text in definition.fact.left.free:
            link = definition.fact
        elif is_its_own and head.letter[0] in "fp":
            link = Link(substituted(law.formulas.density, {DRAWN.text: point}), "=", definition.body)
        elif is_its_own and head.letter[0] == "F":
            link = Link(Probability((Link(law.subject, "≤", point),)), "=", definition.body)
        else:
            continue
        others = premises.without(*(given for given in premises.givens if point.text in given.link.free))
        others = replace(others, definitions=tuple(replace(each, fact=None) for each in others.definitions))
        within = [replace(law.formulas.in_support, left=point), *definition.domain] if head.parameters else []
        if head.parameters or not link.right.free:  # else it names the quantity, as Var(X) = τ² does
            yield plain_question(link, prepared(others.assuming(*map(implied, within)), link))


def _at_its_ends(node: Node, premises: Premises) -> Iterator[tuple[Node, str, Node]]:
    """Each part in which a node runs over a letter, with that letter and each end of its range."""
    match node:
        case Series() | Integral():
            yield from ((node.body, node.variable, end) for end in (node.lower, node.upper))
        case Limit():
            yield node.body, node.variable, node.target
        case Extremum():
            for variable, over in zip(node.variables, node.domains, strict=True):
                is_printed = variable not in node.without_domain
                yield from ((node.body, variable, end) for end in over.parts if is_printed or end not in INFINITIES)
        case Moment() | Probability():
            for law, part in product(premises.randomness.laws, node.parts):
                letter, body = letter_of(law.subject), _with_one_letter_for(law.subject, part)
                if law.formulas and letter in body.free:
                    yield from ((body, letter, end) for end in law.formulas.in_support.right.parts)


def _with_one_letter_for(subject: Variable, tree: Node) -> Node:
    """X for each X_1 or X_j that a law of X_i is about."""
    letter = Name(letter_of(subject))
    return rewritten(tree, lambda node: letter if isinstance(node, Variable) and covers(subject, node) else node)


def _outside_domains(
    node: Node, values: Mapping[str, Node], premises: Premises, is_at_an_end: bool
) -> Iterator[tuple[Link, Link]]:
    """Each bound on a definition that the tree uses, with the link that would put that use outside it."""
    for body, variable, end in _at_its_ends(node, premises):
        with suppress(Unreadable):
            at_the_end = {**values, variable: substituted(end, values)}
            yield from _outside_domains(body, at_the_end, premises, is_at_an_end=True)
    if node.bound:
        return
    for part in node.parts:
        yield from _outside_domains(part, values, premises, is_at_an_end)
    head = node.head if isinstance(node, Call) else Head(node.text) if isinstance(node, Name) else None
    if head not in premises.defined or head is None or head.letter in values:
        return
    definition = premises.defined[head]
    with suppress(Unreadable):
        arguments = {name: substituted(each, values) for name, each in zip(head.parameters, node.parts, strict=True)}
        unused = (slot.spelling for slot in head.slots if not slot.parameter)  # as the k of p(k) = 1/6 is
        arguments |= {name: values[name] for name in unused if name in values}
        for bound in (bound for link in definition.domain for bound in as_bounds(link)):
            there = substituted_in(bound, arguments)
            # At an open end a formula may be meant as its limit, as in ℓ(0) = −∞. An index has no such end.
            is_strict = head.index in bound.free or (bound.sign == "≠" and not is_at_an_end)
            sign = (NEGATED | {"≠": "="}).get(bound.sign) if is_strict else _BEYOND.get(bound.sign)
            is_readable = all(side in INFINITIES or not side.has(Infinity) for side in there.parts)
            if sign and is_readable and all(given.link != there for given in premises.givens):
                yield bound, replace(there, sign=sign)
        if any(each.domain for each in premises.uses(definition.body)):
            yield from _outside_domains(definition.body, arguments, premises, is_at_an_end)
