"""The slow work that lessons ask for, and what its results mean for them."""

import hashlib
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from mlesite.cache.memo import remembered
from mlesite.cache.store import Cache, digest
from mlesite.jobs import tasks
from mlesite.jobs.job import Job, Progress
from mlesite.jobs.runner import run_jobs
from mlesite.jobs.runs import chains, output_of, run_problem
from mlesite.output.font import characters
from mlesite.project.explorer_links import impossible, linked_data
from mlesite.project.files import CONTENT, Project
from mlesite.values.claims import Claim, Verdict, bare_verdict
from mlesite.values.lesson import Explorer, Lesson, Listing
from mlesite.values.likelihood import Model
from mlesite.values.problems import Place, Problem
from mlesite.values.results import Failure, Output, Results


class _Plan(NamedTuple):
    models: Mapping[str, Job]  # by the lesson's file
    claims: Mapping[Claim, Job | None]  # None if unchecked
    runs: Mapping[tuple[Listing, ...], Job]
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
    problems: list[Problem] = []
    outputs: dict[Listing, Output] = {}
    models, drawings = {}, {}
    for chain, job in plan.runs.items():
        if isinstance(ran := done[job.key], Failure):
            problems.append(run_problem(chain, ran))
        else:
            outputs.update(zip(chain, map(output_of, ran), strict=True))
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
    problems += _link_problems(lessons, models)
    font_job = _font(lessons, (verdict["html"] for found in verdicts.values() for verdict in found))
    if font_job.key not in done:  # the proofs page has a character that no lesson has
        done |= run_jobs([font_job], cache, progress)
    if isinstance(font := done[font_job.key], Failure):
        problems.append(Problem(Place(lessons[0].file), f"the maths font cannot be made: {font.reason}"))
    return Results(verdicts, outputs, models, drawings, font), problems


def _plan(project: Project, lessons: Sequence[Lesson]) -> _Plan:
    claims = {
        claim: None if claim.mark == "unchecked" else Job(tasks.check_claim, (claim,), tasks.SYMPY, lesson.file)
        for lesson in lessons
        for formula in lesson.formulas
        if (claim := formula.claim)
    }
    to_run = [(lesson, chain) for lesson in lessons for chain in chains(lesson)]
    content, inputs = str(project.root / CONTENT), _inputs(project) if to_run else ""
    runs = {
        chain: Job(
            tasks.run_listings,
            (
                content,
                posixpath.dirname(chain[0].file or lesson.page),
                tuple((it.file, it.code) for it in chain),
                inputs,
            ),
            tasks.SUBPROCESSES,
        )
        for lesson, chain in to_run
    }
    models = {lesson.file: _model(lesson.explorer) for lesson in lessons if lesson.explorer}
    return _Plan(models, claims, runs, _font(lessons))


def _font(lessons: Sequence[Lesson], details: Iterable[str] = ()) -> Job:
    formulas = (formula.mathml for lesson in lessons for formula in lesson.formulas)
    return Job(tasks.subset_font, (characters([*formulas, *details]),), tasks.FONT_TOOLS)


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


@remembered
def _objection(model: Model, data: tuple[Fraction, ...], at: Fraction | None) -> str:
    from mlesite.figures.evaluate import holds  # a warm build has no use for mpmath

    if at is not None and not holds(model["domain"], {"at": at}):
        return f"at={float(at):g} is outside the domain of {model['parameter']}"
    outside = (x for x in dict.fromkeys(data) if not holds(model["support"], {"x": x}))
    return next((f"the model allows no observation of {float(x):g}" for x in outside), "")


def _link_problems(lessons: Sequence[Lesson], models: Mapping[str, Model | str | Failure]) -> list[Problem]:
    problems: list[Problem] = []
    for place, file, data, at in linked_data(lessons, problems):
        if not isinstance(model := models[file], str | Failure) and (reason := _objection(model, data, at)):
            problems.append(impossible(place, reason))
    return problems
