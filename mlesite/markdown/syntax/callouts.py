"""The callouts of MkDocs, which are indented, and those of GitHub and Obsidian, which are quotes."""

import re

from markdown_it.rules_block import StateBlock

from mlesite.markdown.syntax.opening import Fold, Opening, enclosing, read_inside, text_of_line

_INDENTED = r"(?P<sign>!!!|\?\?\?\+?)(?![!?]) *(?P<rest>\S.*)|===[+!]? +(?P<tab>\".*\")"
_AS_MKDOCS_HAS_IT = r"""(?P<names>[\w-]+(?: inline(?: end)?)?|[\w -]*(?=["']))(?:(["'])(?P<title>.*)\2)?"""
_QUOTED = re.compile(r"\[!(?P<name>[^\W\d][\w-]*)(?:\|[^\]]*)?\](?![(\[:])(?P<sign>[-+]?)\s*(?P<title>.*)")
_FOLDS: dict[str, Fold] = {"???": "closed", "???+": "open", "-": "closed", "+": "open"}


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
