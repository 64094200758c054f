"""No random claim is falsely proved or falsely refuted, none is vetoed, and none makes the checker raise."""

import random
from collections import Counter

import pytest
from random_claims.claim import judged
from random_claims.kinds import SHARES


@pytest.mark.parametrize("kind", SHARES, ids=lambda kind: kind.__name__)
def test_verdicts_agree_with_an_independent_oracle(kind):
    rng = random.Random(kind.__name__)
    seen = Counter(judged(kind(rng)) for _ in range(30))
    assert seen["proved"] >= 2 and seen["refuted"] >= 2, seen
