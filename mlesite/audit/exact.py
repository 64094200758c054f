"""A chain as the checker itself reads it, with `name = …` for a definition and ∼ or a bound for a given."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

from mlesite.audit.chains import Chain, chains_of
from mlesite.audit.rewriting import EQUALS, letters_of
from mlesite.checker.bind.blocks import Surroundings, surroundings_of
from mlesite.checker.bind.lower.arrows import Asker
from mlesite.checker.bind.premises import Premises
from mlesite.checker.bind.roles import declared_by
from mlesite.checker.bind.tasks import Question
from mlesite.checker.parse import tree
from mlesite.checker.parse.declarations import knowing_of
from mlesite.checker.parse.names.usage import Usage, usage_of
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.spelling import atoms_in, family, label
from mlesite.checker.parse.syntax.defining import defining, read_definitions
from mlesite.checker.parse.syntax.statements import read_statement
from mlesite.checker.parse.tree import Definition
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.typeset.convert import typeset
from mlesite.typeset.tokens import TexError
from mlesite.values.claims import FORMS, BlockSource, Conventions, PageSource, source_of


class ChainReader:
    """Reads the links of one chain, and any that are made from them, with what the page has said by then."""

    def __init__(self, chain: Chain, page: Sequence[Chain], matrices: frozenset[str]) -> None:
        self._chain, self._matrices = chain, matrices
        self.before = before = _in_force(chain, page)
        self.near = [other for other in before if other.is_near(chain)]
        latest = {label(other.row[0]): other for other in before if other.defines}
        self.definitions = reaching = _needed_by(
            chain, [it for it in before if it in latest.values() and _reaches(it, chain)]
        )
        functions = tuple(other for other in reaching if len(other.sides[0]) > 1)
        laws = _latest([other for other in before if other.signs[0].text in ("∼", "⟂")], chain)
        has_cases = any(atom.kind == "cases" for atom in atoms_in(chain.row))  # a bound would leave some unchecked
        bounds = (
            () if chain.is_a_bound or has_cases else _latest([it for it in before if _is_assumed(it, chain)], chain)
        )
        self._bounds = bounds
        choices = [(laws, ()), (laws, functions), (laws, reaching), ((*laws, *bounds), reaching)]
        self._readings = [self._around(*choice) for choice in dict.fromkeys(choices)]

    def questions(self, row: Row) -> list[Question]:
        """With no definitions, with those of functions, with all that reach it, and then with the page's bounds too."""
        found = [question for around in self._readings for question in _asked(row, around)]
        return [each for place, each in enumerate(found) if each not in found[:place]] or self.bare_questions(row)

    def bare_questions(self, row: Row) -> list[Question]:
        """With nothing assumed."""
        return list(_asked(row, self._bare))

    def supposing(self, row: Row, givens: tuple[str, ...]) -> Iterator[Question]:
        """With these alone assumed, which are LaTeX. Where books disagree on a distribution, each form is tried."""
        with suppress(TexError):
            mathml = tuple(map(typeset, givens))
            for forms in zip(*FORMS.values(), strict=True):
                yield from _asked(row, self._around(mathml, (), tuple(zip(FORMS, forms, strict=True))))

    def implications(self, row: Row) -> list[Question]:
        """All that A ⟹ B asks, with only the page's bounds assumed. None, if any of it cannot be read."""
        with suppress(Unreadable):
            statement, premises = _read(row, self._bounded)
            if len(statement.clauses) == 2:
                runs = Asker().implication(statement.clauses[0], statement.clauses[1], statement, premises)
                asked = [link for run in runs for link in run.links]
                questions = [each for each in asked if isinstance(each, Question) and not each.chance]
                return questions if questions == asked else []
        return []

    @cached_property
    def of_the_chain(self) -> list[Question]:
        """Those of all its links, read together, since a run of ≈ or a ∝ looks back to its start."""
        return self.questions(self._chain.row)

    @cached_property
    def _bare(self) -> Surroundings:
        return self._around((), ())

    @cached_property
    def _bounded(self) -> Surroundings:
        return self._around(self._bounds, ())

    def _around(self, givens: tuple[str, ...], definitions: tuple[Chain, ...], forms: Conventions = ()) -> Surroundings:
        around = surroundings_of(BlockSource(PageSource(conventions=forms)), [self._chain.stated.mathml], givens=givens)
        usage = around.vocabulary.usage | Usage(matrices=self._matrices)
        return _with_definitions(replace(around, vocabulary=replace(around.vocabulary, usage=usage)), definitions)


