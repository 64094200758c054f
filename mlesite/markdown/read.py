"""Markdown to a Lesson: the order of the stages."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath

from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote.index import footnote_tail

from mlesite.markdown.addresses import Addresses, page_of
from mlesite.markdown.blocks.page import Page, ReadFile
from mlesite.markdown.document import Document
from mlesite.markdown.fragments import Composer
from mlesite.markdown.labels import read_labels
from mlesite.markdown.references import Elsewhere
from mlesite.markdown.syntax.parser import PARSER
from mlesite.markdown.text import read_text
from mlesite.markdown.words import spell_out, text_of
from mlesite.values.lesson import Exercise, Explorer, Figure, Heading, Label, Lesson, Listing, Part
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import Source

_NOT_IN_A_LINK = ("link_", "footnote_", "html_", "image", "span_")


def read_lesson(
    source: Source, config: Config, read_file: ReadFile, elsewhere: Elsewhere | None
) -> tuple[Lesson, list[Problem]]:
    """Read as much as can be read, so that one run reports every problem.

    Until the site's labels are known, `elsewhere` is None. A lesson that then wants some must be read again.
    """
    problems: list[Problem] = []
    page = page_of(source.file.partition("/")[2])
    front, document, typesetter, formulas = read_text(source, config, problems)
    addresses = Addresses(document, page, elsewhere or {})
    labels = read_labels(document, formulas, page, addresses.ids, elsewhere, problems)
    printed = formulas.printed | labels.references

    composer = Composer(partial(Page, page, document, formulas, typesetter, front.checks, read_file), printed)
    titles = list(_heading_tokens(document))
    headings = tuple(Heading(level, anchor, composer.fragment([text])) for level, anchor, text in titles)
    body = composer.fragment(_with_footnotes_last(document))
    parts = list(composer.parts.values())
    explorer = next((part for part in parts if isinstance(part, Explorer)), None)
    first_heading = text_of(titles[0][2].children or []) if titles else ""
    title = spell_out(front.title or first_heading, printed) or PurePosixPath(page).stem
    figures = tuple(part for part in parts if isinstance(part, Figure))
    own = (*formulas.printed.values(), *(formula for figure in figures for formula in figure.formulas))
    uses_premises = front.checks and (explorer or any(formula.claim for formula in own))
    lesson = Lesson(
        file=source.file,
        page=page,
        title=title,
        description=spell_out(front.description, printed),
        has_title_heading=any(heading.level == 1 for heading in headings)
        or any(token.type == "html_block" and re.search("<h1[ >]", token.content) for token in document.tokens),
        body=body,
        headings=headings,
        formulas=(*config.premises, *own) if uses_premises else own,
        explorer=explorer,
        listings=tuple(part for part in parts if isinstance(part, Listing)),
        links=tuple(addresses.links),
        anchors=frozenset({"", "top", "main", *labels.ids, *_template_ids(document, parts)}),
        language=front.language,
        labels=(Label(page, page, "", title), *(label._replace(page_title=title) for label in labels.offered)),
        wanted=tuple(sorted(labels.wanted | addresses.wanted)),
        figures=figures,
    )
    return lesson, problems + composer.problems


def _template_ids(document: Document, parts: Sequence[Part]) -> Iterator[str]:
    if any(token.type == "fence" and token.info.strip() == "explorer" for token in document.tokens):
        yield "explorer"
    for explorer in (part for part in parts if isinstance(part, Explorer)):
        yield from (f"explorer-{n + 1}" for n in range(1, len(explorer.presets)))
    yield from (f"exercise-{n + 1}" for n in range(sum(isinstance(part, Exercise) for part in parts)))


def _heading_tokens(document: Document) -> Iterator[tuple[int, str, Token]]:
    """Each heading's level, id and text, without what could not stand inside a link to it."""
    for index, token in enumerate(document.tokens):
        if token.type == "heading_open" and not token.meta.get("is_title"):
            children = document.tokens[index + 1].children or []
            kept = [child for child in children if not child.type.startswith(_NOT_IN_A_LINK)]
            yield int(token.tag[1]), str(token.attrs["id"]), Token("inline", "", 0, children=kept)


def _with_footnotes_last(document: Document) -> list[Token]:
    state = StateCore(document.masked.text, PARSER, document.env, list(document.tokens))
    footnote_tail(state)
    return state.tokens
