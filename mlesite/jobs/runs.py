"""Which listings run together, and what their results mean for the page."""

import base64
import hashlib
import json
import struct
from collections.abc import Iterable, Sequence
from typing import Any

from mlesite.disk.snapshot import ChangedError
from mlesite.jobs import tasks
from mlesite.jobs.cells import CHANGED, Ran
from mlesite.jobs.job import Job
from mlesite.project.files import CONTENT, Project
from mlesite.values.lesson import Lesson, Listing
from mlesite.values.problems import Place, Problem
from mlesite.values.results import Failure, Output, Plot


def chains(lesson: Lesson) -> list[tuple[Listing, ...]]:
    """Each starts afresh, and goes on through the listings that continue it."""
    found: list[tuple[Listing, ...]] = []
    for listing in lesson.listings:
        if listing.run:
            found.append((*found.pop(), listing) if listing.continues else (listing,))
    return found


def inputs_of_code(project: Project, lessons: Sequence[Lesson]) -> str:
    """All that code could read from content/, as a list of Input in JSON.

    Lessons have no checksum here, or each edit of prose would run all code. A result says which it read.
    """
    if not any(map(chains, lessons)):
        return "[]"
    unsummed, content = set(project.lessons), project.root / CONTENT
    return json.dumps(
        [
            (name, path.relative_to(content).as_posix(), "" if name in unsummed else project.snapshot.checksum(path))
            for name, path in project.files.items()
        ]
    )


def changed_among(read: Iterable[tuple[str, str]], project: Project) -> str:
    """The first of these lessons that does not have its checksum, if any."""
    files = project.files
    return next((name for name, was in read if name not in files or project.snapshot.checksum(files[name]) != was), "")


def still_holds(project: Project, job: Job, result: Any) -> bool:
    """Of a result from the cache."""
    return job.function is not tasks.run_listings or not changed_among(result[0]["read"].items(), project)


def output_of(ran: Ran) -> Output:
    plots = tuple(_plot(base64.b64decode(png), description) for png, description in ran["plots"])
    return Output(ran["text"], plots, tuple(ran["read"].items()))


def _plot(png: bytes, description: str) -> Plot:
    width, height = struct.unpack(">II", png[16:24])  # from its header; it was drawn at twice its size
    return Plot(f"static/plots/{hashlib.sha256(png).hexdigest()[:16]}.png", png, width // 2, height // 2, description)


def run_problem(chain: Sequence[Listing], failure: Failure) -> Problem:
    if failure.reason == CHANGED:
        raise ChangedError(*failure.details)
    running, where, line = failure.details or (0, None, 0)
    marked = place = chain[running].place
    if isinstance(where, str):
        place = Place(f"{CONTENT}/{where}", line)
    elif where is not None:
        fence = chain[where].place
        place = fence._replace(line=fence.line + line)
    return Problem(
        place, f"the code failed: {failure.reason}", f"{marked.file}:{marked.line} marks this code to be run"
    )
