"""Find or install the Chromium that the browser tests and the page benchmark drive."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Error

# The first makes no window for each page, and so takes half the time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
ADVICE = """\
The browser tests need Chromium, and none could be installed or started. Install it in one of these ways:
    sudo apt-get install chromium-headless-shell
    {python} -m playwright install --with-deps chromium"""


def launch(playwright):
    if not _on_path() and not Path(playwright.chromium.executable_path).exists():
        _install()
    try:
        return playwright.chromium.launch(executable_path=_on_path())
    except Error as error:
        raise RuntimeError(ADVICE.format(python=sys.executable)) from error


def _on_path():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def _install():
    if shutil.which("apt-get") and os.geteuid() == 0:
        # Parallel test processes take turns, and all but the first find the work done.
        apt = f"apt-get update -qq && apt-get install -qq --no-install-recommends {PROGRAMS[0]} fonts-dejavu-core"
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["flock", __file__, "sh", "-c", apt], env=environment, check=False)
    if not _on_path():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
