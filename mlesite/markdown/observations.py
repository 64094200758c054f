"""Numbers and data as an author types them in an explorer block."""

import re
from fractions import Fraction

from mlesite.values.likelihood import Kind

MAX_OBSERVATIONS = 2000

_NUMBER = re.compile(r"[+-]?(?:\d{1,30}/0*[1-9]\d{0,30}|(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?)")
_COUNT = r"(\d{1,3}(?:[, ]\d{3}){1,3}|\d{1,9})"
_OUTCOMES = {"1": 1, "0": 0, "H": 1, "T": 0}


def read_number(text: str) -> Fraction:
    plain = text.replace("−", "-")
    if not _NUMBER.fullmatch(plain):
        raise ValueError(f'"{text}" is not a number')
    return Fraction(plain)


def read_observations(text: str, kind: Kind) -> tuple[Fraction, ...]:
    """Raises ValueError with a message that names the bad entry."""
    entries = re.findall(r"[^\s,;]+", text)
    if kind == "binary":
        return _binary(text, "".join(entries))
    _limit(len(entries))
    # "1,5 2,5" and "1,200 950" have commas inside their numbers, and would be read as other data.
    if (inner := re.search(r"[\d.]*\d,\d[\d.]*", text)) and re.search(r"\d,?[\s;]+\S", text):
        raise ValueError(f'"{inner[0]}" could be one number or two')
    data = tuple(map(read_number, entries))
    for entry, value in zip(entries, data, strict=True):
        if kind == "count" and (value < 0 or value.denominator != 1):
            raise ValueError(f'"{entry}" is not a count')
    return data


def _binary(text: str, outcomes: str) -> tuple[Fraction, ...]:
    if summary := re.fullmatch(rf"{_COUNT}\s+(?:out\s+)?of\s+{_COUNT}", text):
        ones, total = (int(re.sub("[, ]", "", group)) for group in summary.groups())
        _limit(total)
        if ones > total:
            raise ValueError(f"there cannot be {ones:,} successes in {total:,} trials")
        values = (Fraction(0), Fraction(1))
        return tuple(values[index * ones % total < ones] for index in range(total))  # spread evenly
    _limit(len(outcomes))
    for outcome in outcomes:
        if outcome.upper() not in _OUTCOMES:
            raise ValueError(f'"{outcome}" is not 1, 0, H or T')
    return tuple(Fraction(_OUTCOMES[outcome.upper()]) for outcome in outcomes)


def _limit(count: int) -> None:
    if count > MAX_OBSERVATIONS:
        raise ValueError(f"these are {count:,} observations, and the limit is {MAX_OBSERVATIONS:,}")
