"""What the letters of a figure stand for."""

from collections.abc import Mapping

import sympy
from msgspec import field
from msgspec.structs import replace
from sympy import Expr

from mlesite.checker.bind.figure import Stretch
from mlesite.checker.bind.premises import Given, Premises, Variable, implied, letter_of
from mlesite.checker.parse import tree
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Link, Node
from mlesite.checker.prove.models.plotting import FigureCompiler


class Letters(Frozen):
    """Each letter that has a value or moves. What comes later takes the place of what came before."""

    page: Premises
    meanings: Mapping[Variable, Expr | Node] = field(default_factory=dict)
    known: Mapping[Variable, Link] = field(default_factory=dict)  # of each, for the prover

    def fixing(self, values: Mapping[Variable, Node]) -> "Letters":
        known = {letter: Link(letter, "=", value) for letter, value in values.items()}
        return replace(self, meanings={**self.meanings, **values}, known={**self.known, **known})

    def moving(self, stretch: Stretch, leaf: str, whole: bool = False) -> "Letters":
        letter, lower, upper = stretch
        members = tree.Integers(lower, upper) if whole else tree.Interval(lower, upper)
        meanings = {**self.meanings, letter: sympy.Symbol(leaf, real=True)}
        return replace(self, meanings=meanings, known={**self.known, letter: Link(letter, "∈", members)})

    def is_whole(self, node: Node) -> bool:
        if isinstance(node, tree.Name) and node in self.known:
            link = self.known[node]
            return isinstance(link.right, tree.Integers) or (link.right.free == set() and self.is_whole(link.right))
        return (number := tree.literal(node)) is not None and number.denominator == 1

    def compiler(self) -> FigureCompiler:
        """What the page says of a letter gives way to what the figure says."""
        taken = set(map(letter_of, self.meanings))

        def stays(given: Given) -> bool:
            return given.origin == "law" or taken.isdisjoint(self.page.letters_of(given.link))

        givens = (*filter(stays, self.page.givens), *map(implied, self.known.values()))
        definitions = tuple(each for each in self.page.definitions if each.head not in map(tree.Head, taken))
        return FigureCompiler(replace(self.page, definitions=definitions, givens=givens), self.meanings)
