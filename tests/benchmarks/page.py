"""The front page's weight, and the time of a slider step at 2,000 observations and in each figure.

python tests/benchmarks/page.py [SITE]
"""

import gzip
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
import chromium

# One step a frame, each timed from its input event to the end of the layout that it causes.
STEPS = """async () => {
  const slider = document.querySelector('#explorer-slider'), times = [];
  slider.scrollIntoView({ block: 'center' });
  for (let step = 0; step < 303; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = (step % 101) / 100;
    slider.dispatchEvent(new Event('input'));
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  return times;
}"""

FIGURE_STEPS = """async (figure) => {
  const slider = figure.querySelector('[type=range]'), times = [];
  slider.scrollIntoView({ block: 'center' });
  for (let step = 0; step < 100; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    slider.value = Number(slider.min) + ((slider.max - slider.min) * step) / 100;
    slider.dispatchEvent(new Event('input'));
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  return times;
}"""


def main(site):
    loaded = set()
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.on("request", lambda request: loaded.add(request.url))
        print(f"Chromium {browser.version}")
        for successes in (1200, 1201):  # 1201/2000 does not cancel, so its fractions are the longest
            page.goto(f"{(site / 'index.html').as_uri()}?data={'1' * successes}{'0' * (2000 - successes)}")
            times = page.evaluate(STEPS)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{successes} of 2000: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
        weighed = set(loaded)
        for lesson in sorted(set(site.glob("*.html")) - set(site.glob("*.proofs.html")) - {site / "404.html"}):
            page.goto(lesson.as_uri())
            for figure in page.locator("figure:has([type=range])").all():
                times = figure.evaluate(FIGURE_STEPS)
                median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                print(f"{lesson.name}#{figure.get_attribute('id')}: median {median:.1f} ms, 95th {slow:.1f} ms")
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
