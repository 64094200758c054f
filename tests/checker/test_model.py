import pytest
from projects import lesson_of

from mlesite.checker.explorer import derive_model as derive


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
