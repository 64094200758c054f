"""Where one statement of a formula ends and the next begins: rows, columns and wide spaces."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from mlesite.notation.printed.atoms import COMMA, DOTS, Atom, Row, parse_mathml, read_atoms
from mlesite.notation.printed.grouping import group, paired
from mlesite.notation.printed.signs import COMPARISONS, is_relation
from mlesite.notation.printed.spelling import atoms_in
from mlesite.notation.printed.splitting import has_relation, relation_places, split
from mlesite.notation.unreadable import Unreadable

FOR_ALL = frozenset({"for all", "for every", "for each", "for any"})
CONDITIONS = FOR_ALL | {"if", "for", "when", "whenever"}
_CONNECTIVES = frozenset({"so", "hence", "thus", "therefore", "and so", "because", "since"})
_A_CONDITION_IN_WORDS = re.compile(r"(?i)indep|i\.?i\.?d|uncorr|positive|negative|assum|under|large|small|\((if|for) ")
_PUNCTUATION = (",", ";", ".")
_OPERATORS = "+−±∓⋅"


@dataclass(frozen=True)
class _Chunk:
    atoms: Row
    column: int = 0  # counted in pairs of cells, each with an & between them
    opens_row: bool = False
    opens_column: bool = False
    is_aligned: bool = False  # it runs across that &
    indented: bool = False  # it starts further right than the statement above it


@lru_cache(maxsize=512)
def lines_of(mathml: str) -> tuple[Row, ...]:
    """The formula's statements, each as one row."""
    lines: list[Row] = []
    aligned_in: dict[int, int] = {}  # for each column, the line that stands at its &
    spanning_rows: set[int] = set()
    at, after_and = 0, False  # the line that was last added to
    for chunk in _chunks(group(read_atoms(parse_mathml(mathml)))):
        if lines and _may_state_a_condition(chunk):
            lines[at] = _hedged(lines[at])
        if not trimmed(chunk.atoms) or (lines and _is_remark(chunk)):
            continue
        if lines and words(chunk.atoms[0]) == "and":
            chunk = replace(chunk, atoms=chunk.atoms[1:])
            after_and = True
        if not chunk.atoms:
            continue
        if lines and chunk.opens_column and _opens_with_sign(chunk.atoms) and not _breaks_off(lines[at]):
            # It carries on from above, and not from a reason or a second column that was printed in between.
            at = next((aligned_in[column] for column in range(chunk.column, -1, -1) if column in aligned_in), at)
        chunk = _as_condition(chunk, lines[at], after_and) if lines else chunk
        atoms, after_and = chunk.atoms, False
        if not lines or not _continues(lines[at], chunk):
            at = len(lines)
            lines.append(atoms[1:] if words(atoms[0]) == "and" and atoms[1:] else atoms)
        else:
            if chunk.opens_row and words(atoms[0]) not in CONDITIONS:
                spanning_rows.add(at)
            if at in spanning_rows and has_condition(lines[at] + atoms) and not is_range(atoms[1:]):
                hint = "State it before the formula, as a {.given}."
                raise Unreadable("it is unclear which rows this condition is for", hint, atoms[0].relation)
            lines[at] = (trimmed(lines[at]) if atoms[0].is_relation or words(atoms[0]) else lines[at]) + atoms
        if chunk.is_aligned:
            aligned_in[chunk.column] = at
    return tuple(_with_range_apart(paired(line)) for line in map(trimmed, lines) if line)


def lines_if_any(*formulas: str) -> tuple[Row, ...]:
    """None for a formula that cannot be read. Its own check says why."""
    lines: list[Row] = []
    for mathml in formulas:
        with suppress(Unreadable):
            lines += lines_of(mathml)
    return tuple(lines)


def stated_lines(mathml: str) -> tuple[Row, ...]:
    """Of a marked formula, which must have one."""
    if lines := lines_of(mathml):
        return lines
    raise Unreadable("this formula states nothing", "Remove its mark.")


def _as_condition(chunk: _Chunk, line: Row, after_and: bool) -> _Chunk:
    """After a wide space, (x ≠ 0) and i = 1, …, n are conditions. So is a bound that "and" joins to one."""
    atoms = trimmed(chunk.atoms)
    is_conditional = has_condition(line)
    if words(line[-1]) in CONDITIONS:
        return chunk
    if len(atoms) == 1 and atoms[0] == Atom("bracket", "()", atoms[0].parts) and is_bound(atoms[0].parts[0]):
        atoms = atoms[0].parts[0]
    elif not (is_range(atoms) or (after_and and is_conditional and (is_bound(atoms) or _bounds_a_letter(atoms)))):
        return chunk
    return replace(chunk, atoms=(Atom("text", "and" if is_conditional else "for"), *atoms))


def is_bound(row: Row) -> bool:
    """Anything longer than 0 < x < 1 may be a rule that is being cited, which must not be assumed."""
    sides = split(row, ",", *COMPARISONS)
    return len(sides) > 1 and all(len(side) == 1 for side in sides)


def _bounds_a_letter(row: Row) -> bool:
    """β > 2 − α"""
    return len(relation_places(row)) == 1 and row[0].kind == "letter" and row[1].is_sign(*"<≤>≥")


