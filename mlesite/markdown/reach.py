"""Which givens, definitions and equations reach each formula."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.markdown.masking import PLACEHOLDER
from mlesite.values.claims import Context, Equation, Mark

_CONTAINERS = {"tr", "list_item", "blockquote", "block", "footnote_reference"}
_RAW = re.compile(rf"{PLACEHOLDER.pattern}|<(/?)(tr|li|blockquote|table|ul|ol|p|td|th|div|h[1-6])\b", re.IGNORECASE)


class Position(NamedTuple):
    paragraph: int  # counted through the page
    within: tuple[int, ...]  # the page, sections and containers around it, outermost first

    def reaches(self, other: "Position") -> bool:
        return self.paragraph <= other.paragraph and self.within[-1] in other.within


WHOLE_PAGE = Position(0, (0,))


class Marked(NamedTuple):
    """A formula that is checked, or that others are checked against."""

    position: Position
    mark: Mark
    mathml: str
    unknown: str | None = None


def contexts(statements: Mapping[int, Marked]) -> dict[int, Context]:
    """The context of each statement. Their keys are in the order of the page."""
    givens, definitions, equations = (
        [(index, statement) for index, statement in statements.items() if statement.mark == mark]
        for mark in ("given", "define", "solve")
    )
    reaching = {
        position: [(at, given.mathml) for at, given in givens if given.position.reaches(position)]
        for position in {statement.position for statement in statements.values()}
    }
    return {
        index: Context(
            tuple(given for at, given in reaching[statement.position] if statement.mark != "given" or at < index),
            tuple(definition.mathml for at, definition in definitions if at < index),
            _nearest(equations, index, statement.position),
        )
        for index, statement in statements.items()
    }


def _nearest(equations: Sequence[tuple[int, Marked]], index: int, position: Position) -> Equation | None:
    reaching = [(at, equation) for at, equation in equations if equation.position.reaches(position)]
    if not reaching:
        return None
    # Steps follow their equation, so one that comes later in the paragraph counts only when there is no other.
    _, nearest = min(reaching, key=lambda entry: (entry[0] > index, abs(entry[0] - index)))
    return Equation(nearest.mathml, nearest.unknown)


def positions(document: Document) -> dict[int, Position]:
    """Where each placeholder stands. One that Markdown drops, or takes for code, has no position."""
    walk = _Walk(document)
    for token in document.tokens:
        kind = token.type.rpartition("_")[0]
        if token.type == "heading_open":
            walk.heading(int(token.tag[1]))
        elif kind in _CONTAINERS and token.nesting > 0:
            walk.enter(kind)
        elif kind in _CONTAINERS:
            walk.leave(kind)
        elif token.type in ("inline", "html_block"):
            walk.paragraph += 1
            walk.read([token])
    return walk.found


class _Walk:
    def __init__(self, document: Document) -> None:
        self.footnotes = document.env.get("footnotes", {}).get("list", {})
        self.found: dict[int, Position] = {}
        self.paragraph = 0
        self.ids = count(1)
        self.sections = [(0, 0)]  # level and id
        self.containers: list[tuple[str, int]] = []  # kind and id

    def heading(self, level: int) -> None:
        if not self.containers:
            self.sections = [*(section for section in self.sections if section[0] < level), (level, next(self.ids))]

    def enter(self, kind: str) -> None:
        self.containers.append((kind, next(self.ids)))

    def leave(self, kind: str) -> None:
        while any(opened == kind for opened, _ in self.containers) and self.containers.pop()[0] != kind:
            pass

    def read(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if token.children:
                self.read(token.children)
            elif token.type == "text":
                self._note(token.content)
            elif token.type in ("html_inline", "html_block"):
                self._raw(token.content)
            elif token.type == "footnote_ref" and "label" not in token.meta:  # written in place, as ^[…]
                self.enter("footnote")
                self.read(self.footnotes[token.meta["id"]]["tokens"])
                self.leave("footnote")
            self._note(str(token.attrs.get("title", "")))

    def _note(self, text: str) -> None:
        for index in PLACEHOLDER.findall(text):
            within = tuple(id_ for _, id_ in [*self.sections, *self.containers])
            self.found.setdefault(int(index), Position(self.paragraph, within))

    def _raw(self, html: str) -> None:
        """Rows, items, quotes and headings bound a given just as well when they are written as HTML."""
        for found in _RAW.finditer(html):
            if found[1]:
                self._note(found[0])
                continue
            self.paragraph += 1
            closes, tag = found[2], found[3].lower()
            if tag in ("tr", "li", "blockquote", "table", "ul", "ol"):
                # The end tag of a row or an item may be left out.
                if closes or (tag in ("tr", "li") and self.containers and self.containers[-1][0] == f"<{tag}>"):
                    self.leave(f"<{tag}>")
                if not closes:
                    self.enter(f"<{tag}>")
            elif tag[1:].isdigit() and not closes:
                self.heading(int(tag[1]))
