"""SymPy's values as the plain data that the explorer and the figures evaluate."""

from collections.abc import Mapping

import sympy
from sympy import Expr

from mlesite.checker.prove.failures import Obstacle, Undecided
from mlesite.checker.prove.trees import tree_of
from mlesite.values.likelihood import Expression

_OPERATORS = {sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.log: "log", sympy.Abs: "abs", sympy.factorial: "!"}


class Writer:
    def __init__(self, leaves: Mapping[Expr, str], operators: Mapping[type, str] = {}) -> None:
        self.leaves, self.operators = {sympy.E: "e", sympy.pi: "pi", **leaves}, {**_OPERATORS, **operators}
        self.statistics: list[Expression] = []

    def write(self, value: Expr) -> Expression:
        if value in self.leaves:
            return self.leaves[value]
        if value.is_Rational:
            return str(value.p) if value.q == 1 else f"{value.p}/{value.q}"  # SymPy's printer is slow
        if isinstance(value, sympy.exp):
            return ["^", "e", self.write(value.args[0])]
        if value.func in self.operators:
            return [self.operators[value.func], *map(self.write, value.args)]
        raise Undecided(Obstacle.NOT_COMPUTABLE, tree_of(value))

    def statistic(self, written: Expression) -> Expression:
        """The leaf for something that is worked out once, and not at each point of a curve."""
        if written not in self.statistics:
            self.statistics.append(written)
        return f"s{self.statistics.index(written)}"
