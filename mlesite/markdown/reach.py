"""Which givens, definitions and equations reach each formula."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import chain
from typing import NamedTuple

from mlesite.markdown.positions import Position
from mlesite.markdown.traits import isolated_letters
from mlesite.values.claims import Context, Conventions, Equation, Mark

_SEE_LATER_DEFINITIONS = ("claim", "wrong", "solve", "define")


class Marked(NamedTuple):
    """A formula that is checked, or that others are checked against."""

    position: Position
    mark: Mark
    mathml: str
    variable: str | None = None  # MathML of its for=


class Reach:
    """A page's premises, filed by where they stand. The keys of `statements` are in the order of the page."""

    def __init__(self, statements: Mapping[int, Marked], conventions: Conventions, random: Set[str]) -> None:
        self.statements, self.conventions = statements, conventions
        self._defined_at = [index for index, statement in statements.items() if statement.mark == "define"]
        self.definitions = tuple(statements[index].mathml for index in self._defined_at)
        self._random = tuple(sorted(random))
        # By the innermost section or container around them.
        self._givens: dict[int, list[int]] = defaultdict(list)
        self._equations: dict[int, list[int]] = defaultdict(list)
        self._paragraph_givens: dict[int | None, list[int]] = defaultdict(list)
        for index in sorted(statements, key=self._sentence):
            position, mark = statements[index].position, statements[index].mark
            if mark == "given":
                self._givens[position.within[-1]].append(index)
                if position.paragraph is not None:
                    self._paragraph_givens[position.paragraph].append(index)
            elif mark == "solve":
                self._equations[position.within[-1]].append(index)
        self._gathered: dict[tuple[tuple[int, int], ...], tuple[list[int], tuple[str, ...]]] = {}

    def context(self, index: int) -> Context:
        position, mark = self.statements[index].position, self.statements[index].mark
        indices, givens = self._reaching(position)
        if mark == "given":
            givens = givens[: bisect_left(indices, index)]
        places = ((bisect_left(indices, own), own) for own in self._paragraph_givens[position.paragraph])
        later = self.definitions[bisect_right(self._defined_at, index) :]
        return Context(
            givens=givens,
            definitions=self.definitions[: bisect_left(self._defined_at, index)],
            equation=self._nearest_equation(index, position),
            own_paragraph=tuple(sorted(at for at, own in places if at < len(givens) and indices[at] == own)),
            later_definitions=later if mark in _SEE_LATER_DEFINITIONS else (),
            conventions=self.conventions,
            random=self._random,
        )

    def givens_at(self, position: Position, to_the_end: bool = False) -> tuple[str, ...]:
        """With `to_the_end`, those that come later in its container count too."""
        if to_the_end and (own := self._givens[position.within[-1]]):
            position = position._replace(sentence=max(position.sentence, self._sentence(own[-1])))
        return self._reaching(position)[1]

    def _sentence(self, index: int) -> tuple[int, ...]:
        return self.statements[index].position.sentence

    def _reaching(self, position: Position) -> tuple[list[int], tuple[str, ...]]:
        """The indices and the MathML of the givens. Neighbours share them, so that they are gathered once."""
        counts = tuple(
            (around, count)
            for around in position.within
            if (count := bisect_right(self._givens[around], position.sentence, key=self._sentence))
        )
        if counts not in self._gathered:
            indices = sorted(chain.from_iterable(self._givens[around][:count] for around, count in counts))
            self._gathered[counts] = indices, tuple(self.statements[index].mathml for index in indices)
        return self._gathered[counts]

    def _nearest_equation(self, index: int, position: Position) -> Equation | None:
        reaching = [
            at
            for around in position.within
            for at in self._equations[around]
            if self.statements[at].position.passage <= position.passage
        ]
        if not reaching:
            return None
        # Steps follow their equation, so one that comes later in the paragraph counts only when there is no other.
        start = min(reaching, key=lambda at: (at > index, abs(at - index)))
        since = (self.statements[at] for at in range(start, index) if at in self.statements)
        isolated = set().union(*(isolated_letters(each.mathml) for each in since if each.mark in ("claim", "solve")))
        return Equation(self.statements[start].mathml, self.statements[start].variable, tuple(sorted(isolated)))
