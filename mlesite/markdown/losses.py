"""What Markdown would drop or garble without a word."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from mlesite.markdown.elements import first_line, siblings
from mlesite.markdown.pieces import PLACEHOLDER

_GRID = re.compile(r"(?m)^\+(?:[-=:]{2,}\+)+\n\|")
_COLUMNS = re.compile(r"[ \t]*-{2,}(?: +-{2,})+[ \t]*")
_AS_A_TABLE = "write a table with | between its cells, or put it between two lines of ```"

Loss = tuple[int, str, str]  # a line of the masked text, a message and a hint


def losses(tokens: Sequence[Token], text: str) -> Iterator[Loss]:
    """`tokens` are those of the masked `text`, whose inline content is not yet parsed."""
    lines, notes, columns = text.split("\n"), set(), 0
    for index, token in enumerate(tokens):
        line = first_line(token)
        if token.type == "footnote_reference_open":
            if (label := token.meta["label"]) in notes:
                yield line, f"the footnote [^{label}] is defined twice", "rename one of the two, and its mark"
            notes.add(label)
        elif token.type == "tr_open":
            cells = escapedSplit(lines[line].lstrip(" \t>").removeprefix("|"))
            if tokens[index - 1].type == "thead_open":
                columns = sum(it.type == "th_open" for it in next(siblings(tokens[index:])))
            elif (surplus := "".join(cells[columns:]).strip()) and not PLACEHOLDER.search(surplus):  # or it is known
                yield line, "this row has more cells than the table's header", r"add a column, or write \| for a bar"
        elif token.type == "inline" and _GRID.search(token.content):
            yield line, "the lines of this grid table do not meet", "put each | and + under a + of the line above"
        elif token.type == "hr" and _COLUMNS.fullmatch(lines[line]) and re.search(r"\S  +\S", lines[line + 1]):
            yield line, "a table whose columns are marked by dashes is not read", _AS_A_TABLE
