"""A lesson once it has been read."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias
from urllib.parse import quote

from mlesite.values.claims import Claim, PageSource
from mlesite.values.figure import FigureSource
from mlesite.values.likelihood import ModelSource
from mlesite.values.problems import Place, Problem


class Formula(NamedTuple):
    place: Place  # of the first character of `tex`
    tex: str  # as the author typed it
    mathml: str  # a whole <math> element
    display: bool = False
    claim: Claim | None = None  # None when it has no relation and no mark, and so is only typeset
    number: str = ""  # printed in the margin, such as "(1)"
    anchors: tuple[str, ...] = ()  # ids that references lead to


class Observations(tuple[Fraction, ...]):
    """A type of their own lets the cache digest thousands at once."""


class Preset(NamedTuple):
    place: Place
    name: str
    data: Observations
    at: Fraction | None  # the starting candidate, which the first preset always has


class Explorer(NamedTuple):
    place: Place
    source: ModelSource
    window: tuple[Fraction, Fraction]
    step: Fraction
    presets: tuple[Preset, ...]


class Look(NamedTuple):
    """How one mark of a figure is shown."""

    label: "Fragment"
    colour: str
    line: str


class PanelLook(NamedTuple):
    title: "Fragment"
    marks: tuple[Look, ...]


class Figure(NamedTuple):
    """A plot block. Its words and colours stand apart from its source, so a change to them costs no work."""

    place: Place
    source: FigureSource
    places: tuple[Place, ...]  # of the source's formulas, by number
    description: str
    panels: tuple[PanelLook, ...]
    sliders: tuple["Fragment", ...]  # their labels
    readouts: tuple["Fragment", ...]  # likewise
    buttons: tuple["Fragment", ...]
    formulas: tuple[Formula, ...]  # those in its labels


class Listing(NamedTuple):
    """Code to show."""

    place: Place
    language: str
    code: str
    file: str | None = None  # where it came from, relative to content/; it is published for download
    run: bool = False
    continues: bool = False  # it runs after the last listing above it that is run, in the same process


class Option(NamedTuple):
    right: bool
    label: "Fragment"
    feedback: "Fragment"
    value: Fraction | None  # in a typed exercise, the number that the label ends in


class Exercise(NamedTuple):
    place: Place
    question: "Fragment"
    options: tuple[Option, ...]
    solution: "Fragment"
    typed: bool
    places: int | None  # the decimals of a typed answer that is rounded
    unit: str = ""  # of a typed answer
    algebra: Literal["", "formula", "steps"] = ""  # what she types, if it is not a number


# A string is finished HTML.
Part: TypeAlias = str | Formula | Explorer | Figure | Listing | Exercise
Fragment: TypeAlias = tuple[Part, ...]


class Heading(NamedTuple):
    level: int
    anchor: str
    text: Fragment  # without links or footnote marks


class Hyperlink(NamedTuple):
    place: Place
    target: str  # as the author typed it


class Label(NamedTuple):
    """What a reference can lead to. A lesson is itself one, named by its page."""

    name: str
    page: str
    anchor: str
    text: str  # such as "Figure 2", "(3)" or a heading's words
    number: str = ""
    page_title: str = ""

    @property
    def address(self) -> str:
        return f"/{quote(self.page)}" + (f"#{quote(self.anchor, ':')}" if self.anchor else "")


class Lesson(NamedTuple):
    file: str  # such as content/index.md
    page: str = ""  # such as index.html
    title: str = ""
    description: str = ""
    has_title_heading: bool = False  # the body has its own <h1>
    body: Fragment = ()
    headings: tuple[Heading, ...] = ()
    formulas: tuple[Formula, ...] = ()  # every one, those of site.toml and the front matter first
    explorer: Explorer | None = None
    listings: tuple[Listing, ...] = ()
    links: tuple[Hyperlink, ...] = ()
    anchors: frozenset[str] = frozenset()
    language: str = ""  # if the front matter sets one
    labels: tuple[Label, ...] = ()  # that other lessons can refer to
    wanted: tuple[str, ...] = ()  # the names that it looks for among the labels of the site
    figures: tuple[Figure, ...] = ()
    included: tuple[Hyperlink, ...] = ()  # the files whose text it shows, by path inside content/
    notes: tuple[Problem, ...] = ()  # on what was left out, or printed as typed; they fail no build
    source: PageSource = PageSource()  # what its claims are bound against
