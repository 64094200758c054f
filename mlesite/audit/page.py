"""The formulas round the one that is audited, and what their equations could be doing in one of its links."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from mlesite.audit.chains import Chain, chains_of
from mlesite.audit.loose import loosely
from mlesite.audit.matrices import shaped_in
from mlesite.audit.notes import Stated
from mlesite.audit.rewriting import terms_of
from mlesite.checker.bind.premises import Premises, Randomness
from mlesite.checker.bind.tasks import Comparison, Question
from mlesite.checker.parse import tree
from mlesite.checker.parse.names.usage import usage_of
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.spelling import atoms_in
from mlesite.checker.parse.tree import Link, Moment, Node
from mlesite.checker.parse.unreadable import Unreadable

_MOST_FACTS = 8


class PageFact(NamedTuple):
    """The page says somewhere that these are equal."""

    part: Node
    value: Node

    @property
    def is_an_example(self) -> bool:
        """n = 10"""
        return isinstance(self.part, tree.Name) and not letters_in(self.value)


def letters_in(node: Node) -> frozenset[str]:
    lists = (element.family for element in node.find(tree.Element))
    return node.free.union(lists, (call.letter for call in node.find(tree.Unknown)))


def with_facts(link: Link, facts: Sequence[PageFact]) -> Iterator[Link]:
    """The link with each fact put in, and then with all that bear on one side only. The nearest facts come first."""
    usable = [fact for fact in facts if _bears_on(link, fact)]
    one_sided = [fact for fact in usable if not all(_bears_on(side, fact) for side in link.parts)]
    for fact in list(dict.fromkeys((*one_sided, *usable)))[:_MOST_FACTS]:
        yield _put_in(link, [fact])
    for chosen in (one_sided, [fact for fact in one_sided if not isinstance(fact.part, tree.Name)], usable):
        yield _put_in(link, chosen)


def _bears_on(whole: Node, fact: PageFact) -> bool:
    return any(_value(node, fact) for node in whole.walk())


def _put_in(link: Link, facts: Sequence[PageFact]) -> Link:
    def replaced(node: Node) -> Node:
        return next((value for fact in facts if (value := _value(node, fact))), None) or node.with_parts(replaced)

    return link.with_parts(replaced)


def _value(node: Node, fact: PageFact) -> Node | None:
    """What is said of f(x) is said of f(0)."""
    part = fact.part
    if node == part:
        return fact.value
    if isinstance(node, tree.Unknown) and isinstance(part, tree.Unknown) and node.letter == part.letter:
        letters = [each.text for each in part.arguments if isinstance(each, tree.Name)]
        if node.frame == part.frame and len(letters) == len(part.arguments) and fact.value.free >= set(letters):
            with suppress(Unreadable):
                return tree.substituted(fact.value, dict(zip(letters, node.arguments, strict=True)))
    return None


class NotesPage:
    def __init__(self, formulas: Sequence[Stated], speaks_of_matrices: bool) -> None:
        self.chains = [chain for stated in formulas for chain in chains_of(stated)]
        self.usage = usage_of(chain.row for chain in self.chains)
        capitals = {name for name in self.usage.variables if name.isupper()} - self.usage.random
        self._may_be_matrices = capitals if speaks_of_matrices else set()
        self.shaped = shaped_in(chain.row for chain in self.chains)
        self._sides: dict[Row, Node | None] = {}

    def matrices_in(self, chain: Chain) -> frozenset[str]:
        """Where the page speaks of matrices, any capital may be one. That matters only in a term with another."""
        guessed = self._may_be_matrices & usage_of([chain.row]).variables
        terms = (term for side in chain.sides for term in terms_of(side))
        have_two = any(len({it.text[0] for it in atoms_in(term) if it.text in guessed}) > 1 for term in terms)
        return self.usage.matrices.union(guessed if have_two else ())

    def before(self, chain: Chain) -> Chain | None:
        place = self.chains.index(chain)
        return self.chains[place - 1] if place else None

    def loose_side(self, row: Row) -> Node | None:
        if row not in self._sides:
            try:
                self._sides[row] = loosely(row, self.usage)
            except Unreadable:
                self._sides[row] = None
        return self._sides[row]

    def loose_question(self, link: Link) -> Question:
        randomness = Randomness(in_use=link.has(Moment), firm=self.usage.random)
        return Question(link, link.left, Comparison(link, link), Premises(randomness=randomness))

    def others(self, chain: Chain) -> list[Chain]:
        """The nearest first, and those above before those below."""
        place = self.chains.index(chain)
        ordered = (*reversed(self.chains[:place]), *self.chains[place + 1 :])
        return [other for other in ordered if not other.stated.cues.is_denied]

    def equal_sides(self, chain: Chain) -> list[Node]:
        """Those of its opening run of equalities that can be read."""
        return list(filter(None, map(self.loose_side, chain.sides[: chain.equalities + 1])))

    def facts_of(self, chains: Iterable[Chain]) -> list[PageFact]:
        return list(dict.fromkeys(fact for chain in chains for fact in self._facts_in(chain)))

    def _facts_in(self, chain: Chain) -> Iterator[PageFact]:
        """A chain says what its first side comes to, and what the side before its last does."""
        sides = self.equal_sides(chain)
        if len(sides) > 1:
            pairs = [(sides[0], sides[-1]), (sides[0], sides[1]), *pairwise(sides[-2:]), (sides[-1], sides[0])]
            yield from (PageFact(part, value) for part, value in pairs if letters_in(part) and part != value)
