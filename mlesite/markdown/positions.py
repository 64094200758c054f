"""Where each formula stands: in which sentence, paragraph, section and container."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.markdown.pieces import PLACEHOLDER
from mlesite.markdown.sentences import DISPLAY, INLINE, carries_on, closing_punctuation, sentence_ends

_CONTAINERS = {"tr", "list_item", "blockquote", "block", "footnote_reference"}
_BETWEEN_PASSAGES = ("fence", "code_block", "hr")
_STOP = "."  # the passage for what has no words, so that no formula is carried on across it
_RAW_CONTAINERS = ("tr", "li", "blockquote", "table", "ul", "ol")
_RAW_BREAKS = r"tr|li|blockquote|table|ul|ol|p|td|th|div|h[1-6]"
_UNPRINTED = r"<!--.*?-->|<(?:script|style|pre)[\s>].*?</(?:script|style|pre)\s*>"
_RAW = rf"(?is){_UNPRINTED}|<(?P<closes>/?)(?P<tag>[a-z][a-z0-9]*)[^<>]*>"


class Position(NamedTuple):
    """The numbers grow through the page."""

    passage: int  # a paragraph as Markdown has it, a heading or a table cell
    sentence: tuple[int, ...]  # a footnote written in place counts its own, after that of its mark
    paragraph: int | None  # as a reader has it: with the displays that its sentences run through; or a table row
    within: tuple[int, ...]  # the page, sections and containers around it, outermost first
    lead_ins: tuple[int, ...] = ()  # the sentence that leads in to each container around it, outermost first


WHOLE_PAGE = Position(0, (0,), None, (0,))


class Printed(NamedTuple):
    mathml: str
    display: bool


class Survey(NamedTuple):
    formulas: dict[int, Position]  # by placeholder; one that Markdown drops, or takes for code, is missing
    fences: dict[int, Position]  # by their first line in the masked text
    passages: list[str]  # the words of each, with its placeholders


def survey(document: Document, printed: Mapping[int, Printed]) -> Survey:
    walk = _Walk(document, printed)
    tokens = document.tokens
    for index, token in enumerate(tokens):
        kind = token.type.rpartition("_")[0]
        if token.type in _BETWEEN_PASSAGES or kind == "footnote_reference":
            walk.found.passages.append(_STOP)
        if token.type == "heading_open":
            walk.heading(int(token.tag[1]))
        elif kind in _CONTAINERS and token.nesting > 0:
            walk.enter(kind)
        elif kind in _CONTAINERS:
            walk.leave(kind)
        elif token.type == "fence" and token.map:
            walk.found.fences[token.map[0]] = walk.here()
        elif token.type in ("inline", "html_block"):
            above = [earlier.type for earlier in tokens[max(0, index - 2) : index]]
            walk.follows_paragraph = above == ["paragraph_close", "paragraph_open"]
            walk.read([token])
            walk.end_passage()
    return walk.found


class _Walk:
    def __init__(self, document: Document, printed: Mapping[int, Printed]) -> None:
        self.document, self.printed = document, printed
        self.found = Survey({}, {}, [])
        self.ids = count(1)
        self.sections = [(0, 0)]  # level and id
        self.containers: list[tuple[str, int]] = []  # kind and id
        self.passage = self.sentence = self.paragraph = 0
        self.words = ""  # of the passage so far
        self.notes: list[tuple[int, str]] = []  # the words of each footnote written in it, after the offset of its mark
        self.unfinished = ""  # the passage before, if it left its last sentence open
        self.follows_paragraph = False
        self.last_sentences: dict[int, int] = {}  # of the latest passage at each depth of containers

    def heading(self, level: int) -> None:
        if not self.containers:
            self.sections = [*(section for section in self.sections if section[0] < level), (level, next(self.ids))]

    def enter(self, kind: str) -> None:
        self.containers.append((kind, next(self.ids)))

    def leave(self, kind: str) -> None:
        """Any container that was left open inside it ends too."""
        depths = [depth for depth, (opened, _) in enumerate(self.containers) if opened == kind]
        if depths:
            del self.containers[depths[-1] :]

    def here(self) -> Position:
        within = tuple(id_ for _, id_ in [*self.sections, *self.containers])
        rows = [id_ for kind, id_ in self.containers if kind in ("tr", "<tr>")]
        lead_ins = tuple(sentence for depth, sentence in self.last_sentences.items() if depth < len(self.containers))
        return Position(self.passage, (self.sentence,), rows[-1] if rows else self.paragraph, within, lead_ins)

    def read(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if token.type == "image" and not self.words.strip():
                self.found.passages.append(_STOP)
            if token.children:
                self.read(token.children)
            elif token.type == "text":
                self.words += token.content
            elif token.type == "code_inline":
                self.words += token.content if re.fullmatch(r"[-+−]?[\d.,/]*\d%?", token.content) else "code"
            elif token.type.endswith("break"):
                self.words += " "
            elif token.type in ("html_inline", "html_block"):
                self._raw(token.content)
            elif token.type == "footnote_ref" and (note := self.document.note_at(token)):
                self._aside(note)
            if PLACEHOLDER.search(title := str(token.attrs.get("title", ""))):
                self.words += f" ({title}) "

    def _aside(self, tokens: Sequence[Token]) -> None:
        around, self.words = self.words, ""
        self.read(tokens)
        self.notes.append((len(around), self.words))
        self.words = around

    def _raw(self, markup: str) -> None:
        """Rows, items, quotes and headings bound a given just as well when they are written as HTML."""
        start = 0
        for found in re.finditer(_RAW, markup):
            self.words += html.unescape(markup[start : found.start()])
            start, tag = found.end(), (found["tag"] or "").lower()
            if re.match(r"(?i)<(pre|hr|img)\b", found[0]):
                self.found.passages.append(_STOP)
            if re.fullmatch(_RAW_BREAKS, tag):
                self.end_passage()
                self._raw_break(tag, bool(found["closes"]))
            if tag == "br":
                self.words += " "
            elif tag == "sup" and not found["closes"]:
                self.words += "^"
            self.words += "".join(f" ({it[0]}) " for it in PLACEHOLDER.finditer(found[0]))
        self.words += html.unescape(markup[start:])

    def _raw_break(self, tag: str, closes: bool) -> None:
        if tag in _RAW_CONTAINERS:
            # The end tag of a row or an item may be left out.
            if closes or (tag in ("tr", "li") and self.containers and self.containers[-1][0] == f"<{tag}>"):
                self.leave(f"<{tag}>")
            if not closes:
                self.enter(f"<{tag}>")
        elif tag[1:].isdigit() and not closes:
            self.heading(int(tag[1]))

    def end_passage(self) -> None:
        text = self._as_prose(self.words)
        self.passage += 1
        if not (self.follows_paragraph and _runs_on(self.unfinished, text.strip())):
            self.sentence, self.paragraph = self.sentence + 1, next(self.ids)
        here, ends = self.here(), sentence_ends(text)
        for index, sentence in _sentences(self.words, text, ends):
            self.found.formulas.setdefault(index, here._replace(sentence=(self.sentence + sentence,)))
        for offset, note in self.notes:
            marked = self.sentence + bisect_right(ends, len(self._as_prose(self.words[:offset])) - 1)
            inside, prose = here._replace(within=(*here.within, next(self.ids))), self._as_prose(note)
            for index, sentence in _sentences(note, prose, sentence_ends(prose)):
                self.found.formulas.setdefault(index, inside._replace(sentence=(marked, sentence)))
        self.found.passages.extend([self.words, *(f"{note}\n{_STOP}" for _, note in self.notes)])
        self.sentence += len(ends)
        self.unfinished = text[ends[-1] if ends else 0 :].strip()
        if text.strip():
            depth = len(self.containers)
            self.last_sentences = {at: each for at, each in self.last_sentences.items() if at < depth}
            self.last_sentences[depth] = self.sentence - (not self.unfinished)
        self.words, self.notes, self.follows_paragraph = "", [], False

    def _as_prose(self, words: str) -> str:
        """With one character for each formula, and after it any punctuation that it ends in."""

        def stand_in(found: re.Match[str]) -> str:
            mathml, display = self.printed.get(int(found[1]), ("", False))
            return (DISPLAY if display else INLINE) + closing_punctuation(mathml)

        return PLACEHOLDER.sub(stand_in, words)


def _sentences(words: str, prose: str, ends: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Each placeholder, with the number of sentences that end before it."""
    for index, found in zip(PLACEHOLDER.findall(words), re.finditer(f"[{INLINE}{DISPLAY}]", prose), strict=True):
        yield int(index), bisect_right(ends, found.start())


def _runs_on(unfinished: str, text: str) -> bool:
    """Whether a sentence goes on into the next of Markdown's paragraphs, which only one with a display can."""
    if unfinished.endswith(DISPLAY):
        return carries_on(text)
    if unfinished.rstrip(",; ").endswith(DISPLAY):
        return text.startswith((INLINE, DISPLAY)) or carries_on(text)
    return bool(unfinished) and text.startswith(DISPLAY)
