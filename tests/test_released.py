"""What authors stored with an earlier release builds unchanged. released/ holds projects by format version."""

import shutil
from pathlib import Path

import pytest
from projects import run_mlesite

RELEASED = Path(__file__).with_name("released")
# What that release itself reported.
COUNTS = {
    "1/explainer": "4 pages, 195 claims proved, 40 wrong on purpose, 0 unchecked",
    "1/starter": "1 page, 8 claims proved, 1 wrong on purpose, 0 unchecked",
    "1/tutorial": "1 page, 7 claims proved, 0 unchecked",
    "2/course": "7 pages, 381 claims proved, 66 wrong on purpose, 2 unchecked",
    "2/starter": "1 page, 8 claims proved, 1 wrong on purpose, 0 unchecked",
    "2/tutorial": "1 page, 8 claims proved, 0 unchecked",
}


@pytest.mark.long
@pytest.mark.parametrize("name", sorted(path.relative_to(RELEASED).as_posix() for path in RELEASED.glob("*/*")))
def test_it_builds_with_the_same_verdicts(name, tmp_path):
    shutil.copytree(RELEASED / name, tmp_path / "content")
    built = run_mlesite("build", tmp_path)
    assert built.returncode == 0, built.stdout + built.stderr
    assert COUNTS[name] in built.stdout
