"""A maximum under one linear equation, as one with no constraint, or as one over the shares of a whole."""

from msgspec.structs import replace

from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import COMMA, Atom, Row
from mlesite.checker.parse.printed.conditions import words
from mlesite.checker.parse.printed.spelling import family, label, spelt
from mlesite.checker.parse.printed.splitting import has_relation, split
from mlesite.checker.parse.syntax.cursor import Cursor
from mlesite.checker.parse.tree import (
    ONE,
    REALS,
    ZERO,
    Add,
    Apply,
    Binder,
    Branch,
    Call,
    Cases,
    Constrained,
    Div,
    Element,
    Every,
    Extremum,
    ExtremumKind,
    Interval,
    Link,
    Mul,
    Name,
    Neg,
    Node,
    Series,
    SimplexExtremum,
    Tuple,
    minus,
    product_of,
    substituted,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain

_SUCH_THAT = ("s.t", "s.t.", "such that", "subject to")
_EXAMPLES = r"Write \max_{x + y = 1}, \max_{x, y > 0,\ x + y = 1} or \max_{\sum_{k=1}^K p_k = 1}."


def has_a_constraint(below: Row) -> bool:
    return any(atom.is_sign("=") for atom in _in_one_row(below))


def _in_one_row(below: Row) -> Row:
    """With a comma for a colon, for "s.t." and between the rows of a stack."""
    if len(below) == 1 and below[0].kind == "table":
        below = tuple(atom for cells in below[0].parts for cell in cells for atom in (*cell.parts[0], COMMA))
    parting = (atom.is_sign(":", "∣", ";") or atom.kind == "gap" or words(atom) in _SUCH_THAT for atom in below)
    return tuple(COMMA if parts else atom for atom, parts in zip(below, parting, strict=True))


def read_constrained(cursor: Cursor, kind: ExtremumKind, below: Row, body: Node) -> Node:
    """For max over x + y = 1 of xy, that of x(1 − x)."""
    pieces = [piece for piece in split(_in_one_row(below), ",") if piece]
    named = [piece[0] for piece in pieces if len(piece) == 1 and piece[0].kind == "letter"]
    links = [link for piece in pieces if has_relation(piece) for link in cursor.read_links(piece)]
    equations, bounds = [it for it in links if it.sign == "="], [it for it in links if it.sign != "="]
    is_all_read = len(named) + sum(map(has_relation, pieces)) == len(pieces)
    if len(equations) != 1 or not is_all_read or any(it.sign not in ">≥" or it.right != ZERO for it in bounds):
        raise Unreadable("the checker reads one linear equation here, and bounds at 0", _EXAMPLES)
    if isinstance(equations[0].left, Series):
        return _over_a_list(kind, equations[0].left, equations[0].right, named, bounds, body)
    if equations[0].left.has(Element):
        raise Unreadable("these are members of a list, so they cannot be the variables here", _EXAMPLES)
    listed = {*map(label, named), *(name for bound in bounds if named for name in bound.left.free)}
    weights = _weights(equations[0], listed or set(equations[0].left.free), cursor.vocabulary)
    hidden = {name for each in cursor.vocabulary.uses(body) for name in each.free} & weights.keys()
    if hidden or any(not isinstance(it.left, Name) or it.left.text not in weights for it in bounds):
        raise Unreadable("the checker cannot tell where each variable of this maximum stands", _EXAMPLES)
    order = [name for name in dict.fromkeys((*map(label, named), *weights)) if name in weights]
    signs = {bound.sign for bound in bounds}
    if bounds and (len(signs) > 1 or len(order) > len({*map(label, named), *(plain(it.left) for it in bounds)})):
        raise Unreadable("either all of these variables have the same bound, or none has", _EXAMPLES)
    is_open = signs == {">"} or all(_is_under_a_log(name, body, cursor.vocabulary) for name in order)
    word = "\\" + kind.replace("arg", "arg\\")
    printed = f"{word}_{{{spelt(_in_one_row(below))}}} ({plain(body)})"
    variables, total = tuple(order[:-1]), equations[0].right
    if is_open or bounds:
        if not is_open and len(order) > 2:
            raise Unreadable("the checker cannot compare the values on the edges of this domain", "Write > 0.")
        values, domain = _as_shares(order, weights, total), Interval(ZERO, ONE, "()" if is_open else "[]")
        needs = tuple(Link(Div(total, weight), ">", ZERO) for weight in weights.values())
    else:
        rest = Add(tuple(Mul((weights[name], Name(name))) for name in variables))
        values = {name: Name(name) for name in variables} | {order[-1]: Div(minus(total, rest), weights[order[-1]])}
        domain, needs = REALS, ()
    free = Extremum(kind, variables, substituted(body, values), (domain,) * len(variables))
    best = {name: replace(free, component=place) for place, name in enumerate(variables)}
    parts = [substituted(values[name], best) for name in order] if free.is_argument else [free]
    unbounded = () if needs else tuple(map(Name, order))
    items = [Constrained(printed, Cases((Branch(it, Every(needs)),)), unbounded) for it in parts]
    return Tuple(tuple(items)) if free.is_argument else items[0]


def _weights(equation: Link, variables: set[str], vocabulary: Vocabulary) -> dict[str, Node]:
    """The a and b of ax + by = c."""
    weights: dict[str, Node] = {}
    terms = equation.left.terms if isinstance(equation.left, Add) else ()
    for term in terms:
        sign, size = ((Neg(ONE),), term.operand) if isinstance(term, Neg) else ((), term)
        *factors, last = size.factors if isinstance(size, Mul) else (size,)
        if isinstance(last, Name) and last.text in variables:
            weights[last.text] = product_of((*sign, *factors) or (ONE,))
    others = vocabulary.names_of(equation.right, *weights.values())
    if len(weights) != len(terms) or weights.keys() != variables or others & variables or not terms:
        raise Unreadable("this constraint must be a sum of multiples of the variables, equal to a constant", _EXAMPLES)
    return weights


def _is_under_a_log(name: str, body: Node, vocabulary: Vocabulary) -> bool:
    """Then it is positive, whatever is printed."""
    trees = [body]
    for call in body.find(Call):
        if Name(name) in call.arguments:
            parameter = call.head.parameters[call.arguments.index(Name(name))]
            trees += [vocabulary.defined[call.head].body] * (parameter == name)
    return any(Apply("log", (Name(name),)) in tree.walk() and not tree.has(Cases, Binder) for tree in trees)


def _as_shares(order: list[str], weights: dict[str, Node], total: Node) -> dict[str, Node]:
    """Each takes a share of what the others left: u, (1 − u)v and (1 − u)(1 − v). It is one to one."""
    values: dict[str, Node] = {}
    left: tuple[Node, ...] = (total,)
    for name in order:
        values[name] = Div(Mul(left if name == order[-1] else (*left, Name(name))), weights[name])
        left = (*left, minus(ONE, Name(name)))
    return values


def _over_a_list(
    kind: ExtremumKind, total: Series, size: Node, named: list[Atom], bounds: list[Link], body: Node
) -> Node:
    share = total.body
    is_a_member = isinstance(share, Element) and share.indices == (Name(total.variable),)
    if not (isinstance(share, Element) and is_a_member and total.kind == "sum" and size == ONE):
        raise Unreadable("the members of a list must add up to 1 here", _EXAMPLES)
    letters = {*map(family, named), *(it.left.family if isinstance(it.left, Element) else "" for it in bounds)}
    if letters - {share.family}:
        raise Unreadable("the checker finds a maximum over one list at a time", _EXAMPLES)
    return SimplexExtremum(kind, share.family, total.lower, total.upper, body)
