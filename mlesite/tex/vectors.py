"""A reader takes a bold letter for a vector or a matrix, so it may stand only where those behave as numbers do."""

import unicodedata

from mlesite.tex.tree import Node, Unreadable


def check_vectors(node: Node) -> bool:
    """Refuses all but sums and multiples of bold letters, and says whether this is one."""
    if node.kind in ("name", "element"):
        return "BOLD" in unicodedata.name(node.text[0], "")
    bold = [check_vectors(operand) for operand in node.operands]
    if node.kind == "call" or not any(bold):
        return False
    scaled = (node.kind == "mul" and sum(bold) == 1) or (node.kind == "div" and not bold[1])
    if scaled or node.kind in ("add", "neg", "sum"):
        return True
    hint = "For a number, write a plain letter. For linear algebra, mark the formula {.unchecked}."
    raise Unreadable("a bold letter may be a vector or a matrix, which the checker can only add and scale", hint)
