"""An equation being solved: that it has a solution, and which other links are steps on the way."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace
from sympy import Expr, Symbol

from mlesite.checker.bind.premises import Given, Premises
from mlesite.checker.bind.tasks import Goal, Question
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Link, Name, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.assuming import environment_of, scope_of
from mlesite.checker.prove.calculus.limits import is_continuous
from mlesite.checker.prove.calculus.monotonicity import bisected, crossings
from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.proving import range_of
from mlesite.checker.prove.signs.algebra import candidate_roots
from mlesite.checker.prove.signs.facts import NONZERO, POSITIVE, ZERO, Condition, Fact, Range, all_of, negate
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import variable
from mlesite.checker.prove.translate.conditions import as_range
from mlesite.checker.prove.translate.environment import TOP
from mlesite.checker.prove.translate.sums import resum
from mlesite.checker.prove.translate.translator import Translator


def _apart_from(unknown: str, premises: Premises) -> tuple[list[Given], Premises]:
    own = [given for given in premises.givens if unknown in premises.names_of(given.link)]
    return own, premises.without(*own)


@lru_cache(maxsize=256)
def solution_of(goal: Goal, premises: Premises) -> Expr | None:
    """A formula for one solution, proved to be one: 1/a for ax = 1 given a > 0. None if no formula is found."""
    return next(_solutions(goal, premises), None)


def every_solution(goal: Goal, premises: Premises) -> list[Expr]:
    """None at all, unless it is shown that they leave out no other."""
    roots, translator = list(dict.fromkeys(_solutions(goal, premises))), Translator(environment_of(premises))
    equation, unknown = translator.condition(goal.link), translator.value(Name(goal.unknown))
    is_another = all_of(equation, *(Fact(unknown - root, NONZERO) for root in roots))
    return [] if translator.region.may_allow(is_another) else roots


def _solutions(goal: Goal, premises: Premises) -> Iterator[Expr]:
    """Formulas for the unknown that meet the equation and its own givens, whatever the other letters are."""
    full = Translator(environment_of(premises))
    difference = full.value(goal.link.left) - full.value(goal.link.right)
    unknown = full.value(Name(goal.unknown))
    if full.region.proves(Fact(difference, ZERO)):
        yield unknown
        return
    if not unknown.is_Symbol or premises.defines(goal.unknown):
        return
    own, others = _apart_from(goal.unknown, premises)
    env = environment_of(others)
    for root in candidate_roots(full.region.normal(difference), unknown):
        translator = Translator(replace(env, fixed={**env.fixed, variable(goal.unknown): root}))
        with suppress(Undecided):
            resum(translator, root, TOP)
            needs = [*((given.met, scope_of(given)) for given in own), (goal.link, TOP)]
            is_real = is_continuous(root, translator.region)
            if is_real and all(translator.proves(translator.condition(need, scope)) for need, scope in needs):
                yield root


@lru_cache(maxsize=256)
def _stretches_with_roots(goal: Goal, premises: Premises) -> tuple[Expr, Symbol, list[tuple[Range, int]]]:
    """For an equation that no formula solves. The givens must leave the unknown exactly one interval."""
    own, others = _apart_from(goal.unknown, premises)
    interval = tree.Interval(*range_of(goal.unknown, premises))
    if goal.unknown in premises.names_of(interval) or premises.defines(goal.unknown):
        raise Undecided(Obstacle.NO_TREND)
    translator, symbol = Translator(environment_of(others)), TOP.new_symbol(goal.unknown)
    domain = as_range(translator, interval, TOP)
    inside = TOP.vary(goal.unknown, symbol).knowing(symbol, domain.holds(symbol), moving=True)
    is_all_allowed = all(not given.index and translator.shows(given.met, inside) for given in own)
    nothing_else_is = Link(Name(goal.unknown), "∈", replace(interval, shape="[]"))
    if not is_all_allowed or not Translator(environment_of(premises)).shows(nothing_else_is):
        raise Undecided(Obstacle.NO_TREND)
    if not domain.length.is_infinite and not translator.proves(Fact(domain.length, POSITIVE)):
        raise Undecided(Obstacle.NO_TREND)
    value = translator.value(tree.minus(goal.link.left, goal.link.right), inside)
    return value, symbol, crossings(value, symbol, domain, translator.region)


def has_a_solution(goal: Goal, premises: Premises) -> bool:
    """True is a proof that there is one, by a formula or by a change of sign. False proves nothing."""
    with suppress(Undecided):
        return solution_of(goal, premises) is not None or bool(_stretches_with_roots(goal, premises)[2])
    return False


def roots_of(goal: Goal, premises: Premises) -> list[Range]:
    """Each solution between two numbers that agree to 14 digits."""
    value, symbol, stretches = _stretches_with_roots(goal, premises)
    ends = [end for span, _ in stretches for end in (span.lower, span.upper)]
    if value.free_symbols != {symbol} or any(end.free_symbols for end in ends):
        raise Undecided(Obstacle.NO_TREND)
    return [bisected(value, symbol, stretch, first) for stretch, first in stretches]


def holds_over(claim: Node, unknown: str, root: Range, premises: Premises) -> bool | None:
    """True or False if it is so throughout, and None if that is not shown."""
    translator, symbol = Translator(environment_of(_apart_from(unknown, premises)[1])), TOP.new_symbol(unknown)
    inside = TOP.vary(unknown, symbol).knowing(symbol, root.holds(symbol))
    condition = translator.condition(claim, inside)
    if translator.proves(condition, inside):
        return True
    return False if translator.proves(negate(condition), inside) else None


def follows(question: Question, goal: Goal) -> bool:
    """Whether every solution of the equation meets the link."""
    region, equation, claim = _as_conditions(question, goal)
    return not region.may_allow(all_of(equation, negate(claim)))


def adds_no_solution(question: Question, goal: Goal) -> bool:
    """Whether every value that meets the link solves the equation: x² = 4 adds one to x = 2."""
    region, equation, claim = _as_conditions(question, goal)
    return not region.may_allow(all_of(claim, negate(equation)))


def _as_conditions(question: Question, goal: Goal) -> tuple[Region, Condition, Condition]:
    translator = Translator(environment_of(question.premises))
    equation, claim = translator.condition(goal.link), translator.condition(question.comparison.holds)
    return translator.region, equation, claim


def both_sides_vanish(link: Link, equation: Node, premises: Premises) -> bool:
    """Whether the link only says 0 = 0 wherever the equation holds, although it has letters on both sides."""
    if link.sign != "=" or not all(premises.letters_of(side) for side in link.parts):
        return False
    if link.has(tree.PlusMinus, tree.Tuple):
        return False
    translator = Translator(environment_of(premises))
    solved, side = translator.condition(equation), translator.value(link.left)
    return (translator.region & solved).proves(Fact(side, ZERO))


def only_touches(link: Link, goal: Goal, premises: Premises) -> bool:
    """Whether its sides touch where the equation's cross, so that it is no multiple of the equation.

    (x − 3)² = 0 has the root of x − 3 = 0 by luck, as has any false identity whose error is a square.
    """
    if link.sign != "=" or link.has(tree.PlusMinus, tree.Tuple):
        return False

    def is_flat(equation: Link) -> bool:
        translator = Translator(environment_of(premises))
        solved = translator.condition(goal.link)
        slope = translator.value(tree.Derivative(goal.unknown, tree.minus(equation.left, equation.right)))
        return (translator.region & solved).proves(Fact(slope, ZERO))

    with suppress(Undecided, Unreadable):
        return is_flat(link) and not is_flat(goal.link)
    return False
