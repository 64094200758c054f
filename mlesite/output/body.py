"""A lesson's parts as HTML. A formula's MathML is printed as it is, for that is what was proved."""

import re
from collections.abc import Sequence
from html import escape
from itertools import count
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from mlesite.output.highlight import highlight
from mlesite.output.proofs import Entry
from mlesite.output.script_data import script_model, scripts_of, settings_of
from mlesite.output.theme import script_path
from mlesite.values.lesson import Exercise, Explorer, Figure, Formula, Fragment, Lesson, Listing
from mlesite.values.results import Output, Results

SCRIPTS = {"explorer": ("numbers", "plot", "explorer"), "exercise": ("numbers", "exercises")}  # in the order they run
OPENING = "([“‘"
CLOSING = ".,;:!?)]”’"
MARK_TITLES = {
    "proved": "Proved. See how",
    "convention": "A convention. See which",
    "definition": "A definition, whose further steps are proved. See how",
    "equation": "An equation, proved to have a solution. See how",
}
LONG = 14  # characters: from here on an inline formula may be wider than a phone's column


class Body:
    """Renders the fragments of one lesson, in the page's order. `proofs` is the address of its proofs page."""

    def __init__(
        self, lesson: Lesson, results: Results, entries: Sequence[Entry], proofs: str, templates: Environment
    ) -> None:
        self.lesson, self.results, self.proofs, self.templates = lesson, results, proofs, templates
        self.entries = {entry.formula: entry for entry in entries}
        self.root = "../" * lesson.page.count("/")  # from this page to the top of the site
        self.exercise_numbers = count(1)
        self.loaded_scripts: set[str] = set()

    def html(self, fragment: Fragment, marks: bool = True) -> Markup:
        """Without `marks`, nothing shows which formulas are true."""
        pieces = [part if isinstance(part, str) else "" for part in fragment]
        for index, part in enumerate(fragment):
            if isinstance(part, Formula) and part.display:
                pieces[index] = _display_html(part, self.entries.get(part), marks, self.proofs)
            elif isinstance(part, Formula):
                before, after = _take_punctuation(pieces, index)
                pieces[index] = _inline_html(part, self.entries.get(part), marks, before, after)
            elif isinstance(part, Listing):
                pieces[index] = self._listing(part)
            elif isinstance(part, Exercise):
                pieces[index] = self._exercise(part)
            elif isinstance(part, Explorer) and self.lesson.file in self.results.models:
                pieces[index] = self._explorer(part)
            elif isinstance(part, Figure) and part.source in self.results.figures:
                pieces[index] = self._figure(part)
        return Markup("".join(pieces))

    def _render(self, part: str, needs: Sequence[str] = (), **values: object) -> str:
        """A block brings the scripts that it needs, unless an earlier one has."""
        names = [name for name in SCRIPTS.get(part, needs) if name not in self.loaded_scripts]
        self.loaded_scripts.update(names)
        tags = "".join(f'<script src="{self.root}{script_path(name)}"></script>\n' for name in names)
        return tags + self.templates.get_template(f"parts/{part}.html").render(html=self.html, root=self.root, **values)

    def _exercise(self, exercise: Exercise) -> str:
        number, key = next(self.exercise_numbers), self.results.keys.get(exercise.place)
        return self._render("exercise", exercise=exercise, number=number, key=key, algebra=script_path("algebra"))

    def _listing(self, listing: Listing) -> str:
        return self._render(
            "listing",
            listing=listing,
            code=Markup(highlight(listing.code, listing.language).rstrip("\n")),
            download=self.root + quote(listing.file) if listing.file else "",
            output=self.results.outputs.get(listing, Output("")),
        )

    def _figure(self, figure: Figure) -> str:
        model, drawing = self.results.figures[figure.source]
        needs = scripts_of(model)
        script = script_model(model, drawing) if needs else None
        return self._render("plot", needs, figure=figure, model=model, drawing=drawing, script=script)

    def _explorer(self, explorer: Explorer) -> str:
        model, drawings = self.results.models[self.lesson.file], self.results.drawings[self.lesson.file]
        settings = settings_of(explorer, model, drawings[0])
        return self._render("explorer", explorer=explorer, settings=settings, drawings=drawings)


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


def _inline_html(formula: Formula, entry: Entry | None, marks: bool, before: str, after: str) -> str:
    """`before` and `after` are the punctuation beside it, from which no line break may part it."""
    html = formula.mathml
    if len(re.sub(r"<[^>]*>|&\w+;", "", html)) >= LONG:
        html = f'<span class="long">{html}</span>'
    if marks and entry and entry.standing == "mistake":
        html = f'<span class="mistake">{html}<span class="tag">wrong</span></span>'
    html = _anchors(formula) + before + html + after
    return f'<span class="f"{_id(entry)}>{html}</span>' if entry or before or after else html


def _display_html(formula: Formula, entry: Entry | None, marks: bool, proofs: str) -> str:
    margin = f"<span>{escape(formula.number)}</span>" if formula.number else ""
    kind = "display"
    if marks and entry:
        link = f'href="{proofs}#claim-{entry.number}"'
        if entry.standing == "mistake":
            kind, margin = "display mistake", f'{margin}<a class="tag" {link} title="A deliberate mistake">wrong</a>'
        elif entry.marked:
            title = MARK_TITLES[entry.standing]
            margin += f'<a class="proved" {link} title="{title}"></a>'
    # Spans, since a display formula may stand inside a paragraph.
    return (
        f'<span class="{kind}"{_id(entry)}>{_anchors(formula)}<span class="scroll">{formula.mathml}</span>'
        f'<span class="margin">{margin}</span></span>'
    )


def printed_claims(html: str) -> set[int]:
    """The numbers of the entries that a page shows. Those of the front matter are not among them."""
    return set(map(int, re.findall(r' id="claim:(\d+)"', html)))


def _id(entry: Entry | None) -> str:
    return f' id="claim:{entry.number}"' if entry else ""  # no heading's id has a colon


def _anchors(formula: Formula) -> str:
    return "".join(f'<span class="anchor" id="{escape(anchor)}"></span>' for anchor in formula.anchors)
