"""A whole formula, from its MathML to statements: chains of relations, and arrows between them."""

import re
from dataclasses import replace
from itertools import pairwise

from mlesite.notation.atoms import Atom, Row
from mlesite.notation.expressions import parse_expression
from mlesite.notation.grouping import split
from mlesite.notation.layout import CONDITIONS, lines_of, words
from mlesite.notation.names import SQUARED, Vocabulary, is_square, label, letters, read_head
from mlesite.notation.sets import read_set
from mlesite.notation.signs import ARROWS, COMPARISONS
from mlesite.notation.tree import Chain, Clause, Definition, Link, Node, Statement, Unreadable, square_root
from mlesite.notation.vectors import check_binding

_EVERY_INDEX = re.compile("[ij](=1,(2,)?…,[nmN])?")  # as a condition, it goes without saying


def parse_statements(mathml: str, vocabulary: Vocabulary) -> tuple[Statement, ...]:
    return _statements(lines_of(mathml), vocabulary)


def parse_term(mathml: str, vocabulary: Vocabulary) -> Node:
    """A formula with no relation in it."""
    lines = lines_of(mathml)
    return parse_expression(lines[0] if len(lines) == 1 else (), vocabulary)


def defined_name(mathml: str) -> tuple[str, tuple[str, ...]]:
    left, right, _ = _halves(lines_of(mathml))
    return read_head(left, right)


def parse_definition(mathml: str, vocabulary: Vocabulary) -> tuple[Definition, tuple[Statement, ...]]:
    """What the first link defines, and the whole formula as statements, which still begin with that link."""
    lines = lines_of(mathml)
    name, parameters = defined_name(mathml)
    left, _, rest = _halves(lines)
    first_line = (*left, replace(rest[0], text="="), *rest[1:])
    vocabulary = Vocabulary({**vocabulary.defined, name: parameters}, vocabulary.variables)
    statements = _statements((first_line, *lines[1:]), vocabulary)
    if statements[0].arrows:
        raise Unreadable("a definition cannot have a condition", "State the condition apart, as a {.given}.")
    body = statements[0].clauses[0][0][0].right
    check_binding(name, body)
    squared = frozenset(parameter.rstrip(SQUARED) for parameter in parameters if parameter.endswith(SQUARED))
    plain = tuple(parameter.rstrip(SQUARED) for parameter in parameters)
    return Definition(name, plain, square_root(body) if is_square(left[0]) else body, squared), statements


def last_side(mathml: str) -> tuple[str, Node] | None:
    """The last relation of a formula and what stands after it, if that needs no definitions to be read."""
    try:
        line = lines_of(mathml)[-1]
        start = max((index + 1 for index, atom in enumerate(line) if atom.is_relation), default=0)
        return line[start - 1].text if start else "", parse_expression(line[start:], Vocabulary({}, frozenset()))
    except (Unreadable, IndexError):
        return None


def _halves(lines: tuple[Row, ...]) -> tuple[Row, Row, Row]:
    line = lines[0] if lines else ()
    at = next((index for index, atom in enumerate(line) if atom.is_relation), None)
    if at is None or not line[at].is_sign("=", "≔"):
        raise Unreadable("a definition must be an equation", r"Write it as L(\theta) = ….")
    return line[:at], split(line[at + 1 :], *COMPARISONS)[0], line[at:]


def _statements(lines: tuple[Row, ...], vocabulary: Vocabulary) -> tuple[Statement, ...]:
    if not lines:
        raise Unreadable("this formula states nothing", "Remove its mark.")
    return tuple(_statement(line, vocabulary) for line in lines)


def _statement(line: Row, vocabulary: Vocabulary) -> Statement:
    if line[0].is_sign("⟹"):  # it carries on from the formula before, and must stand by itself
        line = line[1:]
    arrows = tuple(atom.text for atom in line if atom.is_sign(*ARROWS))
    pieces = split(line, *ARROWS)
    condition = next((index for index, atom in enumerate(line) if words(atom) in CONDITIONS), None)
    if condition and _EVERY_INDEX.fullmatch("".join(atom.text for atom in line[condition + 1 :])):
        pieces = split(line[:condition], *ARROWS)
    elif condition and not arrows:
        arrows, pieces = ("⟹",), [line[condition + 1 :], line[:condition]]
    clauses = tuple(_clause(piece, vocabulary) for piece in pieces)
    for clause in clauses[1:-1]:
        if len(clause) > 1:
            hint = r"Put \qquad between separate statements."
            raise Unreadable("it is unclear which arrow this list belongs to", hint, clause[0][0].relation)
    return Statement(clauses, arrows)


