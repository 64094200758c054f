"""Another tool's markup is read as meant, refused, or noted. None is garbled or dropped without a word."""

import re

import pytest
from projects import Page, html_of, lesson_of, problem_of


def html(text):
    return html_of(lesson_of(text).body).replace("\n", "")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a. One\nb. Two", '<ol type="a"><li>One</li><li>Two</li></ol>'),
        ("Do:\n(a) One\nmore\n(b) Two", '<p>Do:</p><ol type="a"><li>Onemore</li><li>Two</li></ol>'),
        ("i) One\n\nii) Two", '<ol type="i"><li><p>One</p></li><li><p>Two</p></li></ol>'),
        ("A.  One\nB.  Two", '<ol type="A"><li>One</li><li>Two</li></ol>'),
        ("IV. One\nV. Two", '<ol type="I" start="4"><li>One</li><li>Two</li></ol>'),
        ("h. One\ni. Two", '<ol type="a" start="8"><li>One</li><li>Two</li></ol>'),
        ("a. One\na. Two\na. Three", '<ol type="a"><li>One</li><li>Two</li><li>Three</li></ol>'),
        ("#. One\n#. Two", '<ol type="1"><li>One</li><li>Two</li></ol>'),
        ("(1) One\n(2) Two", '<ol type="1"><li>One</li><li>Two</li></ol>'),
        (
            "1. Q\n    a. One\n    b. Two\n2. R",
            '<ol><li>Q<ol type="a"><li>One</li><li>Two</li></ol></li><li>R</li></ol>',
        ),
        ("a. Q\n   i. One\n   ii. Two\nb. R", '<li>Q<ol type="i"><li>One</li><li>Two</li></ol></li><li>R</li></ol>'),
        ("(c) One\n\n    $$x$$", '<ol type="a" start="3"><li><p>One</p><p>«x»</p></li></ol>'),
        ("a. One\nc. Two", "<li>Onec. Two</li>"),
        ("R. A. Fisher\nR. Neyman", "<p>R. A. FisherR. Neyman</p>"),
        ("(a) and (b) agree.", "<p>(a) and (b) agree.</p>"),
        ("p. 5 has it.", "<p>p. 5 has it.</p>"),
        ("The slope is\na. It is steep.", "<p>The slope isa. It is steep.</p>"),
        (r"A\index{b!$\theta$@{c}} d\index[names]{e}.", "<p>A d.</p>"),
        ("A\n\n\\vspace*{-1cm}\n\\newpage\n\n\\noindent B\\hspace{1em}C {{< pagebreak >}}", "<p>A</p><p>B C</p>"),
        ("\\setlength\\parindent{0pt}\\setcounter{page}{2}A", "<p>A</p>"),
        (r"\emph{a \textbf{$b$}} \LaTeX{} Fig.\ 1", "<em>a <strong>«b»</strong></em> LaTeX Fig.\u00a01"),
        (r"\href{https://example.org}{a} \url{https://example.org}", 'org">a</a> <a href="https://example.org">'),
        (r"A\footnote{Of $x$.}", "<p>Of «x». <a"),
        ("\\section{One}\\label{sec:a}\n\nSee \\ref{sec:a}.", '<h2 id="sec:a">One</h2><p>See <a href="#sec:a">One'),
        (r"In C:\small\index and `\index{a}`", r"In C:\small\index and <code>\index{a}</code>"),
        ("H~2~O, 2^nd^, ==so==, x^2y^2, a==b==c", "H<sub>2</sub>O, 2<sup>nd</sup>, <mark>so</mark>, x^2y^2, a==b==c"),
        ("(ref:a) Of *b* $x$.\n\n![(ref:a)](https://example.org){#fig-a}", "1.</b> Of <em>b</em> «x».<"),
        ("(ref:a) Text.\n\nSo (ref:a) `(ref:a)`", "<p>So Text. <code>(ref:a)</code></p>"),
        ('(ref:a) Of $x$\n\n```{r b, fig.cap="(ref:a)"}\n1\n```', "<b>Figure 1.</b> Of «x»<"),
        (r'```{r b, fig.cap="Of $\\theta$, \\@ref(fig:b)", a=d$e}' + "\n1\n```", '«\\theta», <a href="#b">1</a><'),
        ('```{r b}\nkable(d, caption = "A")\n```\n\nTable \\@ref(tab:b)', 'Table <a href="#b">1</a>'),
        ("## A {#sec:a}\n\n## B {#a}\n\n\\@ref(sec:a) \\@ref(a)", '<a href="#sec:a">A</a> <a href="#a">B</a>'),
        ("::: {.theorem #thm:a:b}\nA\n:::\n\n\\@ref(thm:a:b)", '<a href="#thm:a:b">1</a>'),
        ("(eq-a)=\n$$x$$\n\n@eq-a", '<a href="#eq-a">(1)</a>'),
        ("## A {-#sec:a}\n\n[b](#sec:a)", '<h2 id="sec:a">A</h2>'),
        ("Table: (\\#tab:a) Arms\n\n| a |\n|-|\n\n\\@ref(tab:a)", "<b>Table 1.</b> Arms<"),
        ("| One\n| Two", "<p>One<br>Two</p>"),
        ("Not [^a-z] or \\[^b]", "Not [^a-z] or [^b]"),
    ],
)
def test_it_is_read_as_meant(text, shown):
    assert shown in html(text)


@pytest.mark.parametrize(
    ("reason", "shown"),
    [("@eq-a", "(1)"), (r"\@ref(eq:b)", "(2)"), ("{eq}`eq-a`", "(1)"), ("@thm-c", "Theorem 1"), (r"\@ref(thm-c)", "1")],
)
def test_a_reference_inside_a_formula(reason, shown):
    text = f"$$x$$ {{#eq-a}}\n\n$$y (\\#eq:b)$$\n\n::: {{#thm-c}}\nA\n:::\n\n$$z \\quad\\text{{by {reason}}}$$"
    assert re.sub(r"\s", " ", Page(lesson_of(text).formulas[-1].mathml).text).endswith(f"by {shown}")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("A[^a]\n\n[^a]: B\n[^a]: C", 4, "defined twice"),
        ("A\nb[^1]", 2, "no footnote"),
        ("(ref:a) B\n\n(ref:a) C\n\nSee (ref:a)", 3, "defined twice"),
        ("A\n\nSee (ref:a).", 3, "defines (ref:a)"),
        ("| a |\n|-|\n| b | c |", 3, "more cells"),
        ("+---+---+\n| a  | b |\n+---+---+", 1, "grid table"),
        ("Arm    Cured\n-----  -----\nDrug      12", 2, "marked by dashes"),
        ("::: {#eq-a}\n$$x$$\n\n$$y$$\n:::", 1, "which equation"),
        ("A\n\n$$x \\text{by @eq-gone}$$", 3, "eq-gone"),
        ('{\n  "draft": true\n}', 1, "JSON"),
    ],
)
def test_it_is_refused(text, line, words):
    found, _, message = problem_of(text)
    assert (found, words in message) == (line, True), message


@pytest.mark.parametrize("text", [r"\foo{a}", "[[Other note]]", "{% include a.html %}", "`r mean(x)`"])
def test_what_is_printed_as_typed_is_noted(text):
    lesson = lesson_of(f"A\nand {text}")
    assert text.strip("`") in html_of(lesson.body)
    assert [(note.place.line, "printed" in note.message) for note in lesson.notes] == [(2, True)]
