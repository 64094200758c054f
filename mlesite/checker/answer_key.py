"""The key of an exercise whose answer is a formula: the values of its letters and its options at allowed points."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import isclose, isfinite
from typing import Any, NamedTuple

from msgspec.structs import replace

from mlesite.checker.answer_letters import INDEX, Offered, count_of, described, offered, sought_in, untypable
from mlesite.checker.bind.data import with_data
from mlesite.checker.bind.lower.obligation import tasks_of
from mlesite.checker.bind.obligations import Assertion, Obligation, unpack
from mlesite.checker.bind.premises import Premises
from mlesite.checker.bind.tasks import Question, Run
from mlesite.checker.evaluate.evaluation import NONE
from mlesite.checker.evaluate.evaluator import Evaluator
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real, whole
from mlesite.checker.evaluate.spread import POINTS, measured_at_points
from mlesite.checker.numbers import outcomes_of
from mlesite.checker.parse.tree import Node
from mlesite.checker.parse.writing import plain
from mlesite.checker.prove.outcomes import Proved, Step
from mlesite.values.answers import AnswerKey, KeyFault

_FEWEST_POINTS = POINTS // 2  # where the letters are free to move
_LONGEST_LIST = 20
_ONE_EQUATION = r"such as $\hat\theta = k/n$; state any condition in the question, as a {.given}"


class _Point(NamedTuple):
    letters: list[Any]  # a number or a list of them, for each
    options: list[float | None]


def answer_key(packed: Sequence[str], right: int, mathml: str) -> AnswerKey | KeyFault:
    """From the obligation of each option, which of them is right, and that one's formula."""
    obligations = list(map(unpack, packed))
    on_data = _holds_only_of_the_data(obligations[right])
    chains = [_chain(obligation, on_data) for obligation in obligations]
    for place in (right, *range(len(chains))):
        if not chains[place]:
            return KeyFault(option=place, message="a typed option is one equation", hint=_ONE_EQUATION)
        if chains[place][0].link.left != (asked := chains[right][0].link.left):
            message = f"this option is not about {plain(asked)}, as the right one is"
            return KeyFault(option=place, message=message, hint="give every option the same left side")
    answers = [chain[-1].link.right for chain in chains]
    premises = _joined([question.premises for chain in (chains[right], *chains) for question in chain])
    is_too_long = any(each.rows > _LONGEST_LIST for each in premises.data)
    count = None if is_too_long else count_of(premises, [asked, *answers])
    if asked == answers[right]:
        return KeyFault(option=right, message="this answer only repeats the question", hint=_ONE_EQUATION)
    for place, answer in enumerate(answers):
        if part := untypable(answer, count):
            hint = "write it out in arithmetic, roots, log, exp and sums over the data, or give it a name by {.define}"
            return KeyFault(option=place, message=f"a reader has no way to type {plain(part)}", hint=hint)
    goal = chains[right][0].goal
    letters = offered(premises, asked, [answers[right], *answers], count, goal.unknown if goal else "")
    points = measured_at_points(premises, lambda evaluator: _point(evaluator, letters, count, answers, right))
    points.sort(key=lambda point: len(str(point)))  # she is shown the first at which her formula differs
    values = [[point.options[place] for point in points] for place in range(len(answers))]
    return _fault_in(values, right, premises) or AnswerKey(
        asked=plain(asked),
        answer=plain(answers[right]),
        asked_html=_left_side(mathml),
        letters=[described(letter, [point.letters[at] for point in points]) for at, letter in enumerate(letters)],
        count=plain(count) if count else "",
        degree=sought_in(asked, answers[right])[1],
        options=values,
    )


def _holds_only_of_the_data(obligation: Obligation) -> bool:
    """Other lists would then make a right formula seem wrong."""
    outcomes = outcomes_of(obligation)[0] if obligation.data else []
    return any(isinstance(outcome, Proved | Step) and outcome.question.premises.data for outcome in outcomes)


def _chain(obligation: Obligation, on_data: bool) -> list[Question]:
    """The links of A = B = C. Empty for a formula of any other shape."""
    match obligation.parts:
        case (Assertion(statement),) if len(statement.clauses) == len(statement.clauses[0]) == 1:
            premises = obligation.bindings[-1].premises
            tasks = tasks_of(obligation, (on_data and with_data(premises, obligation)) or premises)
            links = [link for task in tasks if isinstance(task, Run) for link in task.links]
            questions = [link for link in links if isinstance(link, Question) and link.link.sign == "="]
            return questions if len(questions) == len(statement.links) else []
    return []


def _joined(each: list[Premises]) -> Premises:
    """A mistake may bring letters of its own."""
    definitions = {definition.head: definition for premises in each for definition in premises.definitions}
    givens = dict.fromkeys(given for premises in each for given in premises.givens)
    return replace(each[0], definitions=tuple(definitions.values()), givens=tuple(givens))


def _point(evaluator: Evaluator, letters: list[Offered], count: Node | None, answers: list[Node], right: int) -> _Point:
    def of_letter(letter: Offered) -> float | list[float]:
        if letter.role == "sought":
            return 0
        if letter.role != "list":
            return _float(evaluator.value(letter.node))
        assert count
        if not 0 < (length := whole(evaluator.value(count))) <= _LONGEST_LIST:
            raise Abstain
        places = (NONE.binding(INDEX.text, Fraction(place + 1)) for place in range(length))
        return [_float(evaluator.value(letter.node, place)) for place in places]

    def of_option(place: int) -> float | None:
        try:
            return _float(evaluator.value(answers[place]))
        except DomainError:
            if place == right:
                raise
            return None

    return _Point(list(map(of_letter, letters)), list(map(of_option, range(len(answers)))))


def _float(value: Real) -> float:
    """To 13 digits, which scripts/algebra/values.js allows for. A whole number is an int, which prints shorter."""
    if not abs(value) < 1e300 or not isfinite(number := float(f"{float(value):.13g}")):
        raise DomainError
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _fault_in(values: list[list[float | None]], right: int, premises: Premises) -> KeyFault | None:
    is_narrowed = any(given.link.sign == "=" or given.link.sign == "∈" for given in premises.givens)
    if len(values[right]) < (1 if is_narrowed else _FEWEST_POINTS) and len(set(values[right])) != 1:
        message = "too few points were found at which the givens hold and this answer has a value"
        return KeyFault(option=right, message=message, hint="loosen the givens, or state them as plain bounds")
    earlier = [values[right]]
    for place, own in enumerate(values):
        if place != right and any(all(map(_agree, own, other)) for other in earlier):
            message = "this mistake has the value of another option at every point that was tried"
            return KeyFault(option=place, message=message, hint="remove it: a reader's formula could not be told apart")
        earlier.append(own)
    return None


def _agree(first: float | None, second: float | None) -> bool:
    return first == second or (first is not None and second is not None and isclose(first, second, rel_tol=1e-9))


def _left_side(mathml: str) -> str:
    """The formula as the author wrote it, up to and with its first equals sign."""
    opened: list[str] = []
    for tag in re.finditer(r"<mo[^>]*>=</mo>|<(/?)(\w+)[^>]*?(/?)>", mathml):
        if not tag[2] and set(opened) <= {"math", "mrow", "mstyle", "mtable", "mtr", "mtd"}:
            return mathml[: tag.end()] + "".join(f"</{name}>" for name in reversed(opened))
        if tag[1]:
            opened.pop()
        elif tag[2] and not tag[3]:
            opened.append(tag[2])
    return ""
