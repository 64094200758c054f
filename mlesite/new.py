"""`mlesite new`: the starter project, with a copy of this very mlesite for its workflow to install."""

import base64
import hashlib
import shutil
import zipfile
from importlib import metadata
from pathlib import Path

from mlesite.output.theme import PACKAGED
from mlesite.values.problems import UsageError

_PACKAGE = Path(__file__).parent
_WHEEL = b"Wheel-Version: 1.0\nGenerator: mlesite\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def new_project(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and {path.name for path in folder.iterdir()} <= {".git", ".DS_Store"}):
        raise UsageError(f"{folder} is already in use; name a new or empty folder")
    shutil.copytree(_PACKAGE / "starter", folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    _write_wheel(folder / ".github")


def _write_wheel(folder: Path) -> None:
    """The name mlesite on PyPI is not ours, and where this copy came from may be out of GitHub's reach.

    So the installed files are packed again. No build tool can do that, as they come without their pyproject.toml.
    """
    installed = metadata.distribution("mlesite")
    stem = f"mlesite-{installed.version}"
    files = {
        f"{prefix}/{path.relative_to(top).as_posix()}": path.read_bytes()
        for prefix, top in (("mlesite", _PACKAGE), ("mlesite/templates", PACKAGED))
        for path in sorted(top.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = "".join(f"{name},sha256={_checksum(content)},{len(content)}\n" for name, content in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _checksum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
