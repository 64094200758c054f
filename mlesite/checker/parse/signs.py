"""Which printed signs are relations, and where they stand. A prose edit imports no more of the parser."""

import html
import re
import unicodedata
from functools import lru_cache

COMPARISONS = frozenset("=≠≈<≤>≥∈≔∝")
ARROWS = frozenset("⟹⟺")
SYNONYMS = {
    **dict.fromkeys("⩽≦", "≤"),
    **dict.fromkeys("⩾≧", "≥"),
    **dict.fromkeys("×·∙∗*", "⋅"),
    **dict.fromkeys("-–", "−"),
    **{"≜": "≔", "⇒": "⟹", "⇔": "⟺", "÷": "/", "⋯": "…", "″": "′′", "‴": "′′′", "'": "′", "ⅆ": "d", "ⅇ": "e", "µ": "μ"},
    **dict.fromkeys("⊥⫫", "⟂"),
    "∬": "∫∫",
    "≃": "≈",
    **dict.fromkeys("→⟶", "→"),
}
# Listing what is no relation, rather than what is, means that a sign nobody foresaw is refused and never skipped.
_OPERATORS = frozenset("+−±∓×÷·⋅∙∗∘⋆/∕∖|∣‖∑∏∫∬∭∮∂∇√∞∅∁∀∃¬∧∨∩∪⋂⋃⊕⊗⊙⋯⋮⋱⊤⏞⏟⏜⏝⎴⎵℘")


def is_arrow(character: str) -> bool:
    return "\u2190" <= character <= "\u21ff" or "\u27f0" <= character <= "\u27ff"


def is_relation(character: str) -> bool:
    return (is_arrow(character) or unicodedata.category(character) == "Sm") and character not in _OPERATORS


_TEX_RELATION = re.compile(
    r"\\(?:text|mbox|label|tag)\{[^{}]*\}"  # matched only to be stepped over
    r"|(\\(?:[lg]eq?|[lg]eqslant|[lg]t|neq?|approx|simeq|in|notin|implies|iff|equiv|sim|propto|to|coloneqq"
    r"|[A-Za-z]+arrow|mapsto|gets|ll|gg|cong|triangleq|perp|(?:subset|supset|succ|prec)(?:eq)?)(?![a-zA-Z])"
    r"|[=<>≠≈≤≥∈⟹⟺⇒⇔→∼∝])"
)
_PADDING = re.compile(r"(?:[\s&]|\\\\|\\[,;! ]|\\q?quad)*")


def lone_sign(mathml: str) -> str:
    """The relation, if that is all that it prints."""
    printed = printed_text(mathml)
    return printed if len(printed) == 1 and is_relation(printed) else ""


def prints_relation(text: str) -> bool:
    return any(map(is_relation, text))


@lru_cache(maxsize=4096)
def printed_text(mathml: str) -> str:
    """Its characters in a row, with no spaces: x2=4 for x² = 4."""
    return html.unescape(re.sub(r"<[^>]*>|\s", "", mathml))


@lru_cache(maxsize=4096)
def has_relation_sign(mathml: str) -> bool:
    return prints_relation(printed_text(mathml))


def offset_of(tex: str, mathml: str, relation: int) -> int:
    """Where in the source the right-hand side of the formula's nth relation sign begins."""
    typed = [match.end() for match in _TEX_RELATION.finditer(tex) if match[1]]
    printed = sum(prints_relation(html.unescape(sign)) for sign in re.findall(r">([^<>]+)</m[oi]>", mathml))
    # A macro can hide a sign from the source. The first one is then the best that is known.
    start = typed[relation] if len(typed) == printed > relation else typed[0] if typed else 0
    padding = _PADDING.match(tex, start)
    assert padding
    return min(padding.end(), len(tex.rstrip()) - 1)


@lru_cache(maxsize=4096)
def may_be_about_chance(mathml: str) -> bool:
    return bool(re.search(r">(?:[CEPVcv𝔼𝕍ℙ𝐄𝐏𝖤𝖯𝑬𝐕∼]|Pr|Prob|[Vv]ar|[Cc]o[vr]r?|SD|sd|𝐕𝐚𝐫|𝐂𝐨𝐯)\s*<", mathml))
