"""A value in cases."""

from mlesite.notation.printed.atoms import Atom, Row
from mlesite.notation.printed.layout import CONDITIONS, trimmed, words
from mlesite.notation.syntax.cursor import Cursor
from mlesite.notation.tree import Branch, Cases, Every
from mlesite.notation.unreadable import Unreadable

_OTHERWISE = ("otherwise", "else", "elsewhere", "o.w", "o/w")


def read_cases(cursor: Cursor, table: Atom) -> Cases:
    rows = [[_tidied(cell.parts[0]) for cell in cells] for cells in table.parts]
    branches = [_branch(cursor, [cell for cell in cells if cell]) for cells in rows if any(cells)]
    if not branches or any(branch.condition is None for branch in branches[:-1]):
        raise Unreadable("only the last of the cases can be “otherwise”")
    return Cases(tuple(branches))


def _tidied(cell: Row) -> Row:
    marks = tuple(atom for atom in cell if atom.kind != "gap")
    while marks and (words(marks[0]) in CONDITIONS or marks[0].is_sign(",")):
        marks = marks[1:]
    return trimmed(marks)


def _branch(cursor: Cursor, cells: list[Row]) -> Branch:
    if len(cells) != 2:
        raise Unreadable("each of the cases needs a value and a condition", r"Write 1 & \text{if } x > 0 \\ ….")
    value, condition = cells
    is_last = len(condition) == 1 and words(condition[0]) in _OTHERWISE
    return Branch(cursor.read(value), None if is_last else Every(cursor.read_links(condition)))
