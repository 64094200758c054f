"""The domain of a maximum that prints none, as in argmax over θ of k log θ + (n − k) log(1 − θ)."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mlesite.checker.bind.premises import Given, Hypothesis
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.tree import (
    MIRRORED,
    ONE,
    REALS,
    ZERO,
    Apply,
    Call,
    Cases,
    Density,
    Div,
    Extremum,
    Integers,
    Interval,
    Link,
    Mul,
    Name,
    Node,
    Power,
    Root,
    as_bounds,
    literal,
    minus,
    rewritten,
)


def with_domains(tree: Node, hypotheses: Sequence[Hypothesis], known: Definitions) -> Node:
    """Where an objective has no value on all of ℝ, its variable keeps to its givens, or else to where its logs exist.

    `hypotheses` are those in force where the tree is printed.
    """

    def change(node: Node) -> Node:
        if not isinstance(node, Extremum):
            return node
        domains = (
            _domain(Name(name), node.body, hypotheses, known) if name in node.without_domain and over == REALS else over
            for name, over in zip(node.variables, node.domains, strict=True)
        )
        return replace(node, domains=tuple(domains))

    return rewritten(tree, change) if tree.has(Extremum) else tree


def _domain(letter: Name, body: Node, hypotheses: Sequence[Hypothesis], known: Definitions) -> Interval:
    nodes = list(_nodes_with(letter, body, known))
    if any(isinstance(node, Cases) and not node.has(Density) for node in body.walk()):
        return REALS  # its cases say where it has a value
    logged = {each for node in nodes if isinstance(node, Apply) and node.function == "log" for each in node.arguments}
    bases = (node.base for node in nodes if isinstance(node, Power) and literal(node.exponent) is None)
    bottoms = (node.bottom for node in nodes if isinstance(node, Div))
    parameters = (each for node in nodes if isinstance(node, Density) for each in node.meaning.find(Link))
    limited = (*logged, *bases, *bottoms, *(link.left for link in parameters if link.sign == ">"))
    if not any({letter, minus(ONE, letter)} & set(_factors(node)) for node in limited):
        return REALS
    stated = [link for each in hypotheses if isinstance(each, Given) for link in _bounds_on(letter, each)]
    if not stated:
        stated = [Link(letter, ">", ZERO)] * (letter in logged) + [Link(letter, "<", ONE)] * (
            minus(ONE, letter) in logged
        )
    below, above = ({link for link in stated if link.sign in signs} for signs in (">≥", "<≤"))
    if len(below) > 1 or len(above) > 1:
        return REALS
    lower, opening = next(((it.right, "(" if it.sign == ">" else "[") for it in below), (REALS.lower, "("))
    upper, closing = next(((it.right, ")" if it.sign == "<" else "]") for it in above), (REALS.upper, ")"))
    return Interval(lower, upper, opening + closing)


def _nodes_with(letter: Name, tree: Node, known: Definitions) -> Iterator[Node]:
    """Through the functions that are called with the letter for a parameter of the same name."""
    for node in tree.walk():
        yield node
        is_passed = isinstance(node, Call) and (letter.text, letter) in zip(
            node.head.parameters, node.arguments, strict=True
        )
        if isinstance(node, Call) and is_passed and node.head in known.defined:
            yield from _nodes_with(letter, known.defined[node.head].body, known)


def _factors(node: Node) -> Iterator[Node]:
    match node:
        case Mul() | Div():
            yield from (factor for part in node.parts for factor in _factors(part))
        case Power(inner) | Root(inner):
            yield from _factors(inner)
        case _:
            yield node


def _bounds_on(letter: Name, given: Given) -> Iterator[Link]:
    """Those by a number, each with the letter on its left."""
    for link in as_bounds(given.link) if not given.link.has(Integers) else ():
        if link.sign in MIRRORED and link.right == letter:
            link = Link(letter, MIRRORED[link.sign], link.left)
        if link.sign in MIRRORED and link.left == letter and literal(link.right) is not None:
            yield link
