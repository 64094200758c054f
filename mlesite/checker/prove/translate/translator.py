"""Which module translates which kind of node."""

from fractions import Fraction
from typing import assert_never

import sympy
from sympy import Expr, Rational

from mlesite.checker.parse import tree
from mlesite.checker.parse.tree import Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.probability.conditioning import conditional_moment
from mlesite.checker.prove.probability.events import probability
from mlesite.checker.prove.probability.moments import moment
from mlesite.checker.prove.signs.facts import NONZERO, Condition
from mlesite.checker.prove.translate import calculus, constraints, maxima, names, sums
from mlesite.checker.prove.translate.conditions import chosen, condition_of
from mlesite.checker.prove.translate.environment import TOP, Scope
from mlesite.checker.prove.translate.functions import applied, power
from mlesite.checker.prove.translate.translation import Translation

_CONSTANTS = {"e": sympy.E, "π": sympy.pi}


class Translator(Translation):
    """Turns trees into SymPy's values and conditions: Translator(environment_of(premises)).value(node).

    x/x gives 1 if the givens show that x ≠ 0, and otherwise raises Undefined. It raises another Undecided where it has
    no sound method.
    """

    def condition(self, node: Node, scope: Scope = TOP) -> Condition:
        return condition_of(self, node, scope)

    def value(self, node: Node, scope: Scope = TOP) -> Expr:
        if not isinstance(node, tree.Term):
            raise Unreadable("a pair, a ± or an integral without limits cannot stand for one number here")
        match node:
            case tree.Number(digits):
                return Rational(Fraction(digits)) if "." in digits else sympy.Integer(int(digits))
            case tree.Name():
                return names.named(self, node, scope)
            case tree.Add(terms):
                return sympy.Add(*(self.value(term, scope) for term in terms))
            case tree.Mul(factors):
                return sympy.Mul(*(self.value(factor, scope) for factor in factors))
            case tree.Neg(operand):
                return -self.value(operand, scope)
            case tree.Div(top, bottom):
                dividend, divisor = self.value(top, scope), self.value(bottom, scope)
                self.require_sign(node, bottom, divisor, NONZERO, scope)
                return dividend / divisor
            case tree.Power() | tree.Root():
                return power(self, node, scope)
            case tree.Percent(operand):
                return self.value(operand, scope) / 100
            case tree.Constant(letter):
                return _CONSTANTS[letter]
            case tree.Element():
                return names.element(self, node, scope)
            case tree.Call():
                return names.called(self, node, scope)
            case tree.Unknown():
                return names.unknown(self, node, scope)
            case tree.Apply():
                return applied(self, node, scope)
            case tree.Cases():
                return chosen(self, node, scope)
            case tree.At(variable, body, value):
                return self.value(body, scope.vary(variable, self.value(value, scope)))
            case tree.Derivative():
                return calculus.derivative(self, node, scope)
            case tree.PartialDerivative():
                return calculus.slope(self, node, scope)
            case tree.ComponentDerivative():
                return calculus.by_a_member(self, node, scope)
            case tree.Series():
                return sums.series(self, node, scope)
            case tree.Integral():
                return calculus.integral(self, node, scope)
            case tree.Limit():
                return calculus.limit(self, node, scope)
            case tree.Bracket():
                return calculus.bracket(self, node, scope)
            case tree.Extremum():
                return maxima.extremum(self, node, scope)
            case tree.Constrained():
                return constraints.constrained(self, node, scope)
            case tree.SimplexExtremum():
                return constraints.over_a_simplex(self, node, scope)
            case tree.Moment():
                return moment(self, node, scope)
            case tree.Conditional():
                return conditional_moment(self, node, scope)
            case tree.Probability():
                return probability(self, node, scope)
            case tree.Density(meaning=meaning):
                self.methods.append(Method.DENSITY)
                return self.value(meaning, scope)
            case tree.Infinity():
                raise Unreadable("∞ can stand only as a whole side, or as the end of an interval, a sum or a limit")
            case _:
                assert_never(node)
