"""A link with a new letter for each part that the checker cannot read, such as se(β̂) or E[Y ∣ D = 1].

What holds for all values of the new letters holds of the parts, provided that each is a number.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from mlesite.audit.matrices import is_transposed
from mlesite.audit.rewriting import (
    OPERATORS,
    TIMES,
    has_a_slope,
    has_an_extremum,
    is_a_derivative,
    letters_of,
    terms_of,
    with_letters,
)
from mlesite.checker.parse.distributions import is_distribution
from mlesite.checker.parse.functions import BY_SPELLING, WORDS
from mlesite.checker.parse.matrices.marks import NORM, is_transpose, written
from mlesite.checker.parse.names.usage import MOMENTS, PROBABILITIES, holds_arguments, usage_of
from mlesite.checker.parse.printed.atoms import COMMA, END, TILDE, Atom, Row
from mlesite.checker.parse.printed.spelling import (
    atoms_in,
    has_star,
    is_bold,
    label,
    looks_random,
    opens_arguments,
    rows_in,
    spelt,
)

_FIRST_LETTER = ord("ա")  # Armenian, which no formula uses
_ORDERS_OF_MAGNITUDE = ("O", "o", "𝒪")
_GIVE_NUMBERS = {*"fghpqσℓLℒ𝒩𝕀𝟙", *PROBABILITIES, "tr", "Tr", "trace", "det"}  # even of a vector or a matrix


class Namer:
    """For one link, or for two that must have the same letters. `shaped` are the page's vectors and matrices."""

    def __init__(self, row: Row, shaped: frozenset[str], keeps_moments: bool = False) -> None:
        self._usage, self._shaped, self._keeps_moments = usage_of([row]), shaped, keeps_moments
        self._has_matrices = any(self._is_shaped(atom) or is_transposed(atom) for atom in atoms_in(row))
        self._letters: dict[Row, str] = {}
        self.parts: dict[str, str] = {}  # what each new letter stands for
        # A new letter would be held still under a derivative, a limit or a maximum.
        is_steady = not has_a_slope(named := self._named(row)) and all(it.text != "lim" for it in atoms_in(named))
        varied = self._usage.varied if has_an_extremum(named) else frozenset()
        is_steady &= all(varied.isdisjoint(letters_of(part)) for part in self._letters)
        self.row = named if is_steady and not (keeps_moments and self._hides_what_is_random(named)) else row

    def _hides_what_is_random(self, named: Row) -> bool:
        """In E[x g(x)], the x that is left would be taken for a constant."""
        hidden = {it.text for part in self._letters for it in atoms_in(part[-1].parts[0] if part[-1].parts else ())}
        averaged = (after for row in rows_in(named) for atom, after in pairwise(row) if atom.text in MOMENTS)
        left = (it for bracket in averaged for part in bracket.parts for it in atoms_in(part) if it.kind == "letter")
        return any(it.text in hidden and not looks_random(it.text) for it in left)

    def _named(self, row: Row) -> Row:
        atoms: list[Atom] = []
        while row:
            length = self._call(row) or int(self._is_one_quantity(row))
            if length:
                if atoms and atoms[-1].kind in ("letter", "number", "bracket", "fraction", "root"):
                    atoms.append(TIMES)  # or the letter before it would seem to be called
                atoms.append(self._standing_for(row[:length]))
            elif row[0].text == "exp" and row[1:] and opens_arguments(row[1]) and not row[1].sup:
                atoms.append(Atom("bracket", "()", ((row[0], *self._named(row[1:2])),)))
                length = 2
            elif row[0].text in {*MOMENTS, *PROBABILITIES} and not self._keeps_moments:
                return (*atoms, *row)  # how far it reaches is not known
            else:
                parts = tuple(map(self._named, row[0].parts))
                atoms.append(
                    replace(row[0], parts=parts, sup=self._named(row[0].sup) if row[0].text == "e" else row[0].sup)
                )
            row = row[length or 1 :]
        return tuple(atoms)

    def _is_shaped(self, atom: Atom) -> bool:
        is_an_operator = atom.text in {*MOMENTS, *PROBABILITIES}
        return atom.kind == "letter" and not is_an_operator and (is_bold(atom.text) or atom.text in self._shaped)

    def _call(self, row: Row) -> int:
        """The length of the f(x) or f′(x) that opens the row."""
        name, place = row[0], 2 if row[1:] and row[1].is_sign("′") else 1
        bracket = (*row, END, END)[place]
        if not name.is_name or not opens_arguments(bracket) or name.text in (*WORDS, *_ORDERS_OF_MAGNITUDE, "lim"):
            return 0
        if name.text in BY_SPELLING or is_transposed(bracket) or bracket.sub:
            return 0
        if name.text in MOMENTS and self._keeps_moments:
            return 0
        if self._has_matrices and name.text not in _GIVE_NUMBERS:
            return 0
        is_a_density = any(atom.is_sign(";", "∣") for atom in bracket.parts[0])
        if name.text in ("N", "𝒩") or (name.kind != "letter" and is_distribution(name.text)):
            return place + 1 if is_a_density else 0  # N(0, 1) + N(0, 1) is not 2N(0, 1)
        is_a_factor = name.text in self._usage.variables and not holds_arguments(bracket)
        is_called = name.kind != "letter" or name.text in {*MOMENTS, *PROBABILITIES} or holds_arguments(bracket)
        is_called |= label(name) in self._usage.called and name.text not in self._usage.variables
        is_usual = name.text[0] in "fgFGϕφℓσ" and not is_a_factor
        return place + 1 if is_called or is_usual else 0

    def _is_one_quantity(self, row: Row) -> bool:
        atom, after = row[0], (*row, END)[1]
        if atom.text == NORM or (atom.text == "||" and self._has_matrices):
            return True
        if self._has_matrices and (atom.kind != "letter" or self._is_shaped(atom) or atom.text.isupper()):
            return False
        if is_a_derivative(atom):
            return len(atom.parts[0]) > 1
        if atom.kind in ("word", "text"):  # anything else after it may be its argument
            return atom.text not in (*WORDS, "lim") and after.kind in ("sign", "end") and after.text not in OPERATORS
        is_an_operator = atom.text in {*MOMENTS, *PROBABILITIES}
        has_a_long_subscript = any(mark.sub or mark.sup or mark.parts for mark in atom.sub)
        return atom.kind == "letter" and not is_an_operator and (_has_a_tag(atom) or has_a_long_subscript)

    def _standing_for(self, part: Row) -> Atom:
        last = part[-1]
        is_a_power = len(last.sup) == 1 and last.sup[0].kind == "number" and not _has_a_tag(last)
        is_a_power |= len(part) == 2 and bool(last.sup) and opens_arguments(last) and not has_star(last)
        # Books disagree on whether E(X)² squares the mean or X.
        if is_a_power and not (part[0].text in MOMENTS and last.parts and len(terms_of(last.parts[0])) > 1):
            return Atom("bracket", "()", ((self._standing_for((*part[:-1], replace(last, sup=()))),),), sup=last.sup)
        return Atom("bracket", "()", (self._letter_for(part),))

    def _letter_for(self, part: Row) -> Row:
        """With the indices and the variables of integration on which the part depends."""
        printed = dict.fromkeys(atom.text for atom in atoms_in(part) if atom.kind == "letter")
        indices = [it for it in printed if it in self._usage.summed]
        variables = sorted(it for it in printed if any(it[0] == name[0] for name in self._usage.integrated))
        key = with_letters(part, {index: f"#{place}" for place, index in enumerate(indices)})
        key = tuple(replace(it, text="[]") if opens_arguments(it) and part[0].text in MOMENTS else it for it in key)
        letter = self._letters.setdefault(key, chr(_FIRST_LETTER + len(self._letters)))
        letter += TILDE * self._keeps_moments  # which makes it random
        self.parts.setdefault(letter, written(part))
        if variables:
            arguments = [
                atom for atom in atoms_in(part) if atom.kind == "letter" and atom.text in (*variables, *indices)
            ]
            arguments = list(dict.fromkeys(replace(atom, sup=()) for atom in arguments))
            return Atom("letter", letter), Atom("bracket", "()", (tuple(_listed(arguments)),))
        return (Atom("letter", letter, sub=tuple(_listed([Atom("letter", it) for it in indices]))),)


def _listed(atoms: list[Atom]) -> Iterator[Atom]:
    for place, atom in enumerate(atoms):
        yield from (COMMA, atom) if place else (atom,)


def _has_a_tag(atom: Atom) -> bool:
    """What is raised is no power: Y⁰, θ^*, or β with the word "ridge"."""
    is_a_word = len(atom.sup) == 1 and atom.sup[0].kind in ("word", "text") and not is_transpose(atom.sup[0])
    return atom.kind == "letter" and (has_star(atom) or is_a_word or spelt(atom.sup) in ("0", "1"))


def spelt_back(text: str, parts: Iterable[tuple[str, str]]) -> str:
    """A message, with each part in place of its letter."""
    for letter, part in parts:
        text = text.replace(letter, part)
    return text
