import json
import os

import pytest
from projects import files_in, run_mlesite, site_of

from mlesite import report
from mlesite.cli import main


def test_a_build_ends_with_a_line_of_counts(project, capsys):
    root = project({"index.md": "$1<2<3$ $1=2${.wrong} $a=b${.unchecked} $k>0${.given}", "two.md": "Text"})
    assert main(["build", str(root)]) == 0
    counts = "2 pages, 2 claims proved, 1 wrong on purpose, 1 unchecked"
    assert capsys.readouterr() == (f"Built {root / 'site'}: {counts}\n", "")


def test_one_run_reports_every_problem_and_leaves_the_site_alone(project, capsys):
    root = project({"index.md": "Text"})
    main(["build", str(root)])
    before = files_in(root / "site")
    project({"index.md": "Text\n\n\t\n> So $\\thetta$ and $2+2=5$.", "b.md": "[a](gone.md)", "site.toml": "titel = ''"})
    assert main(["build", str(root)]) == 1
    errors = capsys.readouterr().err
    assert [line.partition(": error: ")[0] for line in errors.splitlines() if ": error: " in line] == [
        "content/b.md:1:5",
        "content/index.md:4:7",
        "content/index.md:4:25",
        "content/site.toml:1:1",
    ]
    assert "    4 | > So $\\thetta$ and $2+2=5$.\n      |       ^\n  hint: did you mean \\theta?\n" in errors
    assert files_in(root / "site") == before


def test_the_caret_points_into_a_long_line_and_no_control_character_is_printed(project, capsys):
    main(["check", str(project({"index.md": "a " * 300 + "\x1b[2J $\\oops$" + " b" * 300}))])
    _, source, caret, *_ = capsys.readouterr().err.splitlines()
    assert source[caret.index("^") :].startswith("\\oops")
    assert len(source) < 130
    assert "\x1b" not in source


def test_json(project, capsys):
    root = project({"index.md": "$$\n1 < 2 \\\\\n< 1\n$$\n\n$k>0${.given} $a=b${.unchecked}"})
    assert main(["check", str(root), "--json", "--no-cache"]) == 1
    printed = json.loads(capsys.readouterr().out)
    statuses = [(claim["line"], claim["status"]) for claim in printed["claims"]]
    assert statuses == [(2, "proved"), (3, "refuted"), (6, "given"), (6, "unchecked")]
    assert [(it["file"], it["line"], it["column"]) for it in printed["problems"]] == [("content/index.md", 3, 3)]
    assert [path.name for path in root.iterdir()] == ["content"]


def test_a_broken_given_is_reported_once(project, capsys):
    main(["check", str(project({"index.md": "$k>3${.given} $k<2${.given}\n\n$k=1$\n\n$k=2$"})), "--json"])
    assert [problem["line"] for problem in json.loads(capsys.readouterr().out)["problems"]] == [1]


@pytest.mark.parametrize(
    "arguments", [[], ["bild"], ["build", "missing"], ["check", "--out", "a"], ["serve", "--port", "x"], ["new", "."]]
)
def test_a_wrong_call_has_status_2(arguments, project):
    done = run_mlesite(*arguments, cwd=project({"index.md": "Text"}))
    assert done.returncode == 2
    assert "error: " in done.stderr
    assert "Traceback" not in done.stderr


def test_a_console_without_greek_still_gets_the_message(project):
    done = run_mlesite("check", project({"index.md": "θ $\\oops$"}), env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr[:28]) == (1, "content/index.md:1:4: error:")


@pytest.mark.system
def test_piped_output_is_utf_8_whatever_the_locale(project):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "θ" in run_mlesite("check", project({"index.md": "θ $\\oops$"}), env=os.environ | locale).stderr


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, capsys, monkeypatch):
    monkeypatch.setattr(report, "QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    with report.progress_line() as progress:
        progress(1, 9)
    assert ("1 of 9" in capsys.readouterr().err) == terminal


@pytest.mark.parametrize("arrow", [r"\to", r"\rightarrow", r"\longrightarrow", "→"])
def test_an_error_names_its_own_row_after_an_arrow(project, arrow):
    rows = [rf"1 - 1 &= \lim_{{n {arrow} \infty}} 1/n \\", r"&= 0 \\", "&= 1 - 2"]
    [problem] = site_of(project({"index.md": "\n".join([r"$$\begin{aligned}", *rows, r"\end{aligned}$$"])})).problems
    assert problem.place.line == 4
