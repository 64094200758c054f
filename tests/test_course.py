"""What holds across a course: the maths of site.toml, and links to explorers."""

import pytest
from projects import site_of

SETTINGS = r"""
define = ['q = 1 - p']
given = ['k = 3', "0 \\le p"]

[macros]
half = '\frac{#1}{2}'
given = '\mid'
"""


def problems(root):
    return [(it.place.file.removeprefix("content/"), it.place.line, it.message) for it in site_of(root).problems]


def test_the_sites_maths_holds_in_every_lesson_and_a_change_rechecks_them(project):
    lessons = {"a.md": r"$\half{4k} = 6$ $a \given b${.unchecked}", "b/c.md": "$p + q = 1$", "prose.md": "Text."}
    build = site_of(project(lessons | {"site.toml": SETTINGS}))
    assert build.problems == []
    assert [it.place.line for it in build.findings if it.place.file == "content/site.toml"] == [2, 3, 3]
    assert "prose.proofs.html" not in build.files
    for old, new, file in [("k = 3", "k = 4", "a.md"), ("{2}", "{3}", "a.md"), ("1 - p", "2 - p", "b/c.md")]:
        assert [it[0] for it in problems(project({"site.toml": SETTINGS.replace(old, new)}))] == [file]


def test_a_lessons_macro_does_not_change_the_sites_givens(project):
    settings = "given = ['x = \\c']\nmacros = { c = '1' }"
    assert problems(project({"site.toml": settings, "a.md": r"$\renewcommand{\c}{2} x + 1 = \c$"})) == []


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ("given = [\n  'a > 0',\n  '\\thetta > 0',\n]", 3, "unknown command"),
        ("\ngiven = ['a > 0', 'a < 0']", 2, ""),
        ('\ngiven = "\\theta > 0"', 2, "double quotes"),
        ('[macros]\nn = "\\nu"', 2, "double quotes"),
        ("[macros]\nE2 = 'x'", 2, "cannot name a macro"),
        ("[macros]\nhalf = 3", 2, "not a formula"),
        ("[macros]\nhalf = '\\frac{1}{2'", 2, "never closed"),
        ("[macros]\nE = 'x'\ngiven = ['k > 0']", 3, "stands under [macros]"),
        ("[macros]\ntitle = 'Coins'", 2, "stands under [macros]"),
    ],
)
def test_a_fault_is_reported_once_in_site_toml(settings, line, words, project):
    [(file, at, message)] = problems(project({"site.toml": settings, "a.md": "$1+1=2$", "b.md": "$2+2=4$"}))
    assert (file, at) == ("site.toml", line)
    assert words in message


EXPLORER = r"""
$L(t) = \prod_{i=1}^n t e^{-t x_i}${.define} $\hat t = \arg\max_{t>0} L(t)${.define}

```explorer
likelihood: L(t)
estimate: \hat t
observations: real
given: [x_i > 0]
window: [0.5, 2]
step: 0.5
presets: [{name: A, data: 1 2}]
```
"""


def test_a_link_to_an_explorer_holds_data_that_it_can_show(project):
    queries = ["data=1,200.5&at=0.01", "data=", "data=1,x", "data=1,-2", "data=1&at=-3", "at=high"]
    links = "\n".join(f"[a](rate.md?{query}#explorer)" for query in queries)
    found = problems(project({"rate.md": EXPLORER, "index.md": links}))
    assert [(line, message.partition(": ")[2]) for _, line, message in found] == [
        (3, '"x" is not a number'),
        (4, "the model allows no observation of -2"),
        (5, "at=-3 is outside the domain of t"),
        (6, '"high" is not a number'),
    ]
