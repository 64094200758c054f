"""The slow work that lessons ask for, and what its results mean for them."""

import hashlib
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from mlesite.cache.store import Cache, digest
from mlesite.jobs import tasks
from mlesite.jobs.job import Job, Progress
from mlesite.jobs.runner import run_jobs
from mlesite.output.font import characters
from mlesite.project.files import CONTENT, Project
from mlesite.values.claims import Claim, Verdict, bare_verdict
from mlesite.values.lesson import Explorer, Lesson, Listing
from mlesite.values.likelihood import Model
from mlesite.values.problems import Place, Problem
from mlesite.values.results import Failure, Results


class _Plan(NamedTuple):
    models: Mapping[str, Job]  # by the lesson's file
    claims: Mapping[Claim, Job | None]  # None if unchecked
    runs: Mapping[Listing, Job]
    font: Job


def do_work(
    project: Project, lessons: Sequence[Lesson], cache: Cache, progress: Progress
) -> tuple[Results, list[Problem]]:
    """The problems are those of code runs and explorers. Those of claims are in their verdicts."""
    plan = _plan(project, lessons)
    # Models go first, since drawings wait for them.
    done = run_jobs(
        [*plan.models.values(), plan.font, *plan.runs.values(), *filter(None, plan.claims.values())], cache, progress
    )
    verdicts = {
        claim: _verdicts(done[job.key]) if job else [bare_verdict("unchecked")] for claim, job in plan.claims.items()
    }
    problems, outputs, models, drawings = [], {}, {}, {}
    for listing, job in plan.runs.items():
        if isinstance(output := done[job.key], Failure):
            problems.append(_run_problem(listing, output))
        else:
            outputs[listing.file or listing.code] = output
    for lesson in lessons:
        if explorer := lesson.explorer:
            model = done[plan.models[lesson.file].key]
            drawn = [done[job.key] for job in _drawings(explorer, model)]
            places = [explorer.place, *(preset.place for preset in explorer.presets)]
            for place, result in zip(places, [model, *drawn], strict=False):
                if isinstance(result, str | Failure):
                    reason = result if isinstance(result, str) else f"the explorer cannot be made: {result.reason}"
                    problems.append(Problem(place, reason))
            models[lesson.file], drawings[lesson.file] = model, drawn
    if isinstance(font := done[plan.font.key], Failure):
        problems.append(Problem(Place(lessons[0].file), f"the maths font cannot be made: {font.reason}"))
    return Results(verdicts, outputs, models, drawings, font), problems


def _plan(project: Project, lessons: Sequence[Lesson]) -> _Plan:
    claims = {
        claim: None if claim.mark == "unchecked" else Job(tasks.check_claim, (claim,), tasks.SYMPY, lesson.file)
        for lesson in lessons
        for formula in lesson.formulas
        if (claim := formula.claim)
    }
    to_run = [(lesson, listing) for lesson in lessons for listing in lesson.listings if listing.run]
    content, inputs = str(project.root / CONTENT), _inputs(project) if to_run else ""
    runs = {
        listing: Job(
            tasks.run_listing,
            (content, posixpath.dirname(listing.file or lesson.page), listing.file, listing.code, inputs),
            tasks.SUBPROCESSES,
        )
        for lesson, listing in to_run
    }
    used = characters(formula.mathml for lesson in lessons for formula in lesson.formulas)
    models = {lesson.file: _model(lesson.explorer) for lesson in lessons if lesson.explorer}
    return _Plan(models, claims, runs, Job(tasks.subset_font, (used,), tasks.FONT_TOOLS))


def _model(explorer: Explorer) -> Job:
    return Job(
        tasks.derive_model,
        (explorer.source,),
        tasks.SYMPY,
        then=lambda model: _drawings(explorer, model),
        warm_up=tasks.MATPLOTLIB,
    )


def _drawings(explorer: Explorer, model: Model | str | Failure) -> Iterator[Job]:
    for preset in () if isinstance(model, str | Failure) else explorer.presets:
        at = explorer.presets[0].at if preset.at is None else preset.at
        yield Job(tasks.draw_preset, (model, explorer.window, explorer.step, preset.data, at), tasks.MATPLOTLIB)


def _inputs(project: Project) -> str:
    """A digest of all that run code could import or read from content/, the lessons aside."""
    contents = []
    for name in sorted(project.files.keys() - set(project.lessons)):
        try:
            with project.files[name].open("rb") as file:
                contents.append((name, hashlib.file_digest(file, "sha256").digest()))
        except OSError:  # then the code cannot read it either
            continue
    return digest(contents)


def _verdicts(result: Any) -> list[Verdict]:
    if not isinstance(result, Failure):
        return list(result)
    hint = "split it into smaller steps, or mark it {.unchecked}"
    detail = f"this was not decided: {result.reason}"
    return [bare_verdict("undecided", detail, hint)]


def _run_problem(listing: Listing, failure: Failure) -> Problem:
    place = listing.place
    if failure.details:
        file, line = failure.details
        place = Place(f"{CONTENT}/{file}", line) if file else Place(place.file, place.line + line, place.column)
    hint = f"{listing.place.file}:{listing.place.line} marks this code to be run"
    return Problem(place, f"the code failed: {failure.reason}", hint)
