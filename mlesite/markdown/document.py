"""Markdown to tokens, with the maths set aside."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from markdown_it.rules_core import StateCore, inline, text_join
from markdown_it.token import Token

from mlesite.markdown.elements import first_line
from mlesite.markdown.masking import Masked, mask
from mlesite.markdown.outline import outline
from mlesite.markdown.pieces import Piece
from mlesite.markdown.spans import find_pieces
from mlesite.markdown.syntax.pairing import paired
from mlesite.markdown.syntax.parser import PARSER
from mlesite.values.problems import Place, Problem
from mlesite.values.source import Source


class Document(NamedTuple):
    source: Source
    masked: Masked
    pieces: list[Piece]
    placeholders: int  # how many there are, with those of the front matter
    tokens: list[Token]  # in the order of the source, footnotes included
    env: dict[str, Any]  # the parser's table of links and footnotes

    def offset(self, token: Token) -> int:
        """Where a block starts in the source, after any indentation."""
        start = self.masked.offset(first_line(token))
        line = self.source.text[start : start + 200]
        return start + len(line) - len(line.lstrip(" \t"))

    def place(self, token: Token) -> Place:
        return self.source.place(self.offset(token))

    def problem(self, token: Token, message: str, hint: str) -> Problem:
        return Problem(self.place(token), message, hint)

    def inside(self, fence: Token) -> tuple[int, int]:
        """Where the lines between a pair of code fences start and end in the source."""
        first = first_line(fence) + 1
        return self.masked.offset(first), self.masked.offset(first + fence.content.count("\n"))

    def explorer_fence(self) -> Token | None:
        """The first, if there are several."""
        return next((it for it in self.tokens if it.type == "fence" and it.info.strip() == "explorer"), None)

    def note_at(self, mark: Token) -> list[Token]:
        """The tokens of a footnote written in place, as ^[…]. Any other stands among the blocks, so it has none."""
        return [] if "label" in mark.meta else self.env["footnotes"]["list"][mark.meta["id"]]["tokens"]


def notes_in_place(env: dict[str, Any]) -> Iterator[list[Token]]:
    """The tokens of each footnote written as ^[…], which the parser keeps out of the document's."""
    return (note["tokens"] for note in env.get("footnotes", {}).get("list", {}).values() if "tokens" in note)


def parse(source: Source, start: int, first: int, problems: list[Problem]) -> Document:
    """Parse the source from `start` on. Placeholders count from `first`."""
    document = _parse_blocks(source, start, first, problems)

    def complain(token: Token, message: str, hint: str) -> None:
        problems.append(source.problem(document.masked.offset(first_line(token)), message, hint))

    state = StateCore(document.masked.text, PARSER, document.env, paired(document.tokens, complain))
    for fence in filter(_is_unclosed_code, state.tokens):
        complain(fence, "this code block is never closed", f"end it with {fence.markup} on a line of its own")
    inline(state)
    for token in chain.from_iterable(notes_in_place(document.env)):  # text_join misses these
        if token.type == "text_special":
            token.type = "text"
    text_join(state)
    return document._replace(tokens=state.tokens)


def _parse_blocks(source: Source, start: int, first: int, problems: list[Problem]) -> Document:
    """The blocks say where maths can be, but the rows of a display can pass for a list or a heading, and so shift
    what counts as code below them. So the two are found in turn until they agree.
    """
    masked = mask(source, start, [], first)
    tokens, env = _blocks(masked)
    shape = outline(source.text, tokens, masked.offset)
    for _ in range(3):
        pieces, faults = find_pieces(source, shape, start)
        masked = mask(source, start, pieces, first)
        tokens, env = _blocks(masked)
        earlier, shape = shape, outline(source.text, tokens, masked.offset, keeping=shape)
        if shape.verbatim == earlier.verbatim:
            break
    problems += faults
    return Document(source, masked, pieces, first + len(pieces), tokens, env)


def _blocks(masked: Masked) -> tuple[list[Token], dict[str, Any]]:
    tokens: list[Token] = []
    env: dict[str, Any] = {}
    PARSER.block.parse(masked.text, PARSER, env, tokens)
    return tokens, env


def _is_unclosed_code(token: Token) -> bool:
    if token.type != "fence" or token.meta or not token.map:  # a directive has meta, and makes its own complaint
        return False
    first, end = token.map
    return token.content.count("\n") == end - first - 1
