"""From one claim of a page to its obligation: about numbers, about matrices, or both if either reading may serve."""

from collections.abc import Iterable
from functools import lru_cache, partial

from msgspec.structs import replace

from mlesite.checker.bind.capture import fixed_by
from mlesite.checker.bind.closure import Closure, use_of, with_given_domains
from mlesite.checker.bind.data import data_used
from mlesite.checker.bind.matrices.closure import matrix_obligation
from mlesite.checker.bind.matrices.grounds import may_be_proved_as_matrices, use_of_matrices
from mlesite.checker.bind.matrices.numbers import is_entrywise
from mlesite.checker.bind.obligations import Assertion, Obligation, Part, pack, trees_in
from mlesite.checker.bind.premises import (
    Given,
    Role,
)
from mlesite.checker.bind.table import Parsed, SymbolTable, table_of
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.tree import Element, Extremum, Head, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.values.claims import Claim, Context, PageSource


def obligation_of(page: PageSource, claim: Claim) -> Obligation:
    """One claim of a page, bound. Any page that says the same of its letters gives an equal obligation."""
    return _obligation(table_of(page), claim)


def packed_obligations(page: PageSource, claims: Iterable[Claim]) -> list[str]:
    return list(map(partial(_packed, table_of(page)), claims))


@lru_cache(maxsize=2048)
def _packed(table: SymbolTable, claim: Claim) -> str:
    """A new claim leaves the page's table as it was, so the preview binds that claim alone."""
    return pack(_obligation(table, claim))


def _obligation(table: SymbolTable, claim: Claim) -> Obligation:
    use = use_of_matrices(table.matrices, claim)
    is_a_second_try = use == "never" and may_be_proved_as_matrices(table.matrices, claim)
    if use == "never" and not is_a_second_try:
        return _of_numbers(table, claim)
    context = claim.context
    unread = (pair for pairs in table.opaque.values() for pair in pairs)
    opaque = [
        each
        for place, each in unread
        if place < context.before or (place in context.sentence and table.page.premises[place] != claim)
        if each.role is Role.UNREAD_LAW or not table.matrices.is_declared_anew(each.name, place, context)
    ]
    obligation = Obligation((), claim.mark, partly=claim.partly, under_a_hypothesis=claim.under_a_hypothesis)
    if use != "only":
        obligation = _of_numbers(table, claim)
    elif table.matrices.is_linear_algebra(claim) and table.matrices.may_be_entrywise(claim):
        obligation = entrywise if is_entrywise(entrywise := _of_numbers(table, claim)) else obligation
    return replace(
        obligation, matrices=replace(matrix_obligation(table.matrices, claim, opaque), is_a_second_try=is_a_second_try)
    )


def _of_numbers(table: SymbolTable, claim: Claim) -> Obligation:
    parsed, context = table.parse(claim), claim.context
    vocabulary = parsed.with_own_usage
    equation = None
    if context.equation is not None and not table.matrices.is_linear_algebra(table.page.premises[context.equation]):
        vocabulary = vocabulary.joined(Vocabulary(usage=table[context.equation].with_own_usage.own))
        equation = _equation_in(table.settled(context.equation, vocabulary), context.isolated)
    solved = trees_in(equation) if equation else ()
    roots = [*(tree for part in parsed.parts for tree in trees_in(part)), *solved]
    roots += [tree for definition in parsed.definitions for tree in _kin_of(definition.head, vocabulary, table)]
    obligation = Obligation(
        tuple(_part_with_domains(part, table, context) for part in parsed.parts),
        claim.mark,
        equation=equation,
        partly=claim.partly,
        in_general=claim.in_general,
        under_a_hypothesis=claim.under_a_hypothesis,
        is_conclusion=claim.is_conclusion,
        for_any=claim.for_any,
    )
    restated = frozenset(claim.for_any).union(*map(_restated_by, parsed.parts), *(tree.free for tree in solved))
    try:
        closures = [Closure(table, claim, vocabulary, roots, restated, looks_ahead=True)]
        if closures[0].has_looked_ahead:
            closures.insert(0, Closure(table, claim, vocabulary, roots, restated, looks_ahead=False))
        bindings = tuple(closure.binding() for closure in closures)
        data = data_used(table.page.data_at(context.data), bindings[-1].premises, obligation)
        return replace(obligation, bindings=bindings, data=data, superseded=_superseded(table, context) if data else ())
    except Unreadable as error:
        return replace(obligation, parts=(Refused(error),), equation=None)


def _part_with_domains(part: Part, table: SymbolTable, context: Context) -> Part:
    if not isinstance(part, Assertion) or not any(link.has(Extremum) for link in part.statement.links):
        return part
    change = partial(with_given_domains, table=table, context=context)
    return replace(part, statement=part.statement.with_links(lambda link: link.with_parts(change)))


def _superseded(table: SymbolTable, context: Context) -> tuple[str, ...]:
    """The sources of the givens from outside a figure that set a letter of its plot's data."""
    return tuple(
        given.source
        for place in table.givens_at(context)
        for data in table.page.data_at(tuple(it for it in context.data if it not in table[place].claim.context.data))
        for given in table[place].hypotheses
        if isinstance(given, Given) and {name.partition("_")[0] for name in fixed_by(given, table.all)} & data.letters
    )


def _equation_in(solve: Parsed, isolated: tuple[str, ...]) -> Assertion | Refused:
    first = next(part for part in solve.parts if isinstance(part, Assertion | Refused))
    return replace(first, isolated=isolated) if isinstance(first, Assertion) else first


def _restated_by(part: Part) -> set[str]:
    """The letters that a formula itself ranges over, or assumes something of."""
    if not isinstance(part, Assertion):
        return set()
    statement = part.statement
    premises = (link for clause in statement.clauses[:-1] for chain in clause for link in chain)
    return set(statement.for_all).union(*(link.free for link in premises), *(link.left.free for link in part.ranges))


def _kin_of(head: Head, vocabulary: Vocabulary, table: SymbolTable) -> tuple[Node, ...]:
    """A name as it is defined, and any list that it is or belongs to."""
    family = head.letter.partition("_")[0]
    is_a_member = head in table.members.get(family, ()) and vocabulary.is_list(family)
    return (use_of(head), Element(family, ())) if head.index or is_a_member else (use_of(head),)
