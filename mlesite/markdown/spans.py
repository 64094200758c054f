"""Finds the maths in Markdown before the Markdown parser can mistake its signs for emphasis, lists or cells."""

import re
from collections.abc import Iterable
from functools import reduce

from markdown_it.common.html_re import close_tag, open_tag

from mlesite.markdown import delimiters
from mlesite.markdown.attributes import read_attributes
from mlesite.markdown.comments import COMMENT, element_end, html_attributes, read_comment, span_start
from mlesite.markdown.conditions import UNCONDITIONAL, hiding
from mlesite.markdown.marks import PLACEMENT, STRAY, read_display_marking, read_marking, with_unprinted_mark
from mlesite.markdown.mentions import MENTION, read_citation, read_mention
from mlesite.markdown.pieces import MathSpan, Mention, Outline, Piece, Respelling
from mlesite.markdown.prose_latex import respelled
from mlesite.markdown.yaml_values import Metadata, under
from mlesite.values.problems import Problem
from mlesite.values.source import Source, noting

_GROUP = reduce(lambda inner, _: rf"\{{(?:[^{{}}$]|{inner})*\}}", range(6), "(?!)")  # braces, up to six deep
_NAME = rf"(?:\\[A-Za-z]+|{_GROUP})"
MACRO = re.compile(
    rf"\\DeclarePairedDelimiter{_NAME}{{3}}|\\(?:let|(?:re)?newcommand)\\[A-Za-z]+ ?=?\\[A-Za-z]+(?![\w{{])|"
    rf"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?{_NAME}(?:#\d|\[[^\]\n]*\])*{_GROUP}"
)
_NEXT = re.compile(
    r"(?=[\\$@`<{\[\]!h%])(?:"
    rf"(?P<comment>{COMMENT})"
    r"|(?P<opener>\$\$|\$`(?=[^`\n]+`\$)|\{math\}`(?=[^`]+`)|\$|\\\\?[(\[]|\\begin\s*\{[A-Za-z]+\*?\})"
    rf"|(?P<macro>{MACRO.pattern})"
    r"|\\\\?@ref\((?P<at_ref>[\w:./-]+)\)"
    r"|(?P<embedded>!\[[^\[\]\n]*\]\(#[\w:.-]+\))"
    r"|(?P<unprinted>\{\{<\s*pagebreak\s*>\}\}|\{%-?\s*(?:end)?raw\s*-?%\})"
    rf"|(?P<mention>{MENTION})"
    r"""|`r if ?\(knitr:::?is_html_output\(\)\)[\s{]*['"]\s*(?P<for_web>[#\\][^`'"]*?)\s*['"][\s}]*`"""
    r"|(?P<ticks>`+)"
    rf"|(?P<stray>{STRAY})"
    r"|(?P<foreign>\{%.*?%\}|\{\{%.*?%\}\}|\{\{ *(?:site|page)\.[^{}\n]*\}\}|\[\[(?=[^\W\d]{2})[^\[\]\n$]+\]\](?!\())"
    r"|\{(?=(?P<attributes>[^{}\n]*[.=][^{}\n]*)\})"
    r"|(?P<angle><)"
    r"|(?P<tex>\\[A-Za-z]+)|(?<=[\w.])(?P<tie>\\ )(?=\S)"
    r"|[@\[]|\\[^\n]|\]\((?![$\\])(?:<[^<>\n]*>|[^\s()]*)|https?://[^\s<>|)\]]*)"
)
KNITTED = re.compile(r"\.[qr]md$", re.IGNORECASE)  # a file that is written for knitr and Pandoc
_INLINE_R = r"`(?:r|\{r\}) [^`\n]+`"
_ONLY_A_REFERENCE = re.compile(r"\s*\\(eq)?ref\s*\{([^{}]*)\}\s*")
_TAG = re.compile(rf"{open_tag}|{close_tag}|<!--.*?-->|<[A-Za-z][\w+.-]+:[^\s<>]*>", re.DOTALL)
_LITERAL = re.compile(r"<(pre|code|kbd|samp|script|style|textarea)[\s>].*?</\1\s*>", re.DOTALL | re.IGNORECASE)
_READ_ALOUD = re.compile(r"""\s(?:alt|title|aria-label)\s*=\s*("[^"]*"|'[^']*')""", re.IGNORECASE)


def find_pieces(
    source: Source, outline: Outline, start: int, metadata: Metadata | None = None, is_markdown: bool = True
) -> tuple[list[Piece], list[Problem], list[Problem]]:
    """The pieces, the problems, and notes on what will be printed as typed. Without `metadata` no span is hidden."""
    scanner = _Scanner(source, outline, metadata, is_markdown)
    for verbatim in outline.verbatim:
        start = scanner.prose(start, verbatim.start)
        if start <= verbatim.start:  # else it only looked like code: it is part of a display
            if verbatim.math_fence and (span := delimiters.fenced_formula(source, verbatim, scanner.problems)):
                scanner.pieces.append(span)
            if verbatim.keeps_macros:
                scanner.pieces += _macros(source.text, verbatim.start, verbatim.end)
            start = verbatim.end
    scanner.prose(start, len(source.text))
    return scanner.pieces, scanner.problems, scanner.notes


