"""A line of a formula as a statement: chains of relations, and arrows between them."""

import re

from msgspec.structs import replace

from mlesite.checker.parse.names.abbreviations import with_runs_joined
from mlesite.checker.parse.names.usage import usage_of
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.conditions import (
    FOR_ALL,
    condition_start,
    is_range,
    may_be_a_rule,
    with_and_as_comma,
    words,
)
from mlesite.checker.parse.printed.spelling import atoms_in, label, spelt
from mlesite.checker.parse.printed.splitting import first_side, has_relation, signs_and_sides, split, trimmed
from mlesite.checker.parse.signs import ARROWS
from mlesite.checker.parse.syntax.chains import read_clause
from mlesite.checker.parse.syntax.events import read_set_relations
from mlesite.checker.parse.syntax.expressions import parse_side
from mlesite.checker.parse.syntax.sets import ObservationList, whole_sample
from mlesite.checker.parse.syntax.shadowing import unshadowed
from mlesite.checker.parse.tree import Clause, Name, Node, Statement
from mlesite.checker.parse.unreadable import Unreadable

_EVERY_INDEX = re.compile(r"[ij](?:=1,(?:2,)?…,([nmN])|∈\\\{1,(?:2,)?…,([nmN])\\\})?")
_ANY_REALS = re.compile(r"[^,∈<≤>≥=≠]+(,[^,∈<≤>≥=≠]+)*∈ℝ")
_WHOLE_LINE = re.compile(r"[^∈<≤>≥=≠]+∈ℝ|−∞<[^∈<≤>≥=≠]+<\+?∞")


def is_every_index(row: Row) -> bool:
    """As a condition, "for i = 1, …, n" goes without saying."""
    return bool(_EVERY_INDEX.fullmatch(spelt(row)))


def any_reals_in(lines: tuple[Row, ...]) -> frozenset[str]:
    """Nobody claims that x ∈ ℝ or −∞ < x < ∞. After a formula, it is the range of x."""
    pieces = [piece for line in lines for piece in split(line, ",")][1:]
    ranges = (piece for piece in pieces if _WHOLE_LINE.fullmatch(spelt(piece)))
    return frozenset(label(letter) for piece in ranges for letter in _subjects(piece))


def read_side(row: Row, vocabulary: Vocabulary) -> Node:
    side = parse_side(with_runs_joined(row, vocabulary.words), vocabulary)
    return unshadowed(side, vocabulary)


def read_statement(line: Row, vocabulary: Vocabulary) -> Statement:
    for atom in line:
        if atom.is_sign(*"()[]{}"):  # so it cannot be told which relations stand inside it
            raise Unreadable(f"the bracket {atom.text} has no partner", "", atom.relation)
    if line[0].is_sign("⟹"):  # it carries on from the formula before, and must stand by itself
        line = line[1:]
    start = 1 + condition_start(line[1:])  # a claim must come before it
    claimed, condition = trimmed(line[:start]), line[start + 1 :]
    last_index = last_index_in(whole_sample(first_side(claimed)), condition, vocabulary)
    if condition and not is_every_index(condition):
        if any(atom.is_sign(*ARROWS) for atom in line):
            raise Unreadable("it is unclear which side of the arrow this condition is for", "", line[start].relation)
        for_all = words(line[start]) in FOR_ALL or _ANY_REALS.fullmatch(spelt(condition)) is not None
        return _conditional(claimed, condition, for_all, vocabulary)
    pieces = split(claimed, *ARROWS)
    clauses = (*(_clause(piece, vocabulary) for piece in pieces[:-1]), _clause(pieces[-1], vocabulary, True))
    for clause in clauses[1:-1]:
        if len(clause) > 1:
            hint = r"Put \qquad between separate statements."
            raise Unreadable("it is unclear which arrow this list belongs to", hint, clause[0][0].relation)
    arrows = tuple(atom.text for atom in claimed if atom.is_sign(*ARROWS))
    own = (condition[0].text,) if condition else ()
    return Statement(clauses, arrows, for_all=own, last_index=last_index)


def last_index_in(sample: ObservationList | None, condition: Row, vocabulary: Vocabulary) -> Node | None:
    """The n of x_1, …, x_n, or of "for i = 1, …, n"."""
    if found := _EVERY_INDEX.fullmatch(spelt(condition)):
        return Name(found[1] or found[2]) if found[1] or found[2] else None
    return read_side(sample.last, vocabulary) if sample else None


def _conditional(claimed: Row, condition: Row, for_all: bool, vocabulary: Vocabulary) -> Statement:
    conclusion = _clause(claimed, vocabulary, may_have_asides=True)
    pieces = [condition] if is_range(condition) else split(with_and_as_comma(condition), ",")
    for piece in split(with_and_as_comma(condition), ",", ";")[1:]:
        if may_be_a_rule(piece):
            hint = r"Put \qquad before a claim, and mark an assumption {.given}."
            raise Unreadable("it is unclear whether this is one more condition, or a claim", hint, piece[-1].relation)
    own = tuple(sorted({label(letter) for piece in pieces for letter in _subjects(piece)})) if for_all else ()
    if for_all and not has_relation(condition) and all(len(piece) == 1 for piece in pieces):
        return Statement((conclusion,), for_all=own)
    clauses = _clause(condition, vocabulary), conclusion
    last_index = last_index_in(whole_sample(first_side(condition)), (), vocabulary)
    return Statement(clauses, ("⟹",), is_condition=True, for_all=own, last_index=last_index)


def _subjects(piece: Row) -> list[Atom]:
    """The x of "x > a", of "a < x < b" and of "|x| < 1"."""
    if len(letters := [atom for atom in atoms_in(piece) if atom.kind == "letter" and atom.text not in "eπ"]) == 1:
        return letters
    _, sides = signs_and_sides(piece)
    inner = sides[1:-1] or [side for side in sides if len(side) == 1 and side[0].kind == "letter"][:1]
    return [side[0] for side in inner if len(side) == 1 and side[0].kind == "letter"]


def _clause(row: Row, vocabulary: Vocabulary, may_have_asides: bool = False) -> Clause:
    """With what the labels of its braces claim."""
    asides = [aside for atom in atoms_in(row) for aside in atom.asides]
    if asides and not may_have_asides:
        raise Unreadable("a relation in a label is a claim, so it cannot stand in a premise", "", row[0].relation)
    usage = usage_of([row])
    if asides and not has_relation(row) and (usage.varied or usage.summed):
        row = (*row, Atom("sign", "=", relation=asides[0][0].relation), *row)  # its tree shows what binds their letters
    main = _chains(row, vocabulary) if has_relation(row) or not asides else ()
    labelled = (chain for aside in asides for chain in _chains(aside, vocabulary))
    return *main, *(tuple(replace(link, is_aside=True) for link in chain) for chain in labelled)


def _chains(row: Row, vocabulary: Vocabulary) -> Clause:
    if all(of_events := [read_set_relations(piece) if piece else None for piece in split(row, ",")]):
        return tuple(filter(None, of_events))
    chains = read_clause(row, lambda side: read_side(side, vocabulary))
    if whole_sample(first_side(row)) and "i" in vocabulary.names_of(*(link.right for link in chains[0])):
        message = "it is unclear whether i is one index here, or runs along the list"
        raise Unreadable(message, "Write the list as x_i, or use another index.", chains[0][0].relation)
    return chains
