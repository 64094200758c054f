"""Markdown to tokens, with the maths set aside."""

from itertools import chain
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore, inline, text_join
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from mlesite.markdown.blocks import fence_rule, pair_fences
from mlesite.markdown.masking import Masked, mask
from mlesite.markdown.outline import outline
from mlesite.markdown.spans import Span, find_spans
from mlesite.values.problems import Problem
from mlesite.values.source import Source


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Keep an address as it was typed, so that it can be found in the source."""
        return url


PARSER = _Parser("commonmark", {"inline_definitions": True, "maxNesting": 100, "xhtmlOut": False})
PARSER.enable(["table", "strikethrough"]).use(footnote_plugin, move_to_end=False)
PARSER.block.ruler.before("table", "block_fence", fence_rule, {"alt": ["paragraph", "reference", "blockquote", "list"]})


class Document(NamedTuple):
    source: Source
    masked: Masked
    spans: list[Span]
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
        spans, found = find_spans(source, shape, start, len(source.text))
        masked = mask(source, start, spans, first)
        tokens, env = _blocks(masked)
        earlier, shape = shape, outline(source.text, tokens, masked.offset, keeping=shape)
        if shape.verbatim == earlier.verbatim:
            break
    problems += found

    def complain(token: Token, message: str, hint: str) -> None:
        problems.append(source.problem(masked.offset(token.map[0] if token.map else 0), message, hint))

    state = StateCore(masked.text, PARSER, env, pair_fences(tokens, complain))
    for token in state.tokens:
        if token.type == "fence" and token.map and token.content.count("\n") == token.map[1] - token.map[0] - 1:
            complain(token, "this code block is never closed", f"end it with {token.markup} on a line of its own")
    inline(state)
    in_place = [note["tokens"] for note in env.get("footnotes", {}).get("list", {}).values() if "tokens" in note]
    for token in chain.from_iterable(in_place):  # the next step misses footnotes written as ^[…]
        token.type = "text" if token.type == "text_special" else token.type
    text_join(state)
    return Document(source, masked, spans, first + len(spans), state.tokens, env)


def _blocks(masked: Masked) -> tuple[list[Token], dict[str, Any]]:
    tokens: list[Token] = []
    env: dict[str, Any] = {}
    PARSER.block.parse(masked.text, PARSER, env, tokens)
    return tokens, env
