"""Measures the table in docs/performance.md and writes it there. Run `make benchmark` on a machine that is idle."""

import compileall
import contextlib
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
from generated import course_of, page_of_definitions, page_of_givens, unchecked_course_of
from matrix_steps import TARGET, median_step
from projects import serving, write_files
from sphinx_peer import write_sphinx_project

from mlesite.cache.store import FOLDER
from mlesite.jobs.pool import usable_cores

REPOSITORY = Path(__file__).parents[2]
CONTENT = REPOSITORY / "content"
SEVEN = REPOSITORY / "tests/released/2/course"
DOCUMENT = REPOSITORY / "docs/performance.md"
ROUNDS = 5
EDITS = count(1000)
FLOOR = "import jinja2, markdown_it"
ONE_SVG = "import io, sympy, matplotlib.figure as m; f = m.Figure(); f.subplots().plot([0, 1]); f.savefig(io.BytesIO(), format='svg')"  # noqa: E501
# The time of the first frame that has the words, whether the page was patched or reloaded.
SHOWN_AT = "words => document.querySelector('main')?.textContent.includes(words) && Date.now() / 1000"


def python(*arguments):
    return [sys.executable, *map(str, arguments)]


def build(root):
    return python("-m", "mlesite", "build", root)


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def edit(lesson, with_formula=False):
    """Add a paragraph, and give its words."""
    words = f"Edit number {(number := next(EDITS))}"
    formula = f", where $(x+{number})^2 = x^2 + {2 * number}x + {number**2}$" if with_formula else ""
    lesson.write_bytes(lesson.read_bytes() + f"\n{words}{formula}.\n".encode())
    return words


def medians(one_round):
    """The sides take turns, so that a slow minute slows them all. The first round only warms the disk's cache."""
    rounds = [one_round() for _ in range(ROUNDS + 1)][1:]
    return {name: median(times[name] for times in rounds) for name in rounds[0]}


def cold_builds(scratch):
    alone = scratch / "alone"
    shutil.copytree(CONTENT, alone / "content", ignore=shutil.ignore_patterns("*.md", "site.toml"))
    text = (CONTENT / "index.md").read_text("utf-8")
    write_files(alone, {"content/index.md": re.sub(r"\]\([\w/-]+\.md[^)]*\)", "](#)", text)})
    peer = write_sphinx_project(alone / "content", scratch / "sphinx")
    sphinx = python("-m", "sphinx", "-Q", peer, scratch / "html/out", "-d", scratch / "html/doctrees")

    seven = shutil.copytree(SEVEN, scratch / "seven/content").parent

    def one_round():
        for made in (scratch / "html", alone / "site", alone / FOLDER, seven / "site", seven / FOLDER):
            shutil.rmtree(made, ignore_errors=True)
        commands = {"one SVG": python("-c", ONE_SVG), "sphinx": sphinx, "alone": build(alone), "seven": build(seven)}
        return {name: seconds(command) for name, command in commands.items()}

    return medians(one_round)


def prose_edits(whole, large):
    def one_round():
        times = {"floor": seconds(python("-c", FLOOR))}
        for name, root in (("whole", whole), ("large", large)):
            edit(root / "content/index.md")
            times[name] = seconds(build(root))
        return times

    return medians(one_round)


def saves(root):
    """From writing the file until Chromium has the new words."""
    with serving(root) as address, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page()
        page.goto(address)

        def save(with_formula):
            page.wait_for_timeout(500)
            start = time.time()
            words = edit(root / "content/index.md", with_formula)
            return page.wait_for_function(SHOWN_AT, arg=words).json_value() - start

        def floor():
            page.wait_for_timeout(500)  # else the browser, still painting, would slow it
            return seconds(python("-c", FLOOR))

        return medians(lambda: {"prose": save(False), "formula": save(True), "floor": floor()})


