"""What the page's script is told about a figure."""

import json
from collections.abc import Mapping
from typing import Any

from mlesite.values.figure import FigureModel

_NEED_CALCULUS = ("!", "erf", "sum", "integral", "climb")
_NEED_RANGES = ("range", "area", "sample")


def scripts_of(model: FigureModel) -> list[str]:
    """None for a figure that stands still."""
    if not (model["sliders"] or model["sample"]):
        return []
    written = json.dumps(_lean(model))
    extras = {"calculus": _NEED_CALCULUS, "ranges": _NEED_RANGES}
    needed = (name for name, words in extras.items() if any(f'"{word}"' in written for word in words))
    return ["numbers", "plot", "figure", *needed]


def script_model(model: FigureModel, drawing: Mapping[str, Any]) -> dict[str, Any]:
    """`FigureModel` in tests/browser/types.d.ts: with where each slider starts, and nothing of the build's."""
    sliders = [
        {**slider, "start": None, "step": drawn["step"], "value": drawn["value"]}
        for slider, drawn in zip(model["sliders"], drawing["sliders"], strict=True)
    ]
    panels = [
        {**panel, "marks": [{**mark, "rows": []} if mark["kind"] == "contours" else mark for mark in panel["marks"]]}
        for panel in model["panels"]
    ]
    return dict(_lean({**model, "sliders": sliders, "panels": panels}))


def _lean(value: Any) -> Any:
    if isinstance(value, dict):
        kept = {key: part for key, part in value.items() if key not in ("number", "name", "levels")}
        return {key: _lean(part) for key, part in kept.items() if part is not None and part is not False}
    return [_lean(part) for part in value] if isinstance(value, list) else value
