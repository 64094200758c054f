"""A letter in an expression: a variable, an observation, or a call of a defined function."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from mlesite.notation.atoms import Atom, Row
from mlesite.notation.grouping import split
from mlesite.notation.names import (
    ARGUMENT_SEPARATORS,
    CONSTANTS,
    SQUARED,
    family,
    has_tag,
    label,
    opens_arguments,
    without_star,
)
from mlesite.notation.tree import Node, square_root
from mlesite.notation.vectors import check_binding

if TYPE_CHECKING:
    from mlesite.notation.expressions import Parser

_SPELT_OUT = re.compile("log|ln|exp|sin|cos|tan|max|min|sqrt|lim|[Vv]ar|[Cc]ov")
_NOT_A_NUMBER = re.compile("DOUBLE-STRUCK|BLACK-LETTER|ALEF")  # in the Unicode names of 𝔼, ℝ, ℜ and ℵ
_OPERATOR_LIKE = {"Σ": r"\sum", "Π": r"\prod"}


def read_named(parser: "Parser", atom: Atom) -> tuple[Node, Atom]:
    """A name, with its arguments if it has any, and the atom whose scripts are still to be read."""
    defined, name = parser.vocabulary.defined, label(atom)
    rest = replace(without_star(atom), sub=())
    if defined.get(name):
        return _call(parser, name, rest)
    if any(mark.is_sign("′") for mark in (*rest.sup, parser.peek())):
        raise parser.refuse(f"{name} is not a defined function, so it has no derivative", _define_hint(name))
    if not atom.sup and _looks_like_an_argument(parser.peek(), strictly=name not in defined):
        hint = _define_hint(name) + rf" For a product, write {name} \cdot …."
        raise parser.refuse(f"{name}(…) looks like a call, but {name} is not a defined function", hint)
    if name in defined:
        return Node("name", text=name), rest
    if family(atom) in defined and atom.sub:
        return Node("call", (_index(parser, atom.sub),), family(atom)), rest
    if atom.kind != "letter":
        raise parser.refuse(f"the checker does not know the word {label(rest)}")
    _check_letters(parser, atom)
    if opens_arguments(parser.peek()) and family(atom) not in parser.vocabulary.variables | CONSTANTS:
        hint = _define_hint(name) + rf" For a product, write {name} \cdot (…)."
        raise parser.refuse(f"{name} stands before a bracket, but is neither a defined function nor a variable", hint)
    if atom.sub and not has_tag(atom, parser.vocabulary):
        return Node("element", (_index(parser, atom.sub),), label(rest)), rest
    return Node("name", text=name), rest


def _check_letters(parser: "Parser", atom: Atom) -> None:
    """Some letters are no number, and some runs of letters are no product, though they are typeset as one."""
    if _NOT_A_NUMBER.search(unicodedata.name(atom.text[0], "")):
        raise parser.refuse(f"{atom.text} stands for a set or an operator, not a number")
    if atom.text in _OPERATOR_LIKE and parser.at_factor():
        hint = rf"Write {_OPERATOR_LIKE[atom.text]}_{{i=1}}^n, or \cdot for a product."
        raise parser.refuse(f"{atom.text} is a letter, but looks like an operator here", hint)
    run = "".join(a.text if a.kind == "letter" else " " for a in parser.row[parser.position - 1 : parser.position + 3])
    if word := _SPELT_OUT.match(run):
        raise parser.refuse(f"{word[0]} is typed as separate letters", rf"Write \{word[0]}, or \cdot for a product.")
    if atom.text in "dΔδ" and not atom.sub and parser.peek().kind == "letter":
        raise parser.refuse(f"{atom.text}{parser.peek().text} may be one quantity", r"For a product, write \cdot.")


def _index(parser: "Parser", row: Row) -> Node:
    if row[0].kind == "bracket" or any(a.kind == b.kind == "letter" for a, b in pairwise(row)):
        raise parser.refuse("the checker reads one plain index, such as x_i or x_{i+1}")
    return parser.read(row)


def _call(parser: "Parser", name: str, atom: Atom) -> tuple[Node, Atom]:
    order = len(atom.sup) if all(mark.is_sign("′") for mark in atom.sup) else None
    if order is None:
        raise parser.refuse(f"a power of {name} itself is ambiguous", f"Write {name}(x)^2 or 1/{name}(x).")
    while parser.accept("′"):
        order += 1
    parameters = parser.vocabulary.defined[name]
    arguments = tuple(Node("name", text=parameter.rstrip(SQUARED)) for parameter in parameters)
    atom = replace(atom, sup=())
    if opens_arguments(parser.peek()):
        atom = parser.take()
        arguments = tuple(map(parser.read, split(atom.parts[0], *ARGUMENT_SEPARATORS)))
        if len(arguments) != len(parameters) or atom.text not in ("()", "[]"):
            raise parser.refuse(f"{name} is defined as {name}({', '.join(parameters)})", "Match its arguments.")
        pairs = list(zip(parameters, arguments, strict=True))
        for own, given in pairs:
            check_binding(own, given)
        arguments = tuple(square_root(given) if own.endswith(SQUARED) else given for own, given in pairs)
    elif parser.at_factor():
        raise parser.refuse(f"the function {name} needs brackets round its argument", f"Write {name}(…).")
    if order and (len(parameters) > 1 or parameters[0].endswith(SQUARED)):
        raise parser.refuse(
            f"it is unclear what {name} is differentiated by", rf"Write \frac{{\partial {name}}}{{\partial x}}."
        )
    node = Node("call", arguments, name)
    return (Node("prime", (node,), str(order)) if order else node), atom


def _looks_like_an_argument(atom: Atom, strictly: bool) -> bool:
    """Brackets that a product would not need: round one mark, or, less strictly, round anything but a sum."""
    if atom.text != "()" or atom.sup or any(part.kind == "stack" for part in atom.parts[0]):
        return False
    inside = atom.parts[0]
    if strictly:
        return len(inside) == 1 and inside[0].kind in ("letter", "number")
    return not any(part.is_sign("+", "−") for part in inside)


def _define_hint(name: str) -> str:
    return f"For a function, define it first: ${name}(x) = …${{.define}}."
