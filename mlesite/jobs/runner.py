"""Does the jobs whose results the cache lacks."""

from collections.abc import Iterable
from typing import Any

from mlesite.cache.store import Cache
from mlesite.jobs.job import Job, Progress
from mlesite.values.results import Failure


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
        from mlesite.jobs.pool import run_in_workers  # a warm build has no use for multiprocessing

        run_in_workers(missing, finish)
    return results
