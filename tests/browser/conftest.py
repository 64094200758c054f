"""Real Chromium on the real site. Any console error, and any request that leaves the site, fails the test."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import chromium
import pytest
from handmade import SITE, results
from playwright.sync_api import sync_playwright

from mlesite.output import font
from mlesite.output.pages import render_site
from mlesite.output.theme import read_theme

PROJECT = Path(__file__).parents[2]
CLIPBOARD = ["clipboard-read", "clipboard-write"]
ELSEWHERE = re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of this repository's site, freshly built."""
    folder = tmp_path_factory.mktemp("built") / "site"
    command = [sys.executable, "build.py", "--out", str(folder)]
    built = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False)
    assert built.returncode == 0, built.stdout + built.stderr
    return folder


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def errors():
    """What the test's pages did wrong. A test that expects something here removes it."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, errors, tmp_path_factory):
    """Opens a page, on a laptop's screen unless Playwright's context options say otherwise."""
    contexts, scratch = [], tmp_path_factory.getbasetemp().as_uri()

    def check(request):
        address = urlsplit(request.url)
        home = address if request.is_navigation_request() else urlsplit(request.frame.url)
        stays = request.url.startswith(scratch) if address.scheme == "file" else address.netloc == home.netloc
        if address.scheme != "data" and (not stays or ELSEWHERE.match(request.url)):
            errors.append(f"a request left the site: {request.url}")

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}, "permissions": CLIPBOARD} | options)
        )
        contexts[-1].route(ELSEWHERE, lambda route: route.abort())
        page = contexts[-1].new_page()
        page.on("request", check)
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def front(page, site):
    """The front page, open."""
    page.goto((site / "index.html").as_uri())
    return page


@pytest.fixture
def open_lesson(new_page, site):
    """Opens a page of the site by its name."""

    def open_page(name, query="", **options):
        page = new_page(**options)
        page.goto((site / f"{name}.html").as_uri() + query)
        return page

    return open_page


@pytest.fixture
def publish(tmp_path):
    """Writes handmade lessons as a site, and returns its front page's address."""

    def write(*lessons, **found):
        files, problems = render_site(SITE, lessons, results(font=font.subset("0"), **found), read_theme(None))
        assert problems == []
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return (tmp_path / "index.html").as_uri()

    return write
