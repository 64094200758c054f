"""However a build ends, its listing ends too, and the copy of content/ goes."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from processes import is_running, wait_until

from mlesite.jobs import listings

pytestmark = pytest.mark.system

ENDLESS = """```python run
import os, pathlib, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"])
pathlib.Path(os.environ["PIDS"]).write_text(f"{os.getpid()} {child.pid}")
child.wait()
```"""


ENDINGS = {"kill": lambda pid: psutil.Process(pid).kill()}
if sys.platform != "win32":
    ENDINGS |= {
        "terminate": lambda pid: os.kill(pid, signal.SIGTERM),
        "Ctrl+C": lambda pid: os.killpg(pid, signal.SIGINT),
        "kill the group": lambda pid: os.killpg(pid, signal.SIGKILL),
    }


@pytest.mark.parametrize("end", ENDINGS.values(), ids=ENDINGS)
def test_nothing_outlives_a_build(end, project, tmp_path):
    scratch, pids = tmp_path / "scratch", tmp_path / "pids"
    scratch.mkdir()
    command = [sys.executable, "-m", "mlesite", "check", project({"index.md": ENDLESS})]
    environment = os.environ | {"TMPDIR": str(scratch), "PIDS": str(pids)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as build:
        wait_until(lambda: pids.exists() and pids.read_text())
        assert list(scratch.glob("*/*/content/index.md"))
        end(build.pid)
    wait_until(lambda: not any(is_running(int(pid)) for pid in pids.read_text().split()))
    wait_until(lambda: not list(scratch.iterdir()))


def test_what_a_listing_leaves_running_is_ended(tmp_path):
    start = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(90)'])"
    code = f"import subprocess, sys\nprint({start}.pid)"
    [ran] = listings.run(str(tmp_path), "", [(None, code)], "[]")
    wait_until(lambda: not is_running(int(ran["text"])))
