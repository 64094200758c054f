"""Numbers and lists of observations as an author types them. One that has two readings is refused.

A reader's data are read by templates/scripts/explorer/data/, which can ask.
tests/cases/observations.toml has the cases of both.
"""

import re
from collections.abc import Callable
from fractions import Fraction

from mlesite.values.likelihood import MOST_OBSERVATIONS, Kind

_NUMBER = re.compile(r"(?a)([-+]?(?=\.?\d)\d{0,60}(?:\.\d{0,60})?(?:[eE][-+]?\d{1,3})?)(?:/(0{0,9}[1-9]\d{0,59})|(%))?")
_COUNT = r"(\d{1,3}(?:[, _]\d{3}){1,9}|\d{1,30})"
_SHARE = re.compile(
    rf"(?i){_COUNT} *(?:success(?:es)?|heads?)? *(?:(?:out *)?of|in|/) *{_COUNT} *(?:trials?|flips?|tosses)?"
)
_SUCCESS = re.compile(r"(?i)1(\.0*)?|h|heads?|true|yes|success")
_FAILURE = re.compile(r"(?i)0(\.0*)?|tails?|false|no|failure")
_RUN = re.compile(r"(?i)[01ht]+")
_MISTYPED_RUN = r"(?i)[ht]{3}|[ht]{2}.?[ht]*$"
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?")  # 1 200
_WITH_POINT = re.compile(r"[-+]?([1-9]\d{0,2}(,\d{3})+(\.\d*)?|[^,]*)")  # 1,234.5
_WITH_COMMA = re.compile(r"[-+]?([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?([eE][-+]?\d+|%)?")  # 1.234,5
_GROUPED = re.compile(r"(?<![\d.])[1-9](\d?([\u00a0\u2009\u202f]\d{3})+|\d{0,2}(['’]\d{3})+)(?!\d)")  # 1'200
_IN_PAIRS = r"(\d \d{3})([.,]\d+)?(,? \d \d{3}([.,]\d+)?)+"  # 1 200 1 350
_HEADING = re.compile(r"(?i)(?![lio][\d.]*$)([^\W\d]|#)")  # but not a slip such as l72


def read_number(text: str) -> Fraction:
    if not (parts := _NUMBER.fullmatch(text.replace("−", "-"))):
        raise ValueError(f'"{text}" is not a number')
    return Fraction(parts[1]) / (100 if parts[3] else int(parts[2] or 1))


def read_observations(text: str, kind: Kind) -> tuple[Fraction, ...]:
    """Raises ValueError with a message that names the bad entry."""
    if kind == "binary":
        return _outcomes(_tidied(text))
    entries = _entries_of(_tidied(text), kind)
    _limit(len(entries))
    data = tuple(map(read_number, entries))
    for entry, value in zip(entries, data, strict=True):
        if kind == "count" and (value < 0 or value.denominator != 1):
            raise ValueError(f'"{entry}" is not a count')
    return data


def read_addressed(text: str, kind: Kind) -> tuple[Fraction, ...]:
    """In an address, commas alone always part observations."""
    is_comma_list = kind != "binary" and not re.search(r"[\s;]", text)
    return read_observations(text.replace(",", ", ") if is_comma_list else text, kind)


def _outcomes(text: str) -> tuple[Fraction, ...]:
    values = (Fraction(0), Fraction(1))
    if share := _SHARE.fullmatch(re.sub(" +", " ", text.strip())):
        successes, trials = (int(re.sub(r"\D", "", count)) for count in share.groups())
        _limit(trials)
        if successes > trials:
            raise ValueError(f"there cannot be {successes:,} successes in {trials:,} trials")
        return tuple(values[index * successes % trials < successes] for index in range(trials))  # spread evenly
    words = [word for cell in _cells_of(text, _is_heading) for word in re.findall(r"[^ ,]+", cell)]
    for word in words:
        if not _is_outcome(word):
            raise ValueError(f'"{word[:30]}" is not 1, 0, H or T')
    outcomes = [outcome for word in words for outcome in (word if _RUN.fullmatch(word) else [word])]
    _limit(len(outcomes))
    return tuple(values[bool(_SUCCESS.fullmatch(outcome))] for outcome in outcomes)


def _is_outcome(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_RUN, _SUCCESS, _FAILURE))


