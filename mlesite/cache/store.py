"""Results that are kept between builds, each under a digest of what it was computed from."""

import contextlib
import hashlib
import pickle
from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache, wraps
from itertools import accumulate, pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, TypeVarTuple

from mlesite.cache.seal import read_sealed, write_sealed
from mlesite.disk.bounds import real, write_afresh
from mlesite.values.claims import PageSource
from mlesite.values.lesson import Observations

FOLDER = ".mlesite-cache"
ARCHIVED = "archive"  # the cache of the offline copy, which only `build` opens

_Pickle = bytes | memoryview
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


def digest(*values: object) -> str:
    """Of plain values, which hold no set."""
    summed = hashlib.sha256()
    pickler = pickle.Pickler(SimpleNamespace(write=summed.update))
    pickler.fast = True  # with no memo, equal values give equal bytes, whichever of their parts are one object
    pickler.dispatch_table = {PageSource: _page_in_short, Observations: _as_ratios}
    pickler.dump(values)
    return summed.hexdigest()[:32]


@lru_cache(maxsize=16)
def _page_in_short(page: PageSource) -> tuple[Any, ...]:
    """Each figure's job holds all of its page's premises."""
    return PageSource, (digest(*page),)


def _as_ratios(data: Observations) -> tuple[Any, ...]:
    return Observations, tuple(map(Fraction.as_integer_ratio, data))


class Cache:
    """One sealed file, whose pickles are therefore our own. With no `path`, nothing is read or kept.

    Results are shared, so nothing may change one. Saving drops those that were not used since the last time, but for
    the most recent that fit in `spare_bytes`.
    """

    def __init__(self, path: Path | None, spare_bytes: int = 0) -> None:
        self._path, self._spare_bytes = path, spare_bytes
        content = read_sealed(path) if path else None
        self._pickles = _unpacked(content) if content else {}
        self._loaded: dict[Hashable, Any] = {}  # before the last save
        self._used: dict[Hashable, Any] = {}  # since then; a new one has no pickle yet
        self.changed = False

    def __contains__(self, key: Hashable) -> bool:
        return key in self._pickles or key in self._used

    def __getitem__(self, key: Hashable) -> Any:
        if key not in self._used:
            self._used[key] = self._loaded[key] if key in self._loaded else pickle.loads(self._pickles[key])
        return self._used[key]

    def get(self, key: Hashable) -> Any:
        return self[key] if key in self else None  # noqa: SIM401

    def __setitem__(self, key: Hashable, result: Any) -> None:
        self._pickles.pop(key, None)
        self._used[key], self.changed = result, True

    def save(self) -> None:
        used, self._used = self._used, {}
        if not self.changed:
            self._loaded |= used
            return
        kept = {key: self._pickles.get(key) or pickle.dumps(result) for key, result in used.items()}
        self._pickles = kept | dict(self._spare(used))
        self._loaded, self.changed = used, False
        if self._path:
            write_sealed(self._path, _packed(self._pickles))

    def _spare(self, used: Container[Hashable]) -> Iterator[tuple[Hashable, _Pickle]]:
        room = self._spare_bytes
        for key, result in self._pickles.items():
            if key not in used and len(result) <= room:
                room -= len(result)
                yield key, result


def _packed(pickles: dict[Hashable, _Pickle]) -> bytes:
    """A table of sizes, and then the pickles, so that reading need not copy those that are never used."""
    return b"".join([pickle.dumps({key: len(it) for key, it in pickles.items()}), *pickles.values()])


def _unpacked(content: bytes) -> dict[Hashable, _Pickle]:
    sizes, view = pickle.loads(content), memoryview(content)
    edges = accumulate(sizes.values(), initial=len(content) - sum(sizes.values()))
    return {key: view[start:end] for key, (start, end) in zip(sizes, pairwise(edges), strict=True)}


class CacheFolder:
    """A project's caches, saved when a build's block ends or is interrupted. With no `root`, none is read or kept.

    They stay in memory for the next block.
    """

    def __init__(self, root: Path | None) -> None:
        self._path = root / FOLDER if root and real(root / FOLDER) == root / FOLDER else None
        self._caches: dict[str, Cache] = {}
        self._opened: set[str] = set()  # in this block

    def open(self, name: str, spare_bytes: int = 0) -> Cache:
        if name not in self._caches:
            self._caches[name] = Cache(self._path / name if self._path else None, spare_bytes)
        self._opened.add(name)
        return self._caches[name]

    def __enter__(self) -> "CacheFolder":
        self._opened = set()
        return self

    def __exit__(self, interruption: object, *_: object) -> None:
        has_changed = any(cache.changed for cache in self._caches.values())
        if self._path and real(self._path) != self._path:  # it has become a link
            return
        if self._path and has_changed:
            with contextlib.suppress(OSError):  # a project that cannot be written to is only slower
                self._path.mkdir(exist_ok=True)
                write_afresh(self._path / ".gitignore", b"*\n")
                if not interruption:
                    self._drop_unopened(self._path)
        for cache in self._caches.values():
            with contextlib.suppress(OSError):
                cache.save()

    def _drop_unopened(self, folder: Path) -> None:
        """Those of lessons that are gone."""
        self._caches = {name: self._caches[name] for name in self._opened}
        for path in folder.iterdir():
            if path.name not in (".gitignore", ARCHIVED) and path.name not in self._opened:
                path.unlink()


_CACHE: ContextVar[Cache | None] = ContextVar("cache", default=None)  # that of remembered functions


@contextmanager
def remembering(cache: Cache) -> Iterator[None]:
    """Inside the block, remembered functions use this cache."""
    token = _CACHE.set(cache)
    try:
        yield
    finally:
        _CACHE.reset(token)


def remembered(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Keeps the results of a pure function of frozen values, so that a rebuild need not even import what it uses."""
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
