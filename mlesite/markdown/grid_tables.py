"""Pandoc's grid tables. A cell holds any blocks, so each is written out on lines of its own, inside HTML."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from mlesite.markdown.document import Document
from mlesite.markdown.elements import TABLE_FRAME
from mlesite.values.source import Line

GRID = re.compile(r"(?m)^(?P<margin>[ \t>]*)\+(?:[-=:]{2,}\+)+[ \t]*(?:\n(?P=margin)[+|].*)+")
OPENING = TABLE_FRAME + '<table class="grid">'
CLOSING = "</table></div>"

_RULE = re.compile(r"\+[-=:+]+\+")
_ALIGNMENTS = {(True, True): "center", (False, True): "right"}  # by the colons at the two ends of a rule

_Row = list[str]  # what is printed in each column of a terminal


class _CellBorder(NamedTuple):
    """The lines round a cell."""

    top: int
    left: int
    bottom: int
    right: int


def grid_tables(document: Document) -> Iterator[tuple[int, int, list[Line]]]:
    """The extent of each that is shown, and the lines to stand there. One whose lines do not meet is left as it is."""
    for found in GRID.finditer(document.source.text):
        margin, start = found["margin"], found.end("margin")
        if not document.is_prose(start) or document.code_around(start):
            continue
        lines = document.source.lines(*found.span())
        grid = [_columns(line.text[len(margin) :].rstrip()) for line in lines]
        grid = [_fitted(row, len(grid[0])) for row in grid]
        if boxes := _boxes(grid):
            html = _html(boxes, grid, [line.part(len(margin)) for line in lines])
            yield *found.span(), [line.indented(margin) for line in html]


def _columns(text: str) -> _Row:
    row: _Row = []
    for sign in text:
        if combining(sign) and row:
            row[-1] += sign
        else:
            row += [sign, ""] if east_asian_width(sign) in "WF" else [sign]
    return row


def _fitted(row: _Row, width: int) -> _Row:
    """As for Pandoc, the bar that ends a row need not be in line."""
    if row[-1] != "|" or len(row) < 3:
        return row
    inside = row[:-1] + [""] * (width - len(row))
    return [*inside[: width - 2], "".join(inside[width - 2 :]), "|"]


def _boxes(grid: Sequence[_Row]) -> list[_CellBorder]:
    """In reading order. Empty unless they fill the grid."""
    height, width = len(grid) - 1, len(grid[0]) - 1
    if any(len(row) != width + 1 for row in grid):
        return []
    boxes, filled = [], [0] * width  # down to which line, in each column
    while (top := min(filled)) < height:
        box = _box_at(grid, top, left := filled.index(top))
        if not box or set(filled[left : box.right]) != {top}:
            return []
        spans_columns = "+" in grid[top][left + 1 : box.right]
        if spans_columns and any(" | " in "".join(row[left + 1 : box.right]) for row in grid[top : box.bottom]):
            return []  # more likely a bar that is out of line
        filled[left : box.right] = [box.bottom] * (box.right - left)
        boxes.append(box)
    return boxes


def _box_at(grid: Sequence[_Row], top: int, left: int) -> _CellBorder | None:
    for right in (at for at in range(left + 2, len(grid[top])) if grid[top][at] == "+"):
        for bottom in range(top + 1, len(grid)):
            if not {grid[bottom][left], grid[bottom][right]} <= {"|", "+"}:
                break
            if _RULE.fullmatch("".join(grid[bottom][left : right + 1])):
                return _CellBorder(top, left, bottom, right)
    return None


def _html(boxes: Sequence[_CellBorder], grid: Sequence[_Row], lines: Sequence[Line]) -> Iterator[Line]:
    """The rows above the first rule of = are the header. That rule, or else the top one, aligns the columns."""
    tops, lefts = {box.top for box in boxes}, {box.left for box in boxes}
    header = next((at for at in range(1, len(grid) - 1) if re.fullmatch("[+=:]+", "".join(grid[at]))), 0)
    yield from (Line(text, lines[0].origin) for text in ("", OPENING))
    for top, row in groupby(boxes, key=lambda box: box.top):
        place, tag = lines[top].origin, "th" if top < header else "td"
        if tag == "th" and not any(it.text.strip("| ") for it in lines[1:header]):
            continue  # an empty header only carries the alignments
        yield Line("<tr>", place)
        for box in row:
            rows, columns = tops & {*range(box.top, box.bottom)}, lefts & {*range(box.left, box.right)}
            spans = "".join(f' {key}span="{len(it)}"' for key, it in (("row", rows), ("col", columns)) if len(it) > 1)
            side = _ALIGNMENTS.get((grid[header][box.left + 1] == ":", grid[header][box.right - 1] == ":"))
            style = f' style="text-align:{side}"' if side else ""
            yield from (Line(text, place) for text in (f"<{tag}{spans}{style}>", ""))
            yield from _content(box, grid, lines)
            yield from (Line(text, place) for text in ("", f"</{tag}>"))
        yield Line("</tr>", place)
    yield from (Line(text, lines[-1].origin) for text in (CLOSING, ""))


def _content(box: _CellBorder, grid: Sequence[_Row], lines: Sequence[Line]) -> list[Line]:
    """Without the spaces that all of its lines start with."""
    inside = [
        lines[at].part(len("".join(grid[at][: box.left + 1])), len("".join(grid[at][: box.right])))
        for at in range(box.top + 1, box.bottom)
    ]
    indent = min((len(it.text) - len(it.text.lstrip()) for it in inside if it.text.strip()), default=0)
    return [line.part(indent, len(line.text.rstrip())) for line in inside]
