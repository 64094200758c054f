"""Does the jobs whose results the cache lacks."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlesite.cache.store import FOLDER, Cache
from mlesite.jobs.job import Finish, Job, Progress, Toolkit
from mlesite.jobs.tasks import FONT_TOOLS, SYMPY
from mlesite.values.results import Failure

if TYPE_CHECKING:
    from mlesite.jobs.pool import Pool

RESULTS = "results"  # the cache of jobs

Workers = Callable[[Iterable[Job], Finish], None]  # as Pool.run


@contextmanager
def own_workers(warm_up: Sequence[Toolkit] = ()) -> Iterator[Workers]:
    """Workers that end with the block. They start at once to load some toolkits, or else when a job needs them."""
    with ExitStack() as stack:

        @cache
        def pool() -> "Pool":
            from mlesite.jobs.pool import Pool  # a warm build has no use for multiprocessing

            return stack.enter_context(Pool())

        if warm_up:
            pool().warm_up(warm_up)
        yield lambda jobs, finish: pool().run(jobs, finish)


def workers_for(folder: Path, use_cache: bool) -> AbstractContextManager[Workers]:
    """Those of one build of a project. A first build will need them, so they start to load their libraries now."""
    is_first = not (use_cache and os.access(folder / FOLDER / RESULTS, os.F_OK))
    return own_workers([SYMPY, FONT_TOOLS] if is_first else [])


def fresh_workers(jobs: Iterable[Job], finish: Finish) -> None:
    with own_workers() as workers:
        workers(jobs, finish)


class Runner:
    """Keeps the result or Failure of each job that it has run, and of all that followed from it.

    A cached result is used only if it `holds`, for it may depend on more than its job's arguments.
    """

    def __init__(
        self,
        cache: Cache,
        progress: Progress,
        workers: Workers = fresh_workers,
        holds: Callable[[Job, Any], bool] = lambda job, result: True,
    ) -> None:
        self._cache, self._progress, self._workers, self._holds = cache, progress, workers, holds
        self._results: dict[str, Any] = {}
        self._waiting: dict[str, list[Job]] = {}

    def __getitem__(self, job: Job) -> Any:
        return self._results[job.key]

    def run(self, jobs: Iterable[Job]) -> None:
        if missing := self._admit(jobs):
            self._workers(missing, self._finish)

    def _admit(self, jobs: Iterable[Job]) -> list[Job]:
        """Settle what is known, and return what is new."""
        new = []
        for job in jobs:
            is_cached = job.key not in self._results and job.key in self._cache
            if is_cached and self._holds(job, result := self._cache[job.key]):
                self._results[job.key] = result
            if job.key in self._waiting:
                self._waiting[job.key].append(job)
            elif job.key not in self._results:
                self._waiting[job.key] = [job]
                new.append(job)
            elif not isinstance(self[job], Failure):
                new += self._admit(job.then(self[job]))
        return new

    def _finish(self, job: Job, result: Any) -> list[Job]:
        self._results[job.key] = result
        askers = self._waiting.pop(job.key)
        self._progress(len(self._results), len(self._results) + len(self._waiting))
        if not isinstance(result, Failure):
            self._cache[job.key] = result
        return self._admit(askers)
