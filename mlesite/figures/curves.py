"""Draw curves and contours with matplotlib, and trim its SVG to what a page needs."""

import io
import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import matplotlib
from contourpy import contour_generator
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from mlesite.figures.axes import GAP, Point

SIZE = 2000  # in points: fine enough for whole coordinates


def outline_of(points: Sequence[Point]) -> str:
    """An SVG path that is stretched to its frame. The style sheet colours it, and the page adds the labels."""
    document = io.StringIO()
    # With no Figure, which is slow to import. These settings shape the path, so no matplotlibrc may reach them.
    with matplotlib.rc_context({"path.simplify": True, "path.simplify_threshold": 1.0}):
        # The frame is the middle ninth, or matplotlib would cut open a shape that runs over the edge.
        renderer: Any = RendererSVG(3 * SIZE, 3 * SIZE, document, metadata={"Date": None})  # type: ignore[no-untyped-call]
        renderer.draw_path(renderer.new_gc(), Path(points or [GAP]), Affine2D().translate(1, 1).scale(SIZE))
    path = document.getvalue().partition(' d="')[2].partition('"')[0]
    strokes = (re.findall(r"([-\d.]+) ([-\d.]+)", stroke) for stroke in path.split("M")[1:])
    return "".join(_in_steps([(round(float(x)) - SIZE, round(float(y)) - SIZE) for x, y in each]) for each in strokes)


def dots_at(points: Sequence[Point]) -> str:
    """Strokes of no length, which the style sheet rounds."""
    return "".join(_in_steps([(round(SIZE * x), round(SIZE * (1 - y)))]) for x, y in points)


def _in_steps(corners: list[tuple[int, int]]) -> str:
    """Steps take fewer digits than positions do."""
    steps = [(x - x0, y - y0) for (x0, y0), (x, y) in pairwise(corners) if (x, y) != (x0, y0)]
    written = " ".join(f"{dx} {dy}" for dx, dy in steps).replace(" -", "-") or ".01 0"
    return f"M{corners[0][0]} {corners[0][1]}l{written}"


def contours_of(heights: list[list[float]], levels: list[float]) -> list[str]:
    """A closed outline round all that is above each level. The rows of `heights` go up the frame from edge to edge."""
    finite = [height for row in heights for height in row if math.isfinite(height)]
    floor, top = min(*finite, *levels) - (max(finite) - min(finite)), max(finite)
    # A rim of low ground outside the frame closes the contours that would leave it.
    shares = [-0.04, -0.02, *(index / (len(heights) - 1) for index in range(len(heights))), 1.02, 1.04]
    rim = [floor] * len(shares)
    widened = ([row[0], *row, row[-1]] for row in (heights[0], *heights, heights[-1]))
    rows = [[floor, *(min(top, height) if height > floor else floor for height in row), floor] for row in widened]
    rings: Any = contour_generator(shares, shares, [rim, *rows, rim], name="mpl2014").lines
    return [outline_of([point for ring in rings(level)[0] for point in (*map(tuple, ring), GAP)]) for level in levels]
