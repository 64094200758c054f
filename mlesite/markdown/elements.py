"""The parser's flat list of tokens, taken as elements."""

from collections.abc import Iterator, Sequence

from markdown_it.token import Token

TABLE_FRAME = '<div class="table-scroll" tabindex="0" role="group" aria-label="Table">'  # in which a wide one scrolls


def siblings(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost element."""
    start = 0
    while element := element_at(tokens, start):
        yield element
        start += len(element)


def element_at(tokens: Sequence[Token], start: int) -> list[Token]:
    """The tokens from `start` up to the one that closes it. Empty if nothing does."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += tokens[index].nesting
        if depth == 0:
            return list(tokens[start : index + 1])
    return []


def first_line(block: Token) -> int:
    """In the masked text."""
    return block.map[0] if block.map else 0


def raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)
