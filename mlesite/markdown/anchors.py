"""The ids on a page, and the labels that references can name."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import count, pairwise
from typing import NamedTuple
from unicodedata import normalize

from markdown_it.token import Token

from mlesite.markdown.attributes import take_trailing
from mlesite.markdown.document import Document
from mlesite.markdown.pieces import TARGET
from mlesite.markdown.words import text_of
from mlesite.values.lesson import Exercise, Explorer, Part
from mlesite.values.problems import Problem


class Named(NamedTuple):
    """A heading, a block or a MyST target."""

    id: str
    text: str  # what a reference to it prints
    number: str
    chosen: bool  # by the author; only such an id can be named from another page


def name_parts(
    document: Document, taken: set[str], equations: Set[str], spell: Callable[[str], str], problems: list[Problem]
) -> list[Named]:
    """Give each heading an id, as GitHub would unless the author chose one, and each block the id that it asks for."""
    tokens, ids, reserved = document.tokens, set(taken), _reserved(document)

    def is_free(anchor: str) -> bool:
        return anchor not in ids and not reserved.fullmatch(anchor)

    def choose(token: Token, anchor: str) -> None:
        if anchor and not is_free(anchor):
            message = f'the id "{anchor}" is already in use on this page'
            problems.append(document.problem(token, message, "choose another"))
        elif anchor:
            token.attrs["id"], token.meta["chosen"] = anchor, True
            ids.add(anchor)

    headings = [(token, tokens[index + 1]) for index, token in enumerate(tokens) if token.type == "heading_open"]
    for heading, text in headings:
        choose(heading, take_trailing(text).id)
    for index, token in enumerate(tokens):
        if "opening" in token.meta:
            choose(token, token.meta["opening"].id)
        elif token.type == "myst_target":
            anchor, after = "-".join(token.content.split()), tokens[index + 1 : index + 3]
            if after and "opening" in after[0].meta and after[0].meta["opening"].id == anchor:
                continue  # the block has that id already
            anchor = TARGET + anchor if anchor in equations else anchor
            is_its_slug = after and after[0].type == "heading_open" and _slug(after[1], spell) == anchor
            choose(after[0] if is_its_slug and "id" not in after[0].attrs else token, anchor)
    for heading, text in headings:
        if "id" not in heading.attrs:
            slug = _slug(text, spell)
            if reserved.fullmatch(slug):
                slug = f"section-{slug}"
            candidates = (f"{slug}-{n}" if n else slug for n in count())
            heading.attrs["id"] = anchor = next(filter(is_free, candidates))
            ids.add(anchor)
    return list(_named(tokens, spell))


def names_of_blocks(document: Document) -> dict[str, str]:
    """What a reference inside a formula prints, by id. Formulas are typeset before the ids are settled."""
    names = {}
    for token, text in pairwise(document.tokens):
        if "box" in token.meta and token.meta["box"].number:
            names[token.meta["opening"].id] = token.meta["box"].numbered_name
        elif token.type == "heading_open" and (found := re.fullmatch(r"([\w ,'-]+?) *\{#([\w:.-]+).*\}", text.content)):
            names[found[2]] = found[1]
    return {label: name for label, name in names.items() if label}


def _slug(text: Token, spell: Callable[[str], str]) -> str:
    words = normalize("NFC", spell(text_of(text.children or [])).lower())
    return re.sub(r"[^\w -]", "", words).strip().replace(" ", "-") or "section"


def _named(tokens: list[Token], spell: Callable[[str], str]) -> Iterator[Named]:
    for index, token in enumerate(tokens):
        if "id" not in token.attrs:
            continue
        while tokens[index].type == "myst_target" and index + 1 < len(tokens):  # it names what follows it
            index += 1
        box, anchor = tokens[index].meta.get("box"), str(token.attrs["id"])
        title = spell(text_of(tokens[index + 1].children or [])) if box or tokens[index].type == "heading_open" else ""
        text = (box.numbered_name or title or box.word) if box else title
        number = box.number if box else tokens[index].meta.get("number", "")
        yield Named(anchor, text or anchor, number, "chosen" in token.meta)


def _reserved(document: Document) -> re.Pattern[str]:
    """The ids that the templates may use on this page."""
    patterns = ["main", "contents", r"fn(ref)?\d+"]
    if document.explorer_fence():
        patterns.append("explorer(-.*)?")
    if any(token.meta.get("has_options") for token in document.tokens):
        patterns.append(r"exercise-\d.*")
    return re.compile("|".join(patterns))


def template_ids(document: Document, parts: Sequence[Part]) -> Iterator[str]:
    """The ids that a link may lead to, though the lesson does not set them."""
    yield from ("", "top", "main")
    if document.explorer_fence():
        yield "explorer"
    for explorer in (part for part in parts if isinstance(part, Explorer)):
        yield from (f"explorer-{n + 1}" for n in range(1, len(explorer.presets)))
    yield from (f"exercise-{n + 1}" for n in range(sum(isinstance(part, Exercise) for part in parts)))
