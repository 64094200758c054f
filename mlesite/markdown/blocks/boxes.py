"""What the reader of any block is given, and the blocks that only frame their content: callouts, figures and tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.markdown.elements import first_line, raw, siblings
from mlesite.markdown.formulas import Formulas
from mlesite.markdown.positions import Position
from mlesite.markdown.syntax.opening import Fold
from mlesite.markdown.typesetter import Typesetter
from mlesite.markdown.yaml_values import YamlValue, load
from mlesite.values.lesson import Fragment, Part
from mlesite.values.source import ContentError, ReadFile


class Page(NamedTuple):
    name: str  # such as index.html
    document: Document
    formulas: Formulas
    typesetter: Typesetter
    checks: bool  # whether its claims are checked
    read_file: ReadFile
    parts: Mapping[int, Part]  # those read so far
    fragment: Callable[[Sequence[Token]], Fragment]

    def error(self, token: Token, message: str, hint: str) -> ContentError:
        return ContentError(self.document.problem(token, message, hint))

    def position(self, fence: Token) -> Position:
        return self.formulas.fences[first_line(fence)]

    def settings(self, name: str, fence: Token) -> YamlValue | None:
        """The YAML inside a fence. None if it is empty."""
        return load(name, self.document.source, *self.document.inside(fence))


# From a block's tokens to what stands in their place: finished HTML, parts, and lists of tokens that are still to read.
Reader = Callable[[list[Token], Page], Iterable[Part | list[Token]]]


class Box(NamedTuple):
    """A block once its kind is settled."""

    names: tuple[str, ...]
    word: str = ""  # what it is called if it has no title, such as Theorem
    number: str = ""
    fold: Fold = "never"

    @property
    def numbered_name(self) -> str:
        return f"{self.word} {self.number}" if self.number else ""


def _id_of(token: Token) -> str:
    return f' id="{escape(str(token.attrs["id"]))}"' if "id" in token.attrs else ""


def anchor_for(token: Token) -> str:
    """An empty element to carry the token's id, if it has one."""
    return f'<span class="anchor"{_id_of(token)}></span>' if "id" in token.attrs else ""


def read_callout(block: list[Token], page: Page) -> Iterator[str | list[Token]]:
    box: Box = block[0].meta["box"]
    title, content, title_id = block[1], block[2:-1], ""
    if content and content[0].meta.get("is_title"):
        title, content, title_id = content[1], content[3:], _id_of(content[0])
    tag, title_tag = ("div", "p") if box.fold == "never" else ("details", "summary")
    classes = escape(" ".join(["block", *box.names]))
    yield f'<{tag} class="{classes}"{_id_of(block[0])}{" open" if box.fold == "open" else ""}>\n'
    if title.content or box.word or tag == "details":
        yield f'<{title_tag} class="block-title"{title_id}>'
        if title.content and box.number:
            yield from (f"{box.numbered_name} (", [title], ")")
        else:
            yield [title] if title.content else box.numbered_name or box.word or "Details"
        yield f"</{title_tag}>\n"
    yield content
    yield f"</{tag}>\n"


def read_figure(block: list[Token], page: Page) -> Iterator[str | list[Token]]:
    """Without a title, its caption is a paragraph of words at its end, or else at its start."""
    box: Box = block[0].meta["box"]
    caption, elements = [block[1]] if block[1].content else [], list(siblings(block[2:-1]))
    for end in (-1, 0):
        if not caption and len(elements) > 1 and _is_words(elements[end]):
            caption = [elements.pop(end)[1]]
    for element in elements:
        element[0].meta["in_figure"] = True  # so that a plot obeys the givens of its caption
    content = [token for element in elements for token in element]
    if not content and block[0].meta["opening"].is_directive:  # else its caption would seem that of what stands above
        content = [raw("<p><i>Not shown: the code that makes it is not run.</i></p>\n")]
    yield f'<figure class="captioned {escape(" ".join(box.names))}"{_id_of(block[0])}>\n'
    if box.names[0] == "table":
        yield from (*_figcaption(box, caption), content)
    else:
        yield from (content, *_figcaption(box, caption))
    yield "</figure>\n"


def _figcaption(box: Box, caption: list[Token]) -> list[str | list[Token]]:
    number = f"<b>{box.numbered_name}{'.' if caption else ''}</b> " if box.number else ""
    return [f"<figcaption>{number}", caption, "</figcaption>\n"] if number or caption else []


def _is_words(element: list[Token]) -> bool:
    return element[0].type == "paragraph_open" and all(child.type != "image" for child in element[1].children or [])
