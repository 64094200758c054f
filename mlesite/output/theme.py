"""Templates and static files: the project's own first, then the packaged ones."""

import contextlib
import hashlib
import importlib.util
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.loaders import split_template_path
from rcssmin import cssmin

from mlesite.cache.store import digest
from mlesite.disk.bounds import links_out_of_bounds, real, visible_files
from mlesite.output.font import LICENCE
from mlesite.values.problems import Place, Problem

_PACKAGE = Path(__file__).resolve().parent.parent
PACKAGED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
_SYNTAX: dict[str, Any] = {
    "autoescape": True,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "keep_trailing_newline": True,
    "auto_reload": False,
}


class _Compiled(FileSystemBytecodeCache):
    """Compiling the packaged templates takes longer than rendering a site, so they are kept as Python keeps modules.

    Jinja checks each against its source. One that cannot be read or written is simply compiled.
    """

    def __init__(self) -> None:
        super().__init__(str(Path(importlib.util.cache_from_source(__file__)).parent))

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        packaged = filename and Path(filename).is_relative_to(PACKAGED)
        return super().get_cache_key(f"{name} {jinja2.__version__} {_SYNTAX}", filename) if packaged else ""

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key:
            with contextlib.suppress(Exception):
                super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if bucket.key:
            with contextlib.suppress(OSError):
                Path(self.directory).mkdir(parents=True, exist_ok=True)
                super().dump_bytecode(bucket)


def environment(overrides: Path | None) -> Environment:
    files = _files(overrides)

    def source(name: str) -> tuple[str, str, Callable[[], bool]] | None:
        path = files.get("/".join(split_template_path(name)))
        return (path.read_text("utf-8-sig"), str(path), lambda: True) if path else None

    return Environment(loader=FunctionLoader(source), undefined=StrictUndefined, bytecode_cache=_Compiled(), **_SYNTAX)


def version(overrides: Path) -> str:
    """A digest of every file that a page can be made from. A template may include any, even a style sheet."""
    contents = []
    for name, path in _files(overrides).items():
        with contextlib.suppress(OSError):  # rendering reports it
            contents.append((name, hashlib.sha256(path.read_bytes()).digest()))
    return digest(contents)


def static_files(overrides: Path | None) -> dict[str, bytes]:
    """By their path in the site."""
    files = {"static/OFL.txt": LICENCE} | _files(overrides)
    return {name: _published(path) for name, path in files.items() if name.startswith("static/")}


def _published(path: Path) -> bytes:
    """Our own style sheets go without their comments and spaces. An author's files go as they are."""
    is_our_sheet = path.suffix == ".css" and path.parent == PACKAGED / "static"
    return bytes(cssmin(path.read_bytes())) if is_our_sheet else path.read_bytes()


def reading_problems(overrides: Path | None) -> list[Problem]:
    if overrides is None:
        return []
    message = "this is a link to something hidden or outside the project, so it is not used"
    problems = [
        Problem(_place(path, 1, overrides), message, "Copy it in, or remove the link.")
        for path in links_out_of_bounds(overrides, real(overrides.parent))
        if not path.parent.is_relative_to(overrides / "static")  # like any other file, those are just not published
    ]
    for path in _own_files(overrides).values():
        try:
            if path.suffix == ".html" or (path.suffix == ".xml" and path.parent == overrides):
                path.read_bytes().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problems.append(Problem(_place(path, line, overrides), "this template is not UTF-8", "Save it as UTF-8."))
        except OSError as error:
            problems.append(Problem(_place(path, 1, overrides), f"cannot read this template: {error.strerror}"))
    return problems


def _files(overrides: Path | None) -> dict[str, Path]:
    return _packaged_files() | (_own_files(overrides) if overrides else {})


def _own_files(overrides: Path) -> dict[str, Path]:
    return {path.relative_to(overrides).as_posix(): path for path in visible_files(overrides, real(overrides.parent))}


@cache
def _packaged_files() -> dict[str, Path]:
    """An installer may have made each of these a link."""
    named = {path.relative_to(PACKAGED).as_posix(): path for path in sorted(PACKAGED.rglob("[!.]*"))}
    return {name: path for name, path in named.items() if path.is_file()}


def override_problem(error: Exception, overrides: Path | None) -> Problem | None:
    """The error as a problem in the project's templates, unless none of them had a part in it."""
    if overrides is None:
        return None
    # Jinja rewrites tracebacks so that their frames are template lines.
    frames = [(Path(frame.filename), frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)]
    own = [(path, line) for path, line in frames if path.is_relative_to(overrides)]
    if not own:
        return None
    if isinstance(error, TemplateNotFound):
        message = f"there is no template named {error.name}"
    elif isinstance(error, RecursionError):
        message = "this template includes or extends itself"
    else:
        message = f"this template fails: {error.message if isinstance(error, TemplateSyntaxError) else error}"
    return Problem(_place(*own[-1], overrides), message, "Mend it, or remove the file to use the built-in one.")


def _place(path: Path, line: int, overrides: Path | None) -> Place:
    return Place((path.relative_to(overrides.parent) if overrides else path).as_posix(), line)
