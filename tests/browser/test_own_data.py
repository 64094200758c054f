"""A reader types or pastes data of her own."""

import random
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from playwright.sync_api import expect
from reader import MARKERS, PHONE, enter, message, number, outputs, paste, press, slider_range, state

from mlesite.markdown.observations import read_observations

CASES = tomllib.loads((Path(__file__).parents[1] / "cases" / "observations.toml").read_text("utf-8"))
LESSONS = {"binary": "index", "count": "poisson", "real": "normal"}


@pytest.mark.parametrize("kind", CASES)
def test_the_build_reads_the_cases(kind):
    for text, data in CASES[kind]["reads"]:
        assert read_observations(text, kind) == tuple(map(Fraction, data.split())), text
    for text, named in CASES[kind]["refuses"]:
        with pytest.raises(ValueError, match=re.escape(named)):
            read_observations(text, kind)


@pytest.mark.parametrize("kind", CASES)
def test_the_page_reads_the_cases(open_lesson, kind):
    page = open_lesson(LESSONS[kind])

    def paste_alone(text):
        page.fill("#explorer-data", "")
        paste(page, text)
        page.keyboard.press("Enter")

    for text, data in CASES[kind]["reads"]:
        paste_alone(text)
        assert (state(page)[0], page.is_visible(".pending")) == (data, False), text
    before = outputs(page)
    for text, named in CASES[kind]["refuses"]:
        paste_alone(text)
        assert named in message(page), text
        assert (outputs(page), page.is_visible(".pending")) == (before, True), text


def test_a_choice_made_in_reading_is_told(open_lesson):
    page = open_lesson("poisson")
    enter(page, "Calls\n1 200\n1 350")
    assert "Read 2 observations. “Calls” was taken as a heading. “1 200” was read as 1200." in message(page)
    page = open_lesson("normal")
    enter(page, "1,5")
    assert "The comma was read as parting two numbers" in message(page)


def test_what_the_field_shows_reads_back_the_same(open_lesson):
    page = open_lesson("poisson")
    enter(page, "1;200;1;350")
    page.press("#explorer-data", "End")
    page.keyboard.type(" \n")
    assert "Read 4 observations" in message(page)


def test_a_pasted_list_replaces_a_preset_and_joins_her_own_data(open_lesson):
    page = open_lesson("poisson")
    for pasted, data in (("7", "2 0 3 1 4 7"), ("12\n15\n", "2 0 3 1 4 7 12 15")):
        paste(page, pasted)
        page.keyboard.press("Enter")
        assert state(page)[0] == data
    press(page, "Reset")
    paste(page, "Calls\n12\n15\n")
    page.keyboard.press("Enter")
    assert state(page)[0] == "12 15"


def test_a_fault_is_shown_where_it_is(open_lesson):
    page = open_lesson("index", **PHONE)
    selected = "field => field.value.slice(field.selectionStart, field.selectionEnd)"
    for text, named, marked in (
        ("1\n" * 36 + "l\n" + "0\n" * 60, "Entry 37, “l”", "l"),
        ("10" * 18 + "o" + "1" * 60, "“o”, at place 37", "o"),
        ("37 off 120", "“37 off 120” is not a count", "37 off 120"),
    ):
        enter(page, text)
        assert named in message(page)
        assert "such as 1 0 1, HHT or 37 of 120" in message(page)
        assert page.eval_on_selector("#explorer-data", selected) == marked
        expect(page.locator("#explorer-message")).to_be_in_viewport(ratio=0.99)
    enter(page, "1\n" * 36 + "l\n" + "0\n" * 60)
    lines = "field => [field.scrollTop, field.scrollTop + field.clientHeight].map(y => y / field.scrollHeight * 98)"
    first, last = page.eval_on_selector("#explorer-data", lines)
    assert first < 36.5 < last


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("index", ["0" * 99 + "1", "1" * 500, "1999 of 2000"]),
        ("poisson", ["12 15 9 14 11 13 10", "8 8", "0 " * 200, "0 " * 500 + "1", "1000000"]),
        ("exponential", ["12 30 6 18 9", "1.5E-03 2.5E-03", "1e12", "1e-20 1/3000000000"]),
        ("normal", ["172 165 180 158 175.5 169", "-40 -44", "11.5 " * 2000, "0"]),
    ],
)
def test_the_window_follows_the_data(open_lesson, name, samples):
    page = open_lesson(name)
    lessons = slider_range(page)
    for text in samples:
        enter(page, text)
        low, high, step = slider_range(page)
        assert "now run from" in page.inner_text(".window"), text
        assert 90 <= (high - low) / step <= 400, text
        assert (low / step).denominator == (high / step).denominator == 1
        assert low <= Fraction(state(page)[1]) <= high
        assert all(plot["estimate"] < 1 for plot in page.evaluate(MARKERS)), text
        gaps = []
        for key in ("Home", "End"):
            page.press("#explorer-slider", key)
            gaps.append(number(outputs(page)["gap"]))
        assert max(gaps) > 4, text  # the peak stands out
        press(page.locator(".explorer"), "Go to the peak")
        assert number(outputs(page)["ratio"]) > 0.99, text
    press(page.locator(".explorer"), "Reset")
    assert (slider_range(page), page.inner_text(".window")) == (lessons, "")


@pytest.mark.parametrize(
    ("name", "samples"),
    [("index", ["101101", "0", "1201 of 2000", "37 of 120", ""]), ("poisson", ["2 0 3 1 5", "0 0"])],
)
def test_the_lessons_window_stays_while_the_peak_shows_well(open_lesson, name, samples):
    page = open_lesson(name)
    before = slider_range(page), state(page)[1]
    for text in samples:
        enter(page, text)
        assert (slider_range(page), state(page)[1]) == before, text


def test_factors_stay_inside_their_tiles(open_lesson):
    page = open_lesson("normal", **PHONE)
    spill = """tiles => tiles.filter(tile => [...tile.querySelectorAll('b, .factor')].some(part => {
      const range = new Range();
      range.selectNodeContents(part);
      return range.getBoundingClientRect().width > tile.clientWidth;
    })).map(tile => tile.textContent)"""
    enter(page, "1 9 11 14 17 20 99 140 9999 0.333333333333333 1e15")
    for at in ("11", "1e9"):
        page.fill("#explorer-number", at)
        page.keyboard.press("Enter")
        assert page.eval_on_selector_all(".observations button", spill) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_long_real_data_are_summed_up(open_lesson):
    page = open_lesson("normal")
    enter(page, " ".join(map(str, random.Random(1).sample(range(101, 201), 100))))
    summary = "100 observations from 101 to 200, with a mean of about 150.5"
    assert (page.get_attribute(".observations", "data-rest"), page.locator(".observations *").count()) == (summary, 0)
