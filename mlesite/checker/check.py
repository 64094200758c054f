"""The stages in order: a page is bound, and each of its obligations is lowered, proved, vetoed and explained."""

from mlesite.checker.bind.binder import packed_obligations
from mlesite.checker.bind.lower.obligation import goal_of
from mlesite.checker.bind.matrices.questions import MatrixObligation
from mlesite.checker.bind.obligations import Binding, Obligation, unpack
from mlesite.checker.bind.table import table_of
from mlesite.checker.bind.tasks import Doubt, Refused
from mlesite.checker.constants import with_named_quantiles
from mlesite.checker.explain.findings import finding_of
from mlesite.checker.explain.matrices import matrix_finding
from mlesite.checker.explain.symbols import symbol_rows
from mlesite.checker.explain.verdicts import verdicts_on
from mlesite.checker.matrices import matrix_outcomes
from mlesite.checker.numbers import doubted, outcomes_of, passes
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.outcomes import Misread, Open
from mlesite.values.claims import BoundPage, Claim, PageSource, Verdict


def bind_page(page: PageSource, claims: tuple[Claim, ...]) -> BoundPage:
    return BoundPage(obligations=packed_obligations(page, claims), symbols=symbol_rows(table_of(page)))


def check_packed(packed: str) -> list[Verdict]:
    return check(unpack(packed))


def check(obligation: Obligation) -> list[Verdict]:
    """A verdict for each link of the formula, or one for all of a formula that is marked {.wrong}."""
    if obligation.matrices and not obligation.parts:
        return _of_matrices(obligation, obligation.matrices)
    outcomes, binding = outcomes_of(obligation)
    outcomes = list(map(with_named_quantiles, outcomes))
    if obligation.matrices and obligation.matrices.is_a_second_try:
        undecided = [each for each in outcomes if not passes([each])]
        if undecided and all(isinstance(each, Open) and not (each.doubt or each.failure) for each in undecided):
            verdicts = _of_matrices(obligation, obligation.matrices)
            if all(each["status"] in ("proved", "defined") for each in verdicts):
                return verdicts
    elif obligation.matrices and not passes(outcomes):
        links = (link for reading in obligation.matrices.readings for link in reading.links)
        if not all(isinstance(link, Refused) for link in links) or all(isinstance(it, Misread) for it in outcomes):
            return _of_matrices(obligation, obligation.matrices)
        outcomes = doubted(outcomes, Doubt.OPAQUE)  # it may hold by a given about matrices
    lacks_a_premise = binding.lacks_a_premise or _lacks_its_equation(obligation, binding)
    return verdicts_on(obligation, list(map(finding_of, outcomes)), lacks_a_premise)


def _of_matrices(obligation: Obligation, matrices: MatrixObligation) -> list[Verdict]:
    outcomes, reading = matrix_outcomes(matrices)
    verdicts = verdicts_on(obligation, [matrix_finding(each, reading) for each in outcomes], lacks_a_premise=False)
    return [{**each, "givens": list(matrices.givens), "definitions": list(matrices.definitions)} for each in verdicts]


def _lacks_its_equation(obligation: Obligation, binding: Binding) -> bool:
    try:
        goal_of(obligation, binding.premises)
    except Unreadable:
        return obligation.mark != "solve"
    return False
