"""Blocks that only frame their content: callouts, theorems, figures and tables."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.blocks.page import Page
from mlesite.markdown.elements import siblings
from mlesite.markdown.syntax.opening import Fold


class Box(NamedTuple):
    """A block once its kind is settled."""

    names: tuple[str, ...]
    word: str = ""  # what it is called if it has no title, such as Theorem
    number: str = ""
    fold: Fold = "never"

    @property
    def numbered_name(self) -> str:
        return f"{self.word} {self.number}" if self.number else ""


def id_of(token: Token) -> str:
    return f' id="{escape(str(token.attrs["id"]))}"' if "id" in token.attrs else ""


def read_callout(block: list[Token], page: Page) -> Iterator[str | list[Token]]:
    box: Box = block[0].meta["box"]
    title, content, title_id = block[1], block[2:-1], ""
    if content and content[0].meta.get("is_title"):
        title, content, title_id = content[1], content[3:], id_of(content[0])
    tag, title_tag = ("div", "p") if box.fold == "never" else ("details", "summary")
    classes = escape(" ".join(["block", *box.names]))
    yield f'<{tag} class="{classes}"{id_of(block[0])}{" open" * (box.fold == "open")}>\n'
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
    number = f"<b>{box.numbered_name}{'.' * bool(caption)}</b> " if box.number else ""
    captioned: list[str | list[Token]] = [f"<figcaption>{number}", caption, "</figcaption>\n"]
    captioned *= bool(number or caption)
    content: list[str | list[Token]] = [[token for element in elements for token in element]]
    yield f'<figure class="captioned {escape(" ".join(box.names))}"{id_of(block[0])}>\n'
    yield from captioned + content if box.names[0] == "table" else content + captioned
    yield "</figure>\n"


def _is_words(element: list[Token]) -> bool:
    return element[0].type == "paragraph_open" and all(child.type != "image" for child in element[1].children or [])
