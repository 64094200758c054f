"""One link of a chain: the ways in which it can be read, and what an audit may conclude of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from mlesite.audit.asking import only_defines_bars
from mlesite.audit.chains import Chain
from mlesite.audit.consequences import Arrow, arrows_for
from mlesite.audit.exact import ChainReader
from mlesite.audit.forms import Form, forms_of
from mlesite.audit.loose import open_operators
from mlesite.audit.matrices import MatrixReader
from mlesite.audit.naming import Namer
from mlesite.audit.page import NotesPage, PageFact, with_facts
from mlesite.audit.respelling import respelt
from mlesite.audit.rewriting import Sides, differences, has_a_slope
from mlesite.audit.screen import Screen, can_be_screened
from mlesite.audit.slips import Mending
from mlesite.audit.suppositions import line_of, suppositions
from mlesite.checker.bind.tasks import Question
from mlesite.checker.parse.matrices.marks import tidied, written
from mlesite.checker.parse.names.usage import MOMENTS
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
    parts: tuple[tuple[str, str], ...] = ()  # each new letter, with what it stands for

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.question.link, self.question.premises)


class Rewriting(NamedTuple):
    """A link from which the printed one follows."""

    row: Row
    questions: list[Question]
    words: str = ""  # for how it was made
    uses_facts: bool = False
    parts: tuple[tuple[str, str], ...] = ()
    is_whole: bool = True  # and not the part that changes


class ChainStep:
    """Link number `place` of a chain, or what it would be with the sides of a `repair`."""

    def __init__(
        self, chain: Chain, place: int, reader: ChainReader, page: NotesPage, repair: Sides | None = None
    ) -> None:
        self.chain, self.place, self.reader, self.page = chain, place, reader, page
        self.sign, self.sides = chain.signs[place], repair or (chain.sides[place], chain.sides[place + 1])
        self._spelt = respelt(self.sides[0]), respelt(self.sides[1])
        self.questions = [it for it in reader.of_the_chain if it.link.relation == self.sign.relation and not repair]
        if repair or not (self.questions or chain.is_lone or self.sign.text == "≈"):  # another side may be at fault
            self.questions = reader.questions(self.row_of(self.sides))
        self._interpretations: dict[Question, Interpretation] = {}
        self.exact = self._screened(self.questions)
        left, right = map(page.loose_side, self.sides)
        is_an_equation = self.sign.text == "="
        self.loose_link = Link(left, "=", right, self.sign.relation) if left and right and is_an_equation else None

    def row_of(self, sides: Sides) -> Row:
        """The link with other sides."""
        return *sides[0], self.sign, *sides[1]

    def _questions_of(self, row: Row) -> list[Question]:
        """A ∝ takes its variable from the head of its chain."""
        if self.sign.text != "∝" or not self.place:
            return self.reader.questions(row)
        asked = self.reader.questions((*self.chain.respelt[0], replace(self.sign, relation=-1), *row))
        return [each for each in asked if each.link.relation == self.sign.relation]

    def interpretation(self, question: Question) -> Interpretation:
        return self._interpretations.setdefault(question, Interpretation(question))

    def _screened(self, questions: list[Question]) -> list[Interpretation]:
        return [self.interpretation(each) for each in questions if can_be_screened(each.link, each.premises)]

    @cached_property
    def matrices(self) -> MatrixReader:
        return MatrixReader(self.chain, self.reader, self.page.shaped)

    @cached_property
    def rewritings(self) -> list[Rewriting]:
        """Of the whole link."""
        found = []
        for sides, words, uses_facts, takes_laws in self._forms:
            row = self.row_of(sides)
            questions = self._questions_of(row) if takes_laws or not uses_facts else self.reader.bare_questions(row)
            found.append(Rewriting(row, questions, words, uses_facts))
            found += self._named(sides, words, uses_facts) if not (uses_facts and questions) else []
        for form in (it for it in self._forms[:3] if it.takes_laws and not self.is_a_definition):
            for givens in suppositions(form.sides, self.chain, self.reader.before):
                questions = list(dict.fromkeys(self.reader.supposing(row := self.row_of(form.sides), givens)))
                taken = " and ".join(written(line_of(tex)) for tex in givens)
                found.append(Rewriting(row, questions, f"{form.words}, taking {taken}", uses_facts=True))
        return found

    def changed_parts(self) -> Iterator[Rewriting]:
        """A part may stand under a sum or an integral, which gives its letters other values than the page does."""
        for form in self._forms if self.sign.text == "=" else ():
            for parts in differences(form.sides):
                row, changes = self.row_of(parts), f", of the part that changes, {written(parts[0])}{form.words}"
                yield Rewriting(row, questions := self.reader.bare_questions(row), changes, True, is_whole=False)
                yield from self._named(parts, changes, True, is_whole=False) if not questions else ()

    def arrows(self) -> Iterator[Arrow]:
        if self.sign.text == "=" and all(self._spelt):
            yield from arrows_for(self._spelt, self.place, self.chain, self.reader.near, self.page.before(self.chain))

    @cached_property
    def implications(self) -> list[Rewriting]:
        """Each would do if all its questions were proved."""
        found = []
        for arrow in self.arrows():
            namers = [Namer(row, self.page.shaped) for row in arrow.rows]
            if not any(has_a_slope(it.row) or self.matrices.is_linear_algebra(it.row) for it in namers):
                asked = [self.reader.implications(namer.row) for namer in namers]
                if all(asked):
                    questions, parts = [it for each in asked for it in each], tuple(namers[0].parts.items())
                    found.append(Rewriting(namers[0].row, questions, arrow.words, parts=parts))
        return found

    @cached_property
    def _forms(self) -> list[Form]:
        later = self.page.chains[self.page.chains.index(self.chain) :]
        return forms_of(self._spelt, self.chain, self.place, self.reader.before, later, is_read=bool(self.questions))

    def _named(self, sides: Sides, words: str, uses_facts: bool = False, is_whole: bool = True) -> list[Rewriting]:
        """With each mean as one number, and then with what stands inside it as random."""
        row, found = self.row_of(sides), {}
        has_moments = any(atom.text in MOMENTS for atom in atoms_in(row))
        for keeps_moments in (False, True) if has_moments and sides[0] != sides[1] else (False,):
            namer = Namer(tidied(row), self.page.shaped, keeps_moments)
            if namer.row != row and self.sign.text == "=":
                taken = f", taking {' and '.join(namer.parts.values())} as any numbers" if namer.parts else ""
                questions, parts = self.reader.bare_questions(namer.row), tuple(namer.parts.items())
                found[namer.row] = Rewriting(namer.row, questions, taken + words, uses_facts, parts, is_whole)
        return list(found.values())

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
            if self.chain.is_lone or self.is_a_definition:  # of two that disagree, the later is blamed
                near = (other for other in reversed(self.reader.near))
            facts = [fact for fact in self.page.facts_of(near) if not fact.is_an_example]
            found += [*self.loosely(self.loose_link, uses_facts=False), *self._with_facts(self.loose_link, facts)]
        for each in self.rewritings:
            screened = self._screened(each.questions)
            found += [
                replace(it, is_loose=bool(each.parts), uses_facts=each.uses_facts, parts=each.parts) for it in screened
            ]
        meant = [it.question.as_meant for it in found if it.question.as_meant and only_defines_bars(it.question)]
        found += [replace(it, uses_facts=True) for it in self._screened(meant)]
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
        others = (other for other in dict.fromkeys(with_facts(link, facts)) if other != link)
        return [reading for other in others for reading in self.loosely(other, uses_facts=True)]

    def _has_comparable_sides(self) -> bool:
        left, right = self.chain.sides[self.place : self.place + 2]
        return open_operators(left) == open_operators(right)


@dataclass(frozen=True)
class Confirmed:
    how: str  # with all that was assumed
    uses_facts: bool = False


@dataclass(frozen=True)
class Suspect:
    refutation: Refuted
    mending: Mending | None = None
    blames_the_left: bool = False
    is_loose: bool = False
    uses_facts: bool = False  # other equations of the page were put in
    parts: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Repaired:
    """A suspect that would be confirmed with one other sign."""

    printed: str  # the sign, with enough round it to find it by
    meant: str
    blames_the_left: bool


@dataclass(frozen=True)
class PassedOver:
    reason: Literal["definition", "given", "denied", "unread", "open", "slow", "follows a suspect"]


Conclusion = Confirmed | Suspect | Repaired | PassedOver
