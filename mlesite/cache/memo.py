"""Keeps the results of pure functions in a cache, so that a rebuild need not even import what they use."""

import dataclasses
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from mlesite.cache.store import Cache, digest

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_CACHE: ContextVar[Cache | None] = ContextVar("cache", default=None)
_SCALARS = (str, int, type(None))
_BUILDERS: dict[str, Callable[[list[Any]], Any]] = {
    "tuple": tuple,
    "frozenset": frozenset,
    "Fraction": lambda parts: Fraction(*parts),
}


@contextmanager
def remembering(cache: Cache) -> Iterator[None]:
    """Inside the block, remembered functions use this cache. It is saved even if the block is interrupted."""
    token = _CACHE.set(cache)
    try:
        yield
    finally:
        _CACHE.reset(token)
        cache.save()


def remembered(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """For a pure function from frozen values to a frozen value."""

    @wraps(function)
    def recall(*arguments: *Arguments) -> Result:
        if (cache := _CACHE.get()) is None:
            return function(*arguments)
        if (key := digest(function.__module__, function.__name__, arguments)) not in cache:
            cache[key] = flatten(function(*arguments))
        result: Result = rebuild(cache[key])
        return result

    return recall


def flatten(value: object) -> list[Any]:
    """A frozen value as JSON: a table of its parts, each listed once and after the parts that it holds."""
    table: list[Any] = []
    rows: dict[int, int] = {}
    alive = []  # an id is only unique while its object lives

    def row(part: Any) -> int:
        if (index := rows.get(id(part))) is None:
            table.append(part if isinstance(part, _SCALARS) else composite(part))
            index = rows[id(part)] = len(table) - 1
            alive.append(part)
        return index

    def composite(part: Any) -> list[Any]:
        kind = type(part)
        if kind.__name__ in _BUILDERS:
            return [kind.__name__, *map(row, part.as_integer_ratio() if kind is Fraction else part)]
        values = part if isinstance(part, tuple) else [getattr(part, name) for name in kind.__dataclass_fields__]
        return [f"{kind.__module__}:{kind.__name__}", *map(row, values)]

    row(value)
    return table


def rebuild(table: list[Any]) -> Any:
    parts: list[Any] = []
    for entry in table:
        parts.append(_built(entry[0], [parts[index] for index in entry[1:]]) if isinstance(entry, list) else entry)
    return parts[-1]


def _built(name: str, parts: list[Any]) -> Any:
    if name in _BUILDERS:
        return _BUILDERS[name](parts)
    module, _, attribute = name.partition(":")
    kind: Any = getattr(sys.modules[module], attribute)
    # Unlike a pickle, a cache file must not be able to call whatever it likes.
    is_record = isinstance(kind, type) and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple))
    if not (is_record and kind.__module__.startswith("mlesite.")):
        raise TypeError(f"{name} is not one of mlesite's records")
    return kind(*parts)
