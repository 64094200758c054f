"""The text that the Markdown parser sees: the lesson with a placeholder for each formula."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlesite.markdown.pieces import Piece, Respelling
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


def mask(source: Source, start: int, pieces: Sequence[Piece], first: int) -> Masked:
    """The source from `start` on. The placeholders count from `first`."""
    texts, starts = [], [start]
    for index, piece in enumerate([*pieces, None], first):
        prose = source.text[start : piece.start if piece else None]
        starts += [start + newline.end() for newline in re.finditer("\n", prose)]
        texts.append(prose)
        if piece:
            texts.append(piece.markdown.replace("\n", " ") if isinstance(piece, Respelling) else placeholder(index))
            start = piece.end
    return Masked("".join(texts), (*starts, len(source.text)))
