"""The formulas of a figure, read through the page's definitions."""

from typing import NamedTuple

from mlesite.checker.bind.blocks import Surroundings
from mlesite.checker.bind.premises import Variable
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.mentions import is_claim
from mlesite.checker.parse.printed.layout import lines_of
from mlesite.checker.parse.printed.splitting import has_relation
from mlesite.checker.parse.syntax.statements import read_statement
from mlesite.checker.parse.tree import Element, Integers, Interval, Link, Name, Node, Tuple
from mlesite.checker.parse.unreadable import Unreadable


class Stretch(NamedTuple):
    letter: Variable
    lower: Node
    upper: Node


class FigureReader(Frozen):
    around: Surroundings

    def term(self, mathml: str) -> Node:
        if any(map(has_relation, lines_of(mathml))):
            raise Unreadable("this must be a value, with no = or < in it", r"Write it as in L(\theta).")
        return self.around.read_term(mathml)

    def letter(self, mathml: str) -> Variable:
        if not isinstance(node := self.term(mathml), Name | Element):
            raise Unreadable("this must be one letter", r"Write it as in \theta.")
        return node

    def pair(self, mathml: str) -> tuple[Node, ...]:
        node = self.term(mathml)
        if not isinstance(node, Tuple | Interval) or len(node.parts) != 2:
            raise Unreadable("a point has two coordinates", r"Write it as in (\theta, L(\theta)).")
        return node.parts

    def links(self, mathml: str, example: str) -> list[Link]:
        """The relations of a formula, which all hold."""
        lines = lines_of(mathml)
        if len(lines) == 1 and is_claim(mathml):
            statement = read_statement(lines[0], self.around.vocabulary_for(lines))
            if not statement.arrows:
                return [link for chain in statement.clauses[0] for link in chain]
        raise Unreadable("this must be a relation", f"Write it as in {example}.")

    def stretch(self, mathml: str) -> Stretch:
        example = r"\theta \in [0, 1]"
        if found := stretch_in(self.links(mathml, example)):
            return found
        raise Unreadable("this must be a letter with its two ends", f"Write it as in {example}.")

    def values(self, mathml: str) -> dict[Variable, Node]:
        links = self.links(mathml, "n = 5")
        if not all(map(_sets_a_letter, links)):
            raise Unreadable("a given of a figure sets a letter to a value", "Write it as in n = 5.")
        return _values_in(links)

    def page_values(self) -> dict[Variable, Node]:
        return _values_in([given.link for given in self.around.premises.givens if not given.index])


def _sets_a_letter(link: Link) -> bool:
    return link.sign == "=" and isinstance(link.left, Name | Element)


def _values_in(links: list[Link]) -> dict[Variable, Node]:
    return {link.left: link.right for link in links if link.sign == "=" and isinstance(link.left, Name | Element)}


def stretch_in(links: list[Link]) -> Stretch | None:
    match links:
        case [Link(Name() | Element() as letter, "∈", Interval(lower, upper) | Integers(lower, upper))]:
            return Stretch(letter, lower, upper)
    return None
