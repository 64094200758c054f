"""Figures in the browser: what moves them, and that the script draws what the build drew."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from projects import run_mlesite, write_files
from reader import PHONE, enter, outputs
from scipy import optimize, special, stats

READINGS = [9, 12, 10, 13, 11]

# Each mark's box, and every word of the figure.
SHOWN = """(chart) => ({
  boxes: [...chart.querySelectorAll('path[data-mark], .missed, .rules')].flatMap(path => {
    const { x, y, width, height } = path.getBBox();
    return [x, y, width, height];
  }),
  dots: [...chart.querySelectorAll('.candidate')].flatMap(dot => [...'xy'].map(a => parseFloat(dot.getAttribute(a)))),
  words: [...chart.querySelectorAll('text, output, .scale, .stands')].map(it => it.textContent.trim()),
})"""

ALONG = """(path) => [0, 0.2, 0.4, 0.6, 0.8].map(share => {
  const { x, y } = path.getPointAtLength(share * path.getTotalLength());
  return [x, y];
})"""


def log_likelihood(mu, sigma):
    return stats.norm.logpdf(READINGS, mu, sigma).sum()


def readings(chart):
    return [float(text.replace("−", "-")) for text in chart.locator(".readings output").all_inner_texts()]


def values(chart):
    return [float(field.input_value()) for field in chart.get_by_role("textbox").all()]


def spot(chart, mu, sigma):
    """Where a pair lies on the screen, in the frame of the normal lesson's contours."""
    chart.locator(".frame").first.scroll_into_view_if_needed()
    box = chart.locator(".frame").first.evaluate("frame => frame.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] * (mu - 8) / 6, box["bottom"] - box["height"] * (sigma - 0.6) / 3.4


def test_the_contours_close_round_scipys_peak(open_lesson):
    page = open_lesson("normal")
    chart = page.locator("#fig-hill .chart")
    best = optimize.minimize(lambda pair: -log_likelihood(*pair), [9.5, 2], method="Nelder-Mead", tol=1e-10)
    assert readings(chart) == pytest.approx([log_likelihood(9.5, 2), -best.fun, *best.x], rel=1e-5)

    for ring, drop in zip(chart.locator("path.contours").all()[-3:], (1, 0.5, 0.1), strict=True):
        pairs = np.array(ring.evaluate(ALONG)) / 2000 * [6, -3.4] + [8, 4]
        assert [-best.fun - log_likelihood(*pair) for pair in pairs] == pytest.approx([drop] * 5, abs=0.02)

    chart.get_by_role("button", name="Go to the peak").click()
    assert values(chart) == pytest.approx(best.x, rel=1e-5)


def test_the_mouse_the_keyboard_and_the_field_all_move_the_point(open_lesson):
    page = open_lesson("normal")
    chart = page.locator("#fig-hill .chart")
    page.mouse.move(*spot(chart, 9.5, 2))
    page.mouse.down()
    page.mouse.move(*spot(chart, 12, 3))
    page.mouse.up()
    assert values(chart) == pytest.approx([12, 3], abs=0.021)

    field = chart.get_by_role("textbox", name="Spread")
    for typed, value in [("3/2", 1.5), ("2,5", 2.5), ("99", 4)]:
        field.fill(typed)
        field.press("Enter")
        assert values(chart) == [12, value]
    chart.get_by_role("slider", name="Mean").press("ArrowLeft")
    assert readings(chart)[0] == pytest.approx(log_likelihood(11.95, 4), rel=1e-5)
    dot = chart.locator(".candidate circle").bounding_box()
    assert (dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2) == pytest.approx(spot(chart, 11.95, 4), abs=1)

    field.fill("wide")
    field.press("Enter")
    assert field.get_attribute("aria-invalid") == "true"
    assert readings(chart)[0] == pytest.approx(log_likelihood(11.95, 4), rel=1e-5)


def test_a_finger_drags_the_point_upwards_and_the_page_stays_still(open_lesson):
    page = open_lesson("normal", **PHONE)
    chart = page.locator("#fig-hill .chart")
    session = page.context.new_cdp_session(page)
    path = [spot(chart, 9.5, sigma) for sigma in (2, 2.5, 3, 3.5)]
    before = page.evaluate("scrollY")
    for index, (x, y) in enumerate(path):
        kind = "touchMove" if index else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert values(chart) == pytest.approx([9.5, 3.5], abs=0.03)
    assert page.evaluate("scrollY") == before


@pytest.mark.parametrize("name", ["normal", "uncertainty", "prior", "line"])
def test_the_script_redraws_what_the_build_drew(open_lesson, name):
    charts = open_lesson(name).locator(".chart:has([name=reset])").all()
    assert charts
    for chart in charts:
        built = chart.evaluate(SHOWN)
        chart.get_by_role("button", name="Reset").dispatch_event("click")
        redrawn = chart.evaluate(SHOWN)
        assert redrawn["words"] == built["words"]
        assert redrawn["boxes"] == pytest.approx(built["boxes"], abs=4)
        assert redrawn["dots"] == pytest.approx(built["dots"], abs=0.1)


def test_without_scripts_and_on_paper_the_values_stand_in_for_the_controls(open_lesson):
    printed = open_lesson("normal")
    printed.emulate_media(media="print")
    for page in (printed, open_lesson("normal", java_script_enabled=False)):
        chart = page.locator("#fig-hill .chart")
        assert chart.locator(".stands:visible").all_inner_texts() == ["9.5", "2"]
        assert chart.locator("input:visible, button:visible").count() == 0
        assert chart.locator("path.contours:visible").count() == 6


@pytest.mark.parametrize("name", ["index", "poisson", "exponential", "normal"])
def test_without_scripts_a_link_leads_to_a_picture_of_its_own_candidate(open_lesson, name):
    page = open_lesson(name, java_script_enabled=False)
    links = [urlsplit(link.get_attribute("href")) for link in page.locator("a[href^='?'][href*='#explorer-']").all()]
    assert links
    for link in links:
        title = page.locator(f"#{link.fragment} + .preset .preset-title").inner_text()
        assert float(re.search(r"candidate . = (\S+)", title)[1]) == float(parse_qs(link.query)["at"][0])


OWN = r"""
Each $x_i > 0${.given}, with $n \in \mathbb{N}${.given}, $n \ge 1${.given} and $m = \max_i x_i${.define}.

$$L(\theta) = \begin{cases} \theta^{-n} & \theta \ge m \\ 0 & \text{otherwise} \end{cases}$$ {.define}

With $\hat\theta = \arg\max_{\theta > 0} L(\theta)${.define}, we get $\hat\theta = m$.

```explorer
likelihood: L(\theta)
estimate: \hat\theta
observations: real
window: [1, 10]
step: 0.1
presets: [{name: Three, data: 2 5 3, at: 6}]
```

```plot
description: Special functions.
sliders: [{move: 'a \in [0.1, 300]', start: 1}]
x: t \in [0, 1]
draw: [curve: t^a]
readouts:
  - value: \mathrm{B}(a, 2.5)
  - value: \Phi(a/10)
  - value: \int_0^1 t^{a-1}\,dt
  - value: \sum_{j=1}^{50} j^{-a}
```
"""


@pytest.fixture(scope="module")
def own_lesson(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("own"), {"content/index.md": OWN})
    built = run_mlesite("build", root)
    assert built.returncode == 0, built.stdout + built.stderr
    return (root / "site" / "index.html").as_uri()


def test_the_scripts_functions_agree_with_scipy(page, own_lesson):
    page.goto(own_lesson)
    chart = page.locator(".chart")
    for a in (0.5, *np.random.default_rng(4).uniform(1, 30, 3).round(2), 250):
        chart.get_by_role("textbox").fill(str(a))
        chart.get_by_role("textbox").press("Enter")
        texts = chart.locator(".readings output").all_inner_texts()
        expected = [special.beta(a, 2.5), stats.norm.cdf(a / 10), 1 / a, (np.arange(1.0, 51) ** -a).sum()]
        if "×" in texts[0]:  # a tiny value is written with three digits
            assert texts.pop(0).startswith(f"{expected.pop(0):.2e}"[:4])
        assert list(map(float, texts)) == pytest.approx(expected, rel=1e-5)


def test_the_uniform_models_likelihood_is_zero_below_its_greatest_observation(page, own_lesson):
    page.goto(own_lesson)
    assert (outputs(page)["mle"], outputs(page)["likelihood"].split()[0]) == ("5", "1/216")
    enter(page, "1.5 7.25 4 6")
    assert (outputs(page)["likelihood"], outputs(page)["gap"]) == ("0", "+∞")
    page.get_by_role("button", name="Go to the peak").click()
    assert outputs(page)["mle"] == "29/4 = 7.25"
    at = float(page.input_value("#explorer-number"))
    assert 7.25 <= at < 7.35
    loglik = float(outputs(page)["loglik"].replace("−", "-"))
    assert loglik == pytest.approx(stats.uniform.logpdf([1.5, 7.25, 4, 6], 0, at).sum(), abs=1e-6)
    page.goto(own_lesson + "?data=")
    assert (outputs(page)["mle"], outputs(page)["likelihood"]) == ("no unique estimate", "1")
