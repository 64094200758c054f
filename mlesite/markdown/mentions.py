"""Other tools' references, roles and citations in running text."""

import re
from typing import NamedTuple

from mlesite.markdown.metadata import Metadata
from mlesite.markdown.pieces import TARGET, Mention, Piece, Respelling
from mlesite.values.source import ContentError, Source

LABEL_START = r"(?i:eq|fig|tbl|sec|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|axm|asm)[-:]"
_LABEL = rf"{LABEL_START}[\w-]*\w(?:[.:]\d\w*)*"
_KEY = r"(?<![^\s\[;-])@[^\W\d][\w:.-]*"
_NO_LINK = r"(?![(\[:])"
# Each starts with one of the signs that the scanner in spans.py stops at.
MENTION = "|".join(
    [
        r"\\(?P<command>eqref|ref|autoref|[cC]ref)\{(?P<latex>[^{}\n]*)\}",
        rf"\[(?P<listed>-?@{_LABEL}(?:\s*[;,]\s*-?@{_LABEL})*)\]{_NO_LINK}",
        rf"(?<![\w.])@(?P<label>{_LABEL})",
        r"(?<!!)\[\]\(#(?P<wordless>[\w:.-]+)\)",
        r"\{(?P<role>[a-z][\w:+-]*)\}(?P<quotes>`+)(?P<content>[^`]{1,1000}?)(?P=quotes)",
        rf"(?P<citation>\[(?=[^\[\]]{{0,200}}?(?!@{_LABEL}){_KEY})[^\[\]]{{1,400}}\]{_NO_LINK}|\\cite[pt]?\{{)",
        r"(?P<shortcode>\{\{<\s*[\w-]+[^\n]*?>\}\}|!\[\[[^\]\n]+\]\](?!\())",
    ]
)

_TAGS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd", "del": "del", "u": "u"}
_TAGS |= dict.fromkeys(("abbr", "term", "index", "guilabel"), "span")
_REFERENCE_ROLES = ("eq", "ref", "numref", "prf:ref", "doc")
_WITH_WORDS = r"(?s)(?P<words>.*?\S)\s*<(?P<target>[^<>]+)>"
_CITING = "name a BibTeX file under bibliography:, or name the source in a footnote, as in ^[Fisher 1922]"


class Found(NamedTuple):
    """Whatever lies between its pieces is prose."""

    pieces: list[Piece]
    resume: int


def read_mention(source: Source, found: re.Match[str], metadata: Metadata) -> Found:
    start, end = found.span()
    if found["role"]:
        return Found(_role(source, found, metadata), end)
    if found["citation"]:
        if found[0][0] == "[" and f"{found[0]}:".lower() in source.text.lower():  # a link, defined further on
            return Found([], start + 1)
        raise ContentError(source.problem(start, "a citation is not read, as there is no bibliography", _CITING))
    if found["shortcode"]:
        hint = "paste the text in, or write ![a description](picture.png) for a picture"
        if re.match(r"\{\{<\s*include", found[0]):
            hint = "put it on a line of its own"
        raise ContentError(source.problem(start, f"{found[0]} is not read", hint))
    if found["listed"]:
        return Found(_listed(found), end)
    label = _lowered(found["label"]) if found["label"] else found["wordless"] or found["latex"].strip()
    return Found([Mention(start, end, label, "{number}" if found["command"] == "ref" else "{name}")], end)


def _lowered(label: str) -> str:
    """@Fig-a asks for a capital, which the name has anyway."""
    return label[0].lower() + label[1:]


def _listed(found: re.Match[str]) -> list[Piece]:
    """[@fig-a; @fig-b] prints no brackets, and [-@fig-a] only the number."""
    mentions: list[Piece] = [
        Mention(*each.span(), _lowered(each[2]), "{number}" if each[1] else "{name}")
        for each in re.compile(rf"(-?)@({_LABEL})").finditer(found.string, *found.span())
    ]
    start, end = found.span()
    return [Respelling(start, start + 1, ""), *mentions, Respelling(end - 1, end, "")]


def _role(source: Source, found: re.Match[str], metadata: Metadata) -> list[Piece]:
    (start, end), role, inside = found.span(), found["role"], found.start("content")
    worded = re.fullmatch(_WITH_WORDS, found["content"])
    words, target = worded.groups() if worded else (found["content"], found["content"].strip())
    after_words = inside + len(words)
    if role in _TAGS:
        return [Respelling(start, inside, f"<{_TAGS[role]}>"), Respelling(after_words, end, f"</{_TAGS[role]}>")]
    project, _, page = target.partition(":")
    if role == "doc" and (site := metadata.get(f"intersphinx.{project.lower()}")):
        role, target = "download", f"{site.rstrip('/')}/{page}.html"
    if role == "download":
        return [Respelling(start, inside, "["), Respelling(after_words, end, f"](<{target}>)")]
    if role in ("code", "literal", "file"):
        return [
            Respelling(start, found.start("quotes"), ""),
            Respelling(found.start("quotes"), end, found[0][len(role) + 2 :]),
        ]
    if role not in _REFERENCE_ROLES:
        is_citation = role.startswith(("cite", "footcite"))
        hint = _CITING if is_citation else "write it as plain Markdown, or put a space before the `"
        raise ContentError(source.problem(start, f"the role {{{role}}} is not read", hint))
    label = f"./{target}" if role == "doc" else target
    prefers = TARGET if role in ("ref", "numref") else ""
    if not worded:
        return [Mention(start, end, label, prefers=prefers)]
    if re.search(r"%s|\{number\}", words) and "$" not in words:
        return [Mention(start, end, label, words.replace("%s", "{number}"), prefers)]
    return [Mention(start, inside, label, "", prefers), Respelling(after_words, end, "</a>")]
