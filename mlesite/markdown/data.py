"""The key `data`, of the front matter or of a plot: lists that are typed out, or columns of a file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple
from urllib.parse import quote

from markdown_it.token import Token

from mlesite.markdown.addresses import destination
from mlesite.markdown.csv_columns import DecimalMark, NoSuchColumn, read_columns
from mlesite.markdown.document import Document
from mlesite.markdown.elements import first_line
from mlesite.markdown.traits import lone_letter
from mlesite.markdown.typesetter import Typesetter
from mlesite.markdown.yaml_values import YamlValue, load
from mlesite.values.data import Column, DataSet
from mlesite.values.source import ReadFile, noting

_OF_A_FILE = ("file", "decimal", "missing")
_MARKS: dict[str, DecimalMark] = {"point": "point", "comma": "comma"}
_LETTER = re.compile(r"\$?([^\W\d]|\\[A-Za-z]+)(\^\{\(i\)\}|_i)?\$?")
_EXAMPLE = "write data: {x: 3 5 7}, or data: {file: heights.csv, x: height}"


class PlotData(NamedTuple):
    sets: tuple[DataSet, ...]
    has_caption: bool


class PageData(NamedTuple):
    sets: tuple[DataSet, ...] = ()  # of the front matter
    plots: Mapping[int, PlotData] = {}  # by the first line of each plot that has its own
    is_broken: bool = False  # those of the front matter cannot be read
    by_key: Mapping[str, Column] = {}  # their lists, as the front matter spells them


class DataReader(NamedTuple):
    page: str
    typesetter: Typesetter
    read_file: ReadFile

    def page_data(self, front: YamlValue | None, document: Document) -> PageData:
        """Notes each problem among the typesetter's. A plot whose data cannot be read is left out."""
        sets: tuple[DataSet, ...] = ()
        with noting(self.typesetter.problems):
            sets = self._sets(front) if front else ()
        plots = {}
        for fence, value, has_caption in _plots_with_data(document):
            with noting(self.typesetter.problems):
                plots[first_line(fence)] = PlotData(self._sets(value), has_caption)
        keys = (key for entry in (front.entries() if front and sets else ()) for key in _lists_in(entry))
        columns = (column for each in sets for column in each.columns)
        by_key = {key.text().strip("$"): column for key, column in zip(keys, columns, strict=True)}
        return PageData(sets, plots, bool(front and not sets), by_key)

    def _sets(self, value: YamlValue) -> tuple[DataSet, ...]:
        sets: list[DataSet] = []
        for entry in value.entries():
            new = self._set(entry)
            for other in filter(new.clashes_with, sets):
                if shared := new.lists & other.letters:
                    raise entry.error(f"{min(shared)} already names other data", "choose another letter")
                raise entry.error(f"{new.size} is already the length of other data", "add a line such as size: m")
            sets.append(new)
        return tuple(sets)

    def _set(self, table: YamlValue) -> DataSet:
        keys = table.table()
        named = [(key, keys[key.text()]) for key in _lists_in(table)]
        if not named:
            raise table.error("these data name no list", _EXAMPLE)
        size = self._letter(keys["size"], is_a_list=False) if "size" in keys else "n"
        letters = [self._letter(key, is_a_list=True) for key, _ in named]
        for place, (key, _) in enumerate(named):
            if letters[place] in (size, *letters[:place]):
                hint = "choose another letter, or name the length with a line such as size: m"
                raise key.error(f"{letters[place]} already names another list, or the length of this one", hint)
        values = [value for _, value in named]
        if "file" in keys:
            file, lists = self._from_a_file(keys, values)
        elif stray := [key for key in _OF_A_FILE if key in keys]:
            raise keys[stray[0]].error(f"{stray[0]} says how to read a file, and these data name none", _EXAMPLE)
        else:
            file, lists = "", _typed_out(values)
        numerals = (" ".join(map(str, numbers)) for numbers in lists)
        return DataSet(tuple(map(Column, letters, numerals)), size, file)

    def _letter(self, value: YamlValue, is_a_list: bool) -> str:
        if letter := lone_letter(self.typesetter.typeset(value.formula()), is_a_list):
            return letter
        raise value.error(f'"{value.text()}" is not one letter', _EXAMPLE)

    def _from_a_file(
        self, keys: dict[str, YamlValue], values: list[YamlValue]
    ) -> tuple[str, Sequence[Sequence[Fraction]]]:
        named = keys["file"]
        leads = destination(self.page, quote(named.text())) if named.text() else None
        if not leads or "://" in named.text():
            raise named.error("this must name a file of the project", "put the file beside the lesson")
        file = self.read_file(leads.path, named.source.place(named.offset))
        mark, skips = _MARKS.get(_choice(keys, "decimal", tuple(_MARKS))), bool(_choice(keys, "missing", ("skip",)))
        try:
            return leads.path, read_columns(file, [value.words() for value in values], mark, skips)
        except NoSuchColumn as error:
            value = next(value for value in values if value.words() == error.heading)
            found = ", ".join(f'"{heading[:30]}"' for heading in error.headings[:12])
            hint = f"its columns seem to be headed {found}" if found else "the file is empty"
            raise value.error(f'{file.file} has no column headed "{error.heading}"', hint) from None


def names_data(value: YamlValue) -> bool:
    """In the front matter, a `data` that names no letter is meant for another tool."""
    keys = (key for entry in value.entries() if entry.is_table for key in entry.names())
    return any(key.is_text and _LETTER.fullmatch(key.node.text) for key in keys)


def _lists_in(table: YamlValue) -> list[YamlValue]:
    return [key for key in table.names() if key.text() not in (*_OF_A_FILE, "size")]


def _typed_out(values: list[YamlValue]) -> list[Sequence[Fraction]]:
    lists: list[Sequence[Fraction]] = []
    for value in values:
        hint = "write numbers with spaces between them, or name the file that has this column with file:"
        lists.append(value.observations("real", hint))
        if not lists[-1]:
            raise value.error("this list is empty", hint)
        if len(lists[-1]) != len(lists[0]):
            raise value.error("the lists differ in length", "give each one number for every observation")
    return lists


def _choice(keys: dict[str, YamlValue], key: str, choices: tuple[str, ...]) -> str:
    if key in keys and keys[key].text() not in choices:
        raise keys[key].error(f'{key} cannot be "{keys[key].text()}"', f"write {' or '.join(choices)}")
    return keys[key].text() if key in keys else ""


def _plots_with_data(document: Document) -> Iterator[tuple[Token, YamlValue, bool]]:
    """Each with the value of its `data`, and whether it stands in a figure."""
    around: list[Token] = []
    for token in document.tokens:
        if token.nesting > 0:
            around.append(token)
        elif token.nesting < 0:
            around.pop()
        elif token.type == "fence" and re.match(r"\W*plot\b", token.info) and "data" in token.content:
            keys = {}
            with noting([]):  # the plot's reader reports it
                if settings := load("the plot", document.source, *document.inside(token)):
                    keys = settings.table(only=("data",))
            box = around[-1].meta.get("box") if around else None
            if "data" in keys:
                yield token, keys["data"], bool(box and box.names[0] == "figure")
