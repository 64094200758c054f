"""A formula without the emphasis and the braces that a build would refuse."""

import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

from mlesite.checker.parse.printed.atoms import parse_mathml
from mlesite.checker.parse.signs import prints_relation

BRACES = "⏟⏞"


def bold(letter: str) -> str:
    """A letter with no bold form is returned as it is."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, "")).strip()
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name.replace('LUNATE ', '')}")
    except KeyError:
        return letter


def without_emphasis(mathml: str) -> str:
    """With no brace whose label states nothing. Its relations all remain."""
    if not re.search(f"[{BRACES}′]", mathml):
        return mathml
    math = parse_mathml(mathml)
    for element in list(math.iter()):
        if (
            element.tag == "msup"
            and not "".join(element[0].itertext())
            and "".join(element.itertext()) in ("′", "′′", "″")
        ):
            element.tag, element[:] = "mrow", [element[1]]  # of f^{'}
        if (
            _is_under_or_over(element)
            and _is_a_brace(element[0])
            and not prints_relation("".join(element[1].itertext()))
        ):
            element.tag, element[:] = "mrow", [element[0][0]]
    return tostring(math, encoding="unicode")


def _is_under_or_over(element: Element) -> bool:
    return element.tag in ("munder", "mover") and len(element) == 2


def _is_a_brace(element: Element) -> bool:
    return _is_under_or_over(element) and element[1].text in tuple(BRACES)
