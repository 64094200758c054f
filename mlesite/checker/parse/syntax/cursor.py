"""A place in a row, from which each kind of notation reads its own marks."""

from abc import ABC, abstractmethod

from msgspec.structs import replace

from mlesite.checker.parse.functions import WORDS
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import label
from mlesite.checker.parse.tree import Chain, Node
from mlesite.checker.parse.unreadable import Unreadable


class Cursor(ABC):
    def __init__(self, row: Row, vocabulary: Vocabulary) -> None:
        self.row, self.vocabulary, self.position = row, vocabulary, 0

    @abstractmethod
    def read(self, row: Row) -> Node:
        """Another row, whole."""

    @abstractmethod
    def read_links(self, row: Row) -> Chain:
        """Another row that states conditions."""

    @abstractmethod
    def terms(self) -> list[Node]: ...

    @abstractmethod
    def signed_term(self) -> Node: ...

    @abstractmethod
    def term(self) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    def peek(self, ahead: int = 0) -> Atom:
        index = self.position + ahead
        return self.row[index] if 0 <= index < len(self.row) else END

    def take(self) -> Atom:
        self.position += 1
        return self.peek(-1)

    def accept(self, *signs: str) -> str:
        return self.take().text if self.peek().is_sign(*signs) else ""

    def at_factor(self) -> bool:
        atom = self.peek()
        return atom.kind not in ("end", "sign") or (atom.kind == "sign" and atom.text in "∑∏∫∂∞")

    def at_named_operator(self, ahead: int = 0) -> bool:
        return self.peek(ahead).text in WORDS | {"∑", "∏", "∫"}

    def variable(self, row: Row) -> str:
        """The one letter that a sum, an integral, a derivative or an argmax runs over."""
        is_letter = len(row) == 1 and row[0].kind == "letter" and row[0] == replace(row[0], sup=())
        is_constant = is_letter and (label(row[0]) == "e" or (label(row[0]) == "π" and not self.vocabulary.pi_varies))
        if not is_letter or is_constant:
            raise Unreadable("a plain letter must stand as the variable here")
        if self.vocabulary.indices(row[0]):
            raise Unreadable(f"{label(row[0])} is a member of a list, so it cannot be the variable here")
        return label(row[0])
