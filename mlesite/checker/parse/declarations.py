"""What formulas show of their names by their very shape, before any of them is read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from mlesite.checker.parse.names.abbreviations import words_set_by
from mlesite.checker.parse.names.usage import usage_of
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.conditions import is_range, words
from mlesite.checker.parse.printed.spelling import atoms_in, label, spelt
from mlesite.checker.parse.printed.splitting import has_relation, split
from mlesite.checker.parse.signs import COMPARISONS
from mlesite.checker.parse.syntax.defining import parts_of
from mlesite.checker.parse.syntax.laws import states_a_law


def with_own_usage(lines: tuple[Row, ...], vocabulary: Vocabulary) -> Vocabulary:
    """The formula that is being read also shows for itself how its letters are used."""
    own = usage_of(lines)
    return replace(vocabulary, usage=vocabulary.usage | own, own=own, counts=vocabulary.counts | _counts(lines))


def knowing_of(givens: Iterable[Row], definitions: Iterable[Row], vocabulary: Vocabulary) -> Vocabulary:
    """With the words that these set, the letters that they show to be numbers, and whether they bound π."""
    givens, definitions = tuple(givens), tuple(parts_of(tuple(definitions)))
    single = vocabulary.usage.single | usage_of((*givens, *definitions)).single
    heads = (split(line, *COMPARISONS)[0] for line in definitions)
    names = vocabulary.words.union(*(words_set_by(row, single) for row in (*givens, *heads)))
    declared = (line[0].text for line in givens if spelt(line[1:2]) in ("∈", "=", ","))
    counts = vocabulary.counts.union(declared, _counts(definitions))
    discrete, pi_varies = vocabulary.discrete.union(*map(_discrete, givens)), any(map(_bounds_pi, givens))
    return replace(
        vocabulary, words=names, counts=counts, discrete=discrete, pi_varies=vocabulary.pi_varies or pi_varies
    )


def _discrete(line: Row) -> Iterator[str]:
    """The θ of θ ∈ {0.2, 0.8}, θ ∈ ℕ, θ = 1, …, 5 and "θ = 0.2 or θ = 0.8"."""
    waiting: list[str] = []
    for piece in split(line, ","):
        waiting += map(label, piece[:1])
        has_cases = is_range(line) or any(words(atom) == "or" for atom in piece)
        if has_cases or any(sign.is_sign("∈") and it.text in ("{}", "ℕ", "ℤ") for sign, it in pairwise(piece)):
            yield from waiting
        waiting = [] if has_relation(piece) else waiting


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
