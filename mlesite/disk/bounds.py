"""The one rule for a project's files, which may have come from anyone.

A link is followed only to something visible inside the project. A file is never written through its name, which may
be a link: a new one is renamed over it.
"""

import os
import stat
from collections.abc import Iterator
from pathlib import Path


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it bears a link to itself


def is_hidden(path: Path, root: Path) -> bool:
    return any(map(_hides, path.relative_to(root).parts))


def is_in_bounds(path: Path, root: Path) -> bool:
    """`root` has no link in its own path."""
    target = real(path)
    return target.is_relative_to(root) and not is_hidden(target, root)


def is_plain_file(path: Path) -> bool:
    """Not a link, nor a pipe on which reading would hang."""
    try:
        return stat.S_ISREG(path.lstat().st_mode)
    except OSError:
        return False


def visible_files(folder: Path, root: Path) -> Iterator[Path]:
    return (path for path, allowed in _walk(folder, root, ()) if allowed)


def links_out_of_bounds(folder: Path, root: Path) -> Iterator[Path]:
    return (path for path, allowed in _walk(folder, root, ()) if not allowed)


def write_afresh(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Others see the old file or the new one, whole."""
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _hides(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def _walk(folder: Path, root: Path, above: tuple[Path, ...]) -> Iterator[tuple[Path, bool]]:
    """Each file, and each link that may not be followed. A link back to a folder above it is passed over."""
    if not is_in_bounds(folder, root):
        yield folder, False
        return
    target = real(folder)
    if not folder.is_dir() or any(outer.is_relative_to(target) for outer in above):
        return
    for path in (folder / name for name in sorted(os.listdir(folder)) if not _hides(name)):  # noqa: PTH208
        if is_plain_file(path):
            yield path, True
        elif os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a target that is forbidden
            yield path, is_in_bounds(path, root)
        else:
            yield from _walk(path, root, (*above, target))