def at_scale(root):
    """Seconds for a cold build, and the peak of the megabytes resident in all of its processes together."""
    start, peak, family = time.perf_counter(), 0, set()
    process = psutil.Popen(build(root), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            # A fork whose source has ended is no longer a descendant, and still counts.
            family = {*filter(psutil.Process.is_running, family), process, *process.children(recursive=True)}
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def grown_to(lessons, root, generated):
    """The shipped site, filled up with lessons of the generated course. It has been built once."""
    shutil.copytree(CONTENT, root / "content")
    write_files(root, dict(list(generated.items())[: lessons - len(list(CONTENT.rglob("*.md")))]))
    seconds(build(root))
    return root


def row(*cells, met):
    return "| " + " | ".join([*cells, "met" if met else "**missed**"]) + " |"


def compare(name, ours, peer, theirs, target):
    ratio = ours / theirs
    return row(name, f"{ours:.2f} s", f"{peer}: {theirs:.2f} s", f"{ratio:.2f}×", f"{target:g}×", met=ratio <= target)


def size_of_the_site(root):
    seconds(build(root))
    return sum(path.stat().st_size for path in (root / "site").rglob("*") if path.is_file()) / 1e6


def rows(scratch):
    cold = cold_builds(scratch)
    yield compare("Seven lessons, cold", cold["seven"], "import SymPy and draw one SVG", cold["one SVG"], 6)
    yield compare("Explainer, cold", cold["alone"], "Sphinx", cold["sphinx"], 0.75)
    whole = shutil.copytree(CONTENT, scratch / "whole/content").parent
    once = seconds(build(whole))
    yield f"| The whole course, cold | {once:.2f} s | the same import | {once / cold['one SVG']:.2f}× | | |"
    served = saves(whole)
    yield compare("`serve`, prose edit", served["prose"], "the floor", served["floor"], 1.5)
    yield compare("`serve`, new formula", served["formula"], "the floor", served["floor"], 2)
    edits = prose_edits(whole, grown_to(100, scratch / "large", course_of(100)))
    yield compare("`build`, prose edit", edits["whole"], "the floor", edits["floor"], 2.5)
    yield compare("`build`, prose edit, 100 lessons", edits["large"], "the row above", edits["whole"], 2)
    (ten, _), (hundred, megabytes) = (at_scale(write_files(scratch / str(n), course_of(n))) for n in (10, 100))
    yield compare("100 lessons, cold", hundred, "10 lessons", ten, 10)
    yield row("100 lessons, peak memory", f"{megabytes:.0f} MB", "", "", "500 MB", met=megabytes < 500)
    for name, page in (("givens", page_of_givens), ("definitions", page_of_definitions)):
        few, many = (seconds(build(write_files(scratch / f"{name}-{n}", page(n)))) for n in (100, 400))
        yield compare(f"400 {name}, cold", many, f"100 {name}", few, 4)
    few, many = (size_of_the_site(write_files(scratch / f"plain-{n}", unchecked_course_of(n))) for n in (100, 1000))
    sizes = (f"{many:.1f} MB", f"100 lessons: {few:.1f} MB", f"{many / few:.2f}×")
    yield row("Output of 1,000 lessons", *sizes, "10×", met=many / few <= 10)
    step = median_step()
    yield row("A matrix step", f"{step:.0f} ms", "", "", f"{TARGET} ms", met=step <= TARGET)


def main():
    compileall.compile_dir(REPOSITORY / "mlesite", quiet=1)  # as pip does on installing, and has done for the peers
    machine = f"{usable_cores()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}."
    lines = [machine, "", "| Case | mlesite | Against | Ratio | At most | Target |", "|---|---|---|---|---|---|"]
    with tempfile.TemporaryDirectory() as folder:
        table = "\n".join([*lines, *rows(Path(folder))])
    print(table)
    before, _, rest = DOCUMENT.read_text("utf-8").partition("## Results\n")
    after = rest[rest.index("\n## ") :]
    DOCUMENT.write_text(f"{before}## Results\n\n{table}\n{after}", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
