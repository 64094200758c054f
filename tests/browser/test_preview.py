"""`mlesite serve`, as the author sees it."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from projects import serving, write_files

PATIENCE = 60_000  # milliseconds: a rebuild may have to wait for other tests
EXERCISE = """
::: exercise typed
What is half of one?

- [x] $1/2 = 0.5$
- [ ] $1/2 = 2${.wrong}
  > Upside down.

::: solution
Halve it.
:::
:::
"""
FILLER = "".join(f"\nParagraph {number}.\n" for number in range(40))
LONG_LESSON = f"# Title\n\nOpening, with $1<2$.\n{FILLER}{EXERCISE}{FILLER.replace('Paragraph', 'Later')}"
EXPLORER = r"""
Take $0 \le k \le n${.given}, $L(p) = p^k (1-p)^{n-k}${.define} and
$\hat p = \operatorname{argmax}_{p\in[0,1]} L(p)${.define}.

```explorer
likelihood: L(p)
estimate: \hat p
observations: binary
define: k = \sum_{i=1}^n x_i
window: [0, 1]
step: 0.1
presets: [{name: Few, data: 1 of 3, at: 0.5}, {name: More, data: 2 of 7}]
```
"""


def shows(page, text):
    expect(page.locator("body")).to_contain_text(text, timeout=PATIENCE)


@pytest.fixture
def problems(page):
    return page.locator("#mlesite-problems")


def test_a_save_keeps_the_scroll_position_and_the_explorer(page, project):
    text = EXPLORER.replace("step: 0.1", "step: 0.01") + FILLER * 3
    with serving(project({"index.md": text})) as address:
        page.goto(f"{address}?data=100&at=0.33#explorer")
        page.get_by_role("slider").press("ArrowRight")
        page.wait_for_url("**at=0.34*")
        page.evaluate("scrollTo({top: 2500, behavior: 'instant'})")
        project({"index.md": text + "\nA closing remark.\n"})
        shows(page, "A closing remark.")
        page.wait_for_function("Math.abs(scrollY - 2500) < 2")
        expect(page.get_by_role("slider")).to_have_value("0.34")
        expect(page.locator("output[name=mle]").first).to_contain_text("1/3")
        page.close()


def settle_in(page):
    """Answer the exercise and open its solution. Gives a check that all is still so."""
    page.get_by_label("Your answer").fill("2")
    page.get_by_role("button", name="Check").click()
    page.get_by_text("Solution").first.click()
    page.get_by_text("Paragraph 38.").evaluate("it => it.scrollIntoView({behavior: 'instant'})")
    top = (
        "[...document.querySelectorAll('p')].find(it => it.textContent === 'Paragraph 38.').getBoundingClientRect().top"
    )
    before = page.evaluate(top)
    page.evaluate("window.isFirstLoad = true")

    def is_kept():
        expect(page.get_by_label("Your answer")).to_have_value("2")
        expect(page.locator(".feedback").last).to_contain_text("Upside down")
        expect(page.locator(".exercise details").last).to_have_attribute("open", "")
        page.wait_for_function(f"Math.abs({top} - {before}) < 2")

    return is_kept


# Each with words that then show, and whether it needs no reload.
EDITS = [
    ("Opening, with", "A new paragraph, with $2<3$.\n\nA longer opening, with", "A longer opening", True),
    ("Halve it.", "Divide by two.", "Divide by two.", True),
    ("What is half", "Now what is half", "Now what is half", True),
    ("Upside down.", "Upside down, alas.", "alas", True),
    ("Paragraph 3.\n\nParagraph 4.", "- An item", "An item", True),
    ("Paragraph 1.", "::: exercise\nWhich?\n\n- [x] A\n- [ ] B\n  > No.\n\n::: solution\nA\n:::\n:::", "Which?", False),
]


def test_saves_keep_answers_solutions_and_the_scroll_position(page, project):
    text = LONG_LESSON
    with serving(project({"index.md": text})) as address:
        page.goto(address)
        is_kept = settle_in(page)
        for old, new, words, is_in_place in EDITS:
            project({"index.md": (text := text.replace(old, new))})
            shows(page, words)
            is_kept()
            assert page.evaluate("window.isFirstLoad ?? false") == is_in_place, words
        page.close()


def test_a_patched_page_is_the_page_that_a_reload_gives(page, project):
    texts = [
        "# A\n\nOne $1<2$\n\nTwo $2<3$\n\n- a\n- b",
        "# B\n\nNone $0<1$\n\nOne $1<2$\n\nTwo $2<4$\n\n1. a\n2. b",
        "# C\n\nTwo $2<4$\n\n*One* $\\frac12<2$\n\nOne $1<2$\n\nOne $1<2$",
        "# D\n\nOne $1<2$",
    ]
    with serving(root := project({"index.md": texts[0]})) as address:
        page.goto(address)
        for text in texts[1:]:
            page.evaluate("window.isFirstLoad = true")
            project({"index.md": text})
            expect(page).to_have_title(text[2], timeout=PATIENCE)
            assert page.evaluate("window.isFirstLoad")
            patched = page.locator(".page").inner_html()
            page.reload()
            assert page.locator(".page").inner_html() == patched
        write_files(root, {"templates/static/custom.css": "h1 { color: rgb(1, 2, 3) }"})
        expect(page.locator("h1")).to_have_css("color", "rgb(1, 2, 3)", timeout=PATIENCE)
        page.close()


def test_the_page_says_when_the_server_stops_and_keeps_its_place_over_a_restart(page, problems, project, errors):
    with serving(root := project({"index.md": LONG_LESSON})) as address:
        page.goto(address)
        is_kept = settle_in(page)
    expect(problems).to_contain_text("stopped")
    project({"index.md": LONG_LESSON + "$\\oops$"})
    with serving(root, urlsplit(address).port):
        expect(problems).to_contain_text("unknown command", timeout=PATIENCE)
        is_kept()
        project({"index.md": LONG_LESSON + "Mended"})
        shows(page, "Mended")
        expect(problems).to_have_count(0)
        is_kept()
        page.close()
    errors[:] = [error for error in errors if "net::ERR_" not in error]


def test_an_edit_to_the_preset_in_use_shows_though_the_slider_was_touched(page, project):
    estimate = page.locator("output[name=mle]").first
    with serving(project({"index.md": EXPLORER})) as address:
        page.goto(address)
        page.get_by_role("slider").press("ArrowRight")
        page.wait_for_url("**at=0.6*")
        project({"index.md": (text := EXPLORER.replace("1 of 3", "2 of 3"))})
        expect(estimate).to_contain_text("2/3", timeout=PATIENCE)
        expect(page.get_by_role("slider")).to_have_value("0.6")
        page.get_by_role("button", name="More").click()
        project({"index.md": text.replace("2 of 7", "3 of 7")})
        expect(estimate).to_contain_text("3/7", timeout=PATIENCE)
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
