"""Which worker does which job."""

import contextlib
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import wait

from mlesite.jobs.job import Finish, Job, Toolkit
from mlesite.jobs.workers import CRASHES, Worker

MOST_WORKERS = 4  # each takes over 100 MB
POLL_SECONDS = 0.05
GRACE_SECONDS = 0.3  # for obsolete jobs to end by themselves, which spares their workers a fresh start

_Batch = tuple[Toolkit, str]


class ObsoleteError(Exception):
    """The jobs are no longer wanted."""


@dataclass
class _Seat:
    """A worker, and what it has in memory."""

    worker: Worker | None = None
    batch: _Batch | None = None
    warming_up: bool = False

    @property
    def is_busy(self) -> bool:
        return bool(self.worker and self.worker.job)

    @property
    def toolkits(self) -> set[Toolkit]:
        return self.worker.toolkits if self.worker else set()

    def can_fork(self, toolkit: Toolkit) -> bool:
        return bool(self.worker and self.worker.can_fork(toolkit))

    def start(self, job: Job, warming_up: bool = False) -> None:
        self.worker = self.worker or Worker()
        self.warming_up = warming_up
        self.worker.start(job)

    def vacate(self, successor: Worker | None = None) -> None:
        if self.worker:
            self.worker.stop()
        self.worker, self.batch, self.warming_up = successor, None, False


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers start when they are needed, and stay for later jobs until the pool's block ends.

    A run raises ObsoleteError once `is_obsolete`.
    """

    def __init__(self, is_obsolete: Callable[[], bool] = lambda: False) -> None:
        self._is_obsolete = is_obsolete
        self._seats = [_Seat() for _ in range(min(MOST_WORKERS, usable_cores()))]
        self._queues: dict[_Batch, deque[Job]] = {}
        self._waiting: Counter[Toolkit] = Counter()
        self._warm_ups: list[Toolkit] = []

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def warm_up(self, toolkits: Iterable[Toolkit]) -> None:
        """Have the workers load these, and wait for none of them."""
        self._collect(lambda *_: ())
        idle = sorted((seat for seat in self._seats if not seat.is_busy), key=lambda seat: len(seat.toolkits))
        missing = [toolkit for toolkit in toolkits if not self._holders(toolkit)]
        for index, seat in enumerate(idle[: len(missing)]):
            share = missing[index :: len(idle)]
            seat.start(Job(_load, (share,), share[0]), warming_up=True)
            seat.toolkits.update(share)

    def run(self, jobs: Iterable[Job], finish: Finish) -> None:
        self._add(jobs)
        try:
            self._work_off(finish)
        except ObsoleteError:
            self._abandon(finish)
            raise
        except BaseException:
            self._clear()  # so that no job is left for the next run to finish
            raise
        finally:
            self._warm_ups.clear()

    def _clear(self) -> None:
        self._queues.clear()
        self._waiting.clear()
        for seat in reversed(self._seats):  # forks first, as a rule, so that their sources reap them
            seat.vacate()

    def _abandon(self, finish: Finish) -> None:
        """Only the workers that stay busy are stopped."""
        deadline = time.monotonic() + GRACE_SECONDS
        while (busy := [it for it in self._seats if it.is_busy and not it.warming_up]) and time.monotonic() < deadline:
            wait([seat.worker.connection for seat in busy if seat.worker], POLL_SECONDS)
            self._collect(finish)
        for seat in busy:
            seat.vacate()
        self._queues.clear()
        self._waiting.clear()

    def _work_off(self, finish: Finish) -> None:
        while True:
            self._collect(finish)
            if self._is_obsolete():
                raise ObsoleteError
            # Those that have most in memory choose first, so that no worker starts while a warm one is idle.
            for seat in sorted(self._seats, key=lambda seat: -len(seat.toolkits)):
                if not seat.is_busy:
                    self._employ(seat)
            busy = [seat for seat in self._seats if seat.is_busy]
            if not self._queues and all(seat.warming_up for seat in busy):
                return
            wait([seat.worker.connection for seat in busy if seat.worker], POLL_SECONDS)

    def _add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._queues.setdefault((job.toolkit, job.batch), deque()).append(job)
            self._waiting[job.toolkit] += 1
            if job.warm_up and job.warm_up not in self._warm_ups:
                self._warm_ups.append(job.warm_up)

    def _collect(self, finish: Finish) -> None:
        for seat in self._seats:
            if not (worker := seat.worker):
                continue
            if (job := worker.job) and (outcome := worker.poll()):
                worker.job = None
                if not seat.warming_up:
                    self._add(finish(job, *outcome))
            if not worker.job and not worker.is_alive():
                seat.vacate()

    def _holders(self, toolkit: Toolkit) -> int:
        return sum(toolkit in seat.toolkits for seat in self._seats)

    def _employ(self, seat: _Seat) -> None:
        self._warm_ups = unloaded = [toolkit for toolkit in self._warm_ups if not self._holders(toolkit)]
        if batch := self._choose(seat, has_other_work=bool(unloaded)):
            queue = self._queues[batch]
            shared = any(other.batch == batch for other in self._seats[: self._seats.index(seat)])
            job = queue.pop() if shared else queue.popleft()  # neighbours share most, so two work from opposite ends
            if not queue:
                del self._queues[batch]
            self._waiting[job.toolkit] -= 1
            fork = None if unloaded else self._fork(seat, job.toolkit)
            seat.batch = batch
            seat.start(job)
            if fork:
                fork[0].vacate(fork[1])
                self._employ(fork[0])
        elif unloaded:
            seat.batch = None
            seat.start(Job(_load, ([],), unloaded[0]), warming_up=True)

    def _fork(self, source: _Seat, toolkit: Toolkit) -> tuple[_Seat, Worker] | None:
        """A seat that has nothing to do, and a fork of a swamped worker to take it."""
        for seat in (it for it in self._seats if not it.is_busy and toolkit not in it.toolkits):
            if self._is_swamped(toolkit) and source.can_fork(toolkit) and not self._choose(seat):
                with contextlib.suppress(*CRASHES):
                    return seat, Worker(source.worker)
        return None

    def _is_swamped(self, toolkit: Toolkit) -> bool:
        return self._waiting[toolkit] > toolkit.backlog * self._holders(toolkit)

    def _choose(self, seat: _Seat, has_other_work: bool = False) -> _Batch | None:
        if seat.batch in self._queues:
            return seat.batch
        others = [other for other in self._seats if other is not seat]
        elsewhere = {toolkit for other in others for toolkit in other.toolkits}
        held = {other.batch for other in others}

        def is_worth_loading(toolkit: Toolkit) -> bool:
            if toolkit in seat.toolkits or toolkit not in elsewhere:
                return True
            if not self._is_swamped(toolkit) or (toolkit.backlog and has_other_work):
                return False
            return not any(toolkit in it.toolkits and (not it.is_busy or it.can_fork(toolkit)) for it in others)

        usable = set(filter(is_worth_loading, self._waiting))
        choices = (batch for batch in self._queues if batch[0] in usable)
        # Best is what no other worker is set up for, and next what this one is.
        return min(choices, key=lambda b: (b[0] in elsewhere, b[0] not in seat.toolkits, b in held), default=None)


def _load(toolkits: list[Toolkit]) -> None:
    for toolkit in toolkits:
        toolkit.load()
