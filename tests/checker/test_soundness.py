"""No random claim is falsely proved or falsely refuted, alone or on a page, and none makes the checker raise."""

import random
from collections import Counter

import pytest
from random_claims import inference
from random_claims.claim import judged
from random_claims.kinds import SHARES
from random_pages.faults import results
from random_pages.page import KINDS, random_page

PAGES = 50


@pytest.mark.parametrize("kind", SHARES, ids=lambda kind: kind.__name__)
def test_verdicts_agree_with_an_independent_oracle(kind):
    rng = random.Random(kind.__name__)
    seen = Counter(judged(kind(rng)) for _ in range(30))
    is_never_refuted = kind in (inference.objectives, inference.undefined_functions)
    assert seen["proved"] >= 2 and seen["undecided" if is_never_refuted else "refuted"] >= 2, seen


@pytest.fixture(scope="module")
def page_results():
    """Each with its seed. `tests/benchmarks/soundness.py pages 1 SEED` prints the page of a fault."""
    return [(seed, result) for seed in range(PAGES) for result in results(random_page(seed))]


def test_no_claim_of_a_random_page_is_misjudged(page_results):
    assert {result.claim.kind for _, result in page_results} == set(KINDS)
    assert [f"seed {seed}, {result}" for seed, result in page_results if result.is_fault] == []


@pytest.mark.parametrize(("true", "status", "share"), [(True, "proved", 1 / 2), (False, "refuted", 1 / 4)])
def test_random_pages_are_not_just_refused(page_results, true, status, share):
    statuses = [result.status for _, result in page_results if result.claim.true == true]
    assert statuses.count(status) >= share * len(statuses), Counter(statuses)


def test_every_kind_that_is_read_has_a_true_claim_proved(page_results):
    proved = {result.claim.kind for _, result in page_results if result.claim.true and result.status == "proved"}
    assert proved >= set(KINDS) - {"unread"}
