"""Keeps the results of pure functions in a cache, so that a rebuild need not even import what they use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TypeVar, TypeVarTuple

from mlesite.cache.store import Cache, digest

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_CACHE: ContextVar[Cache | None] = ContextVar("cache", default=None)


@contextmanager
def remembering(cache: Cache) -> Iterator[None]:
    """Inside the block, remembered functions use this cache."""
    token = _CACHE.set(cache)
    try:
        yield
    finally:
        _CACHE.reset(token)


def remembered(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """For a pure function of frozen values."""
    name = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def recall(*arguments: *Arguments) -> Result:
        if (cache := _CACHE.get()) is None:
            return function(*arguments)
        # Most are asked about a formula, which is quicker to look up than to digest.
        is_text = all(type(it) in (str, bool) for it in arguments)
        if (key := (name, arguments if is_text else digest(arguments))) not in cache:
            cache[key] = function(*arguments)
        result: Result = cache[key]
        return result

    return recall
