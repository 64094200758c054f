"""A process that does jobs, under limits that hold on every system because its parent enforces them."""

import contextlib
import gc
import json
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any

import psutil

from mlesite.jobs.job import Job, Toolkit
from mlesite.jobs.sweeper import await_end, family_of
from mlesite.values.results import Failure

CPU_SECONDS = 10  # for one job, imports aside; processor time, so that a busy machine gives the same verdicts
WALL_SECONDS = 180  # for a job that hangs without computing
MEMORY_MB = 400
RETIRE_MB = 200  # a worker that has grown to this is replaced, so that each job has the rest to itself

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # results must not depend on the order of sets
    "PYTHONSAFEPATH": "1",  # nothing is imported from the working folder, which may be a stranger's project
    "SYMPY_CACHE_SIZE": "10000",  # the claims of a page share more expressions than the usual 1,000
    "OPENBLAS_NUM_THREADS": "1",  # numerical libraries would start a thread for each core
    "OMP_NUM_THREADS": "1",
}


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), daemon=True)
        with _environment(_ENVIRONMENT):
            self._process.start()
        theirs.close()
        self._meter = psutil.Process(self._process.pid)
        self.job: Job | None = None
        self._cpu_at_start: float | None = None
        self._deadline = 0.0

    def start(self, job: Job) -> None:
        self.job, self._cpu_at_start, self._deadline = job, None, time.monotonic() + WALL_SECONDS
        with contextlib.suppress(OSError):  # if the process has died, `poll` will say so
            self.connection.send((job.toolkit, job.function, job.arguments))

    def poll(self) -> tuple[Any] | None:
        """The outcome of the job in hand, once there is one."""
        try:
            while self.connection.poll():
                message = self.connection.recv()
                if message is None:  # its imports are done
                    self._cpu_at_start = self._cpu_seconds()
                    continue
                if self._megabytes() > RETIRE_MB:
                    self.stop()
                return (message if isinstance(message, Failure) else json.loads(message),)
            if not (excess := self._excess()):
                return None
            failure = Failure(excess)
        except (EOFError, OSError, psutil.Error):
            failure = Failure("a process inside mlesite crashed", is_our_fault=True)
        self.stop()
        return (failure,)

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def stop(self) -> None:
        """If it has run listings, its sweepers then end them and remove their files."""
        family = family_of(self._meter.pid) if self.is_alive() else []
        self._process.kill()
        self._process.join()
        await_end(family)
        self.connection.close()

    def _cpu_seconds(self) -> float:
        return sum(self._meter.cpu_times()[:2])

    def _megabytes(self) -> float:
        return self._meter.memory_info().rss / 2**20

    def _excess(self) -> str:
        if self._megabytes() > MEMORY_MB:
            return f"it passed the memory limit of {MEMORY_MB} MB"
        limit = (self.job and self.job.cpu_seconds) or CPU_SECONDS
        if self._cpu_at_start is not None and self._cpu_seconds() - self._cpu_at_start > limit:
            return f"it passed the time limit of {limit} s"
        return f"it gave no answer in {WALL_SECONDS} s" if time.monotonic() > self._deadline else ""


@contextlib.contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    """multiprocessing has no other way to give a new process its environment."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


def _work(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which ends this process
    gc.set_threshold(100_000)  # importing SymPy makes many objects and no garbage
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            connection.send(_attempt(connection, *connection.recv()))


def _attempt(
    connection: Connection, toolkit: Toolkit, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> str | Failure:
    try:
        toolkit.load()
        connection.send(None)
        result = function(*arguments)
        # As JSON, so that a fresh result is exactly what a cached one will be.
        return result if isinstance(result, Failure) else json.dumps(result)
    except MemoryError:
        return Failure("it ran out of memory")
    except Exception as error:  # one job's accident must not end the others
        return Failure(f"it failed inside mlesite with {type(error).__name__}: {str(error)[:200]}", is_our_fault=True)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
