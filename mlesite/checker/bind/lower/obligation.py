"""An obligation as tasks for the prover."""

from collections.abc import Iterator
from typing import TypeVar, assert_never

from msgspec.structs import replace

from mlesite.checker.bind.lower.arrows import Asker
from mlesite.checker.bind.lower.components import givens_on, name_of, unknown_member, with_the_member_named
from mlesite.checker.bind.lower.dependence import refuse_hidden_dependence
from mlesite.checker.bind.lower.givens import prepared, supposing
from mlesite.checker.bind.lower.goals import read_goal
from mlesite.checker.bind.lower.index_ranges import ranges_apart, refuse_beyond_its_givens
from mlesite.checker.bind.lower.normality import refuse_unless_normal
from mlesite.checker.bind.lower.provisos import agreements_of
from mlesite.checker.bind.obligations import Assertion, Introduction, Obligation, Part, Supposition, trees_in
from mlesite.checker.bind.premises import Premises, implied, with_trees
from mlesite.checker.bind.tasks import Assumption, Goal, Naming, Refused, Task
from mlesite.checker.parse.tree import Call, Definition, Element, Name
from mlesite.checker.parse.unreadable import Unreadable

Changed = TypeVar("Changed", bound=Part | None)


def tasks_of(obligation: Obligation, premises: Premises, defined_later: tuple[str, ...] = ()) -> Iterator[Task]:
    """In the order of the formula's parts. `premises` are those of one of its bindings."""
    obligation, premises = _with_ranges_apart(obligation, premises)
    obligation, premises = _with_the_unknown_named(obligation, premises)
    asker = Asker(
        is_the_equation=obligation.mark == "solve",
        defined_later=frozenset(defined_later),
        bridges=obligation.partly,
        in_general=obligation.in_general,
    )
    try:
        goal = goal_of(obligation, premises)
    except Unreadable as error:  # what holds without the equation still holds
        if obligation.mark == "solve":
            yield Refused(error)
            return
        goal = None
    isolated = set(obligation.equation.isolated if isinstance(obligation.equation, Assertion) else ())
    for part in obligation.parts:
        try:
            match part:
                case Refused():
                    yield part
                case Supposition() if obligation.mark == "given":
                    yield _assumption(part, premises)
                case Supposition(hypotheses):
                    premises = supposing(premises, hypotheses)
                case Introduction(definitions, relation):
                    yield from [_naming(premises.defined[each.head], relation, premises) for each in definitions]
                case Assertion(statement, variable, any_reals):
                    own = replace(
                        asker,
                        goal=goal,
                        has_stood_alone=goal is not None and goal.unknown in isolated,
                        variable="" if obligation.mark == "solve" else variable,
                        any_reals=frozenset(any_reals),
                    )
                    if part.claims_normality:
                        refuse_unless_normal(statement.links[0], premises)
                    for over in part.ranges:
                        refuse_beyond_its_givens(statement, over, premises)
                    yield from list(own.statement(statement, premises))
                    isolated.update(part.isolated)
                case _:
                    assert_never(part)
        except Unreadable as error:
            yield Refused(error.placed_at(part.statement.links[0].relation if isinstance(part, Assertion) else 0))


def _with_ranges_apart(obligation: Obligation, premises: Premises) -> tuple[Obligation, Premises]:
    parts = (*obligation.parts, *filter(None, [obligation.equation]))
    trees = [tree for part in parts for tree in trees_in(part)]
    trees += [*(each.body for each in premises.definitions), *(each.link for each in premises.givens)]
    if not (change := ranges_apart(trees)):
        return obligation, premises

    def changed(part: Changed) -> Changed:
        if isinstance(part, Assertion):
            return replace(part, statement=part.statement.with_links(lambda link: link.with_parts(change)))
        return part

    definitions, givens = (
        (with_trees(each, change) for each in premises.definitions),
        (with_trees(each, change) for each in premises.givens),
    )
    return (
        replace(obligation, parts=tuple(map(changed, obligation.parts)), equation=changed(obligation.equation)),
        replace(premises, definitions=tuple(definitions), givens=tuple(givens)),
    )


def _with_the_unknown_named(obligation: Obligation, premises: Premises) -> tuple[Obligation, Premises]:
    """An equation is solved for θ_k as it would be for a plain letter."""
    equation = obligation.equation
    if not isinstance(equation, Assertion) or not (member := unknown_member(equation)):
        return obligation, premises

    def changed(part: Changed) -> Changed:
        if not isinstance(part, Assertion):
            return part
        return replace(
            part, statement=part.statement.with_links(lambda it: with_the_member_named(it, member, premises))
        )

    equation = replace(changed(equation), variable=name_of(member))
    obligation = replace(obligation, parts=tuple(map(changed, obligation.parts)), equation=equation)
    return obligation, premises.assuming(*givens_on(member, premises))


def goal_of(obligation: Obligation, premises: Premises) -> Goal | None:
    """The equation being solved, if there is one. Raises Unreadable if it or its unknown is not clear."""
    obligation, premises = _with_the_unknown_named(obligation, premises)
    match obligation.equation:
        case Assertion(statement, variable):
            goal = read_goal(statement.clauses[0][0], Name(variable) if variable else None, premises)
            return (
                None
                if goal.unknown in obligation.for_any and obligation.mark != "solve"
                else replace(goal, is_concluded=obligation.is_conclusion)
            )
        case Refused(error):
            raise error
    return None


def _assumption(supposition: Supposition, before: Premises) -> Assumption:
    wider = supposing(before, supposition.hypotheses)
    links = [given.link for given in wider.givens if all(given.link != each.link for each in before.givens)]
    for link in links:
        refuse_hidden_dependence(link, before)
    premises = prepared(wider, *links)
    return Assumption(premises, premises.without(*(given for given in premises.givens if given.link in links)))


def _naming(definition: Definition, relation: int, premises: Premises) -> Naming:
    head = definition.head
    facts = [definition.fact] if definition.fact and not head.parameters else []
    names = (
        (Name(head.letter), Element(head.letter.partition("_")[0], ()))
        if "_" in head.letter or head.index
        else (Name(head.letter),)
    )
    about_the_name = prepared(premises.assuming(*map(implied, facts)), *names, *facts)
    before = replace(premises, definitions=tuple(each for each in premises.definitions if each.head != head))
    calling = [given for given in before.givens if any(call.head == head for call in before.find(Call, given.link))]
    links = (given.link for given in about_the_name.givens if given.link not in facts and given not in calling)
    without = prepared(before.without(*calling), *links)
    try:
        around_the_body = prepared(premises, definition.body)
    except Unreadable:  # its letters may yet turn out to be random where it is used
        around_the_body = premises.bearing_on(definition.body)
    return Naming(
        definition, relation, about_the_name, without, around_the_body, tuple(agreements_of(definition, premises))
    )
