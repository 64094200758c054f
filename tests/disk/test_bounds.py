"""A link in a project neither reveals nor harms what lies outside it."""

import os

import pytest
from projects import files_in, write_files

from mlesite.cache.store import FOLDER
from mlesite.cli import main

OUTSIDE = {"file": b"SECRET", "folder/404.html": b"SECRET", "folder/listing.html": b"SECRET", "folder/a.md": b"SECRET"}
LINKS = [
    (f"{FOLDER}/.gitignore", "file", 0),
    (f"{FOLDER}/results", "file", 0),
    (FOLDER, "folder", 0),
    ("templates/404.html", "file", 1),
    ("templates/parts", "folder", 1),
    ("templates/static", "folder", 1),
    ("templates/static/custom.css", "file", 0),
    ("templates", "folder", 1),
    ("content/week.md", "file", 1),
    ("content/site.toml", "file", 1),
    ("content/data.txt", "file", 0),
    ("site", "empty", 2),
    ("site/index.html", "file", 2),
    ("site/.mlesite-files", "file", 2),
]


@pytest.mark.parametrize(("link", "target", "status"), LINKS)
def test_a_link_out_of_the_project_is_not_followed(link, target, status, project, tmp_path, capsys):
    root, outside = project({"index.md": "Text"}), write_files(tmp_path / "outside", OUTSIDE)
    (outside / "empty").mkdir()
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(outside / target, target_is_directory=target != "file")
    assert main(["build", str(root)]) == status
    printed = capsys.readouterr()
    assert files_in(outside) == OUTSIDE
    assert "SECRET" not in printed.err
    assert status or not any(b"SECRET" in content for content in files_in(root / "site").values())


@pytest.mark.parametrize("name", [".env", "alias.txt"])
def test_a_template_cannot_include_what_is_hidden(name, project, capsys):
    files = {"templates/.env": "SECRET", "templates/404.html": f'{{% include "{name}" %}}'}
    root = write_files(project({"index.md": "Text"}), files)
    if name != ".env":
        (root / "templates" / name).symlink_to(".env")
    assert main(["build", str(root)]) == 1
    assert "SECRET" not in capsys.readouterr().err


def test_links_inside_the_project_are_followed(project):
    root = write_files(project({"index.md": "Text"}), {"look/404.html": "Mine", "public/CNAME": ""})
    (root / "templates").symlink_to("look", target_is_directory=True)
    (root / "site").symlink_to("public", target_is_directory=True)
    assert main(["build", str(root)]) == 0
    assert (root / "public/404.html").read_text() == "Mine"


def test_a_link_in_place_of_a_page_of_ours_is_replaced(project, tmp_path):
    root = project({"index.md": "Text"})
    main(["build", str(root)])
    (root / "site/index.html").unlink()
    (root / "site/index.html").symlink_to(write_files(tmp_path, {"file": "mine"}) / "file")
    assert main(["build", str(root)]) == 0
    assert (tmp_path / "file").read_text() == "mine"
    assert not (root / "site/index.html").is_symlink()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no pipes among its files")
def test_a_pipe_is_never_read(project):
    root = project({"index.md": "Text"})
    for name in (f"{FOLDER}/results", "templates/404.html", "content/other.md"):
        (root / name).parent.mkdir(exist_ok=True)
        os.mkfifo(root / name)
    assert main(["build", str(root)]) == 0
