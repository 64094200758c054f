import subprocess
import sys

import pytest

from mlesite.disk.lock import holding

pytestmark = pytest.mark.system


def test_a_second_build_waits_and_then_reads_the_newest_sources(project):
    root = project({"index.md": "Older"})
    command = [sys.executable, "-m", "mlesite", "build", root]
    with holding(root):
        second = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        assert second.stderr.readline().startswith("Waiting for another build")
        assert not (root / "site").exists()
        project({"index.md": "Newer"})
    assert second.communicate()[1] == ""
    assert "Newer" in (root / "site/index.html").read_text("utf-8")


def test_a_holder_that_is_killed_frees_the_folder(tmp_path):
    code = "import os, pathlib, sys\nfrom mlesite.disk.lock import holding\n"
    code += "with holding(pathlib.Path(sys.argv[1])): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path], check=False).returncode == 9
    waits = []
    with holding(tmp_path, lambda: waits.append(1)):
        assert waits == []
