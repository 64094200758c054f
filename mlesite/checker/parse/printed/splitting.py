"""Finding the signs in a row, and cutting it there."""

from msgspec.structs import replace

from mlesite.checker.parse.printed.atoms import Atom, Row

PUNCTUATION = (",", ";", ".")


def has_relation(row: Row) -> bool:
    return any(atom.is_relation for atom in row)


def relation_places(row: Row) -> list[int]:
    return [index for index, atom in enumerate(row) if atom.is_relation]


def hedged(line: Row, last_only: bool = False) -> Row:
    """So that its links are not called false, where something else may be meant."""
    signs = relation_places(line)[-1 if last_only else 0 :]
    return tuple(replace(atom, hedged=True) if index in signs else atom for index, atom in enumerate(line))


def first_side(row: Row) -> Row:
    """What stands before its first relation. Nothing, if it has none."""
    return next((row[:index] for index, atom in enumerate(row) if atom.is_relation), ())


def split(row: Row, *signs: str) -> list[Row]:
    pieces: list[Row] = [()]
    for atom in row:
        if atom.is_sign(*signs):
            pieces.append(())
        else:
            pieces[-1] += (atom,)
    return pieces


def split_despite_notes(row: Row, sign: str) -> list[Row]:
    """Like `split`, for a sign that may carry a note, as ∼ does "iid"."""
    return split(tuple(Atom("sign", sign) if atom.text == sign else atom for atom in row), sign)


def signs_and_sides(row: Row) -> tuple[list[str], list[Row]]:
    """Its relations, and what stands between them. One that carries a note does not cut the row."""
    signs = [atom.text for atom in row if atom.is_relation]
    return signs, split(row, *signs)


def trimmed(row: Row) -> Row:
    while row and (row[-1].is_sign(*PUNCTUATION) or (row[-1].kind == "text" and row[-1].text in PUNCTUATION)):
        row = row[:-1]
    return row
