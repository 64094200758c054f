"""Which listings run together, and what their results mean for the page."""

import base64
import hashlib
import struct
from collections.abc import Sequence

from mlesite.cache.store import digest
from mlesite.jobs.cells import Ran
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
    """A digest of all that run code could import or read from content/, the lessons aside."""
    contents = []
    for name in sorted(project.files.keys() - set(project.lessons)) if any(map(chains, lessons)) else ():
        try:
            with project.files[name].open("rb") as file:
                contents.append((name, hashlib.file_digest(file, "sha256").digest()))
        except OSError:  # then the code cannot read it either
            continue
    return digest(contents)


def output_of(ran: Ran) -> Output:
    return Output(ran["text"], tuple(_plot(base64.b64decode(png), description) for png, description in ran["plots"]))


def _plot(png: bytes, description: str) -> Plot:
    width, height = struct.unpack(">II", png[16:24])  # from its header; it was drawn at twice its size
    return Plot(f"static/plots/{hashlib.sha256(png).hexdigest()[:16]}.png", png, width // 2, height // 2, description)


def run_problem(chain: Sequence[Listing], failure: Failure) -> Problem:
    running, where, line = failure.details or (0, None, 0)
    marked = place = chain[running].place
    if isinstance(where, str):
        place = Place(f"{CONTENT}/{where}", line)
    elif where is not None:
        fence = chain[where].place
        place = Place(fence.file, fence.line + line, fence.column)
    return Problem(
        place, f"the code failed: {failure.reason}", f"{marked.file}:{marked.line} marks this code to be run"
    )
