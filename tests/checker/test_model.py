import math
from fractions import Fraction

import pytest
from projects import lesson_of

from mlesite.checker.explorer import derive_model as derive
from mlesite.figures.evaluate import summarise
from mlesite.figures.readouts import fit_to


def model(likelihood, domain="[0,1]", observations="binary", extra="", objective="L(p)"):
    lesson = lesson_of(
        f"$L(p) = {likelihood}${{.define}} $\\hat p = \\arg\\max_{{p \\in {domain}}} {objective}${{.define}}\n\n"
        f"```explorer\nlikelihood: L(p)\nestimate: \\hat p\nobservations: {observations}\n{extra}\n"
        "window: [0, 1]\nstep: 0.1\npresets:\n  - name: One\n    data: 1\n```\n"
    )
    return derive(lesson.explorer.source)


COUNT = "define:\n  - k = \\sum_{i=1}^n x_i"


def test_the_coin_is_derived_from_its_definitions():
    coin = model("p^k (1-p)^{n-k}", extra=COUNT)
    assert coin["statistics"] == ["x"]
    assert {"base": "at", "power": "s0"} in coin["likelihood"]
    assert {"base": "at", "power": "x"} in coin["observation"]
    assert [case["lack"] for case in coin["cases"] if case["estimate"] is None] == ["tie"]
    estimates = [case["estimate"] for case in coin["cases"] if case["estimate"]]
    assert estimates == ["0", ["*", ["^", "n", "-1"], "s0"], "1"]


def test_an_open_end_gives_no_estimate():
    coin = model("p^k (1-p)^{n-k}", domain="(0,1)", extra=COUNT)
    assert [case["lack"] for case in coin["cases"]].count("unreached") == 2


def test_a_given_on_the_observations_becomes_the_support():
    waits = model(r"\prod_{i=1}^n p e^{-p x_i}", r"(0,\infty)", "real", "given:\n  - x_i > 0")
    assert waits["support"] == [{"value": "x", "signs": [1]}]
    assert waits["domain"] == [{"value": "at", "signs": [1]}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"likelihood": "p^k (1-p)^{n-k}"}, "one list of observations"),
        ({"likelihood": "p^k (1-p)^{n-k}", "extra": COUNT, "objective": "p L(p)"}, "must maximise L(p)"),
        ({"likelihood": "2^c p^k (1-p)^{n-k}", "extra": COUNT}, "cannot compute c"),
        ({"likelihood": "p^k (1-p)^{n-k}", "extra": COUNT + "\ngiven:\n  - n > 3"}, "n > 3 does neither"),
    ],
)
def test_a_model_that_the_explorer_cannot_show_is_refused(arguments, message):
    assert message in model(**arguments)


@pytest.mark.parametrize(
    "likelihood",
    [
        r"\begin{cases} p^{-n} & p \ge \max_{i=1}^n x_i \\ 0 & \text{otherwise} \end{cases}",
        r"\begin{cases} 0 & p < \max_i x_i \\ 1/p^n & p \ge \max_i x_i \end{cases}",
        r"\prod_{i=1}^n \frac1p \mathbf{1}\{0 \le x_i \le p\}",
        r"\prod_{i=1}^n \mathrm{Uniform}(x_i; 0, p)",
    ],
)
def test_the_uniform_models_estimate_is_its_greatest_observation(likelihood):
    uniform = model(likelihood, r"(0,\infty)", "real", "given: x_i > 0")
    fit = fit_to(uniform, summarise(uniform, list(map(Fraction, (2, 5, 3)))))
    assert (fit.estimate, fit.exact(Fraction(5)), fit.log(Fraction(49, 10))) == (5, Fraction(1, 125), -math.inf)
    assert fit_to(uniform, summarise(uniform, [])).lack == "tie"


def test_a_wall_that_the_parameter_cannot_touch_gives_no_estimate():
    uniform = model(r"\prod_{i=1}^n \frac1p \mathbf{1}\{x_i < p\}", r"(0,\infty)", "real", "given: x_i > 0")
    assert [case["lack"] for case in uniform["cases"]] == ["tie", "unreached"]


@pytest.mark.parametrize(
    ("likelihood", "message"),
    [
        (r"\prod_{i=1}^n \frac1p \mathbf{1}\{x_i - 1 \le p\}", "> 0"),
        (r"-\prod_{i=1}^n p \cdot \mathbf{1}\{x_i \le p\}", "cases"),
        (r"(-1) \cdot \prod_{i=1}^n p \cdot \mathbf{1}\{x_i \le p\}", "positive"),
    ],
)
def test_a_wall_counts_only_inside_the_domain_and_round_a_positive_function(likelihood, message):
    assert message in model(likelihood, r"(0,\infty)", "real", "given: x_i > 0")
