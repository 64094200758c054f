"""Every kind of block by name, and the kind, number and folding of each block on a page.

To add one, write its reader and give it a line here. One that needs slow work or a template reads into a part of its
own (values/lesson.py), for which jobs/plan.py plans the jobs and output/body.py renders the results.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Box, Page, Reader, read_callout, read_figure
from mlesite.markdown.blocks.captions import with_figures
from mlesite.markdown.blocks.exercises import has_options, read_exercise
from mlesite.markdown.blocks.explorer import read_explorer
from mlesite.markdown.blocks.listings import read_listing
from mlesite.markdown.blocks.plots import read_plot
from mlesite.markdown.document import Document
from mlesite.markdown.elements import element_at
from mlesite.markdown.pieces import PLACEHOLDER, MathSpan
from mlesite.markdown.syntax.opening import Fold, Opening
from mlesite.values.lesson import Part
from mlesite.values.problems import Problem, closest

# Written as code fences, so their content is not Markdown.
FENCES: dict[str, Reader] = {"explorer": read_explorer, "plot": read_plot}
# What to write for the directives that are not read.
INSTEAD = {
    **dict.fromkeys(("list-table", "csv-table"), "write a table with | between its cells"),
    "include": "give it a file's name and no options",
    "literalinclude": "write ```python file=name.py with nothing inside",
    "eval-rst": "write it as Markdown",
}
_UNNUMBERED = r"\{(?:[^{}]* )?(?:-|\.unnumbered)(?: [^{}]*)?\} *$"
_ANY_NAME = "write ::: name for a box of Markdown, or ```text for code"


class BlockKind(NamedTuple):
    read: Reader
    word: str = ""  # its title if the author gives none, and what references call it
    prefix: str = ""  # of the ids that make a block one of these; only a kind that has one is numbered
    folded: bool = False


def _callouts(names: str) -> dict[str, BlockKind]:
    return {name: BlockKind(read_callout, name.capitalize()) for name in names.split()}


PLAIN = BlockKind(read_callout)  # under any other name, which becomes its class

BLOCKS = {
    "exercise": BlockKind(read_exercise, "Exercise", "exr"),
    "figure": BlockKind(read_figure, "Figure", "fig"),
    "table": BlockKind(read_figure, "Table", "tbl"),
    "theorem": BlockKind(read_callout, "Theorem", "thm"),
    "lemma": BlockKind(read_callout, "Lemma", "lem"),
    "corollary": BlockKind(read_callout, "Corollary", "cor"),
    "proposition": BlockKind(read_callout, "Proposition", "prp"),
    "conjecture": BlockKind(read_callout, "Conjecture", "cnj"),
    "definition": BlockKind(read_callout, "Definition", "def"),
    "example": BlockKind(read_callout, "Example", "exm"),
    "remark": BlockKind(read_callout, "Remark", "rem"),
    "algorithm": BlockKind(read_callout, "Algorithm", "alg"),
    "axiom": BlockKind(read_callout, "Axiom", "axm"),
    "assumption": BlockKind(read_callout, "Assumption", "asm"),
    "solution": BlockKind(read_callout, "Solution", folded=True),
    "hint": BlockKind(read_callout, "Hint", folded=True),
    "details": BlockKind(read_callout, "Details", folded=True),
    "seealso": BlockKind(read_callout, "See also"),
    **_callouts("note tip important warning caution attention danger error info summary"),
    **_callouts("proof criterion observation property"),
    **dict.fromkeys(("admonition", "dropdown", "toggle", "margin", "sidebar", "aside", "topic", "epigraph"), PLAIN),
    **dict.fromkeys(("card", "grid", "grid-item", "grid-item-card", "tab-set", "tab-item"), PLAIN),
    **dict.fromkeys(("only", "div", "container", "asis", "block", "block2", "bibliography", "glossary"), PLAIN),
    **dict.fromkeys(FENCES, PLAIN),
}


def read_fence(block: list[Token], page: Page) -> Iterable[Part | list[Token]]:
    """Under any other name it is code, unless the name is a slip and it has a key that such a block must have."""
    [fence] = block
    name = fence.info.strip()
    has_their_key = name not in FENCES and re.search(r"(?m)^\s*(draw|panels|likelihood):", fence.content)
    if has_their_key and (meant := closest(name.lower(), FENCES, cutoff=0.7)):
        hint = f"write ```{meant}, or ```yaml to print it as code"
        raise page.error(fence, f'there is no block called "{name}"', hint)
    return FENCES.get(name, read_listing)(block, page)


def kind_named(name: str) -> BlockKind:
    return BLOCKS.get(name, PLAIN)


_BY_PREFIX = {kind.prefix: name for name, kind in BLOCKS.items() if kind.prefix} | {"sol": "solution"}


def settled(document: Document, problems: list[Problem], prefix: str) -> Document:
    """Each block's first token gets a Box. With the `prefix` of a chapter, each section gets its number too."""
    tokens = with_figures(document.tokens)
    _pass_labels_to_displays(tokens, document, problems)
    blocks = [element_at(tokens, start) for start, token in enumerate(tokens) if "opening" in token.meta]
    for block in blocks:
        opening = block[0].meta["opening"]
        if opening.is_directive and (name := opening.names[0]) not in BLOCKS:
            message, hint = f"the directive {{{name}}} is not read", INSTEAD.get(name, _ANY_NAME)
            problems.append(document.problem(block[0], message, hint))
        block[0].meta["box"] = _box(opening)
        block[0].meta["has_options"] = has_options(block)
        if _is_titled_by_heading(block):
            block[2].meta["is_title"] = True
    _number([block[0] for block in blocks], prefix)
    if prefix:
        _number_sections(tokens, prefix)
    return document._replace(tokens=tokens)


