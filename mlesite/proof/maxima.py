"""The value of a printed argmax, once its objective is shown to be fit for `extrema`."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import Expr, S

from mlesite.notation.show import show
from mlesite.notation.tree import INFINITY, MINUS_INFINITY, Node
from mlesite.proof.calculus.extrema import Interval, Outcome, common_value, maximise
from mlesite.proof.failures import NoMaximiser, Undecided, Undefined
from mlesite.proof.printing import as_text, unless
from mlesite.proof.scope import Scope
from mlesite.proof.signs.facts import POSITIVE, ZERO, Fact, all_of, any_of
from mlesite.proof.signs.symbols import variable

if TYPE_CHECKING:
    from mlesite.proof.meaning import Meaning


def read_end(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    infinities = {INFINITY: S.Infinity, MINUS_INFINITY: S.NegativeInfinity}
    return infinities[node] if node in infinities else meaning.value(node, scope)


def read_interval(meaning: "Meaning", node: Node, scope: Scope) -> Interval:
    lower, upper = (read_end(meaning, end, scope) for end in node.operands[-2:])
    if lower == S.Infinity or upper == S.NegativeInfinity:
        raise Undecided("an interval must run from its lower end to its upper")
    return Interval(lower, upper, node.text if node.kind == "interval" else "()")


def outcomes_of(meaning: "Meaning", node: Node, scope: Scope) -> tuple[Outcome, ...]:
    """The maximiser in each case that the givens allow."""
    body, over = node.operands
    if meaning.assuming:
        raise Undecided("a given cannot rest on a maximum")
    domain = read_interval(meaning, over, scope)
    outer, scope = scope, replace(scope, conditions=())
    symbol = scope.new_symbol(node.text)
    if not (domain.upper - domain.lower).is_infinite:
        wide = Undefined(node, over.operands[1], f"> {show(over.operands[0])}")
        meaning.require(Fact(domain.upper - domain.lower, POSITIVE), scope, wide)
    inside = scope.bind(node.text, symbol).knowing(symbol, domain.inside.holds(symbol), moving=True)
    try:
        objective = meaning.value(body, inside) * (-1 if node.kind.endswith("min") else 1)
    except Undefined as failure:
        if node.text not in failure.subject.names():
            raise
        message = f"{show(failure.part)} needs {show(failure.subject)} {failure.need} all over {show(over)}"
        raise Undecided(f"{message}, as no given reaches the variable of {node.kind}") from None
    if any(part.has(*outer.own) for part in (objective, domain.lower, domain.upper)):
        raise Undecided("the checker cannot vary a maximum, or take one inside another")
    outcomes = maximise(objective, symbol, domain, meaning.region)
    for outcome in outcomes:
        for end in domain.closed_ends:
            _check_end(meaning, node, end, outcome, scope)
    return outcomes


def _check_end(meaning: "Meaning", node: Node, end: Expr, outcome: Outcome, scope: Scope) -> None:
    """A closed end is a candidate, so it must have a value. log 0 will do where the function falls towards it."""
    there = replace(scope.bind(node.text, end), conditions=outcome.when, moving=())
    allowed = (0,) if outcome.best in (end, None) else (0, 1 if node.kind.endswith("min") else -1)
    with suppress(Undefined):
        if meaning.divergence(node.operands[0], there) in allowed:
            return
    raise Undecided(f"{show(node.operands[0])} has no value at the end {node.text} = {as_text(end)}")


def maximiser(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    cases = []
    for outcome in outcomes_of(meaning, node, scope):
        if outcome.best is None:
            reason = "several values tie" if outcome.lack == "tie" else "the best is approached but never reached"
            raise NoMaximiser(reason, unless(outcome.when, meaning.region))
        cases.append((all_of(*outcome.when), outcome.best))
    meaning.methods.append("the sign of the slope on each side of the maximiser")
    best = common_value(cases, meaning.region)
    if best is None:
        best = variable(f"argmax#{cases}")  # named by its cases, so that it equals only itself
        meaning.region &= any_of(*(all_of(when, Fact(best - value, ZERO)) for when, value in cases))
    return best


def maximum(meaning: "Meaning", node: Node, scope: Scope) -> Expr:
    try:
        best = maximiser(meaning, node, scope)
    except NoMaximiser as failure:  # a maximum can exist without one maximiser
        raise Undecided(f"the checker finds a maximum through its one maximiser, but {failure}") from None
    return meaning.value(node.operands[0], scope.bind(node.text, best))
