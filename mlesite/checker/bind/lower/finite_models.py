"""A link about densities, in a model whose variables take two values. A model refutes or vetoes, and never proves."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from random import Random

from msgspec.structs import replace

from mlesite.checker.bind.premises import Premises, with_trees
from mlesite.checker.bind.tasks import DensityEquation, DensityReading
from mlesite.checker.parse.chance_tree import Mass, Spelt, Total
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import (
    Add,
    Apply,
    Constant,
    Div,
    Element,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Unknown,
    literal,
    numeral,
)
from mlesite.checker.parse.writing import plain

MAX_VARIABLES = 6
_ALGEBRA = (Link, Number, Constant, Name, Element, Spelt, Add, Neg, Mul, Div, Power, Apply, Unknown, Mass, Total)

Values = Mapping[Node, Fraction]


class Instance(Frozen):
    """The link with numbers in place of its densities."""

    link: Link
    premises: Premises
    witness: tuple[tuple[Node, Node], ...]  # the values of its variables, and then the tables of its densities


class _Table:
    """A joint distribution, as the probability of each row of values."""

    def __init__(self, variables: Sequence[str], rows: Mapping[tuple[Fraction, ...], Fraction]) -> None:
        self.variables, self.rows = variables, rows

    def at(self, row: tuple[Fraction, ...]) -> dict[str, Fraction]:
        return dict(zip(self.variables, row, strict=True))

    def marginal(self, names: Sequence[str], at: Mapping[str, Fraction]) -> Fraction:
        places = [(self.variables.index(name), at[name]) for name in names]
        return Fraction(
            sum(weight for row, weight in self.rows.items() if all(row[place] == it for place, it in places))
        )

    def density(self, mass: Mass, at: Mapping[str, Fraction]) -> Fraction:
        return self.marginal(mass.variables, at) / self.marginal(mass.variables[mass.bar :], at)

    def shortfall(self, equation: DensityEquation, row: tuple[Fraction, ...]) -> Fraction:
        """The product of the factors, as a multiple of what they are given to equal."""
        assert isinstance(equation.left, Mass) and equation.factors
        at = self.at(row)
        return prod((self.density(each, at) for each in equation.factors), start=Fraction(1)) / self.density(
            equation.left, at
        )


def instances(reading: DensityReading, count: int, independent: bool = False) -> Iterator[Instance]:
    """In up to `count` models that meet the givens, the same ones every time. With `independent`, all variables are."""
    link = reading.link
    masses = [mass for tree in (link, *(each.left for each in reading.equations)) for mass in tree.find(Mass)]
    values = {value for mass in masses for value in mass.values}
    numbers = {number for value in values if (number := literal(value)) is not None}
    letters = sorted((value for value in values if literal(value) is None), key=plain)
    names = {name for mass in masses for name in mass.variables}
    is_algebra = all(isinstance(node, _ALGEBRA) for node in link.walk())
    are_letters = all(isinstance(each, Name | Element | Spelt) for each in letters)
    if not (reading.is_modelled and are_letters) or not is_algebra or len(names) > MAX_VARIABLES or len(numbers) > 2:
        return
    outcomes = sorted(numbers if len(numbers) == 2 else {0, 1} if 0 in numbers else {1, max(numbers | {2})} | numbers)
    for seed in range(count if len(outcomes) == 2 else 0):
        rng, domain = Random(seed), list(map(Fraction, outcomes))
        tables = {}
        for law in dict.fromkeys(mass.law for mass in masses):
            variables = sorted({name for mass in masses if mass.law == law for name in mass.variables})
            own = [each for each in reading.equations if isinstance(each.left, Mass) and each.left.law == law]
            tables[law] = _random_table(variables, domain, own, rng, independent)
        is_fixed = not any(part in letters for _, parameters in tables for each in parameters for part in each.walk())
        if is_fixed and all(tables.values()):
            at = {letter: rng.choice(domain) if seed else domain[0] for letter in letters}
            yield _instance(reading, {law: table for law, table in tables.items() if table}, domain, at)


def _random_table(
    variables: list[str], domain: list[Fraction], equations: list[DensityEquation], rng: Random, independent: bool
) -> _Table | None:
    rows = list(product(domain, repeat=len(variables)))
    own = [{value: rng.randint(1, 4) for value in domain} for _ in variables]
    weights = [prod(map(dict.__getitem__, own, row)) if independent else rng.randint(1, 5) for row in rows]
    table = _Table(variables, {row: Fraction(weight, sum(weights)) for row, weight in zip(rows, weights, strict=True)})
    for equation in equations:
        table = _Table(variables, {row: table.rows[row] * table.shortfall(equation, row) for row in rows})
    is_met = all(table.shortfall(equation, row) == 1 for equation in equations for row in rows)
    return table if is_met and sum(table.rows.values()) == 1 else None


def _instance(
    reading: DensityReading, tables: Mapping[tuple[str, tuple[Node, ...]], _Table], domain: list[Fraction], at: Values
) -> Instance:
    used: dict[Node, Node] = {}

    def written(node: Node, bound: Values) -> Node:
        if node in bound:
            return numeral(bound[node])
        if node in at:
            return used.setdefault(node, numeral(at[node]))
        if isinstance(node, Total):
            return Add(tuple(written(node.body, {**bound, node.over: value}) for value in domain))
        if isinstance(node, Mass):
            values = (literal(written(value, bound)) or Fraction(0) for value in node.values)
            return numeral(tables[node.law].density(node, dict(zip(node.variables, values, strict=True))))
        return node.with_parts(lambda part: written(part, bound))

    link = reading.link
    if link.sign == "∝":  # the ratio of the sides is the same at two values
        one, other = (dict.fromkeys(reading.varying, value) for value in domain)
        sides = (
            Mul((written(link.left, first), written(link.right, second)))
            for first, second in ((one, other), (other, one))
        )
        link = Link(next(sides), "=", next(sides), link.relation)
    else:
        link = link.with_parts(lambda side: written(side, {}))
    witness = list(used.items())
    givens = []
    for given in reading.plain.givens:  # one on f(x) is for every x
        summed = [each.over for each in reading.link.find(Total) if given.link.has(Unknown)]
        for bound in (dict.fromkeys(summed, value) for value in domain):
            givens.append(with_trees(given, partial(written, bound=bound)))
    for (letter, parameters), table in tables.items():
        for row, weight in table.rows.items():
            entry = Mass(letter, tuple(table.variables), tuple(map(numeral, row)), len(row), parameters)
            witness.append((entry, numeral(weight)))
    return Instance(link, replace(reading.plain, givens=tuple(dict.fromkeys(givens))), tuple(witness))
