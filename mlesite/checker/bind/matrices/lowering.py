"""From phrases to trees with shapes. Definitions are written out, and all notation becomes the nodes of terms.py."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import assert_never

from mlesite.checker.bind.matrices.densities import by_bayes_rule, density_of_a_number
from mlesite.checker.bind.matrices.letters import DECLARE, Lexicon, size_in
from mlesite.checker.bind.matrices.questions import Layout
from mlesite.checker.bind.matrices.table import DefinedName, MatrixTable, indices_of, is_hatted, kin_key, letter_in
from mlesite.checker.bind.matrices.terms import (
    Block,
    Blocks,
    CallRole,
    Covariance,
    Determinant,
    Identity,
    IndexSum,
    Inverse,
    Matrix,
    MeanOf,
    Minimiser,
    Product,
    Rank,
    Rate,
    Shape,
    SquareRoot,
    Trace,
    Transposed,
    UndefinedCall,
    Unit,
    Zeros,
    inner,
    log_of,
    outer,
    replaced,
    scaled,
    stacked,
    times,
    transposed,
    zero_like,
)
from mlesite.checker.parse.distributions import distribution_called
from mlesite.checker.parse.matrices.marks import with_v_as_a_factor, written
from mlesite.checker.parse.matrices.phrases import DENSITIES, NORMALS, Phrase, name_of, read_phrase
from mlesite.checker.parse.names.usage import SEPARATORS
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.idioms import INDICATORS
from mlesite.checker.parse.printed.spelling import atoms_in, is_bold, spelt
from mlesite.checker.parse.syntax.probability import looks_like_a_spread
from mlesite.checker.parse.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Constant,
    Div,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    literal,
    minus,
    numeral,
    rewritten,
)
from mlesite.checker.parse.unreadable import Unreadable

MAX_POWER, MAX_PRINTED, MAX_NODES = 12, 8, 20_000
HALF = Div(ONE, TWO)
_LOG_2PI = Apply("log", (Mul((TWO, Constant("π"))),))
_V = Atom("letter", "V")
_FUNCTIONS = ("log", "exp", "sin", "cos", "tanh", "factorial")
_IN_OTHER_TERMS: dict[str, Callable[..., Node]] = {
    "logit": lambda p: Apply("log", (Div(p, minus(ONE, p)),)),
    "sign": lambda x: Div(x, Apply("abs", (x,))),  # books differ at 0
    "max": lambda a, b: Div(Add((a, b, Apply("abs", (minus(a, b),)))), TWO),
    "min": lambda a, b: Div(minus(Add((a, b)), Apply("abs", (minus(a, b),))), TWO),
}
_USUAL_FACTORS = frozenset("abcdkmnNtαβγηλρτ")
_USUAL_FUNCTIONS, _BASES = frozenset("bfghpqFLPφψπl"), frozenset("φψ")  # in their normal forms, where ℓ is l
Piece = tuple[str, Node]  # as printed, and as lowered


class Lowering:
    """Lowers the formulas of one obligation, with one layout for slopes of numbers and one for those of vectors."""

    def __init__(self, table: MatrixTable, letters: Lexicon, layouts: tuple[Layout, Layout], has_a_cross: bool) -> None:
        self.table, self.letters, self.scope, self.sizes = table, letters, letters.scope, letters.sizes
        self.layouts, self.uses_layouts, self.has_a_cross = layouts, [False, False], has_a_cross
        self.expanding: list[DefinedName] = []
        self.used: dict[DefinedName, Node] = {}
        self.slopes: list[tuple[str, frozenset[str]]] = []  # each variable, and the letters that were held still
        self.conditions: set[tuple[str, ...]] = set()  # what each mean or law is conditional on
        self.models: set[str] = set()  # the letters that a definition with noise in it was found to hold
        self.starts: list[tuple[Node, str]] = []  # each size that is summed over, and where its index starts
        self.work = 0
        self.functions = self.scope.functions | {
            name for name, atom in letters.printed.items() if self.is_only_called(atom)
        }

    def is_only_called(self, atom: Atom) -> bool:
        """Whether it is a usual letter for a function, which nothing shows to be a number or a matrix."""
        is_known = self.scope.space_of(atom) or self.scope.definitions_of(atom) or name_of(atom) in self.scope.letters
        is_usual = (
            unicodedata.normalize("NFKC", atom.text[0]) in _USUAL_FUNCTIONS or is_hatted(atom)
        ) and atom.kind == "letter"
        return is_usual and not is_known and name_of(atom) in self.letters.called

    def read(self, row: Row) -> Phrase:
        return read_phrase(with_v_as_a_factor(row) if self.scope.space_of(_V) else row, self.functions)

    def pieces(self, phrases: Sequence[Phrase]) -> list[Piece]:
        return [(phrase.text, self.lower(phrase)) for phrase in phrases]

    def lower(self, phrase: Phrase) -> Node:
        self.work += 1
        if self.work > MAX_NODES:
            raise Unreadable("with its definitions written out, this formula is too long", "Take smaller steps.")
        operands = phrase.operands
        match phrase.kind:
            case "number":
                return Number(phrase.which)
            case "name":
                return self.name(phrase)
            case "call" if not operands and name_of(phrase.atom) in self.scope.sizes:
                return self.letters.letter(phrase.atom)  # the p of ℝᵖ, on a page that defines p(y)
            case "call":
                written_out = by_bayes_rule(phrase, self.scope) or self.by_its_complement(phrase)
                return self.lower(written_out) if written_out else self.call(phrase)
            case "sum":
                return Add(tuple(self.alike(self.pieces(operands), "so they cannot be added")))
            case "negation":
                return Neg(self.lower(operands[0]))
            case "product":
                return self.product(self.pieces(operands))
            case "dot" | "inner":
                return self.dot(phrase)
            case "hadamard":
                first, second = self.alike(self.pieces(operands), "so they cannot be multiplied entry by entry")
                return self.by_entries(lambda *entries: Mul(entries), first, second)
            case "quotient":
                return Div(self.lower(operands[0]), self.number(operands[1], "so nothing can be divided by it"))
            case "root":
                return Power(self.number(operands[0], "so it has no such root"), Div(ONE, self.number(operands[1])))
            case "power":
                return self.power(*operands)
            case "transpose":
                return transposed(self.no_plain_letter(operands[0], "is transposed"))
            case "bars":
                value = self.lower(operands[0])
                if self.sizes.is_number(value):
                    return Apply("abs", (value,))
                return Determinant(self.square((operands[0].text, value), "so it has no determinant. A length is ‖x‖"))
            case "norm":
                return self.norm(phrase)
            case "function":
                return self.function(phrase)
            case "table" | "row":
                return self.blocks(phrase)
            case "dotted":
                return self.dotted(phrase)
            case "entry":
                found = self.letters.entry(
                    self.lower(operands[0]), indices_of(replace(phrase.atom, sup=())), operands[0].text
                )
                if found is None:
                    raise Unreadable(f"the checker cannot read the subscript of {phrase.text}")
                return found
            case "series":
                return self.series(phrase)
            case "derivative":
                return self.derivative(phrase)
            case "evaluation":
                return self.evaluation(*operands)
            case "extremum":
                return self.extremum(phrase)
            case "moment":
                return self.moment(phrase)
            case "density":
                return self.density(phrase)
            case "integral":
                return self.integral(phrase)
            case _:
                assert_never(phrase.kind)

    # Shapes

    def number(self, phrase: Phrase, fault: str = "where a number must stand") -> Node:
        value = self.lower(phrase)
        self.sizes.require([(size, ONE) for size in self.sizes.shape(value)], fault, (phrase.text, value))
        return value

    def column(self, piece: Piece, fault: str = "where a column must stand") -> Node:
        self.sizes.require([(self.sizes.shape(piece[1])[1], ONE)], fault, piece)
        return piece[1]

    def square(self, piece: Piece, fault: str) -> Node:
        self.sizes.require([self.sizes.shape(piece[1])], fault, piece)
        return piece[1]

    def alike(self, pieces: list[Piece], fault: str) -> list[Node]:
        """Of one shape, which a plain 0 takes from the others."""
        model = next((piece for piece in pieces if piece[1] != ZERO), pieces[0])
        for piece in pieces:
            if piece[1] != ZERO:
                pairs = list(zip(self.sizes.shape(model[1]), self.sizes.shape(piece[1]), strict=True))
                self.sizes.require(pairs, fault, model, piece)
        zero = ZERO if self.sizes.is_number(model[1]) else Zeros(*self.sizes.shape(model[1]))
        return [zero if node == ZERO else node for _, node in pieces]

    def no_plain_letter(self, phrase: Phrase, use: str) -> Node:
        value = self.lower(phrase)
        if phrase.kind == "name" and self.sizes.is_number(value) and not self.scope.definitions_of(phrase.atom):
            raise Unreadable(f"{phrase.text} {use}, but is not known to be a vector or a matrix", DECLARE)
        return value

    def product(self, pieces: list[Piece]) -> Node:
        """A row opens an inner product, which is a number once it is closed: A xᵀy is (xᵀy) A."""
        numbers: list[Node] = []
        chains: list[Piece] = []
        for piece in pieces:
            if self.sizes.is_number(piece[1]):
                numbers.append(piece[1])
                continue
            is_a_row = self.sizes.shape(piece[1])[0] == ONE
            is_apart = not chains or (is_a_row and self.sizes.shape(chains[-1][1])[1] != ONE)
            chains.append(piece if is_apart else self.joined(chains.pop(), piece))
            if self.sizes.is_number(chains[-1][1]):
                numbers.append(chains.pop()[1])
        while chains[1:]:
            chains[-2:] = [self.joined(*chains[-2:])]
        factors = (*numbers, *(node for _, node in chains))
        return factors[0] if len(factors) == 1 else Mul(factors)

    def joined(self, left: Piece, right: Piece) -> Piece:
        pair = self.sizes.shape(left[1])[1], self.sizes.shape(right[1])[0]
        self.sizes.require([pair], "so they cannot be multiplied", left, right)
        return left[0] + right[0], times(left[1], right[1])

    def dot(self, phrase: Phrase) -> Node:
        pieces = self.pieces(phrase.operands)
        are_columns = all(rows != ONE == columns for rows, columns in (self.sizes.shape(node) for _, node in pieces))
        if phrase.kind == "dot" and not are_columns:
            return self.product(pieces)
        if phrase.kind == "dot" and self.has_a_cross:
            raise Unreadable("× between two vectors may be a cross product", r"For an inner product, write x^\top y.")
        if phrase.kind == "inner":
            self.no_plain_letter(phrase.operands[0], "stands in an inner product")
        first, second = self.alike(pieces, "so they have no inner product")
        return inner(first, second) if are_columns else Trace(inner(first, second))

    def power(self, base: Phrase, exponent: Phrase) -> Node:
        if (
            base.kind == "name"
            and base.text == "e"
            and not self.scope.space_of(base.atom)
            and "e" not in self.letters.bound
        ):
            return self.applied("exp", (exponent.text, self.lower(exponent)))
        value, degree = self.lower(base), self.number(exponent)
        count = literal(degree)
        if count == -1 and base.kind == "name" and _is_an_entry_of_a_matrix(value):
            raise Unreadable(f"{base.text}^{{−1}} may be an entry of the inverse", r"Write (A^{-1})_{ij} or 1/A_{ij}.")
        if self.sizes.is_number(value):
            is_a_squared_root = (
                isinstance(value, Power) and value.exponent == HALF and base.kind == "norm" and count == 2
            )
            return value.parts[0] if is_a_squared_root else Power(value, degree)
        self.square((base.text, value), "so it has no inverse" if count == -1 else "so it has no powers")
        if count is None or abs(count) > MAX_POWER or count.denominator > 2:
            raise Unreadable(f"the power of a matrix must be a whole number up to {MAX_POWER}, or a half")
        value = SquareRoot(value) if count.denominator == 2 else value
        value = Inverse(value) if count < 0 else value
        return times(*[value] * abs(count.numerator)) if count else Identity(self.sizes.shape(value)[0])

    def norm(self, phrase: Phrase) -> Node:
        value, text = self.no_plain_letter(phrase.operands[0], "has a norm"), phrase.operands[0].text
        if phrase.which not in ("", "1", "2", "F"):
            raise Unreadable(f"the checker reads the norms 1, 2 and F, and not {phrase.which}")
        if phrase.which == "F":
            return Power(Trace(inner(value, value)), HALF)
        value = transposed(value) if self.sizes.shape(value)[0] == ONE else value
        self.column((text, value), "and a matrix has several norms, of which the checker reads ‖A‖_F")
        if phrase.which == "1":
            name, unit = self.letters.new_index(self.sizes.shape(value)[0])
            return IndexSum(name, Apply("abs", (inner(unit, value),)), unit.size)
        return Power(inner(value, value), HALF)

    def function(self, phrase: Phrase) -> Node:
        operand = phrase.operands[0]
        if phrase.which == "gamma":
            if self.scope.space_of(letter := Atom("letter", "Γ")) or self.scope.definitions_of(letter):
                raise Unreadable("Γ has a meaning of its own on this page", r"For a product, write Γ \cdot (…).")
            return Apply("gamma", (self.number(operand),))
        if phrase.which in _IN_OTHER_TERMS:
            return _IN_OTHER_TERMS[phrase.which](*map(self.number, phrase.operands))
        if phrase.which in _FUNCTIONS:
            return self.applied(phrase.which, (operand.text, self.lower(operand)))
        if phrase.which not in ("trace", "determinant", "rank", "diag"):
            raise Unreadable(f"the checker cannot read {phrase.which} in a formula with vectors or matrices")
        piece = operand.text, self.no_plain_letter(operand, f"has a {phrase.which}")
        if phrase.which == "diag":
            value = self.column(piece, "and the checker reads diag only of a column")
            name, unit = self.letters.new_index(self.sizes.shape(value)[0])
            return IndexSum(name, scaled(inner(unit, value), outer(unit, unit)), unit.size)
        if phrase.which == "rank":
            return Rank(piece[1])
        value = self.square(piece, f"so it has no {phrase.which}")
        return Trace(value) if phrase.which == "trace" else Determinant(value)

    def applied(self, function: str, piece: Piece) -> Node:
        """To each entry of a column. Of a square matrix, exp and log have another meaning."""
        if is_bold(piece[0][:1] or " ") and self.sizes.shape(piece[1])[1] != ONE:
            raise Unreadable(f"the checker cannot read {function} of a matrix")
        value = self.column(piece, f"and the checker reads {function} only of a number or a column")
        return self.by_entries(log_of if function == "log" else lambda entry: Apply(function, (entry,)), value)

    def by_entries(self, entry_of: Callable[..., Node], *values: Node) -> Node:
        return self.built(self.sizes.shape(values[0]), lambda pick: entry_of(*map(pick, values)))

    def built(self, shape: Shape, entry_of: Callable[[Callable[[Node], Node]], Node]) -> Node:
        """The matrix of a shape whose every entry is given in terms of the same entry of others."""
        indices = [self.letters.new_index(size) if size != ONE else None for size in shape]
        before = [transposed(indices[0][1])] if indices[0] else []
        after = [indices[1][1]] if indices[1] else []
        node = entry_of(lambda value: times(*before, value, *after))
        if before or after:
            node = scaled(node, times(*map(transposed, (*before, *after))))
        for name, unit in filter(None, indices):
            node = IndexSum(name, node, unit.size)
        return node

    def blocks(self, phrase: Phrase) -> Node:
        rows = [self.pieces(row.operands) for row in phrase.operands]
        if max(len(rows), len(rows[0])) > MAX_PRINTED:
            raise Unreadable(f"a printed matrix can have up to {MAX_PRINTED} rows and columns")
        heights, widths = [self.sizes.open() for _ in rows], [self.sizes.open() for _ in rows[0]]
        has_blocks = not all(self.sizes.is_number(node) for row in rows for _, node in row)
        cells = []
        for height, row in zip(heights, rows, strict=True):
            for width, (text, node) in zip(widths, row, strict=True):
                cell = Zeros(height, width) if node == ZERO and has_blocks else node
                pairs = list(zip(self.sizes.shape(cell), (height, width), strict=True))
                self.sizes.require(
                    pairs, "so the blocks do not line up", (text, cell), ("its place", Zeros(height, width))
                )
                cells.append(cell)
        return Blocks(tuple(cells), len(widths))

    def dotted(self, phrase: Phrase) -> Node:
        size = self.letters.fixed(size_in(phrase.operands[1])) if phrase.operands[1:] else self.sizes.open()
        with self.running(phrase.atom, size) as (name, unit):
            member = phrase.operands[0].text, self.lower(phrase.operands[0])
        if phrase.which == "row" or (phrase.which == "list" and self.sizes.shape(member[1])[0] != ONE):
            return IndexSum(name, outer(self.column(member, "and cannot be a column of a matrix"), unit), unit.size)
        self.sizes.require([(self.sizes.shape(member[1])[0], ONE)], "and cannot be a row of a matrix", member)
        return IndexSum(name, times(unit, member[1]), unit.size)

    # Names

    def name(self, phrase: Phrase) -> Node:
        value = self.value_of(phrase.atom)
        factors = {*_USUAL_FACTORS, *self.letters.bound, *self.scope.letters, *self.letters.variables}
        is_known = phrase.text.removesuffix("_0") in factors or phrase.text in factors
        if phrase.precedes_a_bracket and isinstance(value, Name) and not is_known:
            hint = rf"For a function, define it first. For a product, write {phrase.text} \cdot (…). {DECLARE}"
            raise Unreadable(f"{phrase.text} stands before a bracket, but is not a defined function", hint)
        return value

    def value_of(self, atom: Atom) -> Node:
        letters, marks = self.letters, indices_of(atom)
        if (found := self.whole(atom)) is not None:
            return found
        for named in self.scope.definitions_of(atom):
            if (
                named.indices
                and not named.arguments
                and named not in self.expanding
                and len(marks) >= len(named.indices)
            ):
                return self.of_a_family(named, marks, partial(self.expanded, named))
        if atom.text == "δ" and self.slopes and len(marks) == 2 and all(map(letters.is_index, marks)):
            return self.kronecker(*marks)
        if (found := letters.special(atom) or letters.member(atom)) is not None:
            return found
        bare = replace(atom, sub=(), sup=() if atom.sup and atom.sup[0].text == "()" else atom.sup)
        is_a_block = is_bold(atom.text) and not all(letters.is_index(mark) or mark in (":", "⋅") for mark in marks)
        for whole in (
            (bare, *letters.twins_of(atom)) if marks and not is_a_block and not self.scope.space_of(atom) else ()
        ):
            if any(each in self.expanding for each in self.scope.definitions_of(whole)):
                break  # as in y = (y_1, …, y_n)ᵀ
            value = self.whole(whole) or (letters.letter(whole) if letters.is_whole_matrix(whole) else None)
            if value and value.has(Blocks) and self.is_misplaced_in(whole, atom):
                break
            if value and (found := letters.entry(value, marks, whole.text)):
                return found
        is_apart = marks == ["0"] and kin_key(atom.text) in "μλτ"  # as the mean μ_0 of a prior is from μ
        if marks and not is_apart and any(kin_key(name) == kin_key(atom.text) for name in self.letters.bound):
            raise Unreadable(f"it is unclear whether {name_of(atom)} changes with the argument", DECLARE)
        return letters.letter(atom)

    def kronecker(self, first: str, second: str) -> Node:
        """1 if two indices are equal, and else 0."""
        one = self.letters.unit(first, self.sizes.open(), first)
        return inner(one, self.letters.unit(second, one.size, first))

    def is_misplaced_in(self, whole: Atom, entry: Atom) -> bool:
        """In x = (1, x_1, x_2)ᵀ and β = (β_0, …, β_p)ᵀ, a subscript is not the place of its entry."""
        for named in self.scope.definitions_of(whole):
            for table in (it for it in self.read(named.body).walk() if it.kind == "table"):
                for down, row in enumerate(table.operands, 1):
                    for across, cell in enumerate(row.operands, 1):
                        places = (f"{down}{across}", str(down * across) if 1 in (down, across) else "")
                        own = (it.atom for it in cell.walk() if it.kind == "name" and it.atom.text == entry.text)
                        if any(it.sub and "".join(indices_of(it)) not in places for it in own):
                            return True
        return False

    def whole(self, atom: Atom) -> Node | None:
        """The value of a name that is a parameter, or is defined as a symbol."""
        name = name_of(atom)
        if name in self.letters.bound:
            return self.letters.bound[name]
        named = next(
            (it for it in self.scope.named if name_of(it.atom) == name and not it.indices and not it.arguments), None
        )
        if named is None:
            return None
        outside = self.letters.bound
        is_a_model = any(kin_key(it.atom.text or " ") in "εϵ" for it in self.read(named.body).walk())
        self.letters.bound = {} if is_a_model else outside  # y = Xβ + ε is the data, whatever β is tried on it
        try:
            value = self.expanded(named)
        finally:
            self.letters.bound = outside
        moved = [letter for letter, stand_in in outside.items() if stand_in.free & value.free]
        if moved and is_hatted(atom):
            raise Unreadable(f"it is unclear whether {name} changes with {moved[0]} here", "Write it out.")
        if is_a_model:
            self.models |= value.free
        if (declared := self.scope.letters.get(name)) and declared.space:
            self.alike(
                [(f"{name} as declared", Zeros(*self.letters.shape_of(declared))), ("its definition", value)], ""
            )
        return value

    def expanded(self, named: DefinedName) -> Node:
        if named in self.expanding:
            raise Unreadable(f"{name_of(named.atom)} is defined in terms of itself", "Mark an equation {.given}.")
        self.expanding.append(named)
        try:
            self.used[named] = value = self.lower(self.read(named.body))
        finally:
            self.expanding.pop()
        return value

    def of_a_family(self, named: DefinedName, marks: list[str], member: Callable[[], Node]) -> Node:
        with ExitStack() as stack:
            own = [stack.enter_context(self.running(Atom("letter", it), self.sizes.open())) for it in named.indices]
            value = member()
        for mark, (name, unit) in zip(marks, own, strict=False):
            if not (self.letters.is_index(mark) or mark.isdigit()):
                raise Unreadable(f"with matrices, an index can stand only alone in a subscript, and not as {mark}")
            value = replaced(value, name, self.letters.unit(mark, unit.size, letter_in(named.atom)).index)
        rest = marks[len(own) :]
        if (found := self.letters.entry(value, rest, named.atom.text) if rest else value) is None:
            raise Unreadable(f"{letter_in(named.atom)} is defined with fewer indices")
        return found

    @contextmanager
    def binding(self, values: dict[str, Node]) -> Iterator[None]:
        outside, self.letters.bound = self.letters.bound, self.letters.bound | values
        try:
            yield
        finally:
            self.letters.bound = outside

    @contextmanager
    def running(self, index: Atom, size: Node) -> Iterator[tuple[str, Unit]]:
        indices, (name, unit) = self.letters.indices, self.letters.new_index(size)
        outside, indices[index.text] = indices.get(index.text), unit
        try:
            yield name, unit
        finally:
            del indices[index.text]
            indices |= {index.text: outside} if outside else {}

    def definition_of(self, call: Phrase) -> DefinedName | None:
        """Where a letter has several, a call must match one by its letters. None may move to another's place."""
        found = [each for each in self.scope.definitions_of(call.atom) if each.arguments]
        keys = [{kin_key(it.atom.text) for it in operand.walk() if it.kind == "name"} for operand in call.operands]

        def fits(named: DefinedName) -> bool:
            signs, own = [sign for sign, _ in named.arguments], [kin_key(spelt(row)) for _, row in named.arguments]
            if signs != list(call.signs):
                return False
            is_in_place = [key in each for key, each in zip(own, keys, strict=True)]
            for place, (_, row) in enumerate(named.arguments):  # the 1 of P(Y = 1 ∣ x)
                is_in_place[place] |= spelt(row) == call.operands[place].text
            has_crossed = any(
                not is_there and set(own) & each for is_there, each in zip(is_in_place, keys, strict=True)
            )
            return all(is_in_place) if found[1:] else not (has_crossed and "∣" in signs)

        def likeness(named: DefinedName) -> int:
            pairs = list(zip((row for _, row in named.arguments), call.operands, strict=False))
            return sum((written(row) == it.text) + (len(row) == 1 and row[0].text == it.atom.text) for row, it in pairs)

        fitting = list(filter(fits, found)) if call.operands else found
        best = [each for each in fitting if likeness(each) == max(map(likeness, fitting))]
        if call.operands and not fitting and (not found or call.atom.text in DENSITIES):
            return None
        if len(best) != 1:
            raise Unreadable(
                f"{call.text} does not match one definition of {name_of(call.atom)}", "Match its arguments."
            )
        return best[0]

    def by_its_complement(self, call: Phrase) -> Phrase | None:
        """P(y = 0 ∣ x) as 1 − P(y = 1 ∣ x), where y has two values and the page does not define it."""
        is_an_event = call.atom.text in DENSITIES and call.signs[:2] == ("", "=") and call.signs[2:3] != (",",)
        if not is_an_event or self.letters.binary.get(call.operands[0].text) != call.operands[1].text:
            return None
        heads = (each.arguments for each in self.scope.definitions_of(call.atom))
        if any(written(row) == call.operands[1].text for head in heads for _, row in head[1:2]):
            return None
        one = Phrase("number", which="1", text="1")
        other = replace(call, operands=(call.operands[0], one, *call.operands[2:]), text=f"(1 − {call.text})")
        return Phrase("sum", (one, Phrase("negation", (other,))), text=call.text)

    def undefined(self, call: Phrase, instead: dict[int, Node]) -> Node:
        """p(x) and p(y) are two densities, but f(x) and f(y) are one function. The θ of f_θ is an argument."""
        atom, letter = call.atom, unicodedata.normalize("NFKC", call.atom.text[0])
        if (
            atom.text in INDICATORS
            and call.signs == ("", "=")
            and all(self.is_an_index(it.atom) for it in call.operands)
        ):
            return self.kronecker(*(each.text for each in call.operands))
        is_a_density = atom.text in DENSITIES
        below = [mark for mark in atom.sub if self.is_an_index(mark) or kin_key(mark.text or " ") in "θβw"]
        operands = [*call.operands, *(Phrase("name", atom=mark, text=name_of(mark)) for mark in below)]
        arguments = tuple(instead.get(place) or self.argument(each) for place, each in enumerate(operands))
        if any(self.is_an_index(it) for mark in atom.sub for it in atoms_in((mark,)) if mark not in below):
            raise Unreadable(f"with matrices, an index can stand only alone in a subscript, and not as in {call.text}")
        frame = [
            sign + (self.variable_in(each) if is_a_density else "")
            for sign, each in zip(call.signs, call.operands, strict=True)
        ]
        marks = tuple(Atom("sign", "•") if mark in below else mark for mark in atom.sub)
        shape: Shape = (ONE, ONE)
        if self.letters.is_whole_matrix(atom) and atom.text not in INDICATORS:
            if below:
                raise Unreadable(f"{call.text} is not defined, and is one of several vectors", "Define it.")
            shape = self.sizes.shape(self.letters.letter(atom))
        role: CallRole = "basis" if letter in _BASES else "function"
        if atom.text in INDICATORS or not set(call.signs) <= {"", "=", *SEPARATORS}:
            role = "event"
        elif is_a_density and shape == (ONE, ONE):
            role = "probability" if letter == "P" and "=" in call.signs[:2] else "density"
        return UndefinedCall(
            name_of(replace(atom, sub=marks)) + f"({''.join(frame)})", arguments, *shape, role, call.text
        )

    def variable_in(self, argument: Phrase) -> str:
        """Its letters, without any index: x for x_i and for x + 1, but x_1 for x_1."""
        atoms = (it.atom for it in argument.walk() if it.kind == "name" and not self.is_an_index(it.atom))
        return "".join(name_of(it) if spelt(it.sub).isdigit() else it.text for it in atoms).replace(",", "")

    def is_an_index(self, atom: Atom) -> bool:
        return not atom.sub and (atom.text in self.letters.indices or atom.text in ("i", "j", "k", "l"))

    def argument(self, phrase: Phrase) -> Node:
        """Of an undefined function, where an index may stand for itself, as in P(y = k)."""
        if phrase.kind == "name" and self.is_an_index(phrase.atom):
            return self.letters.unit(phrase.atom.text, self.sizes.open(), phrase.text)
        if phrase.kind == "name" and phrase.atom.kind != "letter" and not self.scope.definitions_of(phrase.atom):
            return Name(phrase.text)
        return self.lower(phrase)

    def hold_still(self, variable: str, value: Node, stand_in: str = "") -> None:
        """Notes that the other letters of a value stay as they are while one varies."""
        self.slopes.append((variable, value.free))
        calls, name = value.find(UndefinedCall), stand_in or variable
        heads = [it.name for it in calls if it.role == "density"] + [it.head for it in self.scope.named if it.arguments]
        outcomes = (
            head.partition("(")[2].replace(";", "∣").partition("∣")[0] for head in heads if head[0] in DENSITIES
        )
        is_random = any(variable.partition("#")[0] in each for each in outcomes)  # so no other density can hide it
        for call in (each for each in calls if name not in each.free and each.role not in ("basis", "event")):
            is_spelt = any(variable[0] in it.text for it in call.arguments if isinstance(it, Name) and "," in it.text)
            if call.role == "function" or is_spelt or not is_random:
                hint = "Define it, or print that letter among its arguments."
                raise Unreadable(f"{call.text} may change with {variable.partition('#')[0]}", hint)

    def call(self, call: Phrase, instead: dict[int, Node] | None = None) -> Node:
        """`instead` gives values for some of the arguments, by their places."""
        named, values = self.definition_of(call), {}
        if named is None:
            return self.undefined(call, instead or {})
        for place, (_, row) in enumerate(named.arguments):
            slot = self.read(row)
            argument = call.operands[place] if call.operands else slot
            if instead and place in instead:
                value = instead[place]
            elif argument.text == slot.text:
                continue
            else:
                value = self.lower(argument)
            if slot.kind == "power" and slot.operands[1].which == "2":
                slot, value = slot.operands[0], Power(value, HALF)
            if slot.kind != "name" or any(map(self.letters.is_index, indices_of(slot.atom))):
                raise Unreadable(f"{name_of(named.atom)} is defined only for the argument {slot.text} in this place")
            values[slot.text] = value
        is_of_numbers = not self.table.is_linear_algebra(self.table.page.premises[named.place])
        if len(named.arguments) == 1 and is_of_numbers and name_of(call.atom) == name_of(named.atom):
            [slot_name] = named.parameters or [""]
            value = values.get(slot_name) or self.lower(self.read(named.arguments[0][1]))
            if self.sizes.shape(value)[1] == ONE:  # a function of one number, taken at each entry
                return self.by_entries(lambda entry: self.at(named, {slot_name: entry}), value)
        for name, value in values.items():
            parameter = self.letters.printed.get(name, Atom("letter", name))
            if not self.sizes.is_number(value) and not self.letters.is_whole_matrix(parameter):
                raise Unreadable(f"{name} is a number where {name_of(named.atom)} is defined, but not here", DECLARE)
        if name_of(call.atom) == name_of(named.atom):
            return self.at(named, values)
        if any(atom.text in named.indices for _, row in named.arguments for atom in atoms_in(row)):
            raise Unreadable(f"the index of {name_of(named.atom)} stands in its arguments too", "Use that index here.")
        return self.of_a_family(named, indices_of(call.atom), partial(self.at, named, values))

    def at(self, named: DefinedName, values: dict[str, Node]) -> Node:
        """Each parameter is lowered as a letter of its own first, to see that the body uses it."""
        stand_ins = {name: self.stand_in(name, value) for name, value in values.items()}
        with self.binding(dict(stand_ins)):
            body = self.expanded(named)
        for name, stand_in in stand_ins.items():
            if stand_in.name not in body.free:
                raise Unreadable(
                    f"the formula of {name_of(named.atom)} leaves out {name}, so no other value can stand there"
                )
            body = replaced(body, stand_in.name, values[name])
        return body

    def stand_in(self, letter: str, like: Node) -> Matrix:
        return Matrix(self.letters.fresh(letter), *self.sizes.shape(like))

    # Notation with a variable of its own

    def series(self, phrase: Phrase) -> Node:
        body, *limits = phrase.operands
        start = limits[0].text if limits else "1"
        if start not in ("0", "1"):
            raise Unreadable("with matrices, a sum must start at 0 or 1")
        size = self.letters.fixed(size_in(limits[1])) if limits else self.sizes.open()
        if start == "0":
            size = Number(str(int(size.digits) + 1)) if isinstance(size, Number) else Add((size, ONE))
        self.starts.append((size, start))
        with self.running(phrase.atom, size) as (name, _):
            if phrase.which == "∑":
                term = self.lower(body)
            else:
                term = log_of(self.number(body, "and the checker reads ∏ only of positive numbers"))
            if phrase.subset:
                term = Mul((self.letters.membership(phrase.atom.text, phrase.subset), term))
        return IndexSum(name, term, size) if phrase.which == "∑" else Apply("exp", (IndexSum(name, term, size),))

    def evaluation(self, body: Phrase, variable: Phrase, value: Phrase) -> Node:
        letter, there = self.alike(self.pieces((variable, value)), "so the one cannot be the value of the other")
        if not isinstance(letter, Name | Matrix) or letter.free != {variable.text}:
            raise Unreadable("a plain letter must stand as the variable here")
        self.refuse_capture(variable.text, lowered := self.lower(body))
        return replaced(lowered, variable.text, there)

    def refuse_capture(self, name: str, body: Node) -> None:
        is_averaged = any(name in it.free for it in body.walk() if isinstance(it, MeanOf | Covariance))
        if is_averaged and not self.letters.random.isdisjoint((name, name.partition("_")[0])):
            raise _captured(name)

    def extremum(self, phrase: Phrase) -> Node:
        body, *variables = phrase.operands
        if any(each.kind != "name" or self.scope.definitions_of(each.atom) for each in variables):
            raise Unreadable("a letter that is not defined must stand as the variable here")
        first, fault = variables[0], "so it has no best value"
        is_an_index = first.text in "cijkl" and any(first.text in indices_of(it.atom) for it in body.walk())
        if is_an_index and "arg" in phrase.which and not variables[1:]:
            with self.running(first.atom, self.sizes.open()) as (name, _):
                value = self.number(body, fault)
            return Minimiser(name, Neg(value) if "max" in phrase.which else value, ONE, is_an_index=True)
        heights = [self.sizes.shape(self.column(piece, "and must be a column"))[0] for piece in self.pieces(variables)]
        best = Matrix(self.letters.fresh(first.text), stacked(heights), ONE)
        if variables[1:] and any(height != ONE and isinstance(height, Number) for height in heights):
            raise Unreadable("the checker finds the best of several vectors only where letters give their sizes")
        parts = (
            [Block(best, place, 0, height, ONE) for place, height in enumerate(heights)] if variables[1:] else [best]
        )
        with self.binding({each.text: part for each, part in zip(variables, parts, strict=True)}):
            value = self.number(body, fault)
        for each in variables:
            self.hold_still(each.text, value, best.name)
        where = Minimiser(best.name, Neg(value) if "max" in phrase.which else value, best.rows)
        return where if "arg" in phrase.which else replaced(value, best.name, where)

    def integral(self, phrase: Phrase) -> Node:
        """Over a whole column, of a Gaussian bump: its height times √((2π)ⁿ / det H), for the curvature H of its log.

        The peak is shown to exist only where that curvature is constant and positive definite.
        """
        body, variable = phrase.operands
        if variable.kind != "name" or (phrase.which != "evidence" and self.sizes.is_number(self.lower(variable))):
            raise Unreadable("with matrices, the checker integrates only over a whole vector")
        log = Phrase("function", (body,), "log", text="log")
        peak = self.extremum(Phrase("extremum", (log, variable), "argmax"))
        assert isinstance(peak, Minimiser)
        point, curvature = Matrix(peak.variable, peak.size, ONE), peak.body
        for is_transposed in (False, True):
            curvature = self.slope(curvature, point, "∇", is_transposed, partial(_moved, point))
        depth, curvature = (
            replaced(peak.body, peak.variable, peak),
            replaced(curvature, peak.variable, zero_like(point)),
        )
        volume = minus(Mul((peak.size, _LOG_2PI)), Apply("log", (Determinant(curvature),)))
        return Apply("exp", (minus(Div(volume, TWO), depth),))

    def derivative(self, phrase: Phrase) -> Node:
        """∇f(a) and ∇_x f(a) are the slope at a. Anything else is differentiated as it stands."""
        steps: list[Phrase] = []
        while phrase.kind == "derivative":
            steps.insert(0, phrase)
            phrase = phrase.operands[0]
        variables = [step.operands[1] if step.operands[1:] else None for step in steps]
        if phrase.kind == "call" and not any(variables) and "," in phrase.signs and set(phrase.signs) == {"", ","}:
            return self.by_all_arguments(phrase, steps)
        place = self.argument_varied(phrase, variables)
        if place is not None:
            call = phrase if phrase.kind == "call" else phrase.operands[0]
            named = self.definition_of(call)
            slot = self.read(named.arguments[place][1]) if named else call.operands[place]
            point = self.lower(call.operands[place] if call.operands else slot)
            variable = self.stand_in(slot.text, point)
            if steps[0].which == "′" and not self.sizes.is_number(point):
                raise Unreadable("a prime on a function of a vector has several readings", r"Write \nabla f(x).")
            value = self.call(call, {place: variable})
            value = value if call is phrase else Apply("log", (value,))
            self.hold_still(slot.text, value, variable.name)
            for step, printed in zip(steps, variables, strict=True):
                value = self.slope(
                    value,
                    variable,
                    step.which,
                    bool(printed and printed.kind == "transpose"),
                    partial(_moved, variable),
                )
            return replaced(value, variable.name, point)
        if None in variables:
            raise Unreadable("it is unclear what this is differentiated by", r"Write the variable, as in \nabla_x.")
        return self.differentiated(phrase, [(step.which, step.operands[1]) for step in steps])

    def by_all_arguments(self, call: Phrase, steps: list[Phrase]) -> Node:
        """∇f(x, y) takes two numbers as one column."""
        if steps[0].which != "∇" or not (named := self.definition_of(call)):
            raise Unreadable("it is unclear what this is differentiated by", r"Write \frac{\partial}{\partial x}.")
        fault = "so it is unclear what ∇ is by. Write the variable below it"
        point = Blocks(tuple(self.number(each, fault) for each in call.operands), 1)
        variable = self.stand_in("x", point)
        entries = (inner(Unit(numeral(place + 1), variable.rows), variable) for place in range(len(point.cells)))
        value = self.call(call, dict(enumerate(entries)))
        for _, row in named.arguments:
            self.hold_still(spelt(row), value, variable.name)
        for step in steps:
            value = self.slope(value, variable, step.which, False, partial(_moved, variable))
        return replaced(value, variable.name, point)

    def argument_varied(self, operand: Phrase, variables: list[Phrase | None]) -> int | None:
        call = operand.operands[0] if (operand.kind, operand.which) == ("function", "log") else operand
        if call.kind != "call" or by_bayes_rule(call, self.scope):
            return None
        if not (named := self.definition_of(call)):
            return 0 if len(call.operands) == 1 and not any(variables) else None
        arguments = named.arguments
        if not any(variables):
            before = [sign in ("∣", ";") for sign, _ in arguments]
            is_of_the_first = len(arguments) == 1 or (before[1] and call.atom.text in "LℓJℒ")
            return 0 if is_of_the_first else None
        names = {each and (each.operands[0] if each.kind == "transpose" else each).text for each in variables}
        for place, (_, row) in enumerate(arguments):
            if names == {spelt(row)} and call.operands and self.read(row).kind == "name":
                letter = self.lower(self.read(row))
                if isinstance(letter, Name | Matrix) and letter.free.isdisjoint(self.lower(call.operands[place]).free):
                    return place
        return None

    def differentiated(self, operand: Phrase, steps: list[tuple[str, Phrase]]) -> Node:
        bases = [_base_of(variable) for _, variable in steps]
        defined: dict[str, Node] = {}
        for base in bases:
            bare = Atom("letter", base.atom.text)
            whole = base.atom if self.whole(base.atom) or not self.whole(bare) else bare
            if (value := self.whole(whole)) is not None:
                defined[name_of(whole)] = value
        stand_ins = {name: self.stand_in(name, value) for name, value in defined.items()}
        self.models = set()
        with self.binding(dict(stand_ins)):
            value, models = self.lower(operand), set(self.models)
            for (sign, printed), base in zip(steps, bases, strict=True):
                value = self.by_a_letter(value, sign, printed, self.lower(base), operand, models)
        for name, stand_in in stand_ins.items():
            if name not in self.letters.bound and not defined[name].free.isdisjoint(value.free):
                raise Unreadable(
                    f"{name} is defined from letters that stand beside it here, so they cannot be held still"
                )
            value = replaced(value, stand_in.name, defined[name])
        return value

    def by_a_letter(
        self, value: Node, sign: str, printed: Phrase, part: Node, operand: Phrase, models: set[str]
    ) -> Node:
        """`part` is the letter, its entry or its member. What is printed may be its transpose, inverse or square."""
        factors = part.factors if isinstance(part, Product) else (part,)
        letters = [each for each in factors if isinstance(each, Name | Matrix)]
        units = [each for each in factors if isinstance(each, Unit) or isinstance(transposed(each), Unit)]
        if len(letters) != 1 or len(units) != len(factors) - 1:
            raise Unreadable(f"the checker cannot differentiate by {printed.text}", "Use a letter that is not defined.")
        [letter], place = letters, factors.index(letters[0])
        name = letter.text if isinstance(letter, Name) else letter.name
        if isinstance(letter, Name) and sign == "∇" and name not in self.scope.letters:
            raise Unreadable(f"{name} stands under ∇, but is not known to be a vector or a matrix", DECLARE)
        if name in models:
            raise Unreadable(
                f"a definition with noise in it holds {name}, and may or may not move with it", "Mark it {.given}."
            )
        is_telling = any(it.kind == "call" or is_hatted(it.atom) for it in operand.walk()) or operand.kind == "name"
        if name not in value.free and (is_telling or isinstance(letter, Name)):
            raise Unreadable(
                f"{printed.text} does not stand in what is differentiated by it", "Define that as a function of it."
            )
        self.refuse_capture(name, value)
        self.hold_still(name, value)
        is_transposed = printed.kind == "transpose"
        exponent = printed.operands[1].text if printed.kind == "power" else ""
        if (
            exponent not in ("", "−1", "2")
            or (exponent and units)
            or (exponent == "2" and not isinstance(letter, Name))
        ):
            raise Unreadable(f"the checker cannot differentiate by {printed.text}")

        def move(body: Node, step: Node) -> Node:
            change = times(*map(transposed, factors[:place]), step, *map(transposed, factors[place + 1 :]))
            if exponent == "2":  # by the chain rule, which needs no root
                return _moved(letter, body, Div(change, scaled(TWO, letter)))
            if exponent:
                return _moved(letter, body, Neg(times(letter, change, letter)))
            return _moved(letter, body, change)

        return self.slope(value, part, sign, is_transposed, move)

    def slope(
        self, value: Node, variable: Node, sign: str, is_transposed: bool, move: Callable[[Node, Node], Node]
    ) -> Node:
        """The derivative by each entry of the variable in turn, laid out as a vector or a matrix."""
        shape, own = self.sizes.shape(variable), self.sizes.shape(value)
        time = self.letters.fresh("t")
        if shape == (ONE, ONE):
            return Rate(time, move(value, Name(time)))
        if own != (ONE, ONE) and (ONE not in own or shape[1] != ONE):
            raise Unreadable(
                "this derivative has more than two indices", "Differentiate a number, or a vector by a vector."
            )
        indices = [self.letters.new_index(size) for size in shape[: 1 + (shape[1] != ONE)]]
        direction = outer(indices[0][1], indices[1][1]) if indices[1:] else indices[0][1]
        rate: Node = Rate(time, move(value, scaled(Name(time), direction)))
        if own == (ONE, ONE):
            is_free = sign == "∂" and not is_transposed
            self.uses_layouts[0] |= is_free
            node, is_turned = scaled(rate, direction), is_transposed or (is_free and self.layouts[0] == "numerator")
        else:
            self.uses_layouts[1] |= not is_transposed
            node = outer(rate if own[1] == ONE else transposed(rate), direction)
            is_turned = not is_transposed and self.layouts[1] == "denominator"
        for name, unit in indices:
            node = IndexSum(name, node, unit.size)
        return Transposed(node) if is_turned else node

    # Probability

    def moment(self, phrase: Phrase) -> Node:
        if "=" in phrase.signs[2:] and phrase.signs[1] == "∣":  # a function of the values that are given
            if phrase.which == "E" and self.letters.binary.get(phrase.operands[0].text) == "0":
                operands = phrase.operands[0], Phrase("number", which="1", text="1"), *phrase.operands[1:]
                signs = ("", "=", *phrase.signs[1:])
                return self.lower(Phrase("call", operands, atom=Atom("letter", "P"), text=phrase.text, signs=signs))
            return self.undefined(replace(phrase, atom=Atom("word", phrase.which)), {})
        count = phrase.signs.index("∣") if "∣" in phrase.signs else len(phrase.signs)
        if count > 1 + (phrase.which == "Cov") or not set(phrase.signs) <= {"", ",", "∣"}:
            raise Unreadable(f"the checker cannot read the arguments of {phrase.text}")
        self.conditional_on(phrase.operands[count:])
        pieces = self.pieces(phrase.operands[:count])
        for operand, (_, value) in zip(phrase.operands, pieces, strict=False):
            if operand.kind == "name" and not self.scope.definitions_of(operand.atom):
                self.letters.random |= {each.name for each in value.find(Matrix)} or value.free
        for letter, stand_in in self.letters.bound.items():
            if letter in self.letters.random and any(stand_in.free & value.free for _, value in pieces):
                raise _captured(letter)
        if phrase.which == "E":
            return MeanOf(pieces[0][1])
        if phrase.which == "SD":
            value = self.number(phrase.operands[0], "so it has no standard deviation")
            return Power(Covariance(value, value), HALF)
        columns = [self.column(piece, "so it has no covariance") for piece in pieces]
        return Covariance(columns[0], columns[-1])

    def conditional_on(self, phrases: tuple[Phrase, ...]) -> None:
        """Letters that every mean and law is conditional on are simply constants."""
        names = tuple(sorted(phrase.text for phrase in phrases))
        self.conditions.add(names)
        if len(self.conditions) > 1 or any(it.kind != "name" or it.text in self.letters.random for it in phrases):
            self.conditions.remove(names)
            hint = "Condition every mean and law on the same fixed letters, or on none."
            raise Unreadable("the checker cannot read these conditional means of vectors", hint)
        if any(self.scope.definitions_of(phrase.atom) for phrase in phrases):
            raise Unreadable("with vectors, a mean can be conditional only on letters that are not defined")

    def normal_law(self, point: Piece, mean: Piece, spread: Piece) -> tuple[Node, Node, Node]:
        size = self.sizes.shape(self.column(point))[0]
        centre = self.alike([point, mean], "so the one cannot be the mean of the other")[1]
        is_a_root = isinstance(spread[1], Power) and spread[1].exponent == HALF
        if size == ONE and (spread[0] in "στs" or is_a_root or looks_like_a_spread(spread[1])):
            raise Unreadable(f"{spread[0]} may be the variance or its root", r"Write N(\mu, \sigma^2).")
        pairs = [(each, size) for each in self.sizes.shape(spread[1])]
        self.sizes.require(pairs, "so the one cannot be the covariance of the other", spread, point)
        return point[1], centre, spread[1]

    def density(self, phrase: Phrase) -> Node:
        if phrase.which not in NORMALS or len(phrase.operands) != 3:
            distribution = distribution_called(phrase.which, self.table.page.conventions)
            return density_of_a_number(distribution, tuple(map(self.number, phrase.operands)))
        point, mean, spread = self.normal_law(*self.pieces(phrase.operands))
        gap, size = minus(point, mean), self.sizes.shape(point)[0]
        logs = Mul((size, _LOG_2PI)), Apply("log", (Determinant(spread),))
        return Apply("exp", (Neg(Div(Add((*logs, times(transposed(gap), Inverse(spread), gap))), TWO)),))


def _captured(letter: str) -> Unreadable:
    return Unreadable(f"{letter} is random inside a mean, and is also a variable here", "Use another letter for one.")


def _is_an_entry_of_a_matrix(value: Node) -> bool:
    ends = (transposed(value.parts[0]), value.parts[-1]) if isinstance(value, Product) else (value,)
    return all(isinstance(each, Unit) for each in ends) and not any(it.is_a_list for it in value.find(Matrix))


def _base_of(variable: Phrase) -> Phrase:
    base = variable.operands[0] if variable.kind in ("transpose", "power") else variable
    if base.kind != "name":
        raise Unreadable(f"the checker cannot differentiate by {variable.text}")
    return base


def _moved(letter: Name | Matrix, body: Node, change: Node) -> Node:
    """With the change added to a letter. Of a list of matrices, it is added to the one member."""
    if isinstance(letter, Name) or not (member := letter.member):
        return replaced(body, min(letter.free), Add((letter, change)))

    def move(node: Node) -> Node:
        if isinstance(node, Matrix) and node.name == letter.name and node.member:
            return Add((node, scaled(inner(node.member, member), change)))
        return node

    return rewritten(body, move)
