"""Quarto, R Markdown and Jupyter files as lessons."""

import base64
import json

import pytest
from projects import Page, site_of


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)


def markdown(text, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True), **more}


def code(text, *outputs, tags=()):
    return markdown(text, cell_type="code", metadata={"tags": tags}, outputs=outputs)


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": [text]}


def displayed(data):
    return {"output_type": "display_data", "data": data}


def picture(content):
    return {"image/png": base64.b64encode(content).decode()}


def files_of(root):
    built = site_of(root)
    assert built.problems == []
    return built.files


def test_a_book_keeps_its_title_order_and_links(project):
    files = {
        "_quarto.yml": "book:\n  title: Odds\n  chapters: [index.qmd, z.Rmd, a.ipynb]",
        "site.toml": "verify = false",
        "index.qmd": "# Front\n\n$1=2$ -- [z](z.Rmd#the-peak), [a](a.ipynb), [p](#the-peak), \\@ref(the-peak)",
        "z.Rmd": "# (PART) Last\n\n## The peak\n\n```{r b, echo=FALSE, fig.cap='C'}\ninclude_graphics('c.png')\n```",
        "a.ipynb": notebook(markdown("# First")),
        "c.png": "",
    }
    site = files_of(project(files))
    front = site["index.html"].decode()
    assert "Odds" in front
    assert "Front Last First" in Page(front).text
    assert (front.count('href="z.html#the-peak"'), '– <a href="z' in front) == (3, True)
    assert b'<img src="c.png"' in site["z.html"]
    assert not {"z.Rmd", "a.ipynb"} & site.keys()


def test_the_build_says_which_cells_it_could_not_show(project):
    cells = "```{r}\n1\n```\n\n```{r, eval=FALSE}\n2\n```\n\n```{r, echo=FALSE}\n3\n```"
    notes = site_of(project({"index.Rmd": cells})).notes
    assert [note.place.line for note in notes if "not run" in note.message] == [1, 9]


@pytest.mark.parametrize(
    "offer", ["[Get it](<my work.Rmd>)", "[Get it](my%20work.Rmd)", '```r file="my work.Rmd"\n```']
)
def test_a_file_that_is_offered_for_download_is_no_lesson(offer, project):
    site = files_of(project({"index.md": offer, "my work.Rmd": "$1=2$", "index.ipynb": "", "other.qmd": "Text"}))
    assert {name for name in site if "work" in name or "other" in name} == {"my work.Rmd", "other.html"}


def test_latex_for_a_books_pdf_is_left_out(project):
    built = site_of(project({"index.qmd": "Seen\n\n```{=latex}\nSECRET $1=2$\n```"}))
    assert b"SECRET" not in built.files["index.html"]
    assert [(note.place.line, "raw block" in note.message) for note in built.notes] == [(3, True)]


@pytest.mark.parametrize("book", [{}, {"_bookdown.yml": "rmd_files: [index.Rmd]"}])
def test_html_that_was_knitted_elsewhere_is_published_as_it_is(book, project):
    site = files_of(project({"index.md": "[See](a.html)", "a.Rmd": "Source", "a.html": "Knitted", **book}))
    assert site["a.html"] == b"Knitted"


def test_inline_r_in_a_formula_and_a_bar_in_a_cells_code(project):
    text = "---\nverify: false\n---\n$F = `r fit$f`$ and $`r a_b_c`$\n\n| a | b |\n|-|-|\n| `x | y` | or |"
    built = site_of(project({"index.Rmd": text}))
    assert "F=? and ? a b x | y or" in Page(built.files["index.html"].decode()).text
    assert ["? in place" in note.message for note in built.notes] == [True, True]


def test_order_makes_a_lesson_of_a_file_that_is_linked(project):
    site = files_of(project({"index.md": "[Next](a.qmd)", "a.qmd": "Text", "site.toml": 'order = ["a.qmd"]'}))
    assert b'href="a.html">Next' in site["index.html"]


def test_a_notebook_shows_its_outputs_and_their_text_stays_text(project):
    words = "$1=2$ <b> ``` %% @fig-a \\index{a} {.hidden}"
    table = f"<style>a</style><table onclick='b'><tr><td colspan=\"2\">{words.replace('<', '&lt;')}</td></tr></table>"
    cells = [
        markdown("---\ntitle: Coins\n---", cell_type="raw"),
        markdown("So $ 1 < 2 $, at $5 or $6. ![a](attachment:a.png)", attachments={"a.png": picture(b"attached")}),
        code("print(1)", printed(f"\x1b[31m{words}\n\nmore"), displayed({"text/html": table})),
        code("#| label: fig-a\n#| fig-cap: Bars\nplot()", displayed(picture(b"drawn") | {"text/plain": "<Figure>"})),
        code("widget", displayed({"text/html": "<script>a</script>", "text/plain": "<Widget>"})),
        code("x", displayed({"text/latex": "$\\displaystyle x = 1$"})),
    ]
    built = site_of(project({"part/a.ipynb": notebook(*cells)}))
    page = built.files["part/a.html"].decode()
    assert [(it.formula.tex, it.verdict["status"]) for it in built.findings] == [
        ("1 < 2", "proved"),
        ("\\displaystyle x = 1", "unchecked"),
    ]
    assert Page(page).text.count(words) == 2
    assert all(it in page for it in ("<h1>Coins", "$5 or $6", '<td colspan="2">'))
    assert not any(it in page for it in ("onclick", "Widget", "[31m"))
    assert page.index("<figure") < page.index("the code drew") < page.index("Figure 1.")
    assert {content for name, content in built.files.items() if f'"../{name}"' in page} >= {b"attached", b"drawn"}
    assert ["needs a script" in note.message for note in built.notes] == [True]


