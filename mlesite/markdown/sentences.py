"""Where a sentence ends. In doubt it does, since a given that reaches too far can prove a falsehood."""

import html
import re
from functools import lru_cache

# In the text that is read here, one character stands for each formula.
INLINE, DISPLAY = "\ufdd2", "\ufdd3"

_CLOSERS = "\"'”’“»«›)]}」』）"
_OPENERS = "\"'“‘„«»‹([{¿¡—–- \t\n\u00a0"
_STOP = re.compile(rf"(?P<certain>[。．｡！？؟۔।॥։።။។\u037e])|(?P<stop>[.?!…‽]+)[{re.escape(_CLOSERS)}]*|{DISPLAY}")
_LAST_WORD = re.compile(r"(?<!\w)(?:[^\W\d_]\.\s?)*[^\W\d_]+\Z")
_INITIALS = re.compile(r"(?:[^\W\d_]\.\s?)+[^\W\d_]")
_NEXT_INITIAL = re.compile(r"\s?[^\W\d_]\.")
_ROW_NUMBER = re.compile(r"<mtext>\([^<>]*\)</mtext>(?=</mtd></mtr></mtable>)")

# Without their stops and spaces. Something always follows the first kind; the second can also end a sentence.
_LEADING = set(
    """eg ie cf viz vs wrt wlog st dr prof mr mrs ms eq eqs eqn fig figs sec ch thm def prop pp approx ca incl
    zb dh bzw vgl bzgl ggf sog gl abb nr pex pej ej""".split()  # noqa: SIM905
)
_TRAILING = set("etc resp al const iid indep distr usw ecc".split())  # noqa: SIM905


@lru_cache(maxsize=4096)
def sentence_ends(text: str) -> tuple[int, ...]:
    """The offset just after each sentence of a paragraph, but for a last one that has no stop."""
    return tuple(found.end() for found in _STOP.finditer(text) if _is_an_end(found, text))


def _is_an_end(found: re.Match[str], text: str) -> bool:
    before, after = text[max(0, found.start() - 30) : found.start()], text[found.end() : found.end() + 30]
    if found["certain"]:
        return True
    if found["stop"]:
        return _stop_ends(before, found[0], after)
    return bool(after.strip()) and not after.lstrip().startswith(DISPLAY) and not carries_on(after)


def carries_on(text: str) -> bool:
    """Whether the text after a display, which authors often leave without its stop, is more of the same sentence."""
    first = text.lstrip(_OPENERS)[:1]
    if first in (INLINE, DISPLAY):
        return text.lstrip().startswith("(")
    return not first.isupper() and not first.isdigit()


@lru_cache(maxsize=4096)
def closing_punctuation(mathml: str) -> str:
    """The stop or comma that a formula prints last, which belongs to the sentence around it."""
    printed = html.unescape(re.sub(r"<[^>]*>", "", _ROW_NUMBER.sub("", mathml))).rstrip(" \u00a0\u2061\u2062\u2063")
    is_ellipsis = printed.endswith("..")
    return printed[-1] if printed.endswith((".", ",", ";", "?", "。")) and not is_ellipsis else ""


def _stop_ends(before: str, stop: str, after: str) -> bool:
    following = after.lstrip(_OPENERS)[:1]
    if after[:1] in (",", ";", ":"):
        return False
    if after[:1].isalnum():  # a decimal, a file's name or the inside of an abbreviation, unless a space was forgotten
        return after[:2].istitle() and after[1:2].islower()
    is_aside = stop[-1] in _CLOSERS or stop.startswith(("..", "…")) or (stop == "!" and before[-1:].isdigit())
    if is_aside and following.islower():
        return False
    if stop.startswith(("..", "…")) and before.rstrip().endswith(","):  # the dots of a list
        return following.isupper()
    word = _LAST_WORD.search(before)
    if not word or not stop.startswith("."):
        return True
    letters = re.sub(r"[.\s]", "", word[0])
    if letters.lower() in _LEADING or (len(letters) == 1 and _NEXT_INITIAL.match(after)):
        return False
    if _INITIALS.fullmatch(word[0]):  # i.i.d. may end a sentence, but R. A. comes before a name
        return following.isupper() and not (letters.isupper() and " " in word[0])
    if letters.lower() in _TRAILING:
        return following.isupper() or (letters == "etc" and not following.islower())
    return True
