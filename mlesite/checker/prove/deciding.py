"""One link: proved, refuted, or neither."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import permutations
from typing import assert_never

from msgspec.structs import replace

from mlesite.checker.bind.premises import Given, implied
from mlesite.checker.bind.tasks import AtSolution, Barred, Comparison, Doubt, Goal, Proviso, Question, Solvable
from mlesite.checker.parse import tree
from mlesite.checker.prove import corrections, solving
from mlesite.checker.prove.assuming import environment_of
from mlesite.checker.prove.corrections import tidied
from mlesite.checker.prove.failures import NoMaximiser, Undecided, Undefined
from mlesite.checker.prove.outcomes import (
    Differs,
    Method,
    NoSolution,
    Open,
    Outcome,
    Proved,
    Refuted,
    Solved,
    Step,
    Unsettled,
    Value,
    Witness,
)
from mlesite.checker.prove.proving import prove
from mlesite.checker.prove.search.points import MAX_TRIALS, is_satisfiable
from mlesite.checker.prove.search.refuting import counterexample, step_counterexample
from mlesite.checker.prove.signs.facts import facts_in
from mlesite.checker.prove.translate.translator import Translator
from mlesite.checker.prove.trees import rounded

_FIRST_TRIALS, _FEW_TRIALS = 4, 20

_Look = Callable[[], Refuted | None]


def solvable(task: Solvable) -> Outcome:
    """Whether an equation has a solution: Solved for 2x = 6, with the value 3, and NoSolution for x² = −1."""
    goal, premises = task.goal, task.premises
    try:
        if (solution := solving.solution_of(goal, premises)) is not None:
            with suppress(Undecided):
                return Solved(task, Value(tidied(solution, Translator(environment_of(premises)))))
        if not solving.has_a_solution(goal, premises):
            return NoSolution(goal, goal.link.relation, is_own=True)
    except Undecided as failure:
        return Open(goal.link, premises, failure)
    with suppress(Undecided):
        return Solved(task, replace(rounded(solving.roots_of(goal, premises)[0].lower, 6), is_exact=False))
    return Solved(task, None)


def decided(question: Question) -> Outcome:
    """The outcome of one link, whose premises are known to allow a point.

    It tries a proof for all values, then as a step in solving, then a counterexample. With none of them it is Open.
    """
    for proviso in question.provisos:
        if not _is_met(proviso):
            return Unsettled(question, proviso.rule, proviso.blamed)
    if question.equality:
        return _in_general(question, question.equality)
    failure, first_look = None, _first_look(question)
    try:
        if proved := _for_all_values(question, first_look):
            return proved
        if question.goal and (step := _as_a_step(question, question.goal)):
            return step
    except Undecided as error:
        failure = error
    barred = question.barred
    with suppress(Undecided):
        if barred and not failure and solving.follows(barred.question, barred.goal):
            return Unsettled(question, barred.rule, barred.goal.link)
    if question.at_solution:
        return _at_solution(question, question.at_solution)
    found = _refuted(question, failure, first_look)
    if isinstance(found, Refuted) and barred and not (found.equation_holds or _fails_at_a_solution(barred)):
        found = None
    return found or Open(question.link, question.premises, failure, question.doubt)


def _is_met(proviso: Proviso) -> bool:
    question = proviso.question
    match proviso.rule:
        case "narrows a law":
            return isinstance(decided(question), Proved)
        case "outside its domain":
            with suppress(Undecided):
                return _for_all_values(question, _first_look(question)) is None
            return True
        case "disagrees":
            return not isinstance(decided(question), Refuted)
        case _:
            assert_never(proviso.rule)


def _in_general(question: Question, equality: Question) -> Outcome:
    """That A ≠ B in general is true if A = B fails anywhere, and false only if A = B is a rule."""
    everywhere = decided(replace(question, equality=None))
    if isinstance(everywhere, Proved):
        return everywhere
    found = decided(equality)
    if isinstance(found, Refuted) and not found.no_maximiser:
        return Differs(question, found)
    return everywhere if isinstance(found, Proved) else Open(question.link, question.premises, doubt=equality.doubt)


def _fails_at_a_solution(barred: Barred) -> bool:
    there = barred.question.premises.assuming(implied(barred.goal.link))
    return counterexample(replace(barred.question, premises=there, goal=None), _FEW_TRIALS) is not None


def _first_look(question: Question) -> _Look:
    """A short search for a counterexample, which is made once at most."""
    return cache(partial(counterexample, question, _FIRST_TRIALS))


def _for_all_values(question: Question, first_look: _Look) -> Proved | Unsettled | None:
    methods = prove(question.comparison.holds, question.premises, lambda: first_look() is not None)
    if methods is None:
        return None
    if example := question.example:
        with suppress(Undecided):
            holds_loosely = prove(question.comparison.holds, example.loosened) is not None
            if holds_loosely and not counterexample(replace(question, premises=example.dropped), _FEW_TRIALS):
                return Proved(question, methods)
        return Unsettled(question, "only an example", example.given)
    return Proved(question, (*methods[:-1], Method.ROUNDING, methods[-1]) if question.link.sign == "≈" else methods)


def _as_a_step(question: Question, goal: Goal) -> Outcome | None:
    link, premises = question.link, question.premises
    follows = solving.follows(question, goal)
    if link.sign == "≈":
        found = Step(question) if follows else _by_its_roots(question, goal)
        if isinstance(found, Step) and _offers_a_false_root(question, goal):
            return None
        found = found or _as_one_root(question, goal)
    elif not solving.adds_no_solution(question, goal):
        return None
    elif follows:
        found = Step(question)
    else:
        return _as_one_root(question, goal)
    if isinstance(found, Step) and not solving.has_a_solution(goal, premises):
        return NoSolution(goal, link.relation, is_own=False)
    if isinstance(found, Step) and solving.both_sides_vanish(link, goal.link, premises):
        refuted = _refuted(replace(question, goal=None), None)
        if isinstance(refuted, Refuted):
            return replace(refuted, both_vanish=True)
        return Unsettled(question, "both vanish")
    if isinstance(found, Step) and solving.only_touches(link, goal, premises):
        return Unsettled(question, "no multiple", goal.link)
    return found


def _as_one_root(question: Question, goal: Goal) -> Unsettled | None:
    """x = 2 is no step from x² = 4, but nor is it false, unless it is offered as all of the solutions."""
    if goal.is_concluded or question.link.sign == "∈" or question.link.has(tree.PlusMinus):
        return None
    there = question.premises.assuming(implied(goal.link), Given(question.link, question.comparison.stands, tree.TRUE))
    return _one_root(question, goal) if is_satisfiable(there) else None


def _one_root(question: Question, goal: Goal) -> Unsettled:
    every = corrections.solution(question, goal, goal.unknown)
    return Unsettled(
        question,
        "one root",
        tree.Link(every.side, "∈", every.value) if every and isinstance(every.value, tree.Listed) else None,
    )


def _offers_a_false_root(question: Question, goal: Goal) -> bool:
    """x ≈ ±2.0 names two solutions. It is no step if one sign is enough, and the givens allow the other."""
    if not question.link.has(tree.PlusMinus):
        return False
    signs, translator = question.comparison.holds.parts, Translator(environment_of(question.premises))
    for one, other in permutations(signs, 2):
        alone = replace(question, comparison=Comparison(one, one))
        with suppress(Undecided):
            is_enough = solving.follows(alone, goal) or isinstance(_by_its_roots(alone, goal), Step)
            if is_enough and translator.region.may_allow(translator.condition(other)):
                return True
    return False


def _by_its_roots(question: Question, goal: Goal) -> Step | Refuted | Unsettled | None:
    comparison, premises = question.comparison, question.premises
    roots = solving.roots_of(goal, premises)
    missed = [root for root in roots if solving.holds_over(comparison.stands, goal.unknown, root, premises) is False]
    if 0 < len(missed) < len(roots) and not (goal.is_concluded or question.link.has(tree.PlusMinus)):
        return _one_root(question, goal)
    for root in missed:
        value = replace(rounded(root.lower), is_exact=root.lower == root.upper)
        return Refuted(question, Witness(((tree.Name(goal.unknown), value),)), (value,), equation_holds=True)
    each_rounds = (solving.holds_over(comparison.holds, goal.unknown, root, premises) for root in roots)
    return Step(question) if roots and all(each_rounds) else None


def _at_solution(question: Question, solution: AtSolution) -> Outcome:
    there = solution.question
    if not solving.has_a_solution(solution.goal, question.premises):
        return NoSolution(solution.goal, question.link.relation, is_own=False)
    if not is_satisfiable(there.premises) or not isinstance(decided(solution.uniqueness), Proved):
        return Unsettled(question, "not unique", tree.Name(solution.name))
    found = decided(there)
    if isinstance(found, Refuted):
        correction = corrections.solution(question, solution.goal, solution.name)
        return replace(found, correction=correction or found.correction)
    if isinstance(found, Proved) and solution.names_a_function:
        with suppress(Undecided):
            if solving.both_sides_vanish(question.link, tree.TRUE, there.premises):
                return Unsettled(question, "both vanish")
    return replace(found, at_solution=True) if isinstance(found, Proved) else found


def _refuted(
    question: Question, failure: Undecided | None, first_look: _Look = lambda: None
) -> Refuted | Unsettled | None:
    if question.as_meant and question.doubt is Doubt.TELLING_NAME:
        return _refuted(replace(question.as_meant, goal=question.goal), failure)
    if question.doubt or (question.comparison.only_of_numbers and not _is_of_numbers(question)):
        return None
    if question.goal:
        found = step_counterexample(question, question.goal)
    else:  # a claim that lacks a given is usually true where it is defined, so a long search would be wasted
        found = first_look() or counterexample(question, _FEW_TRIALS if isinstance(failure, Undefined) else MAX_TRIALS)
    if not found:
        return None
    for other in question.other_readings:
        if not isinstance(decided(other), Refuted):
            return Unsettled(question, "another reading", other.link if other.link != question.link else None)
    if found.no_maximiser:
        if isinstance(failure, NoMaximiser) and failure.lack == found.no_maximiser.lack:
            return replace(found, no_maximiser=failure)  # which knows a given that would mend it
        return found
    if question.goal:
        return replace(found, correction=corrections.solution(question, question.goal, question.goal.unknown))
    return replace(found, correction=corrections.correction(question))


def _is_of_numbers(question: Question) -> bool:
    if question.goal:
        return True
    with suppress(Undecided):
        condition = Translator(environment_of(question.premises)).condition(question.comparison.stands)
        return all(fact.value.is_number for fact in facts_in(condition))
    return False
