"""Where one statement of a formula ends and the next begins: rows, columns and wide spaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from mlesite.notation.atoms import Atom, Row, read_atoms
from mlesite.notation.grouping import group, split
from mlesite.notation.signs import COMPARISONS, is_relation, parse_mathml
from mlesite.notation.tree import Unreadable

CONDITIONS = frozenset({"if", "for", "when", "whenever", "for all"})
_CONNECTIVES = frozenset({"so", "hence", "thus", "therefore", "and so"})
_PUNCTUATION = (",", ";", ".")


@dataclass(frozen=True)
class _Chunk:
    atoms: Row
    indented: bool = False  # a row of `aligned` with nothing left of its first &
    side_column: bool = False
    opens_row: bool = False


@lru_cache(maxsize=512)
def lines_of(mathml: str) -> tuple[Row, ...]:
    """The formula's statements, each as one row."""
    lines: list[Row] = []
    spans_rows = False
    for chunk in _chunks(group(read_atoms(parse_mathml(mathml)))):
        if not _trimmed(chunk.atoms) or (lines and _is_remark(chunk)):
            continue
        chunk = _as_condition(chunk) if lines else chunk
        atoms = chunk.atoms
        continues = bool(lines) and _continues(lines[-1], chunk)
        spans_rows = continues and (spans_rows or (chunk.opens_row and words(atoms[0]) not in CONDITIONS))
        if spans_rows and any(words(atom) in CONDITIONS for atom in lines[-1] + atoms):
            hint = "State it before the formula, as a {.given}."
            raise Unreadable("it is unclear which rows this condition is for", hint, atoms[0].relation)
        if continues:
            lines[-1] = (_trimmed(lines[-1]) if atoms[0].is_relation or words(atoms[0]) else lines[-1]) + atoms
        else:
            lines.append(atoms[1:] if words(atoms[0]) == "and" else atoms)
    return tuple(line for line in map(_trimmed, lines) if line)


def _as_condition(chunk: _Chunk) -> _Chunk:
    """After a wide space, (x ≠ 0) means "for x ≠ 0"."""
    match _trimmed(chunk.atoms):
        case (Atom("bracket", "()", (inside,), sub=(), sup=()),):
            sides = split(inside, ",", *COMPARISONS)
            # Anything longer may be a rule that is being cited, which must not be assumed.
            if len(sides) > 1 and all(len(side) == 1 for side in sides):
                return replace(chunk, atoms=(Atom("text", "for"), *inside))
    return chunk


def words(atom: Atom) -> str:
    return atom.text.strip(" ,.;:").lower() if atom.kind == "text" and not (atom.sub or atom.sup) else ""


def _trimmed(row: Row) -> Row:
    while row and (row[-1].is_sign(*_PUNCTUATION) or (row[-1].kind == "text" and row[-1].text in _PUNCTUATION)):
        row = row[:-1]
    return row


def _chunks(row: Row) -> Iterator[_Chunk]:
    table = _trimmed(row)
    if len(table) != 1 or table[0].kind != "table" or table[0].sub or table[0].sup:
        yield from map(_Chunk, _between_gaps(row))
        return
    for number, cells in enumerate(table[0].parts):
        opens_row = True
        for column in range(0, len(cells), 2):
            atoms = tuple(atom for cell in cells[column : column + 2] for atom in cell.parts[0])
            indented = number > 0 and not cells[column].parts[0] and bool(table[0].parts[0][0].parts[0])
            for piece in filter(None, _between_gaps(atoms)):
                yield _Chunk(piece, indented, column > 0, opens_row)
                indented = opens_row = False


def _between_gaps(row: Row) -> Iterator[Row]:
    start = 0
    for index, atom in enumerate(row):
        if atom.kind == "gap" or words(atom) in _CONNECTIVES:
            yield row[start:index]
            start = index + 1
    yield row[start:]


def _is_remark(chunk: _Chunk) -> bool:
    """A reason or an equation number beside a row. Like all prose, it is not checked."""
    text = " ".join(atom.text for atom in chunk.atoms)
    if any(atom.kind != "text" for atom in chunk.atoms) or any(map(is_relation, text)):
        return False
    return bool(re.fullmatch(r"\(.*\)|(by|since|using|because|from) .*", text)) or (
        chunk.side_column and words(chunk.atoms[0]) not in {"or", *CONDITIONS}
    )


def _continues(line: Row, chunk: _Chunk) -> bool:
    first, last = chunk.atoms[0], line[-1]
    if last.is_sign("+", "−", "⋅") and first.is_sign("+", "−", "⋅"):
        raise Unreadable("a sign both ends one row and begins the next", "Keep one of the two.", first.relation)
    if first.is_relation or last.is_relation or last.is_sign("+", "−", "⋅"):
        return True
    if {words(first), words(last)} & CONDITIONS:
        return True
    if last.is_sign(*_PUNCTUATION):
        return False
    # A minus can also begin a new statement.
    if first.is_sign("−"):
        return chunk.indented or not any(atom.is_relation for atom in chunk.atoms)
    return first.is_sign("+", "⋅")
