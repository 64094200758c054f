"""Markdown that was written for another tool is either read as meant or refused by name."""

import pytest
from projects import html_of, lesson_of, problem_of, read

JUPYTEXT = "---\nkernelspec: {name: python3}\n---\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("So $1\n+ 1 = 3$ holds.", 1, "nothing closes"),
        ("::: math\n1+1=3\n:::", 1, "cannot be checked"),
        ("A\n\n```{hlist}\nB\n```", 3, "the directive {hlist} is not read"),
        (":::{list-table}\n* - a\n:::", 1, "the directive {list-table} is not read"),
        ("```{note}\nText", 1, "never closed"),
        ("- ```{python}\n  a\n\nText", 1, "never closed"),
        ("```{exercise-start}\n```\n\nText", 1, "never closed"),
        ("```{solution-end}\n```", 1, "closes no block"),
        ("A\nsee {cite}`fisher`", 2, "the role {cite} is not read"),
        ("A\nas shown [see @fisher1922, p. 3].", 2, "citation"),
        ("As \\cite{fisher} shows.", 1, "citation"),
        ("See {{< include _part.qmd >}}", 1, "is not read"),
        ("![[plot.png]]", 1, "is not read"),
        ("A\n![a](https://example.org/a.png){width=wide}", 2, "not a size"),
        ("\\begin{itemize}\n\\item $a$\n\\end{itemize}", 1, "is not a formula"),
        ("\\begin{proof}\nOne.\n\nTwo.\n\\end{proof}", 1, "is not a formula"),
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
        ("A [b].\n\n[b]: https://example.org\n", '<a href="https://example.org">b</a>.</p>\n'),
        ("[@ada] and [me@example.org]\n\n[@ada]: https://example.org", ">@ada</a> and [me@example.org]"),
        ("H{sub}`2`O, {term}`odds <odds ratio>` and {code}`$a$`", "H<sub>2</sub>O, <span>odds</span> and <code>$a$<"),
        ("[a *b*]{.underline #u} [c]{d}", '<span id="u" class="underline">a <em>b</em></span> [c]{d}'),
        ("[a](https://example.org){target=_blank}.", '">a</a>.'),
        ("A\n\n+++\n\n```{index} odds\n```\n\n\\% of B", "<p>A</p>\n<p>% of B</p>"),
        ("```{=html}\n<b>$x$</b>\n```", "<b>«x»</b>"),
        ("Odds\n: A ratio.", "<dt>Odds</dt>\n<dd>A ratio.</dd>"),
        ("X\n~ N(0, 1)", "<p>X\n~ N(0, 1)</p>"),
        ("Text.\n\n: Arms\n\n| a |\n|-|", "<figcaption>Arms<"),
        ("Text.\n{: .wide }", "<p>Text.\n</p>"),
        ("$$\nx\n$$\n{#eq-a}\n\n@eq-a", '«x»</p>\n<p><a href="#eq-a">(1)'),
        ("::: {puzzle}\nA\n:::", '<div class="block puzzle">'),
        ("```{glossary}\nodds\n    A $p$.\n```", "<dt>odds</dt>\n<dd>\n<p>A «p».</p>\n</dd>"),
        ("A\n\n```{raw} jupyter\n$1=2$\n```\n\n```{tableofcontents}\n```\n\nB", "<p>A</p>\n<p>B</p>"),
        ("(a)=\n## B\n\n$$x$$ (a)\n\n{ref}`a` {eq}`a`", '<a href="#target:a">B</a> <a href="#a">(1)</a>'),
        ("$$a \\\nb$$", "«a \\\nb»"),
        (JUPYTEXT + "$$\n\nx\n$$", "<p>«x»</p>"),
        (JUPYTEXT + "a. So $\\pi\n    - 1$\n\nb. No", "«\\pi\n    - 1»"),
        (r"""`r if (knitr::is_html_output()) {"\\newcommand{\\E}{e}"}`""" + "\n\n$\\E$", "<p>«\\E»</p>"),
        (":::{card}\nA\n^^^\nB\n:::", "<p>A</p>\n<p>B</p>"),
        ("```{r, echo=FALSE, fig.cap='A'}\nplot(x)\n```", "is not run.</i></p>\n<figcaption>"),
        ("!!! What a day", "<p>!!! What a day</p>"),
        ("$$x$$ (Bayes)\n\n$$y$$ (3)", "«x» (Bayes)</p>\n<p>«y» (3)"),
        ("On $[0, 1[$ and $]a; b[$ [$c$]", "«[0, 1[» and «]a; b[» [«c»]"),
        (":::tip[A title]\nText.\n:::", ">A title<"),
        ('## One {#a data-x="1"}\n\n## Two {: #b }', 'id="b">Two<'),
    ],
)
def test_it_is_read_as_meant(text, shown):
    assert shown in html_of(lesson_of(text).body)


def test_front_matter_may_open_with_a_comment_and_hold_anything_for_others():
    lesson = lesson_of('---\n\n# settings\ntitle: "One.\\nTwo."\ndescription: null\ntags: a\ntags: b\n---\n')
    assert (lesson.title, lesson.description) == ("One. Two.", "")


@pytest.mark.parametrize(
    ("opening", "language", "code"),
    [
        ("{python}\n#| eval: false", "python", "#| eval: false\n$1=2$\n"),
        ("{r plot, eval=FALSE}", "r", "$1=2$\n"),
        ("{haskell}", "haskell", "$1=2$\n"),
        ("{.sh .numberLines}", "sh", "$1=2$\n"),
        ("{code-cell} ipython3\n:tags: [hide-input]", "ipython3", "$1=2$\n"),
        ("{code-block} c\n---\nlinenos: true\n---", "c", "$1=2$\n"),
    ],
)
def test_a_code_cell_stays_code(opening, language, code):
    lesson = lesson_of(f"```{opening}\n$1=2$\n```")
    assert [(it.language, it.code, it.run) for it in lesson.listings] == [(language, code, False)]
    assert lesson.formulas == ()


def test_a_blank_line_in_mysts_math_starts_a_row():
    [ours] = lesson_of("```{math}\n:label: two\n\na = b\n\nc = d\n```").formulas
    assert (ours.mathml, ours.number) == (lesson_of(r"$$a = b \\ c = d$$").formulas[0].mathml, "(1)")
    assert ours.place.line == 4


def test_run_is_read_inside_braces():
    assert [listing.run for listing in lesson_of("```{python run}\nprint(1)\n```").listings] == [True]


def test_an_escaped_address_keeps_its_line_and_a_script_holds_no_links():
    lesson, _ = read('One\ntwo ![b](a\\(1\\).png)\n\n<script type="module">"<img src=no.png>"</script>')
    assert [(link.place.line, link.target) for link in lesson.links] == [(2, "a(1).png")]
