"""What is wrong with the content, and where."""

from collections.abc import Iterable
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


def closest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The known name that `name` is most likely a slip for: "alpha" for "alhpa". Empty if none is that alike."""
    from difflib import get_close_matches  # a sound build has no use for it

    return next(iter(get_close_matches(name, known, 1, cutoff)), "")
