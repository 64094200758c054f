"""What other tools hide inside running text: comments, and spans with a condition."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlesite.markdown.attributes import Attributes, read_attributes
from mlesite.markdown.pieces import Piece, Respelling
from mlesite.values.source import ContentError, Source

NOTHING = "<!---->"  # stands for a comment that has its lines to itself, and so parts two lists as the comment did


class _Form(NamedTuple):
    opener: str
    closer: str
    what: str  # as the build reports it; empty if no author expects to see it
    nests: bool = False


_FORMS = (
    _Form(r"<!-- #region[^\n]*remove.cell[^\n]*?-->", r"<!-- #endregion -->", "a cell marked remove-cell"),
    _Form(r"<!(?=--)", r"-->", ""),
    _Form(r"%%(?!%+[ \t]*\n)", r"%%", r"a comment between %% and %% (to print them, write \%\%)"),
    _Form(r"\{%-?\s*comment\s*-?%\}", r"\{%-?\s*endcomment\s*-?%\}", "a {% comment %}", nests=True),
    _Form(r"\{%-?\s*(?:if|unless)\s", r"\{%-?\s*end(?:if|unless)\s*-?%\}", "text under a {% condition %}", nests=True),
    _Form(r"\{%-?\s*#", r"%\}", "a {% # comment %}"),
    _Form(r"\{\{[<%]\s*comment\s*[>%]\}\}", r"\{\{[<%]\s*/comment\s*[>%]\}\}", "a {{< comment >}}"),
    _Form(r"\{\{-? ?/\*", r"\*/ ?-?\}\}", "a {{/* comment */}}"),
    _Form(r"\{::comment\}", r"\{:/(?:comment)?\}", "a {::comment}"),
    _Form(r"\{#\s(?=[^{}]*#\})", r"#\}", "a {# comment #}"),
    _Form(r"\{>>", r"<<\}", "a {>> comment <<}"),
    _Form(r"\\begin\{comment\}", r"\\end\{comment\}", r"a \begin{comment}"),
    _Form(r"`r [^`]*(?:<!--|begin\{comment\})[^`]*`", r"`r [^`]*(?:-->|end\{comment\})[^`]*`", "text that R may hide"),
    _Form(r"\\iffalse\b", r"\\fi\b", r"text under \iffalse", nests=True),
)
COMMENT = "|".join([*(form.opener for form in _FORMS), "%"])

_CODE = r"(?m:^[ \t>]*(?P<fence>```+|~~~+)[^`\n]*\n(?s:.*?)^[ \t>]*(?P=fence))|(?P<ticks>`+)[^`\n]+(?P=ticks)"
_CODE_OR_ESCAPE = r"(?s)\\.|(`+).+?\1"
_MYST = r"(?m)^(?:jupytext:|kernelspec:|\([\w:.-]+\)=$|\+\+\+|:{3,}\{\w+\}|`{3,}\{(?:code-|note|math|figure))"
_PREFIX = re.compile(r"[ \t>]*")


def read_comment(source: Source, start: int, starts_block: bool) -> Respelling | None:
    """None if the sign at `start` is prose after all."""
    text = source.text
    line_start = text.rfind("\n", 0, start) + 1
    starts_line = bool(_PREFIX.fullmatch(text, line_start, start))
    for form in _FORMS:
        if opener := re.compile(form.opener).match(text, start):
            if end := _end(text, opener.end(), form):
                return _blanked(text, start, end, starts_line, form.what)
            if text[start - 1 : start].isdigit() or (not form.what and not starts_line):
                return None
            if not (starts_line and text[start] == "%" and re.search(_MYST, text)):
                hint = f"close it, or write \\{text[start]} to print it"
                raise ContentError(source.problem(start, "nothing closes the hidden text that starts here", hint))
    end = text.index("\n", start)
    above = text[text.rfind("\n", 0, max(0, line_start - 1)) + 1 : line_start].strip(" \t\n>")
    continues_sentence = not (starts_block or above.startswith("%") or above.endswith((".", "!", "?", ":", "$$")))
    is_row = " | " in text[start:end]
    if not starts_line or ((continues_sentence or is_row) and not re.search(_MYST, text)):
        return None
    return Respelling(start, end, NOTHING, r"a line that starts with % (to print it, write \%)")


def _end(text: str, start: int, form: _Form) -> int | None:
    code = f"{_CODE}|" if form.closer == "%%" else ""  # there it is R's remainder, or a notebook's magic
    inner = f"|(?P<opens>{form.opener})" if form.nests else ""
    depth = 1
    for found in re.compile(f"{code}(?P<closes>{form.closer}){inner}").finditer(text, start):
        depth += (found.lastgroup == "opens") - (found.lastgroup == "closes")
        if depth == 0:
            return found.end()
    return None


def _blanked(text: str, start: int, end: int, starts_line: bool, what: str) -> Respelling:
    if starts_line:  # else the spaces after it would indent what follows
        end = re.compile(r"[ \t]*").match(text, end).end()  # type: ignore[union-attr]
    return Respelling(start, end, NOTHING if starts_line and text[end] == "\n" else "", what)


def html_attributes(tag: str, page: str) -> Attributes:
    """Of a tag that may hide text. On a page with a script, only Quarto's count: the script may show the rest."""
    if not (found := re.match(r"(?is)<(?:div|span|p|section|details)\s(.*)>", tag)):
        return Attributes()
    read = read_attributes(found[1])
    classes, pairs = read.value("class").split(), (*read.pairs, *((word, "") for word in read.words))
    if re.search(r"(?i)<script|\son[a-z]+=", page):
        classes = [name for name in classes if name.startswith("content-")]
        pairs = tuple(pair for pair in pairs if pair[0].startswith(("when-", "unless-")))
    return Attributes(tuple(classes), pairs=pairs)


def element_end(source: Source, start: int) -> int:
    name = re.split(r"\W", source.text[start + 1 : start + 20])[0]
    form = _Form(rf"(?i:<{name}[\s>])", rf"(?i:</{name}\s*>)", "", nests=True)
    if not (end := _end(source.text, start + 1, form)):
        raise ContentError(source.problem(start, "nothing closes the hidden text that starts here", f"add </{name}>"))
    return end


def span_start(text: str, block: int, braces: int, pieces: Sequence[Piece]) -> int | None:
    """Where the [span], link, picture or `code` starts that has attributes at `braces`. It is in the `block`."""
    plain = text[block:braces]
    for piece in pieces:
        if (at := piece.start - block) >= 0:
            plain = plain[:at] + " " * (piece.end - piece.start) + plain[piece.end - block :]
    if plain.endswith("`"):
        return next((block + it.start() for it in re.finditer(_CODE_OR_ESCAPE, plain) if it.end() == len(plain)), None)
    plain = re.sub(_CODE_OR_ESCAPE, lambda found: " " * len(found[0]), plain)
    opened, last = [], None
    for found in re.finditer(r"!?\[|\](?:\((?:[^()]|\([^()]*\))*\))?", plain):
        if found[0].endswith("["):
            opened.append(found.start())
        elif opened:
            last = opened.pop(), found.end()
    return block + last[0] if last and last[1] == len(plain) else None
