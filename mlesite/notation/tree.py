"""The meaning of a formula, as read from what the page prints."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

# kind          text               operands
# number        its digits
# infinity
# name          θ
# element       x                  index
# call          L                  arguments
# prime         how many           a call
# function      log, exp, sin, …   argument
# add, mul                         any number
# neg, abs, factorial, percent     one
# div, pow, root, binomial         two
# derivative    variable           operand
# at            variable           operand, value
# sum, product, integral           as text the variable; body, lower, upper
# argmax, argmin, max, min         as text the variable; body, interval
# interval      "[)" and the like  lower, upper
# whole                            lower, upper: the whole numbers from one to the other
# set                              members
BINDERS = frozenset({"sum", "product", "integral", "argmax", "argmin", "max", "min", "at"})


class Unreadable(Exception):
    """The notation has no one meaning that the checker knows."""

    def __init__(self, message: str, hint: str = "", relation: int | None = None) -> None:
        super().__init__(message)
        self.hint = hint or "If the checker need not read this formula, mark it {.unchecked}."
        self.relation = relation


@dataclass(frozen=True)
class Node:
    kind: str
    operands: tuple["Node", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()

    def names(self) -> frozenset[str]:
        """The letters that stand free in it, without those of any definition that it uses."""
        inner = [operand.names() for operand in self.operands]
        if self.kind in BINDERS:
            inner[0] -= {self.text}
        own = {self.text} if self.kind in ("name", "derivative") else set()
        return frozenset(own.union(*inner))

    def literal(self) -> Fraction | None:
        """Its value, if it is a number or a fraction of numbers as printed."""
        values = [operand.literal() for operand in self.operands]
        match self.kind, values:
            case "number", _:
                return Fraction(self.text)
            case "neg", [Fraction() as value]:
                return -value
            case "percent", [Fraction() as value]:
                return value / 100
            case "div", [Fraction() as top, Fraction() as bottom] if bottom:
                return top / bottom
        return None


INFINITY = Node("infinity")
MINUS_INFINITY = Node("neg", (INFINITY,))
ZERO, ONE = Node("number", text="0"), Node("number", text="1")


def square_root(node: Node) -> Node:
    return Node("root", (node, Node("number", text="2")))


@dataclass(frozen=True)
class Link:
    """Two neighbouring sides of a chain, and the relation between them."""

    sign: str
    left: Node
    right: Node
    head: Node  # the exact value that a run of = and ≈ began with
    relation: int  # counts the formula's relation signs from 0

    def walk(self) -> Iterator[Node]:
        for side in (self.head, self.left, self.right):
            yield from side.walk()

    def names(self) -> frozenset[str]:
        return self.head.names() | self.left.names() | self.right.names()


Chain = tuple[Link, ...]
Clause = tuple[Chain, ...]  # chains that all hold


@dataclass(frozen=True)
class Statement:
    """Clauses with ⟹ or ⟺ between them. Most have one clause and no arrow."""

    clauses: tuple[Clause, ...]
    arrows: tuple[str, ...] = ()


@dataclass(frozen=True)
class Definition:
    name: str  # ends in _ for a family such as r_i, whose parameter is its index
    parameters: tuple[str, ...]
    body: Node
    squared: frozenset[str] = frozenset()  # parameters written as σ², whose argument is the square
