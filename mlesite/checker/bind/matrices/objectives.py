"""That two argmins are equal, as a comparison of their objectives at any two points."""

from collections.abc import Iterator
from itertools import product

from mlesite.checker.bind.matrices.questions import Property
from mlesite.checker.bind.matrices.terms import HALF, Matrix, Minimiser, log_of, replaced, with_value
from mlesite.checker.parse.printed.spelling import own_word
from mlesite.checker.parse.tree import ONE, ZERO, Add, Link, Mul, Name, Neg, Node, Power, minus

TWO_POINTS = own_word("here"), own_word("there")


def comparing_objectives(link: Link) -> Iterator[Link]:
    """Two objectives have the same best points if they, or their logs, put any two points in the same order."""
    first, second = link.parts
    if not (isinstance(first, Minimiser) and isinstance(second, Minimiser) and link.sign == "="):
        return
    if (first.is_an_index, first.domain) != (second.is_an_index, second.domain):
        return
    points = [Name(name) if first.is_an_index else Matrix(name, first.size, ONE) for name in TWO_POINTS]

    def changes(best: Minimiser) -> Iterator[Node]:
        sign, value = (Neg, best.body.operand) if isinstance(best.body, Neg) else (lambda node: node, best.body)
        is_a_root = isinstance(value, Power) and value.exponent == HALF
        for form in (Add((value.parts[0], Mul((ZERO, value)))) if is_a_root else value, log_of(value)):
            yield minus(*(sign(replaced(form, best.variable, point)) for point in points))

    for pair in product(changes(first), changes(second)):
        yield Link(Mul(pair), "≥", ZERO, link.relation)


def domain_at_two_points(link: Link, properties: list[Property]) -> Iterator[Property]:
    """What a given such as σ > 0 says of the variable of both argmins, and of no other letter."""
    sides = [side for side in link.parts if isinstance(side, Minimiser) and not (side.is_an_index or side.domain)]
    letters = {side.variable.partition("#")[0] for side in sides}
    for each in properties if len(letters) == 1 and all(side.size == ONE for side in sides) else ():
        if each.link.free == letters and each.link.sign in "<≤>≥":
            yield from (Property(with_value(each.link, min(letters), Matrix(name, ONE, ONE))) for name in TWO_POINTS)
