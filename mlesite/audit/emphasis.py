"""A formula without the emphasis and the remarks that a build would refuse."""

import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

from mlesite.checker.parse.printed.atoms import BAR, HAT, TILDE, parse_mathml
from mlesite.checker.parse.printed.conditions import CONDITIONS
from mlesite.checker.parse.signs import prints_relation

BRACES = "⏟⏞"
_BARS = ("¯", "‾", BAR, "\u0332")
_ACCENTS = (*_BARS, "ˆ", HAT, "˜", "~", TILDE)


def bold(letter: str) -> str:
    """A letter with no bold form is returned as it is."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, "")).strip()
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name.replace('LUNATE ', '')}")
    except KeyError:
        return letter


def without_emphasis(mathml: str) -> str:
    r"""With \textbf{X} as a bold letter, and with no brace whose label states nothing. Its relations all remain."""
    mathml = re.sub(r"<mtext><b>([A-Za-z01])</b></mtext>", lambda found: f"<mi>{bold(found[1])}</mi>", mathml)
    if not re.search(f"<mover|[{BRACES}′]", mathml):
        return mathml
    math = parse_mathml(mathml)
    for element in list(math.iter()):
        _move_accent(element)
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


def without_last_condition(mathml: str) -> str:
    """Of a derivation that ends in "for x = 1, 2, 3". The checker cannot tell which of its rows that is for."""
    math = parse_mathml(mathml)
    for row in math.findall("./mtable/mtr[last()]"):
        marks = [(cell, mark) for cell in row for mark in cell]
        is_a_cue = [mark.tag == "mtext" and " ".join((mark.text or "").split()) in CONDITIONS for _, mark in marks]
        for cell, mark in marks[is_a_cue.index(True) :] if any(is_a_cue) else ():
            cell.remove(mark)
    return tostring(math, encoding="unicode")


def _move_accent(element: Element) -> None:
    """A bar or a hat over all of X_n is on X. A bar over x_i may be the mean of those, and is left."""
    if element.tag != "mover" or len(element) != 2 or element[1].text not in _ACCENTS:
        return
    base, accent = element
    while base.tag == "mrow" and len(base) == 1:
        base = base[0]
    if base.tag not in ("msub", "msubsup") or base[0].tag != "mi":
        return
    if accent.text not in _BARS or (base.tag == "msub" and "".join(base[1].itertext()) not in "ij"):
        accented = Element("mover")
        accented[:] = [base[0], accent]
        element.tag, element[:] = base.tag, [accented, *base[1:]]


def _is_under_or_over(element: Element) -> bool:
    return element.tag in ("munder", "mover") and len(element) == 2


def _is_a_brace(element: Element) -> bool:
    return _is_under_or_over(element) and element[1].text in tuple(BRACES)