def _each_observation(row: Row) -> Row:
    """x_1, …, x_n > 0 is x_i > 0."""
    listed = next((row[:index] for index, atom in enumerate(row) if atom.is_relation), ())
    spelt = "".join(label(atom) if atom.kind == "letter" and not atom.sup else atom.text for atom in listed)
    if re.fullmatch(r"(.+)_1,(\1_2,)?…,\1_[nmN]", spelt):
        return (replace(row[0], sub=(Atom("letter", "i"),)), *row[len(listed) :])
    return row


def _clause(row: Row, vocabulary: Vocabulary) -> Clause:
    row = _each_observation(row)
    for before, after in pairwise(split(row, ",")):
        digits = [atom.text for atom in before[-1:] + after[:1] if atom.kind == "number"]
        if len(digits) == 2 and (re.fullmatch(r"\d{3}(\..*)?", digits[1]) or not any(letters(after))):
            hint = r"Write 1{,}200 for thousands, 0.5 for a decimal, \{0,1\} for a list, or \quad between claims."
            raise Unreadable("a comma between digits can be read in more than one way", hint, after[0].relation)
    commas = tuple(Atom("sign", ",") if words(atom) == "and" else atom for atom in row)
    chains: list[Chain] = []
    subjects: list[Row] = []  # the a and b of "a, b > 0"
    for piece in filter(None, split(commas, ",", ";")):
        signs = [index for index, atom in enumerate(piece) if atom.is_relation]
        if not signs:
            subjects.append(piece)
            continue
        listed = all(len(subject) == 1 and subject[0].kind == "letter" for subject in (*subjects, piece[: signs[0]]))
        if subjects and (not listed or chains or len(signs) > 1):
            break
        chains += [_chain(subject + piece[signs[0] :], vocabulary) for subject in (*subjects, piece[: signs[0]])]
        subjects = []
    for subject in subjects or ([] if chains else [()]):
        parse_expression(subject, vocabulary)  # its own fault, if it has one, says more
        raise Unreadable("a part of this formula has no relation of its own", "", subject[0].relation)
    return tuple(chains)


def _chain(row: Row, vocabulary: Vocabulary) -> Chain:
    signs = [atom for atom in row if atom.is_relation]
    for sign in signs:
        if not sign.is_sign(*COMPARISONS - {"≔"}):
            hint = "Mark a definition {.define}." if sign.text == "≔" else ""
            raise Unreadable(f"the checker does not know the relation {sign.text}", hint, sign.relation)
    if any(sign.text == "∈" for sign in signs[:-1]):
        raise Unreadable("nothing can follow a set in a chain", "", signs[-1].relation)

    def read(piece: Row) -> Node:
        if len(piece) == 1 and piece[0].text == "{}" and not piece[0].sup:
            raise Unreadable("braces round a whole side make a set", r"The checker reads a set only after \in.")
        return parse_expression(piece, vocabulary)

    sides: list[Node] = []
    for sign, piece in zip((signs[0], *signs), split(row, *COMPARISONS), strict=True):
        try:
            sides.append(read_set(piece, read) if sides and sign.text == "∈" else read(piece))
        except Unreadable as error:
            error.relation = sign.relation
            raise
    links: list[Link] = []
    head = None  # the last exact value, once rounding has begun
    for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
        if head and sign.text in "<≤>≥":  # a ≈ b < c tells a reader that a < c
            links.append(Link(sign.text, head, right, head, sign.relation))
        head = (head or left) if sign.text == "≈" else head if sign.text == "=" else None
        links.append(Link(sign.text, left, right, head if head and sign.text == "≈" else left, sign.relation))
    return tuple(links)
