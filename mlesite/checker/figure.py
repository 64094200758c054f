"""From a figure's block to its model, or to the formula that is at fault."""

from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from mlesite.checker.bind.blocks import surroundings_of
from mlesite.checker.bind.data import means_of
from mlesite.checker.bind.figure import FigureReader, Stretch
from mlesite.checker.bind.premises import Variable, letter_of
from mlesite.checker.figure_formulas import Faulty, FigureFormulas, blaming
from mlesite.checker.figure_marks import derive_mark
from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain
from mlesite.checker.prove.failures import Undecided
from mlesite.checker.prove.models.letters import Letters
from mlesite.values.figure import (
    Fault,
    FigureModel,
    FigureSource,
    Iteration,
    IterationSource,
    Panel,
    PanelSource,
    Readout,
    Sample,
    Slider,
    SliderSource,
    Span,
    StatedBound,
    Typed,
)
from mlesite.values.likelihood import Expression

_WIDENING = 1000  # how many times as large or as small as a slider's end a typed value may be


def derive_figure(source: FigureSource) -> FigureModel | Fault:
    """The model holds well beyond the sliders' ends, unless the prover needs those ends."""
    if source.sliders:
        with suppress(Faulty):
            return _Figure(source, _WIDENING).model()
    try:
        return _Figure(source, 1).model()
    except Faulty as faulty:
        return faulty.fault


