"""A lesson's parts as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from mlesite.output.formulas import display_html, inline_html
from mlesite.output.highlight import highlight
from mlesite.output.proofs import Entry
from mlesite.output.script_data import script_model, scripts_of, settings_of
from mlesite.output.theme import script_path
from mlesite.values.answers import AnswerKey
from mlesite.values.figure import FigureModel, FigureSource
from mlesite.values.lesson import Exercise, Explorer, Figure, Formula, Fragment, Listing
from mlesite.values.likelihood import Model
from mlesite.values.problems import Place
from mlesite.values.results import Output

SCRIPTS = {"explorer": ("numbers", "plot", "explorer"), "exercise": ("numbers", "exercises")}  # in the order they run
OPENING = "([“‘"
CLOSING = ".,;:!?)]”’"


class Body(NamedTuple):
    """Renders the fragments of one page, in the page's order."""

    templates: Environment
    root: str  # from this page to the top of the site
    proofs: str  # the address of its proofs page
    entries: Mapping[Formula, Entry]
    outputs: Mapping[Listing, Output]
    model: Model | None
    drawings: Sequence[Mapping[str, Any]]
    figures: Mapping[FigureSource, tuple[FigureModel, dict[str, Any]]]
    keys: Mapping[Place, AnswerKey]
    exercise_numbers: Iterator[int]
    loaded_scripts: set[str]

    def html(self, fragment: Fragment, marks: bool = True) -> Markup:
        """Without `marks`, nothing shows which formulas are true."""
        pieces = [part if isinstance(part, str) else "" for part in fragment]
        for index, part in enumerate(fragment):
            if isinstance(part, Formula) and part.display:
                pieces[index] = display_html(part, self.entries.get(part), marks, self.proofs)
            elif isinstance(part, Formula):
                before, after = _take_punctuation(pieces, index)
                pieces[index] = inline_html(part, self.entries.get(part), marks, before, after)
            elif isinstance(part, Listing):
                pieces[index] = self._listing(part)
            elif isinstance(part, Exercise):
                pieces[index] = self._exercise(part)
            elif isinstance(part, Explorer) and self.model:
                pieces[index] = self._explorer(part, self.model)
            elif isinstance(part, Figure) and part.source in self.figures:
                pieces[index] = self._figure(part, *self.figures[part.source])
        return Markup("".join(pieces))

    def _render(self, part: str, needs: Sequence[str] = (), **values: object) -> str:
        """A block brings the scripts that it needs, unless an earlier one has."""
        names = [name for name in SCRIPTS.get(part, needs) if name not in self.loaded_scripts]
        self.loaded_scripts.update(names)
        tags = "".join(f'<script src="{self.root}{script_path(name)}"></script>\n' for name in names)
        return tags + self.templates.get_template(f"parts/{part}.html").render(html=self.html, root=self.root, **values)

    def _exercise(self, exercise: Exercise) -> str:
        number, key = next(self.exercise_numbers), self.keys.get(exercise.place)
        return self._render("exercise", exercise=exercise, number=number, key=key, algebra=script_path("algebra"))

    def _listing(self, listing: Listing) -> str:
        return self._render(
            "listing",
            listing=listing,
            code=Markup(highlight(listing.code, listing.language).rstrip("\n")),
            download=self.root + quote(listing.file) if listing.file else "",
            output=self.outputs.get(listing, Output("")),
        )

    def _figure(self, figure: Figure, model: FigureModel, drawing: Mapping[str, Any]) -> str:
        needs = scripts_of(model)
        script = script_model(model, drawing) if needs else None
        return self._render("plot", needs, figure=figure, model=model, drawing=drawing, script=script)

    def _explorer(self, explorer: Explorer, model: Model) -> str:
        settings = settings_of(explorer, model, self.drawings[0])
        return self._render("explorer", explorer=explorer, settings=settings, drawings=self.drawings)


def _take_punctuation(pieces: list[str], index: int) -> tuple[str, str]:
    """Remove the punctuation on either side of a piece, and return it."""
    before = after = ""
    if index > 0:
        kept = pieces[index - 1].rstrip(OPENING)
        pieces[index - 1], before = kept, pieces[index - 1][len(kept) :]
    if index + 1 < len(pieces):
        kept = pieces[index + 1].lstrip(CLOSING)
        pieces[index + 1], after = kept, pieces[index + 1].removesuffix(kept)
    return before, after
