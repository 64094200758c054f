"""Notation with a variable of its own: sums, products, integrals, derivatives and argmax."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mlesite.notation.atoms import Atom, Row
from mlesite.notation.grouping import split
from mlesite.notation.names import is_square, opens_arguments, variable_of
from mlesite.notation.sets import REALS, read_set
from mlesite.notation.tree import INFINITY, MINUS_INFINITY, Node, Unreadable

if TYPE_CHECKING:
    from mlesite.notation.expressions import Parser

MAX_ORDER = 9


def read_operator(parser: "Parser") -> Node | None:
    """The operator that begins here with all that it applies to, if one does."""
    atom = parser.peek()
    match atom:
        case Atom("sign", "∑" | "∏"):
            return _series(parser)
        case Atom("sign", "∫"):
            return _integral(parser)
        case Atom("word", "argmax" | "argmin" | "max" | "min"):
            return _extremum(parser)
        case Atom("fraction", parts=((first, *top), bottom)) if _is_d(first) and len(bottom) > 1 and _is_d(bottom[0]):
            if atom.sub or atom.sup:
                raise parser.refuse("a script on a derivative needs brackets")
            parser.take()
            return _derivative(parser, first, tuple(top), bottom)
    return _slashed_derivative(parser) if _is_d(atom) else None


def assignment(row: Row) -> tuple[str, Row]:
    """The two halves of a limit such as i = 1."""
    pieces = split(row, "=")
    if len(pieces) != 2:
        raise Unreadable("the checker needs the variable and its value here", r"Write as in \sum_{i=1}^n.")
    return variable_of(pieces[0]), pieces[1]


def _is_d(atom: Atom) -> bool:
    return atom.kind in ("letter", "sign") and atom.text in ("d", "∂") and not atom.sub


def _series(parser: "Parser") -> Node:
    sign = parser.take()
    if not sign.sub or not sign.sup:
        raise parser.refuse(f"{sign.text} needs both of its limits", r"Write \sum_{i=1}^n.")
    index, lower = assignment(sign.sub)
    body = parser.signed_term()
    again = any(node.kind in ("sum", "product") and node.text == index for node in body.walk())
    if sign.text == "∏" and body.kind in ("mul", "div") and again:
        raise parser.refuse("it is unclear where this product ends", "Put brackets round it.")
    return Node("sum" if sign.text == "∑" else "product", (body, parser.read(lower), parser.read(sign.sup)), index)


def _integral(parser: "Parser") -> Node:
    sign = parser.take()
    if not sign.sub or not sign.sup:
        raise parser.refuse("the checker reads definite integrals only", r"Write \int_0^1 f(t)\,dt.")
    body: list[Atom] = []
    inner = 0
    while (atom := parser.take()).kind != "end":
        inner += atom.text == "∫"
        if atom.text == "d" and _is_d(atom) and not atom.sup and parser.peek().kind == "letter":
            if not inner:
                integrand = parser.read(tuple(body) or (Atom("number", "1"),))
                limits = (parser.read(sign.sub), parser.read(sign.sup))
                return Node("integral", (integrand, *limits), variable_of((parser.take(),)))
            inner -= 1
        body.append(atom)
    raise parser.refuse("this integral does not end in a differential", r"Write \int_0^1 f(t)\,dt.")


def _extremum(parser: "Parser") -> Node:
    word = parser.take()
    if not word.sub or word.sup:
        raise parser.refuse(f"{word.text} needs its variable below it", rf"Write \{word.text}_{{x \in [0,1]}}.")
    variable, domain = _domain(parser, word.sub)
    terms = parser.terms()
    printed = [parser.vocabulary.defined.get(node.text) for term in terms[1:] for node in term.walk()]
    if any(variable not in term.names() for term in terms[1:]) or () in printed:
        raise parser.refuse(f"it is unclear how far {word.text} reaches", "Add brackets.")
    return Node(word.text, (terms[0] if len(terms) == 1 else Node("add", tuple(terms)), domain), variable)


def _domain(parser: "Parser", row: Row) -> tuple[str, Node]:
    signs = [atom.text for atom in row if atom.is_relation]
    pieces = split(row, *signs)
    bracket = {"<": "()", ">": "()", "≤": "[]", "≥": "[]"}
    match signs, pieces:
        case [], [variable]:
            domain = REALS
        case ["∈"], [variable, members]:
            domain = read_set(members, parser.read)
        case [">" | "≥" as sign], [variable, lower]:
            domain = Node("interval", (parser.read(lower), INFINITY), bracket[sign][0] + ")")
        case ["<" | "≤" as sign], [variable, upper]:
            domain = Node("interval", (MINUS_INFINITY, parser.read(upper)), "(" + bracket[sign][1])
        case ["<" | "≤" as low, "<" | "≤" as high], [lower, variable, upper]:
            domain = Node("interval", (parser.read(lower), parser.read(upper)), bracket[low][0] + bracket[high][1])
        case _:
            raise parser.refuse("the checker cannot read this domain", r"Write x \in [0,1] or x > 0.")
    if domain.kind != "interval":
        raise parser.refuse("the checker finds a maximum over an interval only")
    return variable_of(variable), domain


def _slashed_derivative(parser: "Parser") -> Node | None:
    """dℓ/dθ. Any other d is left to be read as a letter."""
    top = split(parser.row[parser.position + 1 :], "/")[0]
    if not top or not _is_d(parser.peek(len(top) + 2)) or parser.peek(len(top) + 3).kind != "letter":
        return None
    if any(atom.kind == "sign" for atom in top):
        return None
    first, bottom = parser.peek(), (parser.peek(len(top) + 2), parser.peek(len(top) + 3))
    parser.position += len(top) + 4
    if parser.at_factor():
        raise parser.refuse("it is unclear how much stands under the slash", r"Write the derivative with \frac.")
    return _derivative(parser, first, top, bottom)


def _derivative(parser: "Parser", first: Atom, top: Row, bottom: Row) -> Node:
    if len(bottom) == 2 and not first.sup and is_square(bottom[1]):  # by the chain rule, d/dσ² is d/dσ over 2σ
        root = replace(bottom[1], sup=())
        twice = Node("mul", (Node("number", text="2"), Node("name", text=variable_of((root,)))))
        return Node("div", (_derivative(parser, first, top, (bottom[0], root)), twice))
    variables: list[str] = []
    for d, letter in zip(bottom[::2], bottom[1::2], strict=False):
        variables += [variable_of((replace(letter, sup=()),))] * _order(letter) * (_is_d(d) and not d.sup)
    if len(bottom) % 2 or not all(_is_d(d) and not d.sup for d in bottom[::2]) or len(variables) != _order(first):
        hint = r"Write \frac{d^2 f}{dx^2}."
        raise parser.refuse("the orders above and below this derivative do not match", hint)
    if top and opens_arguments(parser.peek()):
        raise parser.refuse("this bracket could be an argument or a factor", r"Write f'(a), or \cdot for a product.")
    node = parser.read(top) if top else _operand(parser, variables)
    if top and any(atom.is_sign("+", "−") for atom in top):
        raise parser.refuse("it is unclear how much is differentiated", "Add brackets.")
    for variable in variables:
        node = Node("derivative", (node,), variable)
    return node


def _operand(parser: "Parser", variables: list[str]) -> Node:
    start = parser.position
    operand = parser.term()
    first, *later = parser.row[start : parser.position]
    if operand.kind in ("mul", "div") and later:
        another = any(node.kind in ("derivative", "prime") for node in operand.walk())
        may_be_all = opens_arguments(first) and not operand.operands[0].names().isdisjoint(variables)
        if another or may_be_all or any(atom.is_sign("⋅", "/") for atom in later):
            raise parser.refuse("it is unclear how much is differentiated", "Put one pair of brackets round all of it.")
    return operand


def _order(atom: Atom) -> int:
    match atom.sup:
        case ():
            return 1
        case (Atom("number", digits, sub=(), sup=()),) if digits.isdigit() and 0 < int(digits) <= MAX_ORDER:
            return int(digits)
    raise Unreadable(f"a derivative's order must be a number from 1 to {MAX_ORDER}", "", atom.relation)
