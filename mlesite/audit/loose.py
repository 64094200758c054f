"""A side that the checker may refuse, as a simpler case of itself that the checker can read.

A matrix is 1 × 1, an unknown name is a number or any function, and an integral, a limit or a sum with no finite range
is its body. A step of algebra stays true under all of these. Nothing that is read in this way is ever confirmed.
"""

from contextlib import suppress
from dataclasses import replace

from mlesite.checker.parse import tree
from mlesite.checker.parse.functions import BY_SPELLING, FUNCTIONS, WORDS
from mlesite.checker.parse.matrices.marks import tidied
from mlesite.checker.parse.names.heads import pieces_of
from mlesite.checker.parse.names.usage import MOMENTS, Usage, holds_arguments
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, label, looks_random, opens_arguments, spelt
from mlesite.checker.parse.syntax.derivatives import read_derivative
from mlesite.checker.parse.syntax.expressions import Parser
from mlesite.checker.parse.tree import Node
from mlesite.checker.parse.unreadable import Unreadable

_TRANSPOSES = ("T", "⊤", "𝖳", "⊺", "⟂")
_TRACES = ("tr", "Tr", "trace")
_DIFFERENTIALS = {"d", "∂"}


def loosely(row: Row, usage: Usage) -> Node:
    """The tree of a side, given how the whole page uses its names: tr(AᵀB) gives A·B. Raises Unreadable."""
    parser = _LooseParser(_without_open_operators(tidied(row)), usage)
    node = parser.expression()
    if parser.peek().kind != "end":
        raise parser.unexpected()
    return node


