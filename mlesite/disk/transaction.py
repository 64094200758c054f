"""Changes to the files in a folder, of which all are made or none."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from mlesite.disk.bounds import is_plain_file
from mlesite.values.problems import UsageError

STAGING = ".mlesite-staging-"

_ENDINGS = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


class Transaction:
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
        if not source.parent.name.startswith(STAGING):
            with contextlib.suppress(OSError):  # up to the first folder that is not empty
                for parent in source.relative_to(self._folder).parents[:-1]:
                    (self._folder / parent).rmdir()


@contextlib.contextmanager
def transaction(folder: Path) -> Iterator[Transaction]:
    staging = tempfile.TemporaryDirectory
    with _uninterrupted(), staging(prefix=STAGING, dir=folder) as aside, contextlib.ExitStack() as undo:
        yield Transaction(folder, Path(aside), undo)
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
