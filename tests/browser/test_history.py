"""Nothing that a reader did is lost: not her data, her draft, her link or her place."""

import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from reader import PHONE, address, enter, message, outputs, paste, press, state

HERS = ("1 1 0 1 1 1 0", "0.40")


@pytest.mark.parametrize("undo", [lambda page: press(page, "Undo"), lambda page: page.go_back()], ids=["Undo", "Back"])
def test_whatever_replaces_her_data_can_be_undone(front, undo):
    front.fill("#explorer-data", "")
    front.keyboard.type(HERS[0] + "\n")
    for lose in (lambda: press(front, "1 of 3"), lambda: press(front, "Reset"), lambda: enter(front, "")):
        lose()
        assert state(front) != HERS
        undo(front)
        assert (state(front), outputs(front)["mle"][:3]) == (HERS, "5/7")
    front.fill("#explorer-data", "1 1 x")
    press(front, "No data")
    undo(front)
    assert state(front)[0] == "1 1 x"


def test_a_list_that_is_still_being_typed_is_kept(front):
    front.fill("#explorer-data", "0 0 x")
    expect(front.locator(".pending")).to_be_visible()
    press(front, "Add a success")
    assert "“x”" in message(front)
    front.locator(".observations button").first.click()
    front.press("#explorer-slider", "ArrowRight")
    front.reload()
    assert (state(front), outputs(front)["mle"][:3]) == (("0 0 x", "0.41"), "2/5")
    front.fill("#explorer-data", "0 0")
    press(front, "Add a success")
    assert state(front)[0] == "0 0 1"
    expect(front.locator(".pending")).to_be_hidden()


def test_a_long_sample_stays_in_an_address_that_a_host_accepts(open_lesson, new_page):
    page, chance = open_lesson("normal"), random.Random(3)
    paste(page, "\n".join(str(chance.gauss(170, 2)) for _ in range(2000)))
    page.keyboard.press("Enter")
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
