"""Nothing that a reader did is lost: not her data, her draft, her link or her place."""

import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from reader import PHONE, address, draft, enter, message, outputs, paste, press, state

HERS = ("1 1 0 1 1 1 0", "0.40")


@pytest.mark.parametrize("undo", [lambda page: press(page, "Undo"), lambda page: page.go_back()], ids=["Undo", "Back"])
def test_whatever_replaces_her_data_can_be_undone(front, undo):
    enter(front, HERS[0])
    for lose in (lambda: press(front, "1 of 3"), lambda: press(front, "Reset"), lambda: press(front, "No data")):
        lose()
        assert state(front) != HERS
        undo(front)
        assert (state(front), outputs(front)["mle"][:3]) == (HERS, "5/7")


@pytest.mark.parametrize("undo", [lambda page: press(page, "Undo"), lambda page: page.keyboard.press("Control+z")])
def test_undo_after_a_typing_mistake_takes_back_the_mistake_alone(front, undo):
    enter(front, HERS[0])
    front.keyboard.type(" 1 x")
    front.keyboard.press("Control+Enter")
    undo(front)
    assert (state(front), draft(front)) == (HERS, HERS[0])
    front.keyboard.press("Control+Shift+z")
    assert (state(front), draft(front)) == (HERS, HERS[0] + " 1 x")


def test_typing_over_her_text_is_one_step_and_so_is_deleting(front):
    front.fill("#explorer-data", "1 1 0")
    front.keyboard.press("Control+a")
    front.keyboard.type("HHT\nTH")
    for _ in range(2):
        front.keyboard.press("Backspace")
    for text in ("HHT\nTH", "1 1 0"):
        front.keyboard.press("Control+z")
        assert draft(front) == text


def test_nothing_but_she_changes_her_text(front):
    front.fill("#explorer-data", "0 0 x")
    press(front, "Add a success")
    front.locator(".observations button").first.click()
    assert state(front)[0] == "0 0 1 1 0 1"
    for name in ("1 of 3", "Reset"):
        press(front, name)
    front.locator('main a[href*="data=00000"]').first.click()
    front.go_back()
    front.press("#explorer-slider", "ArrowRight")
    front.reload()
    assert (state(front), draft(front)) == (("1 0 1 1 0", "0.41"), "0 0 x")


@pytest.mark.parametrize("kept", [None, "1 1 x"])
def test_a_history_entry_of_the_released_page_opens(front, kept):
    front.evaluate("draft => history.replaceState({ draft }, '', '?data=100&at=0.33#explorer')", kept)
    front.reload()
    assert (state(front), draft(front)) == (("1 0 0", "0.33"), kept or "")


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_after_any_actions_undo_leads_back_through_all_her_data_and_texts(open_lesson, seed):
    page, chance = open_lesson("poisson"), random.Random(seed)

    def numbers():
        return "; ".join(str(chance.randrange(30)) for _ in range(chance.randint(1, 3)))

    def click(selector):
        page.eval_on_selector_all(selector, "(all, at) => all[Math.floor(at * all.length)]?.click()", chance.random())

    def leave_and_return():
        page.click("[rel=next]")
        page.wait_for_url("**/exponential.html")
        page.go_back()

    actions = [
        *(
            lambda name=name: click(f".explorer [name={name}]")
            for name in ["replace", "add", "undo", "undo", "redo", "reset"]
        ),
        lambda: enter(page, numbers()),
        lambda: paste(page, numbers()),
        lambda: page.fill("#explorer-data", chance.choice(["", "1 x", "1,200"])),
        lambda: click(".observations button, [name=remove], [name=edit]"),
        lambda: click('.presets button, main a[href^="?data="]'),
        lambda: page.evaluate("navigation.canGoBack && navigation.back().finished.then(() => 0)"),
        lambda: chance.choice([page.reload, leave_and_return])(),
    ]

    def seen():
        return {("data", state(page)[0]), ("text", draft(page))}

    had = seen()
    for _ in range(45):
        chance.choice(actions)()
        had |= seen()
    assert len(had) > 10
    had -= seen()
    for way in ("redo", "undo"):
        while page.get_attribute(f"[name={way}]", "aria-disabled") == "false":
            click(f"[name={way}]")
            had -= seen()
    assert had == set()


