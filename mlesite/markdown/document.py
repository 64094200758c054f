"""Markdown to tokens, with the maths set aside."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore, inline, text_join
from markdown_it.token import Token

from mlesite.markdown.comments import NOTHING
from mlesite.markdown.elements import element_at, first_line
from mlesite.markdown.hidden_blocks import without_hidden
from mlesite.markdown.pieces import PLACEHOLDER, Masked, MathSpan, Piece, Respelling, mask, outline, placeholder
from mlesite.markdown.spans import KNITTED, MACRO, find_pieces
from mlesite.markdown.syntax.inline import with_texts_in_place
from mlesite.markdown.syntax.opening import paired
from mlesite.markdown.syntax.parser import PARSER
from mlesite.markdown.yaml_values import Metadata, under
from mlesite.values.problems import Place, Problem
from mlesite.values.source import Source

_MOST_ROUNDS = 5
_LINE_BLOCK = re.compile(r"\| [^|\n]+(?:\n\|(?: [^|\n]*)?)+")  # Pandoc's, for verse and addresses
_GRID = re.compile(r"(?m)^\+(?:[-=:]{2,}\+)+\n\|")
_COLUMNS = re.compile(r"[ \t]*-{2,}(?: +-{2,})+[ \t]*")
_AS_A_TABLE = "write a table with | between its cells, or put it between two lines of ```"


class Document(NamedTuple):
    source: Source
    masked: Masked
    pieces: list[Piece]
    placeholders: int  # how many there are, with those of the front matter
    tokens: list[Token]  # in the order of the source, footnotes included
    env: dict[str, Any]  # the parser's table of links and footnotes
    hidden: list[tuple[int, int]]  # the stretches of the source that are left out
    notes: list[Problem]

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

    def is_prose(self, offset: int) -> bool:
        """Not in the front matter, a formula, a comment or anything hidden."""
        stretches = [(0, self.masked.offset(0)), *self.hidden, *((it.start, it.end) for it in self.pieces)]
        return not any(start <= offset < end for start, end in stretches)

    def code_around(self, offset: int) -> Token | None:
        """The code block that holds the offset, unless that is where its opening fence's line starts."""
        for token in filter(_is_code, self.tokens):
            start, end = _extent(token, self.masked)
            if start + (token.type == "fence") <= offset < end:
                return token
        return None

    def explorer_fence(self) -> Token | None:
        """The first, if there are several."""
        return next((it for it in self.tokens if it.type == "fence" and it.info.strip() == "explorer"), None)

    def note_at(self, mark: Token) -> list[Token]:
        """The tokens of a footnote written in place, as ^[…]. Any other stands among the blocks, so it has none."""
        return [] if "label" in mark.meta else self.env["footnotes"]["list"][mark.meta["id"]]["tokens"]


def notes_in_place(env: dict[str, Any]) -> Iterator[list[Token]]:
    """The tokens of each footnote written as ^[…], which the parser keeps out of the document's."""
    return (note["tokens"] for note in env.get("footnotes", {}).get("list", {}).values() if "tokens" in note)


def parse(
    source: Source, start: int, first: int, problems: list[Problem], metadata: Metadata | None = None
) -> Document:
    """From `start` on. Placeholders count from `first`. Without `metadata`, only comments are hidden."""
    document = _parse_blocks(source, start, first, metadata, problems)

    def complain(token: Token, message: str, hint: str) -> None:
        problems.append(source.problem(document.masked.offset(first_line(token)), message, hint))

    tokens = with_texts_in_place(paired(list(_shown(document, first)), complain), complain)
    for loss in _losses(tokens, document.masked.text):
        complain(*loss)
    if "footnotes" in document.env:  # those in hidden blocks are gone
        labels = (token.meta["label"] for token in tokens if token.type == "footnote_reference_open")
        document.env["footnotes"]["refs"] = {f":{label}": -1 for label in labels}
    state = StateCore(document.masked.text, PARSER, document.env, tokens)
    inline(state)
    for mark in dict.fromkeys(document.env.get("undefined_notes", ())):
        hint = f"write a paragraph that starts with {mark}: outside any hidden text, or write \\{mark}"
        problems.append(source.problem(source.text.find(mark, start), f"there is no footnote {mark}", hint))
    for token in chain.from_iterable(notes_in_place(document.env)):  # text_join misses these
        if token.type == "text_special":
            token.type = "text"
    if document.env["is_knitted"] or {"smartquotes", "replacements"} & {*under(metadata or {}, "myst-extensions")}:
        _as_pandoc_prints(state.tokens)
    text_join(state)
    return document._replace(tokens=state.tokens)


