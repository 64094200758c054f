"""Pictures and tables that become figures by a label or a caption, with no block written round them."""

import re
from itertools import chain, groupby

from markdown_it.token import Token

from mlesite.markdown.attributes import take_trailing
from mlesite.markdown.elements import element_at, siblings
from mlesite.markdown.grid_tables import CLOSING, OPENING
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
    """A picture with a #fig- label, on a line of its own. It parts its paragraph. Its description is its caption."""
    if tokens[start].type != "paragraph_open" or "#fig" not in tokens[start + 1].content:
        return None
    opening, text, closing = tokens[start : start + 3]
    result: list[Token] = []
    for is_picture, lines in groupby(_lines(text.children or []), key=lambda line: bool(_labelled(line))):
        for line in lines if is_picture else [list(chain.from_iterable(lines))]:
            paragraph = [opening.copy(), text.copy(children=line), closing.copy()]
            result += _captioned(paragraph) if is_picture else paragraph
    return result, start + 3


def _lines(children: list[Token]) -> list[list[Token]]:
    """Each ends with its break. One inside emphasis or a link does not count."""
    lines: list[list[Token]] = [[]]
    for element in siblings(children):
        lines[-1] += element
        if element[0].type == "softbreak":
            lines.append([])
    return lines


def _labelled(line: list[Token]) -> Token | None:
    shown = [child for child in line if child.type != "softbreak" and (child.type != "text" or child.content.strip())]
    if [child.type for child in shown] not in (["image"], ["link_open", "image", "link_close"]):
        return None
    return next((it for it in shown if "attributes" in it.meta and re.match("fig[-:]", it.meta["attributes"].id)), None)


def _captioned(paragraph: list[Token]) -> list[Token]:
    line = paragraph[1].children or []
    image, labelled = next(child for child in line if child.type == "image"), _labelled(line)
    assert labelled
    attributes = labelled.meta["attributes"]
    labelled.meta["attributes"] = attributes._replace(ids=())
    figure = _figure(Opening(("figure",), image.content, attributes.id, numbered=True), paragraph)
    figure[1].children = list(image.children or [])
    return figure


def _table(tokens: list[Token], start: int) -> tuple[list[Token], int] | None:
    """A table with a paragraph just after or before it that starts with `:` or `Table:`."""
    comes_first = _is_caption(tokens, start)
    table = start + 3 if comes_first else start
    end = _table_end(tokens, table) if table < len(tokens) else 0
    if not end or (not comes_first and not _is_caption(tokens, end)):
        return None
    caption = tokens[start + 1 if comes_first else end + 1]
    words = caption.children or []
    words[0].content = TABLE_CAPTION.sub("", words[0].content + "…", count=1)[:-1]  # a formula may come next
    if not comes_first:
        end += 3
    label = take_trailing(caption).id
    if leading := re.match(r"\(#(tab:[\w-]+)\) *", words[0].content):  # as bookdown has it
        label, words[0].content = leading[1], words[0].content[leading.end() :]
    return _figure(Opening(("table",), id=label, numbered=bool(label)), tokens[start:end]), end


def _table_end(tokens: list[Token], start: int) -> int:
    """The index after the table that starts here, or 0 if none does."""
    if tokens[start].type == "table_open":
        return start + len(element_at(tokens, start))
    if tokens[start].type == "html_block" and tokens[start].content.lstrip().startswith(OPENING):
        depth = 0
        for index, token in enumerate(tokens[start:], start + 1):
            if token.type == "html_block":
                depth += (OPENING in token.content) - (CLOSING in token.content)
            if depth == 0:
                return index
    return 0


def _is_caption(tokens: list[Token], start: int) -> bool:
    is_paragraph = start < len(tokens) and tokens[start].type == "paragraph_open"
    return is_paragraph and bool(TABLE_CAPTION.match(tokens[start + 1].content))


def _figure(opening: Opening, content: list[Token]) -> list[Token]:
    """Unlike a block that is written out, it does not bound a given."""
    return [*opening_tokens(opening, content[0].map, "figure"), *content, Token("figure_close", "", -1)]
