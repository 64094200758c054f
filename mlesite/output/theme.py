"""Templates, style sheets and scripts: the project's own first, then the packaged ones."""

import contextlib
import hashlib
import importlib.util
import os
import traceback
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.loaders import split_template_path
from rcssmin import cssmin
from rjsmin import jsmin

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

_Files = tuple[tuple[str, bytes], ...]  # each by its path inside templates/


class Theme(NamedTuple):
    """One state of every file that a page can be made from. A template may include any, even a style sheet."""

    packaged: _Files
    folder: Path | None = None  # the project's templates/
    own: _Files = ()
    problems: tuple[Problem, ...] = ()

    @property
    def version(self) -> str:
        return digest([(name, hashlib.sha256(content).digest()) for name, content in (*self.packaged, *self.own)])


def read_theme(folder: Path | None) -> Theme:
    packaged = tuple((name, path.read_bytes()) for name, path in _packaged_paths())
    if folder is None or not folder.is_dir():
        return Theme(packaged)
    folder, own = folder.absolute(), []
    message = "this is a link to something hidden or outside the project, so it is not used"
    problems = [
        Problem(_place(path, 1, folder), message, "Copy it in, or remove the link.")
        for path in links_out_of_bounds(folder, real(folder.parent))
        if not path.parent.is_relative_to(folder / "static")  # like any other file, those are just not published
    ]
    for path in visible_files(folder, real(folder.parent)):
        try:
            own.append((path.relative_to(folder).as_posix(), content := path.read_bytes()))
            if path.suffix == ".html" or (path.suffix == ".xml" and path.parent == folder):
                content.decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            problems.append(Problem(_place(path, line, folder), "this template is not UTF-8", "Save it as UTF-8."))
        except OSError as error:
            problems.append(Problem(_place(path, 1, folder), f"cannot read this template: {error.strerror}"))
    if folder == PACKAGED:  # as in mlesite's own repository
        return Theme(packaged, folder, (), tuple(problems))
    return Theme(packaged, folder, tuple(own), tuple(problems))


@cache
def _packaged_paths() -> list[tuple[str, Path]]:
    """An installer may have made each of these a link."""
    paths = (Path(folder, name) for folder, _, names in os.walk(PACKAGED) for name in names if name[0] != ".")
    return sorted((path.as_posix()[len(PACKAGED.as_posix()) + 1 :], path) for path in paths)


def environment(theme: Theme) -> Environment:
    packaged, own = dict(theme.packaged), dict(theme.own)

    def source(asked: str) -> tuple[str, str, Callable[[], bool]] | None:
        name = "/".join(split_template_path(asked))
        folder, files = (theme.folder, own) if theme.folder and name in own else (PACKAGED, packaged)
        return (files[name].decode("utf-8-sig"), str(folder / name), lambda: True) if name in files else None

    return Environment(loader=FunctionLoader(source), undefined=StrictUndefined, bytecode_cache=_Compiled(), **_SYNTAX)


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


def script_path(name: str) -> str:
    """In the site, of a folder of templates/scripts/. base.html loads the page's own, and the blocks load the rest."""
    return "static/page.js" if name == "page" else f"static/scripts/{name}.js"


@lru_cache(maxsize=1)
def static_files(theme: Theme) -> dict[str, bytes]:
    """By their path in the site. Ours go without their comments and spaces, and an author's go as they are.

    Each folder of scripts becomes one file. Its files run in the order of their names, after any folders inside it.
    """
    files = {"static/OFL.txt": LICENCE.read_bytes()}
    scripts: dict[str, list[bytes]] = {}
    for name, content in sorted(theme.packaged, key=lambda file: -file[0].count("/")):
        if name.startswith("static/"):
            files[name] = bytes(cssmin(content)) if name.endswith(".css") else content
        elif name.startswith("scripts/") and name.endswith(".js"):
            scripts.setdefault(script_path(name.split("/")[1]), []).append(content.replace(b"\r\n", b"\n"))
    files |= {path: bytes(jsmin(b"\n".join(sources))) + b"\n" for path, sources in scripts.items()}
    return files | {name: content for name, content in theme.own if name.startswith("static/")}


def template_problem(error: Exception, theme: Theme) -> Problem | None:
    """The error as a problem in the project's templates, unless none of them had a part in it."""
    if theme.folder is None:
        return None
    # Jinja rewrites tracebacks so that their frames are template lines.
    frames = [(Path(frame.filename), frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)]
    own = [(path, line) for path, line in frames if path.is_relative_to(theme.folder)]
    if not own:
        return None
    if isinstance(error, TemplateNotFound):
        message = f"there is no template named {error.name}"
    elif isinstance(error, RecursionError):
        message = "this template includes or extends itself"
    else:
        message = f"this template fails: {error.message if isinstance(error, TemplateSyntaxError) else error}"
    return Problem(_place(*own[-1], theme.folder), message, "Mend it, or remove the file to use the built-in one.")


def _place(path: Path, line: int, folder: Path) -> Place:
    return Place(path.relative_to(folder.parent).as_posix(), line)
