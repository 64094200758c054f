"""A function that the page does not define may be any function, so each of its values is one more letter.

φ(x) becomes a letter, and φ(x_i) a member of a list. What holds for all values of those holds for every φ.
"""

import re

from msgspec.structs import replace

from mlesite.checker.bind.matrices import terms as t
from mlesite.checker.bind.matrices.letters import EACH
from mlesite.checker.bind.matrices.questions import Property
from mlesite.checker.bind.matrices.terms import at_zero, inner, is_number, replaced, scaled, shape_of, times, with_value
from mlesite.checker.parse.tree import ONE, ZERO, Add, Div, Link, Name, Node, minus, rewritten
from mlesite.checker.parse.unreadable import Unreadable


class Abstraction:
    """Gives one letter to all calls of a function at the same arguments."""

    def __init__(self) -> None:
        self.calls: dict[str, t.UndefinedCall] = {}  # by the name of the letter
        self._names: dict[Node, str] = {}
        self._bounds: dict[Property, None] = {}

    def of(self, link: Link) -> Link:
        return link.with_parts(self._of_a_side)

    @property
    def bounds(self) -> list[Property]:
        """That each density is positive, and each probability below 1 too."""
        return list(self._bounds)

    def _of_a_side(self, side: Node) -> Node:
        for call in side.find(t.UndefinedCall):
            if call.role == "probability" and not any(call in each.walk() for each in side.find(t.Rate)):
                self._bound(Link(self._with_letters(_by_the_product_rule(call)), "<", ONE))
        return self._with_letters(_with_the_chain_rule(rewritten(side, _by_the_product_rule)))

    def _bound(self, link: Link) -> None:
        """For every value of its index, if it has one."""
        match _indices_in(link):
            case []:
                self._bounds[Property(link)] = None
            case [unit]:
                each = t.Unit(Name("i#each"), unit.size)
                self._bounds[Property(with_value(link, min(unit.index.free), each.index), each)] = None

    def _with_letters(self, node: Node) -> Node:
        if not isinstance(node, t.UndefinedCall):
            return node.with_parts(self._with_letters) if node.has(t.UndefinedCall) else node
        units = _indices_in(node)
        key: Node = node
        for place, unit in enumerate(units):
            key = replaced(key, min(unit.index.free), Name(EACH * (place + 1)))
        if any("#" in name for name in key.free):
            raise Unreadable(f"{node.text} is not defined, so no best value or integral can be found", "Define it.")
        suffix = f"_{EACH * len(units)}" if units else ""
        name = self._names.setdefault(key, f"{{{node.text}}}" + "{}" * len(self._names) + suffix)
        self.calls[name] = node
        value = _letter(name, node, units)
        if node.role in ("density", "probability"):
            self._bound(Link(value, ">", ZERO))
        return value


def _indices_in(node: Node) -> list[t.Unit]:
    units = (it for it in node.find(t.Unit) if isinstance(it.index, Name) and it.index.text in node.free)
    return list({unit.index: unit for unit in units}.values())


def _by_the_product_rule(node: Node) -> Node:
    """p(x ∣ y) is p(x, y) / p(y), and p(y, x) is p(x, y). A q or a π may be a proposal or a policy, with no joint."""
    if not isinstance(node, t.UndefinedCall) or node.role not in ("density", "probability") or node.name[0] in "qπ":
        return node
    variables, outcomes = node.variables, re.split("[∣;]", node.frame)[0].split(",")
    given = variables[len(outcomes) :]
    values, rest = {}, node.arguments
    for name in variables:  # Y = y has two arguments
        count = 1 + name.count("=")
        values[name], rest = rest[:count], rest[count:]
    if len(values) < len(variables) or not all(variables):
        return node

    def joint(names: list[str]) -> Node:
        arguments = (*(each for name in sorted(names) for each in values[name]), *rest)
        return replace(node, frame=",".join(sorted(names)), arguments=arguments, role="density")

    return Div(joint(variables), joint(given)) if given else joint(variables)


def _letter(name: str, call: t.UndefinedCall, units: list[t.Unit]) -> Node:
    rows, columns = shape_of(call)
    match units:
        case []:
            return Name(name) if is_number(call) else t.Matrix(name, rows, columns)
        case [unit] if is_number(call):
            return inner(unit, t.Matrix(name, unit.size, ONE, is_a_list=True))
        case [unit] if columns == ONE:
            return times(t.Matrix(name, rows, unit.size, is_a_list=True), unit)
        case [unit]:
            return t.Matrix(name, rows, columns, member=unit, is_a_list=True)
        case [first, second] if is_number(call):
            return times(inner(first, t.Matrix(name, first.size, second.size, is_a_list=True)), second)
    raise Unreadable(f"{call.text} is not defined, and has too many indices", "Define it.")


def _with_the_chain_rule(node: Node) -> Node:
    """Under a derivative, each undefined function gives way to its tangent, which has the same slope there."""
    if not (node.has(t.Rate) and node.has(t.UndefinedCall)):
        return node
    node = node.with_parts(_with_the_chain_rule)
    return replace(node, body=_tangent(node.body, node.variable)) if isinstance(node, t.Rate) else node


def _tangent(node: Node, time: str) -> Node:
    if time not in node.free:
        return node
    if not isinstance(node, t.UndefinedCall):
        return node.with_parts(lambda part: _tangent(part, time))
    there = node.with_parts(lambda part: at_zero(part, time))
    terms: list[Node] = [there]
    for place, argument in enumerate(node.arguments):
        if time in argument.free:
            has_steps = node.role == "indicator" or not set(node.frame).isdisjoint("<≤>≥≠∈")
            if has_steps or shape_of(argument)[1] != ONE or node.columns != ONE:
                raise Unreadable(f"the checker cannot differentiate {node.text}, which is not defined", "Define it.")
            change, height = minus(_tangent(argument, time), there.arguments[place]), shape_of(argument)[0]
            slope = replace(there, name=f"{node.name}′{place}", columns=height, role="function")
            terms.append(scaled(change, slope) if height == ONE else times(slope, change))
    return Add(tuple(terms))
