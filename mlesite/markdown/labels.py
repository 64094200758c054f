"""A page's ids and labels, and the references that it makes to its own and to others'."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from html import escape
from itertools import count
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote

from markdown_it.token import Token

from mlesite.markdown.addresses import OTHER_SUFFIX, Elsewhere, href, page_named
from mlesite.markdown.attributes import take_trailing
from mlesite.markdown.bibliography import Bibliography
from mlesite.markdown.document import Document
from mlesite.markdown.elements import Reference, spell_out, text_of
from mlesite.markdown.pieces import TARGET, Mention
from mlesite.markdown.text import Text
from mlesite.markdown.typesetter import anchor_of
from mlesite.values.lesson import Exercise, Explorer, Label, Part
from mlesite.values.problems import Problem, closest

_HOW = "label a display with {#eq-…}, a picture with {#fig-…}, a heading with {#sec-…} or a block with {#thm-…}"


class Labels(NamedTuple):
    ids: set[str]
    offered: list[Label]  # to other pages
    wanted: set[str]  # from other pages
    references: dict[int, Reference]  # by placeholder


def read_labels(
    text: Text, raw_ids: set[str], cited: Bibliography, elsewhere: Elsewhere | None, problems: list[Problem]
) -> Labels:
    """Gives each heading and block its id, and each reference what it prints. `raw_ids` are those set in HTML."""
    page, document, formulas = text.page, text.document, text.formulas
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
    for named in _name_parts(document, ids, formulas.numbers.keys(), lambda words: spell_out(words, printed), problems):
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


class _Named(NamedTuple):
    """A heading, a block or a MyST target."""

    id: str
    text: str  # what a reference to it prints
    number: str
    chosen: bool  # by the author; only such an id can be named from another page


def _name_parts(
    document: Document, taken: set[str], equations: Set[str], spell: Callable[[str], str], problems: list[Problem]
) -> list[_Named]:
    """Give each heading an id, as GitHub would unless the author chose one, and each block the id that it asks for."""
    tokens, ids, reserved = document.tokens, set(taken), _reserved(document)

    def is_free(anchor: str) -> bool:
        return anchor not in ids and not reserved.fullmatch(anchor)

    def choose(token: Token, anchor: str) -> None:
        if anchor and not is_free(anchor):
            message = f'the id "{anchor}" is already in use on this page'
            problems.append(document.problem(token, message, "choose another"))
        elif anchor:
            token.attrs["id"], token.meta["chosen"] = anchor, True
            ids.add(anchor)

    headings = [(token, tokens[index + 1]) for index, token in enumerate(tokens) if token.type == "heading_open"]
    for heading, text in headings:
        choose(heading, take_trailing(text).id)
    for index, token in enumerate(tokens):
        if "opening" in token.meta:
            choose(token, token.meta["opening"].id)
        elif token.type == "myst_target":
            anchor, after = "-".join(token.content.split()), tokens[index + 1 : index + 3]
            if after and "opening" in after[0].meta and after[0].meta["opening"].id == anchor:
                continue  # the block has that id already
            anchor = TARGET + anchor if anchor in equations else anchor
            is_its_slug = after and after[0].type == "heading_open" and _slug(after[1], spell) == anchor
            choose(after[0] if is_its_slug and "id" not in after[0].attrs else token, anchor)
    for heading, text in headings:
        if "id" not in heading.attrs:
            slug = _slug(text, spell)
            if reserved.fullmatch(slug):
                slug = f"section-{slug}"
            candidates = (f"{slug}-{n}" if n else slug for n in count())
            heading.attrs["id"] = anchor = next(filter(is_free, candidates))
            ids.add(anchor)
    return list(_named(tokens, spell))


def _slug(text: Token, spell: Callable[[str], str]) -> str:
    words = normalize("NFC", spell(text_of(text.children or [])).lower())
    return re.sub(r"[^\w -]", "", words).strip().replace(" ", "-") or "section"


def _named(tokens: list[Token], spell: Callable[[str], str]) -> Iterator[_Named]:
    for index, token in enumerate(tokens):
        if "id" not in token.attrs:
            continue
        while tokens[index].type == "myst_target" and index + 1 < len(tokens):  # it names what follows it
            index += 1
        box, anchor = tokens[index].meta.get("box"), str(token.attrs["id"])
        title = spell(text_of(tokens[index + 1].children or [])) if box or tokens[index].type == "heading_open" else ""
        text = (box.numbered_name or title or box.word) if box else title
        number = box.number if box else tokens[index].meta.get("number", "")
        yield _Named(anchor, text or anchor, number, "chosen" in token.meta)


def _reserved(document: Document) -> re.Pattern[str]:
    """The ids that the templates may use on this page."""
    patterns = ["main", "contents", r"fn(ref)?\d+"]
    if document.explorer_fence():
        patterns.append("explorer(-.*)?")
    if any(token.meta.get("has_options") for token in document.tokens):
        patterns.append(r"exercise-\d.*")
    return re.compile("|".join(patterns))


def template_ids(document: Document, parts: Sequence[Part]) -> Iterator[str]:
    """The ids that a link may lead to, though the lesson does not set them."""
    yield from ("", "top", "main")
    if document.explorer_fence():
        yield "explorer"
    for explorer in (part for part in parts if isinstance(part, Explorer)):
        yield from (f"explorer-{n + 1}" for n in range(1, len(explorer.presets)))
    yield from (f"exercise-{n + 1}" for n in range(sum(isinstance(part, Exercise) for part in parts)))
