"""The works that a page cites, from BibTeX files: a label for each, and their list in an author–year style."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from string import ascii_lowercase
from typing import NamedTuple
from unicodedata import normalize

from markdown_it.token import Token

from mlesite.cache.store import remembered
from mlesite.markdown.addresses import Elsewhere, destination
from mlesite.markdown.elements import element_at, raw, text_of
from mlesite.markdown.pieces import Mention
from mlesite.markdown.text import Text
from mlesite.markdown.yaml_values import under
from mlesite.values.lesson import Label
from mlesite.values.problems import Problem, closest
from mlesite.values.source import ContentError, ReadFile, Source, noting

CITED = "@"  # the name under which each page offers the works that it cites, for a list of them all

_TITLE = r"(?i)r[eé]f[eé]ren|bibliogra|litera|works cited|sources"
_Fields = dict[str, str]
_WHOLES = ("book", "phdthesis", "mastersthesis", "thesis", "manual", "proceedings")  # whose own title is in italics


class Work(NamedTuple):
    authors: str  # as a citation names them
    year: str
    head: str  # in the list of references, the HTML before its year
    tail: str  # and that after it


class Bibliography(NamedTuple):
    labels: dict[str, Label]  # by @key
    offered: list[Label]
    wanted: set[str]


def read_bibliography(text: Text, read_file: ReadFile, elsewhere: Elsewhere, problems: list[Problem]) -> Bibliography:
    """Adds the list to the document. A page that has a place for one and cites nothing lists what the site cites."""
    page, document = text.page, text.document
    mentions = {it.label[1:]: it for it in document.pieces[::-1] if isinstance(it, Mention) and it.label[:1] == "@"}
    works = _cited(text, mentions, read_file, problems) if mentions else {}
    years = _years(works)
    labels = {f"@{key}": Label(f"@{key}", page, f"ref-{key}", it.authors, years[key]) for key, it in works.items()}
    offered = [Label(CITED, page, f"ref-{key}", _entry(it, it.year)) for key, it in works.items()]
    entries = {f"ref-{key}": _entry(work, years[key]) for key, work in works.items()}
    place = _place_for_list(document.tokens) if under(text.metadata, "bibliography") else None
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
    text: Text, mentions: Mapping[str, Mention], read_file: ReadFile, problems: list[Problem]
) -> dict[str, Work]:
    """A file that cannot be read matters only if a key is missing, as R may write one while it builds a book."""
    place = text.document.source.place(min(mention.start for mention in mentions.values()))
    sources: list[Source] = []
    unread: list[Problem] = []
    for file in under(text.metadata, "bibliography"):
        with noting(unread):
            if not (leads := destination(text.page, file)) or not file.lower().endswith((".bib", ".bibtex")):
                raise ContentError(Problem(place, f"the bibliography {file} is not read", "save it as a .bib file"))
            sources.append(read_file(leads.path, place))
    found = {key: it for source in sources[::-1] for key, it in _works_in(source, tuple(sorted(mentions))).items()}
    problems += [it for it in found.values() if isinstance(it, Problem)]
    if missing := [mentions[key] for key in mentions.keys() - found.keys()]:
        problems += unread or [_unknown(text.document.source, mention, sources) for mention in missing]
    return {key: it for key, it in found.items() if isinstance(it, Work)}


def _unknown(source: Source, mention: Mention, files: Sequence[Source]) -> Problem:
    key = mention.label[1:]
    near = closest(key, [known for file in files for known in _entries(file)], cutoff=0.8)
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


@remembered
def _works_in(source: Source, keys: tuple[str, ...]) -> dict[str, Work | Problem]:
    """Those of these keys that the file has. A fault in an entry matters only if it is cited."""
    entries = _entries(source)
    found: dict[str, Work | Problem] = {}
    for key in keys:
        if isinstance(entry := entries.get(key), dict):
            parent = entries.get(entry.get("crossref", ""))
            inherited = {"booktitle": parent.get("title", ""), **parent} if isinstance(parent, dict) else {}
            found[key] = _work(inherited | entry)
        elif entry:
            found[key] = entry
    return found


@lru_cache(maxsize=8)
def _entries(source: Source) -> dict[str, _Fields | Problem]:
    import logging

    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its faults are reported here, where they matter
    library = parse_string(source.text)

    def fields(entry: Entry) -> _Fields:
        return {"@": entry.entry_type.lower(), **{it.key.lower(): str(it.value) for it in entry.fields}}

    entries: dict[str, _Fields | Problem] = {entry.key: fields(entry) for entry in library.entries}
    for block in library.failed_blocks:
        place = source.place(0)._replace(line=(block.start_line or 0) + 1)
        if not (key := re.match(r"\s*@\w+\s*[{(]\s*([^\s,]+)", block.raw or "")):
            continue
        entry, first = block.ignore_error_block, entries.get(key[1])
        if isinstance(block, DuplicateFieldKeyBlock) and isinstance(entry, Entry):
            entries.setdefault(key[1], fields(entry))
        elif not isinstance(block, DuplicateBlockKeyBlock):
            entries[key[1]] = Problem(place, "cannot read this entry", "check its braces, quotes and commas")
        elif isinstance(entry, Entry) and isinstance(first, dict) and _title(fields(entry)) != _title(first):
            entries[key[1]] = Problem(place, f'two works have the key "{key[1]}"', "rename one of them")
    return entries


def _title(fields: _Fields) -> str:
    return re.sub(r"\W", "", fields.get("title", "")).lower()


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    typed = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)
    text = LatexNodes2Text().latex_to_text(re.sub(r"\\(La)?TeX\b", r"\1TeX", typed))
    return " ".join(text.split())


def _people(field: str) -> list[tuple[str, str]]:
    """Each one's family name, and the rest."""
    from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

    names = (parse_single_name_into_parts(name, strict=False) for name in split_multiple_persons_names(field))
    return [(_plain(" ".join(it.von + it.last)), _plain(" ".join(it.first + it.jr))) for it in names]


