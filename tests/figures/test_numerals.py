from fractions import Fraction

import pytest

from mlesite.figures import numerals


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(1, 3), "1/3 ≈ 0.333333"),
        (Fraction(-5, 2), "−5/2 = −2.5"),
        (Fraction(1, 1024), "1/1024 ≈ 0.000976563"),
        (Fraction(1, 10**6), "1/1000000 ≈ 1.00 × 10⁻⁶"),
        (Fraction(9999, 10**24), "1.00 × 10⁻²⁰"),
        (Fraction(10**15 - 1, 10**15), "≈ 1"),
        (Fraction(2000000005, 2), "2000000005/2 = 1000000002.5"),
    ],
)
def test_a_rounded_decimal_is_never_set_equal_to_its_fraction(value, text):
    assert numerals.quantity(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [("-1e-9", "0.000000"), ("-123456789012.345", "−123456789012.35"), ("-2e15", "≈ −2.00 × 10¹⁵")],
)
def test_a_log_keeps_to_fourteen_digits(value, text):
    assert numerals.logarithm(Fraction(value)) == text