class _Figure:
    def __init__(self, source: FigureSource, widening: int) -> None:
        self.source, self.widening = source, widening
        definitions = [each.mathml for each in source.definitions]
        self.read = FigureReader(surroundings_of(source.context, source.formulas, definitions))
        self.formulas = FigureFormulas(self.read)
        self.drawn: Stretch | None = None

    def model(self) -> FigureModel:
        source = self.source
        for definition, fault in zip(source.definitions, self.read.around.faults, strict=True):
            with blaming(definition):
                if fault:
                    raise fault
        letters = self._given(self._with_data(), source.givens)
        sliders = []
        for each in source.sliders:
            slider, letters = self._slider(each, letters)
            sliders.append(slider)
        for slider, letter in zip(sliders, self.formulas.sliders, strict=True):
            slider["assumed"] = self._assumed(letter, letters)
        sample = self._sample(letters) if source.sample else None
        climb = self.formulas.term(source.climb, letters) if source.climb else None
        iteration, letters = self._iteration(source.iteration, letters) if source.iteration else (None, letters)
        return FigureModel(
            sliders=sliders,
            sample=sample,
            climb=climb,
            iteration=iteration,
            buttons=[self._button(settings, letters) for settings in source.buttons],
            readouts=[Readout(number=each.number, value=self.formulas.term(each, letters)) for each in source.readouts],
            panels=[self._panel(panel, self._given(letters, panel.givens)) for panel in source.panels],
        )

    def _with_data(self) -> Letters:
        """A plot's own data take the place of the page's examples, and those take the place of the page's data."""
        page, _, places = self.source.context
        premises, values, data = self.read.around.premises, self.read.page_values(), page.data_at(places)
        if not self.source.has_data:
            listed = {letter.family for letter in values if isinstance(letter, tree.Element)}
            data = tuple(each for each in data if listed.isdisjoint(each.lists))
        means = (each for each in means_of(data) if each.head not in premises.defined)
        premises = replace(premises, definitions=(*means, *premises.definitions), data=data)
        sizes: dict[Variable, Node] = {tree.Name(each.size): tree.numeral(each.rows) for each in data}
        if not self.source.has_data:
            return Letters(premises).fixing(sizes | values)
        others = {letter: value for letter, value in values.items() if not premises.column(letter_of(letter))}
        return Letters(premises).fixing(others | sizes)

    def _given(self, letters: Letters, givens: tuple[Typed, ...]) -> Letters:
        for given in givens:
            with blaming(given) as mathml:
                values = self.read.values(mathml)
                for letter, value in values.items():
                    self.read.around.refuse_another_value(letter, value)
                letters = letters.fixing(values)
        return letters

    def _span(self, formula: Typed, letters: Letters) -> tuple[Stretch, Span]:
        with blaming(formula) as mathml:
            stretch = self.read.stretch(mathml)
            if stretch.lower in tree.INFINITIES or stretch.upper in tree.INFINITIES:
                raise Unreadable("both ends must be finite here", "Choose the part that is worth showing.")
            low, high = (self.formulas.write(end, letters) for end in (stretch.lower, stretch.upper))
        return stretch, Span(number=formula.number, name=plain(stretch.letter), low=low, high=high)

    def _slider(self, source: SliderSource, letters: Letters) -> tuple[Slider, Letters]:
        stretch, span = self._span(source.span, letters)
        start = self.formulas.term(source.start, letters) if source.start else None
        with blaming(source.span):
            if stretch.letter in self.formulas.sliders:
                raise Unreadable(f"{span['name']} has a slider already", "Remove one of the two.")
            if start is None and stretch.letter in letters.meanings:
                start = self.formulas.write(stretch.letter, letters)
        whole = source.step is not None and source.step.denominator == 1 and letters.is_whole(stretch.lower)
        wide = Stretch(stretch.letter, self._widened(stretch.lower, -1, whole), self._widened(stretch.upper, 1, whole))
        least, most = (self.formulas.write(end, letters) for end in (wide.lower, wide.upper))
        letters = letters.moving(wide, f"p{len(self.formulas.sliders)}", whole)
        self.formulas.sliders.append(stretch.letter)
        step = float(source.step) if source.step else None
        return Slider(**span, least=least, most=most, assumed=[], step=step, start=start, whole=whole), letters

    def _widened(self, end: Node, outwards: int, whole: bool) -> Node:
        """It keeps its sign. An end that is no plain number, such as the n of k ∈ [0, n], stays."""
        if not (value := tree.literal(end)):
            return end
        if value * outwards > 0:
            return tree.numeral(value * self.widening)
        shrunk = value / self.widening
        return tree.numeral(Fraction(int(shrunk) or -outwards) if whole and value.denominator == 1 else shrunk)

    def _assumed(self, letter: Variable, letters: Letters) -> list[StatedBound]:
        """The page's inequalities on a slider's letter, but for those that the figure cannot evaluate."""
        assumed = []
        for given in letters.page.givens:
            if letter_of(letter) in given.link.free and not given.index:
                with suppress(Unreadable, Undecided):
                    if conditions := self.formulas.conditions([given.link], letters):
                        assumed.append(StatedBound(text=plain(given.link), conditions=conditions))
        return assumed

    def _button(self, settings: tuple[Typed, ...], letters: Letters) -> dict[str, Expression]:
        values = {}
        for letter, (setting, value) in self._values(settings, letters).items():
            with blaming(setting):
                values[self.formulas.leaf_of(letter)] = value
        return values

    def _values(self, settings: tuple[Typed, ...], letters: Letters) -> dict[Variable, tuple[Typed, Expression]]:
        """Each letter that is set, with the formula that sets it and its value."""
        values = {}
        for setting in settings:
            with blaming(setting) as mathml:
                for letter, value in self.read.values(mathml).items():
                    values[letter] = setting, self.formulas.write(value, letters)
        return values

    def _iteration(self, source: IterationSource, letters: Letters) -> tuple[Iteration, Letters]:
        with blaming(source.steps) as mathml:
            count = self.formulas.leaf_of(counter := self.read.letter(mathml))
            if not letters.is_whole(counter):
                raise Unreadable(f"{plain(counter)} counts steps, so it must be whole", "Give its slider step: 1.")
        start = self._values(source.start, letters)
        leaves = {letter: f"q{index}" for index, letter in enumerate(start)}
        for letter, leaf in leaves.items():
            letters = letters.moving(Stretch(letter, tree.MINUS_INFINITY, tree.INFINITY), leaf)
        rule = self._values(source.next, letters)
        for letter, (formula, _) in (rule | start).items():
            with blaming(formula):
                if letter in self.formulas.sliders:
                    raise Unreadable(
                        f"{plain(letter)} has a slider", "Give the slider a letter of its own, to start from."
                    )
                if letter not in start or letter not in rule:
                    raise Unreadable(
                        f"{plain(letter)} needs both a start and a next value", "Set it under start: and next:."
                    )
        first, later = ({leaf: each[letter][1] for letter, leaf in leaves.items()} for each in (start, rule))
        self.formulas.iterates += leaves.values()
        return Iteration(number=source.steps.number, count=count, start=first, next=later), letters

    def _sample(self, letters: Letters) -> Sample:
        self.drawn, span = self._span(self.source.sample[0], letters)
        chance = self.formulas.term(self.source.sample[1], letters.moving(self.drawn, "d", whole=True))
        return Sample(**span, chance=chance)

    def _panel(self, source: PanelSource, letters: Letters) -> Panel:
        across, x = self._span(source.x, letters)
        up, y = self._span(source.y[0], letters) if len(source.y) == 1 else (None, None)
        if len(source.y) == 2:
            low, high = (self.formulas.term(end, letters) for end in source.y)
            y = Span(number=source.y[0].number, name="", low=low, high=high)
        if self.drawn:
            letters = letters.moving(self.drawn, "d", whole=True)
        marks = [
            derive_mark(self.formulas, mark, self._given(letters, mark.givens), across, up) for mark in source.marks
        ]
        return Panel(x=x, y=y, marks=marks)
