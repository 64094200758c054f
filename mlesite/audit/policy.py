"""Which links are confirmed, which are suspect, and which are passed over."""

from mlesite.audit.asking import proof_of
from mlesite.audit.chains import Chain
from mlesite.audit.evidence import miscalculated, miscounted, restated, slipped
from mlesite.audit.exact import questions_of
from mlesite.audit.findings import Confirmed, Finding, PassedOver, Suspect
from mlesite.audit.identities import is_arithmetic
from mlesite.audit.page import Page
from mlesite.audit.steps import Step


def findings_on(chain: Chain, page: Page, confirms: bool) -> list[Finding]:
    """One wrong side makes two false links, and is reported once."""
    if chain.stated.cues.is_denied:
        return [PassedOver("denied") for _ in chain.signs]
    questions = questions_of(chain, page.chains, page.matrices)
    steps = [Step(chain, place, questions.get(sign.relation, []), page) for place, sign in enumerate(chain.signs)]
    found: list[Finding] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        follows_a_suspect = bool(found) and isinstance(found[-1], Suspect) and not found[-1].blames_the_left
        confirmed = _confirmed(step) if confirms else None
        finding = confirmed or _suspect(step, following, follows_a_suspect) or _passed_over(step, confirms)
        if isinstance(finding, Suspect) and follows_a_suspect and (finding.blames_the_left or not finding.mending):
            finding = PassedOver("follows a suspect")
        found.append(finding)
    return found


def _confirmed(step: Step) -> Confirmed | None:
    """The prover is slow on what is false, so it is not asked what numbers already speak against."""
    screens = {reading.question: reading.screen for reading in step.exact}
    for question in step.questions:
        screen = screens.get(question)
        if screen and screen.has_a_point():
            is_worth_asking = screen.holds_at_first()
        elif screen and any(reading.screen.has_a_point() for reading in step.readings):
            is_worth_asking = step.may_hold
        else:
            left, right = map(question.premises.letters_of, question.link.parts)
            is_worth_asking = bool(left & right) or is_arithmetic(question)
        if is_worth_asking and (proof := proof_of(question)):
            return Confirmed(*proof)
    return None


def _suspect(step: Step, following: Step | None, follows_a_suspect: bool) -> Suspect | None:
    if step.sign.text not in "=≈":
        return None
    if arithmetic := next(filter(is_arithmetic, step.questions), None):
        return miscounted(step, arithmetic)
    is_supposed = step.chain.is_lone and step.chain.stated.cues.is_supposed
    if is_supposed or step.sign.text != "=" or step.has_labels or step.may_hold:
        return None
    right_is_sound = following is not None and following.may_hold
    if not step.is_a_definition:
        left_first = follows_a_suspect or (right_is_sound and step.place > 0)
        if found := slipped(step, left_first) or miscalculated(step):
            return found
    return None if right_is_sound else restated(step)


def _passed_over(step: Step, was_tried: bool) -> PassedOver:
    if step.is_a_definition:
        return PassedOver("definition")
    if step.sign.text == "∼":
        return PassedOver("given")
    if not step.questions:
        return PassedOver("unread")
    return PassedOver("open" if was_tried else "slow")
