"""The ways in which a side of a claim can fail to have a usable value."""

from mlesite.notation.tree import Node

WHOLE = "to be a whole number"


class Undecided(Exception):
    """The checker has no sound method for this. It says nothing about truth."""

    hint = "Break it into smaller steps, add a given, or mark it {.unchecked}."


class Undefined(Undecided):
    """A part of the formula was not shown to be defined wherever the givens allow."""

    def __init__(self, part: Node, subject: Node, need: str) -> None:
        super().__init__(need)
        self.part, self.subject, self.need = part, subject, need  # k/θ needs θ "≠ 0"


class NoMaximiser(Undecided):
    """In some case that was not ruled out, an argmax has no value."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason)
        self.hint = remedy
