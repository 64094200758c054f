"""Notices saves to a project's sources."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from mlesite.disk.bounds import is_hidden, real, visible_files
from mlesite.markdown.addresses import LESSON_SUFFIX
from mlesite.project.files import CONTENT

SETTLE_MS = 2  # an editor's save is several events

_FOLDERS = (CONTENT, "templates")


def saves(root: Path) -> Iterator[None]:
    """Yields at once, when no later save can be missed, and then after each save."""
    is_not_litter = DefaultFilter(ignore_dirs=["__pycache__"])
    targets: list[Path] = []

    def is_source(change: Change, name: str) -> bool:
        path = Path(name)
        return any(map(path.is_relative_to, targets)) and not is_hidden(path, root) and is_not_litter(change, name)

    targets[:] = _targets(root)
    batches = watch(
        root,
        watch_filter=is_source,
        step=SETTLE_MS,
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)  # empty as a rule, it shows that the watcher is running
    yield
    for changes in batches:
        if changes:
            yield
            targets[:] = _targets(root)


def lesson_stamps(root: Path) -> dict[Path, tuple[int, int]]:
    """These differ once a lesson has been saved."""
    stamps = {}
    with contextlib.suppress(OSError):  # one has just gone
        for path in visible_files(root / CONTENT, root):
            if LESSON_SUFFIX.search(path.name):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _targets(root: Path) -> set[Path]:
    """The folders of sources, and whatever a link brings into them from elsewhere."""
    folders = {root / name for name in _FOLDERS}
    linked = set()
    with contextlib.suppress(OSError):  # a file has just gone, so another save follows
        for path in (path for folder in folders for path in visible_files(folder, root)):
            if (target := real(path)) != path:
                linked.add(target if path.is_symlink() else target.parent)
    return folders | linked
