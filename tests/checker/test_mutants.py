import random

import pytest
from cpu_limit import TooSlow, cpu_limit
from mutation import LESSONS, STILL_TRUE, mutants, survives

pytestmark = pytest.mark.long

# Their mutants take minutes, so tests/benchmarks/mutants.py tries them all.
SAMPLED = ("line.md", "logistic.md", "mixture.md", "normal.md", "prior.md", "regression.md", "uncertainty.md")
SAMPLE = 30


@pytest.mark.parametrize("name", [name for name in LESSONS if name not in SAMPLED])
def test_every_false_mutant_fails(name):
    found = list(mutants(name))
    assert len(found) > 100
    assert {mutant.listed for mutant in found if survives(mutant)} == set(STILL_TRUE[name])


def builds(mutant):
    try:
        with cpu_limit():
            return survives(mutant)
    except TooSlow:  # which fails a build too
        return False


@pytest.mark.parametrize("name", SAMPLED)
def test_a_sample_of_false_mutants_fails(name):
    sample = random.Random(name).sample(list(mutants(name)), SAMPLE)
    assert {mutant.listed for mutant in sample if builds(mutant)} <= set(STILL_TRUE[name])
