"""Check a lesson's claims in this process, which is quicker than a build."""

from projects import lesson_of

from mlesite.checker.check import check


def verdicts(markdown):
    """Those of each formula that is checked, in the page's order."""
    claims = [formula.claim for formula in lesson_of(markdown).formulas]
    return [check(claim) for claim in claims if claim and claim.mark != "unchecked"]


def outcome(markdown):
    """The first verdict that would fail the build, or else the last."""
    found = [verdict for formula in verdicts(markdown) for verdict in formula]
    return next((verdict for verdict in found if verdict["fault"] != "none"), found[-1])
