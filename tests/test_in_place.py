"""Notes that stay in another tool's project: `check` on them, and the marks that `mark` proposes."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import files_in, write_files

from mlesite.cli import main

SPANS = r"For [$x>0$]{.given} and [$y=x^2$]{.define}, $\sqrt{y}=x$."
COMMENTS = (
    "For $x>0$<!--mlesite{.given}-->, let\n\n$$y=x^2$$ {#eq-y}\n<!-- mlesite {.define} -->\n\nThen $\\sqrt{y}=x$.\n"
)
COIN = r"""With $n \ge 1$ flips and $0 < \theta < 1$, the café's log-likelihood is

$$
\ell(\theta) = \sum_{i=1}^n x_i \log\theta + m \log(1-\theta).
$$

Set its slope to zero, where $s = \sum_{i=1}^n x_i$. So $\ell'(\theta) = s/\theta - m/(1-\theta)$.

Solve $2t - 6 = 0$. Hence $t = 3$."""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def notebook(text):
    cell = {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1, ensure_ascii=False)


def checked(capsys, *paths):
    status = main(["check", *paths, "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_a_book_is_checked_where_it_is_and_nothing_is_written(tmp_path, capsys):
    files = {
        "book/_quarto.yml": "format:\n  pdf:\n    include-in-header:\n      - file: head.tex",
        "book/head.tex": "\\usepackage{x}\n\\newcommand{\\half}{\\frac12}",
        "book/_macros.qmd": r"$$\newcommand{\Two}{2}$$",
        "book/a.qmd": "{{< include _macros.qmd >}}\n\n[gone](gone.md) [@cite]\n\n" + SPANS + r" $\half\cdot\Two=1$",
        "book/content/b.md": COMMENTS + "\n```{nonesuch}\nx\n```\n",
        "book/c.ipynb": notebook(COMMENTS),
        "book/d.md": "---\ndata: {file: d.csv, x: h}\nverify: true\n---\n$\\bar x = 2$",
        "book/d.csv": "h\n1\n3\n",
        "book/unmarked.qmd": "$1+1=3$",
        "book/off.qmd": "---\nverify: false\n---\n[$k=1$]{.given} $1+1=3$",
        "book/_book/a.md": "[$k=1$]{.given} $1+1=3$",
    }
    before = files_in(write_files(tmp_path, files))
    status, found = checked(capsys, "book")
    assert (status, found["problems"]) == (0, [])
    proved = [claim["file"] for claim in found["claims"] if claim["status"] == "proved"]
    assert sorted(proved) == ["book/a.qmd", "book/a.qmd", "book/c.ipynb", "book/content/b.md", "book/d.md"]
    assert {note["file"] for note in found["notes"]} == {"book/off.qmd", "book/unmarked.qmd"}
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("$1+1=3$", "is false"),
        (SPANS.replace("x>0", "x<0"), "is false"),
        ("::: {.content-visible when-format='pdf'}\n$1+1=3$\n:::", "is false"),
        (r"$\oops = 1$", "unknown command"),
        ("[$x>0$]{.given .define}", "one mark"),
        ("$x>0${.given}<!--mlesite{.define}-->", "already has a mark"),
        ("$x>0$, <!--mlesite{.given}-->", "follows no formula"),
        ("[for $x>0$]{.given}", "follows no formula"),
        ("$$x = 1", "$$"),
        ("---\ndata: {file: ../secret.csv, x: h}\n---\n$x_1=1$", "outside"),
    ],
)
def test_whatever_keeps_a_formula_from_its_proof_is_a_problem(tmp_path, capsys, text, message):
    write_files(tmp_path, {"notes/a.qmd": text, "secret.csv": "h\n1\n"})
    status, found = checked(capsys, "notes/a.qmd")
    assert status == 1
    assert any(message in problem["message"] for problem in found["problems"]), found["problems"]


def test_a_folder_with_no_marks_does_not_pass(tmp_path, capsys):
    write_files(tmp_path, {"a.md": "$1+1=3$"})
    assert main(["check"]) == 2
    assert "mlesite mark" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["check", "audit"])
def test_annotations_escape_what_github_would_read(tmp_path, capsys, command):
    write_files(tmp_path, {"a, b%.md": "Here\nis $7 \\times 8 = 54$."})
    assert main([command, "a, b%.md", "--github"]) == 1
    annotation, _ = capsys.readouterr().out.splitlines()
    assert annotation.startswith("::error file=a%2C b%25.md,line=2,col=18::")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", f"---\ntitle: Coin\n---\n\n{COIN}\n"),
        ("a b.md", "\ufeff" + COIN.replace("\n", "\r\n")),
        ("a.Rmd", COIN.encode("latin-1")),
        ("a.ipynb", notebook(COIN.replace(r"$n \ge 1$", r"$n \in \mathbb{N}$"))),
    ],
)
def test_proposed_marks_apply_and_prove_the_page_but_hide_no_error(tmp_path, capsysbinary, name, text):
    write_files(tmp_path, {name: text})
    assert main(["mark", name]) == 0
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=capsysbinary.readouterr().out, check=True)
    assert main(["check", name]) == 0
    assert b"3 claims proved" in capsysbinary.readouterr().out
    assert main(["mark", name]) == 0
    assert capsysbinary.readouterr().out == b""
    Path(name).write_bytes(Path(name).read_bytes().replace(b"theta - m", b"theta + m"))
    assert main(["check", name]) == 1


def test_an_audit_names_the_macros_that_it_lacks_and_why_it_passes_over(tmp_path, capsys):
    settings = "project:\n  math:\n    '\\half': '\\frac12'"
    write_files(tmp_path, {"myst.yml": settings, "a.ipynb": notebook("$2\\cdot\\half=1$\n$\\oops=1$\n$y=x+1$")})
    assert main(["audit", ".", "--verbose"]) == 0
    out, err = capsys.readouterr()
    assert "1 link confirmed" in out
    assert r'unknown command "\oops"' in err
    assert "passed over: taken as a definition" in err


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs Pandoc")
@pytest.mark.parametrize("text", [SPANS, COMMENTS.replace(" {#eq-y}", "")])
def test_pandoc_prints_no_trace_of_a_mark(text):
    printed = subprocess.run(["pandoc", "-t", "latex"], input=text, text=True, capture_output=True, check=True).stdout
    assert r"\(x>0\)" in printed
    assert not any(word in printed for word in ("given", "define", "mlesite", "{[}"))


@pytest.mark.parametrize(
    "text", ["We see $Y_i = 1$ or $Y_i = 0$.", "So $x > 0$.", "Now $x = x + 1$.", "A mistake: $y = 2x$."]
)
def test_no_mark_is_proposed_for_an_event_a_conclusion_or_a_mistake(tmp_path, capsysbinary, text):
    write_files(tmp_path, {"a.md": text})
    assert main(["mark", "a.md"]) == 0
    assert capsysbinary.readouterr().out == b""


def test_a_lesson_is_not_checked_without_its_sites_givens(tmp_path, capsys):
    write_files(tmp_path, {"content/site.toml": "given = ['x > 0']", "content/a.md": "$|x| = x$"})
    assert main(["check", "content/a.md"]) == 2
    assert "name that project's folder" in capsys.readouterr().err


INCLUDING = {
    "book/_quarto.yml": "",
    "book/one/a.qmd": "For [$x>0$]{.given}:\n\n{{< include ../_part.qmd >}}\n\n{{< include gone.qmd >}}\n\nSo $y=x^2$.",
    "book/_part.qmd": "With [$y=x^2$]{.define}, $\\sqrt{y}=x$.\n\nA common mistake is $2+2=5$.\n\nAnd $1+1=3$.",
    "book/b.md": "```{include} _marked.md\n```\n",
    "book/_marked.md": "With $k=2$<!--mlesite{.given}-->, $k+1=3$.",
}


def test_an_included_file_is_checked_once_with_the_givens_of_its_page(tmp_path, capsys):
    write_files(tmp_path, INCLUDING)
    status, found = checked(capsys, "book")
    proved = [(claim["file"], claim["tex"]) for claim in found["claims"] if claim["status"] == "proved"]
    assert proved == [("book/_marked.md", "k+1=3"), ("book/_part.qmd", r"\sqrt{y}=x"), ("book/one/a.qmd", "y=x^2")]
    assert (status, [(it["file"], it["line"]) for it in found["problems"]]) == (
        1,
        [("book/_part.qmd", n) for n in (3, 5)],
    )


def test_an_audit_reads_the_words_of_an_included_file_and_names_one_that_is_missing(tmp_path, capsys):
    write_files(tmp_path, INCLUDING)
    assert main(["audit", "book/one"]) == 1
    errors = capsys.readouterr().err
    assert ("book/_part.qmd:5:" in errors, "book/_part.qmd:3:" in errors) == (True, False)
    assert "one/gone.qmd is missing" in errors


def test_a_code_block_that_swallows_the_formulas_after_it_is_reported(tmp_path, capsys):
    write_files(tmp_path, {"a.md": "First $2=2$.\n\n```python\nx\n\nSo $1+1=3$.\n"})
    status, found = checked(capsys, "a.md")
    assert (status, [it["message"] for it in found["problems"]]) == (1, ["this code block is never closed"])
