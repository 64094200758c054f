"""Slow work as values, and doing only what the cache lacks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mlesite.cache import Cache, digest

Progress = Callable[[int, int], None]  # jobs done, and jobs known so far


@dataclass(frozen=True, eq=False)
class Job:
    """A call whose result is JSON. The function is named, so that its libraries are imported only in a worker."""

    function: str  # such as mlesite.proof.check.check
    arguments: tuple[Any, ...]
    batch: str = ""  # jobs of one batch share work when one process does them
    then: Callable[[Any], Iterable["Job"]] = lambda _: ()  # the jobs that wait for the result
    warm_up: str = ""  # a function that those jobs call

    @cached_property
    def key(self) -> str:
        return digest(self.function, self.arguments)


@dataclass(frozen=True)
class Failure:
    """Why a job has no result. It is never cached, as another machine or another day may do better."""

    reason: str
    details: tuple[Any, ...] = ()


def run_jobs(jobs: Iterable[Job], cache: Cache, progress: Progress) -> dict[str, Any]:
    """The result or Failure of each job and of all that follow from it, by key."""
    results: dict[str, Any] = {}
    waiting: dict[str, list[Job]] = {}

    def admit(candidates: Iterable[Job]) -> list[Job]:
        """Settle what is known, and return what is new."""
        new = []
        for job in candidates:
            if job.key in cache:
                results[job.key] = cache[job.key]
                new += admit(job.then(results[job.key]))
            elif job.key in waiting:
                waiting[job.key].append(job)
            else:
                waiting[job.key] = [job]
                new.append(job)
        return new

    def finish(job: Job, result: Any) -> list[Job]:
        results[job.key] = result
        progress(len(results), len(results.keys() | waiting.keys()))
        if isinstance(result, Failure):
            return []
        cache[job.key] = result
        return admit(waiting.pop(job.key))

    if missing := admit(jobs):
        from mlesite.pool import run_in_workers  # a warm build has no use for multiprocessing

        run_in_workers(missing, finish)
    return results
