"""The text that the Markdown parser sees: the lesson with a placeholder for each formula."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlesite.markdown.spans import Span
from mlesite.values.source import Source

# Unicode sets these aside for a program's own use, and Markdown has no entity for them.
RESERVED = re.compile("[\ufdd0-\ufdd3]")
PLACEHOLDER = re.compile("\ufdd0([0-9]+)\ufdd1")


def placeholder(index: int) -> str:
    return f"\ufdd0{index}\ufdd1"


class Masked(NamedTuple):
    text: str
    starts: tuple[int, ...]  # where in the source each of its lines starts

    def offset(self, line: int) -> int:
        return self.starts[min(line, len(self.starts) - 1)]


def mask(source: Source, start: int, spans: Sequence[Span], first: int) -> Masked:
    """The source from `start` on. The spans' placeholders count from `first`."""
    pieces, starts = [], [start]
    for index, span in enumerate([*spans, None], first):
        prose = source.text[start : span.start if span else None]
        starts += [start + newline.end() for newline in re.finditer("\n", prose)]
        pieces.append(prose)
        if span:
            pieces.append(placeholder(index))
            start = span.end
    return Masked("".join(pieces), (*starts, len(source.text)))
