"""What the search index and the book take from a lesson's finished page. So neither can hold what the page hides."""

import html
import json
import re
import zlib
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from mlesite.markdown.addresses import destination
from mlesite.values.lesson import Lesson

_MAIN = re.compile(r"<main\b[^>]*>(.*)</main>|<body\b[^>]*>(.*)</body>", re.DOTALL)
_SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL | re.IGNORECASE)
# A solution would be given away, and the rest are not words.
_UNSEARCHED = re.compile(
    r'<details><summary>Solution<span.*?</ul>\n</details>|<section class="explorer".*?</section>'
    r'|<dl class="readings">.*?</dl>|<(svg|style|form|button|output|sup)\b.*?</\1>',
    re.DOTALL,
)
_MATHS = re.compile(r"<math\b.*?</math>", re.DOTALL)
_MORE_THAN_A_NAME = re.compile(r"<m(?:frac|sup|subsup|sqrt|root|under|table|enclose)|>(?:[=≠≈≤≥∝∈⟹⟺]|&[lg]t;)<")
_HEADING = re.compile(r'<h([1-6])(?:[^>]*? id="([^"]*)")?[^>]*>(.*?)</h\1>', re.DOTALL)
_INLINE_TAG = re.compile(r"</?(?:m[a-z]+|a|b|i|em|strong|code|span|sub|sup)\b[^>]*>")
_REFERS = re.compile(r""" (id|for|name|aria-labelledby|aria-describedby|aria-controls|href|src)=(["'])(.*?)\2""")


class Extract(NamedTuple):
    passages: str  # JSON: the lesson's title and path, and the anchor, heading and words of each section
    chapter: bytes  # HTML with no scripts, as it stands in a page at the top of the site


def extract_of(lesson: Lesson, page: bytes, pages: Collection[str]) -> Extract:
    """`pages` are those of all the lessons."""
    text = page.decode()
    found = _MAIN.search(text, max(text.find("<main"), 0))
    main = _SCRIPT.sub("", found[1] or found[2] or "" if found else text)
    passages = {"title": lesson.title, "path": quote(lesson.page), "sections": _sections(main)}
    return Extract(json.dumps(passages, separators=(",", ":")), _chapter(main, lesson.page, pages).encode())


def _sections(main: str) -> list[tuple[str, str, str]]:
    opening, *rest = _HEADING.split(_UNSEARCHED.sub(" ", main))
    sections = [("", "", _words(opening))]
    for anchor, heading, body in zip(rest[1::4], rest[2::4], rest[3::4], strict=True):
        sections.append((quote(html.unescape(anchor or "")), _words(heading), _words(body)))
    return [section for section in sections if any(section)]


@lru_cache(maxsize=256)
def _words(markup: str) -> str:
    """As one line of text, a fraction or a power would be another formula, and a wrong one would lose its tag."""
    markup = _MATHS.sub(lambda found: "[formula]" if _MORE_THAN_A_NAME.search(found[0]) else found[0], markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", _INLINE_TAG.sub("", markup))).split())


def chapter_id(page: str) -> str:
    return f"c{zlib.crc32(page.encode()):x}"


def _chapter(main: str, page: str, pages: Collection[str]) -> str:
    """Each id starts with the chapter's own, and a link to another lesson stays inside the book."""
    own = chapter_id(page)

    def moved(found: re.Match[str]) -> str:
        name, value = found[1], html.unescape(found[3])
        if name not in ("href", "src"):
            value = " ".join(f"{own}-{each}" for each in value.split())
        elif leads := destination(page, value):
            anchor = quote(leads.anchor)
            if leads.path in pages and not leads.query:
                value = "#" + chapter_id(leads.path) + (f"-{anchor}" if anchor else "")
            else:
                value = f"{quote(leads.path)}{leads.query}#{anchor}".removesuffix("#")
        return f' {name}="{html.escape(value)}"'

    return _REFERS.sub(moved, main).replace("<details", "<details open")
