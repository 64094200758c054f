"""Check a lesson's claims in this process, which is quicker than a build."""

from mlesite.markdown.read import read_lesson
from mlesite.proof.check import check
from mlesite.values.source import Source


def read(markdown):
    lesson, problems = read_lesson(Source("content/index.md", markdown), lambda name, place: Source(name, ""))
    assert problems == []
    return lesson


def verdicts(markdown):
    """Those of each formula that is checked, in the page's order."""
    claims = [formula.claim for formula in read(markdown).formulas]
    return [check(claim) for claim in claims if claim and claim.mark != "unchecked"]


def outcome(markdown):
    """The first verdict that would fail the build, or else the last."""
    found = [verdict for formula in verdicts(markdown) for verdict in formula]
    return next((verdict for verdict in found if verdict["fault"] != "none"), found[-1])