def _parse_blocks(
    source: Source, start: int, first: int, metadata: Metadata | None, problems: list[Problem]
) -> Document:
    """The blocks say where maths can be, but the rows of a display can pass for a list or a heading, and so shift
    what counts as code below them. So the two are found in turn until they agree.
    """
    masked = mask(source, start, [], first)
    is_knitted = bool(KNITTED.search(source.file))
    tokens, env = _blocks(masked, metadata, is_knitted)
    shape = outline(source.text, tokens, masked.offset)
    for _ in range(_MOST_ROUNDS):
        pieces, faults, notes = find_pieces(source, shape, start, metadata)
        masked = mask(source, start, pieces, first)
        tokens, env = _blocks(masked, metadata, is_knitted)
        earlier, shape = shape, outline(source.text, tokens, masked.offset, keeping=shape)
        if shape.verbatim == earlier.verbatim:
            break
    problems += faults
    hidden = {(it.start, it.end): it.omits for it in pieces if isinstance(it, Respelling) and it.omits}
    hidden |= {_extent(token, masked): token.content for token in tokens if token.type == "omitted"}
    notes += [source.problem(at, f"left out {what}") for (at, _), what in hidden.items()]
    unrun = (_extent(token, masked)[0] for token in tokens if is_knitted and token.meta.get("lacks_output"))
    notes += [source.problem(at, "cells are not run, so whatever they print or draw is missing") for at in unrun]
    for again in env.get("duplicate_refs", ()):
        if again["href"] != env["references"][again["label"]]["href"]:
            notes.append(source.problem(masked.offset(again["map"][0]), "left out a second address for one link"))
    return Document(source, masked, pieces, first + len(pieces), tokens, env, list(hidden), notes)


def _blocks(masked: Masked, metadata: Metadata | None, is_knitted: bool) -> tuple[list[Token], dict[str, Any]]:
    tokens: list[Token] = []
    env: dict[str, Any] = {"is_knitted": is_knitted}
    PARSER.block.parse(masked.text, PARSER, env, tokens)
    return tokens if metadata is None else without_hidden(tokens, metadata), env


def _extent(token: Token, masked: Masked) -> tuple[int, int]:
    first, end = token.map or (0, 0)
    return masked.offset(first), masked.offset(end)


def _shown(document: Document, first: int) -> Iterator[Token]:
    """Without what stands for hidden text, but for a paragraph of any macros that it defines."""
    for token in document.tokens:
        if token.meta.get("keeps_macros"):
            start, end = _extent(token, document.masked)
            inside = (it for it in enumerate(document.pieces, first) if start <= it[1].start < end)
            if macros := [placeholder(at) for at, it in inside if isinstance(it, MathSpan) and MACRO.fullmatch(it.tex)]:
                yield Token("paragraph_open", "p", 1, map=token.map)
                yield Token("inline", "", 0, map=token.map, content="".join(macros), children=[])
                yield Token("paragraph_close", "p", -1)
        elif token.type != "omitted":
            if token.type in ("html_block", "inline"):
                token.content = token.content.replace(NOTHING, "")
            if token.type == "inline" and _LINE_BLOCK.fullmatch(token.content):
                token.content = "<br>\n".join(line[2:] for line in token.content.split("\n"))
            if token.type != "html_block" or token.content.strip():
                yield token


def _as_pandoc_prints(tokens: list[Token]) -> None:
    """Its dashes, and no sign of bookdown's for a part."""
    for word in (word for token in tokens for word in token.children or () if word.type == "text"):
        if "://" not in word.content:
            word.content = word.content.replace("---", "—").replace("--", "–")
        word.content = re.sub(r"^\((?:PART|APPENDIX)\*?\) ", "", word.content)


def _is_code(token: Token) -> bool:
    is_literal = token.type == "html_block" and re.search(r"(?i)<(?:pre|script|style|textarea)\b", token.content)
    return token.type in ("fence", "code_block") or bool(is_literal)


def _is_unclosed_code(token: Token) -> bool:
    if token.type != "fence" or token.meta or not token.map:  # a directive has meta, and makes its own complaint
        return False
    first, end = token.map
    return token.content.count("\n") == end - first - 1


def _losses(tokens: Sequence[Token], text: str) -> Iterator[tuple[Token, str, str]]:
    """Each block that Markdown would drop or garble without a word, with a message and a hint.

    `tokens` are those of the masked `text`, whose inline content is not yet parsed.
    """
    lines, notes, columns = text.split("\n"), set(), 0
    for index, token in enumerate(tokens):
        line = first_line(token)
        if _is_unclosed_code(token):
            yield token, "this code block is never closed", f"end it with {token.markup} on a line of its own"
        elif token.type == "footnote_reference_open":
            if (label := token.meta["label"]) in notes:
                yield token, f"the footnote [^{label}] is defined twice", "rename one of the two, and its mark"
            notes.add(label)
        elif token.type == "tr_open":
            cells = escapedSplit(lines[line].lstrip(" \t>").removeprefix("|"))
            if tokens[index - 1].type == "thead_open":
                columns = sum(it.type == "th_open" for it in element_at(tokens, index))
            elif (surplus := "".join(cells[columns:]).strip()) and not PLACEHOLDER.search(surplus):  # or it is known
                yield token, "this row has more cells than the table's header", r"add a column, or write \| for a bar"
        elif token.type == "inline" and _GRID.search(token.content):
            yield token, "the lines of this grid table do not meet", "put each | and + under a + of the line above"
        elif token.type == "hr" and _COLUMNS.fullmatch(lines[line]) and re.search(r"\S  +\S", lines[line + 1]):
            yield token, "a table whose columns are marked by dashes is not read", _AS_A_TABLE
