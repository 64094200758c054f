"""Runs listings in a process of their own. The limits catch accidents: this is no sandbox."""

import base64
import json
import marshal
import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO
from unicodedata import normalize

from mlesite.disk.snapshot import ChangedError
from mlesite.jobs.cells import CHANGED, Cell, Ran
from mlesite.jobs.sweeper import Sweeper, megabytes_of
from mlesite.jobs.working_copy import WorkingCopy
from mlesite.values.results import Failure

SECONDS = 30
OUTPUT_BYTES = 100_000
MEMORY_MB = 1000
MOST_PLOTS = 30
PLOT_MB = 20

_DRIVER = Path(__file__).with_name("listing_driver.py")
_BACKEND = "module://mlesite.figures.listing_backend"
_NOT_PASSED_ON = ("PYTHONOPTIMIZE", "PYTHONSAFEPATH")  # which would drop asserts, and change imports
_FRAME = re.compile(r'^  File "(.+)", line (\d+).*\n(?:   .*\n)*', re.MULTILINE)


def run(content: str, folder: str, cells: Sequence[Cell], inputs: str) -> list[Ran] | Failure:
    """Run listings that continue one another. A failure's details are the index of the listing that was running,
    where its statement is (a file inside `content`, the index of inline code, or None if unknown) and that line.

    `inputs` is a list of Input, in JSON.
    """
    # In a copy, what the code writes can neither harm the sources nor make a cached build differ from a cold one.
    (copy, sweeper), files = _workplace(), json.loads(inputs)
    try:
        copy.update(Path(content), files)
    except ChangedError as error:
        return Failure(CHANGED, error.args)
    lessons = {name: copy.checksums[name] for name, _, checksum in files if not checksum and name in copy.checksums}
    with TemporaryDirectory(dir=sweeper.folder, ignore_cleanup_errors=True) as notes:
        try:
            return _run_in(copy.folder, folder, cells, lessons, Path(notes), sweeper)
        finally:
            sweeper.sweep()


@cache
def _workplace() -> tuple[WorkingCopy, Sweeper]:
    """Both last as long as this process."""
    sweeper = Sweeper()
    return WorkingCopy(Path(mkdtemp(dir=sweeper.folder))), sweeper


def _run_in(
    content: Path, folder: str, cells: Sequence[Cell], lessons: Mapping[str, str], notes: Path, sweeper: Sweeper
) -> list[Ran] | Failure:
    environment = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
    environment |= {"PYTHONIOENCODING": "utf-8", "PYTHON_COLORS": "0", "MPLBACKEND": _BACKEND}
    named = [
        (str(content / file) if file else f"<listing {index}>", code, bool(file))
        for index, (file, code) in enumerate(cells)
    ]
    command = [sys.executable, "-B", "-P", "-X", "utf8", str(_DRIVER), str(notes)]
    with (notes / "printed").open("w+b") as printed, (notes / "errors").open("w+b") as errors:
        process = subprocess.Popen(
            command,
            cwd=content / folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=printed,
            stderr=errors,
            start_new_session=True,
        )
        sweeper.watch(process.pid)
        assert process.stdin
        with process.stdin:  # it gets its code only now that it cannot outlive us
            process.stdin.write(marshal.dumps(named))
        excess = _supervise(process, [printed, errors], sweeper) or _excess_of_plots(notes)
        ends = [int(path.read_text("utf-8")) for path in sorted(notes.glob("*.end"), key=lambda path: int(path.stem))]
        running = min(len(ends), len(cells) - 1)
        if excess:
            return Failure(excess, (running, None, 0))
        if process.returncode or len(ends) < len(cells) - 1:
            reason, where, line = _failure(_text(errors), content, process.returncode)
            return Failure(reason, (running, where, line))
        edges = [0, *ends[: len(cells) - 1], None]
        read = _read_among(lessons, notes)
        return [
            Ran(text=_text(printed, *edges[n : n + 2]), plots=_plots(notes, n), read=read) for n in range(len(cells))
        ]


def _read_among(lessons: Mapping[str, str], notes: Path) -> dict[str, str]:
    """Only the last part of a name is compared, in any case, so that no way of spelling a path is missed."""
    opened = set(normalize("NFC", os.fsdecode((notes / "opened").read_bytes())).lower().split("\0"))
    return {name: it for name, it in lessons.items() if "*" in opened or name.rpartition("/")[2].lower() in opened}


def _excess_of_plots(notes: Path) -> str:
    sizes = [path.stat().st_size for path in notes.glob("*.png")]
    too_much = len(sizes) > MOST_PLOTS or sum(sizes) > PLOT_MB * 2**20
    return f"it drew more than the limit of {MOST_PLOTS} figures or {PLOT_MB} MB" if too_much else ""


def _plots(notes: Path, cell: int) -> list[list[str]]:
    return [
        [base64.b64encode(path.read_bytes()).decode(), json.loads(path.with_suffix(".json").read_bytes())]
        for path in sorted(notes.glob(f"{cell}.*.png"))
    ]


def _supervise(process: "subprocess.Popen[bytes]", outputs: list[IO[bytes]], sweeper: Sweeper) -> str:
    """Wait for the process to end, or end it and name the limit that it passed."""
    deadline = time.monotonic() + SECONDS
    while True:
        try:
            process.wait(0.05)
            megabytes = 0.0
        except subprocess.TimeoutExpired:
            # Its children count too. In a virtual environment on Windows, Python itself is one.
            megabytes = sum(map(megabytes_of, sweeper.watch(process.pid)))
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
        sweeper.watch(process.pid)
        process.kill()
        process.wait()
        return excess


def _text(output: IO[bytes], start: int | None = 0, end: int | None = None) -> str:
    output.seek(0)
    return output.read()[start:end].decode(errors="replace").replace("\r\n", "\n")


def _failure(errors: str, content: Path, status: int) -> tuple[str, str | int | None, int]:
    frames = list(_FRAME.finditer(errors))
    said = errors[frames[-1].end() if frames else 0 :].strip().partition("\n")[0][:300]
    reason = "an assertion does not hold" if said == "AssertionError" else said or f"it ended with status {status}"
    for frame in reversed(frames):  # the innermost statement that is the author's own
        if inline := re.fullmatch(r"<listing (\d+)>", frame[1]):
            return reason, int(inline[1]), int(frame[2])
        if Path(frame[1]).is_relative_to(content):
            return reason, Path(frame[1]).relative_to(content).as_posix(), int(frame[2])
    return reason, None, 0
