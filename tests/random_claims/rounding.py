"""≈ and decimals that are cut short, right or a little off."""

from fractions import Fraction

from mpmath import mp, mpf

from random_claims.claim import Claim


def _constant(rng):
    k, m = rng.randint(2, 60), rng.randint(3, 17)
    return rng.choice(
        [
            (rf"\log {k}", lambda: mp.log(k)),
            (rf"\sqrt{{{k}.5}}", lambda: mp.sqrt(k + mpf(1) / 2)),
            (rf"\frac{{{k}}}{{{m}}}", lambda: mpf(k) / m),
            (rf"e^{{{k}/{m}}}", lambda: mp.exp(mpf(k) / m)),
            (rf"\Phi({k % 9}/{m})", lambda: mp.ncdf(mpf(k % 9) / m)),
            (rf"\Gamma({k % 9 + 1}/{m})", lambda: mp.gamma(mpf(k % 9 + 1) / m)),
        ]
    )


def _printed(rng, value, places):
    """A decimal near the value, and how many units of its last place the value lies above it."""
    with mp.workdps(60):
        scaled = value() * 10**places
        digits = max(int(mp.nint(scaled)) + rng.choice([0, 0, 0, 0, 1, -1, 9]), 1)
        text = str(digits).zfill(places + 1)
        return f"{text[:-places]}.{text[-places:]}", Fraction(
            mp.nstr(scaled - digits, 30, min_fixed=-99)
        ).limit_denominator(10**20)


def rounding(rng):
    (first, value), (second, other) = _constant(rng), _constant(rng)
    places, factor = rng.randint(1, 5), f"{rng.randint(1, 9)}.{rng.randint(1, 9)}"
    (one, off), (two, other_off) = _printed(rng, value, places), _printed(rng, other, places)
    rounds, both_round = abs(off) <= 0.5, max(abs(off), abs(other_off)) <= 0.5
    # The terms may also be printed the other way round, or happen to add up exactly.
    with mp.workdps(60):
        swapped = max(abs(value() - mpf(two)), abs(other() - mpf(one))) * 10**places <= 0.5
    tex, truth = rng.choice(
        [
            (rf"{first} \approx {one}", rounds),
            (rf"{one} \approx {first}", rounds),
            (rf"{factor} \cdot {first} \approx {factor} \cdot {one}", rounds),
            (rf"\frac{{{first}}}{{{factor}}} \approx \frac{{{one}}}{{{factor}}}", rounds),
            (rf"{first} + {second} \approx {one} + {two}", both_round or swapped or off + other_off == 0),
            (rf"{first} = {one}\ldots", 0 <= off < 1),
        ]
    )
    return Claim(f"${tex}$", lambda at: truth)
