"""A page's labels, and the references that it makes to its own and to others'."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from mlesite.markdown.addresses import OTHER_SUFFIX, Elsewhere, href, page_named
from mlesite.markdown.anchors import name_parts
from mlesite.markdown.bibliography import Bibliography
from mlesite.markdown.document import Document
from mlesite.markdown.formulas import Formulas
from mlesite.markdown.pieces import Mention
from mlesite.markdown.typesetter import anchor_of
from mlesite.markdown.words import Reference, spell_out
from mlesite.values.lesson import Label
from mlesite.values.problems import Problem, closest

_HOW = "label a display with {#eq-…}, a picture with {#fig-…}, a heading with {#sec-…} or a block with {#thm-…}"


class Labels(NamedTuple):
    ids: set[str]
    offered: list[Label]  # to other pages
    wanted: set[str]  # from other pages
    references: dict[int, Reference]  # by placeholder


def read_labels(
    document: Document,
    formulas: Formulas,
    page: str,
    raw_ids: set[str],
    cited: Bibliography,
    elsewhere: Elsewhere | None,
    problems: list[Problem],
) -> Labels:
    mentions = {index: piece for index, piece in enumerate(formulas.pieces) if isinstance(piece, Mention)}
    here = {
        name: Label(name, page, anchor_of(name), number, number.strip("()"))
        for name, number in formulas.numbers.items()
    }
    offered = [*here.values(), *cited.offered]
    here |= cited.labels
    ids = raw_ids | {label.anchor for label in here.values()}
    # A heading may cite an equation, and is itself cited by its words.
    printed = formulas.printed | {
        index: _reference(mention, here[mention.label], page)
        for index, mention in mentions.items()
        if mention.label in here
    }
    for named in name_parts(document, ids, formulas.numbers.keys(), lambda text: spell_out(text, printed), problems):
        here.setdefault(named.id, Label(named.id, page, named.id, named.text, named.number))
        ids.add(named.id)
        if named.chosen:
            offered.append(here[named.id])
        if OTHER_SUFFIX.search(document.source.file):  # in such a book, any heading can be reached from any chapter
            offered.append(here[named.id]._replace(name=f"#{named.id}"))

    wanted, references = set(cited.wanted), {}
    for index, mention in mentions.items():
        if mention.label.startswith("@") and mention.label not in here:  # the bibliography has reported it
            continue
        names = _names_for(mention, page)
        name = next(
            (name for known in (here, elsewhere or {}) for name in names if name in known), names[bool(mention.prefers)]
        )
        if name in here:
            found: Sequence[Label] = [here[name]]
        else:
            wanted.update(names)
            found = (elsewhere or {}).get(name, ())
        if len(found) == 1:
            references[index] = _reference(mention, found[0], page)
        elif elsewhere is not None:
            problems.append(_unresolved(document, mention, name, list(here), found))
    return Labels(ids, offered, wanted, references)


def _names_for(mention: Mention, page: str) -> list[str]:
    """The labels that it may mean, best first. A lesson's own label is its page."""
    if mention.label.startswith("./"):
        return [page_named(page, mention.label[2:])]
    names = [mention.label, anchor_of(mention.label)]
    if mention.prefers:
        names.insert(0, mention.prefers + names[1])
    if mention.wording == "{number}":  # bookdown's \@ref(fig:a) names the cell a, and \@ref(a) any heading
        names += [re.sub(r"^[a-z]+:", "", mention.label), f"#{mention.label}"]
    return list(dict.fromkeys(names))


def _reference(mention: Mention, label: Label, page: str) -> Reference:
    is_here = label.page == page and bool(label.anchor)
    address = "#" + quote(label.anchor, ":") if is_here else href(page, label.address)
    opening = f'<a href="{escape(address)}">'
    if not mention.wording:
        return Reference(opening, "")
    text = mention.wording.replace("{number}", label.number or label.text).replace("{name}", label.text)
    if not is_here and label.number and label.page_title:  # each page counts from 1, unless it has a chapter's number
        text += f" in “{label.page_title}”"
    return Reference(f"{opening}{escape(text)}</a>", text)


def _unresolved(
    document: Document, mention: Mention, name: str, here: Sequence[str], found: Sequence[Label]
) -> Problem:
    source = document.source
    if found:
        message = f'"{name}" is a label on more than one page: {", ".join(label.page for label in found)}'
        return source.problem(mention.start, message, "rename all but one of them")
    if mention.label.startswith("./"):
        return source.problem(mention.start, f"there is no lesson {mention.label[2:]}", "give its path from this one")
    if any(re.search(rf"(?<![\w@-]){re.escape(name)}(?![\w-])", source.text[slice(*it)]) for it in document.hidden):
        return source.problem(mention.start, f'the label "{name}" is in hidden text', "show that, or hide this too")
    near = closest(name, here)
    hint = f"did you mean {near}?" if near else _HOW
    return source.problem(mention.start, f'nothing has the label "{name}"', hint)
