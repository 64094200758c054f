"""Numbers as the reader sees them. templates/static/numerals.js writes them the same way."""

import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

LARGEST = 1_000_000  # the size of an observation or a candidate: with six decimals, a float still holds it
READABLE = 10**12  # a fraction with a longer numerator or denominator is shown rounded
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def fixed(value: float | Fraction, places: int) -> str:
    rounded = Decimal(float(value)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return f"{rounded or abs(rounded):f}".replace("-", "−")


def places_of(*values: Fraction) -> int | None:
    """How many decimals write all of these exactly, if six or fewer do."""
    return next((places for places in range(7) if all(10**places % v.denominator == 0 for v in values)), None)


def plain(value: Fraction) -> str:
    """An observation as it is typed."""
    places = places_of(value)
    return str(value) if places is None else f"{Decimal(value.numerator) / value.denominator:.{places}f}"


def ten_to(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def from_log(log: float) -> str:
    """A positive number from its natural log: six digits, or three in scientific form."""
    exponent = math.floor(log / math.log(10))
    if -4 <= exponent < 6:
        return _six_digits(math.exp(log))
    mantissa = fixed(10 ** (log / math.log(10) - exponent), 2)
    return f"1.00 × {ten_to(exponent + 1)}" if mantissa == "10.00" else f"{mantissa} × {ten_to(exponent)}"


def quantity(exact: Fraction | None, log: float, negative: bool = False) -> str:
    """A fraction and its decimal if it is exact and readable, else the number of that size, rounded."""
    sign = "−" if negative else ""
    if exact is None or max(abs(exact.numerator), exact.denominator) >= READABLE:
        rounded = from_log(log)
        return sign + rounded if exact is not None and "×" in rounded else f"≈ {sign}{rounded}"
    size = abs(exact)
    if size.denominator == 1:
        return f"{sign}{size}"
    decimal = _six_digits(float(size)) if 1e-4 <= size < 1e6 else from_log(log)
    relation = "=" if "×" not in decimal and Fraction(decimal) == size else "≈"
    return f"{sign}{size} {relation} {sign}{decimal}"


def logarithm(value: float, largest: float) -> str:
    """Six decimals, or fewer when a float as large as `largest` does not hold that many."""
    if math.isinf(value):
        return "+∞" if value > 0 else "−∞"
    if largest >= 1e14:
        return quantity(None, math.log(abs(value)), value < 0) if value else "0"
    return fixed(value, min(6, 14 - len(str(int(largest)))))


def _six_digits(value: float) -> str:
    number = Decimal(value)
    return f"{number.quantize(Decimal(10) ** (number.adjusted() - 5), ROUND_HALF_UP).normalize():f}"
