"""Puts a lesson's own names for its quantiles back into what the prover has worked out."""

from contextlib import suppress

from mpmath import mp
from msgspec.structs import replace

from mlesite.checker.bind.premises import Premises
from mlesite.checker.evaluate.evaluation import Budget, Missing
from mlesite.checker.evaluate.evaluator import Evaluator
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real, inexact
from mlesite.checker.parse.tree import Apply, Name, Node
from mlesite.checker.prove.outcomes import Outcome, Refuted, Solved, Value

_DIGITS = 40
_WORK = 2000


def with_named_quantiles(outcome: Outcome) -> Outcome:
    """With z = Φ⁻¹(0.975) and c = z²/2 defined, the solution (Φ⁻¹(39/40)/√2)²/6 becomes c/6."""
    match outcome:
        case Solved(task, Value() as solution):
            return replace(outcome, solution=replace(solution, node=_named(solution.node, task.premises)))
        case Refuted(question):
            sides = tuple(replace(side, node=_named(side.node, question.premises)) for side in outcome.sides)
            return replace(outcome, sides=sides)
    return outcome


def _named(node: Node, premises: Premises) -> Node:
    """The largest parts first."""
    if not any(part.function == "normal quantile" for part in node.find(Apply)):
        return node
    with mp.workdps(_DIGITS):
        value = _constant(node, premises)
        for name in (Name(head.letter) for head in premises.defined if value and premises.defines(head.letter)):
            if (own := _constant(name, premises)) and abs(own / value - 1) < mp.mpf(10) ** (10 - _DIGITS):
                return name
    return node.with_parts(lambda part: _named(part, premises))


def _constant(node: Node, premises: Premises) -> Real | None:
    with suppress(Abstain, DomainError, Missing):
        return inexact(Evaluator(premises, {}, Budget(_WORK)).value(node))
    return None
