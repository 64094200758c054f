"""What is wrong with the content, and where."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Place:
    file: str  # relative to the project, with forward slashes
    line: int = 1
    column: int = 1


@dataclass(frozen=True, order=True)
class Problem:
    place: Place
    message: str
    hint: str = ""
