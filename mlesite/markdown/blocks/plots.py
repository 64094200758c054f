"""The plot block, which draws the page's own formulas."""

import re
from collections.abc import Iterator
from fractions import Fraction
from html import escape

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Page
from mlesite.markdown.blocks.listings import read_listing
from mlesite.markdown.elements import first_line
from mlesite.markdown.pieces import MathSpan
from mlesite.markdown.traits import is_claim
from mlesite.markdown.yaml_values import YamlValue
from mlesite.values.claims import BlockSource
from mlesite.values.figure import (
    MOST_FORMULAS,
    FigureSource,
    IterationSource,
    MarkKind,
    MarkSource,
    PanelSource,
    SliderSource,
    Typed,
)
from mlesite.values.lesson import Figure, Formula, Fragment, Listing, Look, PanelLook
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError

MOST_PANELS, MOST_MARKS, MOST_SLIDERS = 6, 20, 8

Keys = dict[str, YamlValue]

_PANEL_KEYS = ("title", "x", "y", "given", "draw")
_MOVING_KEYS = ("sliders", "readouts", "buttons", "sample", "climb", "iterate")
_KEYS = ("description", *_PANEL_KEYS, "panels", "define", "data", *_MOVING_KEYS)
# Each kind of mark, with the keys that only it has. The first of these, if it is a formula, is its `second`.
_MARKS: dict[MarkKind, tuple[str, ...]] = {
    "curve": (),
    "area": ("where",),
    "point": ("drag",),
    "segment": ("to",),
    "vertical": (),
    "horizontal": (),
    "range": ("covers",),
    "contours": ("levels",),
    "pile": (),
    "path": (),
    "histogram": ("width",),
}
_REQUIRED = ("to", "width")
_COLOURS = ("blue", "orange", "green", "purple", "red", "grey")
_LINES = ("solid", "dashed", "dotted")


def read_plot(block: list[Token], page: Page) -> Iterator[Figure | Listing]:
    [fence], reach = block, page.formulas.reach
    if not re.search(rf"^\s*({'|'.join(_KEYS)}):", fence.content, re.MULTILINE):  # code, in a language called plot
        yield from read_listing(block, page)
        return
    data = reach.data.plots.get(first_line(fence))
    context = reach.block_at(page.position(fence), "in_figure" in fence.meta, data.sets if data else ())
    problems_before = len(page.typesetter.problems)
    figure = _PlotReader(page, fence).figure(page.settings("the plot", fence), context)
    lacks_its_data = not data if figure.source.has_data else reach.data.is_broken
    if len(page.typesetter.problems) == problems_before and not lacks_its_data:
        yield figure


