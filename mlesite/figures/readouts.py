"""What the inspector says about one candidate. templates/scripts/explorer/readouts.js says the same."""

from dataclasses import dataclass
from fractions import Fraction

from mlesite.figures import numerals
from mlesite.figures.evaluate import (
    Rounded,
    Scope,
    Value,
    as_fraction,
    evaluate,
    exact_product,
    holds,
    is_finite,
    log_product,
    precise,
)
from mlesite.values.likelihood import Model


@dataclass(frozen=True)
class Fit:
    """A model with its data."""

    model: Model
    scope: Scope
    estimate: Value | None
    lack: str

    def log(self, at: Value) -> Rounded:
        return log_product(self.model["likelihood"], {**self.scope, "at": at})

    def exact(self, at: Value) -> Fraction | None:
        return exact_product(self.model["likelihood"], {**self.scope, "at": at})


def fit_to(model: Model, scope: Scope) -> Fit:
    case = next((case for case in model["cases"] if holds(case["when"], scope)), None)
    if case is None or case["estimate"] is None:
        return Fit(model, scope, None, case["lack"] if case else "unreached")
    return Fit(model, scope, evaluate(case["estimate"], scope), "")


def from_log(log: Rounded) -> tuple[Fraction, int]:
    """The number with this log, as digits from 1 to 10 and a power of ten."""
    nudged = log + precise.mpf("1e-30")  # or the log of 0.001 could give 9.99… × 10⁻⁴
    exponent = int(precise.floor(nudged / precise.ln10))
    return as_fraction(precise.exp(nudged - exponent * precise.ln10)), exponent


def value_text(value: Value) -> str:
    return numerals.quantity(as_fraction(value), exact=isinstance(value, Fraction))


def readouts(fit: Fit, at: Fraction, flat: bool) -> dict[str, str]:
    """The text of each <output>, by its name. On a flat curve every candidate is a best one."""
    log, exact = fit.log(at), fit.exact(at)
    lack = "no unique estimate" if fit.lack == "tie" else "no maximum"
    texts = {
        "mle": lack if fit.estimate is None else value_text(fit.estimate),
        "likelihood": _product(exact, log),
        "loglik": _logarithm(log),
    }
    best = at if fit.lack == "tie" and flat else fit.estimate
    peak = precise.nan if best is None else fit.log(best)
    if not is_finite(peak):
        return texts | dict.fromkeys(("max-likelihood", "ratio", "gap"), "none")
    most = fit.exact(best)
    ratio = exact / most if exact and most else None
    return texts | {
        "max-likelihood": _product(most, peak),
        "ratio": _product(Fraction(1) if as_fraction(best) == at else ratio, log - peak),
        "gap": _logarithm(peak - log),
    }


def _product(exact: Fraction | None, log: Rounded) -> str:
    return numerals.product(exact, *from_log(log)) if is_finite(log) else "0"


def _logarithm(value: Rounded) -> str:
    if is_finite(value):
        return numerals.logarithm(as_fraction(value))
    return "+∞" if value > 0 else "−∞"