@pytest.mark.parametrize(
    "cells",
    [
        [markdown("SECRET", metadata={"tags": ["remove_cell"]})],
        [code("SECRET", printed("SECRET"), tags=["remove-cell"])],
        [code("SECRET", printed("Seen"), tags=["remove-input"])],
        [code("Seen", printed("SECRET"), displayed(picture(b"SECRET")), tags=["remove-output"])],
        [code("Seen", printed("SECRET"), tags=["remove-stdout"])],
        [code("#| include: false\nSECRET", displayed(picture(b"SECRET")))],
        [code("#| output: false\nSeen", printed("SECRET"))],
        [markdown("---\nexecute: {echo: false}\n---"), code("SECRET", printed("Seen"))],
        [markdown("```\nSeen"), code("SECRET", tags=["remove-input"])],
        [markdown("---\ndraft: true\n---\nSECRET")],
    ],
)
def test_what_a_notebook_hides_is_in_no_file(cells, project):
    everything = b"".join(files_of(project({"index.ipynb": notebook(*cells)})).values())
    assert b"SECRET" not in everything
    assert (b"Seen" in everything) == ("Seen" in str(cells))


def test_a_problem_has_its_place_in_the_notebooks_file(project):
    text = notebook(code("1", printed("1")), markdown('One\n"Two" $\\theta$ and $\\oops$'))
    [problem] = site_of(project({"index.ipynb": text})).problems
    assert text.split("\n")[problem.place.line - 1][problem.place.column - 1 :].startswith("\\\\oops")


@pytest.mark.parametrize("text", ["", "{\n", "[]", '{"cells": 1}', '{"cells": [{"source": 1}]}', '{"worksheets": []}'])
def test_a_damaged_notebook_is_named(text, project):
    [problem] = site_of(project({"index.ipynb": text})).problems
    assert "notebook" in problem.message


@pytest.mark.parametrize(
    "settings",
    [
        {"_config.yml": r"sphinx: {config: {mathjax3_config: {tex: {macros: {Half: ['\frac{#1}{2}', 1]}}}}}"},
        {"myst.yml": r"project: {math: {'\Half': '\frac{#1}{2}'}}"},
        {"_quarto.yml": r"include-before-body: {text: '\newcommand{\Half}[1]{\frac{#1}{2}}'}"},
        {
            "_quarto.yml": "format:\n  html: {include-in-header: [file: a.html]}\n  pdf: {include-in-header: a.tex}",
            "a.html": r"""<script>MathJax = {tex: {macros: {Half: ["\\frac{#1}{\\two}", 1], 'two': '2'}}}</script>""",
            "a.tex": r"\newcommand{\Half}[1]{#1}",
        },
    ],
)
def test_a_books_macros_for_the_web_hold_in_its_chapters(settings, project):
    built = site_of(project({"index.md": r"$\Half{4} = 2$", **settings}))
    assert (built.problems, [it.verdict["status"] for it in built.findings]) == ([], ["proved"])


def test_a_page_of_another_sphinx_site_is_a_link(project):
    settings = "sphinx: {config: {intersphinx_mapping: {py: ['https://example.org/', null]}}}"
    site = files_of(project({"index.md": "{doc}`Loops <py:a/loops>`", "_config.yml": settings}))
    assert b'<a href="https://example.org/a/loops.html">Loops</a>' in site["index.html"]


def test_a_jupyter_book_has_its_title_and_its_dashes(project):
    settings = {
        "_config.yml": "title: A &amp; B\nparse: {myst_enable_extensions: [smartquotes]}",
        "_toc.yml": "root: a",
    }
    text = Page(files_of(project({"a.md": "1--2", **settings}))["a.html"].decode()).text
    assert ("A & B" in text, "1–2" in text) == (True, True)


def test_a_chapter_of_bookdown_is_titled_by_its_heading(project):
    files = {"_bookdown.yml": "", "index.Rmd": "---\ntitle: A\n---\n# B", "c.Rmd": "---\ntitle: C\n---\n# D"}
    assert "<title>D · A</title>" in files_of(project(files))["c.html"].decode()
