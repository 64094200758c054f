"""The first half of reading a lesson, which needs no project: its front matter, its tokens and its formulas."""

from typing import NamedTuple

from mlesite.markdown.addresses import page_of_lesson
from mlesite.markdown.blocks.kinds import names_of_blocks, settled
from mlesite.markdown.data import DataReader, PageData
from mlesite.markdown.document import Document, parse
from mlesite.markdown.formulas import Formulas, read_formulas
from mlesite.markdown.front import Front, metadata_of, read_front
from mlesite.markdown.includes import assembled
from mlesite.markdown.inline_attributes import apply_attributes
from mlesite.markdown.pieces import RESERVED, MathSpan
from mlesite.markdown.positions import Position
from mlesite.markdown.typesetter import Typesetter
from mlesite.markdown.yaml_values import Metadata
from mlesite.values.lesson import Formula
from mlesite.values.problems import Place, Problem
from mlesite.values.site import Config
from mlesite.values.source import ReadFile, Source


class Text(NamedTuple):
    page: str  # such as index.html
    front: Front
    document: Document
    typesetter: Typesetter
    formulas: Formulas
    metadata: Metadata
    included: dict[Place, str]  # each file's path inside content/, by the place that names it


def read_text(
    source: Source,
    config: Config,
    problems: list[Problem],
    always_verify: bool = False,
    read_file: ReadFile | None = None,
) -> Text:
    """Without `read_file`, the page has no data and includes nothing."""
    if read_file and not always_verify:
        source, added, included = assembled(source, dict(config.metadata), read_file, problems)
    else:
        added, included = {}, {}
    if reserved := RESERVED.search(source.text):
        problems.append(source.problem(reserved.start(), f"U+{ord(reserved[0]):X} is not a character", "delete it"))
    source = source._replace(text=RESERVED.sub(" ", source.text).removesuffix("\n") + "\n")
    front = read_front(source, config.verify, problems)
    front = front._replace(conventions=tuple(sorted(dict(config.distributions + front.conventions).items())))
    if always_verify:
        front = front._replace(verify=True, broken=False)
    metadata = None if always_verify else dict(config.metadata) | metadata_of(source) | added
    prefix = f"{config.chapter}." if config.chapter else ""  # of every number on the page
    document = settled(parse(source, front.end, len(front.pieces), problems, metadata), problems, prefix)
    apply_attributes(document, problems)
    typesetter = Typesetter(source, front.language or config.language, config.macros, problems, prefix)
    typesetter.names = names_of_blocks(document)
    page, before = page_of_lesson(source.file.partition("/")[2]), len(problems)
    data = DataReader(page, typesetter, read_file).page_data(front.data, document) if read_file else PageData()
    front = front._replace(broken=front.broken or len(problems) > before)
    formulas = read_formulas(front, document, typesetter, config.premises, data)
    return Text(page, front, document, typesetter, formulas, metadata or {}, included)


def formulas_in(source: Source, config: Config) -> tuple[list[tuple[Formula, Position]], list[Problem]]:
    """Every formula of a file in order, whatever its problems, `verify` and conditions. No other file is opened.

    One that cannot be typeset, or that only defines macros, has no MathML.
    """
    problems: list[Problem] = []
    text = read_text(source, config, problems, always_verify=True)
    document, formulas, found = text.document, text.formulas, []
    for index, span in enumerate(formulas.pieces):
        if isinstance(span, MathSpan):
            unread = Formula(document.source.place(span.offset), span.tex.strip(), "", span.display)
            found.append((formulas.printed.get(index, unread), formulas.positions[index]))
    return found, problems
