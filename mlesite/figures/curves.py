"""Draw a curve with matplotlib, and trim its SVG to what a page needs."""

import io
import re
from functools import cache

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mlesite.figures.axes import Point

SIZE = 2000  # in points: fine enough for whole coordinates


def curve_svg(points: list[Point]) -> str:
    """An <svg> that stretches to its frame. The style sheet colours it, and the page adds labels that do not shrink."""
    document = io.StringIO()
    # These settings shape the path, so an author's matplotlibrc must not reach them.
    with matplotlib.rc_context({"path.simplify": True, "path.simplify_threshold": 0.5, "path.effects": []}):
        canvas, line = _canvas()
        line.set_data([x for x, _ in points], [y for _, y in points])
        canvas.print_svg(document, metadata={"Date": None})  # type: ignore[no-untyped-call]
    path = document.getvalue().partition('id="curve"')[2].partition(' d="')[2].partition('"')[0]
    corners = (f"{round(float(x))} {round(float(y))}" for x, y in re.findall(r"[ML] (\S+) (\S+)", path))
    outline = " ".join(dict.fromkeys(corners))
    return f'<svg class="curve" viewBox="0 0 {SIZE} {SIZE}" preserveAspectRatio="none"><path d="M{outline}"/></svg>'


@cache
def _canvas() -> tuple[FigureCanvasSVG, Line2D]:
    figure = Figure(figsize=(SIZE / 72, SIZE / 72), frameon=False)
    line = Line2D([], [], transform=figure.transFigure, gid="curve", snap=False, linestyle="-", marker="", linewidth=1)
    line.set_sketch_params(None)
    figure.add_artist(line)
    return FigureCanvasSVG(figure), line
