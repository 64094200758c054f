"""The prover's answers, with what notes leave unsaid supposed."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from msgspec.structs import replace

from mlesite.checker.bind.lower.rewriting import twin_of
from mlesite.checker.bind.premises import implied
from mlesite.checker.bind.tasks import Doubt, EventReading, Question, Run
from mlesite.checker.parse import tree
from mlesite.checker.parse.printed.atoms import BAR
from mlesite.checker.parse.printed.spelling import is_a_spread
from mlesite.checker.parse.tree import Link
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.assuming import environment_of
from mlesite.checker.prove.corrections import correction
from mlesite.checker.prove.failures import Obstacle, Undecided, Undefined
from mlesite.checker.prove.judge import judge
from mlesite.checker.prove.outcomes import Proved, Refuted
from mlesite.checker.prove.search.refuting import counterexample
from mlesite.checker.prove.translate.translator import Translator
from mlesite.checker.veto import with_second_opinion

_MOST_NEEDS = 12
_TRIALS = 40


def proof_of(question: Question, supposed: Sequence[Link] = ()) -> tuple[Proved, list[Link]] | None:
    """With what had to be supposed for both sides to have a value."""
    needs = list(supposed)
    question = reduce(_supposing, needs, question)
    if question.chance and (proved := _proved(question)):
        return proved, needs
    try:
        while not question.only_by_chance and (need := _next_need(question)):
            if need in needs or len(needs) >= _MOST_NEEDS:
                return None
            needs += (added := [*_whole_letters(need, question), need])
            question = reduce(_supposing, added, question)
    except (Undecided, Unreadable):
        return None
    proved = None if question.chance and not needs else _proved(question)
    return (proved, needs) if proved else None


def _whole_letters(need: Link, question: Question) -> list[Link]:
    """The n and k of (n − k)! are whole."""
    if not (isinstance(need.right, tree.Integers) and isinstance(need.left, tree.Add)):
        return []
    letters = [it for it in _plain_letters(question) if it.text in need.left.free]
    return [*(replace(need, left=it) for it in letters), Link(need.left, "≥", tree.ZERO)]


def _proved(question: Question) -> Proved | None:
    chance = question.chance and replace(question.chance, is_a_rule=False)
    # With a doubt, the prover spends nothing on a counterexample.
    [outcome] = judge(Run((replace(question, doubt=Doubt.DEFINED_LATER, chance=chance),)))
    outcome = with_second_opinion(outcome)
    return outcome if isinstance(outcome, Proved) else None


def is_small(question: Question) -> bool:
    """More than four events can take longer than a formula has."""
    return not isinstance(question.chance, EventReading) or len(question.chance.cells) <= 2**4


def with_positive_letters(question: Question) -> list[Link]:
    """And with 1 − p > 0, where that is a base or has its log taken, and λ − t > 0 where that divides a limit."""
    letters, link = _plain_letters(question), question.link
    bases = [
        *(it.base for it in link.find(tree.Power) if it.exponent.free),
        *(it for it in link.find(tree.Apply) if it.function == "log"),
    ]
    differences = (
        it for base in bases for it in base.walk() if _is_a_plain_difference(it, letters) and len(it.free) == 1
    )
    divisors = (it for each in link.find(tree.Div) for it in each.parts[1].walk() if tree.INFINITY in link.walk())
    rates = (it for it in divisors if _is_a_plain_difference(it, letters))
    shapes = (it for call in link.find(tree.Apply) if call.function in ("gamma", "beta") for it in call.arguments)
    shapes = (it for it in shapes if it.free and it.free <= {letter.text for letter in letters})
    return [Link(it, ">", tree.ZERO) for it in dict.fromkeys((*letters, *differences, *rates, *shapes))]


def with_positive_spreads(question: Question) -> list[Link]:
    """Nobody says that σ and n are positive."""
    return [
        Link(it, ">", tree.ZERO)
        for it in _plain_letters(question)
        if it.text == "n" or (it.text[0] == "σ" and is_a_spread(it.text))
    ]


def _plain_letters(question: Question) -> list[tree.Name]:
    """Those that are neither defined nor random."""
    premises = question.premises
    names = sorted(premises.undefined(premises.names_of(question.link)))
    return [tree.Name(it) for it in names if not (premises.randomness.in_use and premises.randomness.is_random(it))]


def _next_need(question: Question) -> Link | None:
    try:
        Translator(environment_of(question.premises)).condition(question.comparison.holds)
    except Undefined as failure:
        return failure.need
    except Undecided as failure:
        if failure.obstacle is Obstacle.NOT_WHOLE and isinstance(failure.about, tree.Name):
            return Link(failure.about, "∈", tree.Integers(tree.ZERO, tree.INFINITY))
        if failure.obstacle is not Obstacle.CASES:
            raise
    return None


def _supposing(question: Question, need: Link) -> Question:
    """What x_i needs, every observation needs. A ∝ compares two values of its variable, and both need it."""
    twins = {name: tree.Name(twin_of(name)) for name in need.free if twin_of(name) in question.comparison.holds.free}
    indices = [index for element in need.find(tree.Element) for index in element.indices]
    index = next((index.text for index in indices if isinstance(index, tree.Name)), None)
    needs = dict.fromkeys((need, tree.substituted_in(need, twins)))
    return replace(question, premises=question.premises.assuming(*(implied(each, index) for each in needs)))


def refutation_of(question: Question) -> Refuted | None:
    """At values that an author who names no range is likely to allow: positive, and if possible with 1 − p > 0."""
    premises, letters = question.premises, _plain_letters(question)
    differences = [node for node in premises.within(question.link) if _is_a_plain_difference(node, letters)]
    for parts in dict.fromkeys(((*letters, *differences), tuple(letters))):
        narrowed = premises.assuming(*(implied(Link(part, ">", tree.ZERO)) for part in parts))
        with suppress(Undecided, Unreadable):
            if refuted := counterexample(replace(question, premises=narrowed), _TRIALS):
                return refuted
    return None


def _is_a_plain_difference(node: tree.Node, letters: list[tree.Name]) -> bool:
    match node:
        case tree.Add((first, tree.Neg(second))):
            return second in letters and (first == tree.ONE or first in letters)
    return False


def with_correction(refuted: Refuted) -> Refuted:
    return replace(refuted, correction=correction(refuted.question))


def only_defines_bars(question: Question) -> bool:
    """The checker also guesses what μ and σ mean, but only to refute."""
    meant = question.as_meant.premises if question.as_meant else question.premises
    added = set(meant.definitions) - set(question.premises.definitions)
    return bool(added) and all(BAR in each.head.letter for each in added)
