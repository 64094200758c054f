"""The jobs of a lesson's claims: one that binds the page, and then one for each obligation."""

from collections.abc import Iterator

from mlesite.jobs import tasks
from mlesite.jobs.answers import key_jobs
from mlesite.jobs.job import Job
from mlesite.jobs.runner import Runner
from mlesite.values.claims import BoundPage, Claim, SymbolRow, Verdict, bare_verdict
from mlesite.values.lesson import Exercise, Lesson
from mlesite.values.problems import Problem
from mlesite.values.results import Failure

_SECONDS, _SECONDS_FOR_A_CLAIM = 10, 0.1  # of processor time, to bind a page
_REPORT_IT = "the fault is mlesite's, so please report it; to go on, rewrite the formula or mark it {.unchecked}"


def _checked(lesson: Lesson) -> tuple[Claim, ...]:
    claims = (formula.claim for formula in lesson.formulas)
    return tuple(dict.fromkeys(claim for claim in claims if claim and claim.mark != "unchecked"))


def binding_job(lesson: Lesson) -> Job | None:
    """None if the lesson has nothing to check."""
    if not (claims := _checked(lesson)):
        return None
    return Job(
        tasks.bind_page,
        (lesson.source, claims),
        tasks.SYMPY,
        then=lambda bound: (*_obligation_jobs(lesson.file, bound), *key_jobs_of(lesson, bound).values()),
        cpu_seconds=_SECONDS + _SECONDS_FOR_A_CLAIM * len(claims),
    )


def key_jobs_of(lesson: Lesson, bound: BoundPage) -> dict[Exercise, Job]:
    return key_jobs(lesson, dict(zip(_checked(lesson), bound["obligations"], strict=True)))


def _obligation_jobs(file: str, bound: BoundPage) -> Iterator[Job]:
    for packed in bound["obligations"]:
        yield Job(tasks.check_obligation, (packed,), tasks.SYMPY, batch=file)


def checked_claims(
    lesson: Lesson, binding: Job | None, done: Runner, problems: list[Problem]
) -> tuple[dict[Claim, list[Verdict]], list[SymbolRow]]:
    """The verdicts on each claim, and the page's symbols. Where mlesite itself failed, a problem takes their place."""
    bound = done[binding] if binding else BoundPage(obligations=[], symbols=[])
    if isinstance(bound, Failure):
        place = next(
            formula.place for formula in lesson.formulas if formula.claim and formula.place.lesson == lesson.file
        )
        hint = _REPORT_IT if bound.is_our_fault else "split the lesson in two"
        problems.append(Problem(place, f"the formulas of this page could not be read: {bound.reason}", hint))
        return {formula.claim: [] for formula in lesson.formulas if formula.claim}, []
    outcomes = dict(zip(_checked(lesson), (done[job] for job in _obligation_jobs(lesson.file, bound)), strict=True))
    verdicts: dict[Claim, list[Verdict]] = {}
    for formula in lesson.formulas:
        if not formula.claim:
            continue
        outcome = outcomes.get(formula.claim, [bare_verdict("unchecked")])
        if isinstance(outcome, Failure) and outcome.is_our_fault:
            problems.append(Problem(formula.place, f"this could not be checked: {outcome.reason}", _REPORT_IT))
            outcome = []
        elif isinstance(outcome, Failure):
            hint = "split it into smaller steps, or mark it {.unchecked}"
            outcome = [bare_verdict("undecided", f"this was not decided: {outcome.reason}", hint)]
        verdicts[formula.claim] = outcome
    return verdicts, bound["symbols"]