def is_range(row: Row) -> bool:
    """i = 1, …, n, or k = 0, 1, 2, …"""
    if len(row) < 5 or row[0].kind != "letter" or not row[1].is_sign("=") or has_relation(row[2:]):
        return False
    members = split(row[2:], ",")
    return (DOTS,) in members[1:] and len(members[0]) == 1


def _with_range_apart(line: Row) -> Row:
    """A range after a comma is a condition too."""
    for index, atom in enumerate(line[: condition_start(line)]):
        if atom.is_sign(",") and is_range(line[index + 1 :]):
            return (*line[:index], Atom("text", "for"), *line[index + 1 :])
    return line


def words(atom: Atom) -> str:
    return atom.text.strip(" ,.;:").lower() if atom.kind == "text" and not (atom.sub or atom.sup) else ""


def condition_start(row: Row) -> int:
    """The place of its first "for" or "if", or else its length."""
    return next((index for index, atom in enumerate(row) if words(atom) in CONDITIONS), len(row))


def has_condition(row: Row) -> bool:
    return condition_start(row) < len(row)


def with_and_as_comma(row: Row) -> Row:
    return tuple(COMMA if words(atom) == "and" else atom for atom in row)


def trimmed(row: Row) -> Row:
    while row and (row[-1].is_sign(*_PUNCTUATION) or (row[-1].kind == "text" and row[-1].text in _PUNCTUATION)):
        row = row[:-1]
    return row


def _chunks(row: Row) -> Iterator[_Chunk]:
    table = trimmed(row)
    if len(table) != 1 or table[0].kind != "table" or table[0].sub or table[0].sup:
        yield from (_Chunk(piece) for _, piece in _between_gaps(row))
        return
    has_left_cell = False
    for number, cells in enumerate(table[0].parts):
        opens_row = True
        for column in range(0, len(cells), 2):
            left, right, *_ = (*(cell.parts[0] for cell in cells[column : column + 2]), ())
            pieces = [(start, piece) for start, piece in _between_gaps(left + right) if piece]
            for place, (start, piece) in enumerate(pieces):
                is_aligned = start <= len(left) < start + len(piece) and bool(left or not column)
                is_set_in = has_left_cell or (bool(right) and right[0].kind == "gap")
                indented = number > 0 and not place and not left and is_set_in
                yield _Chunk(piece, column // 2, opens_row, not place, is_aligned, indented)
                opens_row = False
        has_left_cell |= bool(cells and cells[0].parts[0])


def _between_gaps(row: Row) -> Iterator[tuple[int, Row]]:
    """Each piece, with the place where it starts."""
    start = 0
    for index, atom in enumerate(row):
        if atom.kind == "gap" or words(atom) in _CONNECTIVES:
            yield start, row[start:index]
            start = index + 1
    yield start, row[start:]


def _is_remark(chunk: _Chunk) -> bool:
    """A reason or an equation number beside a row. Like all prose, it is not checked."""
    text = " ".join(atom.text for atom in chunk.atoms)
    if any(atom.kind != "text" for atom in chunk.atoms) or any(map(is_relation, text)):
        return False
    return bool(re.fullmatch(r"\(.*\)|(by|since|using|because|from) .*", text)) or (
        chunk.column > 0 and words(chunk.atoms[0]) not in {"or", *CONDITIONS}
    )


def _may_state_a_condition(chunk: _Chunk) -> bool:
    """In words, which the checker does not read."""
    atoms = list(atoms_in(chunk.atoms))
    text = " ".join(atom.text for atom in atoms if atom.kind == "text")
    return not has_relation(chunk.atoms) and bool(_A_CONDITION_IN_WORDS.search(text))


def _hedged(line: Row) -> Row:
    """With a note on its last sign, so that the link is not called false for want of that condition."""
    last = max((index for index, atom in enumerate(line) if atom.is_sign(*COMPARISONS)), default=None)
    if last is None:
        return line
    return (*line[:last], replace(line[last], sup=(Atom("text", "assumption"),)), *line[last + 1 :])


def _opens_with_sign(row: Row) -> bool:
    return row[0].is_relation or row[0].is_sign(*_OPERATORS)


def _breaks_off(row: Row) -> bool:
    return row[-1].is_relation or row[-1].is_sign(*_OPERATORS)


def _continues(line: Row, chunk: _Chunk) -> bool:
    first, last = chunk.atoms[0], line[-1]
    if last.is_sign(*_OPERATORS) and first.is_sign(*_OPERATORS):
        raise Unreadable("a sign both ends one row and begins the next", "Keep one of the two.", first.relation)
    if first.is_relation or _breaks_off(line):
        return True
    if {words(first), words(last)} & {*CONDITIONS, "or"} or words(first) == "and":
        return True
    if last.is_sign(*_PUNCTUATION):
        return False
    if first.is_sign("−", "±", "∓"):  # these can also begin a new statement
        return chunk.indented or not has_relation(chunk.atoms)
    is_a_factor = chunk.indented and chunk.opens_row and not chunk.column and not has_relation(chunk.atoms)
    return first.is_sign(*_OPERATORS) or (is_a_factor and not words(first))
