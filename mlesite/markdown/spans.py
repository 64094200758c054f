"""Finds the maths in Markdown before the Markdown parser can mistake its signs for emphasis, lists or cells."""

import re
from functools import reduce
from typing import NamedTuple

from markdown_it.common.html_re import close_tag, open_tag

from mlesite.markdown import delimiters
from mlesite.markdown.marks import PLACEMENT, STRAY, Marking, read_marking
from mlesite.markdown.outline import Outline, Verbatim
from mlesite.values.problems import Problem
from mlesite.values.source import Source


class Span(NamedTuple):
    """A formula in the source, from its opening delimiter to the end of its mark."""

    start: int
    end: int
    tex: str
    offset: int  # of `tex`
    display: bool = False
    marking: Marking = Marking()


_GROUP = reduce(lambda inner, _: rf"\{{(?:[^{{}}$]|{inner})*\}}", range(6), "(?!)")  # braces, up to six deep
_NEXT = re.compile(
    r"(?=[\\$@`<{\]h])(?:"
    r"(?P<opener>\$\$|\$`(?=[^`\n]+`\$)|\$|\\\\?[(\[]|\\begin\s*\{[A-Za-z]+\*?\})"
    r"|(?P<bare>\\(?:eq)?ref\{[^{}\n]*\}|"
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?(?:\\[A-Za-z]+|{_GROUP})(?:#\d|\[[^\]\n]*\])*{_GROUP})"
    r"|(?<![\w.])@(?P<label>eq-[\w-]*\w)"
    r"|(?P<role>\{math\}(?=`))"
    r"|(?P<ticks>`+)"
    rf"|(?P<stray>{STRAY})"
    r"|(?P<angle><)"
    r"|\\[^\n]|\]\((?![$\\])(?:<[^<>\n]*>|[^\s()]*)|https?://[^\s<>|)\]]*)"
)
_TAG = re.compile(rf"{open_tag}|{close_tag}|<!--.*?-->|<[A-Za-z][\w+.-]+:[^\s<>]*>", re.DOTALL)
_LITERAL = re.compile(r"<(pre|code|kbd|samp|script|style|textarea)[\s>].*?</\1\s*>", re.DOTALL | re.IGNORECASE)
_READ_ALOUD = re.compile(r"""\s(?:alt|title|aria-label)\s*=\s*("[^"]*"|'[^']*')""", re.IGNORECASE)
_CONTAINERS = re.compile(r"(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t]|\[\^[^\]]+\]:))*")


def find_spans(source: Source, outline: Outline, start: int, end: int) -> tuple[list[Span], list[Problem]]:
    scanner = _Scanner(source, outline)
    for verbatim in outline.verbatim:
        start = scanner.prose(start, verbatim.start)
        if start <= verbatim.start:  # else it only looked like code: it is part of a display
            if verbatim.math_fence:
                scanner.fenced(verbatim)
            start = verbatim.end
    scanner.prose(start, end)
    return scanner.spans, scanner.problems


class _Scanner:
    def __init__(self, source: Source, outline: Outline) -> None:
        self.source, self.text, self.outline = source, source.text, outline
        self.spans: list[Span] = []
        self.problems: list[Problem] = []

    def prose(self, position: int, end: int) -> int:
        """Scan as far as `end`, or past it to finish a display."""
        while found := _NEXT.search(self.text, position, end):
            start, position = found.span()
            limit = min(end, self.outline.block_end(start))
            if found["opener"]:
                position = self._formula(found["opener"], start, limit)
            elif found["bare"]:
                self.spans.append(Span(start, position, found[0], start))
            elif found["label"]:
                self.spans.append(Span(start, position, rf"\eqref{{{found['label']}}}", start))
            elif found["ticks"]:
                closer = re.compile(f"(?<!`){found[0]}(?!`)").search(self.text, position, limit)
                position = closer.end() if closer else position
            elif found["role"]:
                hint = "write it between dollars"
                self.problems.append(self.source.problem(start, "maths in a {math} role cannot be checked", hint))
            elif found["stray"]:
                self.problems.append(self.source.problem(start, "this mark follows no formula", PLACEMENT))
            elif found["angle"]:
                position = self._markup(start, limit)
        return position

    def fenced(self, fence: Verbatim) -> None:
        start = self.text.index(fence.math_fence, fence.start)
        block = re.compile(r"[`~]+\s*\{?math\}?(.*)\n((?s:.*)\n)?[ \t>]*[`~]{3,}(?=\s*\Z)").match(
            self.text, start, fence.end
        )
        if not block:  # it is never closed, which is reported as for any fence
            return
        marking, after = read_marking(self.source, block.start(1), True, self.problems)
        if self.text[after : block.end(1)].strip():
            self.problems.append(self.source.problem(after, "only a mark may follow ```math", "such as {.given}"))
        if option := re.match(r"\s*:[\w-]+:", block[2] or ""):
            hint = "write {#eq-name} after ```math for a label"
            self.problems.append(
                self.source.problem(block.start(2), f"the option {option[0].strip()} is not read", hint)
            )
            return
        tex = self._unquoted(start, self.text[block.end(1) : max(block.end(1), block.end(2))])
        self.spans.append(Span(start, block.end(), tex, block.end(1), True, marking))

    def _formula(self, opener: str, start: int, limit: int) -> int:
        inside, display = start + len(opener), delimiters.is_display(opener)
        reach = delimiters.display_limit(self.text, inside)
        closer = delimiters.closing(self.text, opener, inside, reach if display else limit)
        if closer is None:
            if delimiters.looks_like_maths(self.text, opener, inside, reach if display else limit):
                hint = delimiters.INLINE_HINT if opener == "$" else delimiters.DISPLAY_HINT
                self.problems.append(
                    self.source.problem(start, f"nothing closes the formula that {opener} opens", hint)
                )
            return inside
        marking, end = read_marking(self.source, closer[1], display, self.problems)
        offset = start if opener.startswith(r"\begin") else inside
        self.spans.append(
            Span(start, end, self._unquoted(start, self.text[offset : closer[0]]), offset, display, marking)
        )
        return end

    def _unquoted(self, start: int, tex: str) -> str:
        """Blank the `>` that continue a quote, keeping every offset. Any further `>` is a relation."""
        if "\n" not in tex:
            return tex
        containers = _CONTAINERS.match(self.text, self.text.rfind("\n", 0, start) + 1, start)
        depth = containers[0].count(">") if containers else 0
        return re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", lambda prefix: prefix[0].replace(">", " "), tex)

    def _markup(self, start: int, limit: int) -> int:
        tag = _TAG.match(self.text, start, limit)
        if not tag:
            return start + 1
        if re.match(r"""<math[\s>/]|<script[^>]*math/tex""", tag[0], re.IGNORECASE):
            self.problems.append(
                self.source.problem(
                    start, "maths written as HTML cannot be checked", "write it as LaTeX between dollars"
                )
            )
        is_block = re.match(r"<(pre|script|style|textarea)\b", tag[0], re.IGNORECASE)
        if literal := _LITERAL.match(self.text, start, len(self.text) if is_block else limit):
            return literal.end()
        if not tag[0].startswith("<!--"):
            for words in _READ_ALOUD.finditer(self.text, start, tag.end()):
                self.prose(*words.span(1))
        return tag.end()