def _is_heading(cell: str) -> bool:
    return (
        bool(_HEADING.match(cell)) and not re.match(_MISTYPED_RUN, cell) and not _is_outcome(re.split("[ ,]", cell)[0])
    )


def _limit(count: int) -> None:
    if count > MOST_OBSERVATIONS:
        raise ValueError(f"these are {count:,} observations, and the limit is {MOST_OBSERVATIONS:,}")


def _tidied(text: str) -> str:
    """With plain signs, and without the brackets and quotes of a list."""
    text = re.sub("[−–]", "-", text)
    text = _GROUPED.sub(lambda number: re.sub(r"\D", "_", number[0]), text)
    text = re.sub(r"^\s*c?[(\[{]([^()\[\]{}]*)[)\]}]\s*$", r"\1", text)
    return re.sub(r'["“”\u200b\ufeff]|[^\S\n\r\t]|\.(?=\s*$)', " ", text)


def _cells_of(text: str, is_heading: Callable[[str], object]) -> list[str]:
    """The cells between line breaks, tabs and semicolons, less any heading."""
    rows = [row for line in text.splitlines() if (row := re.findall(r"[^\t; ](?:[^\t;]*[^\t; ])?", line))]
    cells = [cell for row in rows for cell in row]
    is_table = sum(len(row) > 1 for row in rows) > 1
    has_heading = len(cells) > 1 and is_heading(cells[0])
    is_numbered = len(rows) > 2 and all(len(row) > 1 and row[0] == str(i) for i, row in enumerate(rows, 1))
    names_columns = has_heading and (is_table or (re.search(r"\S,\S", cells[0]) and "," in cells[1]))
    if is_numbered or names_columns:
        raise ValueError("these data have several columns: keep only the column of observations")
    return cells[1:] if has_heading else cells


def _entries_of(text: str, kind: Kind) -> list[str]:
    cells = _cells_of(text, _HEADING.match)
    words = [re.sub(r"(?<=\d)[ _](?=\d{3}(?!\d))", "", word) for word in _words(cells)]
    return _without_commas(words, len(cells) > 1, kind)


def _ambiguity(text: str) -> ValueError:
    return ValueError(f'"{text}" could be one number or several')


def _words(cells: list[str]) -> list[str]:
    """Split the cells at their spaces, unless those stand between thousands."""
    spaced = [cell for cell in cells if " " in cell]
    is_column = len(cells) > 1
    if is_column and spaced and all(map(_SPACED.fullmatch, spaced)):
        could_be_rows = all(re.match(r"\d{3} ", cell) for cell in spaced)
        if could_be_rows:
            raise _ambiguity(spaced[0])
        return cells
    for cell in spaced:
        if doubtful := re.fullmatch(_IN_PAIRS, cell) or re.search(r"(?<![\d.])(\d{1,3} 0\d\d)(?!\d)", cell):
            raise _ambiguity(doubtful[1])
        if is_column and re.fullmatch(r"\d+ \d+/\d+", cell):
            raise _ambiguity(cell)
    return [word for cell in cells for word in re.findall(r"[^ ,](?:[^ ]*[^ ,])?", cell)]


def _without_commas(words: list[str], is_column: bool, kind: Kind) -> list[str]:
    """Settle, for the whole list, whether a comma parts numbers, thousands or decimals."""
    doubtful = [word for word in words if re.search(r"\d,\d", word)]
    if not doubtful or any(_is_list(word, len(words) == 1) for word in doubtful):
        return [entry for word in words for entry in word.split(",") if entry]
    fits_point, fits_comma = (all(map(style.fullmatch, words)) for style in (_WITH_POINT, _WITH_COMMA))
    has_point = any("." in word for word in doubtful)
    if len(words) > 1 and (is_column or has_point):
        if fits_point and (not fits_comma or kind == "count"):
            return [word.replace(",", "") for word in words]
        if fits_comma and not fits_point:
            return [word.replace(".", "").replace(",", ".") for word in words]
    raise _ambiguity(doubtful[0])


def _is_list(word: str, alone: bool) -> bool:
    """Whether the commas in it can only part numbers."""
    if not alone:
        return word.count(",") > 1 and not _WITH_POINT.fullmatch(word)
    if re.search(r",0\d", word):
        return False
    return not _WITH_POINT.fullmatch(word) or bool(re.match(r"(\d{3}|\d\d,\d+),", word))
