"""The parser's flat list of tokens, taken as elements or as plain text."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.pieces import PLACEHOLDER
from mlesite.values.lesson import Formula

TABLE_FRAME = '<div class="table-scroll" tabindex="0" role="group" aria-label="Table">'  # in which a wide one scrolls
_ACCENTED = r'<mover accent="true">(<mi>.</mi>)<mo[^>]*>(.)</mo></mover>'
_COMBINING = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303", "˜": "\u0303"}
_TWO_DIMENSIONAL = r"<(?!/|(?:math|mrow|mi|mn|mo|mtext|mspace)\b)"


def siblings(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost element."""
    start = 0
    while element := element_at(tokens, start):
        yield element
        start += len(element)


def element_at(tokens: Sequence[Token], start: int) -> list[Token]:
    """The tokens from `start` up to the one that closes it. Empty if nothing does."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += tokens[index].nesting
        if depth == 0:
            return list(tokens[start : index + 1])
    return []


def first_line(block: Token) -> int:
    """In the masked text."""
    return block.map[0] if block.map else 0


def raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


class Reference(NamedTuple):
    """What a reference to a label prints."""

    html: str
    text: str


def text_of(tokens: Iterable[Token]) -> str:
    """The words of inline tokens, placeholders included."""
    words = (
        " " if token.type.endswith("break") else token.content if token.type in ("text", "code_inline") else ""
        for token in tokens
    )
    return " ".join("".join(words).split())


def spell_out(text: str, printed: Mapping[int, Formula | Reference]) -> str:
    """Put text in place of each placeholder."""
    return PLACEHOLDER.sub(lambda found: _as_text(printed.get(int(found[1]))), text)


def _as_text(part: Formula | Reference | None) -> str:
    if not isinstance(part, Formula):
        return part.text if part else ""
    flat = re.sub(_ACCENTED, lambda found: found[1] + _COMBINING.get(found[2], found[2]), part.mathml)
    # Flattened, a fraction or a power would say something other than what was checked.
    if re.search(_TWO_DIMENSIONAL, flat):
        return " ".join(part.tex.split())
    return html.unescape(re.sub("<[^>]*>", "", flat)).replace("\u2061", " ")
