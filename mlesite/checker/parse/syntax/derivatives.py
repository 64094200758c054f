"""Derivatives in Leibniz's notation."""

from msgspec.structs import replace

from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import is_square, opens_arguments, stem
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.syntax.cursor import Cursor
from mlesite.checker.parse.tree import (
    TWO,
    Apply,
    Call,
    ComponentDerivative,
    Derivative,
    Div,
    Element,
    Mul,
    Name,
    Neg,
    Node,
    PartialDerivative,
    Unknown,
)
from mlesite.checker.parse.unreadable import Unreadable

MAX_ORDER = 9


def read_derivative(cursor: Cursor) -> Node | None:
    """The derivative that begins here, if one does."""
    atom = cursor.peek()
    match atom:
        case Atom("fraction", parts=((first, *top), bottom)) if _is_d(first) and len(bottom) > 1 and _is_d(bottom[0]):
            if atom.sub or atom.sup:
                raise Unreadable("a script on a derivative needs brackets")
            cursor.take()
            return _derivative(cursor, first, tuple(top), bottom)
    return _slashed(cursor) if _is_d(atom) else None


def _is_d(atom: Atom) -> bool:
    return atom.kind in ("letter", "sign") and atom.text in ("d", "∂") and not atom.sub


def _slashed(cursor: Cursor) -> Node | None:
    """dℓ/dθ. Any other d is left to be read as a letter."""
    top = split(cursor.row[cursor.position + 1 :], "/")[0]
    if not top or not _is_d(cursor.peek(len(top) + 2)) or cursor.peek(len(top) + 3).kind != "letter":
        return None
    if any(atom.kind == "sign" for atom in top):
        return None
    first, bottom = cursor.peek(), (cursor.peek(len(top) + 2), cursor.peek(len(top) + 3))
    cursor.position += len(top) + 4
    if cursor.at_factor():
        raise Unreadable("it is unclear how much stands under the slash", r"Write the derivative with \frac.")
    return _derivative(cursor, first, top, bottom)


def _derivative(cursor: Cursor, first: Atom, top: Row, bottom: Row) -> Node:
    steps = _steps(cursor, first, bottom)
    if top and opens_arguments(cursor.peek()):
        raise Unreadable("this bracket could be an argument or a factor", r"Write f'(a), or \cdot for a product.")
    node = cursor.read(top) if top else _operand(cursor, {each.text for each, _ in steps if isinstance(each, Name)})
    if top and any(atom.is_sign("+", "−") for atom in top):
        raise Unreadable("it is unclear how much is differentiated", "Add brackets.")
    for variable, is_squared in steps:
        if isinstance(variable, Name):
            node = _differentiated(node, variable.text, is_squared, cursor.vocabulary)
        else:
            node = ComponentDerivative(variable, node)
            node = Div(node, Mul((TWO, variable))) if is_squared else node
    return node


def _steps(cursor: Cursor, first: Atom, bottom: Row) -> list[tuple[Name | Element | Call, bool]]:
    """The variable of each differentiation, and whether it is by that variable's square."""
    mismatch = Unreadable("the orders above and below this derivative do not match", r"Write \frac{d^2 f}{dx^2}.")
    if len(bottom) % 2 or not all(_is_d(d) and not d.sup for d in bottom[::2]):
        raise mismatch
    below = bottom[1::2]
    squares_are_variables = len(below) == _order(first)
    steps: list[tuple[Name | Element | Call, bool]] = []
    for atom in below:
        order = 1 if squares_are_variables and is_square(atom) else _order(atom)
        if atom.text == "()" and len(atom.parts[0]) == 1 and is_square(atom.parts[0][0]):  # ∂(σ²)²
            steps += [(_variable(cursor, atom.parts[0][0]), True)] * _order(atom)
        else:
            steps += [(_variable(cursor, atom), order != _order(atom))] * order
    if len(steps) != _order(first):
        raise mismatch
    return steps


def _variable(cursor: Cursor, atom: Atom) -> Name | Element | Call:
    row = (replace(atom, sup=()),)
    member = cursor.read(row) if atom.kind == "letter" and cursor.vocabulary.indices(atom) else None
    if isinstance(member, Element) or (isinstance(member, Call) and member.head.index):
        return member
    return Name(cursor.variable(row))


def _order(atom: Atom) -> int:
    match atom.sup:
        case ():
            return 1
        case (Atom("number", digits, sub=(), sup=()),) if digits.isdigit() and 0 < int(digits) <= MAX_ORDER:
            return int(digits)
    raise Unreadable(f"a derivative's order must be a number from 1 to {MAX_ORDER}")


def _operand(cursor: Cursor, variables: set[str]) -> Node:
    start = cursor.position
    operand = cursor.term()
    first, *later = cursor.row[start : cursor.position]
    if isinstance(operand, Mul | Div) and later:
        another = operand.has(Derivative, PartialDerivative, ComponentDerivative)
        may_be_all = opens_arguments(first) and (not variables or not operand.parts[0].free.isdisjoint(variables))
        if another or may_be_all or any(atom.is_sign("⋅", "/") for atom in later):
            raise Unreadable("it is unclear how much is differentiated", "Put one pair of brackets round all of it.")
    return operand


def _differentiated(operand: Node, variable: str, is_squared: bool, vocabulary: Vocabulary) -> Node:
    """dℓ(p̂)/dp is the slope at p̂, and not the slope of a constant."""
    slope = _slope_at(operand, variable, vocabulary)
    if slope is None and variable not in vocabulary.names_of(operand):
        calls = [call for call in operand.find(Call) if call.arguments] + [*operand.find(Unknown)]
        values = [name for name in operand.free if stem(name) == variable and name[1:2] != "_"]
        if any(not isinstance(call, Call) or not call.head.index for call in calls) or values:
            hint = rf"For the slope at a point, write \left.\frac{{d}}{{d{variable}}} …\right|_{{{variable}=…}}."
            raise Unreadable(f"{variable} does not stand in what is differentiated by it", hint)
    node, point = slope or (Derivative(variable, operand), Name(variable))
    return Div(node, Mul((TWO, point))) if is_squared else node  # by the chain rule, d/dσ² is d/dσ over 2σ


def _slope_at(operand: Node, variable: str, vocabulary: Vocabulary) -> tuple[Node, Node] | None:
    """For a call whose argument stands where the variable would: the slope there, and that argument."""
    match operand:
        case Neg(inner) if found := _slope_at(inner, variable, vocabulary):
            return Neg(found[0]), found[1]
        case Apply("log", (Call() as inner,)) if found := _slope_at(inner, variable, vocabulary):
            return Div(found[0], Apply("exp", (operand,))), found[1]  # exp log, so that the log must be defined
        case PartialDerivative(Call() as call, by):
            pass
        case Call() as call:
            by = ()
        case _:
            return None
    if variable not in call.head.parameters or variable in call.free:
        return None
    slot = call.head.parameters.index(variable)
    point = call.arguments[slot]
    is_another_letter = isinstance(point, Name) and stem(point.text) != variable and len(point.text) == 1
    if variable in vocabulary.names_of(point) or is_another_letter:
        return None
    return PartialDerivative(call, (*by, slot)), point