def _in_force(chain: Chain, page: Sequence[Chain]) -> list[Chain]:
    """Those before it. "…, where f(x) = x²" and "… for X ∼ N(0, 1)" reach back to the start of their sentence."""
    place, sentence = page.index(chain), chain.stated.position.sentence
    after = (other for other in page[place + 1 :] if other.stated.position.sentence == sentence)
    # But what follows "so", or a later row of its own display, may follow from it, and so cannot support it.
    after = (
        it for it in after if it.stated == chain.stated or it.stated.cues.is_a_reason or not it.stated.cues.is_concluded
    )
    has_arrows = any(arrow in chain.stated.mathml for arrow in "⟹⟺⇒⇔")
    after = (
        it for it in after if it.stated != chain.stated or (it.has_company and not has_arrows) or not it.equalities
    )
    before = [*page[:place], *(other for other in after if len(other.sides[0]) > 1 or not other.defines)]
    return [other for other in before if not other.stated.cues.is_denied]


def _latest(givens: list[Chain], chain: Chain) -> tuple[str, ...]:
    """The formula of the latest about each letter, if it stands near."""
    latest = {next((family(atom) for atom in given.row if atom.is_name), ""): given for given in givens}
    return tuple(dict.fromkeys(given.stated.mathml for given in latest.values() if given.is_near(chain)))


def _is_assumed(other: Chain, chain: Chain) -> bool:
    """It is a formula of bounds on the chain's letters, and its sentence does not conclude it."""
    if not other.is_a_bound or letters_of(other.row).isdisjoint(letters_of(chain.row)):
        return False
    return not other.stated.cues.is_concluded and all(each.is_a_bound for each in chains_of(other.stated))


def _reaches(definition: Chain, chain: Chain) -> bool:
    """A function lasts until it is defined again, a symbol for its section, and a number for its paragraph."""
    if len(definition.sides[0]) > 1:
        return True
    if definition.has_letters(1):
        return definition.is_near(chain)
    return definition.is_beside(chain)


def _needed_by(chain: Chain, definitions: list[Chain]) -> tuple[Chain, ...]:
    needed: list[Chain] = []
    names = {atom.text for atom in atoms_in(chain.row)}
    for definition in reversed(definitions):
        if definition.row[0].text in names:
            needed.insert(0, definition)
            names |= {atom.text for atom in atoms_in(definition.row)}
    return tuple(needed)


def _with_definitions(around: Surroundings, definitions: tuple[Chain, ...]) -> Surroundings:
    rows = [definition.row for definition in definitions]
    vocabulary = replace(around.vocabulary, usage=around.vocabulary.usage | usage_of(rows))
    vocabulary = knowing_of((), rows, vocabulary)
    for definition in definitions:
        made = _defined_by(definition, vocabulary)
        vocabulary = replace(vocabulary, definitions=(*vocabulary.definitions, *made))
    return replace(around, vocabulary=vocabulary, premises=replace(around.premises, definitions=vocabulary.definitions))


@lru_cache(maxsize=512)
def _defined_by(chain: Chain, vocabulary: Vocabulary) -> Sequence[Definition]:
    """By its first side that says what the name is: in L(θ) = p(x∣θ) = θ^k, by the last."""
    for side in chain.sides[1 : chain.equalities + 1]:
        line = (*chain.sides[0], EQUALS, *side)
        with suppress(Unreadable):
            inside = replace(vocabulary, own=usage_of([line]))
            made = read_definitions(defining(line, inside), inside, source_of(chain.stated.mathml))
            if all(map(_is_explicit, made)):
                return made
    return ()


def _is_explicit(definition: Definition) -> bool:
    """μ_1 = μ_k compares two members of a list, and defines neither."""
    body, letter = definition.body, definition.head.letter
    is_circular = any(letter.startswith(f"{element.family}_") for element in body.find(tree.Element))
    return not is_circular and not body.has(tree.Unknown, tree.Probability)


def _read(row: Row, around: Surroundings) -> tuple[tree.Statement, Premises]:
    vocabulary = around.vocabulary_for([row])
    return read_statement(row, vocabulary), replace(around.premises, declarations=tuple(declared_by(vocabulary.usage)))


def _asked(row: Row, around: Surroundings) -> Iterator[Question]:
    with suppress(Unreadable):
        for run in Asker().statement(*_read(row, around)):
            yield from (link for link in run.links if isinstance(link, Question))
