"""Which worker does which job. Importing SymPy or matplotlib costs as much as dozens of jobs, so workers specialise."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from typing import Any

from mlesite.jobs import Job
from mlesite.workers import Worker

MOST_WORKERS = 2  # each takes over 100 MB
POLL_SECONDS = 0.05
# By a job's package: how many must wait before it pays a second worker to import their libraries.
BACKLOG = {"proof": 25, "figures": 8}


@dataclass
class _Seat:
    """A worker, and what it has in memory."""

    worker: Worker | None = None
    packages: set[str] = field(default_factory=set)
    batch: tuple[str, str] | None = None
    warming_up: bool = False


def _package(function: str) -> str:
    return function.split(".")[1] if function.count(".") > 1 else function


class _Pool:
    def __init__(self) -> None:
        self.seats = [_Seat() for _ in range(min(MOST_WORKERS, os.cpu_count() or 1))]
        self.queues: dict[tuple[str, str], deque[Job]] = {}  # by package and batch
        self.warm_ups: list[str] = []

    def add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.queues.setdefault((_package(job.function), job.batch), deque()).append(job)
            if job.warm_up and job.warm_up not in self.warm_ups:
                self.warm_ups.append(job.warm_up)

    def employ(self, seat: _Seat) -> None:
        batch = self._choose(seat)
        loaded = {package for other in self.seats for package in other.packages}
        if batch:
            queue = self.queues[batch]
            shared = any(other.batch == batch for other in self.seats[: self.seats.index(seat)])
            job = queue.pop() if shared else queue.popleft()  # neighbours share most, so two work from opposite ends
            if not queue:
                del self.queues[batch]
        elif needed := [function for function in self.warm_ups if _package(function) not in loaded]:
            job = Job(needed[0], ())
        else:
            return
        seat.worker = seat.worker or Worker()
        seat.batch, seat.warming_up = batch, not batch
        seat.packages.add(_package(job.function))
        seat.worker.start(job, seat.warming_up)

    def _choose(self, seat: _Seat) -> tuple[str, str] | None:
        if seat.batch in self.queues:
            return seat.batch
        others = [other for other in self.seats if other is not seat]
        elsewhere = {package for other in others for package in other.packages}
        held = {other.batch for other in others}
        awaited = any(_package(function) not in elsewhere | seat.packages for function in self.warm_ups)
        choices = []
        for batch in self.queues:
            package = batch[0]
            if package not in seat.packages and package in elsewhere and package in BACKLOG:
                waiting = sum(len(queue) for (name, _), queue in self.queues.items() if name == package)
                if waiting <= BACKLOG[package] or awaited:
                    continue
            choices.append(batch)
        # Best is what no other worker is set up for, and next what this one is.
        return min(choices, key=lambda b: (b[0] in elsewhere, b[0] not in seat.packages, b in held), default=None)


def run_in_workers(jobs: Iterable[Job], finish: Callable[[Job, Any], Iterable[Job]]) -> None:
    """`finish` is given each outcome, and answers with any further jobs."""
    pool = _Pool()
    pool.add(jobs)
    try:
        while True:
            for seat in pool.seats:
                if not (seat.worker and seat.worker.job):
                    pool.employ(seat)
            busy = [(seat, seat.worker) for seat in pool.seats if seat.worker and seat.worker.job]
            if not pool.queues and all(seat.warming_up for seat, _ in busy):
                return
            wait([worker.connection for _, worker in busy], POLL_SECONDS)
            for seat, worker in busy:
                if worker.job and (outcome := worker.poll()):
                    if seat.warming_up:
                        pool.warm_ups.remove(worker.job.function)
                    else:
                        pool.add(finish(worker.job, *outcome))
                    worker.job = None
                    if worker.retired:
                        seat.worker, seat.packages = None, set()
    finally:
        for seat in pool.seats:
            if seat.worker:
                seat.worker.stop()
