"""Results of slow jobs, kept between builds under a digest of what they were computed from."""

import contextlib
import hashlib
import json
import os
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = ".mlesite-cache"


def digest(*values: object) -> str:
    """Of frozen values, whose repr holds all of their content."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


@cache
def tool_version() -> str:
    """Changes with the tool's source, with Python, and with any installed library, since run code may use any."""
    stamp = hashlib.sha256(sys.version.encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        stamp.update(path.read_bytes())
    # Each library has a folder named for its version. Listing them is far quicker than importlib.metadata.
    folders = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    stamp.update(repr(sorted(path.name for folder in folders for path in folder.glob("*.*-info"))).encode())
    return stamp.hexdigest()


class Cache:
    """One file of compressed JSON, whose checksum gives damage away. With no `root`, nothing is read or kept.

    Saving drops what this run did not use, but for the `spare` most recent results.
    """

    def __init__(self, root: Path | None, name: str = "results", spare: int = 0) -> None:
        self._path = root / FOLDER / name if root else None
        self._spare = spare
        self._version = tool_version() if root else ""
        self._stored = self._load()
        self._used: dict[str, Any] = {}
        self._changed = False

    def __contains__(self, key: str) -> bool:
        return key in self._used or key in self._stored

    def __getitem__(self, key: str) -> Any:
        if key not in self._used:
            self._used[key] = self._stored[key]
        return self._used[key]

    def __setitem__(self, key: str, result: Any) -> None:
        self._used[key], self._changed = result, True

    def save(self) -> None:
        if not self._path or not self._changed:
            return
        spare = [(key, result) for key, result in self._stored.items() if key not in self._used][: self._spare]
        packed = zlib.compress(json.dumps({self._version: self._used | dict(spare)}).encode(), 1)
        with contextlib.suppress(OSError):  # a project that cannot be written to is only slower
            self._path.parent.mkdir(exist_ok=True)
            (self._path.parent / ".gitignore").write_text("*\n", encoding="utf-8")
            draft = self._path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(packed)
            draft.replace(self._path)

    def _load(self) -> dict[str, Any]:
        try:
            return dict(json.loads(zlib.decompress(self._path.read_bytes()))[self._version]) if self._path else {}
        except (OSError, zlib.error, ValueError, LookupError, TypeError):
            return {}
