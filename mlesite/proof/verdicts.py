"""The wording of verdicts."""

from mlesite.notation.names import CONSTANTS
from mlesite.notation.show import show, show_link
from mlesite.notation.tree import Link
from mlesite.proof.failures import WHOLE, NoMaximiser, Undecided, Undefined
from mlesite.proof.printing import given_hint
from mlesite.proof.setting import Setting
from mlesite.proof.world import world_of
from mlesite.values.claims import Status, Verdict, bare_verdict

FAILURES = ("refuted", "undecided", "unreadable")


def verdict(relation: int, status: Status, detail: str, hint: str = "") -> Verdict:
    return bare_verdict(status, detail, hint, relation)


def inherited(detail: str, relation: int = 0) -> Verdict:
    return {**verdict(relation, "undecided", detail, "Mend that first."), "fault": "inherited"}


def undecided(link: Link, failure: Undecided | None) -> Verdict:
    detail, hint = f"{show_link(link)} could be neither proved nor refuted", Undecided.hint
    if isinstance(failure, Undefined):
        subject = show(failure.subject)
        detail = f"{show(failure.part)} needs {subject} {failure.need}, which the givens do not ensure"
        need = r"\in \mathbb{N}" if failure.need == WHOLE else failure.need
        hint = given_hint(f"{subject} {need}") if failure.subject.names() else ""
    elif isinstance(failure, NoMaximiser):
        detail, hint = f"{detail}: there may be no maximiser, as in one case {failure}", failure.hint
    elif failure:
        detail = f"{detail}: {failure}"
    return verdict(link.relation, "undecided", detail, hint)


def unsatisfiable(relation: int, setting: Setting) -> Verdict:
    possible = any(world_of(setting).region.cells())
    detail = "no values were found that meet all of the givens" if possible else "the givens contradict each other"
    hint = "A given lasts to the end of its table row, list item, quote, block or section. Put each case in its own."
    if constants := setting.givens[-1].names() & CONSTANTS:
        hint = f"{min(constants)} is always the constant. For a variable, choose another letter."
    return verdict(relation, "undecided", f"{detail}: {', '.join(map(show_link, setting.givens))}", hint)


def as_mistake(verdicts: list[Verdict]) -> Verdict:
    """A formula marked {.wrong} passes only if one of its links is refuted."""
    for found in verdicts:
        if found["status"] == "refuted":
            return {**found, "fault": "none", "hint": ""}
    for found in verdicts:
        if found["status"] != "proved":
            return {**found, "detail": f"this is marked {{.wrong}} but was not refuted: {found['detail']}"}
    return {**verdicts[0], "detail": "this is marked {.wrong}, but it is true", "hint": "Unmark it.", "fault": "own"}
