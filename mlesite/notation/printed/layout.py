"""Where one statement of a formula ends and the next begins: rows, columns and wide spaces."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, permutations

from mlesite.notation.printed.atoms import COMMA, DOTS, Atom, Row, parse_mathml, read_atoms
from mlesite.notation.printed.grouping import group, paired
from mlesite.notation.printed.signs import ARROWS, COMPARISONS, is_relation
from mlesite.notation.printed.spelling import atoms_in, label
from mlesite.notation.printed.splitting import has_relation, relation_places, split
from mlesite.notation.unreadable import Unreadable

FOR_ALL = frozenset({"for all", "for every", "for each", "for any"})
CONDITIONS = FOR_ALL | {"if", "for", "when", "whenever"}
_REASONS = frozenset({"because", "since"})
_CONNECTIVES = _REASONS | {"so", "hence", "thus", "therefore", "and so"}
_A_CONDITION_IN_WORDS = re.compile(r"(?i)indep|i\.?i\.?d|uncorr|positive|negative|assum|under|large|small")
_OPENS_A_CONDITION = re.compile(r"\(?(if|for|when|where|provided|given|at|with|as long|unless|only|otherwise|up to)\b")
_PUNCTUATION = (",", ";", ".")
_OPERATORS = "+−±∓⋅"


@dataclass(frozen=True)
class _Chunk:
    atoms: Row
    row: int = 0
    column: int = 0  # counted in pairs of cells, each with an & between them
    opens_row: bool = False
    opens_column: bool = False
    is_aligned: bool = False  # it runs across that &, or opens a row and is no reason
    indented: bool = False  # nothing stands left of its &, as something does in a row above
    is_set_in: bool = False  # by a gap, which the first row lacks


@lru_cache(maxsize=512)
def lines_of(mathml: str) -> tuple[Row, ...]:
    """The formula's statements, each as one row."""
    lines: list[Row] = []
    row_of: list[int] = []  # where each line starts
    aligned_in: dict[int, int] = {}  # for each column, the line that stands at its &
    spanning_rows: set[int] = set()
    at, after_and = 0, False  # the line that was last added to
    for chunk in _chunks(group(read_atoms(parse_mathml(mathml)))):
        if not trimmed(chunk.atoms):
            continue
        if lines and _may_state_a_condition(trimmed(chunk.atoms)):
            lines[at] = _hedged(lines[at], last_only=at in spanning_rows)
        if lines and _is_remark(chunk):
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
        if lines and _continues(lines[at], chunk):
            if chunk.opens_row and words(atoms[0]) not in CONDITIONS:
                spanning_rows.add(at)
            if at in spanning_rows and has_condition(lines[at] + atoms) and not is_range(atoms[1:]):
                hint = "State it before the formula, as a {.given}."
                raise Unreadable("it is unclear which rows this condition is for", hint, atoms[0].relation)
            lines[at] = (trimmed(lines[at]) if atoms[0].is_relation or words(atoms[0]) else lines[at]) + atoms
        elif lines and not chunk.opens_row and _are_values_of_one_letter(lines[at], atoms):
            lines[at] = (*trimmed(lines[at]), COMMA, *atoms)
        else:
            at = len(lines)
            row_of.append(chunk.row)
            lines.append(atoms[1:] if words(atoms[0]) == "and" and atoms[1:] else atoms)
        if chunk.is_aligned:
            aligned_in[chunk.column] = at
    for one, other in permutations(range(len(lines)), 2):
        if row_of[one] == row_of[other] and _may_reach(lines[other], lines[one], is_after=other > one):
            lines[one] = _hedged(lines[one], last_only=False)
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
    if inside := _bracketed_condition(atoms):
        atoms = inside
    elif not (is_range(atoms) or (after_and and is_conditional and (is_bound(atoms) or _bounds_a_letter(atoms)))):
        return chunk
    return replace(chunk, atoms=(Atom("text", "and" if is_conditional else "for"), *atoms))


def _bracketed_condition(row: Row) -> Row:
    """What stands inside (x > 0) or (for x > 0)."""
    if len(row) != 1 or row[0] != Atom("bracket", "()", row[0].parts) or not (inside := row[0].parts[0]):
        return ()
    inside = inside[1:] if words(inside[0]) in CONDITIONS - FOR_ALL else inside
    return inside if is_bound(inside) else ()


