"""Outcomes as verdicts, and what the marks {.wrong} and {.partly} make of them."""

from typing import Literal

from msgspec.structs import replace

from mlesite.checker.bind.obligations import Obligation
from mlesite.checker.explain.findings import MEND_FIRST, Explanation
from mlesite.checker.explain.text import as_html, as_plain
from mlesite.values.claims import Verdict

_FAILURES = ("refuted", "undecided", "unreadable")


def verdicts_on(obligation: Obligation, findings: list[Explanation], lacks_a_premise: bool) -> list[Verdict]:
    findings = list(dict.fromkeys(findings))
    if lacks_a_premise:  # what holds without an assumption holds with it, but a failure may be due to its absence
        findings = [_for_lack_of_a_premise(found) if found.status in _FAILURES else found for found in findings]
    if obligation.under_a_hypothesis:
        findings = list(map(_for_lack_of_the_hypothesis, findings))
    if obligation.mark == "wrong":
        return [_as_mistake(findings)]
    if obligation.partly:
        findings = [_let_off(found) for found in findings]
    return [_verdict(found) for found in findings]


def _verdict(found: Explanation) -> Verdict:
    givens = {given.source for given in found.premises.givens if given.source}
    definitions = {definition.source for definition in found.premises.definitions if definition.source}
    fault: Literal["own", "inherited"] = "inherited" if found.is_inherited else "own"
    return Verdict(
        relation=found.relation,
        status=found.status,
        detail=". ".join(map(as_plain, (found.detail, *found.taken))),
        html=as_html(found.detail),
        taken=list(map(as_html, found.taken)),
        hint=found.hint,
        givens=sorted(givens),
        definitions=sorted(definitions),
        step=found.is_step,
        fault=fault if found.status in _FAILURES else "none",
    )


def _for_lack_of_a_premise(found: Explanation) -> Explanation:
    if found.status == "unreadable":
        return found
    detail = ("a given or an equation that this may need cannot be read",)
    return Explanation(found.relation, "undecided", detail, MEND_FIRST, is_inherited=True)


def _for_lack_of_the_hypothesis(found: Explanation) -> Explanation:
    if found.status != "refuted" or found.is_false_as_it_stands:
        return found
    hint = r"State the hypothesis as a given, as in $\mu = 0${.given}."
    return Explanation(found.relation, "undecided", ("this fails unless the hypothesis beside it is assumed",), hint)


def _let_off(found: Explanation) -> Explanation:
    is_open = found.status in ("undecided", "unreadable") and found.may_be_let_off
    return replace(found, status="unchecked", hint="") if is_open else found


def _as_mistake(findings: list[Explanation]) -> Verdict:
    """A formula marked {.wrong} passes only if one of its links is refuted."""
    for found in findings:
        if found.status == "refuted":
            return {**_verdict(found), "hint": "", "fault": "none"}
    for found in findings:
        if found.status != "proved":
            detail = ("this is marked {.wrong} but was not refuted: ", *found.detail)
            return _verdict(replace(found, detail=detail))
    true = replace(findings[0], detail=("this is marked {.wrong}, but it is true",), hint="Unmark it.")
    return {**_verdict(true), "fault": "own"}
