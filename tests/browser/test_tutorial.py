"""Follow docs/tutorial.md from an empty file to a working slider."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from projects import run_mlesite, site_of, write_files
from reader import enter, outputs, state

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
BLOCKS = [token.content for token in MarkdownIt().parse(TUTORIAL.read_text("utf-8")) if token.info == "markdown"]


@pytest.fixture
def course(tmp_path):
    assert run_mlesite("new", tmp_path / "course").returncode == 0
    return tmp_path / "course"


def build(course, text):
    (course / "content" / "geometric.md").write_text(text, encoding="utf-8")
    return run_mlesite("build", course)


def test_each_step_builds_and_the_last_gives_a_slider(course, page):
    for steps in range(len(BLOCKS)):
        assert site_of(write_files(course, {"content/geometric.md": "\n".join(BLOCKS[:steps])})).problems == []
    built = build(course, "\n".join(BLOCKS))
    assert built.returncode == 0, built.stdout + built.stderr

    page.goto((course / "site" / "geometric.html").as_uri())
    assert outputs(page)["mle"].startswith("2/5")
    assert outputs(page)["likelihood"].startswith("1/1024")
    page.locator("#explorer-slider").fill("0.4")
    assert outputs(page)["gap"] == "0.000000"

    before = state(page)[1], outputs(page)
    enter(page, "2 0")
    assert (state(page)[1], outputs(page)) == before
    page.get_by_text("All first time").first.click()
    assert outputs(page)["mle"] == "1"

    page.locator(".chart").get_by_role("slider").fill("0.5")
    assert float(page.locator(".readings output").inner_text()) == pytest.approx(0.5**10 / (0.4**4 * 0.6**6), rel=1e-5)
    assert page.get_by_role("link", name="Figure 1").get_attribute("href") == "#fig-players"


def test_the_suggested_slip_is_caught(course):
    built = build(course, "\n".join(BLOCKS).replace(r"\frac{n}{p} - ", r"\frac{n}{p} + "))
    assert built.returncode == 1
    assert "content/geometric.md:25:" in built.stdout + built.stderr
    assert "ℓ′(p) is $" in built.stdout + built.stderr
