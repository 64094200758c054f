"""The marked formulas that reach a claim, read into a vocabulary and premises."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from mlesite.notation.mentions import lines_if_any
from mlesite.notation.names.abbreviations import with_runs_joined, words_set_by
from mlesite.notation.names.usage import Usage, usage_of
from mlesite.notation.names.vocabulary import Vocabulary
from mlesite.notation.premises import Chance, Given, Premises
from mlesite.notation.printed.atoms import Atom, Row
from mlesite.notation.printed.grouping import split
from mlesite.notation.printed.layout import lines_of
from mlesite.notation.printed.signs import COMPARISONS, parse_mathml
from mlesite.notation.printed.spelling import atoms_in, label, spelt
from mlesite.notation.readings.givens import givens_of, givens_of_law, with_indices
from mlesite.notation.readings.hindsight import extended
from mlesite.notation.relevance import joined_to
from mlesite.notation.statement import Definition
from mlesite.notation.syntax.definitions import Defining, defining, is_new, parts_of, read_definitions
from mlesite.notation.syntax.expressions import Parser
from mlesite.notation.syntax.laws import Independence, Law, read_law, states_a_law
from mlesite.notation.syntax.statements import read_statement
from mlesite.notation.unreadable import Unreadable
from mlesite.values.claims import Context

Sourced = tuple[tuple[int, str], ...]  # formulas, each with its place among the context's


@dataclass(frozen=True)
class Surroundings:
    vocabulary: Vocabulary
    premises: Premises
    lacks_a_given: bool = False  # one that cannot be read

    def vocabulary_for(self, lines: Iterable[Row]) -> Vocabulary:
        """A formula also shows for itself how its letters are used."""
        lines = tuple(lines)
        own, known = usage_of(lines), self.vocabulary
        return replace(known, usage=known.usage | own, own=own, counts=known.counts | _counts(lines))


def read_context(context: Context, *formulas: str) -> Surroundings:
    """What bears on some formulas. A premise that cannot be read is left out, and its own check reports it."""
    relevant = joined_to(formulas, (*context.givens, *context.definitions))
    givens, definitions = (
        tuple((at, mathml) for at, mathml in enumerate(marked) if mathml in relevant)
        for marked in (context.givens, context.definitions)
    )
    own = usage_of(line for mathml in formulas for line in lines_if_any(mathml))
    # These must be settled alike everywhere, or x_1 in a given and x_1 in the claim would be two things.
    shared = Usage(subscripts=own.subscripts, dotted=own.dotted, summed=own.summed, random=frozenset(context.random))
    if context.equation:
        shared |= Usage(variables=usage_of(lines_if_any(context.equation.mathml)).variables)
    read = _read(givens, definitions, Vocabulary(usage=shared, conventions=context.conventions))
    placed = (replace(given, is_distant=given.source not in context.own_paragraph) for given in read.premises.givens)
    return replace(read, premises=replace(read.premises, givens=tuple(placed)))


@lru_cache(maxsize=512)
def _read(givens: Sourced, definitions: Sourced, vocabulary: Vocabulary) -> Surroundings:
    given_lines, defining_lines = (
        [line for _, mathml in marked for line in lines_if_any(mathml)] for marked in (givens, definitions)
    )
    vocabulary = replace(vocabulary, usage=vocabulary.usage | usage_of((*given_lines, *defining_lines)))
    vocabulary = knowing_of(given_lines, defining_lines, vocabulary)
    for source, mathml in definitions:
        vocabulary = _with_definitions(vocabulary, mathml, source)
    found = Surroundings(vocabulary, Premises(vocabulary.definitions))
    for source, mathml in givens:
        try:
            found = with_given(found, mathml, source)
        except Unreadable:
            found = replace(found, lacks_a_given=True)
    return found


def knowing_of(givens: Iterable[Row], definitions: Iterable[Row], vocabulary: Vocabulary) -> Vocabulary:
    """With what the marked formulas settle by their very shape."""
    givens, definitions = tuple(givens), tuple(parts_of(tuple(definitions)))
    single = vocabulary.usage.single | usage_of((*givens, *definitions)).single
    heads = (split(line, *COMPARISONS)[0] for line in definitions)
    words = vocabulary.words.union(*(words_set_by(row, single) for row in (*givens, *heads)))
    declared = (line[0].text for line in givens if spelt(line[1:2]) in ("∈", "=", ","))
    counts = vocabulary.counts.union(declared, _counts(definitions))
    return replace(
        vocabulary, words=words, counts=counts, pi_varies=vocabulary.pi_varies or any(map(_bounds_pi, givens))
    )


def _counts(lines: Iterable[Row]) -> frozenset[str]:
    """Letters that stand somewhere other than raised by themselves, as no transpose or complement would."""
    atoms = [atom for line in lines for atom in atoms_in(line)]
    texts, raised = [atom.text for atom in atoms], [atom.sup[0].text for atom in atoms if len(atom.sup) == 1]
    return frozenset(letter for letter in ("T", "c") if texts.count(letter) > raised.count(letter))


def _bounds_pi(line: Row) -> bool:
    """0 < π < 1 does. 0 < θ < π bounds θ."""
    if states_a_law(line) and line[-1].kind == "bracket":  # as does Bin(n, π), but not Uniform(0, π)
        is_a_chance = re.search("Bin|Ber|Geo", spelt(line)) and spelt(split(line[-1].parts[0], ",")[-1]) == "π"
        return bool(is_a_chance) or line[0] == Atom("letter", "π")
    sides = split(line, ",", *COMPARISONS)
    for place, side in enumerate(sides):
        if side == (Atom("letter", "π"),):
            beside = sides[max(place - 1, 0) : place] + sides[place + 1 : place + 2]
            if any(not any(atom.is_name for atom in atoms_in(other)) for other in beside):
                return True
    return False


def definitions_in(
    mathml: str, vocabulary: Vocabulary, source: int = 0
) -> Iterator[tuple[Row, Defining | None, list[Definition] | Unreadable]]:
    """For each equation of a display: its marks, its first link if that defines, and what it defines or why not."""
    for place, line in enumerate(parts_of(lines_of(mathml))):
        own = usage_of([line])
        inside = replace(vocabulary, usage=vocabulary.usage | own, own=own, counts=vocabulary.counts | _counts([line]))
        link = None
        try:
            link = defining(line, inside)
            if place and not is_new(link, inside):
                link = None
        except Unreadable as error:
            if not place:
                yield line, None, error
                continue
            link = None
        try:
            made = read_definitions(link, inside, source) if link else []
            vocabulary = replace(vocabulary, definitions=extended(vocabulary.definitions, made))
        except Unreadable as error:
            yield line, link, error
            continue
        yield line, link, made


def _with_definitions(vocabulary: Vocabulary, mathml: str, source: int) -> Vocabulary:
    definitions, spoiled = vocabulary.definitions, vocabulary.spoiled
    try:
        for line, _, made in definitions_in(mathml, vocabulary, source):
            if not isinstance(made, Unreadable):
                definitions = extended(definitions, made)
            elif not vocabulary.heads(name := label(with_runs_joined(line, vocabulary.words)[0])):
                spoiled |= {name}
    except Unreadable:
        spoiled |= set("".join(parse_mathml(mathml).itertext()).strip()[:1])
    return replace(vocabulary, definitions=definitions, spoiled=spoiled)


def with_given(around: Surroundings, mathml: str, source: int | None) -> Surroundings:
    lines = lines_of(mathml)
    if not lines:
        raise Unreadable("this formula states nothing", "Remove its mark.")
    return with_lines_given(around, lines, source)


def with_lines_given(around: Surroundings, lines: tuple[Row, ...], source: int | None) -> Surroundings:
    vocabulary = around.vocabulary_for(lines)
    givens: list[Given] = []
    laws: list[Law] = []
    independence: list[Independence] = []
    for line in chain.from_iterable(map(_statements_in, lines)):
        if states_a_law(line):
            stated, independent = read_law(Parser(with_runs_joined(line, vocabulary.words), vocabulary))
            laws += stated
            independence += independent
            givens += [given for law in stated for given in givens_of_law(law)]
            continue
        statement = read_statement(line, vocabulary)
        if statement.arrows or any(atom.asides for atom in atoms_in(line)):
            raise Unreadable("a given cannot be an implication, or hold a claim", "Give each part on its own.")
        givens += givens_of(statement.clauses[0], "given", statement.last_index)
    before = around.premises.chance
    for law in laws:
        if before.law_of(law.subject) not in (None, law):
            raise Unreadable("this letter already has another distribution here", "Put each case in its own block.")
    chance = Chance(laws=(*before.laws, *laws), independence=(*before.independence, *independence))
    premises = with_indices(around.premises, [replace(given, source=source) for given in givens])
    return replace(around, premises=replace(premises, chance=chance))


def _statements_in(line: Row) -> Iterator[Row]:
    """X ∼ N(0, 1), Y ∼ N(0, 1), X ⟂ Y are three."""
    if not states_a_law(line):
        yield line
        return
    waiting: Row = ()
    for piece in split(line, ",") if sum(atom.is_relation for atom in line) > 1 else [line]:
        waiting = (*waiting, Atom("sign", ","), *piece) if waiting else piece
        if any(atom.is_relation for atom in piece) and not any(
            atom.kind == "text" and atom.text == "for" for atom in waiting
        ):
            yield waiting
            waiting = ()
    if waiting:
        yield waiting
