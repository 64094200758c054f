"""What the lesson reader needs to know of a formula without checking it.

The parser is imported only where it is needed, so that a rebuild after a prose edit stays quick.
"""

import html
import re
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element

from mlesite.notation.printed.signs import is_relation, parse_mathml

_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_TAKES_LIMITS = re.compile(r"([∑∏∫∬∮⋂⋃ℝℕℤ]|max|min|lim|sup|inf)$")
_TEX_RELATION = re.compile(
    r"\\(?:text|mbox|label|tag)\{[^{}]*\}"  # matched only to be stepped over
    r"|(\\(?:[lg]eq?|[lg]eqslant|[lg]t|neq?|approx|in|notin|implies|iff|equiv|sim|propto|to|coloneqq"
    r"|(?:R|Longr|Leftr|Longleftr)ightarrow)(?![a-zA-Z])|[=<>≠≈≤≥∈⟹⟺⇒⇔])"
)
_PADDING = re.compile(r"(?:[\s&]|\\\\|\\[,;! ]|\\q?quad)*")


@lru_cache(maxsize=1024)  # a page repeats its symbols
def is_claim(mathml: str) -> bool:
    """Whether a formula prints a relation, other than alone, in limits (i = 1) or in mentions such as P(X = 1)."""
    if not _has_relation(parse_mathml(mathml)) or lone_sign(mathml):
        return False
    if not re.search(r">[(\[{.⋯…]</m[oi]>", mathml):
        return True
    from mlesite.notation.mentions import only_mentions

    return not only_mentions(mathml)


def lone_sign(mathml: str) -> str:
    """The relation, if that is all that it prints."""
    printed = html.unescape(re.sub(r"<[^>]*>|\s", "", mathml))
    return printed if len(printed) == 1 and is_relation(printed) else ""


def _has_relation(element: Element) -> bool:
    if element.tag in _SCRIPTED:
        base = element[0]
        printed = "".join(base.itertext())
        is_evaluation = element.tag.startswith("msu") and printed.endswith(("|", "]"))
        if is_evaluation or _TAKES_LIMITS.search(printed) or element.get("accent"):
            return _has_relation(base)
    if element.tag == "mtext":
        return _prints_relation("".join(element.itertext()))
    return _prints_relation(element.text or "") or any(map(_has_relation, element))


def _prints_relation(text: str) -> bool:
    return any(map(is_relation, text))


def offset_of(tex: str, mathml: str, relation: int) -> int:
    """Where in the source the right-hand side of the formula's nth relation sign begins."""
    typed = [match.end() for match in _TEX_RELATION.finditer(tex) if match[1]]
    printed = sum(_prints_relation(html.unescape(sign)) for sign in re.findall(r">([^<>]+)</m[oi]>", mathml))
    # A macro can hide a sign from the source. The first one is then the best that is known.
    start = typed[relation] if len(typed) == printed > relation else typed[0] if typed else 0
    padding = _PADDING.match(tex, start)
    assert padding
    return min(padding.end(), len(tex.rstrip()) - 1)


def stated_number(mathml: str) -> tuple[Fraction, int | None] | None:
    """The number that a formula ends in, with its decimal places if it is rounded."""
    from mlesite.notation.answers import final_number

    return final_number(mathml)


def random_letters(mathml: str, is_given: bool) -> list[str]:
    """Those that it makes random all over the page. A distribution that is given has a reach of its own."""
    from mlesite.notation.mentions import made_random

    return sorted(made_random(mathml, is_given))


def may_be_about_chance(mathml: str) -> bool:
    return bool(re.search(r">(?:[CEPVcv𝔼𝕍ℙ𝐄𝐏𝖤𝖯𝑬𝐕∼]|Pr|Prob|[Vv]ar|[Cc]o[vr]r?|SD|sd|𝐕𝐚𝐫|𝐂𝐨𝐯)\s*<", mathml))


def isolated_letters(mathml: str) -> frozenset[str]:
    """Those that stand alone on one side of an equation, and not on the other."""
    from mlesite.notation.mentions import isolated

    return isolated(mathml)
