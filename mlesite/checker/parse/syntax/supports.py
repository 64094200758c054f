"""The range of an integral with no limits, as the densities in it settle that."""

from collections.abc import Iterator

from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.printed.spelling import own_word
from mlesite.checker.parse.tree import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Antiderivative,
    Apply,
    At,
    Call,
    Density,
    Div,
    Head,
    Integral,
    Interval,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Root,
    Series,
    minus,
    rewritten,
)

_CONSTANTS = tuple(map(Name, "CcK"))


def with_supports(tree: Node, around: Node, known: Definitions) -> Node:
    """An integral with no limits runs over the support of a named factor, if what is `around` it makes it a number."""
    if not tree.has(Antiderivative):
        return tree

    def change(node: Node) -> Node:
        if not isinstance(node, Antiderivative) or not is_definite(node.variable, around, known):
            return node
        support = support_of(Name(node.variable), node.body, known)
        return Integral(node.variable, node.body, support.lower, support.upper) if support else node

    return rewritten(tree, change)


def is_definite(variable: str, around: Node, known: Definitions) -> bool:
    """Whether integrals with no limits are no antiderivatives: they are divisors, or nothing else has the variable."""
    bottoms = {factor for each in around.find(Div) for factor in _factors(each.bottom, known)}
    if all(each in bottoms for each in around.find(Antiderivative) if each.variable == variable):
        return True
    emptied = rewritten(around, lambda node: Name("") if isinstance(node, Antiderivative) else node)
    has_a_constant = any(term in _CONSTANTS for each in emptied.find(Add) for term in each.terms)
    return not has_a_constant and variable not in known.names_of(emptied)


def support_of(variable: Node, product: Node, known: Definitions) -> Interval | None:
    """Where the named densities of the variable among its factors are not 0, if they agree."""
    densities = (it for it in _factors(product, known) if isinstance(it, Density) and it.arguments[0] == variable)
    links = (link for each in densities for link in each.meaning.find(Link))
    supports = {link.right for link in links if link.sign == "∈" and link.left == variable}
    support = supports.pop() if len(supports) == 1 else None
    return support if isinstance(support, Interval) and not support.free else None


def likely_support(variable: Node, product: Node, known: Definitions) -> Interval | None:
    """[0, 1] beside a factor 1 − θ, and else the half-line beside a power of θ. The prior must have its mass there."""
    bases = {it.base if isinstance(it, Power) else it for it in _factors(product, known)}
    if minus(ONE, variable) in bases:
        return Interval(ZERO, ONE)
    return Interval(ZERO, INFINITY) if variable in bases else None


def may_be_a_loss(body: Node, known: Definitions) -> bool:
    """Or the log of a likelihood. It is or has a sum, a log, a minus sign or a squared distance."""
    factors = list(_factors(body, known))
    gaps = [it.base for it in factors if isinstance(it, Power) and it.exponent == TWO and isinstance(it.base, Add)]
    return (
        isinstance(body, Add)
        or any(len(gap.free) > 1 for gap in gaps)
        or any(isinstance(it, Neg) or (isinstance(it, Series) and it.kind == "sum") for it in factors)
        or any(isinstance(it, Apply) and it.function in ("log", "abs") for it in factors)
    )


def _factors(node: Node, known: Definitions) -> Iterator[Node]:
    """Through each function that is called at its own letters."""
    match node:
        case Mul(parts):
            yield from (each for part in parts for each in _factors(part, known))
        case Div(top):
            yield from _factors(top, known)
        case Call(head) if node == at_its_letters(head) and head in known.defined:
            yield from _factors(known.defined[head].body, known)
        case _:
            yield node


def at_its_letters(head: Head) -> Call:
    """The call that is printed as the head is."""
    squared = {slot.parameter for slot in head.slots if slot.takes == "square"}
    return Call(head, tuple(Root(Power(Name(it), TWO)) if it in squared else Name(it) for it in head.parameters))


def over_a_square(name: str, body: Node, lower: Node, upper: Node) -> Integral:
    """The integral in σ², of a formula in σ."""
    square = own_word(f"{name}²")
    return Integral(square, At(name, body, Root(Name(square))), lower, upper)
