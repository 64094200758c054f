"""What passes to and from the process that runs listings."""

from typing import TypedDict

Cell = tuple[str | None, str]  # a listing's file, if it has one, and its code


class Ran(TypedDict):
    text: str
    plots: list[list[str]]  # each a PNG in base 64, and its description
