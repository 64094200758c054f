"""The factor that one observation brings to the likelihood, as a short label such as 1−θ."""

from fractions import Fraction

from mlesite.figures.evaluate import evaluate, precise
from mlesite.values.likelihood import Expression, Model

LONGEST_LABEL = 9


def factor_label(model: Model, x: Fraction) -> str:
    """Empty when the factor is more than a few sums and products: its value alone is then shown."""
    bases = []
    for factor in model["observation"]:
        power = evaluate(factor["power"], {"x": x, "at": precise.nan})
        if power not in (0, 1):
            return ""
        if power == 1:
            bases.append(factor["base"])
    label = _written(["*", *bases], {"at": model["parameter"], "x": str(x), "pi": "π"})
    return label if len(label) <= LONGEST_LABEL and "?" not in label else ""


def _written(expression: Expression, names: dict[str, str]) -> str:
    if isinstance(expression, str):
        return names.get(expression, expression).replace("-", "−")
    operator, *operands = expression
    terms = [_written(operand, names) for operand in operands]
    if operator == "+":
        return "+".join(sorted(terms, key=lambda term: term.startswith("−"))).replace("+−", "−")
    if operator != "*":
        return "?"
    if len(terms) > 1:
        terms = [f"({term})" if "+" in term or "−" in term[1:] else term for term in terms]
    product = "·".join(terms)
    return "−" + product.removeprefix("−1·") if product.startswith("−1·") else product
