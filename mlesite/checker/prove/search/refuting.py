"""Counterexamples."""

from itertools import islice

import sympy
from msgspec.structs import replace
from sympy import Expr

from mlesite.checker.bind.lower.rounding import numeral_in
from mlesite.checker.bind.tasks import Goal, Question
from mlesite.checker.parse import tree
from mlesite.checker.parse.names.abbreviations import is_up_to_a_constant
from mlesite.checker.parse.tree import Node
from mlesite.checker.prove.failures import NoMaximiser
from mlesite.checker.prove.outcomes import FiniteLaw, Refuted, Value, Witness
from mlesite.checker.prove.search.points import MAX_TRIALS, search
from mlesite.checker.prove.search.probe import Coordinate, PointEnvironment, PointTranslator, holds
from mlesite.checker.prove.translate.environment import TOP
from mlesite.checker.prove.trees import rounded, shown, spare_letters, tree_of


def counterexample(question: Question, trials: int = MAX_TRIALS) -> Refuted | None:
    """An allowed point at which the link is false, such as a = b = 1 for (a + b)² = a² + b². Or None."""

    def test(env: PointEnvironment) -> Refuted | None:
        try:
            return None if holds(question.comparison.stands, env) else _refuted(question, env)
        except NoMaximiser as failure:
            return Refuted(question, _witness(env), no_maximiser=failure)

    return search(question.premises, test, (question.comparison.stands,), trials)


def step_counterexample(question: Question, goal: Goal) -> Refuted | None:
    """A point at which only one of the link and the equation holds: x = −2, for x = 2 after x² = 4. Or None."""
    # A list of values, or a rounded one, is wrong only if it misses a solution.
    is_loose = question.link.sign != "=" or question.link.has(tree.PlusMinus)

    def test(env: PointEnvironment) -> Refuted | None:
        solved = holds(goal.link, env)
        if holds(question.comparison.stands, env) == solved or (is_loose and not solved):
            return None
        return replace(_refuted(question, env), equation_holds=solved)

    return search(question.premises, test, (goal.link, question.comparison.stands))


def _refuted(question: Question, env: PointEnvironment) -> Refuted:
    link, translator = question.link, PointTranslator(env)
    witness = _witness(env)
    if is_up_to_a_constant(link) or link.has(tree.Antiderivative, tree.PlusMinus, tree.Tuple):
        return Refuted(question, witness)
    if link.sign in "∈≈" or link.has(tree.CutShort):
        return Refuted(question, witness, (rounded(translator.value(_exact_side(question))),))
    if tree.INFINITIES.keys() & link.parts:
        signs = {side: translator.divergence(side, TOP) for side in link.parts}
        values = [signs[side] * sympy.oo if signs[side] else translator.value(side) for side in link.parts]
    else:
        values = [translator.value(side) for side in link.parts]
    if not all(value.is_number for value in values):
        return Refuted(question, witness)
    left, right = map(rounded, values)
    is_hidden = left == right and link.sign == "=" and not left.is_exact
    return Refuted(question, witness, (left, right), gap=rounded(values[0] - values[1]) if is_hidden else None)


def _exact_side(question: Question) -> Node:
    """In 3.14 ≈ π it is the right one."""
    link, left = question.link, question.exact
    left_is_printed = tree.literal(left) is not None or isinstance(left, tree.CutShort)
    right_is_exact = link.sign != "∈" and not numeral_in(link.right) and not link.right.has(tree.CutShort)
    return link.right if left_is_printed and right_is_exact else left


def _witness(env: PointEnvironment) -> Witness:
    used = dict(sorted(env.used.items(), key=lambda item: (bool(item[0].at), str(item[0].of), str(item[0].at))))
    values = [(_printed(each), shown(value)) for each, value in used.items() if not each.part]
    values += [_parabola(each, used) for each in used if each.part == "level"]
    finite_laws = []
    for each, mean in used.items():
        if each.part == "mean":
            shared, own = (used.get(each._replace(part=part), 0) for part in ("shared", "own"))
            spreads = (shown(spread).node if spread else None for spread in (shared, own))
            finite_laws.append(FiniteLaw(_printed(each), shown(mean).node, *spreads))
    return Witness(tuple(values), tuple(finite_laws))


def _printed(coordinate: Coordinate) -> Node:
    at = tuple(shown(each).node for each in coordinate.at)
    if isinstance(coordinate.of, tree.Element):
        return replace(coordinate.of, indices=at or (tree.Name("i"),))
    return replace(coordinate.of, arguments=at) if isinstance(coordinate.of, tree.Unknown) else coordinate.of


def _parabola(level: Coordinate, used: dict[Coordinate, Expr]) -> tuple[Node, Value]:
    assert isinstance(level.of, tree.Unknown)
    letters = [sympy.Symbol(name) for name in islice(spare_letters("uvwst"), len(level.of.frame) - 1)]
    slope, bend = used[level._replace(part="slope")], used[level._replace(part="bend")]
    value = used[level] + sum(slope * letter + bend * letter**2 for letter in letters)
    return replace(level.of, arguments=tuple(tree.Name(letter.name) for letter in letters)), Value(tree_of(value))
