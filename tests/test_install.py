"""mlesite as a user gets it: installed into an empty environment, away from this checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from projects import files_in

from mlesite.cache.store import FOLDER
from mlesite.cli import main

REPOSITORY = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "pip"]
# The first would lead back to this checkout, and the second have each build compile SymPy anew.
ENVIRONMENT = {name: text for name, text in os.environ.items() if name not in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the package as it now stands, committed or not."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("mlesite", "templates"):
        shutil.copytree(REPOSITORY / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "Snapshot"]):
        run(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Of an environment that has only what mlesite says that it needs, which uv installs far faster than pip."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    needs = ["--requirement", REPOSITORY / "pyproject.toml", "--constraint", REPOSITORY / "constraints.txt"]
    run(*UV, "install", "--system-certs", "--python", python, *needs, cwd=folder)
    return python


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    assert (main(["new", str(folder)]), main(["build", str(folder)])) == (0, 0)
    return files_in(folder / "site")


@pytest.mark.long
@pytest.mark.parametrize("way", ["wheel", "git", "the starter's workflow"])
def test_an_installed_copy_builds_the_starter(way, source, python, expected, tmp_path):
    pip, mlesite = [sys.executable, "-m", "pip", "--python", python], python.with_name("mlesite")
    if way == "wheel":
        run(sys.executable, "-m", "uv", "build", "--wheel", "--system-certs", "--out-dir", ".", source, cwd=tmp_path)
    elif way != "git":
        main(["new", str(tmp_path / "first")])
    requirement = f"git+{source.as_uri()}" if way == "git" else next(tmp_path.rglob("mlesite-*.whl"))
    run(*UV, "uninstall", "--python", python, "mlesite", cwd=tmp_path)
    run(*pip, "install", "--no-compile", "--constraint", REPOSITORY / "constraints.txt", requirement, cwd=tmp_path)
    run(mlesite, "new", "course", cwd=tmp_path)
    assert "1 page" in run(mlesite, "build", "course", cwd=tmp_path)
    site = files_in(tmp_path / "course/site")
    assert site.keys() == expected.keys()
    assert site["index.html"] == expected["index.html"]
    assert (tmp_path / "course/.github/workflows/pages.yml").is_file()


def test_the_starters_workflow_installs_only_the_wheel_beside_it(tmp_path):
    main(["new", str(tmp_path)])
    steps = yaml.safe_load((tmp_path / ".github/workflows/pages.yml").read_text())["jobs"]["build"]["steps"]
    [pattern] = [step["run"].partition("pip install ")[2] for step in steps if "pip" in step.get("run", "")]
    assert [path.suffix for path in tmp_path.glob(pattern)] == [".whl"]


def test_the_starters_workflow_keeps_its_own_cache_and_no_other(tmp_path):
    main(["new", str(tmp_path)])
    steps = yaml.safe_load((tmp_path / ".github/workflows/pages.yml").read_text())["jobs"]["build"]["steps"]
    [at] = [at for at, step in enumerate(steps) if step.get("uses", "").startswith("actions/cache")]
    assert (steps[at - 1]["run"], steps[at]["with"]["path"].split()[0]) == (f"rm -rf {FOLDER}", FOLDER)


def test_the_starter_ignores_only_its_own_site_folder(tmp_path):
    main(["new", str(tmp_path)])
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    asked = ["git", "check-ignore", "site/index.html", "content/site/a.md"]
    assert subprocess.run(asked, cwd=tmp_path, capture_output=True, text=True, check=True).stdout == "site/index.html\n"
