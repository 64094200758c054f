"""An index that is raised in brackets. x_j^{(i)} is read as the member (i, j) of a list that is no list of x_j."""

import re

from msgspec.structs import replace

from mlesite.checker.parse.printed.atoms import COMMA, END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in

RAISED = "⁽⁾"  # ends the letter of such a list, as an accent would
_INDICES = frozenset("ijklmnrst")
_FUNCTIONS = frozenset("fgFGhℓLMφϕψΓ")
_SPELT = re.compile(rf"{RAISED}(?:_(?:\{{([^{{}},]*),?([^{{}}]*)\}}|(.)))?")


def with_indices_lowered(lines: tuple[Row, ...]) -> tuple[Row, ...]:
    """x^{(n+1)} is as often a power, so it counts only where x also has a lone letter or number raised."""
    lone = ((atom.text, raised_index(atom)) for line in lines for atom in atoms_in(line))
    letters = frozenset(it for it, at in lone if len(at) == 1 and (at[0].text in _INDICES or at[0].text.isdigit()))
    return tuple(_lowered_in(line, letters) for line in lines) if letters else lines


def _lowered_in(row: Row, letters: frozenset[str]) -> Row:
    atoms = []
    for printed, after in zip(row, (*row[1:], END), strict=False):
        is_a_derivative = printed.text in _FUNCTIONS and after.text == "()"  # f^{(n)}(x)
        atom = (
            lowered(printed) if printed.text in letters and raised_index(printed) and not is_a_derivative else printed
        )
        sub, sup, *parts = (_lowered_in(part, letters) for part in (atom.sub, atom.sup, *atom.parts))
        asides = tuple(_lowered_in(aside, letters) for aside in atom.asides)
        atoms.append(replace(atom, sub=sub, sup=sup, parts=tuple(parts), asides=asides))
    return tuple(atoms)


def raised_index(atom: Atom) -> Row:
    """What stands in the brackets of x^{(i)} or x^{(i)2}. Empty for any other mark."""
    match atom.sup:
        case (Atom("bracket", "()", (index,), sub=(), sup=()), *rest) if atom.kind == "letter" and atom.text != "e":
            return index if [mark.kind for mark in rest] in ([], ["number"]) else ()
    return ()


def lowered(atom: Atom) -> Atom:
    below = (COMMA, *atom.sub) if atom.sub else ()
    return replace(atom, text=atom.text + RAISED, sub=(*raised_index(atom), *below), sup=atom.sup[1:])


def with_indices_raised(tex: str) -> str:
    """As it was printed: x_{j}^{(i)} for x⁽⁾_{i,j}."""

    def raised(found: re.Match[str]) -> str:
        above = found[1] or found[3]
        return (f"_{{{found[2]}}}" if found[2] else "") + (f"^{{({above})}}" if above else "")

    return _SPELT.sub(raised, tex)
