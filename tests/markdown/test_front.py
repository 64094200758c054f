import pytest
from projects import html_of, lesson_of, problem_of


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: 1.10\nlayout: {a: [b]}\ndate: 2020-13-45\n---\n# Other", "1.10"),
        ('---\ntitle: "A \\"b\\": caf\\u00e9"\n...\n', 'A "b": café'),
        ("\n---  \ntitle: >\n  Two\n  lines\n--- \n", "Two lines"),
        ("---\n---\n## Why *$\\hat p$* `wins`", "Why p̂ wins"),
        ("---\n\nA rule, not front matter.\n\n---\n", "index"),
    ],
)
def test_title(text, title):
    assert lesson_of(text).title == title


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ('given:\n  - "\\theta > 0"', 3, "double quotes"),
        ('given:\n  - "0 \\le k"', 3, "double quotes"),
        ('given:\n  - "\\nu > 0"', 3, "double quotes"),
        ('define: "\\ell(p) = p"', 2, "double quotes"),
        ("title: é\ndescription: a: b", 3, "second colon"),
        ("title: 'open\nverify: false", 2, "quote that is never closed"),
        ("given:\n\t- k > 0", 3, "tab"),
        ("given:\n  - a: b", 3, "must be text"),
        ("define: [f(x, y) = x]", 2, "inside a bracket"),
        ("given: k>0\ngiven: n>0", 3, "set twice"),
        ("givens: k>0", 2, "would be ignored"),
        ("distributions: {gamma: mean}", 2, "not a form of the gamma"),
        ("distributions:\n  normal: rate", 3, "not a distribution with forms"),
        ("distributions: gamma", 2, "table of names"),
        ("verify: maybe", 2, "true or false"),
        ("title:Hello", 2, "space after this colon"),
        ("title:Tries\nverify: false", 2, "space after this colon"),
        ("title: A\nverify:false", 3, "space after this colon"),
        ("title: A\nverify:false\nlang: en", 3, "space after this colon"),
        ("title:One: two", 2, "space after this colon"),
        ("title:\u00a0A\nverify: false", 2, "no-break space"),
        ('title: "A\nlang: en\ndescription: "B"', 2, "quote that is never closed"),
        ("title = A\nverify: false", 2, "= in place of a colon"),
        ("title：A\nverify: false", 2, "wide colon"),
        ("title: A\nverify false\nlang: en", 3, "no colon"),
        ("title: A\n  verify: false", 3, "indented wrongly"),
        ("given:\n  - a>0\n - b>0", 4, "indented wrongly"),
        ("given:\n  -k>0", 3, "or be a minus"),
        ("title: 'Bayes's rule'", 2, "apostrophe"),
        ('title: "Best" guesses', 2, "after a closing quote"),
        ("title: [Draft] Coins", 2, "starts with a bracket"),
        ("title: `mean` in R", 2, "sign that YAML reserves"),
        ("given: [a>0, b>0\nverify: true", 2, "bracket that is never closed"),
        ("title: Lecture #3", 2, 'takes "#3" for a comment'),
        ("title: A\ndescription: #1 of # 4", 3, "for a comment"),
        ("title: é\x07", 2, "control character"),
        ("a: " + "[" * 60, 2, "nested too deeply"),
        ("title: é\ngiven:\n  - \\thetta > 0", 4, "unknown command"),
    ],
)
def test_bad_front_matter_names_the_cause(settings, line, words):
    at, _, message = problem_of(f"---\n{settings}\n---\n")
    assert at == line
    assert words in message


@pytest.mark.parametrize(
    ("first", "last", "line"),
    [("--", "---", 1), ("—", "---", 1), ("----", "---", 1), (" ---", "---", 1), ("---", "--", 4)],
)
def test_a_mistyped_rule_is_the_only_problem(first, last, line):
    at, _, message = problem_of(f"{first}\ntitle: A\nmacros: {{a: b}}\n{last}\n\n$\\a$\n\n---\n")
    assert at == line
    assert "three hyphens" in message


def test_a_comment_and_a_quoted_hash_are_let_be():
    lesson = lesson_of("---\ntitle: 'Lecture #3' #4\ndescription: In C# too # a comment\n---\n")
    assert (lesson.title, lesson.description) == ("Lecture #3", "In C# too")


def test_unclosed_front_matter():
    assert problem_of("---\ntitle: A\n\nText") == (1, 1, "the front matter is never closed")


@pytest.mark.parametrize(
    "macros",
    [
        "macros:\n  half: '\\frac{#1}{2}'",
        "macros:\n  \\half: ['\\frac{#1}{2}', 1]",
        "macros: |\n  \\newcommand{\\half}[1]{\\frac{#1}{2}}\n  \\newcommand{\\other}{1}",
        "macros:\n  - \\def\\half#1{\\frac{#1}{2}}",
    ],
)
def test_macros(macros):
    ours, plain = lesson_of(f"---\n{macros}\n---\n$\\half x$ $\\frac{{x}}{{2}}$").formulas
    assert ours.mathml == plain.mathml


def test_premises_are_unprinted_and_may_have_dollars_or_doubled_backslashes():
    lesson = lesson_of('---\ngiven:\n  - $k>0$\n  - "\\\\theta>0"\n---\nText')
    assert [(formula.tex, formula.place.line) for formula in lesson.formulas] == [("k>0", 3), ("\\theta>0", 4)]
    assert html_of(lesson.body) == "<p>Text</p>\n"