def is_bound(row: Row) -> bool:
    """More than −1 < x < 1, or a letter on both sides, may be a rule that is being cited, which must not be assumed."""
    sides = [side[1:] if side and side[0].is_sign("−") else side for side in split(row, ",", *COMPARISONS)]
    return len(sides) > 1 and all(len(side) == 1 for side in sides) and not any(map(may_be_a_rule, split(row, ",")))


def may_be_a_rule(row: Row) -> bool:
    """An equation with a letter on both sides."""
    indices = {mark for atom in atoms_in(row) for mark in atom.sub}
    sides = [{label(atom) for atom in {*atoms_in(side)} - indices if atom.kind == "letter"} for side in split(row, "=")]
    return any(one & other for one, other in pairwise(sides))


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
    top = sum((cell.parts[0] for cell in table[0].parts[0]), ()) if table[0].parts else ()
    for number, cells in enumerate(table[0].parts):
        opens_row = True
        for column in range(0, len(cells), 2):
            left, right, *_ = (*(cell.parts[0] for cell in cells[column : column + 2]), ())
            if _parts_two_statements(tuple(atom for cell in cells[: column + 1] for atom in cell.parts[0]), right):
                left += (Atom("gap"),) if left else ()
            pieces = [(start, piece) for start, piece in _between_gaps(left + right) if piece]
            for place, (start, piece) in enumerate(pieces):
                is_aligned = start <= len(left) < start + len(piece) and bool(left or not column)
                is_reason = start > 0 and words((left + right)[start - 1]) in _REASONS
                is_aligned |= opens_row and not column and not is_reason
                indented = has_left_cell and not place and not left
                is_set_in = opens_row and not column and start > 0 and not left and top[:1] != right[:1]
                yield _Chunk(piece, number, column // 2, opens_row, not place, is_aligned, indented, is_set_in)
                opens_row = False
        has_left_cell |= bool(cells and cells[0].parts[0])


def _parts_two_statements(before: Row, after: Row) -> bool:
    """As the & of a = 2 & b = 4 does, which is no product 2b."""
    are_statements = has_relation(before) and (has_relation(after) or bool(_bracketed_condition(after)))
    return are_statements and before[-1].kind != "sign" and after[0].kind != "sign"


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


def _may_state_a_condition(row: Row) -> bool:
    """In a form that the checker does not read."""
    if _bracketed_condition(row) or words(row[0]) in CONDITIONS:
        return False
    if _OPENS_A_CONDITION.match(words(row[0])) or (len(row) == 1 and any(map(has_relation, row[0].parts))):
        return True
    text = " ".join(atom.text for atom in atoms_in(row) if atom.kind == "text")
    return not has_relation(row) and bool(_A_CONDITION_IN_WORDS.search(text))


def _may_reach(line: Row, neighbour: Row, is_after: bool) -> bool:
    """A reader may take the arrow of A, B ⟹ C, or the condition of A, B for C, to cover A too."""
    is_conditional = [any(atom.is_sign(*ARROWS) for atom in row) or has_condition(row) for row in (line, neighbour)]
    if is_conditional != [True, False] or (has_condition(line) and not is_after):
        return False
    return not {label(atom) for atom in atoms_in(line) if atom.is_name}.isdisjoint(map(label, atoms_in(neighbour)))


def _hedged(line: Row, last_only: bool) -> Row:
    """So that its links are not called false for want of that condition."""
    signs = relation_places(line)[-1 if last_only else 0 :]
    return tuple(replace(atom, hedged=True) if index in signs else atom for index, atom in enumerate(line))


def _are_values_of_one_letter(line: Row, following: Row) -> bool:
    """x = 2 and x = −2 are one list, however wide the space between them."""
    are_alike = len(line) > 2 and line[0].kind == "letter" and line[1].is_sign("=") and line[:2] == following[:2]
    return are_alike and not has_condition(line + following) and not has_relation(following[2:])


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
    if len(line) == 1 and _OPENS_A_CONDITION.match(words(last)):  # what follows "only if" is no claim
        return True
    if last.is_sign(*_PUNCTUATION):
        return False
    if first.is_sign("−", "±", "∓"):  # these can also begin a new statement
        return chunk.indented or chunk.is_set_in or not has_relation(chunk.atoms)
    is_a_factor = chunk.is_set_in and not (has_relation(chunk.atoms) or words(first))
    return first.is_sign(*_OPERATORS) or is_a_factor
