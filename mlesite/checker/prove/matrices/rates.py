"""Derivatives of trees with shapes, by the product and chain rules. They are taken before any given is used."""

from functools import lru_cache

from msgspec.structs import replace

from mlesite.checker.bind.matrices import terms as t
from mlesite.checker.bind.matrices.terms import replaced, scaled, shape_of, times, zero_like
from mlesite.checker.parse.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Div,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    literal,
    minus,
    numeral,
    sum_of,
)
from mlesite.checker.prove.matrices.outcomes import Unshown


@lru_cache(maxsize=1024)
def without_rates(node: Node) -> Node:
    """With derivatives and integrals worked out. What was differentiated stays, times 0, as it needs a value too."""
    if not node.has(t.Rate, t.LogIntegral):
        return node
    if isinstance(node, t.LogIntegral):
        return without_rates(node.formula)
    node = node.with_parts(without_rates)
    if not isinstance(node, t.Rate):
        return node
    slope, value = (t.at_zero(each, node.variable) for each in (_slope(node.body, node.variable), node.body))
    return Add((slope, scaled(ZERO, value)))


def jacobian(column: Node, name: str, variable: Node) -> Node:
    """Of a column or a number, by the column that has this name: a row for each entry of the first."""
    size, time, index = shape_of(variable)[0], f"t#{len(column.walk())}", f"i#{len(column.walk())}#slope"
    if size == ONE:
        return without_rates(t.Rate(time, replaced(column, name, Add((variable, Name(time))))))
    unit = t.Unit(Name(index), size)
    rate = t.Rate(time, replaced(column, name, Add((variable, scaled(Name(time), unit)))))
    return without_rates(t.IndexSum(index, t.outer(rate, unit), size))


def _slope(node: Node, time: str) -> Node:
    if time not in node.free or (isinstance(node, Mul) and node.factors[0] == ZERO):
        return zero_like(node)

    def slope(part: Node) -> Node:
        return _slope(part, time)

    def by_each(parts: tuple[Node, ...]) -> list[tuple[Node, ...]]:
        moving = (place for place, part in enumerate(parts) if time in part.free)
        return [(*parts[:place], slope(parts[place]), *parts[place + 1 :]) for place in moving]

    match node:
        case Name():
            return ONE
        case Add(terms):
            moving = tuple(each for each in map(slope, terms) if not t.is_zero(each))
            return sum_of(moving) if moving else zero_like(node)
        case Neg(operand) | t.Transposed(operand) | t.Trace(operand) | t.MeanOf(operand):
            return type(node)(slope(operand))
        case t.IndexSum(index, body, size):
            return t.IndexSum(index, slope(body), size)
        case t.Block(whole):
            return replace(node, whole=slope(whole))
        case t.Blocks():
            return node.with_parts(slope)
        case Mul(factors) | t.Product(factors):
            return sum_of(tuple(map(type(node), by_each(factors))))
        case t.Covariance():
            return sum_of(tuple(t.Covariance(*pair) for pair in by_each(node.parts)))
        case Div(top, bottom) if time in bottom.free:
            return minus(Div(slope(top), bottom), Div(scaled(slope(bottom), top), Power(bottom, TWO)))
        case Div(top, bottom):
            return Div(slope(top), bottom)
        case t.Inverse(operand):
            return Neg(times(node, slope(operand), node))
        case t.Determinant(operand) if t.is_number(operand):
            return slope(operand)
        case t.Determinant(operand):
            return scaled(node, t.Trace(times(t.Inverse(operand), slope(operand))))
        case Power(base, exponent) if time in exponent.free:
            return scaled(slope(Mul((exponent, Apply("log", (base,))))), node)
        case Power(base, exponent) if (degree := literal(exponent)) and degree.denominator == 1:
            return Mul((exponent, Power(base, numeral(degree - 1)), slope(base)))
        case Power(base, exponent):
            return Div(Mul((exponent, node, slope(base))), base)
        case Apply(function, (argument,)) if function not in ("factorial", "gamma"):
            outside = {
                "exp": node,
                "log": Div(ONE, argument),
                "abs": Div(node, argument),
                "sin": Apply("cos", (argument,)),
                "cos": Neg(Apply("sin", (argument,))),
                "tanh": minus(ONE, Power(node, TWO)),
            }
            return Mul((outside[function], slope(argument)))
    raise Unshown("smooth", node)
