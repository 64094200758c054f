"""What the printed lines of a formula and its givens show of their letters, before any is lowered."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from mlesite.checker.bind.matrices.grounds import Grounds, names_in
from mlesite.checker.bind.matrices.letters import Lexicon
from mlesite.checker.bind.matrices.table import letter_in
from mlesite.checker.bind.premises import Declaration, Role
from mlesite.checker.parse.declarations import knowing_of
from mlesite.checker.parse.matrices.marks import is_table, tidied_lines, written
from mlesite.checker.parse.matrices.phrases import name_of, without_exponent
from mlesite.checker.parse.matrices.relations import range_of
from mlesite.checker.parse.names.usage import MOMENTS, holds_arguments, usage_of
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, rows_in, spelt, stem, with_neighbours
from mlesite.checker.parse.printed.splitting import first_side, split

_OTHER_VALUE = {"[0,1]": "0", "[−1,1]": "−1", "[1,−1]": "−1"}  # by a set as it is written


def lexicon_of(grounds: Grounds, opaque: Sequence[Declaration]) -> Lexicon:
    table, links = grounds.table, grounds.given_links
    has_means = any(atom.text in MOMENTS or atom.text == "∼" for line in grounds.lines for atom in atoms_in(line))
    elsewhere = (line for _, mathml in table.page.random for line in tidied_lines(mathml))
    said = usage_of(map(_showing_what_is_random, (*grounds.lines, *elsewhere))).random if has_means else ()
    used = [*table.lines_of(grounds.claim), *(it.body for it in grounds.named)]
    used += [it.left for it in links if it.sign.text != "∈"]
    sets = [(written(it.left), it.right) for it in links if it.sign.text == "∈"]
    pairs = ((name, written(row).replace("+", "")) for name, row in sets if row and row[0].text == "{}")
    unread = [each for each in opaque if each.role is not Role.MENTIONED]
    return Lexicon(
        grounds.scope,
        grounds.printed,
        variables=usage_of(grounds.lines).variables - set("fgh"),
        called=_only_called(grounds.lines),
        random={name for each in said for name in (each, each.partition("_")[0] if each[-1] in "ijklmnt" else each)},
        ranges={index.text: last for index, last in filter(None, map(range_of, grounds.given_lines))},
        binary={name: _OTHER_VALUE[values] for name, values in pairs if values in _OTHER_VALUE},
        words=frozenset(name_of(it.left[0]) for it in links if len(it.left) == 1).union(grounds.scope.letters),
        unread=frozenset(stem(each.name) for each in unread),
        lists=frozenset(letter_in(it) for it in names_in(used) if spelt(it.sub) in set("ijkl")),
        members=frozenset(name for name, _ in sets),
        pi_varies=knowing_of(grounds.given_lines, (), Vocabulary()).pi_varies,
        c_is_any_constant=not any(it.name == it.said[:1] == "C" for it in unread) and _only_ends_sides("C", grounds),
    )


def _showing_what_is_random(line: Row) -> Row:
    """The law of Ax + b does not make A and b random, nor that of y∣X the X."""
    left = first_side(line := _without_conditions(line))
    if not left or line[len(left)].text != "∼":
        return () if any(atom.text == "∼" for atom in line) and not any(it.is_sign(",") for it in line) else line
    subject = split(left, "∣")[0]
    return (*subject, *line[len(left) :]) if all(len(each) == 1 for each in split(subject, ",")) else ()


def _without_conditions(row: Row) -> Row:
    """With each bracket cut at its bar."""
    return tuple(replace(it, parts=tuple(split(_without_conditions(part), "∣")[0] for part in it.parts)) for it in row)


def _only_called(lines: Sequence[Row]) -> frozenset[str]:
    """The names that have round or square brackets after them wherever they stand. One with a prime has too."""
    bare: set[str] = set()
    telling: set[str] = set()
    for row in (row for line in lines for row in rows_in(line)):
        for atom, after in ((it, after) for it, after in pairwise((*row, END)) if it.is_name):
            name, exponent = without_exponent(atom)
            is_called = after.text in ("()", "[]") and not is_table(after) and spelt(exponent) in ("", "′", "′′")
            if not is_called:
                bare.add(name_of(name))
            elif holds_arguments(after) or exponent or atom.text in "fgℓ":
                telling.add(name_of(name))
    return frozenset(telling - bare)


def _only_ends_sides(name: str, grounds: Grounds) -> bool:
    """As a + C does, of which the page says nothing else."""
    letter, rows = Atom("letter", name), (row for line in grounds.lines for row in rows_in(line))
    places = ((before, after) for row in rows for before, atom, after in with_neighbours(row) if atom == letter)
    are_last = all(before.is_sign("+") and (after is END or after.is_relation) for before, after in places)
    is_known = name in grounds.scope.letters or grounds.scope.definitions_of(letter)
    return are_last and not is_known and letter not in names_in(grounds.given_lines)
