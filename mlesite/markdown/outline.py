"""What a first, block-only parse tells about where maths can be."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from markdown_it.token import Token

_LINK_DEFINITION = re.compile(r"[^\[]*\[[^\]]*\]:\s*\S*")


class Verbatim(NamedTuple):
    """A stretch of the source that is not prose."""

    start: int
    end: int
    math_fence: str = ""  # the backticks, if it is a fenced formula


class Outline(NamedTuple):
    verbatim: tuple[Verbatim, ...]
    block_ends: tuple[int, ...]  # of paragraphs, headings, table rows and raw HTML

    def block_end(self, offset: int) -> int:
        return self.block_ends[bisect_right(self.block_ends, offset)]


def outline(
    text: str, tokens: Iterable[Token], offset: Callable[[int], int], keeping: Outline | None = None
) -> Outline:
    """`offset` tells where in `text` a line of the tokens starts.

    Fenced formulas are gone from a masked text, so they are carried over from the outline in `keeping`.
    """
    verbatim = [stretch for stretch in keeping.verbatim if stretch.math_fence] if keeping else []
    ends = {len(text) + 1}
    for token in tokens:
        if not token.map:
            continue
        start, end = offset(token.map[0]), offset(token.map[1])
        if token.type in ("fence", "code_block"):
            is_math = token.type == "fence" and re.match(r"\s*(math|\{math\})(?![\w-])", token.info)
            if caption := token.meta.get("caption_line"):  # of a code cell, which is prose
                verbatim.append(Verbatim(start, offset(caption)))
                start = offset(caption + 1)
            verbatim.append(Verbatim(start, end, token.markup if is_math else ""))
        elif token.type == "unprinted":
            verbatim.append(Verbatim(start, end))
        elif token.type == "definition" and (address := _LINK_DEFINITION.match(text, start, end)):
            verbatim.append(Verbatim(start, address.end()))
        elif token.type in ("inline", "html_block", "block_fence", "enclosure_open", "fault"):
            ends.update((start, end))
    return Outline(tuple(sorted(verbatim)), tuple(sorted(ends)))