class _LooseParser(Parser):
    """The checker's parser, with a guess where that would refuse a name or a factor."""

    def __init__(self, row: Row, usage: Usage) -> None:
        super().__init__(row, Vocabulary())
        self.usage = usage

    def read(self, row: Row) -> Node:
        return loosely(row, self.usage)

    def adjacent_factor(self, previous: Node) -> Node:
        return self.factor()

    def factor(self) -> Node:
        atom, after = self.peek(), self.peek(1)
        if atom.text in ("∑", "∏"):
            return self.series()
        if atom.kind == "fraction" and (derivative := self.derivative()):
            return derivative
        if atom.is_name and opens_arguments(after) and self.is_called(atom, after):
            node = self.raised(self.call(self.take(), after), self.take())
        elif atom.kind in ("sign", "end", "illegible", "gap") or (atom.is_name and atom.text in WORDS):
            return super().factor()
        elif atom.kind == "text" and " " in atom.text:
            raise Unreadable(atom.text)
        else:
            try:
                node = self.raised(self.base(self.take()), atom)
            except Unreadable:
                node = self.opaque(atom)
        mark = self.accept("!", "%")
        return tree.Apply("factorial", (node,)) if mark == "!" else tree.Percent(node) if mark else node

    def base(self, atom: Atom) -> Node:
        match atom:
            case Atom("letter", "e" | "π", sub=()):
                return tree.Constant(atom.text)
            case Atom("letter", "I") if self.usage.matrices:
                return tree.ONE
            case Atom("bracket", "‖‖"):
                return self.enclosed(replace(atom, text="||", sub=()))
            case Atom("letter" | "word" | "text"):
                return self.opaque(replace(atom, sup=()))
        if atom.sub or atom.kind == "cases":
            raise Unreadable("this is no arithmetic")
        return self.enclosed(atom)

    def raised(self, base: Node, atom: Atom) -> Node:
        is_a_transpose = len(atom.sup) == 1 and atom.sup[0].text in _TRANSPOSES
        return self.power(base, atom) if atom.sup and not is_a_transpose else base

    def opaque(self, atom: Atom) -> Node:
        """Named by its spelling, with a value for each value of the indices in it."""
        inner = (mark for row in (atom.sub, atom.sup, *atom.parts) for mark in atoms_in(row))
        indices = dict.fromkeys(mark.text for mark in inner if mark.is_name and mark.text in self.usage.summed)
        if not indices:
            return tree.Name(spelt((atom,)))
        family = replace(atom, sub=tuple(mark for mark in atom.sub if mark.text not in (*indices, ",")))
        return tree.Element(spelt((family,)), tuple(map(tree.Name, indices)))

    def is_called(self, name: Atom, bracket: Atom) -> bool:
        if name.kind != "letter" or name.text in ("Γ", "Φ", "E", "𝔼") or holds_arguments(bracket):
            return True
        return label(name) in self.usage.called and name.text not in self.usage.variables

    def call(self, name: Atom, bracket: Atom) -> Node:
        frame, arguments = ["("], []
        for separator, piece in pieces_of(bracket.parts[0]):
            frame[-1] += separator
            try:
                arguments.append(self.read(piece))
                frame.append("")
            except Unreadable:
                frame[-1] += spelt(piece)
        frame[-1] += ")"
        is_plain = frame in (["(", ")"], ["(", ",", ")"]) and not name.sup
        kind, function = MOMENTS.get(name.text), BY_SPELLING.get(name.text)
        if is_plain and (kind, len(arguments)) == ("E", 1):
            return tree.Moment("E", tuple(arguments))
        if is_plain and (kind, len(arguments)) in (("Var", 1), ("Cov", 2)) and self.is_random(bracket):
            return tree.Moment("Var" if kind == "Var" else "Cov", tuple(arguments))
        if is_plain and function and not name.sub and FUNCTIONS[function].arity == len(arguments):
            return tree.Apply(function, tuple(arguments))
        if is_plain and name.text in _TRACES:
            return arguments[0]
        return tree.Unknown(spelt((name,)), tuple(frame), tuple(arguments))

    def is_random(self, bracket: Atom) -> bool:
        """Otherwise its variance would be read as 0."""
        names = (label(atom) for atom in atoms_in(bracket.parts[0]) if atom.kind == "letter")
        return any(looks_random(name) or name in self.usage.random for name in names)

    def series(self) -> Node:
        """Its body ends with the last factor that holds its index."""
        sign = self.take()
        index, term = sign.sub[0].text, _term(self.row[self.position :])
        again = (place for place, atom in enumerate(term) if atom.text in ("∑", "∏") and atom.sub[:1] == sign.sub[:1])
        term = term[: next(again, None)]
        holding = [place for place, atom in enumerate(term) if any(mark.text == index for mark in atoms_in((atom,)))]
        end = holding[-1] + 1 if holding else len(term)
        while end < len(term) and (term[end].is_sign("!") or opens_arguments(term[end])):
            end += 1
        self.position += end
        lower, upper, body = self.read(sign.sub[2:]), self.read(sign.sup), self.read(term[:end])
        return tree.Series(index, body, lower, upper, "sum" if sign.text == "∑" else "product")

    def derivative(self) -> Node | None:
        """One by a letter that does not show in it, as in dRSS/dμ, is an unknown number."""
        start, (top, bottom) = self.position, self.peek().parts
        if len(bottom) < 2 or not top or not {top[0].text, bottom[0].text} <= _DIFFERENTIALS:
            return None
        whole = self.row[start : start + 1] if top[1:] else (self.peek(), *_term(self.row[start + 1 :]))
        self.position += len(whole)
        with suppress(Unreadable):
            operand = Atom("bracket", "()", (whole[1:],))
            node = read_derivative(_LooseParser(whole if top[1:] else (whole[0], operand), self.usage))
            if node and all(each.variable in each.body.free for each in node.find(tree.Derivative)):
                return node
        return tree.Name(spelt(whole))


def _term(row: Row) -> Row:
    """Up to the next + or −."""
    return row[: next((place for place, atom in enumerate(row) if place and atom.is_sign("+", "−")), None)]


def _is_open(atom: Atom) -> bool:
    """An operator that is read as its body."""
    has_a_range = len(atom.sub) > 2 and atom.sub[1].is_sign("=") and bool(atom.sup)
    is_finite = has_a_range and "∞" not in spelt(atom.sub + atom.sup)
    return atom.text in ("∫", "lim") or (atom.text in ("∑", "∏") and not is_finite)


def open_operators(row: Row) -> frozenset[str]:
    """With their limits. The bodies of two sides can be compared only if these are the same."""
    return frozenset(spelt((atom,)) for atom in atoms_in(row) if _is_open(atom))


def _without_open_operators(row: Row) -> Row:
    kept: list[Atom] = []
    integrals = 0
    for atom in row:
        if atom.text == "∫":
            integrals += 1
        elif integrals and kept and kept[-1] == Atom("letter", "d") and atom.kind in ("letter", "bracket"):
            if atom.kind == "bracket":
                raise Unreadable("d(2u) holds a factor of the integrand")
            kept.pop()
        elif not _is_open(atom):
            kept.append(atom)
    return tuple(kept)
