"""The works that a page cites: a label for each, and their list."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from string import ascii_lowercase
from typing import NamedTuple
from unicodedata import normalize

from markdown_it.token import Token

from mlesite.markdown.addresses import Elsewhere, destination
from mlesite.markdown.bibtex import Work, keys_in, works_in
from mlesite.markdown.document import Document
from mlesite.markdown.elements import element_at, raw
from mlesite.markdown.metadata import Metadata, under
from mlesite.markdown.pieces import Mention
from mlesite.markdown.words import text_of
from mlesite.values.lesson import Label
from mlesite.values.problems import Problem, closest
from mlesite.values.source import ContentError, ReadFile, Source, noting

CITED = "@"  # the name under which each page offers the works that it cites, for a list of them all

_TITLE = r"(?i)r[eé]f[eé]ren|bibliogra|litera|works cited|sources"


class Bibliography(NamedTuple):
    labels: dict[str, Label]  # by @key
    offered: list[Label]
    wanted: set[str]


def read_bibliography(
    document: Document,
    metadata: Metadata,
    page: str,
    read_file: ReadFile,
    elsewhere: Elsewhere,
    problems: list[Problem],
) -> Bibliography:
    """Adds the list to the document. A page that has a place for one and cites nothing lists what the site cites."""
    mentions = {it.label[1:]: it for it in document.pieces[::-1] if isinstance(it, Mention) and it.label[:1] == "@"}
    works = _cited(document, mentions, under(metadata, "bibliography"), page, read_file, problems) if mentions else {}
    years = _years(works)
    labels = {f"@{key}": Label(f"@{key}", page, f"ref-{key}", it.authors, years[key]) for key, it in works.items()}
    offered = [Label(CITED, page, f"ref-{key}", _entry(it, it.year)) for key, it in works.items()]
    entries = {f"ref-{key}": _entry(work, years[key]) for key, work in works.items()}
    place = _place_for_list(document.tokens) if under(metadata, "bibliography") else None
    if place is None:
        if entries:
            document.tokens.append(raw(f"<h2>References</h2>\n{_listed(entries)}"))
        return Bibliography(labels, offered, set())
    document.tokens.insert(place, raw(_listed(entries or {it.anchor: it.text for it in elsewhere.get(CITED, ())})))
    return Bibliography(labels, offered, set() if mentions else {CITED})


def _place_for_list(tokens: Sequence[Token]) -> int | None:
    """In `::: {#refs}` or {bibliography}, or under a heading that ends the page."""
    for index, token in enumerate(tokens):
        if (opening := token.meta.get("opening")) and (opening.id == "refs" or opening.names[0] == "bibliography"):
            return index + len(element_at(tokens, index)) - 1
    is_titled = tokens and tokens[-1].type == "heading_close" and re.match(_TITLE, text_of(tokens[-2].children or ()))
    return len(tokens) if is_titled else None


def _cited(
    document: Document,
    mentions: Mapping[str, Mention],
    files: Sequence[str],
    page: str,
    read_file: ReadFile,
    problems: list[Problem],
) -> dict[str, Work]:
    """A file that cannot be read matters only if a key is missing, as R may write one while it builds a book."""
    place = document.source.place(min(mention.start for mention in mentions.values()))
    sources: list[Source] = []
    unread: list[Problem] = []
    for file in files:
        with noting(unread):
            if not (leads := destination(page, file)) or not file.lower().endswith((".bib", ".bibtex")):
                raise ContentError(Problem(place, f"the bibliography {file} is not read", "save it as a .bib file"))
            sources.append(read_file(leads.path, place))
    found = {key: it for source in sources[::-1] for key, it in works_in(source, tuple(sorted(mentions))).items()}
    problems += [it for it in found.values() if isinstance(it, Problem)]
    if missing := [mentions[key] for key in mentions.keys() - found.keys()]:
        problems += unread or [_unknown(document.source, mention, sources) for mention in missing]
    return {key: it for key, it in found.items() if isinstance(it, Work)}


def _unknown(source: Source, mention: Mention, files: Sequence[Source]) -> Problem:
    key = mention.label[1:]
    near = closest(key, [known for file in files for known in keys_in(file)], cutoff=0.8)
    hint = f"did you mean {near}?" if near else "add the work there, or write \\@ for a plain @"
    return source.problem(mention.start, f'"{key}" is not a key in {" or ".join(it.file for it in files)}', hint)


def _years(works: Mapping[str, Work]) -> dict[str, str]:
    """With a letter where two works would be cited alike."""
    alike, seen = Counter(work[:2] for work in works.values()), Counter[tuple[str, str]]()
    years = {}
    for key, work in sorted(works.items(), key=lambda item: item[1]):
        years[key] = work.year + ascii_lowercase[seen[work[:2]] % 26] * (alike[work[:2]] > 1)
        seen[work[:2]] += 1
    return years


def _entry(work: Work, year: str) -> str:
    return f"{work.head} ({escape(year)}). {work.tail}"


def _listed(entries: Mapping[str, str]) -> str:
    """`entries` are by anchor."""
    ordered = sorted(entries.items(), key=lambda item: normalize("NFKD", item[1]).casefold())
    items = "".join(f'<li id="{escape(anchor)}">{entry}</li>\n' for anchor, entry in ordered)
    return f'<ul class="references">\n{items}</ul>\n' if items else ""