def test_a_long_sample_stays_in_an_address_that_a_host_accepts(open_lesson, new_page):
    page, chance = open_lesson("normal"), random.Random(3)
    paste(page, "\n".join(str(chance.gauss(170, 2)) for _ in range(2000)))
    press(page, "Replace")
    shown = state(page), outputs(page)
    page.locator("#contents a").last.click()
    page.wait_for_url("**#data=*")
    expect(page.locator("#exercises")).to_be_in_viewport()
    assert len(urlsplit(page.url).query) < 100
    friend = new_page()
    friend.goto(page.url)
    assert (state(friend), outputs(friend)) == (state(page), outputs(page)) == shown
    expect(friend.locator(".plots").first).to_be_in_viewport()


def test_released_addresses_load(open_lesson):
    for name, query, shown in (
        ("index", "?data=1%2C200+of+2%2C000&at=0.60", "3/5"),
        ("poisson", "?data=1,200&at=1.55", "201/2"),
        ("normal", "?data=1,234.5&at=11", "471/4"),
        ("normal", "?data=9+12+10&at=9.5", "31/3"),
    ):
        page = open_lesson(name, query)
        assert (outputs(page)["mle"].split()[0], message(page)) == (shown, "")
        assert float(state(page)[1]) == float(query.rpartition("=")[2])


def test_a_shared_link_lands_on_the_explorer_and_a_reload_does_not(front, new_page):
    enter(front, HERS[0])
    front.get_by_role("link", name="Exercises", exact=True).click()
    front.reload()
    expect(front.locator("#exercises")).to_be_in_viewport()
    friend = new_page(**PHONE)
    friend.goto(front.url)
    expect(friend.locator(".presets")).to_be_in_viewport()
    assert state(friend) == HERS


def test_quick_presses_leave_the_right_address(front):
    front.get_by_role("button", name="Add a success").focus()
    for _ in range(250):  # Chromium ignores writes past 200 in ten seconds
        front.keyboard.press("Enter")
    front.wait_for_url(f"**?data=10110{'1' * 250}&*")
    assert address(front)[1] == state(front)[1]


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_back_returns_to_where_she_was_reading(open_lesson, options):
    page = open_lesson("index", **options)
    enter(page, "10" * 10)
    page.get_by_text("Check your predictions").click()
    settle = "new Promise(done => requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(done), 30)))"
    for selector in (
        ".footnote-ref a",
        'a[href*="data=00000"]',
        "#common-mistakes ~ * a.proved",
        'a[href="#eq-loglik"]',
        'a[href*="60+of+100"]',
        "[rel=next]",
    ):
        link = page.locator(selector).first
        link.evaluate("link => link.scrollIntoView({ block: 'center' })")
        top = link.bounding_box()["y"]
        link.click()
        page.wait_for_load_state()
        page.evaluate(settle)
        page.go_back()
        page.evaluate(settle)
        assert link.bounding_box()["y"] == pytest.approx(top, abs=2), selector
        assert outputs(page)["mle"].startswith("1/2")


def test_back_returns_from_a_contents_link(front):
    front.locator("#common-mistakes").scroll_into_view_if_needed()
    top = front.evaluate("scrollY")
    front.get_by_role("link", name="Why take logs").click()
    expect(front.locator("#why-take-logs")).to_be_in_viewport()
    assert front.url.endswith("index.html#why-take-logs")  # with the explorer untouched, a heading can be shared
    front.go_back()
    front.wait_for_function("top => Math.abs(scrollY - top) < 2", arg=top)
