"""Tokens to finished HTML, with the formulas, listings, exercises and the explorer left as parts."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from urllib.parse import quote

from markdown_it.token import Token

from mlesite.markdown.document import PARSER, Document
from mlesite.markdown.exercises import ExerciseReader, has_boxes, is_exercise, siblings, take_box
from mlesite.markdown.formulas import Reference
from mlesite.markdown.masking import PLACEHOLDER, placeholder
from mlesite.markdown.words import spell_out
from mlesite.values.lesson import Explorer, Formula, Fragment, Listing, Part
from mlesite.values.problems import Problem
from mlesite.values.source import noting

_FOLDED = {"details", "solution", "hint"}
_TITLED = _FOLDED | set(
    """note tip important warning caution example exercise remark summary
    definition theorem lemma proposition corollary proof""".split()  # noqa: SIM905
)
_TAG_WITH_MATHS = re.compile(rf"<[A-Za-z][^<>]*?{PLACEHOLDER.pattern}[^<>]*>")


class Composer:
    def __init__(
        self,
        document: Document,
        printed: Mapping[int, Formula | Reference],
        read_code: Callable[[Token], Listing | Explorer | None],
        verify: bool,
    ) -> None:
        self.document, self.printed, self.read_code = document, printed, read_code
        self.exercises = ExerciseReader(document, self.fragment, verify)
        self.parts: dict[int, Part] = {}  # by placeholder, counting on from the formulas'
        self.problems: list[Problem] = []

    def fragment(self, tokens: Sequence[Token]) -> Fragment:
        html = PARSER.renderer.render(list(self._plain(tokens)), PARSER.options, self.document.env)
        html = _TAG_WITH_MATHS.sub(lambda tag: PLACEHOLDER.sub(self._as_attribute, tag[0]), html)
        pieces = PLACEHOLDER.split(html)
        parts = (self._part(int(piece)) if index % 2 else piece for index, piece in enumerate(pieces))
        return tuple(part for part in parts if part)

    def _as_attribute(self, found: re.Match[str]) -> str:
        return escape(spell_out(found[0], self.printed))

    def _part(self, index: int) -> Part:
        part = self.parts.get(index) or self.printed.get(index, "")
        if isinstance(part, Reference):
            return f'<a href="#{quote(part.anchor, ":")}">{escape(part.text)}</a>'
        return part

    def _plain(self, tokens: Sequence[Token]) -> Iterator[Token]:
        """Tokens that the stock renderer knows."""
        for element in siblings(tokens):
            with noting(self.problems):
                yield from self._element(element)

    def _element(self, element: list[Token]) -> Iterator[Token]:
        first = element[0]
        if first.type in ("fence", "code_block"):
            yield self._standing_for(self.read_code(first) or "")
        elif first.type == "block_open":
            yield from self._block(element)
        elif first.type == "table_open":
            yield _html('<div class="table-scroll" tabindex="0" role="group" aria-label="Table">\n')
            yield from [*element, _html("</div>\n")]
        elif first.type == "bullet_list_open" and has_boxes(element):
            first.attrs["class"] = "checklist"
            items = [token for item in siblings(element[1:-1]) for token in _with_checkbox(item)]
            yield from [first, *self._plain(items), element[-1]]
        elif first.type == "paragraph_open" and self._prints_nothing(element[1]):
            return
        elif len(element) > 1:
            yield from [first, *self._plain(element[1:-1]), element[-1]]
        else:
            yield first

    def _block(self, block: list[Token]) -> Iterator[Token]:
        names, title = block[0].meta["names"], block[1]
        anchor = f' id="{escape(str(block[0].attrs["id"]))}"' if "id" in block[0].attrs else ""
        if is_exercise(block):
            yield _html(f'<span class="anchor"{anchor}></span>' if anchor else "")
            yield self._standing_for(self.exercises.read(block))
            return
        name = names[0].removeprefix("callout-")
        classes = escape(" ".join(["block", name, *names[1:]]))
        tag, title_tag = ("details", "summary") if name in _FOLDED else ("div", "p")
        yield _html(f'<{tag} class="{classes}"{anchor}>\n')
        if title.content or name in _TITLED:
            yield _html(f'<{title_tag} class="block-title">')
            yield from [title if title.content else _html(name.capitalize()), _html(f"</{title_tag}>\n")]
        yield from [*self._plain(block[2:-1]), _html(f"</{tag}>\n")]

    def _standing_for(self, part: Part) -> Token:
        index = self.document.placeholders + len(self.parts)
        self.parts[index] = part
        return _html(placeholder(index))

    def _prints_nothing(self, text: Token) -> bool:
        """Whether a paragraph only defines macros."""
        return not PLACEHOLDER.sub(lambda found: "x" if int(found[1]) in self.printed else "", text.content).strip()


def _with_checkbox(item: list[Token]) -> list[Token]:
    if (ticked := take_box(item)) is None:
        return item
    box = f'<label><input type="checkbox"{" checked" * ticked}> <span>'
    item[2].children = [_html(box), *(item[2].children or []), _html("</span></label>")]
    return item


def _html(content: str) -> Token:
    return Token("html_inline", "", 0, content=content)
