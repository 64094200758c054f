"""A counterexample, and what the false side should have been."""

from fractions import Fraction
from itertools import chain

from mlesite.checker.bind.tasks import Question
from mlesite.checker.explain.obstacles import LACKS, remedy
from mlesite.checker.explain.text import Text, equation, listed, quoted, valued
from mlesite.checker.parse import tree
from mlesite.checker.parse.names.abbreviations import is_up_to_a_constant
from mlesite.checker.parse.printed.atoms import HAT
from mlesite.checker.parse.printed.spelling import has_accent
from mlesite.checker.parse.writing import plain
from mlesite.checker.prove.outcomes import Correction, FiniteLaw, Refuted, Witness

_MOST_VALUES = 16
_NOT_A_PREMISE = "Even before an arrow, this is checked and not assumed. To assume it, mark it {.given}."


def refutation(outcome: Refuted) -> tuple[Text, str]:
    link, goal = outcome.question.link, outcome.question.goal
    printed = tree.Link(outcome.question.exact, link.sign, link.right)
    found = counterexample(outcome)
    detail: Text = (printed, " is false: ", *found)
    if goal and outcome.equation_holds is not None:
        clash = " holds there" if outcome.equation_holds else " does not hold there"
        detail = (printed, " is no step: ", *found, ", but ", goal.link, clash)
    hints = (_hint(outcome), _NOT_A_PREMISE if outcome.question.beside_an_arrow else "")
    return detail, " ".join(filter(None, hints))


def counterexample(outcome: Refuted) -> Text:
    """Such as "at x = 1 the left side is 4 and the right side is 2"."""
    return *_at(outcome.witness), *_sides(outcome)


def _at(witness: Witness) -> Text:
    values = [equation(letter, value) for letter, value in witness.values]
    at = ("at ", *listed(values[:_MOST_VALUES]), ", … " if len(values) > _MOST_VALUES else " ") if values else ()
    if not witness.finite_laws:
        return at
    shares = sum(each.shared is not None for each in witness.finite_laws) > 1
    return "with ", *listed((_finite_law(each, shares) for each in witness.finite_laws), " and "), ", ", *at


def _finite_law(law: FiniteLaw, shares: bool) -> Text:
    coins = ((law.shared, "the shared coin" if shares else "a fair coin"), (law.own, "a coin of its own"))
    spreads: list[Text] = [(" plus or minus ", spread, f" by {coin}") for spread, coin in coins if spread is not None]
    return law.variable, " being " if spreads else " always ", law.mean, *chain(*spreads)


def _sides(outcome: Refuted) -> Text:
    link = outcome.question.link
    if outcome.no_maximiser:
        return (f"there is no maximiser, as {LACKS[outcome.no_maximiser.lack]}",)
    if len(outcome.sides) == 1:
        return "the exact value is ", *valued(outcome.sides[0])
    if outcome.sides:
        left, right = map(valued, outcome.sides)
        gap = (", and they differ by ", *valued(outcome.gap)) if outcome.gap else ()
        return "the left side is ", *left, " and the right side is ", *right, *gap
    if link.sign == "∝":
        return ("the ratio of the sides is not one positive number",)
    is_of_slopes = link.has(tree.Antiderivative) or is_up_to_a_constant(link)
    return ("the slopes of the two sides differ",) if is_of_slopes else ("the two sides differ",)


def _hint(outcome: Refuted) -> str:
    question, correction = outcome.question, outcome.correction
    link, premises = question.link, question.premises
    if outcome.no_maximiser:
        return remedy(outcome.no_maximiser)
    if outcome.both_vanish:
        return "Both sides are 0 at the solution, so they must be equal everywhere."
    undefined = {name for name in link.free if has_accent(name, HAT) and not premises.defines(name)}
    if estimates := undefined - premises.names_of(*(given.link for given in premises.givens if given.link.sign == "=")):
        return f"{min(estimates)} is not defined, so it can be anything. Define it by an argmax marked {{.define}}."
    if link.sign == "≈":
        return _rounded(outcome)
    is_decimal = any("." in number.digits for number in link.find(tree.Number))
    rounds = link.sign == "=" and is_decimal and not link.has(tree.CutShort) and _are_close(outcome)
    told = _told(correction) if correction else ""
    return rf"{told} A rounded number needs \approx.".strip() if rounds else told


def _told(correction: Correction) -> str:
    side, value = correction.side, correction.value
    if not isinstance(value, tree.Listed):
        return f"{plain(side)} is {quoted(value)}."
    one_of = quoted(tree.Link(side, "∈", value))
    return (
        f"{plain(side)} is {' or '.join(map(quoted, value.members))}. Write {one_of}, or give a bound that leaves one."
    )


def _are_close(outcome: Refuted) -> bool:
    match [tree.literal(side.node) for side in outcome.sides]:
        case [Fraction() as left, Fraction() as right]:
            return abs(left - right) < abs(left) / 10
    return False


def _rounded(outcome: Refuted) -> str:
    """From eight digits of the value, so only where they settle the last place."""
    printed = outcome.question.link.right
    numbers = printed.find(tree.Number)
    if tree.literal(printed) is None or len(numbers) > 1 or printed.has(tree.Percent):
        return "Each number must be the rounding of the part that it replaces. A number that is copied is exact."
    if not outcome.sides or (value := tree.literal(outcome.sides[0].node)) is None or _varies(outcome.question):
        return ""
    places = numbers[0].places
    scaled = abs(value) * 10**places
    if not outcome.sides[0].is_exact and (scaled > 10**6 or abs(scaled % 1 - Fraction(1, 2)) < Fraction(1, 100)):
        return ""
    digits = str(int(scaled + Fraction(1, 2))).zfill(places + 1)
    number = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"This rounds to {'−' if value < 0 else ''}{number}."


def _varies(question: Question) -> bool:
    """Whether its exact side has a letter that no equation fixes."""
    premises = question.premises
    equations = [given.link for given in premises.givens if given.link.sign == "="]
    equations += [question.goal.link] if question.goal else []
    fixed = premises.names_of(*equations) | {head.letter for head in premises.defined}
    return not premises.names_of(question.exact) <= fixed
