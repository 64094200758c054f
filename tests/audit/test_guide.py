"""Follow docs/audit.md from unmarked notes to a proved page."""

from pathlib import Path

from markdown_it import MarkdownIt
from projects import write_files

from mlesite.cli import main

GUIDE = MarkdownIt().parse((Path(__file__).parents[2] / "docs" / "audit.md").read_text("utf-8"))


def blocks(language):
    return [token.content for token in GUIDE if token.info == language]


def edited(text, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert old in text
    return text.replace(old, new)


def test_the_guide_leads_from_an_audit_to_a_proved_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [notes], [session], (mending, unverifying, *marking) = map(blocks, ("markdown", "console", "diff"))

    def run(command, files):
        write_files(tmp_path, files)
        status, printed = main(command.split()), capsys.readouterr()
        return status, printed.err + printed.out

    command, _, shown = session.removeprefix("$ mlesite ").partition("\n")
    assert run(command, {"notes/coin.qmd": notes}) == (1, shown)
    notes = edited(notes, mending)
    assert run(command, {"notes/coin.qmd": notes})[0] == 0

    assert run("new course", {})[0] == 0
    notes = edited(notes, unverifying)
    # The starter's own lesson is left out, so that the counts are those of the notes.
    status, printed = run("build course", {"course/content/index.md": "Text", "course/content/coin.md": notes})
    assert (status, printed.partition("pages, ")[2]) == (0, "0 claims proved, 4 unchecked\n")

    for diff in marking:
        notes = edited(notes, diff)
    status, printed = run("build course", {"course/content/coin.md": notes})
    assert (status, printed.partition("pages, ")[2]) == (0, "3 claims proved, 0 unchecked\n")
