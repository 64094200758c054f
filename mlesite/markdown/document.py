"""Markdown to tokens, with the maths set aside."""

from itertools import chain
from typing import Any, NamedTuple

from markdown_it.rules_core import StateCore, inline, text_join
from markdown_it.token import Token

from mlesite.markdown.masking import Masked, mask
from mlesite.markdown.outline import outline
from mlesite.markdown.pieces import Piece
from mlesite.markdown.spans import find_pieces
from mlesite.markdown.syntax.pairing import paired
from mlesite.markdown.syntax.parser import PARSER
from mlesite.values.problems import Problem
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
        start = self.masked.offset(token.map[0] if token.map else 0)
        line = self.source.text[start : start + 200]
        return start + len(line) - len(line.lstrip(" \t"))

    def inside(self, fence: Token) -> tuple[int, int]:
        """Where the lines between a pair of code fences start and end in the source."""
        first = fence.map[0] + 1 if fence.map else 0
        return self.masked.offset(first), self.masked.offset(first + fence.content.count("\n"))


def parse(source: Source, start: int, first: int, problems: list[Problem]) -> Document:
    """Parse the source from `start` on. Placeholders count from `first`."""
    masked = mask(source, start, [], first)
    tokens, env = _blocks(masked)
    shape = outline(source.text, tokens, masked.offset)
    # The rows of a display can pass for a list or a heading, and so shift what counts as code below them.
    for _ in range(3):
        pieces, found = find_pieces(source, shape, start, len(source.text))
        masked = mask(source, start, pieces, first)
        tokens, env = _blocks(masked)
        earlier, shape = shape, outline(source.text, tokens, masked.offset, keeping=shape)
        if shape.verbatim == earlier.verbatim:
            break
    problems += found

    def complain(token: Token, message: str, hint: str) -> None:
        problems.append(source.problem(masked.offset(token.map[0] if token.map else 0), message, hint))

    state = StateCore(masked.text, PARSER, env, paired(tokens, complain))
    for token in state.tokens:
        is_fence = token.type == "fence" and not token.meta  # a directive's rule makes its own complaint
        if is_fence and token.map and token.content.count("\n") == token.map[1] - token.map[0] - 1:
            complain(token, "this code block is never closed", f"end it with {token.markup} on a line of its own")
    inline(state)
    in_place = [note["tokens"] for note in env.get("footnotes", {}).get("list", {}).values() if "tokens" in note]
    for token in chain.from_iterable(in_place):  # the next step misses footnotes written as ^[…]
        token.type = "text" if token.type == "text_special" else token.type
    text_join(state)
    return Document(source, masked, pieces, first + len(pieces), state.tokens, env)


def _blocks(masked: Masked) -> tuple[list[Token], dict[str, Any]]:
    tokens: list[Token] = []
    env: dict[str, Any] = {}
    PARSER.block.parse(masked.text, PARSER, env, tokens)
    return tokens, env
