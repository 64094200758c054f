"""What the prose beside a formula adds to it: a relation as in $x$ = 0.4, a % after its dollar, or "in general"."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from mlesite.checker.parse.signs import COMPARISONS, has_relation_sign, is_arrow, is_relation, lone_sign, printed_text
from mlesite.markdown.pieces import PLACEHOLDER, RESERVED
from mlesite.markdown.traits import is_claim

_DIGITS = r"\d⁰¹²³⁴-⁹¼-¾⅐-⅞"
_PIECE = rf"""(?sx)(?P<formula>{PLACEHOLDER.pattern})
      | (?P<word>\d+(?:st|nd|rd|th|-[^\W\d]{{2}})\w*)          # 2nd and 3-day are no numbers
      | (?P<number>[.]?[{_DIGITS}]+(?:[.,]\d+)*|[π∞](?!\w))
      | (?P<space>\s+)
      | (?P<arithmetic>[-+−–±×·⋅*/^√]|[!:](?==))
      | (?P<bracket>[%°$€£()\[\]{{}}|])                        # or a sign that clings to its number
      | \w+ | ."""
# On the kinds of the pieces: Formula, Statement, Number, relation, arrow, operator, bracket, space.
_SIDE = r"[FSN](?:(?:[b ]*o[ob ]*|b*)[FSN])*"
_LINK = rf"(?P<left>{_SIDE})(?:(?=[ob ]*(?P<sign>[ra])[raob ]*(?P<right>{_SIDE})))?"
_SEQUEL = re.compile(
    rf"""{PLACEHOLDER.pattern}(?=(?P<gap>\s*)(?:
        (?P<typed>[%‰]|(?i:per\ ?cent|thousand|[mb]illion)\b|[²³⁴-⁹](?!\S*\w)|x\ ?10|(?<!\s)[eE/][-−]?\d+
            |[×·⋅^+−÷]\ ?(?:\d+|(?={PLACEHOLDER.pattern})))
      | (?P<formula>{PLACEHOLDER.pattern})
    ))""",
    re.VERBOSE,
)
# On a sentence in lower case.
_GENERALLY = r"(?:in general|generally|usually|typically|as a rule)"
_IN_GENERAL = re.compile(
    rf"\b{_GENERALLY}[,:]? (?:we have |though, |however, )?{PLACEHOLDER.pattern}"
    rf"|{PLACEHOLDER.pattern},? (?:{_GENERALLY}|unless)\b"
)
_FOR_ANY = re.compile(rf"\bfor (?:any|all|every|each)(?: real| value(?: of)?| number)? {PLACEHOLDER.pattern}")
_SUPPOSED = re.compile(rf"\b(?:let|suppose|assume|take|if|now)(?: now| instead| that)* {PLACEHOLDER.pattern}")
_LET = re.compile(rf"\blet(?: now| instead)* {PLACEHOLDER.pattern}")
_EXCEPTED = re.compile(rf"\b(?:unless|except|other than|but not)(?: for| when| where| if| at)? {PLACEHOLDER.pattern}")
_UNDER = re.compile(
    r"(?i)\b(?:under|if|when|assum\w+|suppos\w+|given)(?: that)? "
    rf"(?:(?:the |this )?(?:null|alternative|hypothesis)|{PLACEHOLDER.pattern})"
)
_SO = re.compile(r"\b(so|hence|thus|therefore|then|gives|leaves|get)\b")
_ONE_OF = re.compile(r"\b(or|one|either|other|also|both|roots?|solutions|a solution|positive|negative|works)\b")
_ANOTHER = re.compile(r"\b(or|other|another|also|too|second|as well)\b")
_INTO_A_DISPLAY = re.compile(rf"(?:(?<=[,:])|(?<=general))\n+(?={PLACEHOLDER.pattern}(?:\n|$))|\n+(?=in general)")


def loose_relations(words: str, printed: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """The placeholder beside each such relation in a passage, and the sign. `printed` is MathML by placeholder."""
    if not RESERVED.search(words):
        return
    # A sign in dollars of its own is as loose as one in none.
    words = PLACEHOLDER.sub(lambda found: lone_sign(printed.get(int(found[1]), "")) or found[0], words)
    if not any(map(is_relation, set(words))):
        return
    pieces = list(re.finditer(_PIECE, words))
    kinds = "".join(_kind(piece, printed) for piece in pieces)
    for link in re.finditer(_LINK, kinds):
        if not link["sign"]:
            continue
        sides = [*reversed(range(*link.span("left"))), *range(*link.span("right"))]
        formulas = [at for at in sides if kinds[at] in "FS"]
        signs = "".join(piece[0] for piece in pieces[link.end() : link.start("right")]).strip(" ()[]")
        # Beside a statement, which is checked by itself, an arrow only says "so".
        is_arrow = link["sign"] == "a" or signs in ("->", "-->", "=>", "==>", "<=>")
        if formulas and not (is_arrow and any(kinds[at] == "S" for at in formulas)):
            yield int(pieces[formulas[0]][2]), signs


def _kind(piece: re.Match[str], printed: Mapping[int, str]) -> str:
    if piece["formula"]:
        mathml = printed.get(int(piece[2]))
        return "w" if not mathml else "S" if is_claim(mathml) else "F"
    if len(piece[0]) == 1 and is_relation(piece[0]):
        return "a" if is_arrow(piece[0]) else "r"
    return {"number": "N", "space": " ", "arithmetic": "o", "bracket": "b"}.get(piece.lastgroup or "", "w")


class ProseCues(NamedTuple):
    """What the words of their sentences say of some formulas, which are named by their placeholders."""

    in_general: set[int]
    concluded: set[int]  # after "so" or "gives", or with no words at all
    one_of_several: set[int]  # beside "or", "one root" or another value of the same letter
    for_any: dict[int, tuple[str, ...]]  # the x of "for any x"
    supposed: set[int]  # just after "let" or "suppose"
    let: set[int]  # just after "let"
    excepted: set[int]  # just after "unless" or "except for"
    under_a_hypothesis: set[int]  # from a sentence with "under H_0" to the end of its paragraph
    sequels: dict[int, str]  # the start of what a reader reads on to, past the closing dollar
    leads: dict[int, str]  # for one that opens with a relation, the MathML of the formula right before it


def cues_in(passages: Sequence[str], printed: Mapping[int, str], displays: Set[int]) -> ProseCues:
    """`printed` is MathML by placeholder. A sentence runs on through a display."""
    sentences = re.split(r"[.?!;]\s|\n", _INTO_A_DISPLAY.sub(" ", "\n".join(passages)).lower())
    cues = ProseCues(set(), set(), set(), {}, set(), set(), set(), set(_under_a_hypothesis(passages, printed)), {}, {})
    for found in _SEQUEL.finditer("\n".join(passages)):
        _read_on(found, printed, displays, cues)
    for sentence, following in pairwise([*filter(None, sentences), ""]):
        if not (placeholders := list(map(int, PLACEHOLDER.findall(sentence)))):
            continue
        texts = {index: printed_text(printed.get(index, "")) for index in placeholders}
        cues.in_general.update(int(before or after) for before, after in _IN_GENERAL.findall(sentence))
        cues.supposed.update(map(int, _SUPPOSED.findall(sentence)))
        cues.let.update(map(int, _LET.findall(sentence)))
        cues.excepted.update(map(int, _EXCEPTED.findall(sentence)))
        if _SO.search(sentence) or not re.search(r"[^\W\d]", sentence):
            cues.concluded.update(placeholders)
        subjects = [text[0] for text in texts.values() if text[1:2] in ("=", "≈")]
        if _ONE_OF.search(sentence) or _ANOTHER.search(following) or len(set(subjects)) < len(subjects):
            cues.one_of_several.update(placeholders)
        if letters := tuple(text for index in _FOR_ANY.findall(sentence) if len(text := texts[int(index)]) == 1):
            cues.for_any.update(dict.fromkeys(placeholders, letters))
    return cues


def _under_a_hypothesis(passages: Sequence[str], printed: Mapping[int, str]) -> Iterator[int]:
    is_under = False
    for passage in passages:
        is_under &= not re.match(r"\s*[A-Z]", passage)
        for sentence in re.split(r"[.?!]\s", passage):
            is_under |= any(
                not at or printed_text(printed.get(int(at), ""))[:1] == "H" for at in _UNDER.findall(sentence)
            )
            yield from map(int, PLACEHOLDER.findall(sentence) if is_under else ())


def _read_on(found: re.Match[str], printed: Mapping[int, str], displays: Set[int], cues: ProseCues) -> None:
    """Adds to `cues` what follows one formula. In another passage, only a display carries a formula on."""
    index, is_beside = int(found[1]), "\n" not in found["gap"]
    if typed := found["typed"]:
        is_scaled = re.search(r"^100|[⋅×·]100|100[⋅×·(]", printed_text(printed.get(index, "")))
        if is_beside and not (is_scaled and re.match("(?i)%|per", typed)):  # as in 100(1 − α) = 95
            cues.sequels[index] = typed
        return
    following = int(PLACEHOLDER.findall(found["formula"])[0])
    mathml = printed.get(following, "")
    opening = printed_text(mathml)[:1]
    is_negative = opening in "−±" and has_relation_sign(mathml)  # as a statement of its own may be
    if opening and opening in "+−±×⋅·/÷%" and (is_beside or index in displays) and not is_negative:
        cues.sequels[index] = opening
    if opening in COMPARISONS and (is_beside or following in displays) and index in printed:
        cues.leads[following] = printed[index]
