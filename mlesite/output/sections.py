"""The entries of a proofs page, arranged as the lesson arranges their formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import unescape
from itertools import count, groupby

from markupsafe import Markup

from mlesite.output.proofs import Entry
from mlesite.values.lesson import Exercise, Formula, Fragment, Lesson

_LANDMARK = re.compile(r'<h[1-6][^>]* id="(?P<anchor>[^"]*)"|<details\b|</details>|class="footnotes"')


@dataclass
class Section:
    title: str
    placed: list[tuple[str, Entry]] = field(default_factory=list)  # each with the name of its fold, if it has one

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in self.placed]

    @property
    def runs(self) -> list[tuple[str, list[Entry]]]:
        """Neighbours that share a fold, or have none."""
        return [(fold, [entry for _, entry in run]) for fold, run in groupby(self.placed, lambda pair: pair[0])]


def sections_of(lesson: Lesson, entries: Sequence[Entry]) -> list[Section]:
    """What the lesson folds away or asks as an exercise is folded here too, so that no answer is given away."""
    waiting = {entry.formula: entry for entry in entries}
    headings = {heading.anchor: heading for heading in lesson.headings}
    sections, depth, exercises = [Section("At the start")], 0, count(1)
    for part in lesson.body:
        for landmark in _LANDMARK.finditer(part) if isinstance(part, str) else ():
            if heading := headings.get(unescape(landmark["anchor"] or "")):
                sections.append(Section(heading_html(heading.text)))
            elif "footnotes" in landmark[0]:
                sections.append(Section("Footnotes"))
            depth += (landmark[0] == "<details") - (landmark[0] == "</details>")
        fold = "Folded away in the lesson" if depth > 0 else ""
        if isinstance(part, Exercise):
            fold = f"Exercise {next(exercises)}"
        sections[-1].placed += [(fold, waiting.pop(formula)) for formula in _formulas((part,)) if formula in waiting]
    unprinted = Section("For the whole lesson", placed=[("", entry) for entry in waiting.values()])
    return [section for section in (unprinted, *sections) if section.placed]


def heading_html(text: Fragment) -> Markup:
    return Markup("".join(part.mathml if isinstance(part, Formula) else str(part) for part in text))


def _formulas(fragment: Fragment) -> Iterator[Formula]:
    for part in fragment:
        if isinstance(part, Formula):
            yield part
        elif isinstance(part, Exercise):
            options = (piece for option in part.options for piece in (*option.label, *option.feedback))
            yield from _formulas((*part.question, *options, *part.solution))
