"""Try a claim that has been proved at points that its givens allow."""

from contextlib import suppress
from functools import lru_cache

from mpmath import mp

from mlesite.checker.bind.premises import Premises
from mlesite.checker.evaluate.evaluation import Budget, Letter, Missing, Values
from mlesite.checker.evaluate.evaluator import Evaluator
from mlesite.checker.evaluate.numbers import FEW_DIGITS, Abstain, DomainError, Real, inexact, is_exact
from mlesite.checker.evaluate.points import Sampler
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Node

_POINTS = 10
_WORK = 2500  # nodes, for all of a claim's points together
_WORK_FOR_A_POINT = 25_000
_WORK_TO_CONFIRM = 200_000
_WORK_FOR_A_ROW = 25
_DIGITS, _MORE_DIGITS = 25, 50


class Opinion(Frozen):
    """At how many points the claim was not found false, and the one at which it was, if any."""

    agreements: int
    objection: dict[Letter, Real] | None = None  # a point at which the claim is false, or has no value


@lru_cache(maxsize=256)
def opinion_on(claim: Node, premises: Premises) -> Opinion:
    """Try a claim at up to ten points that the premises allow. The same claim always gets the same opinion.

    p(1 − p) > 0, given 0 ≤ p ≤ 1, gets an objection at an edge. No point is started once the work is spent.
    """
    budget = Budget(_WORK + _WORK_FOR_A_POINT + _work_for_data(premises))
    sampler, seen, agreed = Sampler(premises, claim, budget), list[Values](), list[Values]()

    def objection(values: Values) -> dict[Letter, Real] | None:
        if values in seen:
            return None
        with suppress(Abstain):
            is_settled = _holds_in_few_digits(claim, premises, values, budget)
            gaps = None if is_settled else _failure(claim, Evaluator(premises, values, budget))
            if gaps is None:
                agreed.append(values)
            elif _is_confirmed(claim, premises, values, gaps):
                return dict(values)
        seen.append(values)
        return None

    with mp.workdps(_DIGITS):
        for _ in range(_POINTS):
            if budget.left < _WORK_FOR_A_POINT or (seen and not sampler.has_chosen):
                break
            if (point := sampler.at_a_new_point(objection)) is not None:
                return Opinion(len(agreed), point)
    return Opinion(len(agreed))


def _work_for_data(premises: Premises) -> int:
    return _WORK_FOR_A_ROW * sum(each.rows for each in premises.data)


def _holds_in_few_digits(claim: Node, premises: Premises, values: Values, budget: Budget) -> bool:
    """Python's floats can only agree. Whatever else they say is asked again, and their work is given back."""
    before = budget.left
    with mp.workdps(FEW_DIGITS), suppress(Abstain, ArithmeticError):
        if _failure(claim, Evaluator(premises, values, budget)) is None:
            return True
    if budget.left >= 0:
        budget.left = before
    return False


def _failure(claim: Node, evaluator: Evaluator) -> list[Real] | None:
    """By how much it fails, which is by nothing if it has no value. None if it does not fail."""
    try:
        fails = evaluator.truth(claim) is False
        return evaluator.gaps if fails else None
    except DomainError:
        return []


def _is_confirmed(claim: Node, premises: Premises, values: Values, gaps: list[Real]) -> bool:
    """A real gap stays the same with twice the digits, and numerical error does not."""
    least = min((abs(inexact(gap)) for gap in gaps), default=0)
    if not all(map(is_exact, values.values())) and least <= 1e-9:  # the point itself may be slightly off
        return False
    with mp.workdps(_MORE_DIGITS):
        evaluator = Evaluator(premises, values, Budget(_WORK_TO_CONFIRM + _work_for_data(premises)))
        evaluator.minds_lost_terms = True
        try:
            again = _failure(claim, evaluator)
        except (Abstain, Missing):
            return False
        if again is None or evaluator.has_lost_a_term or len(again) != len(gaps):
            return False
        pairs = [(inexact(first), inexact(second)) for first, second in zip(gaps, again, strict=True)]
        return all(first == second or abs(first - second) <= 1e-6 * abs(second) for first, second in pairs)
