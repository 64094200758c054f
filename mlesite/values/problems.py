"""What is wrong with the content, and where."""

from typing import NamedTuple


class Place(NamedTuple):
    file: str  # relative to the project, with forward slashes
    line: int = 1
    column: int = 1


class Problem(NamedTuple):
    place: Place
    message: str
    hint: str = ""


class UsageError(Exception):
    """A fault in how mlesite was called, as opposed to a problem in the content. It says what to do instead."""
