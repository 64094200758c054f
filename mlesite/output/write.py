"""Brings the output folder up to date, touching only what mlesite itself put there."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from pathlib import Path, PurePath, PurePosixPath
from unicodedata import normalize

from mlesite.disk.bounds import is_in_bounds, is_plain_file, real
from mlesite.disk.lock import holding
from mlesite.values.problems import UsageError

MANIFEST = ".mlesite-files"

_HARMLESS = {"CNAME", ".nojekyll", ".git", ".gitkeep", ".gitignore", ".DS_Store", "Thumbs.db", "desktop.ini"}
_STAGING = ".mlesite-staging-"
_ENDINGS = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


class _Transaction:
    """Each change is a renaming, and what it displaces waits in `staging` in case it must come back."""

    def __init__(self, folder: Path, staging: Path, undo: contextlib.ExitStack) -> None:
        self._folder, self._undo = folder, undo
        self._spare_paths = (staging / str(number) for number in count())

    def write(self, name: str, content: bytes) -> None:
        path, draft, backup = self._folder / name, next(self._spare_paths), next(self._spare_paths)
        with _blaming(path):
            draft.write_bytes(content)
            if is_plain_file(path):  # copied, so that a server never finds it missing
                shutil.copy2(path, backup)
                draft.replace(path)
                self._undo.callback(backup.replace, path)
            else:
                if os.path.lexists(path):
                    self._move(path, backup)
                self._move(draft, path)

    def remove(self, name: str) -> None:
        """A file or a link, if there is one, and the folders that this leaves empty."""
        path = self._folder / name
        if is_plain_file(path) or os.path.islink(path):  # noqa: PTH114 - Path.is_symlink raises on odd names
            with _blaming(path):
                self._move(path, next(self._spare_paths))

    def respell(self, old: str, new: str) -> None:
        """By way of a third name, since a system may see nothing to do between two that differ only in case."""
        between = self._folder / f"{new}-{os.urandom(4).hex()}"  # not in staging, which is swept after a forced kill
        with _blaming(self._folder / old):
            self._move(self._folder / old, between)
            self._move(between, self._folder / new)

    def _move(self, source: Path, target: Path) -> None:
        self._move_for_good(source, target)
        self._undo.callback(self._move_for_good, target, source)

    def _move_for_good(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
        if not source.parent.name.startswith(_STAGING):
            with contextlib.suppress(OSError):  # up to the first folder that is not empty
                for parent in source.relative_to(self._folder).parents[:-1]:
                    (self._folder / parent).rmdir()


def default_folder(project: Path) -> Path:
    """A link that came with the project must not choose where mlesite writes."""
    out = project / "site"
    if not is_in_bounds(out, real(project)):
        raise UsageError(
            f"{out} is a link to a hidden folder or out of the project; to write there, name it with --out"
        )
    return out


def check_folder(out: Path, root: Path) -> None:
    """Refuse an output folder in which writing could do harm."""
    if out.is_symlink() and not out.exists():
        raise UsageError(f"{out} is a link that leads nowhere; remove it, or choose another with --out")
    sources = (real(root / name) for name in ("content", "templates"))
    if root.is_relative_to(real(out)) or any(map(real(out).is_relative_to, sources)):
        raise UsageError(f"the site cannot go in {out}, among the project's sources; choose another with --out")
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file; choose a folder with --out")
    names = sorted(path.name for path in out.iterdir()) if out.is_dir() else []
    others = [name for name in names if name not in _HARMLESS and not name.startswith(_STAGING)]
    if others and not is_plain_file(out / MANIFEST):
        raise UsageError(f"{out} holds {others[0]} and was not made by mlesite; empty it, or choose another with --out")


def write_site(files: Mapping[str, bytes], out: Path) -> None:
    """If any file cannot be written, the old site stays."""
    out.mkdir(parents=True, exist_ok=True)
    out = out.resolve()
    with holding(out):
        for leftover in out.glob(f"{_STAGING}*"):  # of a build that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        _update(files, out)


def _update(files: Mapping[str, bytes], out: Path) -> None:
    # On Windows and macOS, names that differ only in case lead to one file, which keeps the spelling that it has.
    is_reachable = cache(lambda folder: real(out / folder) == out / folder)
    spellings = cache(lambda folder: _names_in(out / folder))
    owned = _owned(out, is_reachable)
    owned_in_any_case = {name.lower(): name for name in owned}
    stale = owned - files.keys()
    doubted = {name.lower() for name in stale}

    def is_spelled_so(name: str) -> bool:
        folder, _, last = name.rpartition("/")
        return is_reachable(folder) and last in spellings(folder) and name.lower() not in doubted

    def is_ours(path: Path) -> bool:
        name = path.relative_to(out).as_posix()
        twin = owned_in_any_case.get(name.lower())
        return name in owned or (twin is not None and _is_one_file(path, out / twin))

    changed = [name for name in files if not (is_spelled_so(name) and _holds(out / name, files[name]))]
    for name in changed:
        _check_room(out, name, is_ours)
    with _transaction(out) as changes:
        _record(owned | files.keys(), out, changes)  # first, so that even a power cut leaves no file unowned
        for name in sorted(stale) + [name for name in changed if not is_spelled_so(name)]:
            changes.remove(name)
        for name in sorted(changed, key=_is_page):  # pages go last, so that what they load is already there
            changes.write(name, files[name])
        _respell_folders(files, out, changes)
        _record(files, out, changes)


def _is_page(name: str) -> bool:
    return name.endswith(".html")


def _holds(path: Path, content: bytes) -> bool:
    return is_plain_file(path) and path.stat().st_size == len(content) and path.read_bytes() == content


def _is_one_file(path: Path, other: Path) -> bool:
    return is_plain_file(other) and os.path.samestat(path.lstat(), other.lstat())


def _names_in(folder: Path) -> set[str]:
    return {normalize("NFC", entry.name) for entry in os.scandir(folder)} if folder.is_dir() else set()


def _owned(out: Path, is_reachable: Callable[[str], bool]) -> set[str]:
    listed = (out / MANIFEST).read_text("utf-8", "replace").split("\n") if is_plain_file(out / MANIFEST) else []
    # The list is a file that anyone can edit, so it is believed only about visible paths inside the folder.
    return {name for name in listed if _is_plain_path(name) and is_reachable(name.rpartition("/")[0])}


def _is_plain_path(name: str) -> bool:
    """It leads down through visible names, and this system reads no drive or other separator into it."""
    parts = tuple(name.split("/"))
    is_visible = not any(part.startswith(".") for part in parts)
    return is_visible and "\0" not in name and not (path := PurePath(name)).anchor and path.parts == parts


def _check_room(out: Path, name: str, is_ours: Callable[[Path], bool]) -> None:
    """Only our own files may stand at `name`, inside a folder of that name, or where it needs a folder."""
    path = out / name
    way = [out / folder for folder in reversed(PurePosixPath(name).parents[:-1])] + [path]
    if first := next((step for step in way if not _is_plain_folder(step)), None):
        obstacles = [first] if os.path.lexists(first) else []
    else:
        obstacles = [inner for inner in path.rglob("*") if not _is_plain_folder(inner)]
    if not all(map(is_ours, obstacles)):
        raise UsageError(f"the site needs {path}, where there is something that mlesite did not write; move it away")


def _is_plain_folder(path: Path) -> bool:
    return real(path) == path and path.is_dir()


def _respell_folders(files: Iterable[str], out: Path, changes: _Transaction) -> None:
    """A folder that also holds a file of the author's was not removed, and so has its old spelling."""
    folders = {name.rpartition("/")[0] for name in files}
    for folder in sorted({above for name in folders for above in PurePosixPath(name, "_").parents[:-1]}):
        if folder.name not in (names := _names_in(out / folder.parent)):
            for old in (name for name in names if name.lower() == folder.name.lower()):
                changes.respell(folder.with_name(old).as_posix(), folder.as_posix())


def _record(names: Iterable[str], out: Path, changes: _Transaction) -> None:
    listing = "".join(f"{name}\n" for name in sorted(names)).encode()
    if not _holds(out / MANIFEST, listing):
        changes.write(MANIFEST, listing)


@contextlib.contextmanager
def _transaction(folder: Path) -> Iterator[_Transaction]:
    """Of the changes that the block makes to the folder, all are made or none."""
    staging = tempfile.TemporaryDirectory
    with _uninterrupted(), staging(prefix=_STAGING, dir=folder) as aside, contextlib.ExitStack() as undo:
        yield _Transaction(folder, Path(aside), undo)
        undo.pop_all()


@contextlib.contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """The system's own message would name a file in the staging folder."""
    try:
        yield
    except OSError as error:
        advice = " If a program has it open, close it." if isinstance(error, PermissionError) else ""
        raise UsageError(f"cannot update {path}, so nothing was changed: {error.strerror}.{advice}") from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl+C, and any request to end, until the block is done."""
    caught: list[int] = []
    handlers = {kind: signal.signal(kind, lambda number, _: caught.append(number)) for kind in _ENDINGS}
    try:
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
    if caught:
        raise KeyboardInterrupt
