"""The two jobs of a figure: its model, and then its drawing."""

from collections.abc import Iterable, Iterator
from typing import Any

from mlesite.jobs import tasks
from mlesite.jobs.job import Job
from mlesite.jobs.runner import Runner
from mlesite.values.figure import Fault, FigureModel, FigureSource
from mlesite.values.lesson import Figure
from mlesite.values.problems import Problem
from mlesite.values.results import Failure

DRAWING_SECONDS = 60  # contours may take an integral at each of 5,000 points


def figure_job(figure: Figure) -> Job:
    return Job(tasks.derive_figure, (figure.source,), tasks.SYMPY, then=_drawing, warm_up=tasks.MATPLOTLIB)


def _drawing(model: FigureModel | Fault | Failure) -> Iterator[Job]:
    if isinstance(model, dict):
        yield Job(tasks.draw_figure, (model,), tasks.MATPLOTLIB, cpu_seconds=DRAWING_SECONDS)


def drawn_figures(
    figures: Iterable[tuple[Figure, Job]], done: Runner, problems: list[Problem]
) -> dict[FigureSource, tuple[FigureModel, dict[str, Any]]]:
    drawn = {}
    for figure, derivation in figures:
        model = done[derivation]
        result = next((done[job] for job in _drawing(model)), model)
        if isinstance(result, list):  # as JSON has it
            fault = Fault(*result)
            problems.append(Problem(figure.places[fault.number], fault.message, fault.hint))
        elif isinstance(result, Failure):
            problems.append(Problem(figure.place, f"the figure cannot be made: {result.reason}"))
        else:
            drawn[figure.source] = model, result
    return drawn
