import random
from collections import Counter

import pytest
import sympy

from mlesite.checker.prove.signs.algebra import factors, multiply_out, slope_of

x, y, z = sympy.symbols("x y z", real=True)
TERMS = (1, x, y, z, x * y, x**2, y * z**2)


@pytest.mark.parametrize("seed", range(40))
def test_the_factors_are_those_that_sympy_finds(seed):
    dice = random.Random(seed)
    brackets = [
        sum(dice.choice((-4, -2, -1, 1, 2, 6)) * term for term in dice.sample(TERMS, dice.randint(2, 3)))
        for _ in range(dice.randint(1, 3))
    ]
    value = sympy.expand(sympy.Mul(*brackets))
    constant, expected = sympy.factor_list(value, x, y, z)
    assert Counter(factors(value)) == Counter([*expected, *[(constant, 1)] * (constant != 1)])


@pytest.mark.parametrize("large", [3 * 10**9, 10**30])
def test_factors_may_have_long_coefficients(large):
    value = sympy.expand(-6 * (large * x + y) * (x + 7)) / (4 * x + 2)
    assert Counter(factors(sympy.expand(value))) == Counter([(-3, 1), (large * x + y, 1), (x + 7, 1), (2 * x + 1, -1)])


def _random_value(dice, depth):
    if not depth:
        return dice.choice((x, y, x, sympy.Rational(dice.randint(1, 5), 2)))
    first, second = (_random_value(dice, depth - 1) for _ in range(2))
    power = first ** dice.choice((2, 3, -1, sympy.S.Half, y))
    return dice.choice((first + second, first + 2 * second, first * second, power, sympy.log(first), sympy.exp(first)))


@pytest.mark.parametrize("seed", range(40))
def test_a_slope_is_the_one_that_sympy_finds(seed):
    value = _random_value(random.Random(seed), 3)
    assert slope_of(value, x) == value.diff(x)


@pytest.mark.parametrize("value", [(x + 1 / y) ** 3 * (x / 2 - z), (x + y) ** 2 / z - x**2 / z, x * (1 + 1 / (x + y))])
def test_a_product_is_multiplied_out_as_sympy_does_it(value):
    assert multiply_out(value) == sympy.expand(value)
