"""Slow work as values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mlesite.cache.store import digest

Progress = Callable[[int, int], None]  # jobs done, and jobs known so far


class Toolkit(NamedTuple):
    """Libraries that some jobs share. Importing them costs as much as dozens of jobs, so workers specialise.

    One with a backlog is passed on by forking where that is safe, so it must start no thread and keep no file open.
    """

    load: Callable[[], object]
    backlog: int = 0  # how many of its jobs must wait before it pays a second worker to have it


NO_LIBRARIES = Toolkit(object)
Batch = tuple[Toolkit, str]


@dataclass(frozen=True, eq=False)
class Job:
    """A call whose result is JSON."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    toolkit: Toolkit = NO_LIBRARIES
    batch: str = ""  # jobs of one batch share work when one process does them
    then: Callable[[Any], Iterable["Job"]] = lambda _: ()  # the jobs that wait for the result
    warm_up: Toolkit | None = None  # what those jobs need
    cpu_seconds: float | None = None  # in place of the usual limit

    @cached_property
    def key(self) -> str:
        return digest(self.function.__module__, self.function.__name__, self.arguments)


Finish = Callable[[Job, Any], Iterable[Job]]  # takes a job's outcome, and answers with any further jobs
