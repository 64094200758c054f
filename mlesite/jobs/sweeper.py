"""A process that clears up after a listing, however mlesite ends.

It makes a temporary folder and prints its path. It then reads process ids, the listing's own first. When its input
closes, which the system sees to even after a forced kill, it ends those processes and removes the folder.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import psutil

PATIENCE_SECONDS = 5  # for processes to end, and so let go of their files


class Sweeper:
    def __init__(self, folder: Path, pipe: IO[bytes]) -> None:
        self.folder, self._pipe = folder, pipe
        self._watched: dict[int, psutil.Process] = {}

    def watch(self, pid: int) -> list[psutil.Process]:
        """Note a process and all that it has started. Gives every process that has been noted so far."""
        for member in family_of(pid):
            if member.pid not in self._watched:
                self._watched[member.pid] = member
                self._pipe.write(b"%d\n" % member.pid)
        return list(self._watched.values())


@contextlib.contextmanager
def sweeping() -> Iterator[Sweeper]:
    # In a session of its own, it outlives a signal to mlesite's whole group.
    command = [sys.executable, "-P", __file__]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdin and process.stdout
        yield Sweeper(Path(json.loads(process.stdout.readline())), process.stdin)


def family_of(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:  # it has ended
        return []


def megabytes_of(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 2**20
    except psutil.Error:  # it has just ended
        return 0


def await_end(processes: list[psutil.Process]) -> None:
    """Unlike psutil's own, this does not wait for an orphan to be reaped, which in a container it may never be."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.002)


def is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _end(pids: list[int], watched: list[psutil.Process]) -> None:
    doomed = [member for process in filter(is_running, watched) for member in family_of(process.pid)]
    if pids and sys.platform != "win32":  # the listing's group also holds what it left behind too quickly to be seen
        with contextlib.suppress(OSError):
            os.killpg(pids[0], signal.SIGKILL)
    for process in doomed:
        with contextlib.suppress(psutil.Error):
            process.kill()
    await_end(doomed)


def _sweep() -> None:
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, signal.SIG_IGN)
    scratch = tempfile.TemporaryDirectory(prefix="mlesite-", ignore_cleanup_errors=True)
    with scratch as folder:
        with contextlib.suppress(OSError):  # mlesite may have ended already
            os.write(1, f"{json.dumps(folder)}\n".encode())
        pids, watched = [], []
        for line in sys.stdin:
            pids.append(int(line))
            watched += family_of(pids[-1])[:1]  # held as a Process, which knows if its id passes to another
        _end(pids, watched)
    # Windows removes no folder that a process works in, and another sweeper may still be ending that process.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while Path(folder).exists() and time.monotonic() < deadline:
        time.sleep(0.05)
        scratch.cleanup()


if __name__ == "__main__":
    _sweep()
