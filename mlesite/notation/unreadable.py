"""How the reading of a formula fails."""


class Unreadable(Exception):
    """The notation has no one meaning that the checker knows."""

    def __init__(self, message: str, hint: str = "", relation: int | None = None) -> None:
        super().__init__(message)
        self.hint = hint or "If the checker need not read this, mark the formula {.partly} or {.unchecked}."
        self.relation = relation


class Spoiled(Unreadable):
    """The fault lies in a given or a definition that this formula needs, and is reported there."""
