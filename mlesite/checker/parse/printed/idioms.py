"""Everyday ways of writing that have only one reading, respelt as the notation that the parser knows."""

from collections.abc import Callable
from dataclasses import replace

from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.conditions import words
from mlesite.checker.parse.printed.spelling import atoms_in, spelt
from mlesite.checker.parse.printed.splitting import has_relation, split, trimmed

_BOUNDS = {"sup": "max", "inf": "min", "argsup": "argmax", "arginf": "argmin"}  # equal wherever a max is proved
_INDICATORS = ("𝟙", "𝟏", "𝕀", "I")


def respelt(lines: tuple[Row, ...]) -> tuple[Row, ...]:
    """The lines of one formula: x_{k′} gets an index of its own, and 1{x > 0} becomes 𝟙{x > 0}."""
    sums = (atom.sub for line in lines for atom in atoms_in(line) if atom.text in ("∑", "∏") and atom.sub)
    primed = frozenset(below[0].text for below in sums if _primes_of(below, 0))

    def change(row: Row) -> Row:
        return _with_plain_marks(_with_primed_indices(row, primed) if primed else row)

    return tuple(_as_a_limit(_without_its_aim(_without_its_label(_everywhere(change, line)))) for line in lines)


def _everywhere(change: Callable[[Row], Row], row: Row) -> Row:
    def inside(atom: Atom) -> Atom:
        if not (atom.sub or atom.sup or atom.parts or atom.asides):
            return atom
        sub, sup, *parts = (_everywhere(change, part) for part in (atom.sub, atom.sup, *atom.parts))
        asides = tuple(_everywhere(change, aside) for aside in atom.asides)
        return replace(atom, sub=sub, sup=sup, parts=tuple(parts), asides=asides)

    return tuple(map(inside, change(row)))


def _primes_of(row: Row, at: int) -> int:
    """How many marks make a letter with one prime here: 1 if the prime is its script, 2 if it follows, and else 0."""
    atom, after = row[at], (*row, END)[at + 1]
    if atom.kind != "letter" or atom.sub:
        return 0
    return 1 if spelt(atom.sup) == "′" else 2 if after.is_sign("′") and not atom.sup else 0


def _with_primed_indices(row: Row, letters: frozenset[str]) -> Row:
    atoms, at = [], 0
    while at < len(row):
        count = _primes_of(row, at) if row[at].text in letters else 0
        atoms.append(replace(row[at], text=f"{row[at].text}'", sup=()) if count else row[at])
        at += count or 1
    return tuple(atoms)


def _with_plain_marks(row: Row) -> Row:
    atoms: list[Atom] = []
    for atom, after in zip(row, (*row[1:], END), strict=False):
        if atom.kind == "word" and atom.text in _BOUNDS and atom.sub:
            atoms.append(replace(atom, text=_BOUNDS[atom.text]))
        elif atom == Atom("number", "1") and after.text in ("{}", "[]") and has_relation(after.parts[0]):
            atoms.append(replace(atom, kind="letter", text="𝟙"))
        elif atom.text in _INDICATORS and not atom.sup and has_relation(event := _unbraced(atom.sub)):
            atoms += [
                replace(atom, sub=()),
                replace(atom, kind="bracket", text="()", parts=(event,), sub=(), asides=()),
            ]
        elif atom.is_sign("∬"):
            atoms += [replace(atom, text="∫")] * 2
        elif atom.text == "∂" and len(atom.sub) == 1 and atom.sub[0].kind == "letter" and not atom.sup:
            bare = replace(atom, sub=(), asides=())
            atoms.append(replace(atom, kind="fraction", text="", parts=((bare,), (bare, *atom.sub)), sub=()))
        else:
            atoms.append(atom)
    return tuple(atoms)


def _unbraced(row: Row) -> Row:
    return row[0].parts[0] if len(row) == 1 and row[0].kind == "bracket" and not (row[0].sub or row[0].sup) else row


def _without_its_label(line: Row) -> Row:
    """The "m:" before y = Xβ + ε only names the model. An M_0 is one of several, which cannot all be assumed."""
    is_labelled = len(line) > 2 and line[0].text in ("m", "M", "ℳ") and not line[0].sub and line[1].is_sign(":")
    return line[2:] if is_labelled and any(atom.text in ("∼", "ε", "ϵ") for atom in line) else line


def _without_its_aim(line: Row) -> Row:
    """The "→ max" after an objective says what is wanted of it, and claims nothing."""
    match line:
        case (_, *_, Atom("sign", "→", sub=(), sup=()), Atom("word" | "text", "max" | "min", sup=())):
            return line[:-2]
    return line


def _as_a_limit(line: Row) -> Row:
    """ "1/n → 0 as n → ∞" is lim (1/n) = 0."""
    at = next((place for place, atom in enumerate(line) if words(atom) == "as"), 0)
    sides, where = split(trimmed(line[:at]), "→"), line[at + 1 :]
    if not at or len(sides) != 2 or len(split(where, "→")) != 2 or not all(sides) or any(map(has_relation, sides)):
        return line
    arrow = line[len(sides[0])]
    limit, body = Atom("word", "lim", sub=where), Atom("bracket", "()", (sides[0],))
    return limit, body, replace(arrow, text="="), *sides[1]
