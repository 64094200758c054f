"""What is kept of the attributes on pictures, links and spans: ids, classes, sizes and descriptions."""

import re

from markdown_it.token import Token

from mlesite.markdown.attributes import Attributes
from mlesite.markdown.document import Document, notes_in_place
from mlesite.values.problems import Problem

_LENGTH = r"(?P<number>\d*\.?\d+) ?(?:(?P<unit>%|px|r?em|cm|mm|in|pt|)|\\(?:text|line|column)width)"


def apply_attributes(document: Document, problems: list[Problem]) -> None:
    places = [(block.children or [], document.offset(block)) for block in document.tokens if block.children]
    for tokens, offset in [*places, *((note, 0) for note in notes_in_place(document.env))]:
        for token in tokens:
            if "attributes" in token.meta and (fault := _apply(token.meta["attributes"], token)):
                at = max(offset, document.source.text.find(fault, offset))
                problems.append(document.source.problem(at, f'"{fault}" is not a size', "such as 60%, 300px or 8cm"))


def _apply(attributes: Attributes, token: Token) -> str:
    """Returns a size that cannot be read, if there is one."""
    if attributes.id:
        token.attrs["id"] = attributes.id
    if attributes.classes:
        token.attrs["class"] = " ".join(attributes.classes)
    if title := attributes.value("title"):
        token.attrs["title"] = title
    if token.type != "image":
        return ""
    if alt := attributes.value("fig-alt", "alt"):
        token.children = [Token("text", "", 0, content=alt)]
    # With both, a picture that is narrowed to fit the page would be distorted.
    side = "width" if attributes.value("width") not in ("", "auto") else "height"
    if (size := attributes.value(side)) in ("", "auto"):
        return ""
    if not (length := re.fullmatch(_LENGTH, size)):
        return size
    if length["unit"] is None:  # as in 0.6\textwidth
        token.attrs["style"] = f"{side}: {float(length['number']) * 100:g}%"
    else:
        token.attrs["style"] = f"{side}: {length['number']}{length['unit'] or 'px'}"
    return ""
