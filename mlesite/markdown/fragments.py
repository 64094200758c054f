"""Tokens to finished HTML, with the formulas, listings, exercises, figures and the explorer left as parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Page, Reader, anchor_for
from mlesite.markdown.blocks.exercises import has_boxes, take_box
from mlesite.markdown.blocks.kinds import kind_named, read_fence
from mlesite.markdown.elements import TABLE_FRAME, Reference, raw, siblings, spell_out
from mlesite.markdown.pieces import PLACEHOLDER, placeholder
from mlesite.markdown.syntax.parser import PARSER
from mlesite.markdown.text import Text
from mlesite.values.lesson import Formula, Fragment, Part
from mlesite.values.problems import Problem
from mlesite.values.source import ReadFile, noting

_TAG_WITH_MATHS = re.compile(rf"<[A-Za-z][^<>]*?{PLACEHOLDER.pattern}[^<>]*>")
_UNPRINTED = ("definition", "unprinted", "myst_block_break")


class Composer:
    def __init__(self, text: Text, read_file: ReadFile, printed: Mapping[int, Formula | Reference]) -> None:
        self.printed = printed
        self.parts: dict[int, Part] = {}  # by placeholder, counting on from the formulas'
        self.problems: list[Problem] = []
        document, checks = text.document, text.front.checks
        self.page = Page(
            text.page, document, text.formulas, text.typesetter, checks, read_file, self.parts, self.fragment
        )

    def fragment(self, tokens: Sequence[Token]) -> Fragment:
        html = PARSER.renderer.render(list(self._plain(tokens)), PARSER.options, self.page.document.env)
        html = _TAG_WITH_MATHS.sub(lambda tag: PLACEHOLDER.sub(self._as_attribute, tag[0]), html)
        in_turn = PLACEHOLDER.split(html)  # HTML, a placeholder's number, HTML, …
        parts = (self._part(int(each)) if index % 2 else each for index, each in enumerate(in_turn))
        return tuple(part for part in parts if part)

    def _as_attribute(self, found: re.Match[str]) -> str:
        return escape(spell_out(found[0], self.printed))

    def _part(self, index: int) -> Part:
        part = self.parts.get(index) or self.printed.get(index, "")
        return part.html if isinstance(part, Reference) else part

    def _plain(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Tokens that the stock renderer knows."""
        for element in siblings(tokens):
            with noting(self.problems):
                yield from self._element(element)

    def _element(self, element: list[Token]) -> Iterator[Token]:
        first = element[0]
        if self._prints_nothing(element):
            return
        if first.meta.get("is_folded"):
            yield raw('<details class="block details">\n<summary class="block-title">Code</summary>\n')
            yield from [*self._block(read_fence, element), raw("</details>\n")]
        elif first.type in ("fence", "code_block"):
            yield from self._block(read_fence, element)
        elif "box" in first.meta:
            yield from self._block(kind_named(first.meta["box"].names[0]).read, element)
        elif first.type == "myst_target":
            yield raw(anchor_for(first))
        elif first.type == "table_open":
            yield raw(TABLE_FRAME + "\n")
            yield from [*element, raw("</div>\n")]
        elif first.type == "bullet_list_open" and has_boxes(element):
            first.attrs["class"] = "checklist"
            items = [token for item in siblings(element[1:-1]) for token in _with_checkbox(item)]
            yield from [first, *self._plain(items), element[-1]]
        elif len(element) > 1:
            yield from [first, *self._plain(element[1:-1]), element[-1]]
        else:
            yield first

    def _block(self, read: Reader, block: list[Token]) -> Iterator[Token]:
        for item in read(block, self.page):
            if isinstance(item, list):
                yield from self._plain(item)
            elif isinstance(item, str):
                yield raw(item)
            else:
                index = self.page.document.placeholders + len(self.parts)
                self.parts[index] = item
                yield raw(placeholder(index))

    def _prints_nothing(self, element: list[Token]) -> bool:
        """As with a paragraph that only defines macros, and a bare block round such paragraphs."""
        first = element[0]
        if first.type == "paragraph_open":
            kept = PLACEHOLDER.sub(lambda found: "x" if int(found[1]) in self.printed else "", element[1].content)
            return not kept.strip()
        if first.type == "block_open" and not (first.meta["box"].word or first.attrs or element[1].content):
            return len(element) > 3 and all(map(self._prints_nothing, siblings(element[2:-1])))
        return first.type in _UNPRINTED


def _with_checkbox(item: list[Token]) -> list[Token]:
    if (ticked := take_box(item)) is None:
        return item
    box = f'<label><input type="checkbox"{" checked" if ticked else ""}> <span>'
    item[2].children = [raw(box), *(item[2].children or []), raw("</span></label>")]
    return item
