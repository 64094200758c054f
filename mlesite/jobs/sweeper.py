"""A process that clears up after a worker's listings, however mlesite ends.

It makes a temporary folder and prints its path. It then reads process ids, a listing's own first, and ends them at an
empty line. When its input closes, which the system sees to even after a forced kill, it also removes the folder.
"""

import atexit
import contextlib
import json
import os
import signal
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path
from subprocess import PIPE, Popen

import psutil

PATIENCE_SECONDS = 5  # for processes to end, and so let go of their files


class Sweeper:
    def __init__(self) -> None:
        # In a session of its own, it outlives a signal to mlesite's whole group.
        process = Popen([sys.executable, "-P", __file__], 0, stdin=PIPE, stdout=PIPE, start_new_session=True)
        atexit.register(process.communicate)
        assert process.stdin and process.stdout
        self._pipe, self._answers = process.stdin, process.stdout
        self.folder = Path(json.loads(self._answers.readline())).resolve()
        self._watched: dict[int, psutil.Process] = {}

    def watch(self, pid: int) -> list[psutil.Process]:
        """Note a process and all that it has started. Gives every process that has been noted so far."""
        for member in family_of(pid):
            if member.pid not in self._watched:
                self._watched[member.pid] = member
                self._pipe.write(b"%d\n" % member.pid)
        return list(self._watched.values())

    def sweep(self) -> None:
        """End all that has been noted."""
        self._pipe.write(b"\n")
        self._answers.readline()
        self._watched.clear()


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
        pids, watched = list[int](), list[psutil.Process]()
        for line in chain([""], sys.stdin, [""]):
            if line.strip():
                pids.append(int(line))
                watched += family_of(pids[-1])[:1]  # held as a Process, which knows if its id passes to another
                continue
            _end(pids, watched)
            pids, watched = [], []
            with contextlib.suppress(OSError):  # mlesite may have ended already
                os.write(1, f"{json.dumps(folder)}\n".encode())
    # Windows removes no folder that a process works in, or has a file open in, and ending takes a moment.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while Path(folder).exists() and time.monotonic() < deadline:
        time.sleep(0.05)
        scratch.cleanup()


if __name__ == "__main__":
    _sweep()
