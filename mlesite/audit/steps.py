"""One link of a chain: the ways in which it can be read, and what an audit may conclude of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from mlesite.audit.chains import Chain
from mlesite.audit.exact import ChainReader
from mlesite.audit.loose import open_operators
from mlesite.audit.matrices import MatrixReader, states_a_property
from mlesite.audit.page import NotesPage, PageFact, substitutions
from mlesite.audit.rewriting import Sides, Substitution, with_equations
from mlesite.audit.screen import Screen, can_be_screened
from mlesite.audit.slips import Mending
from mlesite.checker.bind.tasks import Question
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.spelling import atoms_in
from mlesite.checker.parse.syntax.ranges import is_unprinted
from mlesite.checker.parse.tree import Link
from mlesite.checker.prove.outcomes import Refuted


@dataclass(frozen=True)
class Interpretation:
    question: Question
    is_loose: bool = False
    uses_facts: bool = False  # other equations of the page are put in

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.question.link, self.question.premises)


class ChainStep:
    def __init__(self, chain: Chain, place: int, reader: ChainReader, page: NotesPage) -> None:
        self.chain, self.place, self.reader, self.page = chain, place, reader, page
        self.sign, self.sides = chain.signs[place], (chain.sides[place], chain.sides[place + 1])
        self.questions = [each for each in reader.of_the_chain if each.link.relation == self.sign.relation]
        if not self.questions and not chain.is_lone and self.sign.text != "≈":  # another side may be at fault
            self.questions = reader.questions(self.row_of(self.sides))
        self._interpretations: dict[Question, Interpretation] = {}
        self.exact = self._screened(self.questions)
        left, right = page.loose_sides(chain)[place : place + 2]
        is_an_equation = self.sign.text == "="
        self.loose_link = Link(left, "=", right, self.sign.relation) if left and right and is_an_equation else None

    def row_of(self, sides: Sides) -> Row:
        """The link with other sides."""
        return *sides[0], self.sign, *sides[1]

    def interpretation(self, question: Question) -> Interpretation:
        return self._interpretations.setdefault(question, Interpretation(question))

    def _screened(self, questions: list[Question]) -> list[Interpretation]:
        return [self.interpretation(each) for each in questions if can_be_screened(each.link, each.premises)]

    @cached_property
    def matrices(self) -> MatrixReader:
        return MatrixReader(self.chain, list(filter(states_a_property, self.reader.near)), self.page.shaped)

    @cached_property
    def substituted(self) -> dict[Substitution, list[Question]]:
        """An equation that is to be solved does not follow from its solution."""
        if self.is_a_definition or (self.chain.is_lone and self.chain.stated.cues.is_supposed):
            return {}
        found = with_equations(self.sides, self.reader.near)
        return {each: self.reader.questions(self.row_of(each.sides)) for each in found}

    @property
    def is_a_definition(self) -> bool:
        return self.place == 0 and self.chain.defines

    @property
    def has_labels(self) -> bool:
        """A brace labelled "= 0" is a fact that the step may use."""
        return any(atom.asides for side in self.chain.sides[self.place : self.place + 2] for atom in atoms_in(side))

    @cached_property
    def readings(self) -> list[Interpretation]:
        """Those that can show it to be wrong, the ones with the plainest message first."""
        found = list(self.exact)
        if self.loose_link and self._has_comparable_sides():
            near = (other for other in self.page.others(self.chain) if other.is_near(self.chain))
            facts = [fact for fact in self.page.facts_of(near) if not fact.is_an_example]
            found += [*self.loosely(self.loose_link, uses_facts=False), *self._with_facts(self.loose_link, facts)]
        for questions in self.substituted.values():
            found += [replace(each, uses_facts=True) for each in self._screened(questions)]
        return sorted(found, key=lambda reading: any(map(is_unprinted, reading.question.link.free)))

    @cached_property
    def may_hold(self) -> bool:
        excuses = self._with_facts(self.loose_link, self._excuses(self.loose_link)) if self.loose_link else []
        readings = dict.fromkeys((*self.readings, *excuses))
        return any(reading.screen.holds_somewhere() for reading in readings)

    def loosely(self, link: Link, uses_facts: bool) -> list[Interpretation]:
        question = self.page.loose_question(link)
        return [Interpretation(question, True, uses_facts)] if can_be_screened(link, question.premises) else []

    def _excuses(self, link: Link) -> list[PageFact]:
        """Any equation of the page. But a link with a letter on both sides is not about a distant example of it."""
        others, shared = self.page.others(self.chain), link.left.free & link.right.free
        beside = self.page.facts_of(other for other in others if other.is_beside(self.chain))
        facts = self.page.facts_of(others)
        return [fact for fact in facts if fact in beside or not (fact.is_an_example and fact.part.free <= shared)]

    def _with_facts(self, link: Link, facts: list[PageFact]) -> list[Interpretation]:
        others = (other for other in dict.fromkeys(substitutions(link, facts)) if other != link)
        return [reading for other in others for reading in self.loosely(other, uses_facts=True)]

    def _has_comparable_sides(self) -> bool:
        left, right = self.chain.sides[self.place : self.place + 2]
        return open_operators(left) == open_operators(right)


@dataclass(frozen=True)
class Confirmed:
    how: str  # with all that was assumed


@dataclass(frozen=True)
class Suspect:
    refutation: Refuted
    mending: Mending | None = None
    blames_the_left: bool = False
    is_loose: bool = False
    uses_facts: bool = False  # other equations of the page were put in


@dataclass(frozen=True)
class PassedOver:
    reason: Literal["definition", "given", "denied", "unread", "open", "slow", "follows a suspect"]


Conclusion = Confirmed | Suspect | PassedOver
