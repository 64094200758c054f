"""Markdown to a Lesson: the order of the stages."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_tail

from mlesite.markdown.addresses import Addresses, Elsewhere
from mlesite.markdown.bibliography import read_bibliography
from mlesite.markdown.document import Document
from mlesite.markdown.elements import spell_out, text_of
from mlesite.markdown.fragments import Composer
from mlesite.markdown.labels import read_labels, template_ids
from mlesite.markdown.syntax.parser import PARSER
from mlesite.markdown.text import read_text
from mlesite.values.lesson import Explorer, Figure, Heading, Hyperlink, Label, Lesson, Listing
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import ReadFile, Source

_NOT_IN_A_LINK = ("link_", "footnote_", "html_", "image", "span_")


def read_lesson(
    source: Source, config: Config, read_file: ReadFile, elsewhere: Elsewhere | None
) -> tuple[Lesson, list[Problem]]:
    """Read as much as can be read, so that one run reports every problem.

    Until the site's labels are known, `elsewhere` is None. A lesson that then wants some must be read again.
    """
    problems: list[Problem] = []
    text = read_text(source, config, problems, read_file=read_file)
    page, front, document, formulas = text.page, text.front, text.document, text.formulas

    addresses = Addresses(document, page, elsewhere or {})
    cited = read_bibliography(text, read_file, elsewhere or {}, problems)
    labels = read_labels(text, addresses.ids, cited, elsewhere, problems)
    printed = formulas.printed | labels.references

    is_a_chapter = "bookdown" in text.metadata and page != "index.html"  # bookdown ignores the title of any other
    titles = (_first_heading(document), front.title) if is_a_chapter else (front.title, _first_heading(document))
    title = spell_out(titles[0] or titles[1], printed) or PurePosixPath(page).stem
    _print_section_numbers(document)
    composer = Composer(text, read_file, printed)
    headings = tuple(Heading(level, anchor, composer.fragment([words])) for level, anchor, words in _headings(document))
    body = composer.fragment(_with_footnotes_last(document))
    parts = list(composer.parts.values())
    explorer = next((part for part in parts if isinstance(part, Explorer)), None)
    figures = tuple(part for part in parts if isinstance(part, Figure))

    own = (*formulas.printed.values(), *(formula for figure in figures for formula in figure.formulas))
    uses_premises = front.checks and (explorer or any(formula.claim for formula in own))
    lesson = Lesson(
        file=source.file,
        page=page,
        title=title,
        description=spell_out(front.description, printed),
        has_title_heading=any(heading.level == 1 for heading in headings) or _has_raw_h1(document),
        body=body,
        headings=headings,
        formulas=(*config.premises, *own) if uses_premises else own,
        explorer=explorer,
        listings=tuple(part for part in parts if isinstance(part, Listing)),
        links=tuple(addresses.links),
        anchors=frozenset({*labels.ids, *template_ids(document, parts)}),
        language=front.language,
        labels=(
            *(Label(it, page, "", title) for it in (page, source.file.partition("/")[2])),
            *(label._replace(page_title="" if config.chapter else title) for label in labels.offered),
        ),
        wanted=tuple(sorted(labels.wanted | addresses.wanted)),
        figures=figures,
        included=tuple(Hyperlink(*it) for it in text.included.items()),
        notes=tuple(document.notes),
        source=formulas.reach.page,
    )
    return lesson, problems + composer.problems


def _print_section_numbers(document: Document) -> None:
    """Only once the ids are settled, so that a link to a section outlasts its number."""
    for heading, text in pairwise(document.tokens):
        if "number" in heading.meta and heading.type == "heading_open":
            text.children = [Token("text", "", 0, content=f"{heading.meta['number']} "), *(text.children or [])]


def _headings(document: Document) -> Iterator[tuple[int, str, Token]]:
    """Each heading's level, id and text, without what could not stand inside a link to it."""
    for index, token in enumerate(document.tokens):
        if token.type == "heading_open" and not token.meta.get("is_title"):
            children = document.tokens[index + 1].children or []
            kept = [child for child in children if not child.type.startswith(_NOT_IN_A_LINK)]
            yield int(token.tag[1]), str(token.attrs["id"]), Token("inline", "", 0, children=kept)


def _first_heading(document: Document) -> str:
    return next((text_of(words.children or []) for _, _, words in _headings(document)), "")


def _has_raw_h1(document: Document) -> bool:
    return any(token.type == "html_block" and re.search("<h1[ >]", token.content) for token in document.tokens)


def _with_footnotes_last(document: Document) -> list[Token]:
    state = StateCore(document.masked.text, PARSER, document.env, list(document.tokens))
    footnote_tail(state)
    return state.tokens
