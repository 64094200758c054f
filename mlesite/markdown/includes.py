"""Puts the text of an included file in place of the line that names it, before the lesson is read."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mlesite.markdown.document import Document, parse
from mlesite.markdown.front import metadata_of, read_front
from mlesite.markdown.grid_tables import GRID, grid_tables
from mlesite.markdown.spans import KNITTED, MACRO
from mlesite.markdown.yaml_values import Metadata
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError, Line, ReadFile, Source, noting

MOST_INCLUDES = 500  # in one lesson

_INCLUDE = re.compile(
    r"""^(?P<margin>[ \t>]*)(?:
        \{\{<[ ]*include[ ]+(?P<quote>["']?)(?P<quarto>[^\n"']+?)(?P=quote)[ ]*>\}\}
      | (?P<fence>```+|:::+)
        (?: \{include\}[ ]+(?P<myst>\S+) | \{r\b[\w ,-]*\bchild[ ]*=[ ]*["'](?P<knitr>[^\n"']+)["'][ ]*\} )
        \s*\n(?P=margin)(?P=fence)
    )[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_OF_THE_PAGE = ("given", "define", "macros", "data", "verify", "distributions", "lang", "bibliography")


class Assembled(NamedTuple):
    source: Source
    metadata: dict[str, str]  # what the included files' front matter adds to the lesson's
    included: dict[Place, str]  # each file's path inside content/, by the place that names it


def assembled(source: Source, settings: Metadata, read_file: ReadFile, problems: list[Problem]) -> Assembled:
    """The lesson with its included files, and its grid tables spelled as HTML. Each line keeps its own place.

    Only a parse can tell what is shown, and a file that is not shown must not even close the comment round it.
    """
    result = Assembled(source, {}, {})
    source = source._replace(text=source.text.removesuffix("\n") + "\n")
    while _INCLUDE.search(source.text) or GRID.search(source.text):
        metadata = {**settings, **metadata_of(source), **result.metadata}
        document = parse(source, read_front(source, False, []).end, 0, [], metadata)
        if not (changes := list(grid_tables(document)) or list(_included(document, result, read_file, problems))):
            break
        source = source.spliced(changes)
    return result._replace(source=source)


def _included(
    document: Document, result: Assembled, read_file: ReadFile, problems: list[Problem]
) -> Iterator[tuple[int, int, list[Line]]]:
    """Adds to `result` as it goes."""
    source = document.source
    for found in _INCLUDE.finditer(source.text):
        place = source.place(start := found.end("margin"))
        is_hidden = any(first <= start < end for first, end in document.hidden)
        if not (is_hidden or _is_obeyed(found, document)):
            continue
        lines: list[Line] = []
        with noting([] if is_hidden else problems):
            name = _path(found, place, source)
            _refuse_a_loop(name, place, len(result.included))
            file = read_file(name, place)
            if is_hidden:  # where authors keep their macros
                lines = [Line(" ".join(it[0].split()), file.place(it.start())) for it in MACRO.finditer(file.text)]
            else:
                result.included[place] = name
                lines = _body(file, result, problems)
        via = (*place.via, place._replace(via=()))
        lines = [Line(text, origin._replace(via=via)) for text, origin in lines] or [Line("", place)]
        yield *found.span(), [line.indented(found["margin"]) for line in lines]


def _is_obeyed(found: re.Match[str], document: Document) -> bool:
    """Not in a comment or in the front matter. In code, Quarto obeys its own unless the block has shortcodes=false."""
    start = found.end("margin")
    if (code := document.code_around(found.start())) is None:
        return document.is_prose(start)
    is_quartos = found["quarto"] and KNITTED.search(document.source.file)
    return bool(is_quartos) and not re.search(r"""shortcodes *= *["']?false""", code.info)


def _path(found: re.Match[str], place: Place, source: Source) -> str:
    """Quarto's starts from the lesson, even in an included file."""
    folder = posixpath.dirname((source.file if found["quarto"] else place.file).partition("/")[2])
    name = posixpath.normpath(posixpath.join(folder, found["quarto"] or found["myst"] or found["knitr"]).lstrip("/"))
    if name.lower().endswith(".ipynb"):
        raise ContentError(Problem(place, "a notebook cannot be included", "link to it, or save it as Markdown"))
    return name


def _refuse_a_loop(name: str, place: Place, count: int) -> None:
    if any(it.file.partition("/")[2] == name for it in (*place.via, place)):
        raise ContentError(Problem(place, f"{name} would include itself", "delete this line"))
    if count >= MOST_INCLUDES:
        raise ContentError(Problem(place, f"a lesson includes {MOST_INCLUDES} files at most", "split it"))


def _body(file: Source, result: Assembled, problems: list[Problem]) -> list[Line]:
    """Its front matter may hide text, as the lesson's does."""
    front, metadata = read_front(file, False, problems), metadata_of(file)
    if own := [key for key in metadata if key.partition(".")[0] in _OF_THE_PAGE]:
        message = f"{own[0].partition('.')[0]} is not read from an included file"
        problems.append(file.problem(0, message, "move it to the lesson's front matter, or to site.toml"))
    result.metadata.update(metadata)
    return file.lines(front.end, len(file.text.removesuffix("\n")))
