"""Everything that the page shows for one preset before any script runs."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from mlesite.figures import axes, numerals
from mlesite.figures.curves import curve_svg
from mlesite.figures.evaluate import holds, summarise
from mlesite.figures.readouts import Fit, fit_to, readouts
from mlesite.values.likelihood import Model


def draw(
    model: Model, window: tuple[Fraction, Fraction], step: Fraction, data: tuple[Fraction, ...], at: Fraction
) -> dict[str, Any] | str:
    """The preset's plots and readouts as JSON, or what is wrong with it."""
    if fault := _slider_fault(model, window, step) or _data_fault(model, data):
        return fault
    low, high = window
    fit = fit_to(model, summarise(model, data))
    for candidate in (at, *(low + (high - low) * i / 20 for i in range(21))):
        if not fit.log(candidate) < math.inf:
            return f"the likelihood of these data has no finite value at {model['parameter']} = {float(candidate):g}"
    if fit.estimate is not None and not math.isfinite(fit.estimate):
        return "the estimate has no finite value for these data"
    return _drawing(fit, window, at) | {"at": numerals.fixed(at, numerals.places_of(low, step) or 0)}


def _slider_fault(model: Model, window: tuple[Fraction, Fraction], step: Fraction) -> str | None:
    for end in window:
        if not holds(model["domain"], {"at": end}):
            return f"the window ends at {numerals.plain(end)}, which is outside the domain of {model['parameter']}"
    if numerals.places_of(*window, step) is None or max(map(abs, window)) > numerals.LARGEST:
        return f"the window and the step must have at most 6 decimals, and lie within ±{numerals.LARGEST:,}"
    return None


def _data_fault(model: Model, data: tuple[Fraction, ...]) -> str | None:
    for x in dict.fromkeys(data):
        if abs(x) > numerals.LARGEST or numerals.places_of(x) is None:
            return f"the observation {x} must have at most 6 decimals, and lie within ±{numerals.LARGEST:,}"
        if not holds(model["support"], {"x": x}):
            return f"the observation {numerals.plain(x)} is outside the model's support"
    return None


def _drawing(fit: Fit, window: tuple[Fraction, Fraction], at: Fraction) -> dict[str, Any]:
    low, width = float(window[0]), float(window[1] - window[0])
    rough = replace(fit, scope={name: float(value) for name, value in fit.scope.items()})  # fast, and enough to draw

    def log_at(share: float) -> float:
        return rough.log(low + share * width)

    peak = None
    if fit.estimate is not None and window[0] <= fit.estimate <= window[1]:
        peak = float(fit.estimate - window[0]) / width
    top, fall = axes.extent(log_at, peak)
    applies = {
        fit.lack if fit.scope["n"] else "empty": fit.estimate is None,
        "outside": fit.estimate is not None and peak is None,
        "impossible": fit.log(at) == -math.inf,
    }

    def plot(axis: axes.Axis) -> dict[str, Any]:
        ticks, scale = axis.ticks()
        return {
            "svg": curve_svg(axes.trace(lambda share: axis.height(log_at(share)), peak)),
            "ticks": [[round(share, 4), label] for share, label in ticks],
            "scale": scale,
            "peak": None if peak is None else [round(peak, 4), round(axis.height(top), 4)],
            "candidate": [round(float(at - window[0]) / width, 4), round(max(-1, axis.height(fit.log(at))), 4)],
        }

    return {
        "likelihood": plot(axes.Axis(False, top, fall or 1)),
        "loglik": plot(axes.Axis(True, top, fall or 1)),
        "ticks": [[round(share, 4), label] for share, label in axes.ticks(low, width)],
        "readouts": readouts(fit, at, flat=not fall),
        "notes": [note for note, shown in applies.items() if shown],
    }
