"""A tree as one line of text, for messages."""

from mlesite.notation.tree import Link, Node

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_BIG = {"sum": "∑", "product": "∏", "integral": "∫"}


def show_link(link: Link) -> str:
    return f"{show(link.head)} {link.sign} {show(link.right)}"


def show(node: Node, least: int = _SUM) -> str:
    """In brackets if it binds less tightly than its place needs."""
    text, binding = _shown(node)
    return text if binding >= least else f"({text})"


def _shown(node: Node) -> tuple[str, int]:
    text = node.text.replace("“", "").replace("”", "")
    parts = [show(operand) for operand in node.operands]
    tight = [show(operand, _ATOM) for operand in node.operands]
    match node.kind, node.operands:
        case "add", (first, *rest):
            terms = (
                f"− {show(t.operands[0], _PRODUCT)}" if t.kind == "neg" else f"+ {show(t, _PRODUCT)}" for t in rest
            )
            return " ".join((show(first), *terms)), _SUM
        case "neg", (operand,):
            return "−" + show(operand, _PRODUCT), _SUM
        case "mul", factors:
            return "·".join(show(factor, _POWER) for factor in factors), _PRODUCT
        case "div", (top, bottom):
            return f"{show(top, _PRODUCT)}/{show(bottom, _POWER)}", _PRODUCT
        case "pow", _:
            return "^".join(tight), _POWER
        case "root", _:
            return ("√" + tight[0] if parts[1] == "2" else f"{tight[0]}^(1/{tight[1]})"), _POWER
        case "factorial" | "percent", _:
            return tight[0] + ("!" if node.kind == "factorial" else "%"), _POWER
        case "abs", _:
            return f"|{parts[0]}|", _ATOM
        case "element" | "call", (_,) if node.kind == "element" or text.endswith("_"):
            return f"{text.rstrip('_')}_{tight[0]}", _ATOM
        case "call" | "function" | "binomial", _:
            return f"{text or 'C'}({', '.join(parts)})", _ATOM
        case "prime", _:
            return parts[0].replace("(", ("″" if text == "2" else "′" * int(text)) + "(", 1), _ATOM
        case "derivative", _:
            return f"d/d{text} {tight[0]}", _PRODUCT
        case "at", _:
            return f"{tight[0]} at {text} = {parts[1]}", _SUM
        case "sum" | "product" | "integral", (body, _, _):
            return f"{_BIG[node.kind]}[{text} from {parts[1]} to {parts[2]}] {show(body, _PRODUCT)}", _PRODUCT
        case "argmax" | "argmin" | "max" | "min", _:
            return f"{node.kind}[{text} ∈ {parts[1]}] {tight[0]}", _PRODUCT
        case "interval", _:
            return text[0] + ", ".join(parts) + text[1], _ATOM
        case "whole" | "set", _:
            return "{" + (", …, " if node.kind == "whole" else ", ").join(parts) + "}", _ATOM
    return text or "∞", _ATOM
