"""An equation being solved: that it has a solution, and which other equations are steps on the way."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from sympy import Expr

from mlesite.notation.statements import parse_statements, parse_term
from mlesite.notation.tree import Link, Node, Unreadable
from mlesite.proof.calculus.integrals import continuity
from mlesite.proof.failures import Undecided
from mlesite.proof.links import INFINITIES, condition_of
from mlesite.proof.meaning import Meaning, World
from mlesite.proof.scope import TOP
from mlesite.proof.series import resum
from mlesite.proof.setting import Setting
from mlesite.proof.signs.algebra import candidate_roots
from mlesite.proof.signs.facts import NONZERO, ZERO, Fact, all_of
from mlesite.proof.signs.symbols import INDEX
from mlesite.proof.world import world_of
from mlesite.values.claims import Equation


@dataclass(frozen=True)
class Goal:
    link: Link
    unknown: str


def read_goal(equation: Equation, setting: Setting) -> Goal:
    """In a chain, the equation is the link with a printed 0, or else the last."""
    statement = parse_statements(equation.mathml, setting.vocabulary(equation.mathml))[0]
    chain = statement.clauses[0][0]
    link = next((link for link in chain if _is_zero(link.left) or _is_zero(link.right)), chain[-1])
    if link.sign != "=":
        raise Unreadable("only an equation can be marked {.solve}", "Mark an assumption {.given}.", link.relation)
    nodes = [node for each in chain for node in each.walk()]
    if equation.unknown:
        unknowns = {parse_term(equation.unknown, setting.vocabulary(equation.unknown))}
    else:
        unknowns = {Node("name", text=node.text) for node in nodes if node.kind == "derivative"}
        unknowns |= {node.operands[0].operands[0] for node in nodes if node.kind == "prime"}
        unknowns = unknowns or {Node("name", text=name) for name in setting.names_in(link) - set(setting.defined)}
    if len(unknowns) != 1 or (unknown := unknowns.pop()).kind != "name" or unknown.text not in setting.names_in(link):
        raise Unreadable("it is unclear which letter this is solved for", "Name one that it holds: {.solve for=x}.")
    return Goal(link, unknown.text)


def _is_zero(side: Node) -> bool:
    return side.literal() == 0


@lru_cache(maxsize=256)
def solution_of(goal: Goal, setting: Setting) -> Expr | None:
    """A value of the unknown that meets the equation and its own givens, whatever the other letters are."""
    full = Meaning(world_of(setting))
    difference = _difference(goal.link, full)
    unknown = full.name(goal.unknown, TOP)
    if full.region.proves(Fact(difference, ZERO)):
        return unknown
    if not unknown.is_Symbol or goal.unknown in setting.defined:
        return None
    own = [given for given in setting.givens if goal.unknown in setting.names_in(given)]
    others = world_of(replace(setting, givens=tuple(given for given in setting.givens if given not in own)))
    for root in candidate_roots(full.region.normal(difference), unknown):
        meaning = Meaning(_putting(goal.unknown, root, others))
        with suppress(Undecided):
            resum(meaning, root, TOP)
            real = all(map(meaning.region.proves, continuity(root)))
            if real and all(_holds(link, setting, meaning) for link in (*own, goal.link)):
                return root
    return None


def _putting(unknown: str, value: Expr, world: World) -> World:
    return replace(world, variable=lambda name: value if name == unknown else world.variable(name))


def _holds(link: Link, setting: Setting, meaning: Meaning) -> bool:
    index = setting.index_of(link) if link in setting.givens else None
    condition = condition_of(link, meaning, TOP.bind(index, INDEX) if index else TOP)
    return meaning.region.proves(condition)


def _difference(link: Link, meaning: Meaning) -> Expr:
    return meaning.value(link.left) - meaning.value(link.right)


def is_in_unknown(link: Link, goal: Goal, setting: Setting) -> bool:
    return link.sign == "=" and goal.unknown in setting.names_in(link)


def may_be_step(link: Link, goal: Goal, setting: Setting) -> bool:
    """ℓ′(θ) = … tells a reader what the slope is. It must not pass just because both sides share a root."""
    if not is_in_unknown(link, goal, setting) or goal.unknown in setting.defined:
        return False
    if {link.left, link.right} & set(INFINITIES):
        return False
    if _is_zero(link.left) or _is_zero(link.right):
        return True
    named = (node for node in link.walk() if node.kind in ("call", "derivative") or node.text in setting.defined)
    return not any(goal.unknown in setting.names_of(node) for node in named)


def has_same_solutions(link: Link, goal: Goal, setting: Setting) -> bool:
    meaning = Meaning(world_of(setting))
    first, second = _difference(goal.link, meaning), _difference(link, meaning)
    one_only = (all_of(Fact(a, ZERO), Fact(b, NONZERO)) for a, b in ((first, second), (second, first)))
    return not any(map(meaning.region.may_allow, one_only))


def both_sides_vanish(link: Link, goal: Goal, setting: Setting) -> bool:
    if _is_zero(link.left) or _is_zero(link.right):
        return False
    meaning = Meaning(world_of(setting))
    equation, side = _difference(goal.link, meaning), meaning.value(link.left)
    return (meaning.region & Fact(equation, ZERO)).proves(Fact(side, ZERO))
