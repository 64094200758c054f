"""∝ and + const: the gap between the sides, or between their logs, has no slope in its variables."""

from collections.abc import Sequence
from contextlib import suppress

from mlesite.checker.bind.matrices.densities import is_a_posterior, without_evidence
from mlesite.checker.bind.matrices.lowering import Lowering
from mlesite.checker.bind.matrices.objectives import TWO_POINTS
from mlesite.checker.bind.matrices.table import kin_key
from mlesite.checker.bind.matrices.terms import Trace, Zeros, inner, replaced
from mlesite.checker.parse.matrices.marks import tidied_lines, written
from mlesite.checker.parse.matrices.phrases import Phrase, name_of, without_exponent
from mlesite.checker.parse.matrices.relations import Relation
from mlesite.checker.parse.printed.atoms import END, Row
from mlesite.checker.parse.printed.spelling import spelt, with_neighbours
from mlesite.checker.parse.tree import ZERO, Add, Link, Name
from mlesite.checker.parse.unreadable import Unreadable


def less_its_constant(side: Row, lowering: Lowering) -> Row:
    """Without the term that is a bare "const". Any other side stays as it is."""
    for at, (before, atom, after) in enumerate(with_neighbours(side)):
        is_a_term = (before is END or before.is_sign("+")) and (after is END or after.is_sign("+", "−"))
        if is_a_term and side[1:] and lowering.letters.is_some_constant(atom):
            return side[: max(at - 1, 0)] + side[at + 1 :]
    return side


def variables_of(named: str | None, heads: Sequence[Row], lowering: Lowering) -> Row:
    """Those that the mark has `named`, or else those before the bar of the function that heads the chain."""
    found = [tuple(it for it in line if not it.is_sign(",")) for line in tidied_lines(named)] if named else []
    for side in () if named else heads:
        with suppress(Unreadable):
            head = lowering.read(side[1:] if side[:1] and side[0].text in ("log", "ln") else side)
            count = next((at for at, sign in enumerate(head.signs) if sign not in ("", ",")), len(head.signs))
            letters = [it.operands[0] if it.text.endswith("^2") else it for it in head.operands[:count]]
            are_parameters = all(it.kind == "name" and kin_key(it.text) not in "xytd" for it in letters)
            if (
                head.kind == "call"
                and "=" not in head.signs
                and (are_parameters or is_a_posterior(head, lowering.scope))
            ):
                found.append(tuple(it.atom for it in letters))
    if len(found) != 1 or not found[0] or not all(atom.is_name for atom in found[0]):
        raise Unreadable("with matrices, ∝ and + const need their variable", r"Name it in a mark: {for=\beta}.")
    return tuple(without_exponent(atom)[0] if spelt(atom.sup) == "2" else atom for atom in found[0])


def up_to_a_constant(relation: Relation, variables: Row, lowering: Lowering) -> Link:
    letters, place, first = lowering.letters, relation.sign.relation, variables[0]
    sides = [lowering.read(less_its_constant(row, lowering)) for row in (relation.left, relation.right)]
    if relation.sign.text == "∝":
        sides = [Phrase("function", (side,), "log", text=side.text) for side in sides]
    elif relation.sign.text != "=" or less_its_constant(relation.right, lowering) == relation.right:
        raise Unreadable("+ const must end a side of an equation, and each side after that one")
    sides = [without_evidence(side, set(map(name_of, variables)), lowering.scope) for side in sides]
    if not all(letters.sizes.is_number(lowering.lower(each)) for each in sides):
        raise Unreadable("the checker reads ∝ and + const only between numbers")
    gap = Phrase("sum", (sides[0], Phrase("negation", (sides[1],))))
    if not variables[1:] and first.text in letters.indices.keys() - lowering.scope.sizes:
        with lowering.running(first, letters.sizes.open()) as (index, _):  # it is the same at any two members
            value = lowering.lower(gap)
        lowering.hold_still_along(first.text, value)
        here, there = (replaced(value, index, Name(point)) for point in TWO_POINTS)
        return Link(here, "=", there, place)
    by = (Phrase("transpose", (lowering.read((atom,)),), text=written((atom,))) for atom in variables)
    slopes = [lowering.lower(Phrase("derivative", (gap, variable), "∂")) for variable in by]
    if slopes[1:]:  # along any direction in all of them at once
        return Link(Add(tuple(Trace(inner(lowering.stand_in("h", it), it)) for it in slopes)), "=", ZERO, place)
    return Link(slopes[0], "=", Zeros(*letters.sizes.shape(slopes[0])), place)
