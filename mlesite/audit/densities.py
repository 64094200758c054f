"""A link with its means and probabilities written out by the density that the page gives."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlesite.audit.chains import Chain
from mlesite.audit.rewriting import MINUS, ONE, TIMES, ZERO, Sides, bracket, everywhere, letters_of, with_letters
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import is_capital, opens_arguments, spelt
from mlesite.checker.parse.printed.splitting import signs_and_sides, trimmed

_INFINITY = (Atom("sign", "∞"),)
_SQUARE = (Atom("number", "2"),)
_WHOLE_LINE = (MINUS, *_INFINITY), _INFINITY


class _PageDensity(NamedTuple):
    variable: str  # X
    point: str  # x
    formula: Row
    support: Sides


def by_density(sides: Sides, before: Sequence[Chain]) -> Sides:
    """After f(x) = 2x for 0 < x < 1, with ∫₀¹ u 2u du for E[X]. A link with X on both sides is about any X."""
    left, right = map(letters_of, sides)
    density = next((it for it in _densities(before) if it.variable in left ^ right), None)
    if not density:
        return sides
    dummy = next((it for it in "uvw" if it not in left | right | letters_of(density.formula)), "ξ")

    def changed(row: Row) -> Row:
        atoms: list[Atom] = []
        for atom in row:
            is_a_call = atoms and atoms[-1] == Atom("word", atoms[-1].text) and opens_arguments(atom) and not atom.sup
            if is_a_call and (value := _written_out(atoms[-1].text, atom.parts[0], density, dummy)):
                atoms[-1:] = [TIMES] * bool(atoms[1:] and atoms[-2].kind not in ("sign", "word")) + [bracket(value)]
            else:
                atoms.append(atom)
        return tuple(atoms)

    return everywhere(changed, sides[0]), everywhere(changed, sides[1])


def _written_out(operator: str, inside: Row, density: _PageDensity, dummy: str) -> Row:
    """Empty if the density does not settle it."""

    def integral(factor: Atom, ends: Sides = density.support) -> Row:
        body = with_letters((factor, TIMES, bracket(density.formula)), {density.variable: dummy, density.point: dummy})
        return Atom("sign", "∫", sub=ends[0], sup=ends[1]), *body, Atom("letter", "d"), Atom("letter", dummy)

    if operator == "P":
        ends = _ends_of(inside, Atom("letter", density.variable), density.support)
        return integral(ONE[0], ends) if ends and _lie_within(ends, density.support) else ()
    is_of_it_alone = set(filter(is_capital, letters_of(inside))) == {density.variable}
    if not is_of_it_alone or density.point in letters_of(inside) or re.search("∣|[A-Z]_", spelt(inside)):
        return ()
    mean, square = integral(bracket(inside)), integral(bracket(inside, sup=_SQUARE))
    return {"E": mean, "Var": (bracket(square), MINUS, bracket(mean, sup=_SQUARE))}.get(operator, ())


def _densities(before: Sequence[Chain]) -> Iterator[_PageDensity]:
    """The latest of each name, if its support is one case of two, or a bound that follows it."""
    seen = set()
    for place, chain in reversed(list(enumerate(before))):
        call = chain.sides[0]
        if not (chain.defines and call[1:] and call[0].text == "f" and len(call[1].parts[0]) == 1) or call[0] in seen:
            continue
        seen.add(call[0])
        formula, bounds = chain.sides[chain.equalities], [it.row for it in before[place + 1 : place + 2]]
        if formula[:1] and formula[0].kind == "cases":
            cases = [[trimmed(cell.parts[0]) for cell in cells] for cells in formula[0].parts]
            cases = [it for it in cases if it[0] != ZERO]
            if len(cases) != 1:
                continue
            formula, *bounds = cases[0]
        bound = tuple(it for row in bounds for it in row if it.kind != "text" and not it.is_sign(";"))
        [point] = call[1].parts[0]
        if formula and (support := _ends_of(bound, point, _WHOLE_LINE)):
            yield _PageDensity(spelt(call[0].sub) or point.text.upper(), point.text, formula, support)


def _ends_of(event: Row, variable: Atom, support: Sides) -> Sides | None:
    """Those of a < X < b, with an end of the support for one that is left out."""
    signs, sides = signs_and_sides(event)
    if set(signs) <= set(">≥"):
        sides.reverse()
    elif not set(signs) <= set("<≤"):
        return None
    sides = [support[0]] * (sides[0] == (variable,)) + sides + [support[1]] * (sides[-1] == (variable,))
    is_plain = signs and len(sides) == 3 and sides[1] == (variable,) and all(sides)
    return (sides[0], sides[2]) if is_plain and variable.text not in letters_of(sides[0] + sides[2]) else None


def _lie_within(ends: Sides, support: Sides) -> bool:
    """So far as numerals show."""
    texts = (spelt(it).replace("−", "-") for it in (support[0], *ends, support[1]))
    values = [float(it) for it in texts if re.fullmatch(r"-?\d+(\.\d+)?", it)]
    return values == sorted(values)
