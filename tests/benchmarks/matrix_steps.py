"""The processor time of the steps in tests/cases/matrices.toml, each from its page to its verdict."""

import time
from statistics import median

from judging import outcome
from projects import lesson_of
from test_cases import CASES

from mlesite.checker.bind.binder import obligation_of
from mlesite.checker.check import check

TARGET = 50  # ms


def median_step():
    """In milliseconds. Each is checked once, after one other step has paid for the imports."""
    outcome(r"$\mathbf{P} \succ 0${.given} $\nabla_{\mathbf{z}} \log(1 + \|\mathbf{Pz}\|^2) = \mathbf{z}$")
    times = []
    for case in (case for case in CASES if case["id"].startswith("matrices/")):
        lesson, start = lesson_of(case["text"]), time.process_time()
        check(obligation_of(lesson.source, lesson.formulas[-1].claim))
        times.append(1000 * (time.process_time() - start))
    return median(times)
