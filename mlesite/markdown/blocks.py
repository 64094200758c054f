"""`:::` blocks, in Pandoc's style: a line with a name opens one, and a bare line closes the innermost."""

import re
from collections.abc import Callable

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MAX_NESTING = 100

_FENCE = re.compile(r":{3,}\s*(.*?)[\s:]*$")
_OPENING = re.compile(r"(?:\{(?P<attributes>[^{}]*)\}|(?P<name>[^\W\d][\w-]*))(?:\s+|$|(?=\[))(?P<title>.*)")
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|(\S*))|([.#]?)([\w:-]+)""")
_EXAMPLE = "open one with a name, as in ::: note, and close it with ::: alone"


def fence_rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """One fence line. The lines are paired afterwards, so a fence inside a code block is never taken for one."""
    start = state.bMarks[line] + state.tShift[line]
    fence = _FENCE.match(state.src, start, state.eMarks[line])
    if not fence or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("block_fence", "", 0)
        token.info, token.map = fence[1], [line, line + 1]
        state.line = line + 1
    return True


def pair_fences(tokens: list[Token], complain: Callable[[Token, str, str], None]) -> list[Token]:
    """Turn fence lines into block_open, a title, and block_close, properly nested even when the source is not."""
    result: list[Token] = []
    opened: list[Token] = []
    for token in [*tokens, Token("end", "", -1)]:
        while token.nesting < 0 and opened and opened[-1].type == "block_open":
            complain(
                opened.pop(), "this ::: block is never closed", "end it with ::: alone, indented as its first line"
            )
            result.append(Token("block_close", "", -1))
        if token.type != "block_fence":
            result.append(token)
            if token.nesting > 0:
                opened.append(token)
            elif token.nesting < 0 and opened:
                opened.pop()
        elif len(opened) > MAX_NESTING:
            complain(token, f"blocks are nested more than {MAX_NESTING} deep here", "close each with ::: alone")
            return []
        elif token.info:
            if not _OPENING.match(token.info):
                complain(token, "cannot read the name of this ::: block", _EXAMPLE)
            opening = _opening(token)
            if "math" in opening[0].meta["names"]:
                complain(token, "maths in a ::: block cannot be checked", "write it between $$ and $$")
            opened.append(opening[0])
            result += opening
        elif opened and opened[-1].type == "block_open":
            opened.pop()
            result.append(Token("block_close", "", -1))
        else:
            complain(token, "this ::: closes no block", _EXAMPLE)
    return result[:-1]


def _opening(fence: Token) -> list[Token]:
    match = _OPENING.match(fence.info)
    parts = match.groupdict("") if match else {}
    names, anchor, title = [parts.get("name", "")], "", parts.get("title", "")
    title = re.sub(r"^\[([^\[\]]*)\]$", r"\1", title)  # as in :::tip[A title]
    attributes = parts.get("attributes", "")
    if trailing := re.search(r"\s*\{([.#][^{}]*)\}$", title):
        title, attributes = title[: trailing.start()], f"{attributes} {trailing[1]}"
    for found in _ATTRIBUTE.finditer(attributes):
        if found[1] == "title":
            title = found[2] or found[3] or found[4] or ""
        elif found[5] == "#":
            anchor = found[6]
        elif found[6]:
            names.append(found[6])
    names = [name.lower() for name in names if name] or ["plain"]
    while names[0] == "exercise" and (kind := title.partition(" ")[0]) in ("typed", "mistake"):
        names, title = [*names, kind], title.removeprefix(kind).strip()
    return [
        Token("block_open", "", 1, map=fence.map, meta={"names": names, "anchor": anchor}),
        Token("inline", "", 0, map=fence.map, content=title, children=[]),
    ]