def _pass_labels_to_displays(tokens: list[Token], document: Document, problems: list[Problem]) -> None:
    """An equation's label may stand on a block round it, or in a MyST target above it."""
    first = document.placeholders - len(document.pieces)
    for start, token in enumerate(tokens):
        opening = token.meta.get("opening")
        label = opening.id if opening else token.content if token.type == "myst_target" else ""
        if not re.match("eq[-:]", label):
            continue
        element = element_at(tokens, start if opening else start + 1)
        inside = (int(it) - first for inner in element for it in PLACEHOLDER.findall(inner.content))
        displays = [(at, it) for at in inside if isinstance(it := document.pieces[at], MathSpan) and it.display]
        if len(displays) == 1 and not displays[0][1].marking.label:
            at, span = displays[0]
            document.pieces[at] = span._replace(marking=span.marking._replace(label=label))
            token.content = ""
            if opening:
                token.meta["opening"] = opening._replace(id="", names=(*opening.names, "div"))
        elif displays:
            message = f'it is unclear which equation "{label}" is the label of'
            problems.append(document.problem(token, message, f"write {{#{label}}} just after its $$"))


def _is_titled_by_heading(block: list[Token]) -> bool:
    """Quarto takes the heading at the start of a callout or a theorem for its title."""
    opening = block[0].meta["opening"]
    is_quartos = opening.names[0].startswith("callout") or _name_by_id(opening) not in (None, "figure", "table")
    return is_quartos and not opening.title and block[2].type == "heading_open" and not block[0].meta["has_options"]


def _number(first_tokens: list[Token], prefix: str) -> None:
    """The page numbers the exercises that have options, so the others count on from them."""
    counts: Counter[str] = Counter()
    for token in sorted(first_tokens, key=lambda token: not token.meta["has_options"]):
        box = token.meta["box"]
        if token.meta["has_options"] or (token.meta["opening"].numbered and kind_named(box.names[0]).prefix):
            counts[box.word] += 1
            token.meta["box"] = box._replace(number=f"{'' if box.word == 'Exercise' else prefix}{counts[box.word]}")


def _number_sections(tokens: list[Token], prefix: str) -> None:
    """Those of levels 2 and 3 that stand in no block, unless Pandoc's {-} or {.unnumbered} leaves them out."""
    section, subsection, is_numbered = 0, 0, False
    for heading, text in pairwise(tokens):
        if heading.type != "heading_open" or heading.meta.get("is_title") or heading.level:
            continue
        is_left_out = bool(re.search(_UNNUMBERED, text.content))
        if heading.tag == "h2" and (is_numbered := not is_left_out):
            section, subsection = section + 1, 0
            heading.meta["number"] = f"{prefix}{section}"
        elif heading.tag == "h3" and is_numbered and not is_left_out:
            subsection += 1
            heading.meta["number"] = f"{prefix}{section}.{subsection}"


def _box(opening: Opening) -> Box:
    names = tuple(name.removeprefix("callout-") for name in opening.names)
    # Pandoc's classes come in any order.
    name = next((name for name in opening.names if name.startswith("callout-")), names[0]).removeprefix("callout-")
    if name not in BLOCKS:
        name = _name_by_id(opening) or name
    kind = kind_named(name)
    usual: Fold = "closed" if kind.folded else "never"
    others = (other for other in names if other not in (name, "plain"))
    return Box((name, *others), kind.word, fold=usual if opening.fold == "usual" else opening.fold)


def _name_by_id(opening: Opening) -> str | None:
    prefix = re.match(r"([a-z]+)[-:]", opening.id)
    return _BY_PREFIX.get(prefix[1]) if prefix and opening.names[0] == "plain" else None


def names_of_blocks(document: Document) -> dict[str, str]:
    """What a reference inside a formula prints, by id. Formulas are typeset before the ids are settled."""
    names = {}
    for token, text in pairwise(document.tokens):
        if "box" in token.meta and token.meta["box"].number:
            names[token.meta["opening"].id] = token.meta["box"].numbered_name
        elif token.type == "heading_open" and (found := re.fullmatch(r"([\w ,'-]+?) *\{#([\w:.-]+).*\}", text.content)):
            names[found[2]] = found[1]
    return {label: name for label, name in names.items() if label}
