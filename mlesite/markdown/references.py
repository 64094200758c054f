"""What each reference prints, and where it leads."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from mlesite.markdown.addresses import href, page_named
from mlesite.markdown.document import Document
from mlesite.markdown.pieces import Mention
from mlesite.markdown.typesetter import anchor_of
from mlesite.values.lesson import Label
from mlesite.values.problems import Problem

_HOW = "label a display with {#eq-…}, a picture with {#fig-…}, a heading with {#sec-…} or a block with {#thm-…}"


class Reference(NamedTuple):
    html: str
    text: str


def names_for(mention: Mention, page: str) -> list[str]:
    """The labels that it may mean, best first. A lesson's own label is its page."""
    if mention.label.startswith("./"):
        return [page_named(page, mention.label[2:])]
    names = [mention.label, anchor_of(mention.label)]
    if mention.prefers:
        names.insert(0, mention.prefers + names[1])
    if mention.wording == "{number}":  # bookdown's \@ref(fig:a) names the cell a, and \@ref(a) any heading
        names += [re.sub(r"^[a-z]+:", "", mention.label), f"#{mention.label}"]
    return list(dict.fromkeys(names))


def reference(mention: Mention, label: Label, page: str) -> Reference:
    is_here = label.page == page and bool(label.anchor)
    address = "#" + quote(label.anchor, ":") if is_here else href(page, label.address)
    opening = f'<a href="{escape(address)}">'
    if not mention.wording:
        return Reference(opening, "")
    text = mention.wording.replace("{number}", label.number or label.text).replace("{name}", label.text)
    if not is_here and label.number and label.page_title:  # each page counts from 1, unless it has a chapter's number
        text += f" in “{label.page_title}”"
    return Reference(f"{opening}{escape(text)}</a>", text)


def unresolved(document: Document, mention: Mention, name: str, here: Sequence[str], found: Sequence[Label]) -> Problem:
    source = document.source
    if found:
        message = f'"{name}" is a label on more than one page: {", ".join(label.page for label in found)}'
        return source.problem(mention.start, message, "rename all but one of them")
    if mention.label.startswith("./"):
        return source.problem(mention.start, f"there is no lesson {mention.label[2:]}", "give its path from this one")
    if any(re.search(rf"(?<![\w@-]){re.escape(name)}(?![\w-])", source.text[slice(*it)]) for it in document.hidden):
        return source.problem(mention.start, f'the label "{name}" is in hidden text', "show that, or hide this too")
    from difflib import get_close_matches

    near = get_close_matches(name, here, n=1)
    hint = f"did you mean {near[0]}?" if near else _HOW
    return source.problem(mention.start, f'nothing has the label "{name}"', hint)
