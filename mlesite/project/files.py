"""A project's folder: its lessons, and the other files that they may use."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from mlesite.markdown.addresses import LESSON_SUFFIX
from mlesite.values.problems import Place, Problem, UsageError
from mlesite.values.source import ContentError, Source, advanced

CONTENT = "content"


class Project(NamedTuple):
    root: Path
    files: Mapping[str, Path]  # all that may be published, by path inside content/, spelled the same on every system

    @property
    def lessons(self) -> list[str]:
        return [name for name in self.files if LESSON_SUFFIX.search(name)]

    def read(self, name: str, named_at: Place | None = None) -> Source:
        if name not in self.files:
            raise ContentError(self.absence(name, named_at or Place(f"{CONTENT}/{name}")))
        file = f"{CONTENT}/{name}"
        if re.search("[\x00-\x1f\ud800-\udfff]", name):
            raise ContentError(Problem(Place(file), "this file's name is not UTF-8 text", "rename it"))
        try:
            text = self.files[name].read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            place = advanced(Place(file), error.object[: error.start].decode())
            raise ContentError(Problem(place, "this file is not UTF-8", "save it with the encoding UTF-8")) from None
        except OSError as error:
            raise ContentError(Problem(Place(file), f"cannot read this file: {error.strerror}")) from None
        source = Source(file, text)
        if "\0" in text:
            message = "this file is not UTF-8 text: it holds a zero byte"
            raise ContentError(source.problem(text.index("\0"), message, "save it with the encoding UTF-8"))
        return source

    def absence(self, name: str, place: Place) -> Problem:
        """Why a path inside content/ is not among the files."""
        from difflib import get_close_matches

        path = self.root / CONTENT / name
        if name.startswith("../") or name == "..":
            return Problem(place, f"{name} is outside {CONTENT}/, so it is not published", f"move it into {CONTENT}/")
        real = path.resolve() if os.path.exists(path) else path  # noqa: PTH110 - Path.exists raises on odd names
        if not real.is_relative_to(self.root):
            message = f"{CONTENT}/{name} is a link that leads out of the project, so it is not published"
            return Problem(place, message, "copy the file in")
        if _is_hidden(path, self.root) or _is_hidden(real, self.root):
            return Problem(place, f"{CONTENT}/{name} is hidden, and hidden files are never published", "rename it")
        by_lower_case = {known.lower(): known for known in self.files}
        near = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.7)
        hint = f"did you mean {by_lower_case[near[0]]}?" if near else "a path starts from the lesson's own folder"
        return Problem(place, f"there is no file {CONTENT}/{name}", hint)


def open_project(folder: Path) -> Project:
    root = folder.resolve()
    if not (root / CONTENT).is_dir():
        raise UsageError(f"{folder} has no {CONTENT}/ folder; name a project's folder, or start one with mlesite new")
    paths = visible_files(root / CONTENT, root)
    files = {normalize("NFC", path.relative_to(root / CONTENT).as_posix()): path for path in paths}
    project = Project(root, dict(sorted(files.items())))
    if not (root / CONTENT).resolve().is_relative_to(root):
        raise UsageError(f"{folder / CONTENT} is a link that leads out of the project, so it is not published")
    if not project.lessons:
        if left_out := next(lessons_left_out(project), None):
            raise UsageError(f"{left_out.message}; {left_out.hint}")
        raise UsageError(f"{folder / CONTENT} holds no lesson; write one as {CONTENT}/index.md")
    return project


def lessons_left_out(project: Project) -> Iterator[Problem]:
    """Links out of the project that are lessons, or folders with lessons near their top."""
    for folder, folders, files in os.walk(project.root / CONTENT):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(folder, name) for name in folders + files if not name.startswith(".")):
            if not path.is_symlink() or Path(os.path.realpath(path)).is_relative_to(project.root):
                continue
            inside = chain(path.glob("*"), path.glob("*/*")) if path.is_dir() else [path]
            if any(LESSON_SUFFIX.search(each.name) and each.stem != "README" for each in inside):
                file = path.relative_to(project.root).as_posix()
                message = f"{file} is a link that leads out of the project, so a lesson would be left out"
                yield Problem(Place(file), message, "copy it in, or start the link's name with a dot to leave it out")


def visible_files(folder: Path, root: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Leaves out what is hidden, and any link to something hidden, outside the project, or above itself."""
    above = (*above, folder.resolve())
    for path in folder.iterdir():
        real = Path(os.path.realpath(path))  # unlike Path.resolve, it bears a link to itself
        if not real.is_relative_to(root) or _is_hidden(path, root) or _is_hidden(real, root):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(outer.is_relative_to(real) for outer in above):
            yield from visible_files(path, root, above)


def _is_hidden(path: Path, root: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.relative_to(root).parts)
