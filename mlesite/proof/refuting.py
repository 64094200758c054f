"""Counterexamples, and what a false side should have been."""

from contextlib import suppress
from decimal import MAX_PREC, Context, Decimal

import sympy
from sympy import Expr

from mlesite.notation.atoms import HAT
from mlesite.notation.show import show, show_link
from mlesite.notation.tree import Link, Node
from mlesite.proof.failures import NoMaximiser, Undecided
from mlesite.proof.links import INFINITIES, infinite_sign
from mlesite.proof.meaning import Meaning
from mlesite.proof.printing import as_latex, as_text, tidy
from mlesite.proof.probe import Probe
from mlesite.proof.search import search
from mlesite.proof.setting import Setting
from mlesite.proof.solving import Goal
from mlesite.proof.world import world_of

_LONGEST_HINT = 60  # operations
_MOST_VALUES = 16
_COMPUTED = ("call", "derivative", "integral", "sum", "product", "argmax", "argmin", "max", "min")


def counterexample(link: Link, setting: Setting, trials: int) -> str | None:
    def test(probe: Probe) -> str | None:
        try:
            return None if probe.holds(link) else f"{show_link(link)} is false: {_sides(link, probe)}"
        except NoMaximiser as failure:
            return f"{show_link(link)} is false: {_at(probe)}there is no maximiser, as {failure}"

    return search(setting, test, (link,), trials)


def step_counterexample(link: Link, goal: Goal, setting: Setting) -> str | None:
    def test(probe: Probe) -> str | None:
        solved = probe.holds(goal.link)
        if probe.holds(link) == solved:
            return None
        clash = "holds there" if solved else "does not hold there"
        return f"{show_link(link)} is no step: {_sides(link, probe)}, but {show_link(goal.link)} {clash}"

    return search(setting, test, (goal.link, link))


def _at(probe: Probe) -> str:
    ordered = sorted(probe.used.items(), key=lambda item: ("_" in item[0], len(item[0]), item[0]))
    values = [f"{name} = {as_text(value)}" for name, value in ordered]
    return f"at {', '.join(values[:_MOST_VALUES])}{', …' * (len(values) > _MOST_VALUES)} " if values else ""


def _sides(link: Link, probe: Probe) -> str:
    meaning = Meaning(probe.world)
    if link.sign in "∈≈":
        return f"{_at(probe)}the exact value is {as_text(meaning.value(link.head))}"
    if {link.left, link.right} & set(INFINITIES):
        left, right = (("finite", "+∞", "−∞")[infinite_sign(side, meaning)] for side in (link.left, link.right))
        return f"{_at(probe)}the left side is {left} and the right side is {right}"
    values = meaning.value(link.left), meaning.value(link.right)
    left, right = map(as_text, values)
    close = left == right and link.sign == "=" and not probe.holds(link)
    gap = f", and they differ by {as_text(values[0] - values[1])}" if close else ""
    return f"{_at(probe)}the left side is {left} and the right side is {right}{gap}"


def correction(link: Link, setting: Setting) -> str:
    """What a side really is, in LaTeX, where that is more than the side itself says."""
    if estimates := {name for name in link.names() - set(setting.defined) if name.endswith(HAT)}:
        return f"{min(estimates)} is not defined, so it can be anything. Define it by an argmax marked {{.define}}."
    with suppress(Undecided):
        meaning = Meaning(world_of(setting))
        if link.sign == "≈":
            return _rounded(meaning.value(link.head), link.right)
        for side, other in ((link.left, link.right), (link.right, link.left)):
            computed = any(setting.uses(side.walk())) or any(node.kind in _COMPUTED for node in side.walk())
            if (
                link.sign != "∈"
                and side not in INFINITIES
                and (computed or (other.literal() is not None and side.operands))
            ):
                value = tidy(meaning.value(side), meaning.region)
                if side.literal() is None and sympy.count_ops(value) < _LONGEST_HINT:
                    rounds = link.sign == "=" and "." in show(other) and value.is_number
                    return f"{show(side)} is ${as_latex(value)}$." + (r" A rounded number needs \approx." * rounds)
    return ""


def _rounded(value: Expr, printed: Node) -> str:
    if not value.is_number:
        return ""
    numbers = [node.text for node in printed.walk() if node.kind == "number"]
    if printed.literal() is None or len(numbers) > 1 or printed.kind == "percent":
        return "Only decimals right of ≈ count as rounded, and never those inside a function or an exponent."
    places = len(numbers[0].partition(".")[2])
    nearest = Decimal(int(sympy.floor(value * 10**places + sympy.S.Half))).scaleb(-places, Context(prec=MAX_PREC))
    return f"This rounds to {nearest:f}.".replace("-", "−")
