from fractions import Fraction

import pytest
from handmade import PLACE, lesson
from playwright.sync_api import expect

from mlesite.values.lesson import Exercise, Option


def typed(right, wrong, places=None):
    options = (
        Option(False, (wrong,), ("<p>Foreseen.</p>",), Fraction(wrong)),
        Option(True, (right,), ("<p>Well done.</p>",), Fraction(right)),
    )
    return Exercise(PLACE, ("<p>How much?</p>",), options, ("<p>Like so.</p>",), typed=True, places=places)


def answer(exercise, text):
    exercise.locator("input").fill(text)
    exercise.locator("input").press("Enter")
    return exercise.locator(".feedback").inner_text()


@pytest.mark.parametrize(
    ("exercise", "replies"),
    [
        (
            typed("7/10", "3/10"),
            {
                "Well done": ["7/10", "14/20", "0.7", ".70", "0,7", "70%", " 7 / 10 ", "+70 %"],
                "Foreseen": ["0.3", "30%"],
                "Try again": ["0.70000000000000001", "-0.7", "7"],
                "Type a number": ["", "7/0", "seven", ".", "1 7/10", "<b>"],
            },
        ),
        (
            typed("-2.502", "2.502", places=3),
            {
                "Well done": ["−2.502", "-2,5020"],
                "to 3 decimal places": ["-2.502012", "-2.50"],
                "Foreseen": ["2.50201"],
                "Try again": ["-2.5"],
            },
        ),
        (typed("16/27", "7/3"), {"exactly": ["0.59", "0.5926"], "Foreseen": ["2.33"], "Try again": ["0.6", "0.58"]}),
        (typed("0", "1"), {"Well done": ["0", "-0", "0/5", "0.0"], "Foreseen": ["5/5", "100%"]}),
    ],
)
def test_typed_answers_are_read_exactly(page, publish, exercise, replies):
    page.goto(publish(lesson(exercise)))
    for reply, texts in replies.items():
        for text in texts:
            assert reply in answer(page.locator("#exercise-1"), text), text


def test_a_typed_answer_is_hidden_until_it_is_given(page, publish):
    page.goto(publish(lesson(typed("7/10", "3/10"))))
    assert "7/10" not in page.inner_text("main")


def test_every_option_of_the_front_page_gets_its_own_feedback(front):
    exercises = front.locator(".exercise").all()
    assert len(exercises) >= 8
    for exercise in exercises:
        for index, option in enumerate(exercise.locator(".answers > li").all()):
            if exercise.locator(".choices").count():
                exercise.get_by_role("radio").nth(index).check()
                exercise.get_by_role("button", name="Check").click()
            else:
                answer(exercise, option.get_attribute("data-value"))
            feedback = exercise.locator(".feedback")
            assert feedback.text_content() == option.text_content()
            assert (feedback.get_attribute("data-verdict") == "right") == (option.get_attribute("data-right") == "")


def test_a_choice_that_is_a_formula_has_a_name(front):
    tree = front.context.new_cdp_session(front).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in tree if node.get("role", {}).get("value") == "radio"]
    assert names
    assert [name for name in names if len(name.split()) < 2] == []  # more than its letter


def test_a_solution_opens_without_scripts(new_page, publish):
    page = new_page(java_script_enabled=False)
    page.goto(publish(lesson(typed("7/10", "3/10"))))
    page.click("summary")
    expect(page.get_by_text("Like so.")).to_be_visible()
    expect(page.get_by_text("7/10")).to_be_visible()