def _work(fields: _Fields) -> Work:
    def text(*names: str) -> str:
        return escape(_plain(next((fields[name] for name in names if fields.get(name)), "")))

    people = _people(fields.get("author") or fields.get("editor", "")) or [(_plain(fields.get("title", "")), "")]
    families = [family for family, _ in people]
    authors = f"{families[0]} et al." if len(people) > 2 or "others" in families else " and ".join(families)
    listed = "; ".join("et al." if it[0] == "others" else ", ".join(filter(None, it)) for it in people)
    year = re.search(r"\d{4}", fields.get("date", ""))
    title, holder = text("title"), text("journal", "journaltitle", "booktitle")
    volume = text("volume") + (f"({text('number')})" if fields.get("number") and holder else "")
    sentences = [
        f"<i>{title}</i>" if title and (fields["@"] in _WHOLES or not holder) else title,
        ", ".join(filter(None, [holder and f"<i>{holder}</i>", volume, text("pages").replace("-", "–")])),
        fields.get("edition") and re.sub(r"(?i)(?: ed(?:\.|ition)?)?$", " edition", text("edition"), count=1),
        text("publisher", "school", "institution", "organization", "howpublished"),
        text("note"),
    ]
    tail = " ".join(it if re.search(r"[.?!](</i>)?$", it) else f"{it}." for it in sentences if it)
    return Work(
        authors, _plain(fields.get("year", "")) or (year[0] if year else "n.d."), escape(listed), tail + _link(fields)
    )


def _link(fields: _Fields) -> str:
    doi = re.sub(r"^(?:https?://(?:dx\.)?doi\.org/|doi:)", "", fields.get("doi", "").strip())
    address = escape(re.sub(r"[\\{}]", "", f"https://doi.org/{doi}" if doi else fields.get("url", "").strip()))
    return f' <a href="{address}">{address}</a>' if re.match("https?://", address) else ""
