"""What the reader of a block is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.markdown.formulas import Formulas
from mlesite.markdown.typesetter import Typesetter
from mlesite.values.lesson import Fragment, Part
from mlesite.values.problems import Place
from mlesite.values.source import Source

ReadFile = Callable[[str, Place], Source]  # by its path inside content/, for a lesson that names it at a place


class Page(NamedTuple):
    name: str  # such as index.html
    document: Document
    formulas: Formulas
    typesetter: Typesetter
    verify: bool
    read_file: ReadFile
    parts: Mapping[int, Part]  # those read so far
    fragment: Callable[[Sequence[Token]], Fragment]

    def place(self, token: Token) -> Place:
        return self.document.source.place(self.document.offset(token))


# From a block's tokens to what stands in their place: finished HTML, parts, and lists of tokens that are still to read.
Reader = Callable[[list[Token], Page], Iterable[Part | list[Token]]]
