"""The addresses in a lesson: where each was typed, and what the page has in its place."""

import html
import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote

from markdown_it.common.html_re import open_tag
from markdown_it.common.normalize_url import normalizeLink
from markdown_it.token import Token

from mlesite.markdown.document import Document
from mlesite.values.lesson import Hyperlink, Label

LESSON_SUFFIX = re.compile(r"\.(md|markdown)$", re.IGNORECASE)
OTHER_SUFFIX = re.compile(r"\.(qmd|rmd|ipynb)$", re.IGNORECASE)  # of a lesson, unless the file is only for download

Elsewhere = Mapping[str, Sequence[Label]]  # by name, the labels of the site that a lesson asks for

_ADDRESS = re.compile(r"([^?#]*)([^#]*)#?(.*)", re.DOTALL)
_EXTERNAL = re.compile(r"(?!file:|attachment:)[A-Za-z][A-Za-z0-9+.-]+:|//")  # no reader has those two
_WITHOUT_SUFFIX = re.compile(r"((?:[^?#]*/)?[^?#/.]+/?)([?#].*|)")
_TAG = rf"(?s)<!--.*?-->|(?=<script[\s>])({open_tag})(.*?</script>)|({open_tag})"
_QUOTES = "\"'=,"  # what stands before an address in a tag
_ATTRIBUTE = r"""\s([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""


class Destination(NamedTuple):
    path: str  # from the top of the site; it starts with .. if it leads out
    query: str  # with its question mark
    anchor: str


def page_of(name: str) -> str:
    return normalize("NFC", LESSON_SUFFIX.sub(".html", name))


def page_of_lesson(name: str) -> str:
    return page_of(OTHER_SUFFIX.sub(".md", name))


@lru_cache(maxsize=4096)
def destination(page: str, target: str) -> Destination | None:
    """Where an address on `page` leads. None if that is another site."""
    parts = _ADDRESS.fullmatch(target.strip())
    if not parts or _EXTERNAL.match(parts[0]):
        return None
    path = unquote(parts[1]).replace("\\", "/") or "/" + page
    if posixpath.basename(path) in ("", ".", ".."):
        path += "/index.html"  # from disk, a folder has no front page
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path).lstrip("/"))
    return Destination(page_of(path), parts[2], unquote(parts[3]))


def page_named(page: str, name: str) -> str:
    """The page of the lesson that is called `name` from `page`, with or without its .md."""
    leads = destination(page, quote(LESSON_SUFFIX.sub("", OTHER_SUFFIX.sub("", name.rstrip("/")))) + ".md")
    return leads.path if leads else name


def href(page: str, target: str) -> str:
    """Always relative, so that the site works from disk and under any sub-path."""
    leads = destination(page, target)
    if leads is None:
        return normalizeLink(target)
    path = "" if target[:1] in ("", "?", "#") else posixpath.relpath("/" + leads.path, "/" + posixpath.dirname(page))
    return quote(path) + normalizeLink(leads.query) + ("#" + quote(leads.anchor, ":") if "#" in target else "")


class Addresses:
    """Rewrites the addresses in a document's tokens, and gathers them and the ids of its raw HTML."""

    def __init__(self, document: Document, page: str, elsewhere: Elsewhere) -> None:
        self.document, self.page, self.elsewhere = document, page, elsewhere
        self.wanted: set[str] = set()  # the labels that links may stand for
        self.links: list[Hyperlink] = []
        self.ids: set[str] = set()
        self._searched = self._end = 0
        for token in document.tokens:
            if token.type in ("inline", "html_block"):
                self._searched = max(self._searched, document.offset(token))
                self._end = document.masked.offset(token.map[1] if token.map else 0)
                self._visit(token.children or [token])

    def _visit(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            if "id" in token.attrs:
                self.ids.add(str(token.attrs["id"]))
            if token.type in ("link_open", "image"):
                name = "src" if token.type == "image" else "href"
                token.attrs[name] = self._rewritten(str(token.attrs[name]), "(<")
            elif token.type in ("html_inline", "html_block"):
                token.content = re.sub(_TAG, self._tag, token.content)
            elif token.type == "footnote_ref":
                self._visit(self.document.note_at(token))

    def _tag(self, tag: re.Match[str]) -> str:
        opening = tag[1] or tag[3]
        return re.sub(_ATTRIBUTE, self._attribute, opening) + (tag[2] or "") if opening else tag[0]

    def _attribute(self, found: re.Match[str]) -> str:
        name, value = found[1].lower(), html.unescape(found[2] or found[3] or found[4] or "")
        if name in ("id", "name"):
            self.ids.add(value)
        elif name in ("href", "src", "poster", "data"):
            return f' {name}="{html.escape(self._rewritten(value, _QUOTES))}"'
        elif name == "srcset" and "data:" not in value:
            sources = re.sub(r"(^|,)\s*([^\s,]+)", lambda each: each[1] + self._rewritten(each[2], _QUOTES), value)
            return f' {name}="{html.escape(sources)}"'
        return found[0]

    def _rewritten(self, target: str, openers: str) -> str:
        place = self.document.source.place(self._find(target, openers))
        target = self._in_full(target)
        self.links.append(Hyperlink(place, target))
        return href(self.page, target)

    def _find(self, target: str, openers: str) -> int:
        """Inline tokens have no position, so an address is looked for: further on, or else in a link definition."""
        text = self.document.source.text
        if target in text:
            spelt = re.escape(target)
        else:
            spelt = "".join(c if c.isalnum() else rf"(?:\\?{re.escape(c)}|&#?\w+;)" for c in target[:200])
        if near := re.compile(rf"[{openers}]\s*({spelt})(?![\w#/.-])").search(text, self._searched, self._end):
            self._searched = near.end()
            return near.start(1)
        defined = re.search(rf"\]:\s*<?({spelt})", text)
        return defined.start(1) if defined else self._searched

    def _in_full(self, target: str) -> str:
        """Other tools link to a lesson without its .md, or to a label by its bare name."""
        if (leads := destination(self.page, target)) and OTHER_SUFFIX.search(leads.path):
            self.wanted.add(leads.path)
            lessons = self.elsewhere.get(leads.path)
            return lessons[0].address + re.sub("^[^?#]*", "", target) if lessons else target
        if target.startswith("#") and OTHER_SUFFIX.search(self.document.source.file):  # perhaps of another chapter
            self.wanted.add(target)
            found = self.elsewhere.get(target, ())
            return found[0].address if len(found) == 1 and found[0].page != self.page else target
        if re.fullmatch(r"[\w-]+:[\w:.-]+", target):  # such as sec:one, which could pass for an address with a scheme
            self.wanted.add(target)
            return found[0].address if len(found := self.elsewhere.get(target, ())) == 1 else target
        parts = _WITHOUT_SUFFIX.fullmatch(target)
        if not parts or _EXTERNAL.match(target) or not parts[1].strip("./"):
            return target
        names = [page_named(self.page, unquote(parts[1])), target]
        self.wanted.update(names)
        for name in names:
            if len(found := self.elsewhere.get(name, ())) == 1:
                return found[0].address + parts[2]
        return target
