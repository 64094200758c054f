"""Sides and the relations between them."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from mlesite.checker.parse.names.abbreviations import run_at
from mlesite.checker.parse.printed.atoms import COMMA, Atom, Row
from mlesite.checker.parse.printed.conditions import is_range, with_and_as_comma, words
from mlesite.checker.parse.printed.spelling import atoms_in, label
from mlesite.checker.parse.printed.splitting import first_side, relation_places, split, trimmed
from mlesite.checker.parse.signs import COMPARISONS, is_arrow
from mlesite.checker.parse.syntax.sets import read_set, whole_sample
from mlesite.checker.parse.tree import Chain, Clause, Link, Node, Unread
from mlesite.checker.parse.unreadable import Unreadable

Read = Callable[[Row], Node]

_REFERENCE = re.compile(r"\(?[\w.⋅⋆†,−]{1,12}\)|!|[\d.]+")
_ANOTHER_RELATION = re.compile(r"(?i)\?|approx|asym|dist|law|a\.?s\.?$|prob|not|wrong|false|large|small")
_AN_ASSUMPTION = re.compile(r"(?i)i\.?i\.?d|ind|assum|under|null|uncorr")


def read_clause(row: Row, read: Read) -> Clause:
    """Chains with commas between them. A side that cannot be read is `Unread`."""
    if is_range(row):
        row = (row[0], replace(row[1], text="∈"), Atom("bracket", "{}", (row[2:],)))
    row = _each_observation(_one_of(row))
    _refuse_commas_between_digits(row)
    _refuse_shared_bounds(row)
    chains: list[Chain] = []
    subjects: list[Row] = []  # the a and b of "a, b > 0"
    for piece in filter(None, split(with_and_as_comma(row), ",", ";")):
        signs = relation_places(piece)
        if not signs:
            subjects.append(piece)
            continue
        listed = all(map(_is_one_name, (*subjects, piece[: signs[0]])))
        if subjects and (not listed or chains or len(signs) > 1):
            break
        chains += [_chain(subject + piece[signs[0] :], read) for subject in (*subjects, piece[: signs[0]])]
        subjects = []
    if subjects or not chains:
        stray = subjects[0] if subjects else ()
        read(stray)  # its own fault, if it has one, says more; an empty row always has
        raise Unreadable("a part of this formula has no relation of its own", "", stray[0].relation)
    return tuple(chains)


def _is_one_name(row: Row) -> bool:
    return (len(row) == 1 and row[0].kind == "letter") or (len(row) > 1 and run_at(row, 0) == row)


def _refuse_commas_between_digits(row: Row) -> None:
    for before, after in pairwise(split(row, ",")):
        digits = [atom.text for atom in before[-1:] + after[:1] if atom.kind == "number"]
        has_letters = any(atom.is_name for atom in atoms_in(after))
        if len(digits) == 2 and (re.fullmatch(r"\d{3}(\..*)?", digits[1]) or not has_letters):
            hint = r"Write 1{,}200 for thousands, 0.5 for a decimal, \{0,1\} for a list, or \quad between claims."
            raise Unreadable("a comma between digits can be read in more than one way", hint, after[0].relation)


def _refuse_shared_bounds(row: Row) -> None:
    """0 < p, q < 1 usually puts both letters between 0 and 1."""
    for before, after in pairwise(split(row, ",")):
        if len(relation_places(before)) == len(relation_places(after)) == 1 and min(len(before), len(after)) > 2:
            (*low, one, first), (second, other, *high) = before, after
            goes_one_way = any(one.is_sign(*signs) and other.is_sign(*signs) for signs in ("<≤", ">≥"))
            are_two_letters = first.kind == second.kind == "letter" and label(first) != label(second)
            if goes_one_way and are_two_letters and not any(atom.is_name for atom in atoms_in((*low, *high))):
                hint = r"Write p, q \in (0, 1) if they are, and p > 0, q < 1 if not."
                raise Unreadable("it is unclear whether both bounds are on both letters", hint, other.relation)


def read_conditions(row: Row, read: Read) -> Chain:
    """Plain comparisons that all hold, as inside P(…) or beside a case."""
    if whole_sample(first_side(row)):  # x_i could stand for all of them only in a whole statement
        raise Unreadable("the checker cannot read a list with dots in a condition", r"Bound \max_i x_i or \min_i x_i.")
    links = tuple(link for chain in read_clause(row, read) for link in chain)
    for link in links:
        require_read(link)
        if link.sign in "≈∝":
            raise Unreadable(f"the checker cannot read {link.sign} in a condition")
    return links


def require_read(node: Node) -> None:
    for unread in node.find(Unread):
        raise unread.error


def _one_of(row: Row) -> Row:
    """x = 2 or x = 3 is x ∈ {2, 3}."""
    pieces = split(tuple(Atom("sign", "∨") if words(atom) == "or" else atom for atom in row), "∨")
    are_alike = all(piece[:2] == row[:2] and len(relation_places(piece)) == 1 for piece in pieces)
    if len(pieces) < 2 or not are_alike or len(row) < 2 or not row[1].is_sign("="):
        return row
    members = tuple(atom for piece in pieces for atom in (COMMA, *trimmed(piece[2:])))[1:]
    return row[0], replace(row[1], text="∈"), Atom("bracket", "{}", (members,))


def _each_observation(row: Row) -> Row:
    """x_1, …, x_n > 0 is x_i > 0."""
    listed = first_side(row)
    sample = whole_sample(listed)
    return (sample.each, *row[len(listed) :]) if sample and sample.last[0].kind == "letter" else row


def _chain(row: Row, read: Read) -> Chain:
    signs = [atom for atom in row if atom.is_relation]
    pieces = split(tuple(Atom("sign", "=") if atom.is_relation else atom for atom in row), "=")
    if any(is_arrow(sign.text) for sign in signs[:-1]):  # x = 2 → x² = 4 may be meant as ⟹
        signs = [replace(sign, hedged=True) for sign in signs]
    sides: list[Node] = []
    for sign, piece in zip((signs[0], *signs), pieces, strict=True):
        try:
            sides.append(read_set(piece, read) if sides and sign.text == "∈" else read(piece))
        except Unreadable as error:
            error.relation = sign.relation
            sides.append(Unread(error))
    if any(sign.text == "∈" for sign in signs[:-1]):
        raise Unreadable("nothing can follow a set in a chain", "", signs[-1].relation)
    return tuple(_link(left, sign, right) for sign, (left, right) in zip(signs, pairwise(sides), strict=True))


def _link(left: Node, sign: Atom, right: Node) -> Link:
    try:
        if sign.text not in COMPARISONS - {"≔"}:
            hint = {"≔": "Mark a definition {.define}.", "∼": "Mark a distribution {.given}."}.get(sign.text, "")
            raise Unreadable(f"the checker cannot prove the relation {sign.text}", hint, sign.relation)
        return Link(left, sign.text, right, sign.relation, hedged=hedges(sign))
    except Unreadable as error:
        return Link(left, "?", Unread(error), sign.relation)


def hedges(sign: Atom) -> bool:
    """Whether it may rest on an assumption. A reason or a reference may stand on it, and anything else is refused."""
    note = "".join(map(_as_typed, sign.sub + sign.sup))
    is_words = len(note) > 2 and all(atom.is_name or atom.is_sign(".") for atom in sign.sub + sign.sup)
    is_reason = not note or ((is_words or _REFERENCE.fullmatch(note)) and not _ANOTHER_RELATION.search(note))
    if not is_reason or any(atom.is_relation for atom in atoms_in(sign.sub + sign.sup)) or "=" in note:
        raise Unreadable(f"the note on this {sign.text} may change its meaning", "", sign.relation)
    return sign.hedged or bool(_AN_ASSUMPTION.search(note))


def _as_typed(atom: Atom) -> str:
    inside = "".join(part.text for part in atom.parts[0]) if atom.parts else ""
    return atom.text[:1] + inside + atom.text[1:]
