"""Templates and static files: the project's own first, then the packaged ones."""

import contextlib
import importlib.util
import traceback
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from mlesite.values.problems import Place, Problem

_PACKAGE = Path(__file__).resolve().parent.parent
PACKAGED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
_SYNTAX: dict[str, Any] = {
    "autoescape": True,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "keep_trailing_newline": True,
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
    loader = FileSystemLoader([overrides, PACKAGED] if overrides else [PACKAGED], encoding="utf-8-sig")
    return Environment(
        loader=loader, undefined=StrictUndefined, bytecode_cache=_Compiled(), auto_reload=False, **_SYNTAX
    )


def static_files(overrides: Path | None) -> dict[str, bytes]:
    """By their path in the site. Hidden files, and links that lead out of the project, are never published."""
    files = {}
    for folder in filter(None, (PACKAGED, overrides)):
        for path in sorted((folder / "static").rglob("*")):
            name = path.relative_to(folder).as_posix()
            inside = folder is PACKAGED or path.resolve().is_relative_to(folder.parent.resolve())
            if path.is_file() and inside and "/." not in name:
                files[name] = path.read_bytes()
    return files


def encoding_problems(overrides: Path | None) -> list[Problem]:
    problems = []
    for path in sorted([*overrides.rglob("*.html"), *overrides.glob("*.xml")]) if overrides else ():
        try:
            path.read_bytes().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problems.append(Problem(_place(path, line, overrides), "this template is not UTF-8", "Save it as UTF-8."))
        except OSError as error:
            problems.append(Problem(_place(path, 1, overrides), f"cannot read this template: {error.strerror}"))
    return problems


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
