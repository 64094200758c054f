"""Sums over an index, and means. Both are linear, so whatever does not vary is taken out of them.

What is left of a term is a weight that varies, and up to two columns that do. Σ g(i) (wᵀx_i) x_i, where x_i is X e_i,
becomes X D Xᵀ w, with D the diagonal matrix of the g(i). E[(aᵀx) x] becomes (Cov(x) + E[x] E[x]ᵀ) a.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count

import sympy
from sympy import Expr, S, Symbol

from mlesite.checker.bind.matrices import terms as t
from mlesite.checker.bind.matrices.terms import inner, outer, replaced, scaled, times
from mlesite.checker.parse.tree import ONE, Mul, Name, Node
from mlesite.checker.prove.matrices.words import Polynomial, Ring, Word, WordLetter, added, turned
from mlesite.checker.prove.signs.algebra import factored, factors

_MEAN_WEIGHT = 20  # so that a given Cov(x) = C replaces the covariance, and not C


def index_for(size: Node, taken: frozenset[str]) -> str:
    """The first index for this size that is not taken. Equal sums then have equal trees."""
    return next(name for depth in count() if (name := f"i#{size!r}#{depth}") not in taken)


class Average(ABC):
    def __init__(self, ring: Ring) -> None:
        self.ring = ring

    @abstractmethod
    def varies(self, node: Node) -> bool: ...

    @abstractmethod
    def of_columns(self, weight: Expr, columns: list[WordLetter]) -> Polynomial:
        """The average of the weight alone, times one column u, or times u vᵀ."""

    @abstractmethod
    def opaque(self, body: Node, is_symmetric: bool = False) -> Polynomial:
        """The average of a tree, as a letter of its own."""

    @abstractmethod
    def special(self, word: Word, varying: Expr) -> Polynomial | None:
        """The average of a term that has a rule of its own."""

    def of(self, polynomial: Polynomial) -> Polynomial:
        terms = (
            (constant, word, varying) for word, each in polynomial.items() for constant, varying in self.apart(each)
        )
        return added([(constant, self.of_term(word, varying)) for constant, word, varying in terms])

    def as_letter(self, weight: Expr, columns: list[WordLetter]) -> Polynomial:
        if columns[1:] and columns[0].serial > columns[1].serial:
            return self.ring.transpose(self.as_letter(weight, columns[::-1]))
        number, nodes = self.ring.tree_of_number(weight), [each.node for each in columns]
        body = outer(*nodes) if nodes[1:] else nodes[0] if nodes else number
        return self.opaque(
            scaled(number, body) if nodes and weight != 1 else body, len(nodes) == 2 and nodes[0] == nodes[1]
        )

    def of_term(self, word: Word, varying: Expr) -> Polynomial:
        ring = self.ring
        if (found := self.special(word, varying)) is not None:
            return found
        places = [place for place, each in enumerate(word) if self.varies(each.node)]
        if any(ONE not in (word[place].rows, word[place].columns) for place in places):
            middle = times(*(each.node for each in word[places[0] : places[-1] + 1]))
            whole = self.opaque(middle if varying == 1 else scaled(ring.tree_of_number(varying), middle))
            return ring.product({word[: places[0]]: S.One}, whole, {word[places[-1] + 1 :]: S.One})
        weight, chains = self.chains_in(varying, len(places))
        cut = next((place for place, each in enumerate(word) if each.rows == ONE), len(word))
        column, row = word[:cut], word[cut:]
        # Each end is a word that finishes with a column that varies.
        first = [column] if cut - 1 in places else []
        last = [turned(row)] if cut in places else []
        if len(chains) == 1 and self.varies(chains[0][0].node) and self.varies(chains[0][-1].node):
            [chain] = chains
            core = ring.product(self.of_columns(weight, [chain[-1], chain[0].transposed]), {chain[:-1][1:]: S.One})
            return added([(ring.trace(core, chain[-1].rows), {word: S.One})])
        ends = [*first, *(each if self.varies(each[-1].node) else turned(each) for each in chains), *last]
        core = self.of_columns(weight, [end[-1] for end in ends])
        core = ring.product({ends[0][:-1]: S.One}, core) if ends else core
        core = ring.product(core, {turned(ends[1][:-1]): S.One}) if ends[1:] else core
        core = ring.transpose(core) if last and not ends[1:] else core
        return ring.product({() if first else column: S.One}, core, {() if last else row: S.One})

    def chains_in(self, varying: Expr, taken: int) -> tuple[Expr, list[Word]]:
        """The weight, and the factors such as wᵀx_i whose ends stay columns: with those `taken`, two at most."""
        found: list[tuple[Expr, Word]] = []
        for part in sympy.Mul.make_args(varying):
            base, power = part.as_base_exp()
            chain = self.ring.chains.get(base, ())
            if chain and power.is_Integer and power > 0 and not any(self.varies(each.node) for each in chain[1:-1]):
                found += [(base, chain)] * int(power)

        def weight() -> Expr:
            return varying / sympy.Mul(*(symbol for symbol, _ in found))

        def ends() -> int:
            return taken + sum(self.varies(each.node) for _, chain in found for each in (chain[0], chain[-1]))

        def units(chain: Word, varies: bool) -> bool:
            return any(
                isinstance(it.node, t.Unit) and self.varies(it.node) == varies
                for it in (chain[0].transposed, chain[-1])
            )

        if weight() != 1 or ends() > 2:  # an entry y_i is as much a weight as any other number
            found = [each for each in found if len(each[1]) > 2 or not units(each[1], varies=True)]
        if ends() > 2:  # the direction of a gradient must stay in sight
            found = [each for each in found if units(each[1], varies=False)]
        if ends() > 2:
            found = []
        return weight(), [chain for _, chain in found]

    def apart(self, value: Expr) -> Iterator[tuple[Expr, Expr]]:
        """As a sum of constants times parts that vary. A fraction is divided out, so that 1 − σ and σ share a part."""
        moving = {symbol for symbol in value.free_symbols if self.varies(self.ring.nodes[symbol])}
        if not moving:
            yield value, S.One
            return
        masks: dict[Expr, Symbol] = {}
        masked = _masked(self.ring.expanded(value), masks)
        originals = {symbol: original for original, symbol in masks.items()}
        moving |= {symbol for symbol, original in originals.items() if original.free_symbols & moving}
        symbols = sorted(
            masked.free_symbols, key=lambda it: (it not in moving, sympy.default_sort_key(originals.get(it, it)))
        )
        for top, bottom in _divided_out(masked, moving, symbols):
            for term in sympy.Add.make_args(sympy.expand(top)):
                constant, varying = (term / bottom).as_independent(*moving, as_Add=False)
                yield constant.xreplace(originals), varying.xreplace(originals)


def _masked(value: Expr, masks: dict[Expr, Symbol]) -> Expr:
    """A rational function, with a symbol for each other part. exp(−2t) is the power −2 of that for exp(t)."""
    if value.is_Rational or value.is_Symbol:
        return value
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return value.func(*(_masked(part, masks) for part in value.args))
    multiple, rest = value.args[0].as_coeff_Mul() if isinstance(value, sympy.exp) else (S.Half, value)
    original, power = (sympy.exp(rest), multiple) if multiple.is_Integer else (value, S.One)
    return masks.setdefault(original, Symbol(f"mask{len(masks)}")) ** power


def _divided_out(value: Expr, moving: set[Symbol], symbols: list[Symbol]) -> Iterator[tuple[Expr, Expr]]:
    """Fractions that add up to it: x²/(1 + x) gives 1/(1 + x) and (x − 1)/1."""
    if not any(power.exp < 0 and power.base.free_symbols & moving for power in value.atoms(sympy.Pow)):
        yield value, S.One
        return
    top, bottom = factored(value).as_numer_denom()
    divisor, power = next(
        ((base, n) for base, n in factors(bottom) if base.is_Add and base.free_symbols & moving), (1, 0)
    )
    for _ in range(power):
        quotients, remainder = sympy.reduced(sympy.expand(top), [divisor], *symbols, domain=sympy.QQ)
        yield remainder, bottom
        top, bottom = quotients[0] if quotients else S.Zero, bottom / divisor
    yield top, bottom


class SumOver(Average):
    def __init__(self, ring: Ring, index: str, size: Node) -> None:
        super().__init__(ring)
        self.index, self.size, self.unit = index, size, t.Unit(Name(index), size)

    def varies(self, node: Node) -> bool:
        return self.index in node.free

    def special(self, word: Word, varying: Expr) -> Polynomial | None:
        """A factor e_iᵀe_k leaves only the term at k."""
        for part in sympy.Mul.make_args(varying):
            base, power = part.as_base_exp()
            chain = self.ring.chains.get(base, ())
            units = [chain[0].transposed.node, chain[1].node] if len(chain) == 2 and power.is_positive else []
            if self.unit in units and isinstance(other := units[1 - units.index(self.unit)], t.Unit):
                number = self.ring.again(replaced(self.ring.tree_of_number(varying), self.index, other.index))
                letters = (self.ring.again(replaced(each.node, self.index, other.index)) for each in word)
                return self.ring.product(number, *letters)
        return None

    def of_columns(self, weight: Expr, columns: list[WordLetter]) -> Polynomial:
        if any(each.node != self.unit for each in columns):
            return self.as_letter(weight, columns)
        ring, ones = self.ring, self.ring.factor(t.Ones(self.size))
        diagonal: Polynomial = {(): S.One}
        if weight != 1:
            entry = ring.tree_of_number(weight)
            node = t.IndexSum(self.index, scaled(entry, outer(self.unit, self.unit)), self.size)
            if self.index == index_for(self.size, node.free):
                ring.factor(node, is_symmetric=True).entry = self.index, entry
            diagonal = self.opaque(node.body)
        before, after = () if columns else (ones.transposed,), () if columns[1:] else (ones,)
        return ring.product({before: S.One}, diagonal, {after: S.One})

    def opaque(self, body: Node, is_symmetric: bool = False) -> Polynomial:
        node = t.IndexSum(self.index, body, self.size)
        return (
            self.ring.letter(node, is_symmetric)
            if self.index == index_for(self.size, node.free)
            else self.ring.again(node)
        )


def with_diagonal(ring: Ring, first: WordLetter, second: WordLetter) -> Polynomial | None:
    """A diagonal matrix takes in a neighbour that is diagonal, or is a column, so that Σ w_i y_i x_i has one form."""
    if not first.entry:
        found = with_diagonal(ring, second, first.transposed)
        return None if found is None else ring.transpose(found)
    index, entry = first.entry
    name = index_for(first.rows, first.node.free | second.node.free)
    unit, entry = t.Unit(Name(name), first.rows), replaced(entry, index, Name(name))
    if second.entry:
        other = replaced(second.entry[1], second.entry[0], Name(name))
        return ring.again(t.IndexSum(name, Mul((entry, other, outer(unit, unit))), first.rows))
    is_an_entry = (
        isinstance(entry, t.Product) and len(entry.factors) == 2 and sum(name in it.free for it in entry.factors) == 1
    )
    if second.columns != ONE or (
        isinstance(second.node, t.Ones) and not (is_an_entry and unit in entry.walk() and not entry.has(t.IndexSum))
    ):
        return None
    return ring.again(t.IndexSum(name, Mul((entry, inner(unit, second.node), unit)), first.rows))


class MeanOver(Average):
    def __init__(self, ring: Ring, random: frozenset[str], samples: frozenset[str]) -> None:
        super().__init__(ring)
        self.random, self.samples, self._opened = random, samples, count()

    def varies(self, node: Node) -> bool:
        if node.free.isdisjoint(self.random) or isinstance(node, t.MeanOf | t.Covariance):
            return False
        return isinstance(node, Name | t.Matrix) or any(map(self.varies, node.parts))

    def special(self, word: Word, varying: Expr) -> Polynomial | None:
        """The mean of a sum is the sum of the means."""
        numbers: list[Node] = []
        for part in sympy.Mul.make_args(varying):
            base, power = part.as_base_exp()
            is_repeated = power.is_Integer and power > 0
            numbers += (
                [self.ring.tree_of_number(base)] * int(power) if is_repeated else [self.ring.tree_of_number(part)]
            )
        term = Mul((*numbers, *([times(*(each.node for each in word))] if word else [])))
        if not (opened := self.with_one_sum_opened(term, f"i#mean#{next(self._opened)}")):
            return None
        return self.ring.again(t.IndexSum(opened.variable, t.MeanOf(opened.body), opened.size))

    def with_one_sum_opened(self, node: Node, index: str) -> t.IndexSum | None:
        """The same value, with the sign of a random sum that is one of its factors moved to the front."""
        if isinstance(node, t.IndexSum) and self.varies(node):
            return t.IndexSum(index, replaced(node.body, node.variable, Name(index)), node.size)
        for place, part in enumerate(node.parts if isinstance(node, Mul | t.Product | t.Trace | t.Transposed) else ()):
            if opened := self.with_one_sum_opened(part, index):
                parts = iter((*node.parts[:place], opened.body, *node.parts[place + 1 :]))
                return t.IndexSum(index, node.with_parts(lambda _: next(parts)), opened.size)  # noqa: B023
        return None

    def of_columns(self, weight: Expr, columns: list[WordLetter]) -> Polynomial:
        if weight == 1 and not columns:
            return {(): S.One}
        if weight != 1 or len(columns) == 1:
            return self.as_letter(weight, columns)
        ring, means = self.ring, [self.opaque(each.node) for each in columns]
        return added([(S.One, self.covariance(*columns)), (S.One, ring.product(means[0], ring.transpose(means[1])))])

    def covariance(self, first: WordLetter, second: WordLetter) -> Polynomial:
        one, other = first.node, second.node
        if (
            isinstance(one, t.Matrix)
            and isinstance(other, t.Matrix)
            and one != other
            and one.name == other.name in self.samples
        ):
            assert one.member and other.member
            return added([(self.ring.number(inner(one.member, other.member)), self.covariance(first, first))])
        if first.serial > second.serial:
            return self.ring.transpose(self.covariance(second, first))
        return self.ring.letter(t.Covariance(one, other), first is second, _MEAN_WEIGHT)

    def opaque(self, body: Node, is_symmetric: bool = False) -> Polynomial:
        return self.ring.letter(t.MeanOf(body), is_symmetric, _MEAN_WEIGHT)
