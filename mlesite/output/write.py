"""Brings the output folder up to date, touching only what mlesite itself put there."""

import contextlib
import shutil
import signal
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mlesite.values.problems import UsageError

MANIFEST = ".mlesite-files"

_STAGING = ".mlesite-staging-"
_HARMLESS = {"CNAME", ".nojekyll", ".git", ".gitkeep", ".gitignore", ".DS_Store", "Thumbs.db", "desktop.ini"}


def check_folder(out: Path, root: Path) -> None:
    """Refuse an output folder in which writing could do harm."""
    if out.is_symlink() and not out.exists():
        raise UsageError(f"{out} is a link that leads nowhere; remove it, or choose another with --out")
    real = out.resolve()
    if root.is_relative_to(real) or any(real.is_relative_to(root / name) for name in ("content", "templates")):
        raise UsageError(f"the site cannot go in {out}, among the project's sources; choose another with --out")
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file; choose a folder with --out")
    if out.is_dir() and not (out / MANIFEST).is_file():
        others = sorted(path.name for path in out.iterdir() if path.name not in _HARMLESS)
        if others := [name for name in others if not name.startswith(_STAGING)]:
            raise UsageError(
                f"{out} holds {others[0]} and was not made by mlesite; empty it, or choose another with --out"
            )


def write_site(files: Mapping[str, bytes], out: Path) -> None:
    """All that is slow or can fail for lack of space happens aside. Then each file is renamed into place."""
    out.mkdir(parents=True, exist_ok=True)
    out = out.resolve()
    owned = _owned(out)
    changed = [name for name in files if not _holds(out / name, files[name])]
    obstacles = {other for name in changed for other in _obstacles(out, name, owned)}
    for leftover in out.glob(f"{_STAGING}*"):  # of a build that was killed
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=out) as folder:
        staging = Path(folder)
        # Pages go last, so that what they load is already there.
        staged = [(staging / str(index), name) for index, name in enumerate(sorted(changed, key=_is_page))]
        for draft, name in staged:
            draft.write_bytes(files[name])
        with _uninterrupted():
            _record(owned | files.keys(), out, staging)  # first, so that even a power cut leaves no file unowned
            for name in obstacles:
                _remove(out, name, ())
            for draft, name in staged:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                draft.replace(out / name)
            for name in owned - files.keys():
                _remove(out, name, files)
            _record(files, out, staging)


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl+C, and any request to end, until the block is done."""
    caught: list[int] = []
    handlers = {
        kind: signal.signal(kind, lambda number, _: caught.append(number)) for kind in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
    if caught:
        raise KeyboardInterrupt


def _is_page(name: str) -> bool:
    return name.endswith(".html")


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _owned(out: Path) -> set[str]:
    listed = (out / MANIFEST).read_text("utf-8", "replace").split("\n") if (out / MANIFEST).is_file() else []
    # The list is a file that anyone can edit, so it is believed only about visible paths inside the folder.
    return {name for name in listed if name and "\0" not in name and "/." not in f"/{name}" and _is_inside(out, name)}


def _is_inside(out: Path, name: str) -> bool:
    return (out / name).parent.resolve().is_relative_to(out)


def _obstacles(out: Path, name: str, owned: set[str]) -> list[str]:
    """Our own files that stand where `name` needs a folder, or fill a folder of that name. Others' are refused."""
    path = out / name
    around = [*path.relative_to(out).parents, *(inner.relative_to(out) for inner in path.glob("**/*"))]
    obstacles = [other.as_posix() for other in around if (out / other).is_file()]
    is_ours = not path.is_file() or any(_is_same_file(out, name, other) for other in owned)
    if not (is_ours and owned.issuperset(obstacles) and _is_inside(out, name)):
        raise UsageError(f"the site needs {path}, where there is something that mlesite did not write; move it away")
    return obstacles


def _is_same_file(out: Path, name: str, other: str) -> bool:
    """On Windows and macOS, names that differ only in case lead to one file."""
    return name.lower() == other.lower() and (out / other).exists() and (out / name).samefile(out / other)


def _record(names: Iterable[str], out: Path, staging: Path) -> None:
    listing = "".join(f"{name}\n" for name in sorted(names)).encode()
    if not _holds(out / MANIFEST, listing):
        (staging / MANIFEST).write_bytes(listing)
        (staging / MANIFEST).replace(out / MANIFEST)


def _remove(out: Path, name: str, kept: Iterable[str]) -> None:
    path = out / name
    if not path.is_file() or any(_is_same_file(out, name, new) for new in kept):
        return
    path.unlink()
    with contextlib.suppress(OSError):  # up to the first folder that is not empty
        for parent in path.relative_to(out).parents[:-1]:
            (out / parent).rmdir()
