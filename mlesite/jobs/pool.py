"""Which worker does which job."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from typing import Any

from mlesite.jobs.job import Job, Toolkit
from mlesite.jobs.workers import Worker

MOST_WORKERS = 2  # each takes over 100 MB
POLL_SECONDS = 0.05

_Batch = tuple[Toolkit, str]


@dataclass
class _Seat:
    """A worker, and what it has in memory."""

    worker: Worker | None = None
    toolkits: set[Toolkit] = field(default_factory=set)
    batch: _Batch | None = None
    warming_up: bool = False


class _Pool:
    def __init__(self) -> None:
        self.seats = [_Seat() for _ in range(min(MOST_WORKERS, os.cpu_count() or 1))]
        self.queues: dict[_Batch, deque[Job]] = {}
        self.warm_ups: list[Toolkit] = []

    def add(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.queues.setdefault((job.toolkit, job.batch), deque()).append(job)
            if job.warm_up and job.warm_up not in self.warm_ups:
                self.warm_ups.append(job.warm_up)

    def employ(self, seat: _Seat) -> None:
        batch = self._choose(seat)
        loaded = {toolkit for other in self.seats for toolkit in other.toolkits}
        if batch:
            queue = self.queues[batch]
            shared = any(other.batch == batch for other in self.seats[: self.seats.index(seat)])
            job = queue.pop() if shared else queue.popleft()  # neighbours share most, so two work from opposite ends
            if not queue:
                del self.queues[batch]
        elif needed := [toolkit for toolkit in self.warm_ups if toolkit not in loaded]:
            job = Job(bool, (), needed[0])  # does nothing, once the toolkit is loaded
        else:
            return
        seat.worker = seat.worker or Worker()
        seat.batch, seat.warming_up = batch, not batch
        seat.toolkits.add(job.toolkit)
        seat.worker.start(job)

    def _choose(self, seat: _Seat) -> _Batch | None:
        if seat.batch in self.queues:
            return seat.batch
        others = [other for other in self.seats if other is not seat]
        elsewhere = {toolkit for other in others for toolkit in other.toolkits}
        held = {other.batch for other in others}
        awaited = any(toolkit not in elsewhere | seat.toolkits for toolkit in self.warm_ups)
        choices = []
        for batch in self.queues:
            toolkit = batch[0]
            if toolkit not in seat.toolkits and toolkit in elsewhere and toolkit.backlog:
                waiting = sum(len(queue) for (needs, _), queue in self.queues.items() if needs == toolkit)
                if waiting <= toolkit.backlog or awaited:
                    continue
            choices.append(batch)
        # Best is what no other worker is set up for, and next what this one is.
        return min(choices, key=lambda b: (b[0] in elsewhere, b[0] not in seat.toolkits, b in held), default=None)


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
                        pool.warm_ups.remove(worker.job.toolkit)
                    else:
                        pool.add(finish(worker.job, *outcome))
                    worker.job = None
                    if worker.retired:
                        seat.worker, seat.toolkits = None, set()
    finally:
        for seat in pool.seats:
            if seat.worker:
                seat.worker.stop()
