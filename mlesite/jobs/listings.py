"""Runs a listing in a process of its own. The limits catch accidents: this is no sandbox."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO
from unicodedata import normalize

import psutil

from mlesite.jobs.workers import kill_tree
from mlesite.project.files import visible_files
from mlesite.values.results import Failure

SECONDS = 30
OUTPUT_BYTES = 100_000
MEMORY_MB = 1000

_FRAME = re.compile(r'^  File "(.+)", line (\d+).*\n(?:   .*\n)*', re.MULTILINE)


def run(content: str, folder: str, file: str | None, code: str, _inputs: str) -> str | Failure:
    """What the code prints. A failure's details are its file inside `content` (None for inline code) and line.

    `_inputs` is a digest of the files that the code might read, and is there for the cache key.
    """
    # In a copy, what the code writes can neither harm the sources nor make a cached build differ from a cold one.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, copy = Path(content), Path(scratch).resolve()
        for path in visible_files(source, source.parent):
            target = copy / normalize("NFC", path.relative_to(source).as_posix())
            target.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(OSError):  # then the code cannot read it either
                shutil.copyfile(path, target)
        return _run_in(copy, folder, file, code)


def _run_in(content: Path, folder: str, file: str | None, code: str) -> str | Failure:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONOPTIMIZE"}  # keeps asserts
    environment |= {"PYTHONIOENCODING": "utf-8", "PYTHON_COLORS": "0", "MPLBACKEND": "Agg"}
    command = [sys.executable, "-B", "-X", "utf8", str(Path(content, file)) if file else "-"]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        given.write(b"" if file else code.encode())
        given.seek(0)
        process = subprocess.Popen(
            command, cwd=Path(content, folder), env=environment, stdin=given, stdout=printed, stderr=errors
        )
        if excess := _supervise(process, [printed, errors]):
            return Failure(excess)
        if process.returncode:
            return _failure(_text(errors), content, process.returncode)
        return _text(printed)


def _supervise(process: "subprocess.Popen[bytes]", outputs: list[IO[bytes]]) -> str:
    """Wait for the process to end, or end it and name the limit that it passed."""
    deadline, meter = time.monotonic() + SECONDS, psutil.Process(process.pid)
    while True:
        try:
            process.wait(0.02)
            megabytes = 0.0
        except subprocess.TimeoutExpired:
            megabytes = _megabytes(meter)
        if any(os.fstat(output.fileno()).st_size > OUTPUT_BYTES for output in outputs):
            excess = f"it printed more than the limit of {OUTPUT_BYTES:,} bytes"
        elif process.returncode is not None:
            return ""
        elif megabytes > MEMORY_MB:
            excess = f"it passed the memory limit of {MEMORY_MB:,} MB"
        elif time.monotonic() > deadline:
            excess = f"it passed the time limit of {SECONDS} s"
        else:
            continue
        kill_tree(meter)
        process.wait()
        return excess


def _megabytes(meter: psutil.Process) -> float:
    try:
        return meter.memory_info().rss / 2**20
    except psutil.Error:  # it has just ended
        return 0


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read().decode(errors="replace").replace("\r\n", "\n")


def _failure(errors: str, content: Path, status: int) -> Failure:
    frames = list(_FRAME.finditer(errors))
    said = errors[frames[-1].end() if frames else 0 :].strip().partition("\n")[0][:300]
    reason = "an assertion does not hold" if said == "AssertionError" else said or f"it ended with status {status}"
    for frame in reversed(frames):  # the innermost statement that is the author's own
        if frame[1] == "<stdin>":
            return Failure(reason, (None, int(frame[2])))
        if Path(frame[1]).is_relative_to(content):
            return Failure(reason, (Path(frame[1]).relative_to(content).as_posix(), int(frame[2])))
    return Failure(reason)
