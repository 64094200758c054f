"""A LaTeX file as Markdown with the same formulas at the same places. It is for an audit, and would not print well."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from mlesite.values.source import Source

_OF_MATHS = re.compile("equation|align|gather|multline|array|math|matrix|cases|split")  # in an environment's name
_UNREAD = ("verbatim", "Verbatim", "lstlisting", "minted", "comment", "tikzpicture")
_LEVELS = ("chapter", "section", "subsection", "subsubsection")
_NOTHING = "\u200b"  # unlike a space, it neither indents a line nor leaves it blank


@lru_cache(maxsize=16)  # chapters share their preamble
def as_markdown(file: Source) -> Source:
    characters = list(file.text.replace("`", "'"))
    for start, end, heading in _unprinted(file.text):
        blank = re.sub(r"[^\n]", " " if heading else _NOTHING, file.text[start:end])
        characters[start:end] = heading + blank[len(heading) :]
    text = re.sub(r"(?m)^([ \t]+)(#+) ", r"\2 \1", "".join(characters))
    return file._replace(text=re.sub(r"(?m)^[ \t](?=[ \t]*\S)", _NOTHING, text))


def _unprinted(text: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch that is neither prose nor a formula, with the Markdown for it if it opens a heading.

    It goes by tokens, since the parser of whole environments loses its way in a macro that only opens one.
    """
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerParseError

    def past(closer: str, start: int) -> int:
        return found + len(closer) if (found := text.find(closer, start)) >= 0 else len(text)

    walker, end = LatexWalker(text), 0
    with suppress(LatexWalkerEndOfStream):
        while True:
            try:
                token = walker.get_token(end)
            except LatexWalkerParseError:  # a \begin with no name
                end += 1
                continue
            start, end = token.pos, token.pos + token.len - len(getattr(token, "post_space", ""))
            match token.tok, token.arg:
                case "begin_environment", name if name.rstrip("*") in _UNREAD:
                    yield start, (end := past(rf"\end{{{name}}}", end)), ""
                case "end_environment", "document":
                    yield start, (end := len(text)), ""
                case "begin_environment" | "end_environment", name if not _OF_MATHS.search(name):
                    yield start, end, ""
                case "macro", "verb":
                    end += text.startswith("*", end)
                    yield start, (end := past(text[end : end + 1], end + 1)), ""
                case "macro", name if name in _LEVELS:
                    yield start, end, "#" * (_LEVELS.index(name) + 1)
                case "comment", _:
                    yield start, end, ""
