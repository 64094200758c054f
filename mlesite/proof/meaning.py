"""A tree's value in SymPy. Each part is proved to be defined before SymPy gets a chance to cancel it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr, Rational, S, Symbol

from mlesite.notation.show import show
from mlesite.notation.tree import Definition, Node, Unreadable
from mlesite.proof import binders
from mlesite.proof.failures import WHOLE, Undecided, Undefined
from mlesite.proof.scope import TOP, Scope
from mlesite.proof.signs.facts import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    RELATION_OF,
    ZERO,
    Condition,
    Fact,
    Signs,
    all_of,
    any_of,
    substitute,
)
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import INDEX, Element

MAX_EXPONENT = 100_000
MAX_BITS = 1_000_000
MAX_FACTORIAL = 20_000
_CONSTANTS = {"e": sympy.E, "π": sympy.pi}


@dataclass(frozen=True)
class World:
    """What a formula is read against: symbols and what is given of them, or the numbers of one point."""

    definitions: Mapping[str, Definition]
    variable: Callable[[str], Expr]
    element: Callable[[str, Expr], Expr]
    region: Region = Region()  # noqa: RUF009 - frozen
    of_every_element: tuple[Condition, ...] = ()  # about Element(family, INDEX)
    names_observations: bool = True  # particular ones, such as x_1, so that sums must be written out to reach them


class Meaning:
    """Reads trees in one world. Its region grows by what is true of the sums and maxima that it meets."""

    def __init__(self, world: World, assuming: bool = False) -> None:
        self.world, self.region = world, world.region
        self.assuming = assuming  # a given is taken to be defined, where a claim must be proved to be
        self.poles: list[Symbol] | None = None  # while log 0 is allowed, a symbol for each one's infinite size
        self.methods: list[str] = []

    def apart(self) -> "Meaning":
        """A reader that knows as much as this one, and whose findings stay its own."""
        return Meaning(replace(self.world, region=self.region))

    def within(self, scope: Scope) -> Region:
        return self.region & all_of(*scope.conditions)

    def require(self, condition: Condition, scope: Scope, failure: Undecided) -> None:
        if self.assuming and not self.within(scope).may_allow(condition):
            raise failure
        if self.assuming and not scope.own:
            self.region &= condition
        elif not self.assuming and not self.within(scope).proves(condition):
            raise failure

    def require_sign(self, part: Node, subject: Node, value: Expr, signs: Signs, scope: Scope) -> None:
        self.require(Fact(value, signs), scope, Undefined(part, subject, f"{RELATION_OF[signs]} 0"))

    def require_whole(self, part: Node, subject: Node, value: Expr) -> None:
        if not value.is_integer:
            raise Undefined(part, subject, WHOLE)

    def value(self, node: Node, scope: Scope = TOP) -> Expr:
        if node.kind in binders.READERS:
            return binders.READERS[node.kind](self, node, scope)
        if node.kind == "call":
            return self.call(node, scope)
        parts = [self.value(operand, scope) for operand in node.operands]
        match node.kind, parts:
            case "number", _:
                return Rational(Fraction(node.text))
            case "name", _:
                return self.name(node.text, scope)
            case "element", [index]:
                return self.element(node, index, scope)
            case "add", _:
                return sympy.Add(*parts)
            case "mul", _:
                return sympy.Mul(*parts)
            case "neg", [value]:
                return -value
            case "percent", [value]:
                return value / 100
            case "div", [top, bottom]:
                self.require_sign(node, node.operands[1], bottom, NONZERO, scope)
                return top / bottom
            case "pow", [base, exponent]:
                return self.power(node, base, exponent, scope)
            case "root", [radicand, degree] if degree.is_Integer and degree > 1:
                return self.power(node, radicand, 1 / degree, scope)
            case "abs", [value]:
                if scope.moves(value):
                    self.require_sign(node, node.operands[0], value, NONZERO, scope)
                return abs(value)
            case "function", [value]:
                return self.function(node, value, scope)
            case "factorial", [value]:
                return self.factorial(node, node.operands[0], value, scope)
            case "binomial", [total, chosen]:
                return self.binomial(node, total, chosen, scope)
            case "infinity", _:
                raise Unreadable("∞ can stand only as a whole side, or as the end of an interval or integral")
        raise Undecided("the checker takes a root only to a printed whole degree")

    def divergence(self, node: Node, scope: Scope) -> int:
        """1 or -1 for what is infinite by way of log 0, and 0 for what is finite."""
        reader, poles = self.apart(), list[Symbol]()
        reader.poles = poles
        value = reader.value(node, scope)
        rates = [value.diff(pole) for pole in poles]
        signs = {None if rate.has(*poles) else reader.within(scope).signs(rate) for rate in rates}
        if signs not in (set(), {POSITIVE}, {NEGATIVE}):
            raise Undecided(f"{show(node)} takes log 0 in a way that has no value, such as 0·∞ or ∞ − ∞")
        return (POSITIVE in signs) - (NEGATIVE in signs)

    def name(self, name: str, scope: Scope) -> Expr:
        if name in scope.bound:
            return scope.bound[name]
        if name in scope.hidden:
            message = f"{name} is a variable of its own here, and a definition that is used also mentions {name}"
            raise Unreadable(message, f"Use another letter, or make {name} a parameter of that definition.")
        if name in scope.varied:
            return scope.varied[name]
        if name in self.world.definitions:
            return self.defined_symbol(self.world.definitions[name].body, scope.inside_definition({}))
        return _CONSTANTS[name] if name in _CONSTANTS else self.world.variable(name)

    def defined_symbol(self, body: Node, scope: Scope) -> Expr:
        """The best μ is found at some σ. If it turns out not to hang on σ, it can be used while σ is varied."""
        try:
            return self.value(body, scope)
        except Unreadable:
            if body.kind not in ("argmax", "argmin") or scope.varied:
                raise
            value = self.value(body)
            if any(symbol.name in scope.hidden or symbol.name.startswith("argmax#") for symbol in value.free_symbols):
                raise
            return value

    def element(self, node: Node, index: Expr, scope: Scope) -> Expr:
        if node.text in scope.bound or scope.moves(index):
            raise Unreadable(f"{node.text} with a subscript cannot depend on a variable that is not its index")
        if index.is_Integer and f"{node.text}_{index}" in self.world.definitions:
            return self.name(f"{node.text}_{index}", scope)
        value = self.world.element(node.text, index)
        self.learn_of_elements(value)
        return value

    def learn_of_elements(self, value: Expr) -> None:
        for index in sorted({element.args[1] for element in value.atoms(Element)}, key=sympy.default_sort_key):
            for condition in self.world.of_every_element:
                self.region &= substitute(condition, {INDEX: index})

    def call(self, node: Node, scope: Scope) -> Expr:
        definition = self.world.definitions[node.text]
        arguments = {
            parameter: self.value(argument, scope)
            for parameter, argument in zip(definition.parameters, node.operands, strict=True)
            # In L(θ) at the top, θ means the same inside and out, so there is nothing to be ambiguous about.
            if argument != Node("name", text=parameter) or parameter in scope.bound
        }
        return self.value(definition.body, scope.inside_definition(arguments))

    def power(self, node: Node, base: Expr, exponent: Expr, scope: Scope) -> Expr:
        _check_size(base, exponent)
        subject = node.operands[0]
        if exponent.is_Integer:
            if exponent < 0:
                self.require_sign(node, subject, base, NONZERO, scope)
        elif scope.moves(base) and not scope.moves(exponent) and self.region.proves(Fact(exponent, ZERO)):
            return S.One
        elif scope.moves(base) or scope.moves(exponent):
            self.require_sign(node, subject, base, NONZERO if exponent.is_integer else POSITIVE, scope)
        else:
            if not exponent.is_integer:
                self.require_sign(node, subject, base, NONNEGATIVE, scope)
            no_pole = any_of(Fact(base, NONZERO), Fact(exponent, NONNEGATIVE))
            self.require(no_pole, scope, Undefined(node, subject, "≠ 0"))
        return base**exponent

    def function(self, node: Node, value: Expr, scope: Scope) -> Expr:
        if node.text == "log":
            if self.poles is not None and not scope.moving and self.within(scope).proves(Fact(value, ZERO)):
                self.poles.append(Symbol(f"pole {len(self.poles)}", positive=True))
                return -self.poles[-1]
            self.require_sign(node, node.operands[0], value, POSITIVE, scope)
        else:
            _check_size(sympy.E, value)
        return getattr(sympy, node.text)(value)

    def factorial(self, part: Node, subject: Node, value: Expr, scope: Scope) -> Expr:
        self.require_whole(part, subject, value)
        self.require_sign(part, subject, value, NONNEGATIVE, scope)
        if value.is_number and value > MAX_FACTORIAL:
            raise Undecided(f"this factorial is too large to check: the limit is {MAX_FACTORIAL:,}!")
        return sympy.factorial(value)

    def binomial(self, node: Node, total: Expr, chosen: Expr, scope: Scope) -> Expr:
        top, bottom = node.operands
        whole, part = self.factorial(node, top, total, scope), self.factorial(node, bottom, chosen, scope)
        if chosen.is_Integer and (total.is_Integer or chosen < 20):
            return sympy.expand_func(sympy.binomial(total, chosen))
        rest = Node("add", (top, Node("neg", (bottom,))))
        return whole / (part * self.factorial(node, rest, total - chosen, scope))


def _check_size(base: Expr, exponent: Expr) -> None:
    size = abs(exponent.as_coeff_Add()[0] if not exponent.is_number else exponent.evalf(5))
    bits = max((max(abs(n.p), n.q).bit_length() for n in base.atoms(Rational)), default=1)
    growth = max(
        (abs(power.as_base_exp()[1]) for power in base.atoms(sympy.Pow, sympy.exp) if power.is_number), default=1
    )
    if base not in (S.Zero, S.One) and (size * growth > MAX_EXPONENT or size * bits > MAX_BITS):
        raise Undecided(
            f"this power is too large to check: the limits are exponent {MAX_EXPONENT:,} and {MAX_BITS:,} bits"
        )
