"""Which links are confirmed, which are suspect, and which are passed over."""

from mlesite.audit.chains import Chain
from mlesite.audit.confirming import confirmed
from mlesite.audit.evidence import is_arithmetic, miscalculated, miscounted, misruled, restated, slipped, slipped_unseen
from mlesite.audit.exact import ChainReader
from mlesite.audit.page import NotesPage
from mlesite.audit.steps import ChainStep, Conclusion, PassedOver, Suspect
from mlesite.checker.parse.printed.spelling import atoms_in


def conclusions_on(chain: Chain, page: NotesPage, confirms: bool) -> list[Conclusion]:
    """One wrong side makes two false links, and is reported once."""
    if chain.stated.cues.is_denied:
        return [PassedOver("denied") for _ in chain.signs]
    reader = ChainReader(chain, page.chains, page.matrices_in(chain))
    steps = [ChainStep(chain, place, reader, page) for place in range(len(chain.signs))]
    found: list[Conclusion] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        follows_a_suspect = bool(found) and isinstance(found[-1], Suspect) and not found[-1].blames_the_left
        is_quick = not (chain.has_letters(step.place) or chain.has_letters(step.place + 1))
        proof = confirmed(step) if confirms or is_quick else None
        conclusion = proof or _suspect(step, following, follows_a_suspect) or _passed_over(step, confirms)
        if (
            isinstance(conclusion, Suspect)
            and follows_a_suspect
            and (conclusion.blames_the_left or not conclusion.mending)
        ):
            conclusion = PassedOver("follows a suspect")
        found.append(conclusion)
    return found


def _suspect(step: ChainStep, following: ChainStep | None, follows_a_suspect: bool) -> Suspect | None:
    if step.sign.text not in "=≈":
        return None
    if arithmetic := next(filter(is_arithmetic, step.questions), None):
        return miscounted(step, arithmetic)
    if step.chain.stated.cues.is_restricted or _has_an_imaginary_unit(step.chain):
        return None
    is_one_equation = step.chain.is_lone or (
        len(step.chain.signs) == 2 and not step.chain.has_letters(2)
    )  # a = b = 1/2
    is_supposed = is_one_equation and step.chain.stated.cues.is_supposed
    if is_supposed or step.sign.text != "=" or step.has_labels:
        return None
    right_is_sound = following is not None and following.may_hold
    left_first = follows_a_suspect or (right_is_sound and step.place > 0)
    if step.may_hold:
        return None if step.chain.is_lone or step.is_a_definition else slipped_unseen(step, left_first)
    if not step.is_a_definition and (found := slipped(step, left_first) or misruled(step) or miscalculated(step)):
        return found
    return None if right_is_sound else restated(step)


def _has_an_imaginary_unit(chain: Chain) -> bool:
    """An i that is no index, as in e^{iθ} or i² = −1."""
    indices = {atom.text for each in atoms_in(chain.row) for atom in atoms_in(each.sub)}
    return "i" not in indices and any(atom.text == "i" for atom in atoms_in(chain.row))


def _passed_over(step: ChainStep, was_tried: bool) -> PassedOver:
    if step.is_a_definition:
        return PassedOver("definition")
    if step.sign.text == "∼":
        return PassedOver("given")
    if not step.questions:
        return PassedOver("unread")
    return PassedOver("open" if was_tried else "slow")
