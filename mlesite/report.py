"""What a run tells the author."""

import json
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from mlesite.disk.bounds import is_in_bounds
from mlesite.jobs.job import Progress
from mlesite.pipeline import Build
from mlesite.values.problems import Place, Problem

WIDTH = 110  # of the source shown around a problem
MOST_PLACES = 10  # of one note; --json has them all
QUIET_SECONDS = 0.5  # a build that takes less shows no progress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would obey these


def problems_text(outcome: Build) -> str:
    @cache
    def lines(file: str) -> list[str]:
        path, is_in_place = outcome.root / file, outcome.root == Path()
        return lines_of(path) if is_in_place or is_in_bounds(path, outcome.root) else []

    return "".join(described(problem, lines(problem.place.file)) for problem in outcome.problems)


def notes_text(outcome: Build, with_lines: bool = True) -> str:
    """Each note once, with its first places."""
    places: dict[str, dict[str, list[str]]] = {}
    counts: Counter[str] = Counter()
    for note in outcome.notes:
        counts[note.message] += 1
        if counts[note.message] <= MOST_PLACES:
            places.setdefault(note.message, {}).setdefault(note.place.file, []).append(str(note.place.line))
    more = {it: f"; and {count - MOST_PLACES:,} more" for it, count in counts.items() if count > MOST_PLACES}
    shown = (
        f"note: {message}: "
        + "; ".join(file + f":{', '.join(lines)}" * with_lines for file, lines in files.items())
        + more.get(message, "")
        for message, files in places.items()
    )
    return "".join(_CONTROL.sub(" ", line) + "\n" for line in shown)


def lines_of(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", "replace").split("\n") if path.is_file() else []
    except OSError:
        return []


def described(problem: Problem, lines: list[str]) -> str:
    place = problem.place
    shown = [f"{place.file}:{place.line}:{place.column}: error: {problem.message}"]
    if place.line <= len(lines):
        line, start = lines[place.line - 1], 0
        if len(line) > WIDTH:
            start = max(0, min(place.column - WIDTH // 2, len(line) - WIDTH))
            line = "…" * (start > 0) + line[start + (start > 0) : start + WIDTH] + "…" * (start + WIDTH < len(line))
        shown += [f"{place.line:>5} | {line}", f"{'':>5} | {'^':>{place.column - start}}"]
    shown += [f"  included from {it.file}:{it.line}" for it in reversed(place.via)]
    if problem.hint:
        shown.append(f"  hint: {problem.hint}")
    return "".join(_CONTROL.sub(" ", line) + "\n" for line in shown) + "\n"


def placed(place: Place, text: str) -> str:
    return _CONTROL.sub(" ", f"{place.file}:{place.line}:{place.column}: {text}") + "\n"


def as_annotations(outcome: Build) -> str:
    """Workflow commands, which GitHub shows beside the lines. Their paths start from the current folder."""
    lines = []
    for problem in outcome.problems:
        file, line, column, _ = problem.place
        path = _escaped(Path(os.path.relpath(outcome.root / file)).as_posix(), "%:,")
        message = "%0A".join(_escaped(text, "%") for text in (problem.message, problem.hint) if text)
        lines.append(f"::error file={path},line={line},col={column}::{message}\n")
    return "".join(lines)


def _escaped(text: str, signs: str) -> str:
    return _CONTROL.sub(" ", text).translate({ord(sign): f"%{ord(sign):02X}" for sign in signs})


def summary(outcome: Build) -> str:
    counts = Counter(
        "wrong" if (verdict["status"], verdict["fault"]) == ("refuted", "none") else verdict["status"]
        for verdict in (finding.verdict for finding in outcome.findings)
    )
    parts = [counted(outcome.pages, "page"), f"{counted(counts['proved'], 'claim')} proved"]
    if counts["wrong"]:
        parts.append(f"{counts['wrong']} wrong on purpose")
    parts.append(f"{counts['unchecked']} unchecked")
    if outcome.problems:
        parts.append(counted(len(outcome.problems), "problem"))
    return ", ".join(parts)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def as_json(outcome: Build) -> str:
    claims = [
        {
            "file": finding.formula.place.file,
            "line": finding.place.line,
            "tex": finding.formula.tex,
            "status": finding.verdict["status"],
            "detail": finding.verdict["detail"],
        }
        for finding in outcome.findings
    ]
    problems = [_fields(problem) | {"hint": problem.hint} for problem in outcome.problems]
    notes = list(map(_fields, outcome.notes))
    return json.dumps({"claims": claims, "problems": problems, "notes": notes}, indent=1)


def _fields(problem: Problem) -> dict[str, object]:
    file, line, column, _ = problem.place
    return {"file": file, "line": line, "column": column, "message": problem.message}


@contextmanager
def progress_line(doing: str = "Proving and drawing") -> Iterator[Progress]:
    """A line that counts jobs on a terminal, and is gone when they are done."""
    due, shown = time.monotonic() + QUIET_SECONDS, ""

    def show(done: int, known: int) -> None:
        nonlocal due, shown
        if sys.stderr.isatty() and time.monotonic() >= due:
            due, shown = time.monotonic() + 0.1, f"{doing}: {done} of {known}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
