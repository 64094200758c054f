import json
import math
import random
import re
from fractions import Fraction

import matplotlib
import numpy as np
import pytest
from handmade import COIN, EXPONENTIAL, POISSON, factors
from scipy import stats

from mlesite.figures.presets import draw


def drawn(data, at, model=COIN, window=(0, 1), step="0.01"):
    return draw(model, tuple(map(Fraction, window)), Fraction(step), tuple(map(Fraction, data)), Fraction(at))


def points(plot):
    """The curve's corners, as shares of the frame from its lower left."""
    numbers = np.array(re.findall(r"-?[\d.]+", plot["outline"]), float)
    return numbers[::2].cumsum() / 2000, 1 - numbers[1::2].cumsum() / 2000


def axis_values(plot, heights):
    """What a reader would read off the axis at these heights."""
    (low, first), (high, last) = plot["ticks"][0], plot["ticks"][-1]
    first, last = (float(label.replace("−", "-")) for label in (first, last))
    return first + (heights - low) / (high - low) * (last - first)


@pytest.mark.parametrize(
    ("data", "at", "expected"),
    [
        ("10110", "0.4", "3/5 = 0.6|72/3125 = 0.02304|108/3125 = 0.03456|2/3 ≈ 0.666667|−3.770523|0.405465"),
        ("10110", "0", "3/5 = 0.6|0|108/3125 = 0.03456|0|−∞|+∞"),
        ("11111", "1", "1|1|1|1|0.000000|0.000000"),
        ("00000", "0", "0|1|1|1|0.000000|0.000000"),
        ("", "0.37", "no unique estimate|1|1|1|0.000000|0.000000"),
        ("1" * 1200 + "0" * 800, "0.6", "3/5 = 0.6|2.69 × 10⁻⁵⁸⁵|2.69 × 10⁻⁵⁸⁵|1|−1346.023334|0.000000"),
    ],
    ids=["inside", "impossible", "all successes", "all failures", "no data", "underflow"],
)
def test_readouts(data, at, expected):
    readouts = drawn(data, at)["readouts"]
    assert (
        "|".join(readouts[name] for name in ("mle", "likelihood", "max-likelihood", "ratio", "loglik", "gap"))
        == expected
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_curves_read_true_against_their_axes(seed):
    chance = random.Random(seed)
    n = chance.choice([1, 5, 30, 2000])
    k = chance.choice([0, n, chance.randint(0, n), chance.randint(0, n)])
    drawing = drawn("1" * k + "0" * (n - k), "0.5")
    thetas = np.linspace(0.05, 0.95, 500)
    logs = k * np.log(thetas) + (n - k) * np.log1p(-thetas)
    scale = (
        drawing["likelihood"]["scale"]
        .removeprefix("in units of 10")
        .translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    )
    for name, truth in ("loglik", logs), ("likelihood", np.exp(logs - int(scale or 0) * math.log(10))):
        plot = drawing[name]
        span = np.ptp(axis_values(plot, np.array([0, 1])))
        # A steep stretch may be off by a thousandth of the width instead.
        nearby = np.array([axis_values(plot, np.interp(thetas + shift, *points(plot))) for shift in (-1e-3, 0, 1e-3)])
        assert np.all((nearby.min(0) - span / 200 <= truth) & (truth <= nearby.max(0) + span / 200))
        assert plot["peak"][0] == pytest.approx(k / n, abs=1e-4)


def test_no_data_draw_a_flat_line_and_no_estimate():
    drawing = drawn("", "0.5")
    assert len(set(points(drawing["likelihood"])[1])) == 1
    assert (drawing["likelihood"]["peak"], drawing["notes"]) == (None, ["empty"])


def test_an_estimate_outside_the_window_is_not_marked():
    drawing = drawn([20, 30], 1, POISSON, (0, 8))
    assert (drawing["readouts"]["mle"], drawing["loglik"]["peak"], drawing["notes"]) == ("25", None, ["outside"])


def test_a_best_that_is_never_reached_has_no_ratio():
    readouts = drawn([0, 0], 2, EXPONENTIAL, (1, 3))["readouts"]
    assert (readouts["mle"], readouts["likelihood"], readouts["ratio"]) == ("no maximum", "4", "none")


def test_large_counts_do_not_overflow_and_are_not_called_exact():
    readouts = drawn([900, 1100], 1000, POISSON, (800, 1200))["readouts"]
    assert readouts["loglik"] == f"−{-stats.poisson.logpmf([900, 1100], 1000).sum():.6f}"
    assert readouts["likelihood"].startswith("≈")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (([1, -2], 1, EXPONENTIAL, (1, 3)), "-2 is outside the model's support"),
        (([1], 1, EXPONENTIAL, (0, 3)), "outside the domain of λ"),
        ((["1e-41"], 1, EXPONENTIAL, (1, 3)), "at most 40 decimals"),
        (([10**400], 1, POISSON, (1, 3)), "within ±1e15"),
        (("10", "0", COIN, (0, 1), "1/3"), "must be decimals"),
        (("10", "0.5", COIN | {"likelihood": factors(("at", "-1"))}), "no finite value at θ = 0"),
    ],
)
def test_a_bad_preset_gets_a_message(arguments, complaint):
    assert complaint in drawn(*arguments)


def test_a_drawing_is_json_and_depends_on_nothing_else():
    first = json.dumps(drawn("10110", "0.4"), allow_nan=False)
    drawn("0", "1")
    with matplotlib.rc_context({"path.simplify_threshold": 1, "savefig.bbox": "tight", "path.sketch": (1, 100, 2)}):
        assert json.dumps(drawn("10110", "0.4")) == first
