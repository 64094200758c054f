"""What the checker adds to SymPy's expressions. To the logic of signs, each is one more real number."""

from collections.abc import Iterable
from functools import lru_cache

import sympy
from sympy import Expr, Function, S, Symbol


@lru_cache(maxsize=1024)
def variable(name: str, whole: bool = False) -> Symbol:
    """The symbol for a lesson's name: a real number, or with `whole` an integer."""
    return Symbol(name, integer=True) if whole else Symbol(name, real=True)


class Auxiliary(Symbol):  # type: ignore[misc]
    """A symbol that the prover makes up. It equals none of a lesson's, so no given can reach it.

    Its class says what it stands for. Its label only tells it from others of that class, and is never read.
    """

    @classmethod
    def labelled(cls, *label: object, whole: bool = False, **assumptions: bool) -> Symbol:
        """Equal labels give equal symbols, so that equal questions share their cached answers."""
        kind = {"integer": True} if whole else {"real": True}
        return cls("".join(f"{part}#" for part in label), **kind, **assumptions)

    @classmethod
    def class_key(cls) -> tuple[int, int, str]:
        return Symbol.class_key()  # type: ignore[no-any-return]  # so that it is sorted among a lesson's symbols


class BoundVariable(Auxiliary):
    """The variable of a sum, an integral, a limit, a derivative or an argmax, or a definition's parameter."""


class Maximiser(Auxiliary):
    """An argmax that no one formula gives in every case. The region holds its value case by case."""


class RandomIndex(Auxiliary):
    """An index that the data decide, such as that of the greatest observation. No law is about the member there."""


class Pole(Auxiliary):
    """The positive size of something infinite, such as −log 0, while it is compared with a printed ∞."""


class Family(Auxiliary):
    """The x of x_i. It has the lesson's name, and is an integer if the list's members are."""


INDEX = BoundVariable.labelled("i", whole=True)  # every Summation runs over it, so that equal sums are equal
ROW = BoundVariable.labelled("row", whole=True)  # the i of a given on a sum for each i, such as Σ_k y_ik = 1
ALONG = BoundVariable.labelled("x")  # likewise for every DefiniteIntegral


def names_in(value: Expr) -> set[str]:
    """The lesson's names that stand in a value as numbers: {"a"} for a·x_1."""
    return {symbol.name for symbol in value.free_symbols if not isinstance(symbol, Auxiliary)}


def has_random_index(value: Expr) -> bool:
    return bool(value.has(RandomIndex))


def in_order(values: Iterable[Expr]) -> list[Expr]:
    """A set's own order differs from run to run, and so would a proof."""
    return sorted(values, key=sympy.default_sort_key)


class Opaque(Function):  # type: ignore[misc]
    """A part whose value is not known. Equal parts are the same real number, and nothing else is assumed of them."""

    is_real = True
    is_number = False


def hides(value: Expr, *symbols: Expr, kinds: tuple[type, ...] = (Opaque,)) -> bool:
    """Whether one of the symbols stands inside an opaque part."""
    return any(part.has(*symbols) for part in value.atoms(*kinds))


class IndexedValue(Opaque):
    """x_i, as IndexedValue(family, index). The family's symbol says whether its members are whole."""

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(name: str, indices: tuple[Expr, ...], whole: bool = False) -> Expr:
        return IndexedValue(Family(name, integer=True) if whole else Family(name, real=True), *indices)

    @property
    def family(self) -> str:
        return str(self.args[0].name)

    @property
    def indices(self) -> tuple[Expr, ...]:
        return tuple(self.args[1:])

    def _eval_is_integer(self) -> bool | None:
        return self.args[0].is_integer or None


class Summation(Opaque):
    """Summation(term, lower, upper) is the sum of the term over INDEX."""

    @classmethod
    def eval(cls, term: Expr, lower: Expr, upper: Expr) -> Expr | None:
        return S.Zero if term == 0 else None

    @property
    def term(self) -> Expr:
        return self.args[0]

    @property
    def lower(self) -> Expr:
        return self.args[1]

    @property
    def upper(self) -> Expr:
        return self.args[2]

    @property
    def ends(self) -> tuple[Expr, Expr]:
        return self.lower, self.upper

    def _eval_is_integer(self) -> bool | None:
        return self.term.is_integer or None

    def _eval_derivative(self, by: Symbol) -> Expr:
        return Summation(self.term.diff(by), *self.ends)  # the ends are whole, so they are never what varies


class InnerSum(Opaque):
    """InnerSum(term, index, lower, upper) is a sum that stands in the term of another."""

    def _eval_derivative(self, by: Symbol) -> Expr:
        slope = self.args[0].diff(by)
        return InnerSum(slope, *self.args[1:]) if slope != 0 else S.Zero


class Delta(Opaque):
    """Delta(gap) is 1 where the gap is 0, and else 0. No variable of a derivative stands in it."""

    is_integer = True

    @classmethod
    def eval(cls, gap: Expr) -> Expr | None:
        if gap.is_Rational:
            return S(int(gap == 0))
        return cls(-gap) if gap.could_extract_minus_sign() else None

    def _eval_power(self, exponent: Expr) -> Expr | None:
        return self if exponent.is_Integer and exponent > 0 else None


class Mean(Opaque):
    """The mean of a product of random variables whose distribution does not give it."""


class ConditionalMean(Opaque):
    """ConditionalMean(product, variables) is the mean of a product given some variables, and so a function of them."""

    @property
    def known(self) -> frozenset[Expr]:
        return frozenset(self.args[1])


class MeanAt(Opaque):
    """MeanAt(product, variables, values) is that function at some values."""


class DefiniteIntegral(Opaque):
    """DefiniteIntegral(integrand, lower, upper) is an integral, over ALONG, of a function that is not known."""


class Unspecified(Opaque):
    """Unspecified(name, orders, *arguments) is a value of a smooth function, or of one of its derivatives."""

    def _eval_derivative(self, by: Symbol) -> Expr:
        name, orders, *arguments = self.args
        raised = (sympy.Tuple(*orders[:at], orders[at] + 1, *orders[at + 1 :]) for at in range(len(orders)))
        return sympy.Add(
            *(Unspecified(name, more, *arguments) * each.diff(by) for more, each in zip(raised, arguments, strict=True))
        )


class Enclosed(Function):  # type: ignore[misc]
    """Enclosed(lower, upper, label) is a real number between two fractions. Equal labels are the same number."""

    is_real = True

    def _eval_evalf(self, precision: int) -> Expr | None:
        lower, upper, _ = self.args
        return ((lower + upper) / 2)._eval_evalf(precision) if lower * upper > 0 else None


class InverseErf(sympy.erfinv):  # type: ignore[misc]
    """Made only of a value between −1 and 1, so it is real and finite, which SymPy's own does not know."""

    is_real = True

    @classmethod
    def eval(cls, value: Expr) -> Expr | None:
        return -cls(-value) if value.could_extract_minus_sign() else super().eval(value)

    def _eval_evalf(self, precision: int) -> Expr | None:
        return sympy.erfinv(*self.args)._eval_evalf(precision)
