"""Markdown that was written for another tool is either read as meant or refused by name."""

import pytest
from projects import html_of, lesson_of, problem_of, read


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("So $1\n+ 1 = 3$ holds.", 1, "nothing closes"),
        (":::{math}\n1+1=3\n:::", 1, "cannot be checked"),
        ("```{math}\n:label: one\n1+1=2\n```", 2, ":label: is not read"),
        ('+++\ntitle = "Coins"\n+++\n', 1, "TOML"),
        ("---\nmacros:\n  sq: \\left( #1 \\right)^2\n---\n", 3, "comment"),
    ],
)
def test_what_cannot_be_read_is_reported(text, line, words):
    found, _, message = problem_of(text)
    assert found == line
    assert words in message


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Press <kbd>a<kbd>.\n\n$1=2$\n\nPress <kbd>b</kbd>.", "«1=2»"),
        (r"See \[1, 2\] and \[1-3\].", "[1, 2] and [1-3]"),
        ("\\def\\half{\\frac{1}{2}}\n\n$\\half$", "«\\half»"),
        ("\\newcommand{\\E}[1]{\n \\mathbb{E}[#1]\n} and the set {a}: $\\E{x}$", "and the set {a}: «\\E{x}»"),
        ("---\nSome text\n\n---\nMore.", "Some text"),
        (":::tip[A title]\nText.\n:::", ">A title<"),
        ('## One {#a data-x="1"}\n\n## Two {: #b }', 'id="b">Two<'),
    ],
)
def test_it_is_read_as_meant(text, shown):
    assert shown in html_of(lesson_of(text).body)


def test_front_matter_may_open_with_a_comment_and_hold_anything_for_others():
    lesson = lesson_of('---\n\n# settings\ntitle: "One.\\nTwo."\ndescription: null\ntags: a\ntags: b\n---\n')
    assert (lesson.title, lesson.description) == ("One. Two.", "")


def test_run_is_read_inside_braces():
    assert [listing.run for listing in lesson_of("```{python run}\nprint(1)\n```").listings] == [True]


def test_an_escaped_address_keeps_its_line_and_a_script_holds_no_links():
    lesson, _ = read('One\ntwo ![b](a\\(1\\).png)\n\n<script type="module">"<img src=no.png>"</script>')
    assert [(link.place.line, link.target) for link in lesson.links] == [(2, "a(1).png")]
