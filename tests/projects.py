"""Small projects on disk, and lessons read from a string."""

import subprocess
import sys
from contextlib import contextmanager
from html.parser import HTMLParser
from textwrap import dedent

from mlesite.jobs.pool import Pool
from mlesite.markdown.read import read_lesson
from mlesite.pipeline import make_site, make_site_with
from mlesite.values.lesson import Formula
from mlesite.values.site import Config
from mlesite.values.source import Source

UNVERIFIED = "---\nverify: false\n---\n"
_POOL = Pool()  # its workers end with this process


def write_files(root, files):
    """Paths are relative to `root`. Text is written as UTF-8 with its line endings as they are."""
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def site_of(root, **options):
    """Built with workers that stay between tests, as they do under `serve`. Starting them is most of a small build."""
    return make_site(root, workers=_POOL.run, **options)


def site_with(caches, root):
    return make_site_with(caches, root, lambda done, known: None, "", _POOL.run, with_drafts=False)


def run_mlesite(*arguments, **options):
    command = [sys.executable, "-m", "mlesite", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False, **options)


def read(text, name="index.md", **settings):
    """The lesson and its problems. Any file that it names holds one line of Python."""
    source = Source(f"content/{name}", dedent(text))
    return read_lesson(source, Config(**settings), lambda file, _: Source(file, "print(1)\n"), {})


def lesson_of(text, name="index.md", **settings):
    lesson, problems = read(text, name, **settings)
    assert problems == []
    return lesson


def problem_of(text):
    """The line, column and message of the only problem."""
    [problem] = read(text)[1]
    return problem.place.line, problem.place.column, problem.message


def html_of(fragment):
    """With each formula as its LaTeX in «»."""
    return "".join(f"«{part.tex}»" if isinstance(part, Formula) else str(part) for part in fragment)


class Page(HTMLParser):
    """What a reader sees of a page: its `text`, and how many `formulas` it has."""

    def __init__(self, html):
        super().__init__()
        self.formulas, self._words, self._inside = 0, [], None
        self.feed(html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.formulas += tag == "math"
        self._inside = tag

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside not in ("script", "style"):
            self._words.append(data)


@contextmanager
def serving(root, port=0):
    """The address of `mlesite serve`, once it has made its first build."""
    command = [sys.executable, "-m", "mlesite", "serve", str(root), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield next(line.split()[2] for line in server.stdout if line.startswith("Serving at"))
        finally:
            server.terminate()