class _PlotReader:
    def __init__(self, page: Page, fence: Token) -> None:
        self.typesetter, self.place = page.typesetter, page.document.place(fence)
        self.typed: dict[int, Typed] = {}  # by offset, as panels may share one
        self.places: list[Place] = []
        self.printed: list[Formula] = []

    def figure(self, block: YamlValue | None, context: BlockSource) -> Figure:
        keys = block.table(_KEYS) if block else {}
        if not (description := keys["description"].words() if "description" in keys else ""):
            hint = "add a line such as description: The curve rises to one peak and falls again."
            raise ContentError(Problem(self.place, "the plot lacks a description for readers who cannot see it", hint))
        panels = [self._panel(each) for each in _panel_keys(keys)]
        sliders = [
            _table(each, ("move",), "step", "start", "label") for each in _entries(keys, "sliders", MOST_SLIDERS)
        ]
        readouts = [_table(each, ("value",), "label") for each in _entries(keys, "readouts", MOST_MARKS)]
        buttons = [_table(each, ("label", "set")) for each in _entries(keys, "buttons", MOST_MARKS)]
        sample = _table(keys["sample"], ("draw", "chance")) if "sample" in keys else {}
        if "climb" in keys and not sliders:
            raise keys["climb"].error("there is no slider to climb with", "add one under sliders:")
        source = FigureSource(
            context=context,
            givens=self._formulas(keys, "given"),
            definitions=self._formulas(keys, "define"),
            has_data="data" in keys,
            sliders=tuple(map(self._slider, sliders)),
            sample=(self._formula(sample["draw"]), self._formula(sample["chance"])) if sample else (),
            climb=self._formula(keys["climb"]) if "climb" in keys else None,
            iteration=self._iteration(keys["iterate"]) if "iterate" in keys else None,
            buttons=tuple(self._formulas(button, "set") for button in buttons),
            readouts=tuple(self._formula(readout["value"]) for readout in readouts),
            panels=tuple(panel for panel, _ in panels),
            formulas=tuple(typed.mathml for typed in self.typed.values()),
        )
        return Figure(
            place=self.place,
            source=source,
            places=tuple(self.places),
            description=description,
            panels=tuple(look for _, look in panels),
            sliders=tuple(self._words(slider, "label") for slider in sliders),
            readouts=tuple(self._words(each, "label") or (self._printed(each["value"]),) for each in readouts),
            buttons=tuple(self._words(button, "label") for button in buttons),
            formulas=tuple(self.printed),
        )

    def _formula(self, value: YamlValue) -> Typed:
        span = value.formula()
        if span.offset not in self.typed:
            self.typed[span.offset] = Typed(len(self.places), self.typesetter.typeset(span))
            self.places.append(value.source.place(span.offset))
        return self.typed[span.offset]

    def _formulas(self, keys: Keys, key: str) -> tuple[Typed, ...]:
        return tuple(map(self._formula, _entries(keys, key, MOST_FORMULAS)))

    def _printed(self, value: YamlValue) -> Formula:
        self.printed.append(Formula(value.source.place(value.offset), value.text(), self._formula(value).mathml))
        return self.printed[-1]

    def _words(self, keys: Keys, key: str) -> Fragment:
        """Plain text, with any formulas between dollars."""
        if key not in keys:
            return ()
        value = keys[key]
        pieces = re.split(r"\$([^$]+)\$", value.words())
        parts: list[str | Formula] = [escape(piece) for piece in pieces]
        for index in range(1, len(pieces), 2):
            offset = value.offset + len("$".join(pieces[:index])) + 1
            mathml = self.typesetter.typeset(MathSpan.of_setting(pieces[index], offset))
            if mathml and is_claim(mathml):
                raise value.error(f"a relation in a {key} would not be checked", "state it in the caption")
            self.printed.append(Formula(value.source.place(value.offset), pieces[index], mathml))
            parts[index] = self.printed[-1]
        return tuple(part for part in parts if part)

    def _slider(self, keys: Keys) -> SliderSource:
        step = keys["step"].number() if "step" in keys else None
        if step is not None and step <= 0:
            raise keys["step"].error("the step must be above 0", "such as 0.01")
        move = self._formula(keys["move"])
        return SliderSource(move, step, self._formula(keys["start"]) if "start" in keys else None)

    def _iteration(self, value: YamlValue) -> IterationSource:
        keys = _table(value, ("steps", "start", "next"))
        start, rule = self._formulas(keys, "start"), self._formulas(keys, "next")
        if not start:
            raise keys["start"].error("there is no letter to iterate", "such as start: [a = 1]")
        return IterationSource(self._formula(keys["steps"]), start, rule)

    def _panel(self, keys: Keys) -> tuple[PanelSource, PanelLook]:
        entries = _entries(keys, "draw", MOST_MARKS)
        if "x" not in keys or not entries:
            hint = r"add lines such as x: \theta \in [0, 1] and draw: [curve: L(\theta)]"
            raise ContentError(Problem(self.place, f"the plot lacks {'draw' if 'x' in keys else 'x'}", hint))
        y = self._formulas(keys, "y")
        if "y" in keys and not keys["y"].is_text and len(y) != 2:
            raise keys["y"].error("y is two ends, or a letter with its ends", r"such as [0, 1] or \sigma \in [1, 4]")
        marks: list[MarkSource] = []
        looks: list[Look] = []
        for entry in entries:
            kind = next((kind for kind in _MARKS if kind in entry.table()), None)
            if kind is None:
                raise entry.error("this draws nothing", f"start it with one of {', '.join(_MARKS)}")
            required = (key for key in _MARKS[kind] if key in _REQUIRED)
            own = _table(entry, (kind, *required), *_MARKS[kind], *Look._fields, "given")
            looks.append(self._look(kind, own, sum(mark.kind == kind for mark in marks)))
            marks.append(self._mark(kind, own))
        source = PanelSource(self._formula(keys["x"]), y, self._formulas(keys, "given"), tuple(marks))
        return source, PanelLook(self._words(keys, "title"), tuple(looks))

    def _mark(self, kind: MarkKind, keys: Keys) -> MarkSource:
        second = next((self._formula(keys[key]) for key in ("to", "where", "covers") if key in keys), None)
        levels = tuple(level.number() for level in _entries(keys, "levels", MOST_MARKS))
        if any(level <= 0 for level in levels):
            raise keys["levels"].error("a level is a drop below the top, so it is above 0", "such as [0.5, 2, 4.5]")
        drags = tuple(map(self._formula, _entries(keys, "drag", 2)))
        width = keys["width"].number() if "width" in keys else Fraction(1)
        if width <= 0:
            raise keys["width"].error("the width must be above 0", "such as 5")
        return MarkSource(kind, self._formula(keys[kind]), second, self._formulas(keys, "given"), drags, levels, width)

    def _look(self, kind: MarkKind, keys: Keys, earlier: int) -> Look:
        """Curves take the colours in turn, and so do ranges and paths."""
        is_guide = kind in ("vertical", "horizontal")
        if kind in ("curve", "range", "path"):
            colour = _COLOURS[earlier % len(_COLOURS)]
        elif is_guide or kind in ("segment", "histogram"):
            colour = "grey"
        else:
            colour = "orange" if "drag" in keys else "blue"
        line = _choice(keys, "line", _LINES) or ("dashed" if is_guide else "solid")
        return Look(self._words(keys, "label"), _choice(keys, "colour", _COLOURS) or colour, line)


def _panel_keys(keys: Keys) -> list[Keys]:
    """Each panel's keys, with those of the plot that it does not set. A plot with no panels is itself one."""
    shared: Keys = {key: keys[key] for key in ("x", "y", "draw", "title") if key in keys}
    panels = [panel.table(_PANEL_KEYS) for panel in _entries(keys, "panels", MOST_PANELS)]
    if panels and "title" in keys:
        raise keys["title"].error("each panel has its own title", "move this into a panel, or into the caption")
    return [shared | own for own in panels] or [shared]


def _entries(keys: Keys, key: str, most: int) -> list[YamlValue]:
    entries = keys[key].entries() if key in keys else []
    if len(entries) > most:
        raise entries[most].error(f"{key} has {most} items at most")
    return entries


def _table(value: YamlValue, required: tuple[str, ...], *optional: str) -> Keys:
    keys = value.table(tuple(dict.fromkeys((*required, *optional))))
    if missing := [key for key in required if key not in keys]:
        raise value.error(f"{value.name} lacks {missing[0]}", f"add a line that starts with {missing[0]}:")
    return keys


def _choice(keys: Keys, key: str, choices: tuple[str, ...]) -> str:
    if key in keys and keys[key].text() not in choices:
        raise keys[key].error(f'"{keys[key].text()}" is not a {key} of a plot', f"choose from {', '.join(choices)}")
    return keys[key].text() if key in keys else ""
