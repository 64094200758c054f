import os
import signal
import sys
from itertools import count
from pathlib import Path

import pytest
from projects import files_in, write_files

from mlesite.output.write import MANIFEST, check_folder, write_site
from mlesite.values.problems import UsageError

OLD = {"index.html": b"old", "part/gone.html": b"old", "static/a.css": b"same"}
NEW = {"index.html": b"new", "new.html": b"new", "static/a.css": b"same"}


@pytest.fixture
def out(tmp_path):
    write_site(OLD, tmp_path / "site")
    return tmp_path / "site"


def published(out):
    return {name: content for name, content in files_in(out).items() if name != MANIFEST}


@pytest.mark.system
def test_stale_files_go_and_the_authors_stay(out):
    own = {"CNAME": b"example.org", "static/mine.txt": b""}
    write_site(NEW, write_files(out, own))
    assert published(out) == NEW | own
    assert not (out / "part").exists()


@pytest.mark.system
def test_a_file_and_a_folder_of_ours_can_trade_names(out):
    traded = {"part": b"a file", "index.html/a": b"in a folder"}
    write_site(traded, out)
    assert published(out) == traded


@pytest.mark.system
def test_the_authors_file_is_not_overwritten(out):
    with pytest.raises(UsageError, match="did not write"):
        write_site(NEW, write_files(out, {"new.html": b"mine"}))
    assert published(out) == OLD | {"new.html": b"mine"}


def test_nothing_outside_the_folder_is_touched(out, tmp_path):
    write_files(tmp_path, {"precious": b"", "other/a": b""})
    (out / "link").symlink_to(tmp_path / "other")
    write_files(out, {MANIFEST: f"index.html\n../precious\n{tmp_path / 'precious'}\nlink/a\n"})
    write_site(NEW, out)
    with pytest.raises(UsageError):
        write_site({"link/b": b""}, out)
    assert (tmp_path / "precious").exists()
    assert files_in(tmp_path / "other") == {"a": b""}


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("calls", range(4))
def test_an_interrupted_build_leaves_a_whole_site_and_the_next_one_mends_it(method, calls, out, monkeypatch):
    real, made = getattr(Path, method), count()

    def interrupted(*arguments):
        if next(made) == calls:
            signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, method, interrupted)
        write_site(NEW, out)
    assert published(out) in (OLD, NEW)
    write_site(OLD, out)
    assert published(out) == OLD


@pytest.mark.parametrize("name", [".", "..", "content", "content/site", "templates/x", "photos", "photos/a.jpg"])
def test_a_folder_that_is_not_ours_is_refused(name, tmp_path):
    write_files(tmp_path, {"content/index.md": "", "photos/a.jpg": ""})
    with pytest.raises(UsageError):
        check_folder(tmp_path / name, tmp_path)


def test_a_folder_that_is_ready_for_pages_is_accepted(tmp_path):
    out = write_files(tmp_path / "site", {"CNAME": b"example.org", ".nojekyll": b""})
    check_folder(out, tmp_path)
    write_site(NEW, out)
    assert published(out).keys() == {*NEW, "CNAME", ".nojekyll"}


@pytest.mark.system
def test_the_authors_file_is_safe_from_a_change_of_case(out):
    write_files(out, {"Index.html": b"mine"})
    if (out / "index.html").read_bytes() == b"old":  # else this system takes the two names for one file
        with pytest.raises(UsageError, match="did not write"):
            write_site({"Index.html": b"new"}, out)
    assert (out / "Index.html").read_bytes() == b"mine"


@pytest.mark.parametrize("own", [{}, {"mine.txt": b""}])
@pytest.mark.system
def test_a_change_of_case_reaches_files_and_folders(own, tmp_path):
    write_site({"Notes.html": b"same", "Part/a.html": b"same"}, tmp_path)
    write_files(tmp_path / "Part", own)
    renamed = {"notes.html": b"same", "part/a.html": b"same"}
    write_site(renamed, tmp_path)
    assert {name: content for name, content in published(tmp_path).items() if "mine" not in name} == renamed
    assert len(published(tmp_path)) == len(renamed) + len(own)


@pytest.mark.parametrize("name", ["index.html", "part/gone.html", "new.html", MANIFEST])
@pytest.mark.system
def test_a_file_that_cannot_be_replaced_is_named_and_the_old_site_stays(name, out, monkeypatch):
    before, real = files_in(out), Path.replace

    def refusing(source, target):
        if out / name in (source, target):
            raise PermissionError(13, "Access is denied", str(source))
        return real(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(UsageError, match="nothing was changed") as raised:
        write_site(NEW, out)
    assert str(out / name) in str(raised.value)
    assert files_in(out) == before
    assert sorted(os.listdir(out)) == [MANIFEST, "index.html", "part", "static"]  # noqa: PTH208


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
@pytest.mark.parametrize("name", ["index.html", "part/gone.html"])
@pytest.mark.system
def test_a_page_that_is_held_open_leaves_the_old_site(name, out):
    with (out / name).open(), pytest.raises(UsageError, match=Path(name).name):
        write_site(NEW, out)
    assert published(out) == OLD


def test_a_link_that_leads_nowhere_is_refused(tmp_path):
    (tmp_path / "site").symlink_to("site")
    with pytest.raises(UsageError, match="leads nowhere"):
        check_folder(tmp_path / "site", tmp_path)
