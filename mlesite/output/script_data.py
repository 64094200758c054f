"""What the page's scripts are told about an explorer or a figure."""

import json
from collections.abc import Mapping
from itertools import chain
from typing import Any

from mlesite.figures.numerals import plain
from mlesite.values.figure import FigureModel, Mark, Panel, moves
from mlesite.values.lesson import Explorer
from mlesite.values.likelihood import MOST_DIGITS, MOST_OBSERVATIONS, MOST_PLACES, Model


def settings_of(explorer: Explorer, model: Model, first_drawing: Mapping[str, Any]) -> dict[str, Any]:
    """`Settings` in tests/browser/types.d.ts."""
    binary = explorer.source.kind == "binary"
    separator = "" if binary else ","
    low, high = explorer.window
    return {
        "model": model,
        "kind": explorer.source.kind,
        "window": {"low": plain(low), "high": plain(high), "step": plain(explorer.step)},
        "start": first_drawing["at"].replace("−", "-"),
        "presets": [
            separator.join(str(x.numerator) if x.denominator == 1 else plain(x) for x in preset.data)
            for preset in explorer.presets
        ],
        "factors": first_drawing["factors"] if binary else [],
        "limits": {"most": MOST_OBSERVATIONS, "digits": MOST_DIGITS, "places": MOST_PLACES},
    }


_NEED_CALCULUS = ("!", "erf", "erfc", "integral", "climb")
_NEED_RANGES = ("range", "area", "sample")


def scripts_of(model: FigureModel) -> list[str]:
    """None for a figure that stands still."""
    if not (model["sliders"] or model["sample"]):
        return []
    written = json.dumps(_lean(model))
    extras = {"calculus": _NEED_CALCULUS, "ranges": _NEED_RANGES}
    needed = (name for name, words in extras.items() if any(f'"{word}"' in written for word in words))
    moving = (_moving(mark, panel) for panel in model["panels"] for mark in panel["marks"])
    has_contours = any(mark["kind"] == "contours" and "still" not in mark for mark in moving)
    iterates = model["iteration"] is not None
    return ["numbers", "plot", "figure", *needed, *["contours"] * has_contours, *["iteration"] * iterates]


def script_model(model: FigureModel, drawing: Mapping[str, Any]) -> dict[str, Any]:
    """`FigureModel` in tests/browser/types.d.ts: with where each slider starts, and nothing of the build's."""
    sliders = [
        {**slider, "start": None, "step": drawn["step"], "value": drawn["value"]}
        for slider, drawn in zip(model["sliders"], drawing["sliders"], strict=True)
    ]
    panels = [{**panel, "marks": [_moving(mark, panel) for mark in panel["marks"]]} for panel in model["panels"]]
    return dict(_lean({**model, "sliders": sliders, "panels": panels}))


def _moving(mark: Mark, panel: Panel) -> Mapping[str, Any]:
    """A mark that stands still in a fixed frame stays as the build drew it, so its formulas are left out."""
    x, y = panel["x"], panel["y"]
    parts = [*chain(*mark["rows"]), *(condition["value"] for condition in mark["where"])]
    if y and not moves(["+", x["low"], x["high"], y["low"], y["high"], *parts]):
        return {"kind": mark["kind"], "rows": [], "where": [], "drags": [], "still": True}
    return mark


def _lean(value: Any) -> Any:
    """Without what is unset, or serves only the build's messages."""
    if isinstance(value, dict):
        kept = {key: part for key, part in value.items() if key != "number" and (part or key != "levels")}
        return {key: _lean(part) for key, part in kept.items() if part is not None and part is not False}
    is_of_tables = isinstance(value, list) and value and isinstance(value[0], dict)
    return [_lean(part) for part in value] if is_of_tables else value
