"""The stages for a formula about matrices: each link is proved and vetoed, or else tried for a counterexample."""

from contextlib import suppress
from fractions import Fraction
from functools import cache

from msgspec.structs import replace

from mlesite.checker.bind.matrices.questions import (
    MatrixObligation,
    MatrixQuestion,
    MatrixReading,
    Property,
    Reservation,
    Setting,
)
from mlesite.checker.bind.matrices.suppositions import exact_side
from mlesite.checker.bind.matrices.terms import with_value
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.evaluate.matrices.tables import Table
from mlesite.checker.evaluate.matrices.trials import FalseAt, matrix_counterexample, matrix_opinion
from mlesite.checker.parse.tree import ONE, Link
from mlesite.checker.prove.matrices.deciding import holds, proof_of, simplified, solution_of
from mlesite.checker.prove.matrices.outcomes import (
    Entries,
    MatrixOpen,
    MatrixOutcome,
    MatrixProof,
    MatrixRefutation,
    MatrixVeto,
    MatrixWitness,
    Unshown,
)


def matrix_outcomes(obligation: MatrixObligation) -> tuple[list[MatrixOutcome], MatrixReading]:
    """Those of the first reading that passes, or else of the one that comes nearest."""
    tried: list[tuple[list[MatrixOutcome], MatrixReading]] = []
    for reading in obligation.readings:
        outcomes = _outcomes(reading)
        if all(map(_passes, outcomes)):
            return outcomes, reading
        tried.append((outcomes, reading))

    def faults(pair: tuple[list[MatrixOutcome], MatrixReading]) -> list[int]:
        return [sum(isinstance(each, kind) for each in pair[0]) for kind in (Refused, MatrixRefutation, MatrixOpen)]

    return min(tried, key=faults)


def _passes(outcome: MatrixOutcome) -> bool:
    return isinstance(outcome, MatrixProof) or (
        isinstance(outcome, MatrixRefutation) and outcome.question.asks == "in general"
    )


def _outcomes(reading: MatrixReading) -> list[MatrixOutcome]:
    outcomes = [each if isinstance(each, Refused) else _outcome(each) for each in reading.links]
    is_let_off = [isinstance(each, Refused | MatrixOpen) for each in outcomes]
    for first, last, question in reading.bridges:
        if all(is_let_off[first : last + 1]) and isinstance(
            found := _outcome(question), MatrixProof | MatrixRefutation
        ):
            is_let_off[first] = False
            outcomes.append(found)
    return outcomes


def _outcome(question: MatrixQuestion) -> MatrixOutcome:
    """A link that holds for any data is proved so. Any other is about the data of the page, if they meet its givens."""
    for other in question.alternatives:
        if isinstance(outcome := _of_any_values(other), MatrixProof | MatrixVeto):
            return outcome
    if (measured := question.of_the_data) is None:
        return _of_any_values(question)
    if question.stands_for != "≈" and isinstance(outcome := _of_any_values(question), MatrixProof):
        return outcome
    with suppress(Unshown):
        if all(not each.over and holds(each.link, Setting()) for each in measured.setting.properties):
            return _of_any_values(replace(measured, setting=Setting()))
    return MatrixOpen(replace(question, reservation=Reservation.DATA), None)


def _of_any_values(question: MatrixQuestion) -> MatrixOutcome:
    @cache
    def counterexample() -> FalseAt | None:
        if question.reservation or question.asks == "equation":
            return None
        return matrix_counterexample(question.link, _with_its_equation(question))

    if question.asks == "definition":
        return MatrixProof(question)
    if question.asks == "given":
        return _with_second_opinion(MatrixProof(question))
    failure = None
    try:
        proof = proof_of(question, lambda: counterexample() is not None)
        if proof and question.asks != "in general":
            return _with_second_opinion(proof)
    except Unshown as error:
        failure = error
    if (found := counterexample()) is None:
        return MatrixOpen(question, failure)
    correction = None
    with suppress(Unshown):
        if question.equation:
            correction = solution_of(question.equation, question.setting)
        elif question.link.sign == "=" and question.stands_for in (None, "∼"):
            correction = simplified(question.link.left, question.setting)
        elif question.stands_for == "≈":
            correction = simplified(exact_side(question.link), question.setting)
    return MatrixRefutation(question, _witness(found), correction)


def _assuming(setting: Setting, link: Link) -> Setting:
    return replace(setting, properties=(*setting.properties, Property(link)))


def _with_its_equation(question: MatrixQuestion) -> Setting:
    return _assuming(question.setting, question.equation.link) if question.equation else question.setting


def _with_second_opinion(proof: MatrixProof) -> MatrixProof | MatrixVeto:
    """Anything follows from a contradiction, so a proof also needs one point that meets its givens."""
    question, claims = proof.question, [(proof.question.link, proof.question.setting)]
    if question.equation and proof.solution:
        name, solution = min(question.equation.unknown.free), proof.solution
        links = dict.fromkeys((question.equation.link, question.link))
        claims = [(with_value(it, name, solution), question.setting.at(name, solution)) for it in links]
    elif question.equation and (proof.is_a_step or question.asks == "equation"):  # which has no one solution to put in
        objection = matrix_opinion(question.link, _with_its_equation(question)).objection
        if objection:
            return MatrixVeto(question, _witness(objection))
        claims = [(Link(ONE, "=", ONE), question.setting)]
    for link, setting in claims:
        opinion = matrix_opinion(link, setting)
        if opinion.objection or not opinion.has_a_point:
            return MatrixVeto(question, _witness(opinion.objection) if opinion.objection else None)
    return proof


def _witness(found: FalseAt) -> MatrixWitness:
    def named(name: str, count: int, place: int) -> str:
        return name.replace("•", str(place + 1)) if count > 1 else name

    values = (
        (named(name, len(each), at), _entries(it))
        for name, each in sorted(found.values.items())
        for at, it in enumerate(each)
    )
    laws = (
        (named(name, len(each), at), _entries(it[0]), _entries(it[1]))
        for name, each in found.laws.items()
        for at, it in enumerate(each)
    )
    return MatrixWitness(
        tuple(values), tuple(laws), found.sides and (_entries(found.sides[0]), _entries(found.sides[1]))
    )


def _entries(value: Table) -> Entries:
    return tuple(tuple(map(Fraction, row)) for row in value)
