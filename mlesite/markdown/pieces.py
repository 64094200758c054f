"""The stretches of a lesson that are set aside, where they can be, and the masked text that the parser then sees."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.values.claims import Mark
from mlesite.values.source import Source

TARGET = "target:"  # starts the id of a MyST target that has the name of an equation, as MyST allows
# Unicode sets these aside for a program's own use, and Markdown has no entity for them.
RESERVED = re.compile("[\ufdd0-\ufdd3]")
PLACEHOLDER = re.compile("\ufdd0([0-9]+)\ufdd1")
_LINK_DEFINITION = re.compile(r"[^\[]*\[[^\]]*\]:\s*(?:(?:#|<>)\s.*|\S*)", re.DOTALL)  # [//]: # (a comment) is whole
_CAPTION = re.compile(
    r"""(?:(?:fig|tbl)[.-]cap|caption)\s*
        (?:[:=]\s*"(?P<double>(?:\\.|[^"\\])*)" | =\s*'(?P<single>(?:\\.|[^'\\])*)' | :(?P<yaml>.*))""",
    re.VERBOSE | re.DOTALL,
)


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


class Verbatim(NamedTuple):
    """A stretch of the source that is not prose."""

    start: int
    end: int
    math_fence: str = ""  # the backticks, if it is a fenced formula
    keeps_macros: bool = False


class Outline(NamedTuple):
    """What a parse of the blocks alone tells about where maths can be."""

    verbatim: tuple[Verbatim, ...]
    block_ends: tuple[int, ...]  # of paragraphs, headings, table rows and raw HTML
    strings: tuple[tuple[int, int], ...] = ()  # the captions of cells in which a backslash is written twice

    def block_start(self, offset: int) -> int:
        return self.block_ends[index - 1] if (index := bisect_right(self.block_ends, offset)) else 0

    def block_end(self, offset: int) -> int:
        return self.block_ends[bisect_right(self.block_ends, offset)]


def outline(
    text: str, tokens: Iterable[Token], offset: Callable[[int], int], keeping: Outline | None = None
) -> Outline:
    """`offset` tells where in `text` a line of the tokens starts.

    Fenced formulas are gone from a masked text, so they are carried over from the outline in `keeping`.
    """
    verbatim = [stretch for stretch in keeping.verbatim if stretch.math_fence] if keeping else []
    ends, strings = {len(text) + 1}, []
    for token in tokens:
        if not token.map:
            continue
        start, end = offset(token.map[0]), offset(token.map[1])
        if token.type in ("fence", "code_block", "omitted"):
            is_math = token.type == "fence" and re.match(r"\s*(math|\{math\})(?![\w-])", token.info)
            lines = token.meta.get("caption")  # of a code cell, which is prose
            if lines and (caption := _CAPTION.search(text, offset(lines[0]), offset(lines[1]))):
                inside = caption.span(caption.lastgroup or 0)
                verbatim.append(Verbatim(start, inside[0]))
                strings += [inside] * (caption.lastgroup != "yaml")
                start = inside[1]
            verbatim.append(Verbatim(start, end, token.markup if is_math else "", bool(token.meta.get("keeps_macros"))))
        elif token.type == "unprinted":
            verbatim.append(Verbatim(start, end))
        elif token.type == "definition" and (address := _LINK_DEFINITION.match(text, start, end)):
            verbatim.append(Verbatim(start, address.end()))
        elif token.type in ("inline", "html_block", "block_fence", "enclosure_open", "fault"):
            ends.update((start, end))
    return Outline(tuple(sorted(verbatim)), tuple(sorted(ends)), tuple(strings))
