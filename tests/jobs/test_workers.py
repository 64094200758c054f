import gc
import json
import multiprocessing
import operator
import os
import subprocess
import sys
import time

import psutil
import pytest
from processes import is_running, wait_until

from mlesite import report
from mlesite.cache.store import Cache
from mlesite.jobs import tasks, workers
from mlesite.jobs.job import Job
from mlesite.jobs.pool import Pool
from mlesite.jobs.runner import Runner
from mlesite.pipeline import make_site
from mlesite.values.results import Failure


def outcomes(jobs, cache=None, **options):
    runner = Runner(cache or Cache(None), lambda done, known: None, **options)
    runner.run(jobs)
    return [runner[job] for job in jobs]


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
    assert failure.is_our_fault == (not limits)
    assert sums == [1, 2, 3, 4, 5]
    assert job.key not in cache


def test_jobs_that_wait_for_a_result_follow_each_job_that_asked_for_it():
    jobs = [Job(operator.add, (1, 2), then=lambda total, by=by: [Job(operator.mul, (total, by))]) for by in (2, 5)]
    cache = Cache(None)
    outcomes(jobs, cache)
    assert [cache[Job(operator.mul, (3, by)).key] for by in (2, 5)] == [6, 15]


@pytest.mark.system
def test_a_pool_keeps_its_worker_and_replaces_one_that_died_while_idle():
    job = Job(os.getpid, ())
    with Pool() as pool:
        [first] = outcomes([job], workers=pool.run)
        assert outcomes([job], workers=pool.run) == [first]
        psutil.Process(first).kill()
        wait_until(lambda: first not in [child.pid for child in multiprocessing.active_children()])
        [second] = outcomes([job], workers=pool.run)
    assert second != first
    assert not is_running(second)


@pytest.mark.parametrize("mark", ["", "{.wrong}", "{.given}"])
def test_our_own_exception_is_a_problem_with_no_verdict_and_is_not_cached(mark, project, monkeypatch):
    root = project({"index.md": f"Text\n\nSo $1=2${mark}"})
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "check_obligation", operator.neg)
        printed = json.loads(report.as_json(make_site(root)))
        attempts = []
        make_site(root, progress=lambda done, known: attempts.append(done))
    [problem] = printed["problems"]
    assert (printed["claims"], problem["line"], problem["column"], len(attempts)) == ([], 3, 5, 1)
    assert "inside mlesite with TypeError" in problem["message"]


@pytest.mark.system
def test_a_page_that_passes_a_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(workers, "MEMORY_MB", 1)
    messages = [problem.message for problem in make_site(project({"index.md": "$1<2$"})).problems]
    assert any("could not be read" in message and "memory limit" in message for message in messages)


def test_a_claim_that_passes_a_limit_is_undecided(project):
    def stopping(jobs, finish):
        for job in jobs:
            is_a_proof = job.function is tasks.check_obligation
            stopping(finish(job, Failure("it took too long") if is_a_proof else job.function(*job.arguments)), finish)

    [finding] = make_site(project({"index.md": "$1<2$"}), workers=stopping).findings
    assert (finding.verdict["status"], finding.verdict["detail"]) == (
        "undecided",
        "this was not decided: it took too long",
    )


def test_workers_hash_alike_on_every_run():
    job = Job(hash, ("text",))
    assert outcomes([job]) == outcomes([job])


@pytest.mark.system
@pytest.mark.skipif(sys.platform != "linux", reason="only there is a fork safe")
def test_a_fork_has_its_own_limits_and_outlasts_its_source(monkeypatch):
    def outcome(worker, job):
        worker.start(job)
        found = []
        wait_until(lambda: found.extend(worker.poll() or ()) or found)
        worker.job = None
        return found[0]

    monkeypatch.setattr(workers, "CPU_SECONDS", 0.2)
    source = workers.Worker()
    outcome(source, Job(os.umask, (0o123,)))
    forks = [workers.Worker(source) for _ in range(2)]
    pids = [outcome(each, Job(os.getpid, ())) for each in (source, *forks)]
    assert "time limit" in outcome(forks[0], Job(sum, (range(10**15),))).reason
    assert "crashed" in outcome(source, Job(os._exit, (3,))).reason
    del source
    gc.collect()
    assert outcome(forks[1], Job(os.umask, (0,))) == 0o123
    forks[1].stop()
    assert len(set(pids)) == 3 and not any(map(is_running, pids))


@pytest.mark.system
@pytest.mark.skipif(sys.platform != "linux", reason="only there is a fork safe")
def test_a_swamped_worker_is_forked_and_a_forced_kill_ends_both():
    script = """if __name__ == "__main__":
        import time
        from mlesite.jobs import pool, workers
        from mlesite.jobs.job import Job, Toolkit
        pool.usable_cores, workers.FORK_SECONDS = lambda: 2, 60
        jobs = [Job(abs, (number,), Toolkit(object, backlog=1)) for number in range(40)]
        with pool.Pool() as own:
            own.run(jobs, lambda job, pid: [])
            print(flush=True)
            time.sleep(90)"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as build:
        build.stdout.readline()
        family = psutil.Process(build.pid).children(recursive=True)
        forks = [member for member in family if member.ppid() != build.pid]
        build.kill()
    assert len(forks) == 1
    wait_until(lambda: not any(is_running(member.pid) for member in family))
