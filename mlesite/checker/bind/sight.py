"""Which definitions a formula may have to do with, from what it prints. So a long page is bound in linear time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from mlesite.checker.parse.declarations import with_own_usage
from mlesite.checker.parse.names.abbreviations import run_at
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import END
from mlesite.checker.parse.printed.layout import lines_if_any
from mlesite.checker.parse.printed.spelling import atoms_in, family, label, opens_arguments, stem
from mlesite.checker.parse.printed.splitting import first_side, relation_places
from mlesite.checker.parse.syntax.defining import parts_of, solved_for_the_name
from mlesite.values.claims import Claim


class Sight:
    """A page has few letters to define, so all its other definitions are of names with a number, such as f_12."""

    def __init__(self, definitions: Mapping[int, str]) -> None:
        """The MathML of each, by its place."""
        self._definitions = definitions
        self._by_number: dict[str, list[int]] = {}  # "" for those with a name that has none
        self._by_letter: dict[str, list[int]] = {}
        for place, mathml in definitions.items():
            is_a_chain = any(len(relation_places(line)) > 1 for line in lines_if_any(mathml))  # it may define more
            for name in [name for name, _ in heads_printed(mathml)] + [""] * is_a_chain or [""]:
                self._by_number.setdefault(_number_of(name), []).append(place)
                self._by_letter.setdefault(stem(name), []).append(place)

    def of(self, claim: Claim, ahead: Sequence[int], vocabulary: Vocabulary) -> list[int]:
        """The places, in order, of those with no number or with one that it leads to, and of members of its lists."""
        if claim.mark == "define" and not all(_number_of(name) for name, _ in heads_printed(claim.mathml)):
            return list(self._definitions)  # any of them may have used that name as a variable
        vocabulary = with_own_usage(lines_if_any(claim.mathml), vocabulary)
        lists = {stem(name) for name, _ in vocabulary.usage.subscripts if vocabulary.is_list(name)}
        found = {place for letter in lists for place in self._by_letter.get(letter, ())}
        printed = [claim.mathml, claim.lead, claim.variable or "", *claim.preceding, *claim.following]
        printed += [self._definitions[place] for place in (*found, *ahead)]
        for mathml in printed:  # the list grows by each definition that is met
            numbers = {"", *map(_number_of, names_printed(mathml) if mathml else ())}
            met = {place for number in numbers for place in self._by_number.get(number, ())} - found
            printed += map(self._definitions.__getitem__, met)
            found |= met
        return sorted(found)


def _number_of(name: str) -> str:
    subscript = name.partition("_")[2].strip("{}")
    return subscript if subscript.isdigit() else ""


@lru_cache(maxsize=4096)
def names_printed(mathml: str) -> frozenset[str]:
    atoms = [atom for line in lines_if_any(mathml) for atom in atoms_in(line) if atom.is_name]
    return frozenset(name for atom in atoms for name in (label(atom), family(atom)))


def heads_printed(mathml: str) -> Iterator[tuple[str, bool]]:
    """The name that starts each equation, and whether a bracket follows it. That of r_i is r."""
    for line in parts_of(lines_if_any(mathml)):
        line = solved_for_the_name(first_side(line), line[len(first_side(line)) + 1 :])[0] or line
        first, after = line[0], (*line, END)[max(1, len(run_at(line, 0)))]
        if first.is_name:
            is_a_list = not opens_arguments(after) and [mark.kind for mark in first.sub] == ["letter"]
            yield family(first) if is_a_list else label(first), opens_arguments(after)
        elif first.text == "()":
            yield from ((label(atom), False) for atom in first.parts[0] if atom.is_name)
