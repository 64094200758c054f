"""What the inspector says about one candidate. templates/static/readouts.js says the same."""

import math
from dataclasses import dataclass
from fractions import Fraction

from mlesite.figures import numerals
from mlesite.figures.evaluate import Scope, Value, evaluate, exact_product, holds, log_product
from mlesite.values.likelihood import Model


@dataclass(frozen=True)
class Fit:
    """A model with its data."""

    model: Model
    scope: Scope
    estimate: Value | None
    lack: str

    def log(self, at: Value) -> float:
        return log_product(self.model["likelihood"], {**self.scope, "at": at})

    def exact(self, at: Value) -> Fraction | None:
        if self.log(at) == -math.inf:
            return Fraction(0)
        return exact_product(self.model["likelihood"], {**self.scope, "at": at})


def fit_to(model: Model, scope: Scope) -> Fit:
    case = next((case for case in model["cases"] if holds(case["when"], scope)), None)
    if case is None or case["estimate"] is None:
        return Fit(model, scope, None, case["lack"] if case else "unreached")
    return Fit(model, scope, evaluate(case["estimate"], scope), "")


def readouts(fit: Fit, at: Fraction, flat: bool) -> dict[str, str]:
    """The text of each <output>, by its name. On a flat curve every candidate is a best one."""
    log, exact = fit.log(at), fit.exact(at)
    best = at if fit.lack == "tie" and flat else fit.estimate
    peak = math.nan if best is None else fit.log(best)
    largest = max((abs(value) for value in (log, peak) if math.isfinite(value)), default=0)
    texts = {
        "mle": _estimate(fit),
        "likelihood": numerals.quantity(exact, log),
        "loglik": numerals.logarithm(log, largest),
    }
    if best is None or not math.isfinite(peak):
        return texts | dict.fromkeys(("max-likelihood", "ratio", "gap"), "none")
    most = fit.exact(best)
    if best == at or exact == 0:
        ratio: Fraction | None = Fraction(best == at)
    else:
        ratio = exact / most if exact and most else None
    return texts | {
        "max-likelihood": numerals.quantity(most, peak),
        "ratio": numerals.quantity(ratio, log - peak),
        "gap": numerals.logarithm(max(0, peak - log), largest),
    }


def _estimate(fit: Fit) -> str:
    value = fit.estimate
    if value is None:
        return "no unique estimate" if fit.lack == "tie" else "no maximum"
    if value == 0:
        return "0"
    return numerals.quantity(value if isinstance(value, Fraction) else None, math.log(abs(float(value))), value < 0)
