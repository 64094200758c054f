"""Markdown and maths as plain text, for titles, ids and attributes."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.pieces import PLACEHOLDER
from mlesite.values.lesson import Formula

_ACCENTED = r'<mover accent="true">(<mi>.</mi>)<mo[^>]*>(.)</mo></mover>'
_COMBINING = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303", "˜": "\u0303"}
_TWO_DIMENSIONAL = r"<(?!/|(?:math|mrow|mi|mn|mo|mtext|mspace)\b)"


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
    return PLACEHOLDER.sub(lambda found: _plain(printed.get(int(found[1]))), text)


def _plain(part: Formula | Reference | None) -> str:
    if not isinstance(part, Formula):
        return part.text if part else ""
    flat = re.sub(_ACCENTED, lambda found: found[1] + _COMBINING.get(found[2], found[2]), part.mathml)
    # Flattened, a fraction or a power would say something other than what was checked.
    if re.search(_TWO_DIMENSIONAL, flat):
        return " ".join(part.tex.split())
    return html.unescape(re.sub("<[^>]*>", "", flat)).replace("\u2061", " ")
