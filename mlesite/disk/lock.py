"""Lets one process at a time work on a folder. The system frees the lock however its holder ends."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

POLL_SECONDS = 0.05

if sys.platform == "win32":
    import hashlib
    import msvcrt
    import tempfile

    def _open(folder: Path) -> int:
        """Windows cannot lock a folder, so a file stands for it."""
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:32]
        return os.open(Path(tempfile.gettempdir(), f"mlesite-{name}.lock"), os.O_RDWR | os.O_CREAT)

    def _take(handle: int) -> bool:
        try:
            msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _open(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

    def _take(handle: int) -> bool:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def holding(folder: Path, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
    handle = _open(folder)
    try:
        if not _take(handle):
            on_wait()
            while not _take(handle):
                time.sleep(POLL_SECONDS)
        yield
    finally:
        os.close(handle)
