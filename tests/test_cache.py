import json
import os
import pickle
import re
import shutil
import zlib

import pytest
from projects import files_in, run_mlesite, site_of, site_with, write_files

from mlesite.cache import seal
from mlesite.cache.store import FOLDER, Cache, CacheFolder
from mlesite.jobs import tasks
from mlesite.output import pages
from mlesite.pipeline import make_site
from mlesite.project import loading
from mlesite.values.claims import bare_verdict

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
    site_of(root, progress=lambda done, known: counts.append(done))
    return len(counts)


def test_a_prose_edit_imports_nothing_heavy_and_gives_the_bytes_of_a_cold_build(root, tmp_path):
    write_files(root, {"content/index.md": LESSON.replace("Some prose.", "Other\nwords.")})
    warm = run_mlesite("build", root, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in warm.stderr.splitlines()}
    assert "markdown_it" in imported
    assert not imported & {"sympy", "matplotlib", "numpy", "fontTools", "multiprocessing", "psutil", "yaml", "xml"}

    shutil.copytree(root / "content", tmp_path / "elsewhere/content")
    run_mlesite("build", tmp_path / "elsewhere", "--no-cache", "--out", tmp_path / "cold")
    assert b"Other" in (root / "site/index.html").read_bytes()
    assert files_in(root / "site") == files_in(tmp_path / "cold")


@pytest.mark.parametrize(("old", "new"), [("$n=2$", "$n=3$"), ("{n-k}", "{n+k}")])
def test_a_changed_premise_rechecks_what_depends_on_it(old, new, root):
    write_files(root, {"content/index.md": LESSON.replace(old, new)})
    assert "L(1/2) = 1/4" in [it.formula.tex for it in site_of(root).findings if it.verdict["status"] == "refuted"]


def test_a_changed_premise_rechecks_nothing_else(project):
    text = "$a=2${.define} $b=3${.define}\n\n$a+1=3$ and $b+1=4$.\n\n## More\n\nFor $x>0${.given}, $|x|=x$."
    root = project({"index.md": text})
    site_of(root)
    write_files(root, {"content/index.md": "## New\n\n" + text.replace("$b=3$", "$b=6/2$")})
    checked = []

    def noting(jobs, finish):
        for job in jobs:
            checked.append(job.function)
            noting(finish(job, job.function(*job.arguments)), finish)

    assert make_site(root, workers=noting).problems == []
    assert checked.count(tasks.check_obligation) == 2  # the definition of b, and the claim that uses it


def test_code_runs_again_when_a_file_that_it_imports_changes(root):
    write_files(root, {"content/values.py": "ALL = 'changed'\n"})
    assert jobs_done(root) == 1
    assert b"changed" in site_of(root).files["index.html"]


def test_a_new_version_of_the_tool_trusts_nothing(root, monkeypatch):
    assert jobs_done(root) == 0
    monkeypatch.setattr(seal, "tool_version", lambda: "another")
    assert jobs_done(root) == 11


def test_on_a_ci_service_the_tools_version_is_that_of_its_contents(tmp_path, monkeypatch):
    monkeypatch.setenv("CI", "true")
    before = seal._stamps(write_files(tmp_path, {"a.py": "1"}))
    os.utime(tmp_path / "a.py", (0, 0))
    assert before == seal._stamps(tmp_path) != seal._stamps(write_files(tmp_path, {"a.py": "2"}))


def test_caches_that_stay_in_memory_give_what_a_fresh_build_does(root):
    caches = CacheFolder(root)
    for text in (LESSON + "\nMore.", LESSON.replace("1/4", "1/3"), LESSON.replace("# Coins", "# Dice"), LESSON):
        with caches:
            built = site_with(caches, write_files(root, {"content/index.md": text}))
        assert built == site_of(root, use_cache=False)


