"""What the second opinion is asked of each kind of proof. A disagreement vetoes the proof."""

from collections.abc import Iterator
from typing import assert_never

from mpmath import nstr

from mlesite.checker.bind.lower.finite_models import instances
from mlesite.checker.bind.lower.givens import moved
from mlesite.checker.bind.premises import Given, Premises, implied
from mlesite.checker.bind.tasks import DensityReading, EventReading, Question
from mlesite.checker.evaluate.evaluation import Letter
from mlesite.checker.evaluate.events import space_against
from mlesite.checker.evaluate.numbers import inexact
from mlesite.checker.evaluate.opinion import opinion_on
from mlesite.checker.parse.tree import Element, Every, Link, Node, numeral
from mlesite.checker.prove import outcomes as o
from mlesite.checker.prove.outcomes import Outcome, Proved, Solved, Step, Vetoed

_MODELS = 3  # small distributions, in which a proof about densities is tried


def with_second_opinion(outcome: Outcome) -> Outcome:
    """The same outcome, or Vetoed if it is a proof and numbers show it false at an allowed point."""
    match outcome:
        case Proved(Question(chance=EventReading(parsed=(link, premises)))) if space := space_against(link, premises):
            return Vetoed(link, tuple((name, f"{value:.4g}") for name, value in space))
    for link, claim, premises in claims_of(outcome):
        if (point := opinion_on(claim, premises).objection) is not None:
            values = ((_printed(letter), nstr(inexact(value), 8)) for letter, value in point.items() if not letter.part)
            return Vetoed(link, tuple(values))
    return outcome


def claims_of(outcome: Outcome) -> Iterator[tuple[Link, Node, Premises]]:
    """What must be true if the outcome is: the link that it is about, a comparison, and where that holds."""
    match outcome:
        case Proved(Question(chance=DensityReading() as reading) as question):
            yield from ((question.link, each.link, each.premises) for each in instances(reading, _MODELS))
        case Proved(question):
            yield question.link, question.comparison.holds, question.premises
        case Step(question):
            assert question.goal
            holds, equation = question.comparison.holds, question.goal.link
            yield question.link, holds, question.premises.assuming(implied(equation))
            if question.link.sign != "≈":
                yield question.link, equation, question.premises.assuming(Given(question.link, holds, holds, "implied"))
        case Solved(task, solution):
            goal, premises = task.goal, task.premises
            if solution and solution.is_exact and goal.unknown not in solution.node.free:
                own = [given for given in premises.givens if goal.unknown in premises.names_of(given.link)]
                needs = [goal.link, *(given.link for given in own if not given.index and given.link.sign != "≈")]
                there = Every(tuple(moved(need, goal.unknown, solution.node, premises) for need in needs))
                yield goal.link, there, premises.without(*own)
        case o.Assumed() | o.Defined() | o.Refuted() | o.Differs() | o.Disagrees() | o.Open() | o.Unsettled():
            pass
        case o.Vetoed() | o.NoSolution() | o.NoPoint() | o.NoValue() | o.Misread():
            pass
        case _:  # so that a new kind of proof cannot go without a second opinion
            assert_never(outcome)


def _printed(letter: Letter) -> Node:
    indices = tuple(numeral(index) for index in letter.indices)
    return Element(letter.of.family, indices) if isinstance(letter.of, Element) else letter.of
