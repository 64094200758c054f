"""One side of a relation, from atoms to a tree. What two careful readers would take differently is refused."""

from mlesite.notation import operators
from mlesite.notation.atoms import Atom, Row
from mlesite.notation.letters import read_named
from mlesite.notation.names import (
    FUNCTIONS,
    Vocabulary,
    opens_arguments,
)
from mlesite.notation.tree import INFINITY, Node, Unreadable
from mlesite.notation.vectors import check_vectors


class Parser:
    """Reads one row from left to right. Each level of precedence is one method."""

    def __init__(self, row: Row, vocabulary: Vocabulary) -> None:
        self.row, self.vocabulary, self.position = row, vocabulary, 0

    def read(self, row: Row) -> Node:
        return parse_expression(row, self.vocabulary)

    def peek(self, ahead: int = 0) -> Atom:
        index = self.position + ahead
        return self.row[index] if index < len(self.row) else Atom("end")

    def take(self) -> Atom:
        self.position += 1
        return self.peek(-1)

    def accept(self, *signs: str) -> str:
        return self.take().text if self.peek().is_sign(*signs) else ""

    def refuse(self, message: str, hint: str = "") -> Unreadable:
        return Unreadable(message, hint, self.row[min(self.position, len(self.row) - 1)].relation if self.row else None)

    def at_factor(self) -> bool:
        atom = self.peek()
        return atom.kind not in ("end", "sign") or (atom.kind == "sign" and atom.text in "∑∏∫∂∞")

    def at_named_operator(self, ahead: int = 0) -> bool:
        atom = self.peek(ahead)
        return atom.text in FUNCTIONS or atom.text in ("∑", "∏", "∫")

    def at_calculator_exponent(self) -> bool:
        letter, sign, digits = map(self.peek, range(3))
        plain = not (letter.sub or letter.sup or digits.sup)
        return plain and letter.text in ("e", "E") and sign.is_sign("+", "−") and digits.text.isdigit()

    def terms(self) -> list[Node]:
        terms = [self.signed_term()]
        while self.peek().is_sign("+", "−"):
            terms.append(self.signed_term(signs=2))
        return terms

    def expression(self) -> Node:
        terms = self.terms()
        if self.peek().text == "|" and self.peek().sub:
            if len(terms) > 1:
                raise self.refuse("it is unclear how much the bar evaluates", "Put brackets round all of it.")
            return self.evaluated(terms[0])
        return terms[0] if len(terms) == 1 else Node("add", tuple(terms))

    def evaluated(self, operand: Node) -> Node:
        bar = self.take()
        variable, value = operators.assignment(bar.sub)
        if bar.sup:
            raise self.refuse("the checker cannot read a bar with two limits", "Write the difference out.")
        return Node("at", (operand, self.read(value)), variable)

    def signed_term(self, signs: int = 1) -> Node:
        sign = self.accept("+", "−") if signs else ""
        if not sign:
            return self.term()
        term = self.signed_term(signs - 1)
        return Node("neg", (term,)) if sign == "−" else term

    def term(self) -> Node:
        factors = [self.factor()]
        while True:
            if self.accept("/"):
                top = _product(factors)
                factors = [Node("div", (top, self.signed_factor()))]
                if self.at_factor() or self.peek().is_sign("/"):
                    hint = r"Write \frac{1}{2n} or \frac{1}{2}n, or add brackets."
                    raise self.refuse("it is unclear how much stands under the slash", hint)
            elif self.accept("⋅"):
                factors.append(self.signed_factor())
            elif self.at_factor():
                factors.append(self.adjacent_factor(factors[-1]))
            else:
                return _product(factors)

    def signed_factor(self) -> Node:
        return Node("neg", (self.factor(),)) if self.accept("−") else self.factor()

    def adjacent_factor(self, previous: Node) -> Node:
        atom, before = self.peek(), self.peek(-1)
        if atom.kind == "number" and not (before.kind == "bracket" or before.is_sign("!") or (before.sup and atom.sup)):
            raise self.refuse(f"{atom.text} follows with no sign before it", r"Write \cdot, or braces as in x^{23}.")
        if before.kind == "number" and self.at_calculator_exponent():
            hint = r"Write 2 \times 10^{-3} for a power of ten, or 2 \cdot e - 3 for a product."
            raise self.refuse(f"this {atom.text} may stand for a power of ten, as on a calculator", hint)
        if before.text == "||" and atom.kind != "bracket" and any(a.text == "||" for a in self.row[self.position :]):
            raise self.refuse("these bars can be paired in more than one way", r"Write \cdot between the factors.")
        factor = self.factor()
        if before.kind == "number" and not before.sup and atom.kind == "fraction" and factor.literal() is not None:
            raise self.refuse("this could be a mixed number or a product", r"Write 2 + \frac12 or 2 \cdot \frac12.")
        if previous.kind == "percent":
            raise self.refuse("a percentage cannot be followed by a factor", r"Write \cdot between them.")
        return factor

    def factor(self) -> Node:
        if operator := operators.read_operator(self):
            return operator
        if self.peek().kind == "word" and self.peek().text in FUNCTIONS:
            return self.function()
        atom = self.take()
        node, atom = read_named(self, atom) if atom.kind in ("letter", "word", "text") else (self.enclosed(atom), atom)
        if atom.sub:
            raise self.refuse("the checker cannot read this subscript")
        if atom.sup:
            if atom.kind == "fraction":
                raise self.refuse("a power of a fraction needs brackets", r"Write \left(\frac{a}{b}\right)^2.")
            if len(atom.sup) == 1 and atom.sup[0].text == "()" and len(atom.sup[0].parts[0]) == 1:
                raise self.refuse("a raised bracket may be an index or a derivative", "Write x_i, f'' or x^2.")
            node = Node("pow", (node, self.read(atom.sup)))
        if self.peek().kind == "sign" and self.peek().text in ("!", "%"):
            mark = self.take()
            if atom.sup or mark.sub or mark.sup or atom.kind == "fraction":
                raise self.refuse(f"it is unclear what the {mark.text} applies to", "Add brackets.")
            return Node("factorial" if mark.text == "!" else "percent", (node,))
        return node

    def enclosed(self, atom: Atom) -> Node:
        match atom:
            case Atom("number"):
                return Node("number", text=atom.text)
            case Atom("sign", "∞"):
                return INFINITY
            case Atom("fraction" | "root", parts=(first, second)):
                return Node("div" if atom.kind == "fraction" else "root", (self.read(first), self.read(second)))
            case Atom("bracket", "()", ((Atom("stack", parts=(top, bottom), sub=(), sup=()),),)):
                return Node("binomial", (self.read(top), self.read(bottom)))
            case Atom("bracket", "||", (inside,)):
                return Node("abs", (self.read(inside),))
            case Atom("bracket", "()" | "[]" | "{}", (inside,)):
                return self.read(inside)
        self.position -= 1
        raise self.unexpected()

    def unexpected(self) -> Unreadable:
        atom = self.peek()
        if atom.kind == "end":
            return self.refuse("something is missing here: a side or an operand is empty")
        if atom.is_relation:
            return self.refuse(f"the checker cannot read {atom.text} inside brackets, a fraction or a script")
        if atom.text == "…":
            return self.refuse("the checker cannot read what dots leave out", r"Write \sum_{i=1}^n x_i, or x_i > 0.")
        shown = {"table": "a matrix or a list of cases", "gap": "a wide space"}.get(atom.kind, atom.text or "this")
        return self.refuse(f"the checker cannot read {shown} here")

    def function(self) -> Node:
        word = self.take()
        if word.sup or (word.sub and word.text != "log"):
            raise self.refuse(f"a script on {word.text} is ambiguous", rf"Write (\{word.text} x)^2.")
        hint = rf"Put brackets round the whole argument and nothing else: \{word.text}(2p), or p \{word.text}(2)."
        bracketed = opens_arguments(self.peek())
        if bracketed and (self.peek().sup or self.peek(1).text == "!" or opens_arguments(self.peek(1))):
            raise self.refuse(f"it is unclear how far {word.text} reaches", hint)
        node = Node("function", (self.factor(),), FUNCTIONS[word.text])
        joined = self.peek().is_sign("⋅", "/")
        if not bracketed and (joined or self.at_factor()) and not self.at_named_operator(int(joined)):
            raise self.refuse(f"it is unclear how far {word.text} reaches", hint)
        return Node("div", (node, Node("function", (self.read(word.sub),), "log"))) if word.sub else node


def _product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", tuple(factors))


def parse_expression(row: Row, vocabulary: Vocabulary) -> Node:
    parser = Parser(row, vocabulary)
    node = parser.expression()
    if parser.peek().kind != "end":
        raise parser.unexpected()
    check_vectors(node)
    return node
