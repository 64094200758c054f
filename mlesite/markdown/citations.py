"""Citations in running text, as Pandoc, MyST and LaTeX write them. Each key becomes a mention of the label @key."""

import re

from mlesite.markdown.mentions import LABEL_START
from mlesite.markdown.pieces import Mention, Piece, Respelling

_KEY = rf"@(?!{LABEL_START})(?:\{{[^{{}}\s]+\}}|\w+(?:[-:.+/]\w+)*)"
_STARTS_WORD = r"(?<![^\s\[(;*_\"“‘—–-])"
_CITED = re.compile(rf"(?P<year_only>(?<![^\s\[;])-)?{_STARTS_WORD}(?P<key>{_KEY})")
_BRACKETED = re.compile(r"(?<![\^!])\[(?:[^\[\]]){1,600}\](?![(\[{])")
_ROLE = re.compile(r"\{cite(?::(?P<form>[a-z]+))?\}`(?P<keys>[^`]+)`")
_COMMAND = re.compile(
    r"\\(?:cite(?P<form>[pt]?)|parencite|autocite|(?P<text>text)cite)\*?(?:\[(?P<one>[^\[\]]*)\])?"
    r"(?:\[(?P<two>[^\[\]]*)\])?\{(?P<keys>[^{}]+)\}"
)
_REST_OF_A_LINK = re.compile(r"[^\[\]]*\]\(")
_LOCATOR = re.compile(r" \[([^\[\]@^]{1,60})\](?![(\[{:])")
_IN_TEXT, _IN_BRACKETS = "{name} ({number})", "{name} {number}"


def read_citation(text: str, start: int, limit: int) -> list[Piece]:
    """The pieces of one that starts at `start`, if any does. What lies between them is prose."""
    if found := _BRACKETED.match(text, start, limit):
        cited = list(_CITED.finditer(text, start, found.end()))
        if not cited or f"{found[0]}:".lower() in text.lower():  # a link, defined further on
            return []
        mentions = [_mention(it, "{number}" if it["year_only"] else _IN_BRACKETS) for it in cited]
        return [Respelling(start, start + 1, "("), *mentions, Respelling(found.end() - 1, found.end(), ")")]
    if (found := _CITED.match(text, start, limit)) and not _REST_OF_A_LINK.match(text, start, limit):
        if not (locator := _LOCATOR.match(text, found.end(), limit)):
            return [_mention(found, _IN_TEXT)]
        opening, closing = locator.span(1)
        return [
            _mention(found, "{name} ({number}"),
            Respelling(found.end(), opening, ", "),
            Respelling(closing, closing + 1, ")"),
        ]
    if found := _ROLE.match(text, start, limit) or _COMMAND.match(text, start, limit):
        return _listed(found)
    return []


def _mention(found: re.Match[str], wording: str) -> Mention:
    return Mention(*found.span(), "@" + found["key"][1:].strip("{}"), wording)


def _listed(found: re.Match[str]) -> list[Piece]:
    parts = found.groupdict()
    before, after = (parts["one"], parts["two"]) if parts.get("two") is not None else ("", parts.get("one"))
    before, after = (
        it.replace("~", "\u00a0") for it in (f"{before} " if before else "", f", {after}" if after else "")
    )
    is_in_text = (parts["form"] or "").lstrip("c").startswith("t") or parts.get("text")
    opening, closing = (before, after) if is_in_text else (f"({before}", f"{after})")
    pieces: list[Piece] = []
    position = found.start()
    for key in re.compile(r"[^\s,;]+").finditer(found.string, *found.span("keys")):
        pieces.append(Respelling(position, key.start(), "; " if pieces else opening))
        pieces.append(Mention(*key.span(), f"@{key[0]}", _IN_TEXT if is_in_text else _IN_BRACKETS))
        position = key.end()
    return [*pieces, Respelling(position, found.end(), closing)] if pieces else []
