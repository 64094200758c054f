"""A lesson that its own tool would not publish reaches no file of the site."""

import io
import zipfile

import pytest
from projects import files_in, run_mlesite, site_of

SECRET = "# SECRET {#sec-secret}\n\n$1<2$ ![](key.png)\n"
FRONTS = [
    "draft: true",
    "Draft: yes",
    "draft: perhaps",
    "published: false",
    "publish: false",
    "headless: true",
    "build:\n  render: never",
    "date: 2999-01-01",
    "publishDate: 2999-01-01T09:00:00+01:00",
    "expiryDate: 2001-01-01",
]
HIDDEN = [
    *({"a/key.md": f"---\n{front}\n---\n{SECRET}"} for front in FRONTS),
    *({name: SECRET} for name in ("_drafts/key.md", "a/_key.md", "_parts/key.md", "_posts/2999-01-01-key.md")),
    *(
        {"a/key.md": SECRET, name: settings}
        for name, settings in [
            ("a/_metadata.yml", "draft: true"),
            ("a/_index.md", "---\ndraft: true\n---"),
            ("_quarto.yml", "website:\n  drafts: [a/key.qmd]"),
            ("_quarto.yaml", "project:\n  render: ['*.qmd', '!a/']"),
            ("_quarto.yml", "book:\n  chapters:\n    - index.qmd\n    - part: One\n      chapters: [b.qmd]"),
            ("_bookdown.yml", "rmd_files: [b.Rmd]"),
            ("_config.yml", "exclude: [a]"),
            ("_config.yml", "exclude_patterns: ['**/key*']"),
            ("_config.yml", "defaults:\n- scope: {path: a}\n  values: {published: false}"),
            ("myst.yml", "project:\n  exclude: [a/key.md]"),
        ]
    ),
    {"key.md": SECRET, "_config.yml": "only_build_toc_files: true", "_toc.yml": "root: index"},
    {"key.md": SECRET, "_quarto.yml": "metadata-files: [d.yml]", "d.yml": "website: {drafts: [key.md]}"},
    {"README.md": SECRET, "_quarto.yml": "project: {type: website}"},
]


@pytest.mark.parametrize("files", HIDDEN, ids=str)
def test_it_is_left_out_and_reported(files, project):
    built = site_of(project({"index.md": "Seen", **files}))
    assert (built.problems, built.pages) == ([], 1)
    assert not any(b"SECRET" in content for content in built.files.values())
    [name] = (name for name, text in files.items() if "SECRET" in text)
    assert f"content/{name}" in [note.place.file for note in built.notes]


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "---\ndraft: false\ndate: 2001-01-01\npublished: 2001-01-01\n---\nSeen"},
        {"a.md": "---\ndate: 2999-01-01\npublished: true\n---\nSeen"},
        {"a/b.md": "---\ndraft: false\n---\nSeen", "a/_metadata.yml": "draft: true"},
        {"_posts/2001-01-01-a.md": "Seen ![](../_static/b.png)", "_static/b.png": ""},
        {"_labs/a.md": "Seen", "_config.yml": "collections:\n  labs:\n    output: true"},
        {"a/_index.md": "Seen"},
        {"README.md": "Seen"},
    ],
    ids=str,
)
def test_it_is_published(files, project):
    built = site_of(project({"index.md": "Front", **files}))
    assert (built.problems, built.pages, built.notes) == ([], 2, [])


@pytest.mark.parametrize(
    "settings",
    [
        {"_quarto.yml": "execute:\n  echo: false"},
        {"_bookdown.yml": "new_session: false", "index.md": "```{r}\nknitr::opts_chunk$set(echo = FALSE)\n```"},
    ],
)
def test_the_projects_settings_hide_code(settings, project):
    assert b"SECRET" in site_of(project({"index.md": "Front", "a.md": "```{r}\nSECRET\n```"})).files["a.html"]
    assert b"SECRET" not in site_of(project(settings)).files["a.html"]


def test_settings_that_cannot_be_read_stop_the_build(project):
    [problem] = site_of(project({"index.md": "Front", "_quarto.yml": "a: 1\nwebsite: [drafts"})).problems
    assert problem.place[:2] == ("content/_quarto.yml", 2)


@pytest.mark.parametrize("with_drafts", [False, True])
@pytest.mark.parametrize(
    "link",
    [
        "[a](key.md)",
        "[a](key.html#sec-secret)",
        "[a](key)",
        "@sec-secret",
        "[a](_drafts/b.pdf)",
        "```md file=key.md\n```",
    ],
)
def test_a_link_to_it_is_an_error(link, with_drafts, project):
    files = {
        "index.md": f"A\n\n{link}",
        "key.md": f"---\ndraft: true\n---\n{SECRET}",
        "_drafts/b.pdf": "",
        "key.png": "",
    }
    [problem] = site_of(project(files), with_drafts=with_drafts).problems
    assert problem.place[:2] == ("content/index.md", 3)


def test_a_lesson_that_is_a_link_to_a_hidden_file_is_an_error(project):
    root = project({"index.md": "Front", ".key.md": "Text"})
    (root / "content/key.md").symlink_to(".key.md")
    assert [problem.place.file for problem in site_of(root).problems] == ["content/key.md"]


def test_the_preview_marks_drafts_and_their_problems_do_not_stop_it(project):
    files = {"index.md": "Front", "_drafts/a.md": "# A\n\nGood $1<2$ [b](b.md)", "_drafts/b.md": "$2<1$", "_c.md": ""}
    root = project(files)
    for _ in ("cold", "warm"):
        shown = site_of(root, with_drafts=True)
        assert (shown.problems, shown.pages) == ([], 3)
        assert b"A (draft)" in shown.files["index.html"]
        assert all(words in shown.files["_drafts/a.html"] for words in (b"<b>Draft.</b>", b"Good"))
        assert b"b.md:1: 2 &lt; 1 is false" in shown.files["_drafts/b.html"]
    assert not any(b"(draft)" in content for content in site_of(root).files.values())


def test_a_lesson_that_becomes_a_draft_leaves_the_site_and_the_build_says_so(project):
    root = project({"index.md": "A %% SECRET %%\n\nB %% b %% [online]{.online}", "key.md": SECRET, "key.png": ""})
    run_mlesite("build", root)
    done = run_mlesite("build", project({"key.md": f"---\ndraft: true\n---\n{SECRET}"}))
    assert done.returncode == 0
    assert "left out a lesson, since it has draft: true: content/key.md" in done.stderr
    assert "content/index.md:1, 3\n" in done.stderr
    site = files_in(root / "site")
    offline = zipfile.ZipFile(io.BytesIO(site["offline.zip"]))
    everything = site | {name: offline.read(name) for name in offline.namelist()}
    assert [name for name, content in everything.items() if "key" in name or b"SECRET" in content] == []
    assert b">online</span>" in everything["offline/index.html"]
