"""Everything that the page shows of a figure before any script runs."""

import math
from typing import Any

from mlesite.figures import axes, numerals
from mlesite.figures.floats import Scope, formula_of
from mlesite.figures.panels import Undrawable, axis_of, draw_panel
from mlesite.figures.sampling import Draws, draw_from
from mlesite.values.figure import FIRST_DRAWS, MOST_TERMS, Fault, FigureModel, Sample, Slider

MOST_STOPS = 100_000


def draw_figure(model: FigureModel) -> dict[str, Any] | Fault:
    try:
        return _scene(model)
    except Undrawable as error:
        return Fault(*error.args)


def _scene(model: FigureModel) -> dict[str, Any]:
    scope: dict[str, float] = {}
    sliders = []
    for index, slider in enumerate(model["sliders"]):
        sliders.append(_slider(slider, scope))
        scope[f"p{index}"] = sliders[-1]["value"]
    for index, statistic in enumerate(model["statistics"]):
        scope[f"s{index}"] = formula_of(statistic)(scope)
    draws = _draws(model["sample"], scope) if model["sample"] else Draws({}, [])
    readouts = []
    for readout in model["readouts"]:
        if math.isnan(value := formula_of(readout["value"])(scope)):
            raise Undrawable(readout["number"], "this has no value where the figure starts", "check the givens")
        readouts.append(numerals.reading(value))
    return {
        "sliders": sliders,
        "readouts": readouts,
        "drawn": len(draws.values),
        "panels": [draw_panel(panel, scope, draws) for panel in model["panels"]],
    }


def _slider(slider: Slider, scope: Scope) -> dict[str, Any]:
    low, high = axis_of(slider, scope, may_be_a_point=slider["step"] is not None)
    step = slider["step"] or float(axes.round_above(numerals.of_float(high - low) / 250))
    if (high - low) / step > MOST_STOPS:
        raise Undrawable(slider["number"], f"a slider has at most {MOST_STOPS:,} steps", "choose a larger step")
    value = formula_of(slider["start"])(scope) if slider["start"] else low + (high - low) / step // 2 * step
    if not low <= value <= high or (slider["whole"] and value % 1):
        raise Undrawable(slider["number"], f"the slider cannot start at {numerals.reading(value)}", "set start:")
    return {"low": low, "high": high, "step": step, "value": value, "text": numerals.reading(value)}


def _draws(sample: Sample, scope: Scope) -> Draws:
    low, high = axis_of(sample, scope, may_be_a_point=True)
    if high - low > MOST_TERMS:
        raise Undrawable(sample["number"], f"a draw takes at most {MOST_TERMS:,} values", "narrow the range")
    chance = formula_of(sample["chance"])
    chances = {float(value): chance({**scope, "d": value}) for value in range(math.ceil(low), math.floor(high) + 1)}
    total = sum(chances.values())
    if not (abs(total - 1) < 1e-3 and min(chances.values()) >= 0):
        message = f"the chances of these whole numbers add up to {numerals.reading(total)}"
        raise Undrawable(sample["number"], message, "they must add up to 1, and none may be negative")
    return draw_from(chances, FIRST_DRAWS)
