"""Files that only this user's own copy of mlesite can have written. Any other reads as missing."""

import contextlib
import hashlib
import hmac
import os
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from mlesite.disk.bounds import is_plain_file, write_afresh
from mlesite.disk.snapshot import checksum_of

SIZE = 32  # bytes, of the secret and of a signature


def write_sealed(path: Path, content: bytes) -> None:
    label = _label(path)
    write_afresh(path, label + _signature(label, content) + content)


def read_sealed(path: Path) -> bytes | None:
    if not is_plain_file(path):
        return None
    with contextlib.suppress(OSError), path.open("rb", buffering=0) as file:
        label = _label(path)
        if file.read(SIZE) == label:  # so that a stranger's file is not even read, whatever its size
            signature, content = file.read(SIZE), file.read()
            if hmac.compare_digest(signature, _signature(label, content)):
                return content
    return None


def _label(path: Path) -> bytes:
    return _signature(tool_version().encode(), path.name.encode())


def _signature(label: bytes, content: bytes) -> bytes:
    signer = hmac.new(_secret(), label, "sha256")
    signer.update(content)
    return signer.digest()


@cache
def _secret() -> bytes:
    """It lies outside every project. Where it cannot be kept, the cache lasts only as long as this process."""
    path = user_cache_path("mlesite", appauthor=False) / "secret"
    with contextlib.suppress(OSError):
        if len(secret := path.read_bytes()) == SIZE:
            return secret
    secret = os.urandom(SIZE)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_afresh(path, secret, mode=0o600)
    return secret


@cache
def tool_version() -> str:
    """Changes with the tool's files, with Python, and with any installed library, since run code may use any."""
    stamps: list[object] = [sys.version, *_stamps(str(Path(__file__).parents[1]))]
    # Each library has a folder named for its version. Listing them is far quicker than importlib.metadata.
    for folder in (entry for entry in sys.path if entry.endswith("-packages") and Path(entry).is_dir()):
        stamps += sorted(entry.name for entry in os.scandir(folder) if entry.name.endswith("-info"))
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


def _stamps(folder: str) -> list[tuple[str, int, str]]:
    stamps = []
    for entry in os.scandir(folder):
        if entry.is_file():
            # Times are quicker to read than contents, but a CI service installs the same files afresh for each run.
            mark = checksum_of(Path(entry)) if os.environ.get("CI") else str(entry.stat().st_mtime_ns)
            stamps.append((entry.name, entry.stat().st_size, mark))
        elif entry.is_dir() and entry.name != "__pycache__":
            stamps += _stamps(entry.path)
    return sorted(stamps)
