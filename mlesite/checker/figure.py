"""From a figure's block to its model, or to the formula that is at fault."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mlesite.notation import tree
from mlesite.notation.figure import FigureReader, Stretch, stretch_in
from mlesite.notation.premises import Variable, letter_of
from mlesite.notation.tree import Node
from mlesite.notation.unreadable import Unreadable
from mlesite.notation.writing import plain
from mlesite.proof.failures import Undecided
from mlesite.proof.models.figure_writer import FigureWriter
from mlesite.proof.models.letters import Letters
from mlesite.values.figure import (
    Fault,
    FigureModel,
    FigureSource,
    Mark,
    MarkSource,
    Panel,
    PanelSource,
    Readout,
    Sample,
    Slider,
    SliderSource,
    Span,
    Typed,
)
from mlesite.values.likelihood import Expression, leaves_of
from mlesite.wording.obstacles import no_value

_SIZE, _INDEX = tree.Name("n"), "i"


class _Faulty(Exception):
    pass


@contextmanager
def _blaming(formula: Typed) -> Iterator[str]:
    try:
        yield formula.mathml
    except Unreadable as error:
        hint = "" if "{.unchecked}" in error.hint else error.hint  # a figure's formulas take no marks
        raise _Faulty(Fault(formula.number, str(error), hint)) from None
    except Undecided as failure:
        raise _Faulty(Fault(formula.number, no_value(failure))) from None


def derive_figure(source: FigureSource) -> FigureModel | Fault:
    try:
        return _Figure(source).model()
    except _Faulty as faulty:
        fault: Fault = faulty.args[0]
        return fault


class _Figure:
    def __init__(self, source: FigureSource) -> None:
        self.source = source
        definitions = (*source.context.definitions, *(each.mathml for each in source.definitions))
        self.read = FigureReader.of(source.context._replace(definitions=definitions), source.formulas)
        self.writer = FigureWriter()
        self.sliders: list[Variable] = []
        self.drawn: Stretch | None = None

    def model(self) -> FigureModel:
        source = self.source
        for place, definition in enumerate(source.definitions, len(source.context.definitions)):
            with _blaming(definition) as mathml:
                self.read.check_definition(mathml, place)
        letters = Letters(self.read.around.premises).fixing(self.read.page_values()).fixing(self._data())
        letters = self._given(letters, source.givens)
        sliders = []
        for each in source.sliders:
            slider, letters = self._slider(each, letters)
            sliders.append(slider)
        self.writer.collects = True
        return FigureModel(
            sliders=sliders,
            sample=self._sample(letters) if source.sample else None,
            climb=self._term(source.climb, letters) if source.climb else None,
            buttons=[self._button(settings, letters) for settings in source.buttons],
            readouts=[Readout(number=each.number, value=self._term(each, letters)) for each in source.readouts],
            panels=[self._panel(panel, self._given(letters, panel.givens)) for panel in source.panels],
            statistics=self.writer.statistics,
        )

    def _write(self, node: Node, letters: Letters) -> Expression:
        return self.writer.write(letters.plotter().value(node))

    def _term(self, formula: Typed, letters: Letters) -> Expression:
        with _blaming(formula) as mathml:
            return self._write(self.read.term(mathml), letters)

    def _data(self) -> dict[Variable, Node]:
        values: dict[Variable, Node] = {}
        for name, numbers in self.source.data:
            with _blaming(name) as mathml:
                family = letter_of(self.read.letter(mathml))
            values[_SIZE] = tree.numeral(len(numbers))
            for index, number in enumerate(numbers, 1):
                values[tree.Element(family, (tree.numeral(index),))] = tree.numeral(number)
        return values

    def _given(self, letters: Letters, givens: tuple[Typed, ...]) -> Letters:
        for given in givens:
            with _blaming(given) as mathml:
                letters = letters.fixing(self.read.values(mathml))
        return letters

    def _span(self, formula: Typed, letters: Letters) -> tuple[Stretch, Span]:
        with _blaming(formula) as mathml:
            stretch = self.read.stretch(mathml)
            if stretch.lower in tree.INFINITIES or stretch.upper in tree.INFINITIES:
                raise Unreadable("both ends must be finite here", "Choose the part that is worth showing.")
            low, high = (self._write(end, letters) for end in (stretch.lower, stretch.upper))
        return stretch, Span(number=formula.number, name=plain(stretch.letter), low=low, high=high)

    def _slider(self, source: SliderSource, letters: Letters) -> tuple[Slider, Letters]:
        stretch, span = self._span(source.span, letters)
        start = self._term(source.start, letters) if source.start else None
        with _blaming(source.span):
            if stretch.letter in self.sliders:
                raise Unreadable(f"{span['name']} has a slider already", "Remove one of the two.")
            if start is None and stretch.letter in letters.meanings:
                start = self._write(stretch.letter, letters)
        whole = source.step is not None and source.step.denominator == 1 and letters.is_whole(stretch.lower)
        letters = letters.moving(stretch, f"p{len(self.sliders)}", whole)
        self.sliders.append(stretch.letter)
        return Slider(**span, step=float(source.step) if source.step else None, start=start, whole=whole), letters

    def _button(self, settings: tuple[Typed, ...], letters: Letters) -> dict[str, Expression]:
        values = {}
        for setting in settings:
            with _blaming(setting) as mathml:
                for letter, value in self.read.values(mathml).items():
                    values[self._leaf_of(letter)] = self._write(value, letters)
        return values

    def _leaf_of(self, letter: Variable) -> str:
        if letter not in self.sliders:
            raise Unreadable(f"{plain(letter)} has no slider", "Give it one under sliders:.")
        return f"p{self.sliders.index(letter)}"

    def _sample(self, letters: Letters) -> Sample:
        self.drawn, span = self._span(self.source.sample[0], letters)
        return Sample(**span, chance=self._term(self.source.sample[1], letters.moving(self.drawn, "d", whole=True)))

    def _panel(self, source: PanelSource, letters: Letters) -> Panel:
        across, x = self._span(source.x, letters)
        up, y = self._span(source.y[0], letters) if len(source.y) == 1 else (None, None)
        if len(source.y) == 2:
            low, high = (self._term(end, letters) for end in source.y)
            y = Span(number=source.y[0].number, name="", low=low, high=high)
        if self.drawn:
            letters = letters.moving(self.drawn, "d", whole=True)
        marks = [self._mark(mark, self._given(letters, mark.givens), across, up) for mark in source.marks]
        return Panel(x=x, y=y, marks=marks)

    def _mark(self, source: MarkSource, letters: Letters, across: Stretch, up: Stretch | None) -> Mark:
        kind, second, along = source.kind, source.second, letters.moving(across, "x")
        rows: list[list[Expression]] = []
        margin = covers = None
        with _blaming(source.formula) as mathml:
            if kind in ("point", "segment"):
                rows = self._points([source.formula, *filter(None, [second])], letters)
            elif kind == "range":
                stretch = stretch_in(self.read.links(mathml, r"\theta > 1/2"))
                if stretch and stretch.letter == across.letter:
                    rows = [[self._write(stretch.lower, letters), self._write(stretch.upper, letters)]]
                margin = self._margin(source.formula, along, across)
                covers = self._term(second, letters) if second else None
            elif kind == "contours":
                if not up:
                    raise Unreadable("contours need a letter on each axis", r"Add a line such as y: \sigma \in [1, 4].")
                rows = [[self._term(source.formula, along.moving(up, "y"))]]
            elif kind in ("curve", "area"):
                rows = [[self._term(source.formula, along)]]
                margin = self._margin(second, along, across) if second else None
            else:
                rows = [[self._term(source.formula, letters)]]
            leaves = {leaf for row in rows for part in row for leaf in leaves_of(part)} | leaves_of(margin or "0")
            leaves = leaves.union(*map(leaves_of, self._statistics_in(leaves)))
            _check_leaves(source, leaves)
        return Mark(
            number=source.formula.number,
            kind=kind,
            rows=rows,
            margin=margin,
            covers=covers,
            drawn="d" in leaves,
            drags=[self._dragged(letter, rows, leaves) for letter in source.drags],
            levels=[float(level) for level in source.levels],
        )

    def _statistics_in(self, leaves: set[str]) -> list[Expression]:
        return [statistic for index, statistic in enumerate(self.writer.statistics) if f"s{index}" in leaves]

    def _points(self, formulas: list[Typed], letters: Letters) -> list[list[Expression]]:
        """One row, or one for each observation if a coordinate has the index i."""
        coordinates: list[tuple[Typed, Node]] = []
        for formula in formulas:
            with _blaming(formula) as mathml:
                coordinates += [(formula, node) for node in self.read.pair(mathml)]
        each = [letters]
        if any(_INDEX in node.free for _, node in coordinates) and tree.Name(_INDEX) not in letters.meanings:
            size = tree.literal(known.right) if (known := letters.known.get(_SIZE)) else None
            if not size or not 0 < size <= len(letters.known):
                raise Unreadable("the observations have no values in this figure", "List them under data:.")
            each = [letters.fixing({tree.Name(_INDEX): tree.numeral(index + 1)}) for index in range(int(size))]
        rows: list[list[Expression]] = [[] for _ in each]
        for formula, node in coordinates:
            with _blaming(formula):
                for row, own in zip(rows, each, strict=True):
                    row.append(self._write(node, own))
        return rows

    def _margin(self, formula: Typed, along: Letters, across: Stretch) -> Expression:
        with _blaming(formula) as mathml:
            margin = self.writer.write(along.plotter().margin(self.read.links(mathml, r"\theta > 1/2")))
            if "x" not in leaves_of(margin):
                raise Unreadable(f"this condition does not depend on {plain(across.letter)}", "Use the axis's letter.")
        return margin

    def _dragged(self, formula: Typed, rows: list[list[Expression]], leaves: set[str]) -> int:
        with _blaming(formula) as mathml:
            letter = self.read.letter(mathml)
            if self._leaf_of(letter) not in leaves or len(rows) > 1:
                raise Unreadable(f"this is not one point that moves with {plain(letter)}", "Remove drag:.")
        return self.sliders.index(letter)


def _check_leaves(source: MarkSource, leaves: set[str]) -> None:
    if source.kind == "contours" and any(re.fullmatch(r"p\d+", leaf) for leaf in leaves):
        raise Unreadable("contours are drawn once, so they cannot move with a slider", "Set that letter under given:.")
    needs_draws = source.kind == "pile" or (source.kind == "range" and source.second is not None)
    if needs_draws and "d" not in leaves:
        raise Unreadable("this must depend on the letter that is drawn", "Name that letter under sample:.")
    if "d" in leaves and source.kind not in ("pile", "range"):
        raise Unreadable("only a pile or a range can depend on the letter that is drawn", "Use another letter.")
