"""Prints the table in docs/performance.md. Run it with `make benchmark`, on a machine that is otherwise idle."""

import compileall
import contextlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
import chromium
from projects import serving, write_files
from sphinx_peer import write_sphinx_project

CONTENT = Path(__file__).parents[2] / "content"
ROUNDS = 5
EDITS = count()
ONE_SVG = "import io, sympy, matplotlib.figure as m; f = m.Figure(); f.subplots().plot([0, 1]); f.savefig(io.BytesIO(), format='svg')"  # noqa: E501
# No two of these lessons share a claim, a model or a curve.
LESSON = r"""# Lesson NUMBER

Take $0 \le k \le n${.given}. With NUMBER more failures, $L(p) = p^k (1-p)^{n-k+NUMBER}${.define},
$\ell(p) = \log L(p)${.define} and $\hat p = \operatorname{argmax}_{p\in[0,1]} L(p)${.define}.

```explorer
likelihood: L(p)
estimate: \hat p
observations: binary
define: k = \sum_{i=1}^n x_i
window: [0, 1]
step: 0.01
presets: [{name: Few, data: 3 of 5}, {name: Many, data: 60 of 100}]
```

## The peak

For $0<k<n${.given} and $0<p<1${.given}, solve

$$\ell'(p) = \frac{k}{p} - \frac{n-k+NUMBER}{1-p} = 0$$ {.solve}

Then $k(1-p) = p(n-k+NUMBER)$, so $\hat p = \frac{k}{n+NUMBER}$, and $\ell''(p) < 0$.
"""


def python(*arguments):
    return [sys.executable, *map(str, arguments)]


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def edit(lesson):
    words = f"Edit number {next(EDITS)}."
    lesson.write_bytes(lesson.read_bytes() + f"\n{words}\n".encode())
    return words


def whole_processes(scratch):
    """The sides take turns, so that a slow minute slows them all. The first round only warms the disk's cache."""
    whole, alone = scratch / "whole", scratch / "alone"
    front = shutil.copytree(CONTENT, whole / "content") / "index.md"
    shutil.copytree(CONTENT, alone / "content", ignore=shutil.ignore_patterns("*.md", "site.toml"))
    write_files(alone, {"content/index.md": re.sub(r"\]\([\w/-]+\.md[^)]*\)", "](#)", front.read_text("utf-8"))})
    peer = write_sphinx_project(alone / "content", scratch / "sphinx")
    sphinx = python("-m", "sphinx", "-Q", peer, scratch / "html/out", "-d", scratch / "html/doctrees")
    rounds = []
    for _ in range(ROUNDS + 1):
        for made in (scratch / "html", *scratch.glob("*/site"), *scratch.glob("*/.mlesite-cache")):
            shutil.rmtree(made, ignore_errors=True)
        times = {
            "imports": seconds(python("-c", "import jinja2, markdown_it")),
            "one SVG": seconds(python("-c", ONE_SVG)),
            "sphinx cold": seconds(sphinx),
            "explainer cold": seconds(python("-m", "mlesite", "build", alone)),
            "site cold": seconds(python("-m", "mlesite", "build", whole)),
        }
        edit(front)
        edit(peer / "index.md")
        rounds.append(
            times | {"edit": seconds(python("-m", "mlesite", "build", whole)), "sphinx edit": seconds(sphinx)}
        )
    return {name: median(times[name] for times in rounds[1:]) for name in rounds[0]}


def save_to_page(root):
    """From writing the file until Chromium has the new words."""
    times = []
    with serving(root) as address, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page()
        page.add_init_script("addEventListener('DOMContentLoaded', () => { window.shown = Date.now() })")
        page.goto(address)
        for _ in range(ROUNDS):
            page.wait_for_timeout(1000)
            with page.expect_event("load"):
                start = time.time()
                words = edit(root / "content/index.md")
            assert words in page.content()
            times.append(page.evaluate("shown") / 1000 - start)
    return median(times)


def at_scale(lessons, scratch):
    """Seconds for a cold build, and the peak of the megabytes resident in all of its processes together."""
    files = {f"content/lesson-{n}.md": LESSON.replace("NUMBER", str(n)) for n in range(1, lessons + 1)}
    command = python("-m", "mlesite", "build", write_files(scratch / str(lessons), files))
    start, peak = time.perf_counter(), 0
    build = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while build.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in [build, *build.children(recursive=True)]))
        time.sleep(0.05)
    assert build.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def row(*cells, met):
    print("|", " | ".join([*cells, "met" if met else "**missed**"]), "|")


def compare(name, ours, peer, theirs, target):
    ratio = ours / theirs
    row(name, f"{ours:.2f} s", f"{peer}: {theirs:.2f} s", f"{ratio:.2f}×", f"{target:.3g}×", met=ratio <= target)


def main():
    compileall.compile_dir(CONTENT.parent / "mlesite", quiet=1)  # as pip does on installing, and has done for the peers
    with tempfile.TemporaryDirectory() as folder:
        times = whole_processes(Path(folder))
        served = save_to_page(Path(folder, "whole"))
        (ten, _), (hundred, megabytes) = (at_scale(lessons, Path(folder)) for lessons in (10, 100))
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
    print("| Case | mlesite | Against | Ratio | At most | Target |\n|---|---|---|---|---|---|")
    compare("Prose edit, whole site", times["edit"], "`import jinja2, markdown_it`", times["imports"], 3)
    compare("Prose edit, whole site", times["edit"], "Sphinx, explainer alone", times["sphinx edit"], 1 / 3)
    compare("Explainer, cold", times["explainer cold"], "Sphinx", times["sphinx cold"], 1.5)
    compare("Whole site, cold", times["site cold"], "import SymPy and draw one SVG", times["one SVG"], 8)
    row("`serve`, from save to page", f"{served:.2f} s", "", "", "0.4 s", met=served < 0.4)
    compare("100 lessons, cold", hundred, "10 lessons", ten, 10)
    row("100 lessons, peak memory", f"{megabytes:.0f} MB", "", "", "500 MB", met=megabytes < 500)


if __name__ == "__main__":
    main()
