"""The two things that the checker adds to SymPy's expressions: an observation, and a sum that stays a sum."""

from sympy import Expr, Function, S, Symbol

INDEX = Symbol("i#", integer=True)  # every Total runs over this one, so that equal sums are equal expressions


def variable(name: str, whole: bool = False) -> Symbol:
    return Symbol(name, integer=True) if whole else Symbol(name, real=True)


class Element(Function):  # type: ignore[misc]
    """x_i, as Element(family, index). The family's symbol says whether its members are whole."""

    is_real = True
    is_number = False

    @staticmethod
    def of(name: str, index: Expr, whole: bool = False) -> Expr:
        return Element(variable(name + "_", whole), index)

    @property
    def family(self) -> str:
        return str(self.args[0].name[:-1])

    def _eval_is_integer(self) -> bool | None:
        return self.args[0].is_integer or None


class Total(Function):  # type: ignore[misc]
    """Total(term, lower, upper) is the sum of the term over INDEX."""

    is_real = True
    is_number = False

    @classmethod
    def eval(cls, term: Expr, lower: Expr, upper: Expr) -> Expr | None:
        return S.Zero if term == 0 else None

    def _eval_is_integer(self) -> bool | None:
        return self.args[0].is_integer or None

    def _eval_derivative(self, by: Symbol) -> Expr:
        term, lower, upper = self.args  # the limits are whole, so they are never what varies
        return Total(term.diff(by), lower, upper)
