import operator
import os
import time

import pytest

from mlesite.cache.store import Cache
from mlesite.jobs import workers
from mlesite.jobs.job import Job
from mlesite.jobs.runner import run_jobs
from mlesite.values.results import Failure


def outcomes(jobs, cache=None):
    results = run_jobs(jobs, cache or Cache(None), lambda done, known: None)
    return [results[job.key] for job in jobs]


@pytest.mark.parametrize(
    ("job", "limits", "words"),
    [
        (Job(sum, (range(10**15),)), {"CPU_SECONDS": 0.2}, "time limit"),
        (Job(time.sleep, (1000,)), {"WALL_SECONDS": 5}, "no answer"),
        (Job(list, (range(10**8),)), {"MEMORY_MB": 100}, "memory limit"),
        (Job(os._exit, (3,)), {}, "crashed"),
        (Job(operator.truediv, (1, 0)), {}, "ZeroDivisionError"),
    ],
)
def test_a_runaway_job_fails_alone_and_is_not_cached(job, limits, words, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(workers, name, value)
    cache, others = Cache(None), [Job(operator.add, (n, 1)) for n in range(5)]
    failure, *sums = outcomes([job, *others], cache)
    assert isinstance(failure, Failure)
    assert words in failure.reason
    assert sums == [1, 2, 3, 4, 5]
    assert job.key not in cache


def test_jobs_that_wait_for_a_result_follow_each_job_that_asked_for_it():
    jobs = [Job(operator.add, (1, 2), then=lambda total, by=by: [Job(operator.mul, (total, by))]) for by in (2, 5)]
    assert sorted(run_jobs(jobs, Cache(None), lambda done, known: None).values()) == [3, 6, 15]


def test_workers_hash_alike_on_every_run():
    job = Job(hash, ("text",))
    assert outcomes([job]) == outcomes([job])
