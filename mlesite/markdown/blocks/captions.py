"""Pictures and tables that become figures by a label or a caption, with no block written round them."""

import re

from markdown_it.token import Token

from mlesite.markdown.attributes import take_trailing
from mlesite.markdown.syntax.opening import Opening, opening_tokens
from mlesite.markdown.syntax.parser import TABLE_CAPTION


def with_figures(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        figure, index = _picture(tokens, index) or _table(tokens, index) or ([tokens[index]], index + 1)
        result += figure
    return result


def _picture(tokens: list[Token], start: int) -> tuple[list[Token], int] | None:
    """A picture with a #fig- label, alone in its paragraph. Its description is its caption."""
    children = tokens[start + 1].children if tokens[start].type == "paragraph_open" else None
    if not children or [child.type for child in children] not in (["image"], ["link_open", "image", "link_close"]):
        return None
    image = children[len(children) // 2]
    labelled = next((child for child in children if "attributes" in child.meta), None)
    if not labelled or not re.match("fig[-:]", label := labelled.meta["attributes"].id):
        return None
    labelled.meta["attributes"] = labelled.meta["attributes"]._replace(ids=())
    figure = _figure(Opening(("figure",), image.content, label, numbered=True), tokens[start : start + 3])
    figure[1].children = list(image.children or [])
    return figure, start + 3


def _table(tokens: list[Token], start: int) -> tuple[list[Token], int] | None:
    """A table with a paragraph just after or before it that starts with `:` or `Table:`."""
    comes_first = _is_caption(tokens, start)
    table = start + 3 * comes_first
    if table >= len(tokens) or tokens[table].type != "table_open":
        return None
    end = next(index for index in range(table, len(tokens)) if tokens[index].type == "table_close") + 1
    if not comes_first and not _is_caption(tokens, end):
        return None
    caption = tokens[start + 1 if comes_first else end + 1]
    words = caption.children or []
    words[0].content = TABLE_CAPTION.sub("", words[0].content + "…", count=1)[:-1]  # a formula may come next
    label, end = take_trailing(caption).id, end + 3 * (not comes_first)
    return _figure(Opening(("table",), id=label, numbered=bool(label)), tokens[start:end]), end


def _is_caption(tokens: list[Token], start: int) -> bool:
    is_paragraph = start < len(tokens) and tokens[start].type == "paragraph_open"
    return is_paragraph and bool(TABLE_CAPTION.match(tokens[start + 1].content))


def _figure(opening: Opening, content: list[Token]) -> list[Token]:
    """Unlike a block that is written out, it does not bound a given."""
    return [*opening_tokens(opening, content[0].map, "figure"), *content, Token("figure_close", "", -1)]
