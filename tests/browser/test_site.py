"""Every page of the built site: accessible, light, steady, and at home anywhere."""

import contextlib
import gzip
import http.server
import io
import re
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from handmade import lesson
from PIL import Image
from playwright.sync_api import expect
from projects import run_mlesite
from reader import assert_accessible, enter, outputs

PHONE = {"width": 320, "height": 640}
ALIGN = r"\begin{align} 1+1 &= 2 \\ 2+2 &= 4 \end{align}"
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"


def pages_of(site):
    # The 404 page needs a server, and has its own test.
    return [path.as_uri() for path in sorted(site.rglob("*.html")) if path.name != "404.html"]


@pytest.mark.long
@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}], ids=str)
def test_axe_finds_nothing(new_page, site, options):
    page = new_page(**options)
    for name in ("index", "normal", "normal.proofs", "mixture"):  # between them they have every kind of part
        page.goto((site / f"{name}.html").as_uri())
        page.evaluate(OPEN_ALL)
        if name == "normal":
            enter(page, "172 165 180")
            enter(page, "172,1 x\n1 2")
        for check in page.get_by_role("button", name="Check").all():
            check.evaluate("button => button.click()")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert_accessible(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_nothing_overflows_a_phone(new_page, site, scripts):
    page = new_page(viewport=PHONE, java_script_enabled=scripts)
    for address in pages_of(site):
        page.goto(address)
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, address


def test_plot_labels_stay_readable_on_a_phone(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto((site / "index.html").as_uri())
    measure = """labels => labels.map(label => ({
      size: parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().d,
      ...label.getBoundingClientRect().toJSON(),
    }))"""
    for data in ("10110", "1" * 6 + "0" * 6, "10" * 1000):
        enter(page, data)
        for label in page.locator(".plots").first.locator("text:visible").evaluate_all(measure):
            assert label["size"] >= 11
            assert 0 <= label["left"] < label["right"] <= 320


def test_the_explorer_begins_on_the_first_screen(front):
    expect(front.locator(".presets")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1366, "height": 1400}], ids=["phone", "wide"])
def test_nothing_moves_as_the_page_loads(new_page, site, viewport):
    page = new_page(viewport=viewport)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})  # to paint while parsing
    page.goto((site / "index.html").as_uri() + "?data=10110101101011&at=0.2")
    shift = """new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type: 'layout-shift', buffered: true });
      done(observer.takeRecords().reduce((sum, entry) => sum + entry.value, 0));
    })))"""
    assert page.evaluate(shift) < 0.001


@pytest.mark.parametrize(
    "name", ["index", "normal", "uncertainty", "prior", "line", "regression", "logistic", "mixture"]
)
def test_a_page_is_light(page, site, name):
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url))
    page.goto((site / f"{name}.html").as_uri())
    files = [Path(url2pathname(urlsplit(url).path)).read_bytes() for url in loaded if url.startswith("file:")]
    assert len(files) > 1
    assert sum(len(gzip.compress(file)) for file in files) <= 100_000


def test_every_formula_is_drawn_in_the_sites_own_font(front):
    session = front.context.new_cdp_session(front)
    session.send("DOM.enable")
    session.send("CSS.enable")
    document = session.send("DOM.getDocument")["root"]["nodeId"]
    nodes = session.send("DOM.querySelectorAll", {"nodeId": document, "selector": "mi, mo, mn"})["nodeIds"]
    samples = dict(zip(front.locator("mi, mo, mn").all_text_contents(), nodes, strict=True))
    fonts = {
        text: session.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"] for text, node in samples.items()
    }
    assert any(fonts.values())
    assert [text for text, used in fonts.items() if not all(font["isCustomFont"] for font in used)] == []


