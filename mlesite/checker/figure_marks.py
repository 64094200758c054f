"""The model of one mark in a figure's panel: a curve, a point, a range and so on."""

import math
from collections import Counter
from fractions import Fraction
from itertools import chain

from mlesite.checker.bind.figure import Stretch, stretch_in
from mlesite.checker.figure_formulas import SIZE, FigureFormulas, blaming
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain
from mlesite.checker.prove.models.letters import Letters
from mlesite.checker.prove.models.long_sums import FEW_ROWS
from mlesite.values.figure import Mark, MarkSource, Typed
from mlesite.values.likelihood import Condition, Expression, leaves_of

Rows = list[list[Expression]]

_INDEX = tree.Name("i")
_A_CONDITION = r"\theta > 1/2"


def derive_mark(
    formulas: FigureFormulas, source: MarkSource, letters: Letters, across: Stretch, up: Stretch | None
) -> Mark:
    along, where, covers = letters.moving(across, "x"), [], None
    with blaming(source.formula):
        rows = _rows(formulas, source, letters, across, up)
        if source.kind == "range":
            where = _where(formulas, source.formula, along, across)
            covers = formulas.term(source.second, letters) if source.second else None
        elif source.kind in ("curve", "area") and source.second:
            where = _where(formulas, source.second, along, across)
        leaves = leaves_of(["+", *chain(*rows), *(each["value"] for each in where)])
        _check_leaves(source, leaves, formulas.iterates)
    return Mark(
        number=source.formula.number,
        kind=source.kind,
        rows=rows,
        where=where,
        covers=covers,
        drawn="d" in leaves,
        drags=[_dragged(formulas, letter, rows, leaves) for letter in source.drags],
        levels=[float(level) for level in source.levels],
    )


def _rows(formulas: FigureFormulas, source: MarkSource, letters: Letters, across: Stretch, up: Stretch | None) -> Rows:
    match source.kind:
        case "histogram":
            node = formulas.read.term(source.formula.mathml)
            if _INDEX.text not in node.free:
                raise Unreadable("a histogram needs one value for each observation", "Write it as in x_i.")
            return bars_of(letters.compiler().numbers(node, _observations_in([node], letters)), source.width)
        case "point" | "segment" | "path":
            return _points(formulas, [source.formula, *filter(None, [source.second])], letters)
        case "range":
            stretch = stretch_in(formulas.read.links(source.formula.mathml, _A_CONDITION))
            if not stretch or stretch.letter != across.letter:
                return []
            return [[formulas.write(stretch.lower, letters), formulas.write(stretch.upper, letters)]]
        case "contours":
            if not up:
                raise Unreadable("contours need a letter on each axis", r"Add a line such as y: \sigma \in [1, 4].")
            letters = letters.moving(across, "x").moving(up, "y")
        case "curve" | "area":
            letters = letters.moving(across, "x")
    return [[formulas.term(source.formula, letters)]]


def _points(formulas: FigureFormulas, pairs: list[Typed], letters: Letters) -> Rows:
    """One row, or one for each observation if a coordinate has the index i."""
    coordinates: list[tuple[Typed, Node]] = []
    for pair in pairs:
        with blaming(pair) as mathml:
            coordinates += [(pair, node) for node in formulas.read.pair(mathml)]
    is_indexed = any(_INDEX.text in node.free for _, node in coordinates) and _INDEX not in letters.meanings
    nodes = [node for _, node in coordinates]
    count = _observations_in(nodes, letters) if is_indexed else 1
    if count > FEW_ROWS:
        with blaming(pairs[0]):
            return [list(map(formulas.writer.write, row)) for row in letters.compiler().at_each_row(nodes, count)]
    each = [letters.fixing({_INDEX: tree.numeral(index + 1)}) for index in range(count)] if is_indexed else [letters]
    rows: Rows = [[] for _ in each]
    for pair, node in coordinates:
        with blaming(pair):
            for row, own in zip(rows, each, strict=True):
                row.append(formulas.write(node, own))
    return rows


def _observations_in(nodes: list[Node], letters: Letters) -> int:
    data = next((each for each in letters.page.data if each.lists & letters.page.letters_of(*nodes)), None)
    known = letters.known.get(tree.Name(data.size) if data else SIZE)
    size = tree.literal(known.right) if known else None
    if not size or not 0 < size <= (data.rows if data else len(letters.known)):
        raise Unreadable("the observations have no values in this figure", "List them under data:.")
    return int(size)


def _where(formulas: FigureFormulas, condition: Typed, along: Letters, across: Stretch) -> list[Condition]:
    with blaming(condition) as mathml:
        where = formulas.conditions(formulas.read.links(mathml, _A_CONDITION), along)
        if not any("x" in leaves_of(each["value"]) for each in where):
            raise Unreadable(f"this condition does not depend on {plain(across.letter)}", "Use the axis's letter.")
    return where


def _check_leaves(source: MarkSource, leaves: set[str], iterates: list[str]) -> None:
    if source.kind == "path" and leaves.isdisjoint(iterates):
        raise Unreadable("a path must depend on a letter that is iterated", "Name that letter under iterate:.")
    if source.drags and not leaves.isdisjoint(iterates):
        raise Unreadable("an iterate cannot be dragged", "Drag the point that it starts from.")
    needs_draws = source.kind == "pile" or (source.kind == "range" and source.second is not None)
    if needs_draws and "d" not in leaves:
        raise Unreadable("this must depend on the letter that is drawn", "Name that letter under sample:.")
    if "d" in leaves and source.kind not in ("pile", "range"):
        raise Unreadable("only a pile or a range can depend on the letter that is drawn", "Use another letter.")


def _dragged(formulas: FigureFormulas, formula: Typed, rows: Rows, leaves: set[str]) -> int:
    with blaming(formula) as mathml:
        letter = formulas.read.letter(mathml)
        if formulas.leaf_of(letter) not in leaves or len(rows) > 1:
            raise Unreadable(f"this is not one point that moves with {plain(letter)}", "Remove drag:.")
    return formulas.sliders.index(letter)


MOST_BARS = 200


def bars_of(values: list[Fraction], width: Fraction) -> list[list[Expression]]:
    """The four corners of each bar that is not empty. It holds its left edge, and the areas add up to 1."""
    counts = Counter(math.floor(value / width) for value in values)
    if len(counts) > MOST_BARS:
        raise Unreadable(f"a histogram has at most {MOST_BARS} bars", "Choose a larger width.")
    bars: list[list[Expression]] = []
    for place, count in sorted(counts.items()):
        left, right, height = place * width, (place + 1) * width, count / (len(values) * width)
        bars.append([str(each) for each in (left, 0, left, height, right, height, right, 0)])
    return bars
