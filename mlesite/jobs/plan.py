"""The slow work that lessons ask for, and what its results mean for them."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mlesite.jobs import tasks
from mlesite.jobs.answers import answer_keys
from mlesite.jobs.claims import binding_job, checked_claims, key_jobs_of
from mlesite.jobs.figures import drawn_figures, figure_job
from mlesite.jobs.job import Job
from mlesite.jobs.runner import Runner
from mlesite.jobs.runs import chains, output_of, run_problem
from mlesite.output.font import characters_of
from mlesite.project.files import CONTENT, Project
from mlesite.values.answers import AnswerKey
from mlesite.values.lesson import Explorer, Lesson, Listing
from mlesite.values.likelihood import Model
from mlesite.values.problems import Place, Problem
from mlesite.values.results import Failure, Output, Results


class _Plan(NamedTuple):
    models: Mapping[str, Job]  # by the lesson's file
    bindings: Mapping[str, Job | None]  # likewise
    runs: Mapping[tuple[Listing, ...], Job]


def do_work(
    project: Project, lessons: Sequence[Lesson], inputs: str, other_characters: str, done: Runner
) -> tuple[Results, list[Problem]]:
    """`inputs` is a digest of what code may read. The font also gets the `other_characters`, which other lessons need.

    A claim's problems are in its verdicts, unless mlesite itself failed on it. It then has none.
    """
    plan = _plan(project, lessons, inputs)
    # Models go first, since drawings wait for them.
    characters = characters_of(lessons, []) + other_characters
    figures = [(figure, figure_job(figure)) for lesson in lessons for figure in lesson.figures]
    first = [*plan.models.values(), *(job for _, job in figures)]
    done.run([*first, *filter(None, plan.bindings.values()), _font(characters), *plan.runs.values()])
    problems: list[Problem] = []
    verdicts, symbols = {}, {}
    keys: dict[Place, AnswerKey] = {}
    for lesson in lessons:
        verdicts[lesson.file], symbols[lesson.file] = checked_claims(lesson, plan.bindings[lesson.file], done, problems)
        if (binding := plan.bindings[lesson.file]) and not isinstance(bound := done[binding], Failure):
            keys |= answer_keys(key_jobs_of(lesson, bound), verdicts[lesson.file], done, problems)
    outputs: dict[Listing, Output] = {}
    models, drawings = {}, {}
    for chain, job in plan.runs.items():
        if isinstance(ran := done[job], Failure):
            problems.append(run_problem(chain, ran))
        else:
            outputs.update(zip(chain, map(output_of, ran), strict=True))
    for lesson in lessons:
        if explorer := lesson.explorer:
            model = done[plan.models[lesson.file]]
            drawn = [done[job] for job in _drawings(explorer, model)]
            places = [explorer.place, *(preset.place for preset in explorer.presets)]
            for place, result in zip(places, [model, *drawn], strict=False):
                if isinstance(result, str | Failure):
                    reason = result if isinstance(result, str) else f"the explorer cannot be made: {result.reason}"
                    problems.append(Problem(place, reason))
            if not isinstance(model, str | Failure):
                models[lesson.file], drawings[lesson.file] = model, drawn
    font_job = _font(characters + characters_of([], (found for each in verdicts.values() for found in each.values())))
    done.run([font_job])  # which is new only if a proofs page has a character that no lesson has
    if isinstance(font := done[font_job], Failure):
        place = Place(f"{CONTENT}/{project.lessons[0]}")
        problems.append(Problem(place, f"the maths font cannot be made: {font.reason}"))
    plots = drawn_figures(figures, done, problems)
    return Results(verdicts, symbols, outputs, models, drawings, font, plots, keys), problems


def _plan(project: Project, lessons: Sequence[Lesson], inputs: str) -> _Plan:
    to_run = [(lesson, chain) for lesson in lessons for chain in chains(lesson)]
    content = str(project.root / CONTENT)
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
    return _Plan(models, {lesson.file: binding_job(lesson) for lesson in lessons}, runs)


def _font(characters: str) -> Job:
    return Job(tasks.subset_font, ("".join(sorted(set(characters))),), tasks.FONT_TOOLS)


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
