"""The matplotlib backend of a listing that is run: showing a figure saves it for the page."""

import json
import os
from itertools import count
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

FigureCanvas = FigureCanvasAgg
DOTS_PER_INCH = 192  # two for each of CSS's pixels

_SHOWN = count()


def show(*_: object, **__: object) -> None:
    from matplotlib import pyplot

    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        if figure.get_children()[1:]:  # the first is its background
            path = f"{os.environ['MLESITE_PLOTS']}.{next(_SHOWN):04}"
            figure.savefig(f"{path}.png", dpi=DOTS_PER_INCH, bbox_inches="tight", metadata={"Software": None})
            Path(f"{path}.json").write_text(json.dumps(_description(figure)), encoding="utf-8")
    pyplot.close("all")


def _description(figure: Figure) -> str:
    words = [figure.get_suptitle()]
    for axes in figure.axes:
        words += [axes.get_title(), " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))]
    return "; ".join(filter(None, words)).replace("$", "") or "A plot that the code drew"
