"""Pandoc's `:::` blocks, the indented callouts of MkDocs, and the quoted ones of GitHub and Obsidian."""

import re

from markdown_it.rules_block import StateBlock

from mlesite.markdown.attributes import read_attributes
from mlesite.markdown.syntax.opening import (
    EXAMPLE,
    Fold,
    Opening,
    enclosing,
    push_fault,
    push_fence,
    read_inside,
    text_of_line,
)

_FENCE = re.compile(r":{3,}\s*(.*?)[\s:]*$")
_BRACES = r"""\{(?P<attributes>(?:"[^"]*"|[^{}"])*)\}"""
_OPENING = re.compile(rf"(?:{_BRACES}|(?P<name>[^\W\d][\w-]*))(?:\s+|$|(?=\[))(?P<title>.*)")
_COLLAPSE: dict[str, Fold] = {"true": "closed", "false": "open"}  # Quarto's
_INDENTED = r"(?P<sign>!!!|\?\?\?\+?)(?![!?]) *(?P<rest>\S.*)|===[+!]? +(?P<tab>\".*\")"
_AS_MKDOCS_HAS_IT = r"""(?P<names>[\w-]+(?: inline(?: end)?)?|[\w -]*(?=["']))(?:(["'])(?P<title>.*)\2)?"""
_QUOTED = re.compile(r"\[!(?P<name>[^\W\d][\w-]*)(?:\|[^\]]*)?\](?![(\[:])(?P<sign>[-+]?)\s*(?P<title>.*)")
_FOLDS: dict[str, Fold] = {"???": "closed", "???+": "open", "-": "closed", "+": "open"}


def colon_rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """One fence line. The lines are paired afterwards, so a fence inside a code block is never taken for one."""
    fence = _FENCE.match(text_of_line(state, line))
    if not fence or state.is_code_block(line):
        return False
    if not silent:
        push_fence(state, line, _named(state, line, fence[1]) if fence[1] else None)
        state.line = line + 1
    return True


def _named(state: StateBlock, line: int, text: str) -> Opening:
    """Even a line that is at fault opens a block, so that the later lines still pair."""
    parts = _OPENING.match(text)
    if not parts:
        push_fault(state, line, "cannot read the name of this ::: block", EXAMPLE)
    opening = _opening(parts.groupdict("") if parts else {})
    if "math" in opening.names:
        push_fault(state, line, "maths in a ::: block cannot be checked", "write it between $$ and $$")
    return opening


def _opening(parts: dict[str, str]) -> Opening:
    title, braced = re.sub(r"^\[([^\[\]]*)\]$", r"\1", parts.get("title", "")), parts.get("attributes", "")
    if trailing := re.search(r"\s*\{((?:[.#]|unit\s*=)[^{}]*)\}$", title):
        title, braced = title[: trailing.start()], f"{braced} {trailing[1]}"
    attributes = read_attributes(braced)
    names = [name.lower() for name in (parts.get("name"), *attributes.words, *attributes.classes) if name]
    while names[:1] == ["exercise"] and (kind := title.partition(" ")[0]) in ("typed", "mistake"):
        names, title = [*names, kind], title.removeprefix(kind).strip()
    may_be_numbered = parts.get("attributes") or names[:1] == ["figure"]
    return Opening(
        names=tuple(names) or ("plain",),
        title=attributes.value("title", "name") or title,
        id=attributes.id,
        fold=_COLLAPSE.get(attributes.value("collapse").lower(), "usual"),
        numbered=bool(attributes.id and may_be_numbered) and "unnumbered" not in names,
        unit=attributes.value("unit").strip(),
        attributes=attributes._replace(pairs=(*attributes.pairs, ("argument", title))),
    )


def indented_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """mdit-py-plugins ends such a callout at two blank lines, and the formulas after them would pass for code."""
    found = re.fullmatch(_INDENTED, text_of_line(state, line))
    if not found or state.is_code_block(line):
        return False
    last = line + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[line]):
        last += 1
    indents = [state.sCount[inner] for inner in range(line + 1, last) if not state.isEmpty(inner)]
    rest = found["rest"] or f"tab {found['tab']}"
    if not indents and not re.fullmatch(_AS_MKDOCS_HAS_IT, rest):  # a line of prose that starts with those signs
        return False
    if not silent:
        with enclosing(state, line, _indented_opening(rest, _FOLDS.get(found["sign"], "never"))):
            read_inside(state, line + 1, last, min(indents, default=0))
        state.line = last
    return True


def _indented_opening(text: str, fold: Fold) -> Opening:
    if found := re.fullmatch(_AS_MKDOCS_HAS_IT, text):
        names, title = found["names"].lower().split() or ["plain"], found["title"]
    else:
        name, _, words = text.partition(" ")
        names, title = [name.lower().rstrip(":")], words or None
    if title == "":  # the author wants none
        return Opening(("plain", *names), fold=fold)
    return Opening(tuple(names), title or names[0].capitalize(), fold=fold)


def quoted_rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """The first line of a quote, if it makes the quote a callout."""
    quote = state.tokens[-1] if state.tokens else None
    if not quote or quote.type != "blockquote_open" or quote.meta:
        return False
    found = _QUOTED.fullmatch(text_of_line(state, line))
    if found and not silent:
        name = found["name"].lower()
        title, fold = found["title"] or name.capitalize(), _FOLDS.get(found["sign"], "never")
        quote.meta = {"opening": Opening((name,), title, fold=fold)}
        state.line = line + 1
    return bool(found)
