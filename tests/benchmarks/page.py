"""The front page's weight, and the time of a slider step at 2,000 observations and in each figure.

python tests/benchmarks/page.py [SITE]
"""

import gzip
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
import chromium

STEPS = 100
SLIDE = """async (slider, steps) => {
  slider.scrollIntoView({ block: 'center' });
  for (let step = 0; step < steps; step++) {
    slider.value = Number(slider.min) + ((slider.max - slider.min) * step) / steps;
    await new Promise(done => requestAnimationFrame(() => done(slider.dispatchEvent(new Event('input')))));
  }
}"""


def step_time(slider):
    """The mean milliseconds of script, style and layout, by the thread's own clock, which other work does not slow."""
    session = slider.page.context.new_cdp_session(slider.page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent():
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        return sum(metrics[f"{work}Duration"] for work in ("Script", "RecalcStyle", "Layout"))

    before = spent()
    slider.evaluate(SLIDE, STEPS)
    return 1000 * (spent() - before) / STEPS


def main(site):
    loaded = set()
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.on("request", lambda request: loaded.add(request.url))
        print(f"Chromium {browser.version}")
        for successes in (1200, 1201):  # 1201/2000 does not cancel, so its fractions are the longest
            page.goto(f"{(site / 'index.html').as_uri()}?data={'1' * successes}{'0' * (2000 - successes)}")
            print(f"{successes} of 2000: {step_time(page.locator('#explorer-slider')):.1f} ms")
        weighed = set(loaded)
        for lesson in sorted(path for path in site.glob("*.html") if "startFigure" in path.read_text("utf-8")):
            page.goto(lesson.as_uri())
            for figure in page.locator("figure:has([type=range])").all():
                time = step_time(figure.locator("[type=range]").first)
                print(f"{lesson.name}#{figure.get_attribute('id')}: {time:.1f} ms")
    paths = {Path(url2pathname(urlsplit(url).path)) for url in weighed if url.startswith("file:")}
    groups = defaultdict(list)
    for path in sorted(paths | {site / "static" / "favicon.svg"}):
        groups["font" if path.name == "font.css" else path.suffix].append(path.read_bytes())
    groups["total"] = [file for files in groups.values() for file in files]
    for name, files in groups.items():
        packed = sum(len(gzip.compress(file)) for file in files)
        print(f"{name:6}{sum(map(len, files)) / 1000:7.1f} kB{packed / 1000:7.1f} kB gzipped")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "site").resolve())