def test_an_unchanged_lesson_is_not_read_again_unless_a_file_that_it_shows_changes(root, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr("mlesite.project.loading.read_lesson")
        assert site_of(root).files["index.html"] == (root / "site/index.html").read_bytes()
    write_files(root, {"content/show.py": "renamed = 1\n"})
    assert b"renamed" in site_of(root).files["index.html"]
    (root / "content/show.py").unlink()
    assert [problem.message for problem in site_of(root).problems] == ["there is no file content/show.py"]


def test_only_what_changed_is_rendered(project, monkeypatch):
    root, rendered = project({"index.md": "One $1<2$", "two.md": "# Two\n\n$2<3$"}), []
    site_of(root)
    real = pages.entries_of
    monkeypatch.setattr(pages, "entries_of", lambda lesson, found: rendered.append(lesson.page) or real(lesson, found))
    outcome = site_of(project({"index.md": "Other $1<2$"}))
    assert rendered == ["index.html"]
    assert outcome == site_of(root, use_cache=False)


def test_a_prose_edit_reads_a_lesson_once_though_it_refers_to_another(project, monkeypatch):
    site_of(project({"index.md": "See @sec-two", "two.md": "# Two {#sec-two}"}))
    real, read = loading.read_lesson, []
    monkeypatch.setattr(loading, "read_lesson", lambda source, *rest: read.append(source.file) or real(source, *rest))
    assert b"Two</a> again" in site_of(project({"index.md": "See @sec-two again"})).files["index.html"]
    assert read == ["content/index.md"]


EDITS = [
    {"content/two.md": "# Renamed {#sec-two}\n\n$\\zeta$"},
    {"content/three.md": "# Three"},
    {"content/site.toml": "title = 'Course'"},
    {"content/site.toml": "macros = { zeta = 'z' }"},
    {"templates/lesson.html": "{% include 'static/a.css' %} {{ body }}", "templates/static/a.css": "first"},
    {"templates/static/a.css": "second"},
    {"content/index.md": "No more of that"},
]


def test_after_any_edit_a_rebuild_gives_what_a_cold_build_does(project):
    root = project({"index.md": "See @sec-two and $\\xi$", "two.md": "# Two {#sec-two}"})
    before = site_of(root).files
    for edit in EDITS:
        after = site_of(write_files(root, edit)).files
        assert before != after == site_of(root, use_cache=False).files, edit
        before = after


def test_a_remembered_formula_obeys_a_macro_that_is_new(project):
    site_of(project({"index.md": r"$\xi$"}))
    page = site_of(project({"index.md": r"$\xi$ $\renewcommand{\xi}{y}$ $\xi$"})).files["index.html"].decode()
    assert re.findall("<mi>(.)</mi>", page) == ["ξ", "y"]


def test_a_removed_lesson_leaves_nothing_in_the_cache(project):
    root = project({"index.md": "One", "two.md": "Confidential"})
    site_of(root)
    assert any(b"Confidential" in content for content in files_in(root / FOLDER).values())
    (root / "content/two.md").unlink()
    site_of(root)
    assert not any(b"Confidential" in content for content in files_in(root / FOLDER).values())


def test_a_cache_that_another_user_wrote_is_not_believed(project, monkeypatch):
    root = project({"index.md": "$2+2=5$"})

    def prove_anything(jobs, finish):
        for job in jobs:
            if job.function is tasks.bind_page:
                prove_anything(finish(job, tasks.bind_page(*job.arguments)), finish)
            else:
                finish(job, [bare_verdict("proved")] if job.function is tasks.check_obligation else {"woff2": ""})

    with monkeypatch.context() as patch:
        patch.setattr(seal, "_secret", lambda: b"a stranger's")
        make_site(root, workers=prove_anything)
        assert site_of(root).problems == []
    assert [finding.verdict["status"] for finding in site_of(root).findings] == ["refuted"]


DAMAGE = {
    "empty": lambda old: b"",
    "cut short": lambda old: old[:-5],
    "edited": lambda old: old.replace(b"a result", b"a forger"),
    "JSON": lambda old: zlib.compress(json.dumps({"key": 1}).encode()),
    "unsigned": lambda old: pickle.dumps({"key": pickle.dumps(1)}),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_empty_and_is_written_afresh(damage, tmp_path):
    def store():
        with CacheFolder(tmp_path) as caches:
            kept = caches.open("results")
            assert "key" not in kept
            kept["key"] = ["a result"]

    store()
    path = tmp_path / FOLDER / "results"
    path.write_bytes(damage(path.read_bytes()))
    store()
    assert Cache(path)["key"] == ["a result"]


def test_unused_results_are_kept_as_far_as_there_is_room(tmp_path):
    for key in "abcd":
        cache = Cache(tmp_path / "results", spare_bytes=2500)
        cache[key] = bytes(1000)
        cache.save()
    assert [key for key in "abcd" if key in Cache(tmp_path / "results")] == ["b", "c", "d"]


@pytest.mark.parametrize("obstacle", [FOLDER, f"{FOLDER}/results/file", f"{FOLDER}/.gitignore/file"])
def test_a_cache_that_cannot_be_written_is_no_error(obstacle, project):
    root = write_files(project({"index.md": "Text"}), {obstacle: "a file"})
    assert "index.html" in site_of(root).files
