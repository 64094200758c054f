"""Markdown to a Lesson: the order of the stages."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_tail

from mlesite.markdown.addresses import Addresses, page_of
from mlesite.markdown.anchors import name_headings
from mlesite.markdown.conventions import merged
from mlesite.markdown.document import PARSER, Document, parse
from mlesite.markdown.explorer import read_explorer
from mlesite.markdown.formulas import Typesetter, read_formulas
from mlesite.markdown.fragments import Composer
from mlesite.markdown.front import read_front
from mlesite.markdown.listings import ReadFile, read_listing
from mlesite.markdown.masking import RESERVED
from mlesite.markdown.words import spell_out, text_of
from mlesite.markdown.yaml_values import load
from mlesite.values.lesson import Exercise, Explorer, Formula, Heading, Lesson, Listing
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import ContentError, Source


def read_lesson(source: Source, config: Config, read_file: ReadFile) -> tuple[Lesson, list[Problem]]:
    """Read as much as can be read, so that one run reports every problem."""
    problems: list[Problem] = []
    if reserved := RESERVED.search(source.text):
        problems.append(source.problem(reserved.start(), f"U+{ord(reserved[0]):X} is not a character", "delete it"))
    source = Source(source.file, RESERVED.sub(" ", source.text).removesuffix("\n") + "\n")
    page = page_of(source.file.partition("/")[2])
    front = read_front(source, problems)
    front = front._replace(conventions=merged(config.distributions, front.conventions))
    document = parse(source, front.end, len(front.spans), problems)

    typesetter = Typesetter(source, front.language or config.language, problems)
    printed, reach, fences = read_formulas(front, document, typesetter)
    formulas = tuple(part for _, part in sorted(printed.items()) if isinstance(part, Formula))

    addresses = Addresses(document, page)
    anchors = addresses.ids | {anchor for formula in formulas for anchor in formula.anchors}
    named, clashes = name_headings(document, anchors, lambda text: spell_out(text, printed))
    explorers = [token for token in document.tokens if token.type == "fence" and token.info.strip() == "explorer"]

    def read_code(token: Token) -> Listing | Explorer | None:
        place = source.place(document.offset(token))
        if not any(token is explorer for explorer in explorers):
            return read_listing(token, place, page, read_file)
        if token is not explorers[0]:
            raise ContentError(Problem(place, "a page has one explorer at most", "add a preset to the first"))
        block, position = load("the explorer", source, *document.inside(token)), fences[(token.map or [0])[0]]
        return read_explorer(block, place, reach, position, typesetter)

    composer = Composer(document, printed, read_code, front.checks)
    titles = list(_heading_tokens(document))
    headings = tuple(Heading(level, anchor, composer.fragment([text])) for level, anchor, text in titles)
    body = composer.fragment(_with_footnotes_last(document))
    parts = list(composer.parts.values())
    explorer = next((part for part in parts if isinstance(part, Explorer)), None)
    first_heading = text_of(titles[0][2].children or []) if titles else ""
    lesson = Lesson(
        file=source.file,
        page=page,
        title=spell_out(front.title or first_heading, printed) or PurePosixPath(page).stem,
        description=spell_out(front.description, printed),
        has_title_heading=any(heading.level == 1 for heading in headings)
        or any(token.type == "html_block" and re.search("<h1[ >]", token.content) for token in document.tokens),
        body=body,
        headings=headings,
        formulas=formulas,
        explorer=explorer,
        listings=tuple(part for part in parts if isinstance(part, Listing)),
        links=tuple(addresses.links),
        anchors=frozenset(
            {"", "top", "main", *anchors, *named}
            | ({"explorer"} if explorers else set())
            | {f"explorer-{n + 1}" for n in range(1, len(explorer.presets) if explorer else 0)}
            | {f"exercise-{n + 1}" for n in range(sum(isinstance(part, Exercise) for part in parts))}
        ),
        language=front.language,
    )
    return lesson, problems + clashes + composer.problems


def _heading_tokens(document: Document) -> Iterator[tuple[int, str, Token]]:
    """Each heading's level, id and text, without what could not stand inside a link to it."""
    for index, token in enumerate(document.tokens):
        if token.type == "heading_open":
            children = document.tokens[index + 1].children or []
            kept = [child for child in children if not child.type.startswith(("link_", "footnote_", "html_", "image"))]
            yield int(token.tag[1]), str(token.attrs["id"]), Token("inline", "", 0, children=kept)


def _with_footnotes_last(document: Document) -> list[Token]:
    state = StateCore(document.masked.text, PARSER, document.env, list(document.tokens))
    footnote_tail(state)
    return state.tokens
