"""The ids on a page."""

import re
from collections.abc import Callable
from itertools import count
from unicodedata import normalize

from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.markdown.words import text_of
from mlesite.values.problems import Problem

_OWN_ID = re.compile(r"""\s*\{:?(\s*(?:[#.][\w:.-]+|-)(?:\s+(?:[#.][\w:.-]+|-|[\w-]+=(?:"[^"]*"|\S+)))*)\s*\}$""")


def name_headings(document: Document, taken: set[str], spell: Callable[[str], str]) -> tuple[set[str], list[Problem]]:
    """Give each heading an id, as GitHub would unless the author chose one. Returns all ids but those `taken`."""
    tokens, problems, ids = document.tokens, [], set()
    reserved = _reserved(tokens)

    def is_free(anchor: str) -> bool:
        return anchor not in taken and anchor not in ids and not reserved.fullmatch(anchor)

    headings = [(token, tokens[index + 1]) for index, token in enumerate(tokens) if token.type == "heading_open"]
    chosen = [(heading, _take_own_id(text)) for heading, text in headings]
    for token, anchor in chosen + [(token, token.meta["anchor"]) for token in tokens if token.type == "block_open"]:
        if anchor and not is_free(anchor):
            message = f'the id "{anchor}" is already in use on this page'
            problems.append(document.source.problem(document.offset(token), message, "choose another"))
        elif anchor:
            token.attrs["id"] = anchor
            ids.add(anchor)
    for heading, text in headings:
        if "id" not in heading.attrs:
            words = normalize("NFC", spell(text_of(text.children or [])).lower())
            slug = re.sub(r"[^\w -]", "", words).strip().replace(" ", "-") or "section"
            slug = f"section-{slug}" if reserved.fullmatch(slug) else slug
            heading.attrs["id"] = anchor = next(filter(is_free, (f"{slug}-{n}" if n else slug for n in count())))
            ids.add(anchor)
    return ids, problems


def _reserved(tokens: list[Token]) -> re.Pattern[str]:
    """The ids that the templates use on this page."""
    patterns = ["main", "contents", r"fn(ref)?\d+"]
    if any(token.type == "fence" and token.info.strip() == "explorer" for token in tokens):
        patterns.append("explorer(-.*)?")
    if any(token.type == "block_open" and "exercise" in token.meta["names"] for token in tokens):
        patterns.append(r"exercise-\d.*")
    return re.compile("|".join(patterns))


def _take_own_id(text: Token) -> str:
    """Remove Pandoc's {#id .class} from the end of a heading."""
    last = text.children[-1] if text.children else text
    found = _OWN_ID.search(last.content) if last.type == "text" else None
    if not found:
        return ""
    last.content = last.content[: found.start()]
    return next((word[1:] for word in found[1].split() if word[0] == "#"), "")
