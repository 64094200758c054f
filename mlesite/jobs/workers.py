"""A process that does jobs, under limits that hold on every system because its parent enforces them."""

import contextlib
import gc
import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any

import psutil

from mlesite.jobs.job import Batch, Job, Toolkit
from mlesite.jobs.sweeper import await_end, family_of, is_running, megabytes_of
from mlesite.values.results import Failure

CPU_SECONDS = 10  # for one job, imports aside; processor time, so that a busy machine gives the same verdicts
WALL_SECONDS = 180  # for a job that hangs without computing
MEMORY_MB = 400
RETIRE_MB = 200  # a worker that has grown to this is replaced, so that each job has the rest to itself
POLL_SECONDS = 0.05  # between looks at a job's time and memory; most jobs end sooner
FORK_SECONDS = 1  # that it pays to wait for a worker to be idle and fork, rather than to import afresh

CRASHES = (EOFError, OSError, psutil.Error)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # results must not depend on the order of sets
    "PYTHONSAFEPATH": "1",  # nothing is imported from the working folder, which may be a stranger's project
    "SYMPY_CACHE_SIZE": "10000",  # the claims of a page share more expressions than the usual 1,000
    "OPENBLAS_NUM_THREADS": "1",  # numerical libraries would start a thread for each core
    "OMP_NUM_THREADS": "1",
}


class Worker:
    """A new process, or else a fork of an idle `source`, which starts with its libraries and caches."""

    def __init__(self, source: "Worker | None" = None) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        # While this object lasts, so does the pipe by which the process and its forks know that the build is alive.
        self._origin: BaseProcess = (
            source._origin if source else context.Process(None, _work, args=(theirs,), daemon=True)
        )
        with theirs:
            if source:
                source.connection.send(None)
                send_handle(source.connection, theirs.fileno(), None)
                self._meter = psutil.Process(source.connection.recv())
                source._forks.append(self._meter)
            else:
                with _environment(_ENVIRONMENT):
                    self._origin.start()
                self._meter = psutil.Process(self._origin.pid)
        self.toolkits: set[Toolkit] = set(source.toolkits if source else ())
        self.job: Job | None = None
        self.batch: Batch | None = None  # of its last job
        self._forks: list[psutil.Process] = []
        self._is_importing = False
        self._cpu_at_start: float | None = None  # or rather, at the first look
        self._started = 0.0

    def start(self, job: Job) -> None:
        self.job, self.batch, self._started = job, (job.toolkit, job.batch), time.monotonic()
        new = None if job.toolkit in self.toolkits else job.toolkit
        self.toolkits.add(job.toolkit)
        self._is_importing, self._cpu_at_start = bool(new), None
        with contextlib.suppress(*CRASHES):  # `poll` will say so
            self.connection.send((new, job.function, job.arguments))

    def poll(self) -> tuple[Any] | None:
        """The outcome of the job in hand, once there is one."""
        try:
            while self.connection.poll():
                message = self.connection.recv()
                if message is None:
                    self._is_importing = False
                    continue
                if megabytes_of(self._meter) > RETIRE_MB:
                    self.stop()
                return (message if isinstance(message, Failure) else json.loads(message),)
            if time.monotonic() - self._started < POLL_SECONDS or not (excess := self._excess()):
                return None
            failure = Failure(excess)
        except CRASHES:
            failure = Failure("a process inside mlesite crashed", is_our_fault=True)
        self.stop()
        return (failure,)

    def can_fork(self) -> bool:
        """Now or soon. A large worker's fork would not last."""
        is_held_up = self.job and time.monotonic() - self._started > FORK_SECONDS
        is_safe = sys.platform == "linux" and all(toolkit.backlog for toolkit in self.toolkits)
        return is_safe and not is_held_up and megabytes_of(self._meter) < RETIRE_MB * 3 / 4

    def is_alive(self) -> bool:
        return is_running(self._meter)

    def stop(self) -> None:
        """If it has run listings, its sweeper then ends them and removes their files. Its forks go on."""
        spared = [member for fork in filter(is_running, self._forks) for member in family_of(fork.pid)]
        family = [member for member in family_of(self._meter.pid) if member not in spared] if self.is_alive() else []
        if self._origin.pid == self._meter.pid:
            self._origin.kill()
            self._origin.join()
        else:
            with contextlib.suppress(psutil.Error):
                self._meter.kill()
                self._meter.wait(1 if self._origin.is_alive() else 0)  # for its source to reap it
        await_end(family)
        self.connection.close()

    def _cpu_seconds(self) -> float:
        return sum(self._meter.cpu_times()[:2])

    def _excess(self) -> str:
        if megabytes_of(self._meter) > MEMORY_MB:
            return f"it passed the memory limit of {MEMORY_MB} MB"
        limit = (self.job and self.job.cpu_seconds) or CPU_SECONDS
        if self._cpu_at_start is None:
            self._cpu_at_start = None if self._is_importing else self._cpu_seconds()
        elif self._cpu_seconds() - self._cpu_at_start > limit:
            return f"it passed the time limit of {limit} s"
        return f"it gave no answer in {WALL_SECONDS} s" if time.monotonic() - self._started > WALL_SECONDS else ""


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
    gc.set_threshold(500_000)  # imports and proofs make many objects, and little garbage
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            if request := connection.recv():
                connection.send(_attempt(connection, *request))
                gc.freeze()  # what is left is nearly all in caches
            else:
                connection = _fork(connection)


def _fork(connection: Connection) -> Connection:
    """Returns in both processes, each with its own connection."""
    assert sys.platform == "linux"
    theirs = Connection(recv_handle(connection))
    if pid := os.fork():
        theirs.close()
        threading.Thread(target=os.waitpid, args=(pid, 0), daemon=True).start()
        connection.send(pid)
        return connection
    connection.close()
    threading.Thread(target=_end_with_parent, daemon=True).start()  # which is still the build, and not the source
    return theirs


def _attempt(
    connection: Connection, toolkit: Toolkit | None, function: Callable[..., Any], arguments: tuple[Any, ...]
) -> str | Failure:
    try:
        if toolkit:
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
