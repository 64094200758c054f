"""What a formula about matrices says to the formulas about numbers on its page."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from mlesite.checker.bind.lower.givens import givens_of
from mlesite.checker.bind.matrices.table import MatrixTable, values_in
from mlesite.checker.bind.obligations import Obligation, Part, Supposition, trees_in
from mlesite.checker.bind.premises import Hypothesis, Premises
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.parse.declarations import with_own_usage
from mlesite.checker.parse.matrices.marks import is_space, prints_matrices
from mlesite.checker.parse.matrices.relations import read_sentence
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.spelling import is_bold, is_capital, label
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.syntax.statements import read_statement
from mlesite.checker.parse.tree import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Call,
    Clause,
    Div,
    Element,
    Head,
    Integers,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Series,
    Unknown,
    Unread,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.values.claims import Claim, source_of


def parts_for_numbers(table: MatrixTable, claim: Claim) -> tuple[Part, ...] | None:
    """None if it can be parsed as numbers. Of x ∈ ℝⁿ, λ > 0, numbers learn that n is a size and that λ > 0."""
    return _parts(table, claim) if table.is_linear_algebra(claim) and not table.may_be_entrywise(claim) else None


def is_entrywise(obligation: Obligation) -> bool:
    """Whether it only adds, scales and equates bold letters. It then holds of them if it holds of each entry."""
    links = [tree for part in obligation.parts for tree in trees_in(part)]
    if obligation.equation or any(isinstance(part, Refused | Supposition) for part in obligation.parts):
        return False
    try:
        for premises in (binding.premises for binding in obligation.bindings):
            for tree in (*links, *(given.link for given in premises.givens)):
                _is_a_matrix(tree, premises)
            for each in premises.definitions:
                if _is_a_matrix(each.body, premises) != is_bold(each.head.letter):
                    return False
    except Unreadable:
        return False
    return True


def _is_a_matrix(node: Node, premises: Premises) -> bool:
    """Raises Unreadable where a matrix does not behave as its entries do."""
    parts = [_is_a_matrix(part, premises) for part in node.parts]
    match node:
        case Name(name) | Element(name) | Call(Head(name)) | Unknown(name) if not any(parts):
            if isinstance(node, Unknown) and any(map(is_bold, node.letter + "".join(node.frame))):
                raise Unreadable("a function of a matrix")
            return is_bold(name)
        case _ if not any(parts) and not isinstance(node, Unread):
            return False
        case Add() | Link(sign="=") if all(
            is_one or part == ZERO for is_one, part in zip(parts, node.parts, strict=True)
        ):
            return True
        case Neg() | Mul() | Div() | Series(kind="sum") if sum(parts) == 1 and (parts[0] or isinstance(node, Mul)):
            if not isinstance(node, Mul) or not any(map(is_capital, premises.undefined(node.free) - {"N"})):
                return True
    raise Unreadable("no sum or multiple of matrices")


@lru_cache(maxsize=2048)
def _parts(table: MatrixTable, claim: Claim) -> tuple[Part, ...]:
    if claim.mark == "given":
        hypotheses = tuple(_hypotheses(table, claim))
        return (Supposition(hypotheses),) if hypotheses else ()
    error = Unreadable("this is about vectors or matrices, and no number can stand for it")
    names = [label(each.atom) for each in table.named if table.page.premises[each.place] == claim]
    return tuple(Refused(error, spoils=name) for name in names or [""])


def _hypotheses(table: MatrixTable, given: Claim) -> Iterator[Hypothesis]:
    for line in table.lines_of(given):
        with suppress(Unreadable):
            sentence = read_sentence(line)
            for relation in (each for chain in sentence.clauses[0] for each in chain if not sentence.arrows):
                with suppress(Unreadable):
                    clause = _clause(table, given, (*relation.left, relation.sign, *relation.right))
                    yield from [replace(each, source=source_of(given.mathml)) for each in givens_of(clause, "given")]


def _clause(table: MatrixTable, given: Claim, row: Row) -> Clause:
    if is_space(row[-1]):
        sizes = (each[0] for each in split(row[-1].sup, "⋅") if len(each) == 1 and each[0].kind == "letter")
        return tuple((Link(Name(label(size)), "∈", Integers(ONE, INFINITY)),) for size in dict.fromkeys(sizes))
    scope = table.scope_of(given)
    names = list(values_in(row, scope))
    if prints_matrices(row) or any(
        is_bold(it.text) or it.sub or scope.space_of(it) or scope.definitions_of(it) for it in names
    ):
        return ()
    return read_statement(row, with_own_usage((row,), Vocabulary())).clauses[0]
