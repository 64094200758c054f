"""Other tools' inline syntax: attributes on a picture, a link, code or a [span]{.class}, and signs round words.

In bookdown, the text of a paragraph `(ref:name) Some text` also stands wherever `(ref:name)` does.
"""

import re
from collections.abc import Sequence

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from mlesite.markdown.attributes import Attributes, read_attributes
from mlesite.markdown.syntax.opening import Complain

_BRACES = re.compile(r"""\{((?:"[^"]*"|[^{}"]){1,2000})\}""")
_KRAMDOWN = re.compile(r"(?m)^\{:[^{}\n]*\}$")  # the classes of a paragraph, for a theme that we do not have
_WRAPPED = {
    "^": ("sup", re.compile(r"(?<=\S)\^([-+−]?[^\W_]+[-+]?)\^(?![\d{(\[])")),  # but not x^2y^2
    "~": ("sub", re.compile(r"(?<=[^\s~])~([^\W_]+)~(?![\d~])")),
    "=": ("mark", re.compile(r"(?<![\w=)\]])==(?![\s=])([^=\n]*[^\s=])==(?![\w=])")),
}
_NOTE = re.compile(r"\[\^\w+(?:-\w\w+)*\]")  # but not the [^a-z] of a regular expression
TEXT_REFERENCE = r"\(ref:[\w/-]+\)"
_DEFINITION = re.compile(rf"({TEXT_REFERENCE})\s+(?=\S)")
_OUTSIDE_CODE = rf"(?s)(`+).*?\1|\\.|(?P<use>{TEXT_REFERENCE})"


def attributes_rule(state: StateInline, silent: bool) -> bool:
    last = state.tokens[-1] if state.tokens and not state.pending.strip() else None
    if last and state.pending and last.type != "image":  # after a space, they are those of a heading or a caption
        return False
    if not silent and (own_line := _KRAMDOWN.match(state.src, state.pos)) and _attributes_at(state, state.pos):
        state.pos = own_line.end()
        return True
    if silent or not last or last.type not in ("image", "link_close", "code_inline"):
        return False
    if not (found := _attributes_at(state, state.pos)):
        return False
    if last.type == "link_close":
        last = next(token for token in reversed(state.tokens) if token.type == "link_open")
    last.meta["attributes"], state.pos = found
    return True


def span_rule(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "[" or "]{" not in state.src:
        return False
    end, limit = state.md.helpers.parseLinkLabel(state, state.pos), state.posMax
    if end < 0 or not (found := _attributes_at(state, end + 1)):
        return False
    state.push("span_open", "span", 1).meta["attributes"] = found[0]
    state.pos, state.posMax = state.pos + 1, end
    state.md.inline.tokenize(state)
    state.push("span_close", "span", -1)
    state.pos, state.posMax = found[1], limit
    return True


def wrapping_rule(state: StateInline, silent: bool) -> bool:
    """Pandoc's H~2~O and 2^nd^, and Obsidian's ==highlight==."""
    tag, pattern = _WRAPPED.get(state.src[state.pos], ("", None))
    if silent or not pattern or not (found := pattern.match(state.src, state.pos, state.posMax)):
        return False
    limit = state.posMax
    state.push(f"{tag}_open", tag, 1)
    state.pos, state.posMax = found.span(1)
    state.md.inline.tokenize(state)
    state.push(f"{tag}_close", tag, -1)
    state.pos, state.posMax = found.end(), limit
    return True


def undefined_note_rule(state: StateInline, silent: bool) -> bool:
    """It comes last, and only notes the marks that no other rule has taken."""
    if not silent and (found := _NOTE.match(state.src, state.pos)):
        state.env.setdefault("undefined_notes", []).append(found[0])
    return False


def _attributes_at(state: StateInline, start: int) -> tuple[Attributes, int] | None:
    """With the offset after them. Braces that hold a bare word are prose."""
    found = _BRACES.match(state.src, start, state.posMax)
    attributes = read_attributes(found[1] if found else "")
    return (attributes, found.end()) if found and any(attributes) and not attributes.words else None


def defined_by(tokens: Sequence[Token], start: int) -> str:
    """The (ref:name) that the paragraph at `start` defines, if there is one."""
    is_paragraph = tokens[start].type == "paragraph_open" and tokens[start].level == 0
    return found[1] if is_paragraph and (found := _DEFINITION.match(tokens[start + 1].content)) else ""


def with_texts_in_place(tokens: list[Token], complain: Complain) -> list[Token]:
    """The text of `tokens` is not yet parsed."""
    texts: dict[str, str] = {}
    definitions = set()
    for start, token in enumerate(tokens):
        if name := defined_by(tokens, start):
            if name in texts:
                complain(token, f"{name} is defined twice", "rename one of the two")
            texts[name] = tokens[start + 1].content.removeprefix(name).strip()
            definitions |= {start, start + 1, start + 2}
    kept = [token for index, token in enumerate(tokens) if index not in definitions]
    for token in kept:
        if token.type == "inline" and "(ref:" in token.content:
            token.content = re.sub(_OUTSIDE_CODE, lambda found: texts.get(found["use"], found[0]), token.content)
            for name in filter(None, (found["use"] for found in re.finditer(_OUTSIDE_CODE, token.content))):
                hint = f"write a paragraph that starts with {name} and goes on with its text, or write \\{name}"
                complain(token, f"nothing on this page defines {name}", hint)
    return kept
