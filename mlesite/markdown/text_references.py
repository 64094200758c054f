"""bookdown's text references: a paragraph `(ref:name) Some text`, whose text stands wherever `(ref:name)` does."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from mlesite.markdown.syntax.colons import Complain

USE = r"\(ref:[\w/-]+\)"

_DEFINITION = re.compile(rf"({USE})\s+(?=\S)")
_OUTSIDE_CODE = rf"(?s)(`+).*?\1|\\.|(?P<use>{USE})"


def defined_by(tokens: Sequence[Token], start: int) -> str:
    """The (ref:name) that the paragraph at `start` defines, if there is one."""
    is_paragraph = tokens[start].type == "paragraph_open" and tokens[start].level == 0
    return found[1] if is_paragraph and (found := _DEFINITION.match(tokens[start + 1].content)) else ""


def with_texts_in_place(tokens: list[Token], complain: Complain) -> list[Token]:
    """The text of `tokens` is not yet parsed."""
    texts: dict[str, str] = {}
    definitions = set()
    for start, token in enumerate(tokens):
        if name := defined_by(tokens, start):
            if name in texts:
                complain(token, f"{name} is defined twice", "rename one of the two")
            texts[name] = tokens[start + 1].content.removeprefix(name).strip()
            definitions |= {start, start + 1, start + 2}
    kept = [token for index, token in enumerate(tokens) if index not in definitions]
    for token in kept:
        if token.type == "inline" and "(ref:" in token.content:
            token.content = re.sub(_OUTSIDE_CODE, lambda found: texts.get(found["use"], found[0]), token.content)
            for name in filter(None, (found["use"] for found in re.finditer(_OUTSIDE_CODE, token.content))):
                hint = f"write a paragraph that starts with {name} and goes on with its text, or write \\{name}"
                complain(token, f"nothing on this page defines {name}", hint)
    return kept
