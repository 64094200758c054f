"""The stretches of a lesson that are set aside, and the text with placeholders that the Markdown parser sees."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlesite.values.claims import Mark
from mlesite.values.source import Source


class Marking(NamedTuple):
    """What the braces after a formula say."""

    mark: Mark = "claim"
    label: str = ""
    variable: str = ""  # LaTeX: the unknown of an equation, or the variable of a ∝
    partly: bool = False
    broken: bool = False  # what the author meant is not known, so the formula is not checked


class MathSpan(NamedTuple):
    """A formula, from its opening delimiter to the end of its mark."""

    start: int
    end: int
    tex: str
    offset: int  # of `tex`
    display: bool = False
    marking: Marking = Marking()

    @staticmethod
    def of_setting(tex: str, offset: int) -> "MathSpan":
        """One that is the value of a key, and so takes up none of the Markdown."""
        return MathSpan(offset, offset, tex, offset)


TARGET = "target:"  # starts the id of a MyST target that has the name of an equation, as MyST allows


class Mention(NamedTuple):
    """A reference to a label."""

    start: int
    end: int
    label: str  # one that starts with ./ is the path of a lesson
    wording: str = "{name}"  # may hold {name} and {number}; empty if it only opens a link round the author's words
    prefers: str = ""  # the start of a label that it takes first, if there is one


class Respelling(NamedTuple):
    """Another tool's markup, and the Markdown for it."""

    start: int
    end: int
    markdown: str
    omits: str = ""  # what it leaves out, if the build is to say so


Piece = MathSpan | Mention | Respelling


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
