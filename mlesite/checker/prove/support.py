"""A function that is 0 beyond some value of its variable, as a likelihood is when its support moves with θ."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from mlesite.checker.parse import tree
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.tree import MIRRORED, NEGATED, Branch, Cases, Link, Name, Node


class SupportBound(NamedTuple):
    """The function is 0 unless its variable stands in this relation to the place."""

    sign: str
    place: Node

    @property
    def is_below(self) -> bool:
        return self.sign in ">≥"

    @property
    def is_closed(self) -> bool:
        return self.sign in "≤≥"


def split_support(function: Node, variable: str, definitions: Definitions) -> tuple[Node, list[SupportBound]]:
    """A function on its support, and the bounds of that. Only a factor that is 0 "otherwise" sets one.

    In θ, "1/θ if x ≤ θ, and 0 otherwise" gives 1/θ and [SupportBound("≥", x)].
    """
    finder = _Finder(Name(variable), definitions)
    return finder.inside(function), finder.bounds


@dataclass
class _Finder:
    variable: Name
    definitions: Definitions
    bounds: list[SupportBound] = field(default_factory=list)

    def inside(self, node: Node) -> Node:
        before = len(self.bounds)
        opened = self._opened(node)
        return opened if self.bounds[before:] else node

    def _opened(self, node: Node) -> Node:
        match node:
            case tree.Mul(factors):
                return tree.Mul(tuple(map(self.inside, factors)))
            case tree.Div(top, bottom):
                return tree.Div(self.inside(top), bottom)
            case tree.Density(meaning=meaning):
                return self.inside(meaning)
            case tree.Call(head, arguments) if self._may_open(head):
                values = {name: it for name, it in zip(head.parameters, arguments, strict=True) if it != Name(name)}
                return self.inside(tree.substituted(self.definitions.defined[head].body, values))
            case tree.Series(index, body, lower, upper, "product") if index != self.variable.text:
                inside, bounds = split_support(body, self.variable.text, self.definitions)
                for bound in bounds:  # every observation sets one, and the furthest counts
                    furthest = tree.Series(index, bound.place, lower, upper, "max" if bound.is_below else "min")
                    self.bounds.append(SupportBound(bound.sign, furthest))
                return replace(node, body=inside)
            case Cases((Branch(value, condition),)):
                return Cases((Branch(self.inside(value), condition),))
            case Cases((Branch(value, Node() as condition), Branch(tree.ZERO, other))) if _covers(condition, other):
                rest = tuple(link for link in _links_of(condition) if not self._takes(link))
                return Cases((Branch(self.inside(value), tree.Every(rest)),)) if rest else self.inside(value)
            case Cases((Branch(tree.ZERO, Node() as condition), Branch(value, other))) if _covers(condition, other):
                return self._opened(Cases((Branch(value, _opposite(condition)), Branch(tree.ZERO, None))))
        return node

    def _may_open(self, head: tree.Head) -> bool:
        """It has cases, and no letter of its own that the variable would capture."""
        body = self.definitions.defined[head].body
        has_cases = bool(self.definitions.find(Cases, body))
        return has_cases and self.variable.text not in self.definitions.names_of(body) - set(head.parameters)

    def _takes(self, link: Node) -> bool:
        if isinstance(link, Link) and link.sign in MIRRORED:
            for side, sign, place in (
                (link.left, link.sign, link.right),
                (link.right, MIRRORED[link.sign], link.left),
            ):
                if side == self.variable and side.text not in self.definitions.names_of(place):
                    self.bounds.append(SupportBound(sign, place))
                    return True
        return False


def _links_of(condition: Node) -> list[Node]:
    match condition:
        case tree.Every(parts):
            return [link for part in parts for link in _links_of(part)]
        case Link(left, "∈", tree.Interval(lower, upper, shape)):
            ends = (
                Link(lower, "≤" if shape[0] == "[" else "<", left),
                Link(left, "≤" if shape[1] == "]" else "<", upper),
            )
            return [link for link in ends if not link.has(tree.Infinity)]
    return [condition]


def _opposite(condition: Node) -> Node | None:
    match _links_of(condition):
        case [Link(left, sign, right)] if sign in NEGATED:
            return Link(left, NEGATED[sign], right)
    return None


def _covers(condition: Node, other: Node | None) -> bool:
    """The other case is all that the first leaves."""
    return other is None or _links_of(other) == [_opposite(condition)]
