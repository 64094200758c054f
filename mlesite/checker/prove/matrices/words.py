"""Sums of words in letters that do not commute, with numbers for coefficients, rewritten by true equations.

Every rule is an equation that the givens imply, so a sum that is rewritten to nothing is 0 at every size. A rule that
is left out, or a completion that stops early, only makes proof harder.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from operator import mul
from typing import Literal

import sympy
from sympy import Expr, S, Symbol

from mlesite.checker.bind.matrices import terms as t
from mlesite.checker.bind.matrices.terms import scaled, shape_of, times, whole
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import ONE, Node
from mlesite.checker.prove.matrices.outcomes import Unshown
from mlesite.checker.prove.signs.algebra import factored, is_zero
from mlesite.checker.prove.signs.facts import NONZERO, Signs
from mlesite.checker.prove.signs.symbols import Auxiliary

MAX_TERMS, _MOST_REWRITES = 2000, 60_000
_MOST_RULES, _LONGEST_OVERLAP, _ROUNDS = 80, 10, 4
FUNCTION_NAMES = {
    sympy.exp: "exp",
    sympy.log: "log",
    sympy.Abs: "abs",
    sympy.sin: "sin",
    sympy.cos: "cos",
    sympy.factorial: "factorial",
    sympy.gamma: "gamma",
}


@dataclass(eq=False)
class WordLetter:
    """One letter of a word. It is never 1 × 1."""

    node: Node
    rows: Node
    columns: Node
    weight: int  # a rule replaces heavy letters by light ones
    serial: int
    transposed: "WordLetter" = field(init=False)
    entry: tuple[str, Node] | None = None  # of a diagonal matrix: an index, and the entry there


Word = tuple[WordLetter, ...]  # the empty one is I, or the number 1
Polynomial = dict[Word, Expr]


def order(word: Word) -> tuple[int, int, list[int]]:
    return sum(each.weight for each in word), len(word), [each.serial for each in word]


def turned(word: Word) -> Word:
    return tuple(each.transposed for each in reversed(word))


def added(terms: Iterable[tuple[Expr, Polynomial]]) -> Polynomial:
    """The sum of some multiples."""
    parts: dict[Word, list[Expr]] = {}
    for multiple, polynomial in terms:
        for word, coefficient in polynomial.items():
            parts.setdefault(word, []).append(coefficient if multiple is S.One else multiple * coefficient)
    if len(parts) > MAX_TERMS:
        raise Unshown("smaller")
    sums = ((word, each[0] if len(each) == 1 else sympy.Add(*each)) for word, each in parts.items())
    return {word: total for word, total in sums if total != 0}


def cleaned(polynomial: Polynomial) -> Polynomial:
    """Without the words whose coefficients cancel."""
    return {word: each for word, each in polynomial.items() if each.is_Atom or not is_zero(each)}


class Ring(ABC):
    """The letters, the numbers made from them, and the rules of one proof.

    A row times a column is taken out of its word as a number, so x xᵀ y and (yᵀx) x have one form.
    """

    def __init__(self) -> None:
        self.mode: Literal["proving", "assuming", "trusting"] = "proving"  # what to do about a part's having a value
        self.nodes: dict[Symbol, Node] = {}
        self.chains: dict[Symbol, Word] = {}  # the numbers that are a row, some matrices and a column
        self.values: dict[Symbol, Expr] = {}  # those that a given fixes
        self.rules: dict[Word, Polynomial] = {}
        self.whole: set[Node] = set()
        self.changes = 0
        self._factors: dict[Node, WordLetter] = {}
        self._symbols: dict[Node, Symbol] = {}
        self._reduced: dict[Word, Polynomial] = {}
        self._visiting: set[Word] = set()
        self._overlapped: set[tuple[Word, Word]] = set()
        self._rewrites = 0

    @abstractmethod
    def polynomial(self, node: Node) -> Polynomial:
        """The normal form of a tree that is not split into blocks."""

    @abstractmethod
    def signs(self, value: Expr) -> Signs: ...

    @abstractmethod
    def merged(self, first: WordLetter, second: WordLetter) -> Polynomial | None:
        """The product of two neighbours, if it has a simpler form."""

    @abstractmethod
    def expanded(self, value: Expr) -> Expr:
        """With its logarithms and exponentials split as far as the signs allow."""

    def number(self, node: Node) -> Expr:
        return self.polynomial(node).get((), S.Zero)

    @contextmanager
    def in_mode(self, mode: Literal["assuming", "trusting"]) -> Iterator[None]:
        outside, self.mode = self.mode, mode
        try:
            yield
        finally:
            self.mode = outside

    def again(self, node: Node) -> Polynomial:
        """The normal form of a tree that is made from parts known to have values."""
        with self.in_mode("trusting"):
            return self.polynomial(node)

    def forget(self) -> None:
        """After a new rule, under which what was worked out may be simpler."""
        self._reduced.clear()
        self.changes += 1

    def factor(self, node: Node, is_symmetric: bool = False, weight: int = 1) -> WordLetter:
        if node not in self._factors:
            (rows, columns), serial = shape_of(node), 2 * len(self._factors)
            weight -= ONE in (rows, columns)
            own = self._factors[node] = WordLetter(node, rows, columns, weight, serial)
            own.transposed = own if is_symmetric else WordLetter(t.Transposed(node), columns, rows, weight, serial + 1)
            own.transposed.transposed = own
        return self._factors[node]

    def symbol(self, node: Node) -> Symbol:
        if node not in self._symbols:
            self._symbols[node] = made = Auxiliary.labelled(
                "matrix", f"{len(self._symbols):04}", whole=node in self.whole
            )
            self.nodes[made] = node
        return self._symbols[node]

    def atom(self, node: Node) -> Expr:
        """A number that has no simpler form."""
        return self.values.get(symbol := self.symbol(node), symbol)

    def letter(self, node: Node, is_symmetric: bool = False, weight: int = 1) -> Polynomial:
        if shape_of(node) == (ONE, ONE):
            return {(): self.atom(node)}
        return self.reduced((self.factor(node, is_symmetric, weight),))

    # Rewriting

    def product(self, *polynomials: Polynomial) -> Polynomial:
        left = polynomials[0]
        for right in polynomials[1:]:
            left = added((a * b, self.reduced(u + v)) for u, a in left.items() for v, b in right.items())
        return left

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        return added((each, self.reduced(word)) for word, each in polynomial.items())

    def transpose(self, polynomial: Polynomial) -> Polynomial:
        return added((each, self.reduced(turned(word))) for word, each in polynomial.items())

    def reduced(self, word: Word) -> Polynomial:
        if (found := self._reduced.get(word)) is None:
            self._rewrites += 1
            if self._rewrites > _MOST_REWRITES:
                raise Unshown("smaller")
            step = self._step(word)
            found = self._reduced[word] = self._without_numbers(word) if step is None else self.reduce(step)
        return found

    def _step(self, word: Word) -> Polynomial | None:
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                found = self.rules.get(word[start:end])
                if found is None and end == start + 2 and (word[start].entry or word[start + 1].entry):
                    found = self.merged(word[start], word[start + 1])
                if found is not None:
                    return {word[:start] + middle + word[end:]: each for middle, each in found.items()}
        return None

    def _without_numbers(self, word: Word) -> Polynomial:
        start = next((place for place, each in enumerate(word) if each.rows == ONE), len(word))
        end = next((place + 1 for place in range(start, len(word)) if word[place].columns == ONE), None)
        if end is None:
            return {word: S.One}
        return added([(self._cycle(word[start:end]), self.reduced(word[:start] + word[end:]))])

    def trace(self, polynomial: Polynomial, size: Node) -> Expr:
        return sympy.Add(*(each * self._trace(word, size) for word, each in polynomial.items()))

    def _trace(self, word: Word, size: Node) -> Expr:
        if not word:
            return self.number(size)
        if len(word) == 1 and word[0].entry:
            ones = self.factor(t.Ones(size))
            word = (ones.transposed, *word, ones)
        start = next((place for place, each in enumerate(word) if each.rows == ONE), None)
        return self._cycle(word) if start is None else self.reduced(word[start:] + word[:start]).get((), S.Zero)

    def _cycle(self, word: Word) -> Expr:
        """The trace of a word, which stays the same when the word is rotated or transposed."""
        is_a_chain = word[0].rows == ONE
        is_a_pair = is_a_chain and len(word) == 2
        if is_a_pair and (known := self._of_constant_columns(word[0].transposed.node, word[1].node)) is not None:
            return known
        starts = range(1 if is_a_chain else len(word))
        forms = sorted((each[at:] + each[:at] for each in (word, turned(word)) for at in starts), key=order)
        node = times(*(each.node for each in forms[0]))
        node = node if is_a_chain else t.Trace(node)
        if forms[0] not in self._visiting:
            self._visiting.add(forms[0])
            try:
                for form in forms:
                    if (step := self._step(form)) is not None:
                        found = self.trace(self.reduce(step), form[0].rows)
                        return S.Zero if -found == self._symbols.get(node) else found  # it is its own negative
            finally:
                self._visiting.remove(forms[0])
        if is_a_chain:
            self.chains[self.symbol(node)] = forms[0]
        return self.atom(node)

    def _of_constant_columns(self, first: Node, second: Node) -> Expr | None:
        match first, second:
            case t.Ones(size), t.Ones():
                return self.number(size)
            case t.Observed(one), t.Observed(other):
                return sympy.Rational(sum(map(mul, one.numbers, other.numbers)))
            case (t.Observed(column), t.Ones()) | (t.Ones(), t.Observed(column)):
                return sympy.Rational(sum(column.numbers))
            case (t.Observed(column), t.Unit(index)) | (t.Unit(index), t.Observed(column)) if place := whole(index):
                return sympy.Rational(column.numbers[place - 1]) if place <= len(column.numbers) else None
            case (t.Ones(), t.Unit()) | (t.Unit(), t.Ones()):
                return S.One
            case t.Unit(one), t.Unit(other) if one == other or (whole(one) and whole(other)):
                return S.One if one == other else S.Zero
        return None

    # Rules

    def equate(self, *polynomials: Polynomial) -> None:
        """Takes each to be 0, and its transpose too."""
        self._absorb([it for each in polynomials for it in (each, {turned(word): c for word, c in each.items()})])

    def _absorb(self, waiting: list[Polynomial]) -> None:
        while waiting and len(self.rules) < _MOST_RULES:
            polynomial = cleaned(self.reduce(waiting.pop(0)))
            head = max(polynomial, key=order, default=())
            if not head or not self.signs(lead := polynomial.pop(head)) <= NONZERO:
                continue
            for old in [each for each in self.rules if _places(head, each)]:
                waiting.append(added([(S.NegativeOne, self.rules.pop(old)), (S.One, {old: S.One})]))
            self.rules[head] = {word: -each / lead for word, each in polynomial.items()}
            if len(head) == 1 and self.rules[head] == {turned(head): S.One}:
                head[0].transposed.transposed = head[0].transposed  # so that a trace has one form
            self.forget()

    def complete(self) -> None:
        """Where two rules apply to one word, their two results are equal, which is a new rule."""
        for _ in range(_ROUNDS):
            pairs = [(one, other) for one in self.rules for other in self.rules if (one, other) not in self._overlapped]
            self._overlapped.update(pairs)
            found = []
            for one, other in sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1])):
                for shared in range(1, min(len(one), len(other))):
                    if one[-shared:] == other[:shared] and len(one) + len(other) - shared <= _LONGEST_OVERLAP:
                        left = {word + other[shared:]: each for word, each in self.rules[one].items()}
                        right = {one[:-shared] + word: each for word, each in self.rules[other].items()}
                        found.append(added([(S.One, left), (S.NegativeOne, right)]))
            self._absorb(found)

    def ratio(self, polynomial: Polynomial, other: Polynomial) -> Expr | None:
        """The number c, known not to be 0, for which the first is c times the other."""
        polynomial, other = cleaned(polynomial), cleaned(other)
        if not other or polynomial.keys() != other.keys():
            return None
        word = max(other, key=order)
        found = factored(polynomial[word] / other[word])
        is_common = all(is_zero(each - found * other[word]) for word, each in polynomial.items())
        return found if is_common and all(self.signs(part) <= NONZERO for part in found.as_numer_denom()) else None

    # Back to trees

    def tree_of(self, polynomial: Polynomial, shape: tuple[Node, Node]) -> Node:
        terms = []
        for word in sorted(polynomial, key=lambda each: order(each)[1:]):
            number = self.tree_of_number(polynomial[word])
            node = times(*(each.node for each in word)) if word else t.Identity(shape[0])
            terms.append(number if shape == (ONE, ONE) else node if number == ONE else scaled(number, node))
        return tree.sum_of(tuple(terms)) if terms else t.Zeros(*shape)

    def tree_of_number(self, value: Expr) -> Node:
        parts = tuple(map(self.tree_of_number, value.args))
        if value.is_Rational:
            return tree.numeral(Fraction(value.p, value.q))
        if value.is_Symbol:
            return self.nodes[value]
        if value in (sympy.pi, sympy.E):
            return tree.Constant("π") if value == sympy.pi else tree.Apply("exp", (ONE,))
        if value.is_Add or value.is_Mul:
            return tree.Add(parts) if value.is_Add else tree.Mul(parts)
        if value.is_Pow:
            return tree.Power(*parts)
        if value.func in FUNCTION_NAMES:
            return tree.Apply(FUNCTION_NAMES[value.func], parts)
        raise Unshown("smaller")


def _places(part: Word, word: Word) -> list[int]:
    return [start for start in range(len(word) - len(part) + 1) if word[start : start + len(part)] == part]
