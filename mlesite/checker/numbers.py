"""The outcomes of an obligation about numbers: under each of its bindings, and then of the page's data."""

from collections.abc import Mapping

from msgspec.structs import replace

from mlesite.checker.bind import data
from mlesite.checker.bind.lower.givens import prepared
from mlesite.checker.bind.lower.obligation import tasks_of
from mlesite.checker.bind.lower.premise_or_claim import may_be_a_condition
from mlesite.checker.bind.obligations import Binding, Obligation
from mlesite.checker.bind.premises import Premises
from mlesite.checker.bind.tasks import Doubt
from mlesite.checker.parse.tree import Link, literal
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.judge import contradicts, judge
from mlesite.checker.prove.outcomes import (
    Assumed,
    Defined,
    Differs,
    Misread,
    NoPoint,
    Open,
    Outcome,
    Proved,
    Refuted,
    Solved,
    Step,
)
from mlesite.checker.prove.search.points import is_satisfiable
from mlesite.checker.prove.search.refuting import counterexample
from mlesite.checker.veto import with_second_opinion


def passes(outcomes: list[Outcome]) -> bool:
    return all(isinstance(each, Proved | Differs | Step | Solved | Assumed | Defined) for each in outcomes)


def outcomes_of(obligation: Obligation) -> tuple[list[Outcome], Binding]:
    """A link that holds for any data is proved so. Any other is about the data of the page, if it has some."""
    if not obligation.data:
        return _under_its_bindings(obligation)
    links = [tree for tree in obligation.trees if isinstance(tree, Link)]
    states_values = bool(links) and all(link.sign == "≈" and literal(link.right) for link in links)
    binding, outcomes = obligation.bindings[-1], list[Outcome]()
    if not states_values:
        outcomes, binding = _under_its_bindings(obligation)
        if passes(outcomes):
            return outcomes, binding
    try:
        premises = data.with_data(binding.premises, obligation)
        fits = premises is not None and is_satisfiable(prepared(premises, *(each.link for each in premises.givens)))
    except Unreadable as error:
        return [Misread(error, 0)], binding
    if premises and fits:
        general = {each.question.link.relation: each for each in outcomes if isinstance(each, Proved | Step)}
        outcomes, _ = _under_its_bindings(
            replace(obligation, bindings=(replace(binding, premises=premises, rival=None),))
        )
        return [_of_the_data(outcome, general) for outcome in outcomes], binding
    outcomes = outcomes or _under_its_bindings(obligation)[0]
    on_other_data = (
        link.relation
        for link in links
        if not (premises and data.states_a_value(link, binding.premises, obligation.data))
    )
    return doubted(outcomes, Doubt.GIVENS_DO_NOT_FIT_THE_DATA, Refuted, but=frozenset(on_other_data)), binding


def _of_the_data(outcome: Outcome, general: Mapping[int, Outcome]) -> Outcome:
    """Data prove no rule. `general` are the links of the formula that hold without them."""
    if isinstance(outcome, NoPoint | Misread):
        return general.get(outcome.relation, outcome)
    if isinstance(outcome, Open):
        return general.get(outcome.link.relation, outcome)
    if not isinstance(outcome, Proved):
        return outcome
    link, premises = outcome.question.link, outcome.question.premises
    if link.relation not in general and data.reads_as_a_rule(link, premises):
        found = counterexample(replace(outcome.question, premises=data.for_other_data(premises)))
        if found and not found.no_maximiser:
            return Open(link, premises, doubt=Doubt.ONLY_OF_THE_DATA)
    return general.get(link.relation, outcome)


def _under_its_bindings(obligation: Obligation) -> tuple[list[Outcome], Binding]:
    """Under the first of its bindings in which it passes, or else under the last."""
    for binding in obligation.bindings:
        outcomes = _under(binding, obligation)
        if passes(outcomes):
            break
    return outcomes, binding


def _under(binding: Binding, obligation: Obligation) -> list[Outcome]:
    outcomes = _judged(obligation, binding.premises, binding)
    if binding.has_lost_a_letter or (binding.lapsed and contradicts(binding.premises, binding.lapsed)):
        return doubted(outcomes, Doubt.OUTLIVED_ITS_GIVENS, Refuted, Proved, Step)
    if binding.is_incomplete:
        outcomes = doubted(outcomes, Doubt.DEFINED_LATER, Refuted)
    if binding.may_hold_a_member:
        outcomes = doubted(outcomes, Doubt.NO_INDEX, Refuted)
    for kind in (Refuted, Proved) if binding.needs_both else (Refuted,):
        if binding.rival and _links_that_are(kind, outcomes):
            agreed = _links_that_are(kind, _judged(obligation, binding.rival, binding))
            outcomes = doubted(outcomes, Doubt.OUTLIVED_ITS_GIVENS, kind, but=agreed)
    return outcomes


def _judged(obligation: Obligation, premises: Premises, binding: Binding) -> list[Outcome]:
    outcomes: list[Outcome] = []
    follows_a_formula = is_conditional = False
    for task in tasks_of(obligation, premises, binding.defined_later):
        found = list(map(with_second_opinion, judge(task)))
        is_bound = may_be_a_condition(task)
        is_conditional |= is_bound and follows_a_formula and bool(_links_that_are(Refuted, found))
        follows_a_formula |= not is_bound
        outcomes += found
    # As a claim the bound is false, so it is likelier to say where the formula holds.
    return doubted(outcomes, Doubt.BOUND_BESIDE_IT, Refuted) if is_conditional else outcomes


def _links_that_are(kind: type[Refuted | Proved], outcomes: list[Outcome]) -> frozenset[int]:
    return frozenset(each.question.link.relation for each in outcomes if isinstance(each, kind))


def doubted(
    outcomes: list[Outcome],
    doubt: Doubt,
    *kinds: type[Refuted | Proved | Step],
    but: frozenset[int] = frozenset(),
) -> list[Outcome]:
    """With the outcomes of some kinds withdrawn, but for those of some links."""

    def withdrawn(outcome: Outcome) -> Outcome:
        if not isinstance(outcome, kinds) or outcome.question.link.relation in but:
            return outcome
        return Open(outcome.question.link, outcome.question.premises, doubt=doubt)

    return list(map(withdrawn, outcomes))
