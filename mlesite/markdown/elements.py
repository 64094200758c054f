"""The parser's flat list of tokens, taken as elements."""

from collections.abc import Iterator, Sequence

from markdown_it.token import Token

TABLE_FRAME = '<div class="table-scroll" tabindex="0" role="group" aria-label="Table">'  # in which a wide one scrolls


def siblings(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost element."""
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            yield list(tokens[start : index + 1])
            start = index + 1


def first_line(block: Token) -> int:
    """In the masked text."""
    return block.map[0] if block.map else 0


def raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)
