"""What is wrong with the content, and where."""

from typing import NamedTuple


class Place(NamedTuple):
    file: str  # relative to the project, with forward slashes
    line: int = 1
    column: int = 1
    via: tuple["Place", ...] = ()  # in an included file: the lines that include it, from the lesson's own on

    @property
    def lesson(self) -> str:
        """The file that is being read, of which this one may be a part."""
        return self.via[0].file if self.via else self.file


class Problem(NamedTuple):
    place: Place
    message: str
    hint: str = ""


class UsageError(Exception):
    """A fault in how mlesite was called, as opposed to a problem in the content. It says what to do instead."""
