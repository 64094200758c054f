"""Settles the kind, number and folding of each block on a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Box
from mlesite.markdown.blocks.captions import with_figures
from mlesite.markdown.blocks.exercises import has_options
from mlesite.markdown.blocks.table import BLOCKS, INSTEAD, framed_kind
from mlesite.markdown.document import Document
from mlesite.markdown.syntax.opening import Opening
from mlesite.values.problems import Problem

_BY_PREFIX = {kind.prefix: name for name, kind in BLOCKS.items() if kind.prefix} | {"sol": "solution"}
_ANY_NAME = "write ::: name for a box of Markdown, or ```text for code"


def settled(document: Document, problems: list[Problem]) -> Document:
    """Each block's first token gets a Box."""
    tokens = with_figures(document.tokens)
    blocks = list(_blocks(tokens))
    for block in blocks:
        opening = block[0].meta["opening"]
        if opening.is_directive and (name := opening.names[0]) not in BLOCKS:
            message, hint = f"the directive {{{name}}} is not read", INSTEAD.get(name, _ANY_NAME)
            problems.append(document.source.problem(document.offset(block[0]), message, hint))
        block[0].meta["box"] = _box(opening)
        block[0].meta["has_options"] = has_options(block)
        is_quartos = opening.names[0].startswith("callout") or _name_by_id(opening) not in (None, "figure", "table")
        if is_quartos and not opening.title and block[2].type == "heading_open" and not block[0].meta["has_options"]:
            block[2].meta["is_title"] = True
    # The page numbers the exercises that have options, so the others count on from them.
    counts: Counter[str] = Counter()
    for block in sorted(blocks, key=lambda block: not block[0].meta["has_options"]):
        box = block[0].meta["box"]
        if block[0].meta["has_options"] or (block[0].meta["opening"].numbered and framed_kind(box.names[0]).prefix):
            counts[box.word] += 1
            block[0].meta["box"] = box._replace(number=str(counts[box.word]))
    return document._replace(tokens=tokens)


def _blocks(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    for start, token in enumerate(tokens):
        if "opening" in token.meta:
            end, depth = start + 1, 1
            while depth:
                end, depth = end + 1, depth + tokens[end].nesting
            yield list(tokens[start:end])


def _box(opening: Opening) -> Box:
    names = tuple(name.removeprefix("callout-") for name in opening.names)
    # Pandoc's classes come in any order.
    name = next((name for name in opening.names if name.startswith("callout-")), names[0]).removeprefix("callout-")
    if name not in BLOCKS:
        name = _name_by_id(opening) or name
    kind = framed_kind(name)
    usual = opening._replace(fold="closed" if kind.folded else "never")
    others = (other for other in names if other not in (name, "plain"))
    return Box((name, *others), kind.word, fold=(usual if opening.fold == "usual" else opening).fold)


def _name_by_id(opening: Opening) -> str | None:
    prefix = re.match(r"([a-z]+)[-:]", opening.id)
    return _BY_PREFIX.get(prefix[1]) if prefix and opening.names[0] == "plain" else None
