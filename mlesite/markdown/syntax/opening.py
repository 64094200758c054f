"""The one shape of a block, whichever tool it was written for: block_open, a title, content and block_close.

The first of these holds an Opening, which is what the block's first line says.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from mlesite.markdown.attributes import Attributes

Fold = Literal["usual", "never", "open", "closed"]  # usual: as blocks of its name are
EXAMPLE = "open one with a name, as in ::: note, and close it with ::: alone"
Complain = Callable[[Token, str, str], None]  # with a message and a hint
MAX_NESTING = 100  # as the parser counts, for which a list and its item are two
_LEAVES = ("paragraph", "heading", "t")  # the last is for a table and its parts
_TOO_DEEP = f"this is nested more than the limit allows: {MAX_NESTING // 2 - 1} lists, or {MAX_NESTING - 1} blocks"


class Opening(NamedTuple):
    names: tuple[str, ...]  # the first says what it is, and the rest are classes
    title: str = ""  # Markdown
    id: str = ""
    fold: Fold = "usual"
    numbered: bool = False
    is_directive: bool = False  # a name that we do not know may then ask for anything, and so is refused
    unit: str = ""  # of an exercise's typed answer
    attributes: Attributes = Attributes()  # or a directive's options, with its argument among them


def text_of_line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def push_fence(state: StateBlock, line: int, opening: Opening | None) -> None:
    """A line that opens a block, or with None closes one. Such lines are paired afterwards."""
    token = state.push("block_fence", "", 0)
    token.meta, token.map = {"opening": opening}, [line, line + 1]


def push_fault(state: StateBlock, line: int, message: str, hint: str) -> None:
    token = state.push("fault", "", 0)
    token.content, token.info, token.map = message, hint, [line, line + 1]


@contextmanager
def enclosing(state: StateBlock, line: int, opening: Opening, **meta: object) -> Iterator[None]:
    """A block whose end is already known."""
    token = state.push("enclosure_open", "", 1)
    token.meta, token.map = {"opening": opening, **meta}, [line, line + 1]
    yield
    state.push("enclosure_close", "", -1)


def read_inside(state: StateBlock, first: int, end: int, indent: int) -> None:
    around = state.lineMax, state.blkIndent, state.parentType
    state.lineMax, state.blkIndent, state.parentType = end, indent, "block"
    state.md.block.tokenize(state, first, end)
    state.lineMax, state.blkIndent, state.parentType = around


def opening_tokens(opening: Opening, lines: list[int] | None, kind: str = "block") -> list[Token]:
    """Every block starts with these two: the second is its title."""
    return [
        Token(f"{kind}_open", "", 1, map=lines, meta={"opening": opening}),
        Token("inline", "", 0, map=lines, content=opening.title, children=[]),
    ]


def paired(tokens: list[Token], complain: Complain) -> list[Token]:
    """The result is properly nested even when the source is not."""
    result: list[Token] = []
    opened: list[Token] = []
    for token in [*tokens, Token("end", "", -1)]:
        while token.nesting < 0 and opened and opened[-1].type == "block_fence":
            _never_closed(opened.pop(), complain)
            result.append(Token("block_close", "", -1))
        if token.type == "fault":
            complain(token, token.content, token.info)
        elif token.meta.get("opening"):
            opened.append(token)
            result += opening_tokens(token.meta["opening"], token.map)
        elif token.type == "block_fence" and not (opened and opened[-1].type == "block_fence"):
            complain(token, "this line closes no block", EXAMPLE)
        elif token.type == "block_fence" or (token.nesting < 0 and opened):
            is_block = "opening" in opened.pop().meta
            result.append(Token("block_close", "", -1) if is_block else token)
        else:
            result.append(token)
            if token.nesting > 0:
                opened.append(token)
        # Past its limit the parser drops the rest of the page, and fence lines would overflow Python's stack.
        is_cut = token.nesting > 0 and token.level == MAX_NESTING - 1 and not token.type.startswith(_LEAVES)
        if is_cut or (token.type == "block_fence" and len(opened) >= MAX_NESTING):
            complain(token, _TOO_DEEP, "flatten it, and close each ::: block with ::: alone")
            return []
    return result[:-1]


def _never_closed(fence: Token, complain: Complain) -> None:
    opening = fence.meta["opening"]
    closer = "::: alone, indented as its first line"
    if fence.markup.endswith("-start"):
        closer = f"a {{{opening.names[0]}-end}} directive"
    complain(fence, "this block is never closed", f"end it with {closer}")
