"""A file that a lesson includes is read as part of it, at its own places."""

import pytest
from projects import Page, site_of

from mlesite.report import problems_text

PART = "{{< include _a.qmd >}}"


def text_of(root, page="index.html"):
    built = site_of(root)
    assert built.problems == []
    return Page(built.files[page].decode()).text


def problem_of(root):
    [problem] = site_of(root).problems
    return problem.place.file.removeprefix("content/"), problem.place.line, problem.message


@pytest.mark.parametrize(
    "line", [PART, '{{< include "/_a.qmd" >}}', "```{include} _a.qmd\n```", "```{r a, child='_a.qmd'}\n```"]
)
def test_its_text_is_shown_and_follows_its_edits(line, project):
    files = {"index.qmd": f"One\n\n{line}\n\nFour", "_a.qmd": "---\ntitle: Unused\n---\nTwo\n\n{{< include b/_c.md >}}"}
    assert "One Two Three Four" in text_of(project(files | {"b/_c.md": "Three"}))
    assert "One Two Drei Four" in text_of(project({"b/_c.md": "Drei"}))


def test_each_lesson_checks_it_under_its_own_givens(project):
    files = {f"{name}.qmd": f"$x = {x}${{.given}}\n\n- A\n\n  {PART}" for name, x in (("a", 1), ("b", 2))}
    built = site_of(project(files | {"_a.qmd": "So\n\nthen $x + 1 = 2$"}))
    shown = problems_text(built)
    assert len(built.problems) == 1
    assert shown.startswith("content/_a.qmd:3:15: error")
    assert "included from content/b.qmd:5" in shown


@pytest.mark.parametrize(
    ("lesson", "part"),
    [
        (f"<!--\n{PART}\n-->", "<!-- a --> SECRET"),
        (f"::: {{.content-hidden}}\n{PART}\n:::", ":::\nSECRET\n::: a"),
        ("::: {.content-hidden}\n{{< include _gone.qmd >}}\n:::", ""),
        (f"## A {{.hidden}}\n\n{PART}", "# SECRET"),
        (PART, "[SECRET]{.hidden} <!-- SECRET -->\n\n```{r, echo=FALSE}\nSECRET\n```"),
        (PART, "---\nexecute: {echo: false}\n---\n```{r}\nSECRET\n```"),
        (f"```{{.md shortcodes=false}}\n{PART}\n```", "SECRET"),
        ("```{r, child='_a.qmd', eval=FALSE}\n```", "SECRET"),
    ],
)
def test_what_is_hidden_stays_hidden(lesson, part, project):
    built = site_of(project({"index.qmd": lesson, "_a.qmd": part}))
    assert built.problems == []
    assert b"SECRET" not in b"".join(built.files.values())


def test_a_hidden_file_still_defines_macros_and_only_quarto_includes_code(project):
    lesson = f"::: {{.hidden}}\n{PART}\n:::\n\n$\\two$\n\n```r\n{{{{< include a.R >}}}}\n```"
    root = project({"index.qmd": lesson, "b.md": lesson, "_a.qmd": r"$\newcommand{\two}{22}$ SECRET", "a.R": "x$y"})
    assert "22 Copy x$y" in text_of(root)
    assert "22 Copy {{< include a.R >}}" in text_of(root, "b.html")


@pytest.mark.parametrize(
    ("name", "part", "expected"),
    [
        ("_gone.qmd", "", ("index.qmd", 3, "there is no file")),
        ("../_a.qmd", "", ("index.qmd", 3, "outside content/")),
        (".a.qmd", "", ("index.qmd", 3, "is hidden")),
        ("_drafts/a.qmd", "", ("index.qmd", 3, "is not published")),
        ("_a.qmd", "---\ndraft: true\n---\nA", ("index.qmd", 3, "is not published")),
        ("_a.qmd", "---\ngiven: [x > 0]\n---\nA", ("_a.qmd", 1, "not read from an included file")),
        ("_a.qmd", "A\n\n{{< include index.qmd >}}", ("_a.qmd", 3, "include itself")),
        ("_a.qmd", "A\n\n[b](gone.png)", ("_a.qmd", 3, "there is no file")),
    ],
)
def test_a_fault_is_reported_where_it_was_typed(name, part, expected, project):
    files = {"index.qmd": f"A\n\n{{{{< include {name} >}}}}\n\n[b]{{.hidden}}", ".a.qmd": "", "_drafts/a.qmd": ""}
    file, line, message = problem_of(project(files | {"_a.qmd": part}))
    assert (file, line) == expected[:2]
    assert expected[2] in message


def test_a_link_out_of_the_project_is_not_followed(project, tmp_path):
    root = project({"index.qmd": "{{< include a.txt >}}"})
    (tmp_path / "outside.txt").write_text("SECRET")
    (root / "content/a.txt").symlink_to(tmp_path / "outside.txt")
    assert "out of the project" in problem_of(root)[2]