def _macros(text: str, start: int, end: int) -> list[MathSpan]:
    return [MathSpan(*macro.span(), macro[0], macro.start()) for macro in MACRO.finditer(text, start, end)]


class _Scanner:
    def __init__(self, source: Source, outline: Outline, metadata: Metadata | None, is_markdown: bool) -> None:
        self.source, self.text, self.outline = source, source.text, outline
        self.metadata, self.is_markdown = metadata, is_markdown
        self.cites = bool(metadata and under(metadata, "bibliography"))
        self.is_notebook = source.file.lower().endswith(".ipynb") or bool(under(metadata or {}, "kernelspec"))
        self.is_knitted = bool(KNITTED.search(source.file))
        self.without_r = (
            re.sub(_INLINE_R, lambda it: "?".ljust(len(it[0]), "\u200b"), self.text) if self.is_knitted else self.text
        )
        self.notes: list[Problem] = []
        self.pieces: list[Piece] = []
        self.problems: list[Problem] = []

    def prose(self, position: int, end: int) -> int:
        """Scan as far as `end`, or past it to finish a display."""
        while found := _NEXT.search(self.text, position, end):
            start, position = found.span()
            limit = min(end, self.outline.block_end(start))
            if self.cites and found[0][0] in "[@{\\" and (citation := read_citation(self.text, start, limit)):
                position = self._add(citation, start)
            elif self.cites and found["citation"]:  # a footnote or a span, which may hold one
                position = start + 1
            elif found["opener"]:
                position = self._formula(found["opener"], start, limit)
            elif found["macro"]:
                self.pieces.append(MathSpan(start, position, found[0], start))
            elif found["at_ref"]:
                wording = "{name}" if found["at_ref"].startswith("eq:") else "{number}"
                self.pieces.append(Mention(start, position, found["at_ref"], wording))
            elif found["mention"]:
                position = self._mention(found) if position <= limit else start + 1
            elif found["ticks"]:
                closer = re.compile(f"(?<!`){found[0]}(?!`)").search(self.text, position, limit)
                position = self._code(start, closer.end()) if closer else position
            elif found["stray"]:
                self.problems.append(self.source.problem(start, "this mark follows no formula", PLACEMENT))
            elif found["angle"]:
                position = self._markup(start, limit)
            elif self.is_markdown:
                position = self._other_tools(found, limit)
        return position

    def _other_tools(self, found: re.Match[str], limit: int) -> int:
        start, end = found.span()
        if found["comment"]:
            if re.compile(r"<!-- *mlesite *\{").match(self.text, start):
                self.problems.append(self.source.problem(start, "this mark follows no formula", PLACEMENT))
            with noting(self.problems):
                starts_block = "\n" not in self.text[self.outline.block_start(start) : start]
                if comment := read_comment(self.source, start, starts_block):
                    return self._add([comment], start)
        elif found["unprinted"] or found["tie"]:
            return self._add([Respelling(start, end, "\u00a0" if found["tie"] else "")], start)
        elif found["for_web"]:  # bookdown's way to a heading for the references, or to macros
            text = found["for_web"].replace("\\\\", "\\")
            is_macros = not MACRO.sub("", text).strip()
            if is_macros or (text[0] == "#" and "\n" not in text and "$" not in text):
                return self._add(
                    [MathSpan(start, end, text, start) if is_macros else Respelling(start, end, text)], start
                )
            return self._code(start, end)
        elif found["embedded"]:
            return self._add([Respelling(start, end, "", "an embedded cell, ![](#label), which is not read")], start)
        elif found["foreign"]:
            self._note(start, "a wiki link or a template's tag is printed as typed")
            return start + 2
        elif found["attributes"]:
            return self._attributes(start, found.end("attributes") + 1)
        elif found["tex"]:
            is_alone = self.text[start - 1 : start] + self.text[end : end + 1] in ("\n", "\n\n")
            if (pieces := respelled(self.text, start, limit)) is None and (is_alone or self.text.startswith("{", end)):
                self._note(start, f"{found[0]} is not read outside a formula, so it is printed as typed")
            return max(end, self._add(pieces or (), start))
        return end

    def _code(self, start: int, end: int) -> int:
        code = self.text[start:end]
        if re.match(r"`(?:r|\{(?:r|python|julia)\}) ", code):
            self._note(start, "inline code is not run, so it is printed in place of its value")
        if self.is_knitted and "|" in code and self.text[self.text.rfind("\n", 0, start) + 1] == "|":
            self.pieces.append(Respelling(start, end, re.sub(r"(?<!\\)\|", r"\\|", code)))  # for Pandoc it ends no cell
        return end

    def _note(self, offset: int, message: str) -> None:
        self.notes.append(self.source.problem(offset, message))

    def _add(self, pieces: Iterable[Piece], position: int) -> int:
        """Scan the prose between them too."""
        for piece in pieces:
            if (position := self.prose(position, piece.start)) <= piece.start:
                self.pieces.append(piece)
                position = piece.end
        return position

    def _attributes(self, start: int, end: int) -> int:
        attributes = read_attributes(self.text[start + 1 : end - 1])
        if self.metadata is None or not (cause := hiding(attributes, self.metadata)):
            return start + 1
        first = span_start(self.text, self.outline.block_start(start), start, self.pieces)
        if first is None:
            hint = "put it after a [span], or on a ::: block that has a blank line above it and is closed"
            self.problems.append(self.source.problem(start, f"it is unclear what {cause} is to hide", hint))
            return end
        opening, closing = self.source.place(first), self.source.place(end)
        self.pieces = [piece for piece in self.pieces if piece.start < first]
        self.problems[:] = [problem for problem in self.problems if not opening <= problem.place < closing]
        self.notes = [note for note in self.notes if not opening <= note.place < closing]
        self.pieces.append(Respelling(first, end, "", f"a span marked {cause}"))
        return end

    def _omit(self, start: int, end: int, cause: str) -> int:
        what = f"an element marked {cause}"
        for macro in _macros(self.text, start, end) if cause in UNCONDITIONAL else ():
            self.pieces += [Respelling(start, macro.start, "", what), macro]
            start, what = macro.end, ""
        self.pieces.append(Respelling(start, end, "", what))
        return end

    def _mention(self, found: re.Match[str]) -> int:
        with noting(self.problems):
            pieces = read_mention(self.source, found, self.metadata or {})
            return max(self._add(pieces, found.start()), found.end()) if pieces else found.start() + 1
        return found.end() if found["role"] else found.start() + 2  # a citation may hold formulas

    def _formula(self, opener: str, start: int, limit: int) -> int:
        text = self.without_r
        opener = "$" if opener == "$`" and text[start + 1] != "`" else opener
        inside, display = start + len(opener), delimiters.is_display(opener)
        if display:
            limit = delimiters.display_limit(self.text, inside, may_start_blank=self.is_notebook)
        closer = delimiters.closing(text, opener, inside, limit)
        if closer is None and opener == "$" and self.is_notebook:
            closer = delimiters.closing_in_notebook(self.text, inside, limit)
        if closer is None:
            if delimiters.looks_like_maths(self.text, opener, inside, limit):
                self.problems.append(self.source.problem(start, *delimiters.unclosed(opener)))
            return inside
        if opener == "$$":
            marking, end = read_display_marking(self.source, closer[1], self.problems)
        else:
            marking, end = read_marking(self.source, closer[1], display, self.problems)
        offset = start if opener.startswith(r"\begin") else inside
        tex = delimiters.unquoted(self.text, start, text[offset : closer[0]])
        if text[offset : closer[0]] != self.text[offset : closer[0]]:
            self._note(start, "inline code is not run, so a formula has ? in place of its value")
        if any(first <= start < last for first, last in self.outline.strings):
            tex = tex.replace("\\\\", "\\")
        if cited := _ONLY_A_REFERENCE.fullmatch(tex):
            self.pieces.append(Mention(start, end, cited[2].strip(), "{name}" if cited[1] else "{number}"))
        else:
            span = MathSpan(start, end, tex, offset, display, marking)
            self.pieces.append(with_unprinted_mark(self.source, span, self.problems))
        return self.pieces[-1].end

    def _markup(self, start: int, limit: int) -> int:
        tag = _TAG.match(self.text, start, limit)
        if not tag:
            return start + 1
        if re.match(r"""<math[\s>/]|<script[^>]*math/tex""", tag[0], re.IGNORECASE):
            hint = "write it as LaTeX between dollars"
            self.problems.append(self.source.problem(start, "maths written as HTML cannot be checked", hint))
        if self.metadata is not None and (cause := hiding(html_attributes(tag[0], self.text), self.metadata)):
            with noting(self.problems):
                return self._omit(start, element_end(self.source, start), cause)
        is_block = re.match(r"<(pre|script|style|textarea)\b", tag[0], re.IGNORECASE)
        if literal := _LITERAL.match(self.text, start, len(self.text) if is_block else limit):
            return literal.end()
        if not tag[0].startswith("<!--"):
            for words in _READ_ALOUD.finditer(self.text, start, tag.end()):
                self.prose(*words.span(1))
        return tag.end()