def test_without_scripts_every_preset_shows_and_no_control_is_dead(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    assert page.locator(".curve:visible").count() >= 2 * (page.locator(".presets button").count() - 1)
    assert page.locator(".inspector:visible").count() == page.locator(".presets button").count() >= 8
    assert page.locator("button:visible, textarea:visible, input:not([type=checkbox]):visible").count() == 0


def test_without_scripts_no_lesson_asks_her_to_work_a_control(new_page, site):
    page = new_page(java_script_enabled=False)
    for address in pages_of(site):
        page.goto(address)
        assert re.findall(r"\b(?:Drag|Draw more|paste your|enter data)\b.*", page.inner_text("main")) == [], address


@pytest.mark.parametrize("scripts", [True, False])
def test_solutions_are_open_on_paper(new_page, site, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto((site / "index.html").as_uri())
    shown = "answers => answers.map(answer => answer.checkVisibility())"
    assert set(page.eval_on_selector_all(".answers", shown)) == {False}
    page.emulate_media(media="print")
    assert set(page.eval_on_selector_all(".answers", shown)) == {True}


@pytest.mark.parametrize("scripts", [True, False])
def test_on_paper_solutions_follow_the_last_exercise(open_lesson, scripts):
    page = open_lesson("index", java_script_enabled=scripts)
    page.emulate_media(media="print")
    solutions = page.locator(".exercise > details")
    assert solutions.first.bounding_box()["y"] > page.locator(".task").last.bounding_box()["y"]
    assert solutions.nth(2).locator("summary").inner_text() == "Solution to exercise 3"


def test_without_scripts_a_phone_opens_on_the_text_and_is_told_what_it_lacks(open_lesson):
    page = open_lesson("index", java_script_enabled=False, viewport=PHONE)
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("The explorer needs JavaScript")).to_be_visible()
    page.set_viewport_size({"width": 1366, "height": 768})
    assert page.eval_on_selector("#contents a", "link => link.checkVisibility()")


def test_an_authors_colours_strokes_and_numbers_can_be_read(new_page, project):
    folder = project({"index.md": r"$$\color{blue}\blacksquare$$ $$\cancel{\phantom{xyz}}$$" + "\n\n" + ALIGN})
    assert run_mlesite("build", folder).returncode == 0
    page = new_page(color_scheme="dark")
    page.goto((folder / "site" / "index.html").as_uri())

    def lightness(index):
        return Image.open(io.BytesIO(page.locator("math").nth(index).screenshot())).convert("L").getextrema()

    assert lightness(0)[1] > 150
    formula, number = (page.locator("mtr").first.locator(part).last.bounding_box() for part in ("mn", "mtext"))
    assert number["x"] - formula["x"] - formula["width"] > 30
    page.emulate_media(media="print", color_scheme="light")
    assert lightness(1)[0] < 100
    assert page.eval_on_selector("[class^=menclose]", "stroke => getComputedStyle(stroke).printColorAdjust") == "exact"


def test_code_is_copied_as_it_is_downloaded(new_page, site):
    page = new_page()
    page.goto((site / "index.html").as_uri())
    listing = page.locator(".listing:has(a[download])").first
    listing.get_by_role("button").click()
    expect(listing.get_by_role("button")).to_have_text("Copied")
    source = site / unquote(listing.locator("a[download]").get_attribute("href"))
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == source.read_text("utf-8").splitlines()


def test_download_saves_the_file_from_a_copy_on_disk(front, site):
    link = front.locator(".listing a[download]").first
    source = site / unquote(link.get_attribute("href"))
    with front.expect_download() as saved:
        link.click()
    assert saved.value.suggested_filename == source.name
    assert saved.value.path().read_text("utf-8").splitlines() == source.read_text("utf-8").splitlines()


@contextlib.contextmanager
def project_pages(folder):
    """Serve a folder under /course/ as GitHub Pages does, 404.html included."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            path = unquote(urlsplit(path).path)
            return str(folder / (path.removeprefix("/course/") if path.startswith("/course/") else "absent"))

        def send_error(self, code, *_):
            self.send_response(code)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((folder / "404.html").read_bytes())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/course/"
        finally:
            server.shutdown()


def test_the_site_works_under_a_sub_path(page, site):
    with project_pages(site) as top:
        page.goto(top + "?data=100&at=0.33")
        assert outputs(page)["mle"].startswith("1/3")
        page.click("[rel=next]")
        page.click(".masthead .home")
        page.wait_for_url(top + "index.html")
        targets = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href.split(/[?#]/)[0])")
        local = {target for target in targets if urlsplit(target).hostname == "127.0.0.1"}
        assert top + "offline.zip" in local
        assert [target for target in local if not page.request.get(target).ok] == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_404_page_finds_the_way_home_from_any_depth(new_page, publish, tmp_path, errors, scheme):
    publish(lesson())
    page = new_page(color_scheme=scheme, viewport=PHONE)
    with project_pages(tmp_path) as top:
        page.goto(top + "no/such/page.html")
        expect(page.get_by_role("link")).to_have_attribute("href", top + "index.html")
        assert_accessible(page)
    errors[:] = [error for error in errors if "404" not in error]


def test_without_scripts_the_404_page_leads_to_the_address_that_the_build_was_given(new_page, project, errors):
    folder, page = project({"index.md": "Words."}), new_page(java_script_enabled=False)
    with project_pages(folder / "site") as top:
        assert run_mlesite("build", folder, "--url", top.rstrip("/")).returncode == 0
        page.goto(top + "no/such/page.html")
        page.get_by_role("link").click()
        page.wait_for_url(top)
        expect(page.get_by_text("Words.")).to_be_visible()
    errors[:] = [error for error in errors if "404" not in error]


@pytest.mark.parametrize("missing", ["gone.html", "no/such/page.html"])
def test_without_scripts_or_an_address_the_404_page_finds_the_way_home(new_page, publish, tmp_path, errors, missing):
    publish(lesson("<p>Words.</p>"))
    page = new_page(java_script_enabled=False)
    with project_pages(tmp_path) as top:
        with page.expect_event("framenavigated", lambda frame: frame.url == top + "static/home.svg") as home:
            page.goto(top + missing)
        assert page.locator("a:visible").count() == 0  # none that leads to the host's own top
        home.value.locator("text").click()
        page.wait_for_url(top + "index.html")
    errors[:] = [error for error in errors if "404" not in error]


def test_without_scripts_an_example_leads_to_its_own_picture(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto((site / "index.html").as_uri())
    page.locator('a[href^="?data=00000"]').first.click()
    assert "Data 0, 0, 0, 0, 0" in page.locator(":target + .preset").inner_text()
