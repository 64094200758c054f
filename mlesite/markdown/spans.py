"""Finds the maths in Markdown before the Markdown parser can mistake its signs for emphasis, lists or cells."""

import re
from functools import reduce

from markdown_it.common.html_re import close_tag, open_tag

from mlesite.markdown import delimiters
from mlesite.markdown.marks import PLACEMENT, STRAY, read_display_marking, read_marking
from mlesite.markdown.math_fences import fenced_formula, unquoted
from mlesite.markdown.mentions import MENTION, read_mention
from mlesite.markdown.outline import Outline
from mlesite.markdown.pieces import Mention, Piece, Span
from mlesite.values.problems import Problem
from mlesite.values.source import Source, noting

_GROUP = reduce(lambda inner, _: rf"\{{(?:[^{{}}$]|{inner})*\}}", range(6), "(?!)")  # braces, up to six deep
_NAME = rf"(?:\\[A-Za-z]+|{_GROUP})"
_NEXT = re.compile(
    r"(?=[\\$@`<{\[\]!h])(?:"
    r"(?P<opener>\$\$|\$`(?=[^`\n]+`\$)|\{math\}`(?=[^`]+`)|\$|\\\\?[(\[]|\\begin\s*\{[A-Za-z]+\*?\})"
    rf"|(?P<macro>\\DeclarePairedDelimiter{_NAME}{{3}}|"
    rf"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?{_NAME}(?:#\d|\[[^\]\n]*\])*{_GROUP})"
    rf"|(?P<mention>{MENTION})"
    r"|(?P<ticks>`+)"
    rf"|(?P<stray>{STRAY})"
    r"|(?P<angle><)"
    r"|\\[^\n]|\]\((?![$\\])(?:<[^<>\n]*>|[^\s()]*)|https?://[^\s<>|)\]]*)"
)
_ONLY_A_REFERENCE = re.compile(r"\s*\\(eq)?ref\s*\{([^{}]*)\}\s*")
_TAG = re.compile(rf"{open_tag}|{close_tag}|<!--.*?-->|<[A-Za-z][\w+.-]+:[^\s<>]*>", re.DOTALL)
_LITERAL = re.compile(r"<(pre|code|kbd|samp|script|style|textarea)[\s>].*?</\1\s*>", re.DOTALL | re.IGNORECASE)
_READ_ALOUD = re.compile(r"""\s(?:alt|title|aria-label)\s*=\s*("[^"]*"|'[^']*')""", re.IGNORECASE)


def find_pieces(source: Source, outline: Outline, start: int) -> tuple[list[Piece], list[Problem]]:
    scanner = _Scanner(source, outline)
    for verbatim in outline.verbatim:
        start = scanner.prose(start, verbatim.start)
        if start <= verbatim.start:  # else it only looked like code: it is part of a display
            if verbatim.math_fence and (span := fenced_formula(source, verbatim, scanner.problems)):
                scanner.pieces.append(span)
            start = verbatim.end
    scanner.prose(start, len(source.text))
    return scanner.pieces, scanner.problems


class _Scanner:
    def __init__(self, source: Source, outline: Outline) -> None:
        self.source, self.text, self.outline = source, source.text, outline
        self.pieces: list[Piece] = []
        self.problems: list[Problem] = []

    def prose(self, position: int, end: int) -> int:
        """Scan as far as `end`, or past it to finish a display."""
        while found := _NEXT.search(self.text, position, end):
            start, position = found.span()
            limit = min(end, self.outline.block_end(start))
            if found["opener"]:
                position = self._formula(found["opener"], start, limit)
            elif found["macro"]:
                self.pieces.append(Span(start, position, found[0], start))
            elif found["mention"]:
                position = self._mention(found) if position <= limit else start + 1
            elif found["ticks"]:
                closer = re.compile(f"(?<!`){found[0]}(?!`)").search(self.text, position, limit)
                position = closer.end() if closer else position
            elif found["stray"]:
                self.problems.append(self.source.problem(start, "this mark follows no formula", PLACEMENT))
            elif found["angle"]:
                position = self._markup(start, limit)
        return position

    def _mention(self, found: re.Match[str]) -> int:
        with noting(self.problems):
            pieces, resume = read_mention(self.source, found)
            position = found.start()
            for piece in pieces:
                if (position := self.prose(position, piece.start)) <= piece.start:
                    self.pieces.append(piece)
                    position = piece.end
            return max(position, resume)
        return found.end() if found["role"] else found.start() + 2  # a citation may hold formulas

    def _formula(self, opener: str, start: int, limit: int) -> int:
        inside, display = start + len(opener), delimiters.is_display(opener)
        if display:
            limit = delimiters.display_limit(self.text, inside)
        closer = delimiters.closing(self.text, opener, inside, limit)
        if closer is None:
            if delimiters.looks_like_maths(self.text, opener, inside, limit):
                self.problems.append(self.source.problem(start, *delimiters.unclosed(opener)))
            return inside
        if opener == "$$":
            marking, end = read_display_marking(self.source, closer[1], self.problems)
        else:
            marking, end = read_marking(self.source, closer[1], display, self.problems)
        offset = start if opener.startswith(r"\begin") else inside
        tex = unquoted(self.text, start, self.text[offset : closer[0]])
        if cited := _ONLY_A_REFERENCE.fullmatch(tex):
            self.pieces.append(Mention(start, end, cited[2].strip(), "{name}" if cited[1] else "{number}"))
        else:
            self.pieces.append(Span(start, end, tex, offset, display, marking))
        return end

    def _markup(self, start: int, limit: int) -> int:
        tag = _TAG.match(self.text, start, limit)
        if not tag:
            return start + 1
        if re.match(r"""<math[\s>/]|<script[^>]*math/tex""", tag[0], re.IGNORECASE):
            hint = "write it as LaTeX between dollars"
            self.problems.append(self.source.problem(start, "maths written as HTML cannot be checked", hint))
        is_block = re.match(r"<(pre|script|style|textarea)\b", tag[0], re.IGNORECASE)
        if literal := _LITERAL.match(self.text, start, len(self.text) if is_block else limit):
            return literal.end()
        if not tag[0].startswith("<!--"):
            for words in _READ_ALOUD.finditer(self.text, start, tag.end()):
                self.prose(*words.span(1))
        return tag.end()
