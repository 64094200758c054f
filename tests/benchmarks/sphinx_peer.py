"""The explainer as a Sphinx project: the same text and as much to draw, with nothing proved."""

import re

from projects import lesson_of, write_files

CONF = """
extensions = ["myst_parser", "matplotlib.sphinxext.plot_directive"]
myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_double_inline = True
suppress_warnings = ["myst"]
plot_formats = ["svg"]
plot_html_show_formats = plot_html_show_source_link = False
"""
PLOT = """
```{{eval-rst}}
.. plot:: {name}.py
```
"""
CURVE = """
import matplotlib.pyplot as plt
import numpy as np

t = np.linspace(0.001, 0.999, 201)
log = {ones} * np.log(t) + {zeros} * np.log1p(-t)
plt.plot(t, {values})
"""
# A plot block's formulas are LaTeX, so each of its marks has a plain curve in its place.
FIGURE = """
import matplotlib.pyplot as plt
import numpy as np

t = np.linspace(0, 1, 201)
marks = {marks}
for axes, count in zip(plt.subplots(1, len(marks), squeeze=False)[1][0], marks):
    for power in range(1, count + 1):
        axes.plot(t, t**power * (1 - t))
"""


def write_sphinx_project(content, folder):
    text = (content / "index.md").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^bibliography:.*\n| \[@\w+\]", "", text)  # Sphinx would need an extension for these
    lesson = lesson_of(text)
    curves = {
        f"curve{index}-{kind}": CURVE.format(ones=sum(it.data), zeros=len(it.data) - sum(it.data), values=values)
        for index, it in enumerate(lesson.explorer.presets)
        for kind, values in enumerate(("np.exp(log)", "log"))
    }
    text = re.sub(r"(?s)```explorer.*?```", "".join(PLOT.format(name=name) for name in curves), text)
    figures = {
        f"figure{index}": FIGURE.format(marks=[len(panel.marks) for panel in figure.panels])
        for index, figure in enumerate(lesson.figures)
    }
    for name in figures:
        text = re.sub(r"(?s)```plot.*?```", PLOT.format(name=name), text, count=1)
    text = re.sub(r"```python file=(\S+).*", r"```{literalinclude} \1", text)
    text = re.sub(r"(?m)(?<=\$) ?\{[.#][^}\n]*\}|^:::.*", "", text)
    code = {path.name: path.read_bytes() for path in content.glob("*.py")}
    scripts = {f"{name}.py": script for name, script in (curves | figures).items()}
    return write_files(folder, {"conf.py": CONF, "index.md": text} | code | scripts)
