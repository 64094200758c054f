"""Which worker does which job."""

import contextlib
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from multiprocessing.connection import wait

from mlesite.jobs.job import Batch, Finish, Job, Toolkit
from mlesite.jobs.workers import CRASHES, POLL_SECONDS, Worker

MOST_WORKERS = 4  # each takes over 100 MB
GRACE_SECONDS = 0.3  # for obsolete jobs to end by themselves, which spares their workers a fresh start


class ObsoleteError(Exception):
    """The jobs are no longer wanted."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers start when they are needed, and stay for later jobs until the pool's block ends.

    A run raises ObsoleteError once `is_obsolete`.
    """

    def __init__(self, is_obsolete: Callable[[], bool] = lambda: False) -> None:
        self._is_obsolete = is_obsolete
        self._size, self._workers = min(MOST_WORKERS, usable_cores()), list[Worker]()
        self._queues: dict[Batch, deque[Job]] = {}
        self._waiting: Counter[Toolkit] = Counter()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._drop(self._workers)

    def warm_up(self, toolkits: Iterable[Toolkit]) -> None:
        """Have the workers load these, and wait for none of them."""
        self._collect(lambda *_: ())
        missing, idle = [toolkit for toolkit in toolkits if not self._holders(toolkit)], self._idle()[::-1]
        for index, worker in enumerate(idle[: len(missing)]):
            share, worker = missing[index :: len(idle)], worker or self._hire()
            worker.start(Job(_load, (share,), share[0]))
            worker.toolkits.update(share)

    def run(self, jobs: Iterable[Job], finish: Finish) -> None:
        self._add(jobs)
        try:
            self._work_off(finish)
        except ObsoleteError:
            deadline = time.monotonic() + GRACE_SECONDS
            while self._working() and time.monotonic() < deadline:
                wait([worker.connection for worker in self._working()], POLL_SECONDS)
                self._collect(finish)
            raise
        finally:
            self._drop(self._working())  # so that no job is left for the next run to finish

    def _drop(self, workers: list[Worker]) -> None:
        """Forget the waiting jobs, and stop these workers: forks first, so that their sources reap them."""
        self._queues.clear()
        self._waiting.clear()
        for worker in workers[::-1]:
            self._dismiss(worker)

    def _hire(self, source: Worker | None = None) -> Worker:
        self._workers.append(Worker(source))
        return self._workers[-1]

    def _dismiss(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.stop()

    def _idle(self) -> list[Worker | None]:
        """Those that have most in memory come first, and then None for each that may yet be started."""
        idle = sorted((worker for worker in self._workers if not worker.job), key=lambda it: -len(it.toolkits))
        return [*idle, *[None] * (self._size - len(self._workers))]

    def _working(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.job and worker.job.function is not _load]

    def _holders(self, toolkit: Toolkit) -> list[Worker]:
        return [worker for worker in self._workers if toolkit in worker.toolkits]

    def _is_swamped(self, toolkit: Toolkit) -> bool:
        return self._waiting[toolkit] > toolkit.backlog * len(self._holders(toolkit))

    def _work_off(self, finish: Finish) -> None:
        while True:
            self._collect(finish)
            if self._is_obsolete():
                raise ObsoleteError
            while choice := next(((it, batch) for it in self._idle() if (batch := self._choose(it))), None):
                self._employ(choice[0] or self._hire(), choice[1])
            if not self._queues and not self._working():
                return
            wait([worker.connection for worker in self._workers if worker.job], POLL_SECONDS)

    def _add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._queues.setdefault((job.toolkit, job.batch), deque()).append(job)
            self._waiting[job.toolkit] += 1
            if job.warm_up and not self._waiting[job.warm_up] and not self._holders(job.warm_up):
                self._add([Job(_load, ([],), job.warm_up)])

    def _collect(self, finish: Finish) -> None:
        for worker in list(self._workers):
            if (job := worker.job) and (outcome := worker.poll()):
                worker.job = None
                self._add(() if job.function is _load else finish(job, *outcome))
            if worker.connection.closed or not (job or worker.is_alive()):
                self._dismiss(worker)

    def _choose(self, worker: Worker | None) -> Batch | None:
        if worker and worker.batch in self._queues:
            return worker.batch
        own, others = worker.toolkits if worker else set(), [it for it in self._workers if it is not worker]
        elsewhere, held = {toolkit for it in others for toolkit in it.toolkits}, {it.batch for it in others}

        def is_worth_loading(toolkit: Toolkit) -> bool:
            return self._is_swamped(toolkit) and all(it.job and not it.can_fork() for it in self._holders(toolkit))

        usable = own.union(filter(is_worth_loading, self._waiting.keys() - own))
        choices = (batch for batch in self._queues if batch[0] in usable)
        # Best is what no other worker is set up for, and next what this one is.
        return min(choices, key=lambda b: (b[0] in elsewhere, b[0] not in own, b in held), default=None)

    def _employ(self, worker: Worker, batch: Batch) -> None:
        """First, if it is swamped, a fork of it takes the place of a worker that has nothing to do."""
        spare, queue = [it for it in self._idle() if it is not worker and not self._choose(it)], self._queues[batch]
        if spare and self._is_swamped(batch[0]) and batch[0] in worker.toolkits and worker.can_fork():
            with contextlib.suppress(*CRASHES):
                self._hire(worker)
        shared = any(other.batch == batch for other in self._workers[: self._workers.index(worker)])
        worker.start(queue.pop() if shared else queue.popleft())  # neighbours share most, so two work from either end
        self._waiting[batch[0]] -= 1
        if not queue:
            del self._queues[batch]
        if len(self._workers) > self._size and spare[-1]:
            self._dismiss(spare[-1])


def _load(toolkits: list[Toolkit]) -> None:
    for toolkit in toolkits:
        toolkit.load()
