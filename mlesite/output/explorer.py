"""What the page's script is told about an explorer."""

from collections.abc import Mapping
from typing import Any

from mlesite.figures.numerals import plain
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
