"""Other tools' references, roles and citations in running text."""

import re

from mlesite.markdown.pieces import TARGET, Mention, Piece, Respelling
from mlesite.markdown.yaml_values import Metadata
from mlesite.values.source import ContentError, Source

_LABEL_START = r"(?i:eq|fig|tbl|sec|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|axm|asm)[-:]"
_LABEL = rf"{_LABEL_START}[\w-]*\w(?:[.:]\d\w*)*"
_LIKE_A_KEY = r"(?<![^\s\[;-])@[^\W\d][\w:.-]*"
_NO_LINK = r"(?![(\[:])"
# Each starts with one of the signs that the scanner in spans.py stops at.
MENTION = "|".join(
    [
        r"\\(?P<command>eqref|ref|autoref|[cC]ref)\{(?P<latex>[^{}\n]*)\}",
        rf"\[(?P<listed>-?@{_LABEL}(?:\s*[;,]\s*-?@{_LABEL})*)\]{_NO_LINK}",
        rf"(?<![\w.])@(?P<label>{_LABEL})",
        r"(?<!!)\[\]\(#(?P<wordless>[\w:.-]+)\)",
        r"\{(?P<role>[a-z][\w:+-]*)\}(?P<quotes>`+)(?P<content>[^`]{1,1000}?)(?P=quotes)",
        rf"(?P<citation>\[(?=[^\[\]]{{0,200}}?(?!@{_LABEL}){_LIKE_A_KEY})[^\[\]]{{1,400}}\]{_NO_LINK}|\\cite[pt]?\{{)",
        r"(?P<shortcode>\{\{<\s*[\w-]+[^\n]*?>\}\}|!\[\[[^\]\n]+\]\](?!\())",
    ]
)

_TAGS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd", "del": "del", "u": "u"}
_TAGS |= dict.fromkeys(("abbr", "term", "index", "guilabel"), "span")
_REFERENCE_ROLES = ("eq", "ref", "numref", "prf:ref", "doc")
_WITH_WORDS = r"(?s)(?P<words>.*?\S)\s*<(?P<target>[^<>]+)>"
_CITING = "name a BibTeX file under bibliography:, or name the source in a footnote, as in ^[Fisher 1922]"

# Citations, as Pandoc, MyST and LaTeX write them.
_KEY = rf"@(?!{_LABEL_START})(?:\{{[^{{}}\s]+\}}|\w+(?:[-:.+/]\w+)*)"
_STARTS_WORD = r"(?<![^\s\[(;*_\"“‘—–-])"
_CITED = re.compile(rf"(?P<year_only>(?<![^\s\[;])-)?{_STARTS_WORD}(?P<key>{_KEY})")
_BRACKETED = re.compile(r"(?<![\^!])\[(?:[^\[\]]){1,600}\](?![(\[{])")
_ROLE = re.compile(r"\{cite(?::(?P<form>[a-z]+))?\}`(?P<keys>[^`]+)`")
_COMMAND = re.compile(
    r"\\(?:cite(?P<form>[pt]?)|parencite|autocite|(?P<text>text)cite)\*?(?:\[(?P<one>[^\[\]]*)\])?"
    r"(?:\[(?P<two>[^\[\]]*)\])?\{(?P<keys>[^{}]+)\}"
)
_REST_OF_A_LINK = re.compile(r"[^\[\]]*\]\(")
_LOCATOR = re.compile(r" \[([^\[\]@^]{1,60})\](?![(\[{:])")
_IN_TEXT, _IN_BRACKETS = "{name} ({number})", "{name} {number}"


def read_mention(source: Source, found: re.Match[str], metadata: Metadata) -> list[Piece]:
    """The pieces of a match of MENTION, or none if it is a link after all. What lies between them is prose."""
    start, end = found.span()
    if found["role"]:
        return _role(source, found, metadata)
    if found["citation"]:
        if found[0][0] == "[" and _is_a_link(found):
            return []
        raise ContentError(source.problem(start, "a citation is not read, as there is no bibliography", _CITING))
    if found["shortcode"]:
        hint = "paste the text in, or write ![a description](picture.png) for a picture"
        if re.match(r"\{\{<\s*include", found[0]):
            hint = "put it on a line of its own"
        raise ContentError(source.problem(start, f"{found[0]} is not read", hint))
    if found["listed"]:
        return _listed_labels(found)
    label = _lowered(found["label"]) if found["label"] else found["wordless"] or found["latex"].strip()
    return [Mention(start, end, label, "{number}" if found["command"] == "ref" else "{name}")]


def _is_a_link(bracketed: re.Match[str]) -> bool:
    """Whether the page defines an address for these words."""
    return f"{bracketed[0]}:".lower() in bracketed.string.lower()


def _lowered(label: str) -> str:
    """@Fig-a asks for a capital, which the name has anyway."""
    return label[0].lower() + label[1:]


def _listed_labels(found: re.Match[str]) -> list[Piece]:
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


def read_citation(text: str, start: int, limit: int) -> list[Piece]:
    """The pieces of one that starts at `start`, if any does. Each key becomes a mention of the label @key."""
    if found := _BRACKETED.match(text, start, limit):
        cited = list(_CITED.finditer(text, start, found.end()))
        if not cited or _is_a_link(found):
            return []
        mentions = [_cited(it, "{number}" if it["year_only"] else _IN_BRACKETS) for it in cited]
        return [Respelling(start, start + 1, "("), *mentions, Respelling(found.end() - 1, found.end(), ")")]
    if (found := _CITED.match(text, start, limit)) and not _REST_OF_A_LINK.match(text, start, limit):
        if not (locator := _LOCATOR.match(text, found.end(), limit)):
            return [_cited(found, _IN_TEXT)]
        opening, closing = locator.span(1)
        return [
            _cited(found, "{name} ({number}"),
            Respelling(found.end(), opening, ", "),
            Respelling(closing, closing + 1, ")"),
        ]
    if found := _ROLE.match(text, start, limit) or _COMMAND.match(text, start, limit):
        return _listed_works(found)
    return []


def _cited(found: re.Match[str], wording: str) -> Mention:
    return Mention(*found.span(), "@" + found["key"][1:].strip("{}"), wording)


def _listed_works(found: re.Match[str]) -> list[Piece]:
    parts = found.groupdict()
    before, after = (parts["one"], parts["two"]) if parts.get("two") is not None else ("", parts.get("one"))
    before, after = (
        it.replace("~", "\u00a0") for it in (f"{before} " if before else "", f", {after}" if after else "")
    )
    is_in_text = (parts["form"] or "").lstrip("c").startswith("t") or parts.get("text")
    opening, closing = (before, after) if is_in_text else (f"({before}", f"{after})")
    pieces: list[Piece] = []
    position = found.start()
    for key in re.compile(r"[^\s,;]+").finditer(found.string, *found.span("keys")):
        pieces.append(Respelling(position, key.start(), "; " if pieces else opening))
        pieces.append(Mention(*key.span(), f"@{key[0]}", _IN_TEXT if is_in_text else _IN_BRACKETS))
        position = key.end()
    return [*pieces, Respelling(position, found.end(), closing)] if pieces else []
