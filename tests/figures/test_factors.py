from fractions import Fraction

from handmade import COIN, POISSON, factors, minus

from mlesite.figures.factors import factor_label


def labels(model):
    return [factor_label(model, Fraction(x)) for x in (0, 1)]


def test_labels_come_from_the_model():
    assert labels(COIN) == ["1−θ", "θ"]
    doubled = ["*", "2", "at"]
    other = COIN | {"parameter": "p", "observation": factors((minus("1", doubled), "x"), (doubled, minus("1", "x")))}
    assert labels(other) == ["2·p", "1−2·p"]


def test_a_factor_with_powers_has_no_label():
    assert labels(POISSON) == ["", ""]
