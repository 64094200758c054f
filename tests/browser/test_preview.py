"""`mlesite serve`, as the author sees it."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from projects import serving, write_files

CONTENT = Path(__file__).parents[2] / "content"
PATIENCE = 60_000  # milliseconds: a rebuild may have to wait for other tests


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text, timeout=PATIENCE)


@pytest.fixture
def problems(page):
    return page.locator("#mlesite-problems")


def test_a_save_keeps_the_scroll_position_and_the_explorer(page, tmp_path):
    lesson = shutil.copytree(CONTENT, tmp_path / "content") / "index.md"
    with serving(tmp_path) as address:
        page.goto(f"{address}?data=100&at=0.33#explorer")
        page.get_by_role("slider").press("ArrowRight")
        page.wait_for_url("**at=0.34*")
        page.evaluate("scrollTo({top: 2500, behavior: 'instant'})")
        lesson.write_bytes(lesson.read_bytes() + b"\nA closing remark.\n")
        shows(page, "A closing remark.")
        page.wait_for_function("Math.abs(scrollY - 2500) < 2")
        expect(page.get_by_role("slider")).to_have_value("0.34")
        expect(page.locator("output[name=mle]").first).to_contain_text("1/3")
        page.close()


def test_problems_show_over_the_last_good_page_until_they_are_mended(page, problems, project):
    with serving(project({"index.md": "Good"})) as address:
        page.goto(address)
        project({"index.md": "<b>Bad</b> $\\oops$"})
        expect(problems).to_contain_text("1 | <b>Bad</b>", timeout=PATIENCE)
        page.reload()
        expect(problems).to_contain_text("content/index.md:1:13: error:")
        expect(page.locator("main")).to_contain_text("Good")
        project({"index.md": "Good"})
        expect(problems).to_have_count(0, timeout=PATIENCE)
        page.close()


def test_it_recovers_from_a_broken_start(page, problems, project, errors):
    with serving(project({"index.md": "$\\oops$"})) as address:
        page.goto(address)
        expect(problems).to_contain_text("unknown command")
        project({"index.md": "Mended"})
        shows(page, "Mended")
        page.close()
    errors[:] = [error for error in errors if "503" not in error]


def test_new_and_deleted_lessons_and_templates_are_seen(page, project):
    root = project({"index.md": "Front"})
    with serving(root) as address:
        page.goto(address)
        project({"part/new.md": "# Another lesson"})
        shows(page, "Another lesson")
        shutil.rmtree(root / "content/part")
        expect(page.locator("body")).not_to_contain_text("Another lesson", timeout=PATIENCE)
        for words in ("My own layout", "My second layout"):
            write_files(root, {"templates/lesson.html": f'<link rel="icon" href="data:,">{words}'})
            shows(page, words)
        page.close()
