import json
import os
import shutil

import pytest
from projects import files_in, lesson_of, run_mlesite, write_files

from mlesite.cache import store as cache
from mlesite.cache.memo import flatten, rebuild
from mlesite.pipeline import make_site

LESSON = r"""---
given: 0 \le k \le n
---
# Coins

Some prose. Let $L(p) = p^k (1-p)^{n-k}${.define} and $\hat p = \operatorname{argmax}_{p\in[0,1]} L(p)${.define}.

With $k=1${.given} and $n=2${.given}, $L(1/2) = 1/4$.

```explorer
likelihood: L(p)
estimate: \hat p
observations: binary
define: k = \sum_{i=1}^n x_i
window: [0, 1]
step: 0.1
presets: [{name: Two flips, data: HT}]
```

```python file=show.py run
```
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {"index.md": LESSON, "show.py": "import values\nprint(values.ALL)\n", "values.py": "ALL = set('abcdef')\n"}
    root = write_files(tmp_path_factory.mktemp("built"), {f"content/{name}": text for name, text in files.items()})
    done = run_mlesite("build", root)
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture
def root(built, tmp_path):
    """The built project, put back afterwards."""
    shutil.copytree(built, tmp_path / "kept")
    yield built
    shutil.copytree(tmp_path / "kept", built, dirs_exist_ok=True)


def jobs_done(root):
    counts = []
    make_site(root, progress=lambda done, known: counts.append(done))
    return len(counts)


def test_a_prose_edit_imports_nothing_heavy_and_gives_the_bytes_of_a_cold_build(root, tmp_path):
    write_files(root, {"content/index.md": LESSON.replace("Some prose.", "Other\nwords.")})
    warm = run_mlesite("build", root, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in warm.stderr.splitlines()}
    assert "markdown_it" in imported
    assert not imported & {"sympy", "matplotlib", "numpy", "fontTools", "multiprocessing", "psutil", "yaml"}

    shutil.copytree(root / "content", tmp_path / "elsewhere/content")
    run_mlesite("build", tmp_path / "elsewhere", "--no-cache", "--out", tmp_path / "cold")
    assert b"Other" in (root / "site/index.html").read_bytes()
    assert files_in(root / "site") == files_in(tmp_path / "cold")


@pytest.mark.parametrize(("old", "new"), [("$n=2$", "$n=3$"), ("{n-k}", "{n+k}")])
def test_a_changed_premise_rechecks_what_depends_on_it(old, new, root):
    write_files(root, {"content/index.md": LESSON.replace(old, new)})
    assert "L(1/2) = 1/4" in [it.formula.tex for it in make_site(root).findings if it.verdict["status"] == "refuted"]


def test_code_runs_again_when_a_file_that_it_imports_changes(root):
    write_files(root, {"content/values.py": "ALL = 'changed'\n"})
    assert jobs_done(root) == 1
    assert b"changed" in make_site(root).files["index.html"]


def test_a_new_version_of_the_tool_trusts_nothing(root, monkeypatch):
    assert jobs_done(root) == 0
    monkeypatch.setattr(cache, "tool_version", lambda: "another")
    assert jobs_done(root) == 10


def test_an_unchanged_lesson_is_not_read_again_unless_a_file_that_it_shows_changes(root, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr("mlesite.project.loading.read_lesson")
        assert make_site(root).files["index.html"] == (root / "site/index.html").read_bytes()
    write_files(root, {"content/show.py": "renamed = 1\n"})
    assert b"renamed" in make_site(root).files["index.html"]
    (root / "content/show.py").unlink()
    assert [problem.message for problem in make_site(root).problems] == ["there is no file content/show.py"]


def test_a_lesson_comes_back_from_json_as_it_was():
    lesson = lesson_of(LESSON)
    assert rebuild(json.loads(json.dumps(flatten(lesson)))) == lesson


@pytest.mark.parametrize("name", ["builtins:print", "mlesite.cache.store:Path", "mlesite.cache.store:Cache"])
def test_a_cache_file_can_build_only_records(name):
    with pytest.raises(TypeError):
        rebuild(["a", [name, 0]])


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-5], lambda b: b[:20] + b"x" + b[21:], lambda b: b"{}"])
def test_a_damaged_cache_is_empty_and_is_written_afresh(damage, tmp_path):
    def store():
        kept = cache.Cache(tmp_path)
        assert "key" not in kept
        kept["key"] = ["a result"]
        kept.save()

    store()
    path = tmp_path / cache.FOLDER / "results"
    path.write_bytes(damage(path.read_bytes()))
    store()
    assert cache.Cache(tmp_path)["key"] == ["a result"]


def test_a_cache_that_cannot_be_written_is_no_error(project):
    root = write_files(project({"index.md": "Text"}), {cache.FOLDER: "a file"})
    assert "index.html" in make_site(root).files
