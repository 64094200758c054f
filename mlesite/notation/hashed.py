"""Trees are the keys of most of the checker's caches, so each works its hash out only once."""

from dataclasses import fields
from typing import Any


def _hash_once(self: Any) -> int:
    if "_hash" not in self.__dict__:
        self.__dict__["_hash"] = hash(
            (type(self), *(getattr(self, each.name) for each in fields(self) if each.compare))
        )
    return int(self.__dict__["_hash"])


class Hashed:
    """A base for frozen dataclasses."""

    def __init_subclass__(cls) -> None:
        cls.__hash__ = _hash_once  # type: ignore[method-assign]  # a dataclass keeps a hash that it finds
