"""Notes that stand in another tool's project, or in none: their files, and the macros that their tool gives them."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from mlesite.disk.bounds import is_in_bounds, real
from mlesite.markdown.front import yaml_of
from mlesite.markdown.includes import assembled
from mlesite.markdown.spans import MACRO
from mlesite.markdown.typesetter import is_sound
from mlesite.markdown.yaml_values import flattened
from mlesite.project.files import CONTENT
from mlesite.project.latex import as_markdown
from mlesite.project.notebooks import read_notebook
from mlesite.project.other_settings import macros_in
from mlesite.values.problems import Place, Problem, UsageError
from mlesite.values.source import ContentError, Source, noting

SUFFIXES = (".md", ".qmd", ".rmd", ".ipynb")

_BUILT = ("_build", "_book", "_site", "_freeze", "node_modules")  # folders that hold copies, or no notes of hers
_SETTINGS = ("_quarto.yml", "_quarto.yaml", "_bookdown.yml", "_output.yml", "_config.yml", "myst.yml", "mkdocs.yml")
_MAIN = r"\documentclass"
_INPUT = re.compile(r"\\(?:input|include|usepackage)\{([^{}]+)\}")
_INCLUDED = re.compile(r"(?:\{\{< *include|\{include\}) +[\"']?([^\s\"'>]+)|\bchild *[=:] *[\"']?([^\s\"'},]+)")


def files_among(paths: Sequence[Path], suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    """Each once. Hidden files and built folders are left out unless they are named."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"there is no file or folder {path}")
        files = _inside(path) if path.is_dir() else [path]
        notes = [file for file in files if file.suffix.lower() in suffixes and file.is_file()]
        if not notes:
            raise UsageError(
                f"{path} is not a {', '.join(suffixes[:-1])} or {suffixes[-1]} file, nor a folder that holds one"
            )
        for file in notes:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _inside(top: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _BUILT)
        yield from (Path(folder, name) for name in sorted(files) if not name.startswith("."))


def read_file(path: Path) -> Source:
    """An accent in an older encoding is lost from the prose, which harms no formula."""
    file = path.as_posix()
    try:
        source = Source(file, path.read_text("utf-8-sig", "replace"))
    except OSError as error:
        raise ContentError(Problem(Place(file), f"cannot read this file: {error.strerror}")) from None
    if "\0" in source.text:
        raise ContentError(Problem(Place(file), "this file is not UTF-8 text", "save it with the encoding UTF-8"))
    return source


def read_notes(path: Path) -> Source:
    """As Markdown."""
    match path.suffix.lower():
        case ".ipynb":
            return read_notebook(read_file(path)).source
        case ".tex":
            return as_markdown(read_file(path))
    return read_file(path)


def read_pages(paths: Sequence[Path], problems: list[Problem], notes: list[Problem]) -> dict[Path, Source]:
    """Each with what it includes. A file that one of them includes is no page of its own."""
    pages = {}
    for path in paths:
        with noting(problems):
            pages[path] = _with_includes(read_notes(path), notes)
    files = {place.file for page in pages.values() for place in page.origins if place.via}
    included = {os.path.realpath(file) for file in files}
    return {path: page for path, page in pages.items() if os.path.realpath(path) not in included}


def _with_includes(source: Source, notes: list[Problem]) -> Source:
    """As a build puts them in, with the project's folder for content/. What cannot be included is in the `notes`."""
    if not _INCLUDED.search(source.text):
        return source
    path, root = Path(source.file), root_of(Path(source.file))
    inside = f"{CONTENT}/{(real(path.parent) / path.name).relative_to(root).as_posix()}"

    def read_included(name: str, named_at: Place) -> Source:
        if not (text := _text(root, name, root)):
            raise ContentError(Problem(named_at, f"{name} is missing, empty, hidden or outside the project"))
        return Source(f"{CONTENT}/{name}", text)

    def outside(place: Place) -> Place:
        file = os.path.relpath(root / place.file.partition("/")[2], real(path.parent))
        named = Path(os.path.normpath(path.parent / file)).as_posix()
        return place._replace(file=source.file if place.file == inside else named, via=tuple(map(outside, place.via)))

    found: list[Problem] = []
    origins = tuple(place._replace(file=inside) for place in source.origins)
    whole = assembled(Source(inside, source.text, origins), {}, read_included, found).source
    notes += [Problem(outside(each.place), each.message) for each in found]
    return Source(source.file, whole.text, tuple(map(outside, whole.origins)))


def offset_of(place: Place, source: Source) -> int:
    """As `Source.offset`, though the places of a page with includes are in order only within each file."""
    if not any(origin.via for origin in source.origins):
        return source.offset(place)
    above = [origin for origin in source.origins if origin.via == place.via and origin <= place]
    lines = source.text.split("\n")[: source.origins.index(max(above, default=source.origins[0])) + 1]
    end = len("\n".join(lines))
    return bisect_left(range(end), place, end - len(lines[-1]), key=source.place)


def root_of(path: Path) -> Path:
    """The nearest folder above a file that holds a tool's settings, or else the file's own."""
    folders = (real(path.parent) / path.name).parents
    return next((it for it in folders if any((it / name).is_file() for name in _SETTINGS)), folders[0])


def macros_for(source: Source) -> tuple[str, ...]:
    """Those that the project's settings, the front matter and the included files define, each as a \\newcommand.

    One that cannot be read is left out, and so is reported where it is used.
    """
    root, folder = root_of(Path(source.file)), real(Path(source.file).parent)
    found = [it for name in _SETTINGS for it in _in_settings(_text(root, name, root), root, root)]
    found += _in_settings(
        yaml_of(Source("", _text(root, "index.Rmd", root))), root, root
    )  # bookdown's, for every chapter
    found += _in_settings(yaml_of(source), folder, root)
    for included in _INCLUDED.finditer(source.text):
        found += MACRO.findall(_text(folder, included[1] or included[2], root))
    found += _in_inputs(source.text, folder, root)
    if source.file.lower().endswith(".tex") and _MAIN not in source.text:
        found += _in_the_main_file(folder)
    return tuple(filter(is_sound, dict.fromkeys(found)))


def _in_inputs(text: str, folder: Path, root: Path) -> Iterator[str]:
    for name in _INPUT.findall(text):
        for suffix in ("", ".tex", ".sty"):
            if "\\" in (included := _text(folder, name + suffix, root)):
                yield from MACRO.findall(as_markdown(Source(name, included)).text)


def _in_the_main_file(folder: Path) -> list[str]:
    """Those of the preamble of the nearest whole document above a chapter, within its repository."""
    for above in (folder, *folder.parents):
        for path in sorted(above.glob("*.tex")):
            if _MAIN in (text := _text(above, path.name, above)):
                preamble = as_markdown(Source(path.name, text.partition(r"\begin{document}")[0])).text
                return [*_in_inputs(preamble, above, above), *MACRO.findall(preamble)]
        if (above / ".git").exists():
            break
    return []


def _in_settings(text: str, folder: Path, root: Path) -> tuple[str, ...]:
    with noting([]):
        return macros_in(flattened(Source("", text)), partial(_text, folder, root=root), with_print=True)
    return ()


def _text(folder: Path, name: str, root: Path) -> str:
    """Nothing if there is no such file in the project."""
    path = root / name[1:] if name.startswith("/") else folder / name
    with noting([]):
        if os.path.isfile(path) and is_in_bounds(path, root):  # noqa: PTH113 - Path.is_file raises on odd names
            return read_file(path).text
    return ""
