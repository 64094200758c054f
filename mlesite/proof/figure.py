"""What the letters of a figure stand for, and its formulas as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import sympy
from sympy import Expr

from mlesite.notation import tree
from mlesite.notation.figure import Stretch
from mlesite.notation.premises import Given, Premises, Variable, implied, letter_of
from mlesite.notation.tree import Link, Node
from mlesite.proof.expressions import Writer
from mlesite.proof.plotting import NO_VALUE, HasSign, Least, Plotter, Where
from mlesite.values.likelihood import Expression

_OPERATORS = {
    **{Where: "if", HasSign: "is", Least: "min", sympy.Min: "min", sympy.Max: "max", sympy.sign: "sign"},
    **{sympy.sin: "sin", sympy.cos: "cos", sympy.atan: "atan", sympy.erf: "erf"},
}
_GATHERERS = {sympy.Sum: "sum", sympy.Integral: "integral"}
_LONGEST_EXACT = 10**15


@dataclass(frozen=True)
class Letters:
    """Each letter that has a value or moves. What comes later takes the place of what came before."""

    page: Premises
    meanings: Mapping[Variable, Expr | Node] = field(default_factory=dict)
    known: Mapping[Variable, Link] = field(default_factory=dict)  # of each, for the prover

    def fixing(self, values: Mapping[Variable, Node]) -> "Letters":
        known = {letter: Link(letter, "=", value) for letter, value in values.items()}
        return replace(self, meanings={**self.meanings, **values}, known={**self.known, **known})

    def moving(self, stretch: Stretch, leaf: str, whole: bool = False) -> "Letters":
        letter, lower, upper = stretch
        members = tree.Wholes(lower, upper) if whole else tree.Interval(lower, upper)
        meanings = {**self.meanings, letter: sympy.Symbol(leaf, real=True)}
        return replace(self, meanings=meanings, known={**self.known, letter: Link(letter, "∈", members)})

    def is_whole(self, node: Node) -> bool:
        if isinstance(node, tree.Name) and node in self.known:
            link = self.known[node]
            return isinstance(link.right, tree.Wholes) or (link.right.free == set() and self.is_whole(link.right))
        return (number := tree.literal(node)) is not None and number.denominator == 1

    def plotter(self) -> Plotter:
        """What the page says of a letter gives way to what the figure says."""
        taken = set(map(letter_of, self.meanings))

        def stays(given: Given) -> bool:
            return given.origin == "law" or taken.isdisjoint(self.page.letters_of(given.link))

        givens = (*filter(stays, self.page.givens), *map(implied, self.known.values()))
        definitions = tuple(each for each in self.page.definitions if each.head not in map(tree.Head, taken))
        return Plotter(replace(self.page, definitions=definitions, givens=givens), self.meanings)


class FigureWriter(Writer):
    """It also collects the sums and integrals that need not be worked out afresh along a curve."""

    def __init__(self) -> None:
        undefined = dict.fromkeys((NO_VALUE, sympy.nan, sympy.zoo, sympy.I), "nan")
        super().__init__(undefined | {sympy.oo: "inf", -sympy.oo: "-inf"})
        self.statistics: list[Expression] = []
        self.collects = False  # until the sliders, which the statistics depend on, are written

    def write(self, value: Expr) -> Expression:
        if value.is_Dummy:
            return self.leaves.setdefault(value, f"v{len(self.leaves)}")
        if value.is_Symbol and value != NO_VALUE:
            return str(value.name)
        if value.is_Rational and max(abs(value.p), value.q) > _LONGEST_EXACT:
            return self._long(value)
        if value.func in _OPERATORS:
            return [_OPERATORS[value.func], *map(self.write, value.args)]
        if value.func in _GATHERERS:
            return self._gathered(value)
        if isinstance(value, sympy.gamma):
            return ["!", self.write(value.args[0] - 1)]
        if isinstance(value, sympy.erfinv) and value.is_number:
            return str(value.evalf(17))
        return super().write(value)

    def _long(self, value: Expr) -> Expression:
        """A power of ten is kept apart, since it may be beyond the reach of a float."""
        digits, _, exponent = str(value.evalf(17)).partition("e")
        return ["*", digits, ["^", "10", str(int(exponent))]] if exponent else digits

    def _gathered(self, value: Expr) -> Expression:
        written = self.write(value.function)
        for limits in value.limits:
            written = [_GATHERERS[value.func], *map(self.write, limits), written]
        free = value.free_symbols - {NO_VALUE}
        if not (self.collects and all(symbol.name.startswith("p") for symbol in free)):
            return written
        if written not in self.statistics:
            self.statistics.append(written)
        return f"s{self.statistics.index(written)}"
