"""Sums and products with symbolic limits, reduced by linearity to sums that cannot be split."""

from collections.abc import Iterator

import sympy
from sympy import Add, Expr, Mul, S, Symbol

from mlesite.proof.failures import Undecided
from mlesite.proof.signs.algebra import coefficients, multiply_out
from mlesite.proof.signs.facts import ANY, NEGATIVE, POSITIVE, ZERO, Condition, Fact, all_of, any_of
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import INDEX, Element, Total


def sum_of(term: Expr, index: Symbol, lower: Expr, upper: Expr, region: Region) -> Expr:
    """The region says what holds for a term whose index is in range."""
    parts = []
    for part in Add.make_args(multiply_out(region.normal(term))):
        constant, varying = part.as_independent(index, as_Add=False)
        if varying.has(Total):
            raise Undecided("the checker cannot separate this sum from the sum inside it")
        if varying.is_Pow and isinstance(varying.base, Element) and region.proves(Fact(varying - varying.base, ZERO)):
            varying = varying.base  # as for 0s and 1s
        if coefficients(varying, index):
            parts.append(constant * sympy.summation(varying, (index, lower, upper)))
        else:
            parts.append(constant * Total(varying.xreplace({index: INDEX}), lower, upper))
    return Add(*parts)


def product_of(term: Expr, index: Symbol, lower: Expr, upper: Expr, region: Region) -> Expr:
    parts = []
    for factor in Mul.make_args(term):
        base, power = factor.as_base_exp()
        if not base.has(index):
            parts.append(base ** sum_of(power, index, lower, upper, region))
        elif region.proves(Fact(factor, POSITIVE)):
            parts.append(sympy.exp(sum_of(sympy.log(factor), index, lower, upper, region)))
        else:
            raise Undecided("the checker needs the factors of this product to be positive, and cannot show it")
    return Mul(*parts)


def bounds(total: Expr, term: Expr, count: Expr, limits: set[Expr], region: Region) -> Iterator[Condition]:
    """If every term is above a limit, their total is above that many limits. Likewise below."""
    for limit in sorted(limits, key=sympy.default_sort_key):
        signs = region.signs(term - limit)
        if signs and signs != ANY and signs != ANY - ZERO:
            filled = all_of(Fact(count, POSITIVE), Fact(total - count * limit, signs))
            yield any_of(filled, all_of(Fact(count, ZERO), Fact(total, ZERO)), Fact(count, NEGATIVE))
    if isinstance(total, Total):
        yield any_of(Fact(count, ANY - ZERO), all_of(Fact(count, ZERO), Fact(total, ZERO)))


def limits_on(element: Expr, facts: Iterator[Fact]) -> set[Expr]:
    """The values that the givens compare an observation with."""
    lines = (coefficients(multiply_out(fact.value), element) for fact in facts)
    return {-line.get(0, S.Zero) / line[1] for line in lines if line and max(line) == 1 and line[1].is_Rational}
