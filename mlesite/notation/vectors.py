"""A reader takes a bold letter for a vector or a matrix, so it may stand only where those behave as numbers do."""

import unicodedata

from mlesite.notation.tree import Node, Unreadable

_HINT = "For a number, write a plain letter. For linear algebra, mark the formula {.unchecked}."


def check_vectors(node: Node) -> bool:
    """Refuses all but sums and multiples of bold letters, and says whether this is one."""
    if node.kind in ("name", "element", "call"):
        return _is_bold(node.text)
    bold = [check_vectors(operand) for operand in node.operands]
    if not any(bold):
        return False
    scaled = (node.kind == "mul" and sum(bold) == 1) or (node.kind == "div" and not bold[1])
    if scaled or node.kind in ("add", "neg", "sum"):
        return True
    raise Unreadable("a bold letter may be a vector or a matrix, which the checker can only add and scale", _HINT)


def check_binding(name: str, value: Node) -> None:
    """A plain parameter or defined name would hide a vector from check_vectors."""
    if check_vectors(value) and not _is_bold(name):
        raise Unreadable(f"{name} is a number, but what it stands for is bold, and may be a vector or a matrix", _HINT)


def _is_bold(name: str) -> bool:
    return "BOLD" in unicodedata.name(name[0], "")
