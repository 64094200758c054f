"""A project's folder: its lessons, and the other files that they may use."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from mlesite.disk.bounds import is_hidden, links_out_of_bounds, real, visible_files
from mlesite.disk.snapshot import Snapshot
from mlesite.markdown.addresses import LESSON_SUFFIX, OTHER_SUFFIX, page_of_lesson
from mlesite.project.notebooks import Notebook, read_notebook
from mlesite.values.problems import Place, Problem, UsageError, closest
from mlesite.values.source import ContentError, Source, advanced, noting

CONTENT = "content"
SETTINGS = "site.toml"

_OF_A_BOOK = re.compile(r"(?:_quarto|_bookdown|_toc|myst)\.ya?ml")


class Project(NamedTuple):
    root: Path
    files: Mapping[str, Path]  # all that may be published, by path inside content/, spelled the same on every system
    snapshot: Snapshot  # through which they are read
    lessons: Sequence[str]  # with those that are not to be published
    notebooks: dict[str, Notebook]  # those read so far

    def lesson(self, name: str) -> Source:
        """As Markdown."""
        if not name.lower().endswith(".ipynb"):
            return self.read(name)
        if name not in self.notebooks:
            self.notebooks[name] = read_notebook(self.read(name))
        return self.notebooks[name].source

    def pictures(self) -> dict[str, bytes]:
        """Those inside notebooks, by their path in the site."""
        return {path: picture for notebook in self.notebooks.values() for path, picture in notebook.pictures.items()}

    def read(self, name: str, named_at: Place | None = None) -> Source:
        if name not in self.files:
            raise ContentError(self.absence(name, named_at or Place(f"{CONTENT}/{name}")))
        file = f"{CONTENT}/{name}"
        if re.search("[\x00-\x1f\ud800-\udfff]", name):
            raise ContentError(Problem(Place(file), "this file's name is not UTF-8 text", "rename it"))
        try:
            text = re.sub("\r\n?", "\n", self.snapshot.read(self.files[name]).decode("utf-8-sig"))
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

    def text(self, name: str) -> str | None:
        """None if it cannot be read, which is reported where the file is read for its own sake."""
        with noting([]):
            return self.read(name).text if name in self.files else None
        return None

    def absence(self, name: str, place: Place) -> Problem:
        """Why a path inside content/ is not among the files."""
        path = self.root / CONTENT / name
        if name.startswith("../") or name == "..":
            return Problem(place, f"{name} is outside {CONTENT}/, so it is not published", f"move it into {CONTENT}/")
        target = real(path) if os.path.exists(path) else path  # noqa: PTH110 - Path.exists raises on odd names
        if not target.is_relative_to(self.root):
            message = f"{CONTENT}/{name} is a link that leads out of the project, so it is not published"
            return Problem(place, message, "copy the file in")
        if is_hidden(path, self.root) or is_hidden(target, self.root):
            return Problem(place, f"{CONTENT}/{name} is hidden, and hidden files are never published", "rename it")
        by_lower_case = {known.lower(): known for known in self.files}
        near = closest(name.lower(), by_lower_case, cutoff=0.7)
        hint = f"did you mean {by_lower_case[near]}?" if near else "a path starts from the lesson's own folder"
        return Problem(place, f"there is no file {CONTENT}/{name}", hint)


def is_project(folder: Path) -> bool:
    """Another tool's book may have a content/ of its own, beside its settings."""
    is_a_book = folder.is_dir() and any(_OF_A_BOOK.fullmatch(path.name) for path in folder.iterdir())
    return (folder / CONTENT).is_dir() and (not is_a_book or (folder / CONTENT / SETTINGS).exists())


def project_root(folder: Path) -> Path:
    if not (folder / CONTENT).is_dir():
        raise UsageError(f"{folder} has no {CONTENT}/ folder; name a project's folder, or start one with mlesite new")
    return folder.resolve()


def open_project(folder: Path) -> Project:
    root = project_root(folder)
    paths = visible_files(root / CONTENT, root)
    files = {normalize("NFC", path.relative_to(root / CONTENT).as_posix()): path for path in paths}
    project = Project(root, dict(sorted(files.items())), Snapshot(), (), {})
    project = project._replace(lessons=_lessons(project))
    if not (root / CONTENT).resolve().is_relative_to(root):
        raise UsageError(f"{folder / CONTENT} is a link that leads out of the project, so it is not published")
    if not project.lessons:
        if left_out := next(lessons_left_out(project), None):
            raise UsageError(f"{left_out.message}; {left_out.hint}")
        raise UsageError(f"{folder / CONTENT} holds no lesson; write one as {CONTENT}/index.md")
    return project


def _lessons(project: Project) -> list[str]:
    """A .qmd, .Rmd or .ipynb file is one too, unless a .md lesson has its name, or offers it or its HTML.

    Nothing counts as offered that site.toml names, nor in a project that is another tool's book.
    """
    markdown = [name for name in project.files if LESSON_SUFFIX.search(name)]
    pages = set(map(page_of_lesson, markdown))
    others = [name for name in project.files if OTHER_SUFFIX.search(name) and page_of_lesson(name) not in pages]
    if others and not ("index.html" in map(page_of_lesson, others) or any(map(_OF_A_BOOK.fullmatch, project.files))):
        lessons = unquote("\n".join(project.text(name) or "" for name in markdown))
        settings = project.text(SETTINGS) or ""

        def is_offered(name: str) -> bool:
            spelt = rf"""(?:[(/=<"']|\]: |\}}`){re.escape(name.rpartition("/")[2])}"""
            return name in project.files and bool(re.search(spelt, lessons))

        others = [it for it in others if it in settings or not (is_offered(it) or is_offered(page_of_lesson(it)))]
    return sorted(markdown + others)


def lessons_left_out(project: Project) -> Iterator[Problem]:
    """Links that may not be followed, and that are lessons, or folders with lessons near their top."""
    for path in links_out_of_bounds(project.root / CONTENT, project.root):
        inside = chain(path.glob("*"), path.glob("*/*")) if os.path.isdir(path) else [path]  # noqa: PTH112
        if any(LESSON_SUFFIX.search(each.name) and each.stem != "README" for each in inside):
            file = path.relative_to(project.root).as_posix()
            leads = "to something hidden" if real(path).is_relative_to(project.root) else "out of the project"
            message = f"{file} is a link that leads {leads}, so a lesson would be left out"
            yield Problem(Place(file), message, "copy it in, or start the link's name with a dot to leave it out")
