"""Trees are the keys of most of the checker's caches, so none is walked again to be hashed or compared."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any


class _Content:
    """What a tree is compared by. Equal trees mostly share one."""

    __slots__ = ("hash", "values")

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values, self.hash = values, hash(values)


_shared = lru_cache(maxsize=32768)(_Content)


@cache
def _reader(kind: Any, only_compared: bool) -> Callable[[Any], tuple[Any, ...]]:
    """From a tree to its class and then its fields."""
    names = [each.name for each in fields(kind) if each.compare or not only_compared]
    return attrgetter("__class__", *names) if names else lambda _: (kind,)


def _content_of(tree: Any) -> _Content:
    tree.__dict__["_content"] = content = _shared(_reader(tree.__class__, True)(tree))
    return content


def _hash(self: Any) -> int:
    return (self._content or _content_of(self)).hash


def _equals(self: Any, other: Any) -> bool:
    if type(self) is not type(other):
        return False
    first, second = self._content or _content_of(self), other._content or _content_of(other)
    return first is second or (first.hash == second.hash and first.values == second.values)


class Hashed:
    """A base for frozen dataclasses, which keep the two methods that they find."""

    _content: _Content | None = None

    def __init_subclass__(cls) -> None:
        cls.__hash__, cls.__eq__ = _hash, _equals  # type: ignore[method-assign]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Only its fields are pickled, so that equal trees give equal bytes whatever each has cached."""
        kind: Any = type(self)
        values = _reader(kind, False)(self)
        return kind, values[1:]
