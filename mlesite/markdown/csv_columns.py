"""Columns of numbers from a CSV file, as a spreadsheet saves it. What has two readings is refused at its line."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple
from unicodedata import normalize

from mlesite.markdown.observations import read_number
from mlesite.values.data import MOST_ROWS
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError, Source

DecimalMark = Literal["point", "comma"]

_DELIMITERS = "\t;,"  # in this order, so that a lone column may have decimal commas
_MISSING = r"(?i)|n/?a|nan|null|none|#n/a|[-.?—]"
_SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|mean|average)\b.*")
_NUMERALS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(?a)[-+]?(?=\.?\d)([1-9]\d{0,2}([, '’]\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+| ?%)?"),
    "comma": re.compile(r"(?a)[-+]?(?=,?\d)([1-9]\d{0,2}([. '’]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+| ?%)?"),
}


class _Record(NamedTuple):
    line: int
    cells: list[str]


class _Cell(NamedTuple):
    line: int
    heading: str
    text: str


class NoSuchColumn(Exception):
    """The fault may lie in the lesson, so its caller reports it."""

    def __init__(self, heading: str, headings: list[str]) -> None:
        super().__init__(heading)
        self.heading, self.headings = heading, headings


def read_columns(
    file: Source, headings: Sequence[str], mark: DecimalMark | None = None, skips_missing: bool = False
) -> list[list[Fraction]]:
    """The numbers under each heading: [[3/2, 2]] for "a;b", "1,5;7" and "2;8", with the headings ["a"].

    The header is the first row that has all of the headings. Empty rows are left out, and with `skips_missing` so
    is each row that lacks one of these values.
    """
    delimiter, header, records = _table(file, headings)
    places = [_place_of(heading, header, file) for heading in headings]
    rows = []
    for record in records if any(header.cells[1:]) else _with_gaps(records):
        _refuse_a_stray_row(record, header, file)
        cells = [*record.cells, *[""] * len(header.cells)]
        row = [_Cell(record.line, heading, cells[at]) for heading, at in zip(headings, places, strict=True)]
        if not (missing := next((cell for cell in row if re.fullmatch(_MISSING, cell.text)), None)):
            rows.append(row)
        elif not skips_missing:
            hint = "fill it in, delete the row, or add missing: skip beside the file's name to leave such rows out"
            raise _error(file, record.line, f'this row has no value under "{missing.heading}"', hint)
        if len(rows) > MOST_ROWS:
            raise _error(file, record.line, f"the limit is {MOST_ROWS:,} rows of data", "use a sample of them")
    if not rows:
        raise _error(file, header.line, "there is no row of data under this header", "add some below it")
    mark = mark or _decimal_mark([cell for row in rows for cell in row], delimiter, file)
    return [[_number(cell, mark, file) for cell in column] for column in zip(*rows, strict=True)]


def _error(file: Source, line: int, message: str, hint: str) -> ContentError:
    return ContentError(Problem(Place(file.file, line), message, hint))


def _tidied(cell: str) -> str:
    return " ".join(normalize("NFC", cell).replace("−", "-").replace("\u200b", "").split())


def _records(file: Source, delimiter: str, strict: bool) -> Iterator[_Record]:
    """Those that are not empty, each with the line where it starts."""
    text = re.sub(r'" +(?=[,;\t]|$)', '"', file.text, flags=re.MULTILINE)
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            if any(tidied := list(map(_tidied, cells))):
                yield _Record(line, tidied)
            line = reader.line_num + 1
    except csv.Error:
        raise _error(file, line, "a quote in this row is not closed at the end of its cell", "close it") from None


def _table(file: Source, headings: Sequence[str]) -> tuple[str, _Record, Iterator[_Record]]:
    """The delimiter, the header, and the rows under it. Any title above the header is passed over."""
    wanted = {_tidied(heading).casefold() for heading in headings}
    seen: list[list[str]] = []
    for delimiter in _DELIMITERS:
        for record in _records(file, delimiter, strict=False):
            if wanted <= {cell.casefold() for cell in record.cells} and not _is_a_title(record, file):
                below = (each for each in _records(file, delimiter, strict=True) if each.line > record.line)
                return delimiter, record, below
            seen.append(record.cells)
            if record.line > 100:
                break
    nearest = max(seen, key=lambda cells: (len(wanted & set(map(str.casefold, cells))), len(cells)), default=[])
    raise NoSuchColumn(next(it for it in headings if _tidied(it).casefold() not in map(str.casefold, nearest)), nearest)


def _with_gaps(records: Iterator[_Record]) -> Iterator[_Record]:
    """In a lone column, an empty line between two numbers is how an empty cell is saved."""
    last = 0
    for record in records:
        if last and record.line > last + 1:
            yield _Record(last + 1, [])
        last = record.line
        yield record


def _is_a_title(record: _Record, file: Source) -> bool:
    """A row of one cell heads a lone column only if no row below it is parted by tabs or semicolons."""
    return len(record.cells) == 1 and bool(re.search(r"\d[\t;]|[\t;]\d", file.text))


def _place_of(heading: str, header: _Record, file: Source) -> int:
    exact = [at for at, cell in enumerate(header.cells) if cell == _tidied(heading)]
    places = exact or [at for at, cell in enumerate(header.cells) if cell.casefold() == _tidied(heading).casefold()]
    if len(places) > 1:
        raise _error(file, header.line, f'two columns are headed "{heading}"', "rename one of them")
    return places[0]


def _refuse_a_stray_row(record: _Record, header: _Record, file: Source) -> None:
    width = max(at for at, cell in enumerate(header.cells, 1) if cell)
    if any(record.cells[width:]):
        hint = "if a number has a comma in it, put quotes round it, or save the file with semicolons"
        raise _error(file, record.line, f"this row has more cells than the header's {width}", hint)
    if summary := next(filter(_SUMMARY.fullmatch, record.cells), None):
        message = f'"{summary}" marks a row that sums up the others, and is no observation'
        raise _error(file, record.line, message, "delete the row, or reword that cell")


def _decimal_mark(cells: list[_Cell], delimiter: str, file: Source) -> DecimalMark:
    """One holds for the whole file. The first number that has only one reading settles it."""
    marked = [cell for cell in cells if "." in cell.text or "," in cell.text]
    for cell in marked:
        if len(fitting := [mark for mark, numeral in _NUMERALS.items() if numeral.fullmatch(cell.text)]) == 1:
            return fitting[0]
    for cell in marked:
        if _NUMERALS["point"].fullmatch(cell.text) and ("," in cell.text or delimiter == ";"):
            hint = "add decimal: point or decimal: comma beside the file's name"
            raise _error(file, cell.line, f'the mark in "{cell.text}" could part decimals or thousands', hint)
    return "point"


def _number(cell: _Cell, mark: DecimalMark, file: Source) -> Fraction:
    message, hint = f'"{cell.text[:30]}" under "{cell.heading}" is not a number', "write it in digits, with no unit"
    if _NUMERALS[mark].fullmatch(cell.text):
        try:
            return read_number(re.sub("[, '’]" if mark == "point" else "[. '’]", "", cell.text).replace(",", "."))
        except ValueError:
            hint = "it has too many digits"
    elif any(numeral.fullmatch(cell.text) for numeral in _NUMERALS.values()):
        message, hint = f"{message} with a decimal {mark}", "use one decimal mark throughout the file"
    raise _error(file, cell.line, message, hint)
