"""From a task to its outcomes."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from msgspec.structs import replace

from mlesite.checker.bind.lower.givens import prepared, supposing
from mlesite.checker.bind.premises import Hypothesis, Premises
from mlesite.checker.bind.tasks import Asked, Assumption, Barred, Naming, Question, Refused, Run, Task
from mlesite.checker.parse import tree
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.assuming import environment_of
from mlesite.checker.prove.deciding import decided, solvable
from mlesite.checker.prove.failures import Undecided, Undefined
from mlesite.checker.prove.outcomes import (
    Assumed,
    Defined,
    Disagrees,
    Misread,
    NoPoint,
    NoValue,
    Open,
    Outcome,
    Proved,
    Refuted,
    Solved,
    Step,
)
from mlesite.checker.prove.probability.chance import decided_by_chance, impossibility
from mlesite.checker.prove.search.points import is_satisfiable
from mlesite.checker.prove.signs.symbols import BoundVariable
from mlesite.checker.prove.translate.environment import TOP
from mlesite.checker.prove.translate.translator import Translator

# A claim that uses one still has to show its value.
_SLOW_TO_TRY = (tree.Extremum, tree.SimplexExtremum, tree.Integral, tree.Limit)


def judge(task: Task) -> list[Outcome]:
    """The outcome of each link of a task, in order. This is the prover's way in.

    The run 1 + 1 = 2 < 1 gives [Proved, Refuted]. What cannot be read is an outcome too, and is never raised.
    """
    try:
        match task:
            case Refused(error):
                return [_misread(error)]
            case Assumption(premises, before):
                return [Assumed() if is_satisfiable(premises) else _no_point(premises, before, 0)]
            case Naming():
                return [_named(task)]
            case Run():
                return list(_run(task))
            case _:
                assert_never(task)
    except Unreadable as error:
        return [_misread(error)]


def contradicts(premises: Premises, hypotheses: Sequence[Hypothesis]) -> bool:
    """Whether it is shown that they cannot all hold together."""
    try:
        wider = supposing(premises, hypotheses)
        return not any(environment_of(prepared(wider, *(given.link for given in wider.givens))).region.cells())
    except Unreadable:
        return True


def _misread(error: Unreadable) -> Misread:
    return Misread(error, error.relation or 0)


def _no_point(premises: Premises, before: Premises, relation: int) -> NoPoint:
    """Anything follows from a contradiction. Only the givens that it needs are named."""
    is_own = is_satisfiable(before)
    is_contradiction = is_own and not any(environment_of(premises).region.cells())
    for given in premises.givens if is_contradiction else ():
        if not any(environment_of(premises.without(given)).region.cells()):
            premises = premises.without(given)
    return NoPoint(premises.givens, is_contradiction, relation, is_own)


def _named(task: Naming) -> Outcome:
    """A definition must agree with the givens, and have a value somewhere."""
    definition = task.definition
    if not is_satisfiable(task.premises) and is_satisfiable(task.before):
        return replace(_no_point(task.premises, task.before, task.relation), definition=definition)
    for agreement in filter(lambda each: is_satisfiable(each.premises), task.agreements):
        if isinstance(found := decided(agreement), Refuted):
            return Disagrees(definition, found, task.relation)
    env, scope = environment_of(task.around_the_body), TOP
    for parameter in definition.head.parameters:
        scope = scope.bind(parameter, BoundVariable.labelled("parameter", parameter))
    try:
        if not env.premises.has(_SLOW_TO_TRY, definition.body):
            Translator(env, assuming=True).value(definition.body, scope)
    except Undefined as failure:
        must_be_whole = isinstance(failure.need.right, tree.Integers) and failure.need.free  # no region rules that out
        if not must_be_whole and is_satisfiable(task.around_the_body):
            return NoValue(definition, failure, task.relation)
    except (Undecided, Unreadable):  # that shows nothing, and any claim that uses it will say what it needs
        pass
    return Defined(definition, task.relation)


def _run(run: Run) -> Iterator[Outcome]:
    outcomes: list[Outcome] = []
    for link in run.links:
        has_stepped = any(isinstance(outcome, Step) for outcome in outcomes)  # a chain has one step at most
        outcomes.append(_link(_as_no_step(link) if has_stepped else link))
    yield from outcomes
    is_let_off = [not isinstance(outcome, Proved | Step | Solved | Refuted) for outcome in outcomes]
    for bridge in run.bridges:
        if all(is_let_off[bridge.first : bridge.last + 1]):
            found = _link(bridge.question)
            if isinstance(found, Proved | Step | Refuted):
                is_let_off[bridge.first] = False
                yield found


def _as_no_step(link: Asked) -> Asked:
    if isinstance(link, Question) and link.goal:
        return replace(link, goal=None, barred=Barred(link.goal, link, "second step"))
    return link


def _by_chance(question: Question) -> Outcome:
    """What holds of any functions holds of probabilities and densities, so the core is asked first."""
    try:
        if impossible := impossibility(question):
            return impossible
        plain = None if question.only_by_chance else _link(replace(question, chance=None))
        is_a_bound = isinstance(plain, Proved) and question.link.sign != "="  # whose veto needs to know of events
        if plain and not (is_a_bound or isinstance(plain, Open | Misread | Refuted)):
            return plain
        found = decided_by_chance(question)
    except Unreadable as error:
        return Misread(error, question.link.relation)
    if is_a_bound and plain and not isinstance(found, Proved):
        return plain
    return plain if isinstance(plain, Refuted) and not isinstance(found, Proved | Refuted) else found


def _link(link: Asked) -> Outcome:
    if isinstance(link, Refused):
        return _misread(link.error)
    if isinstance(link, Question) and link.chance:
        return _by_chance(link)
    relation = link.link.relation if isinstance(link, Question) else link.goal.link.relation
    try:
        if not is_satisfiable(link.premises):
            supposed = [given for given in link.premises.givens if given.origin in ("premise", "implied")]
            return _no_point(link.premises, link.premises.without(*supposed), relation)
        return decided(link) if isinstance(link, Question) else solvable(link)
    except Unreadable as error:
        return Misread(error, relation)
