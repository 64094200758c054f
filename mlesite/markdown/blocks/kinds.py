"""Every kind of block, by name.

To add one, write its reader and give it a line here. One that needs slow work or a template reads into a part of its
own (values/lesson.py), for which jobs/plan.py plans the jobs and output/body.py renders the results.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import read_callout, read_figure
from mlesite.markdown.blocks.exercises import read_exercise
from mlesite.markdown.blocks.explorer import read_explorer
from mlesite.markdown.blocks.listings import read_listing
from mlesite.markdown.blocks.page import Page, Reader
from mlesite.markdown.blocks.plots import read_plot
from mlesite.values.lesson import Part
from mlesite.values.problems import closest


class BlockKind(NamedTuple):
    read: Reader
    word: str = ""  # its title if the author gives none, and what references call it
    prefix: str = ""  # of the ids that make a block one of these; only a kind that has one is numbered
    folded: bool = False


def _callouts(names: str) -> dict[str, BlockKind]:
    return {name: BlockKind(read_callout, name.capitalize()) for name in names.split()}


PLAIN = BlockKind(read_callout)  # under any other name, which becomes its class

# Written as code fences, so their content is not Markdown.
FENCES: dict[str, Reader] = {"explorer": read_explorer, "plot": read_plot}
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

# What to write for the directives that are not read.
INSTEAD = {
    **dict.fromkeys(("list-table", "csv-table"), "write a table with | between its cells"),
    "include": "give it a file's name and no options",
    "literalinclude": "write ```python file=name.py with nothing inside",
    "eval-rst": "write it as Markdown",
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
