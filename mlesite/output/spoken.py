"""A fragment as one line of text. Chromium leaves MathML out of the name that it gives a control or a link."""

import html
import re
from typing import TYPE_CHECKING

from mlesite.cache.store import remembered
from mlesite.values.lesson import Formula, Fragment

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

SHAPES = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
WORDS = {"ˆ": " hat ", "¯": " bar ", "′": " prime ", "″": " double prime ", "\u2061": " "}


def spoken(fragment: Fragment) -> str:
    """Empty if it has no formula, for then the browser's own name will do."""
    if not any(isinstance(part, Formula) for part in fragment):
        return ""
    texts = (
        _formula(part.mathml) if isinstance(part, Formula) else html.unescape(re.sub(r"<[^>]*>", "", str(part)))
        for part in fragment
    )
    return " ".join("".join(texts).split())


@remembered
def _formula(mathml: str) -> str:
    from xml.etree.ElementTree import fromstring  # a warm build has no use for it

    mathml = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", mathml)  # HTML bears these, and XML does not
    return _line(fromstring(re.sub(r"&\w+;", lambda entity: html.escape(html.unescape(entity[0])), mathml)))


def _line(element: "Element") -> str:
    if not len(element):
        return WORDS.get(element.text or "", element.text or "")
    lines = [_line(child) for child in element]
    if element.tag == "msqrt":
        return f"√({''.join(lines)})"
    if element.tag not in SHAPES or lines[-1].endswith("prime "):
        return (" " if element.tag == "mtable" else "").join(lines)
    shape = "{} choose {}" if element.get("linethickness") == "0" else SHAPES[element.tag]
    text = shape.format(*(f"({line})" if len(child) > 1 else line for child, line in zip(element, lines, strict=True)))
    return f"({text})" if element.tag == "mfrac" else text + " "
