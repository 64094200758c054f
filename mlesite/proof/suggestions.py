"""Points that are worth trying. None is trusted: each is evaluated before it counts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise, product

import sympy
from sympy import Expr, Integer, Rational, S

from mlesite.notation.tree import Link
from mlesite.proof.failures import Undecided
from mlesite.proof.links import condition_of
from mlesite.proof.meaning import Meaning
from mlesite.proof.probe import Point, Probe, Unassigned, instances
from mlesite.proof.scope import TOP
from mlesite.proof.series import MAX_TERMS
from mlesite.proof.setting import Setting
from mlesite.proof.signs.algebra import candidate_roots
from mlesite.proof.signs.facts import all_of, facts_in
from mlesite.proof.signs.region import opaque
from mlesite.proof.signs.symbols import Element, Total, variable
from mlesite.proof.world import world_of


def _given_symbols(setting: Setting) -> dict[str, Expr]:
    world = world_of(setting)
    names = frozenset().union(*map(setting.names_in, setting.givens)) - set(setting.defined)
    symbols = {name: world.variable(name) for name in sorted(names)}
    for node in (node for given in setting.givens for node in given.walk() if node.kind == "element"):
        if (index := node.operands[0].text).isdigit():
            symbols[f"{node.text}_{index}"] = world.element(node.text, Integer(index))
    return symbols


def fixed_values(setting: Setting) -> Point:
    return {name: value for name, value in _given_symbols(setting).items() if value.is_number}


def samples(setting: Setting) -> list[Point]:
    """Points from the cells of the givens, for givens that simple numbers miss."""
    symbols, totals = _given_symbols(setting), given_totals(setting)
    wanted = [*symbols.values(), *totals, *(total.args[2] for total in totals)]
    found: list[Point] = []
    for cell in islice(world_of(setting).region.cells(), 16):
        values = {value: opaque(value).xreplace(cell.values) for value in wanted}
        free = sorted(set().union(*(value.free_symbols for value in values.values())), key=str)
        for choice in islice(product((S.One, Integer(2), S.Half), repeat=len(free)), 9):
            numbers = {key: value.xreplace(dict(zip(free, choice, strict=True))) for key, value in values.items()}
            if all(number.is_real for number in numbers.values()):
                point = {name: numbers[symbol] for name, symbol in symbols.items()}
                found += [data | point for data in _data(totals, numbers)]
    return found


def given_totals(setting: Setting) -> list[Expr]:
    """The sums over the observations that the givens speak of."""
    values = (fact.value for fact in facts_in(all_of(*world_of(setting).region.conditions)))
    return sorted({total for value in values for total in value.atoms(Total) if total.args[1] == 1}, key=str)


def _data(totals: list[Expr], numbers: Mapping[Expr, Expr]) -> Iterator[dict[str, Expr]]:
    """Observations with the wanted sum: all alike, or whole, or with two moved apart for the wanted sum of squares."""
    plain = next((total for total in totals if isinstance(total.args[0], Element)), None)
    if plain is None or not (size := numbers[plain.args[2]]).is_Integer or not 0 < size <= MAX_TERMS:
        yield {}
        return
    mean, squares = numbers[plain] / size, numbers.get(Total(plain.args[0] ** 2, *plain.args[1:]))
    lists = [[sympy.floor(mean + Rational(step, size)) for step in range(size)], [mean] * size]
    if squares is not None and size > 1 and (spread := sympy.sqrt((squares - size * mean**2) / 2)).is_real:
        lists = [[mean - spread, mean + spread, *[mean] * (size - 2)], *lists]
    for values in lists:
        yield {f"{plain.args[0].family}_{number}": value for number, value in enumerate(values, 1)}


def critical_points(setting: Setting, point: Point, name: str, tested: Sequence[Link]) -> list[Point]:
    """Where a link changes its truth as the one variable moves, and values between and beyond."""
    symbol, roots = variable("sought"), set[Expr]()
    trial = {**point, name: symbol}
    for link, scope in (*instances(setting, trial), *((link, TOP) for link in tested)):
        probe = Probe(setting, trial)
        with suppress(Undecided, Unassigned):
            for fact in facts_in(condition_of(link, Meaning(probe.world, assuming=True), scope)):
                roots.update(root for root in candidate_roots(fact.value, symbol) if root.is_number and root.is_real)
    ordered = sorted(roots, key=lambda root: root.evalf())
    between = [(low + high) / 2 for low, high in pairwise(ordered)]
    beyond = [sympy.floor(ordered[-1]) + 1, sympy.ceiling(ordered[0]) - 1] if ordered else []
    return [{**point, name: value} for value in (*beyond, *ordered, *between)]
