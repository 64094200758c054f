"""What the sentence round a formula says of it. A cue can only ever silence an alarm."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlesite.values.lesson import Formula

_REACH = 160  # characters on each side
_LINES = 4
_SENTENCE_END = re.compile(r"[.?!][*_)]*\s|\n\s*\n|\n#|\n---|\n\s*(?:[-*]|\d+\.) ")
_SUPPOSES = re.compile(
    r"\b(?:solv\w+|solutions?|roots?|set(?:ting)?|equat(?:e|ing)|suppos\w+|assum\w+|if|iff|when(?:ever)?|unless|"
    r"whether|such that|satisf\w+|requir\w+|conditions?|constraints?|subject to|hypothes[ie]s|find|for which)\b",
    re.IGNORECASE,
)
_DENIES = re.compile(
    r"\b(?:wrong(?:ly)?|false(?:ly)?(?![ -](?:pos|neg|dis|alarm))|incorrect(?:ly)?|mistake\w*|fallac\w+|tempt\w+|"
    r"misconception|absurd\w*|contradict\w+|disprove|not (?:true|hold|write|the case)|(?:find the|spot the|common) "
    r"error|modulo|mod|boolean|in (?:binary|base)|(?:first|second|leading)[ -]order(?! cond))\b",
    re.IGNORECASE,
)
_THEN = re.compile(r"\bthen\b")  # what follows "if …, then" is claimed
_PERCENT = re.compile(r"\$\s*(?:\\?%|per ?cent)")  # as in $12/30 = 40$%


class Cues(NamedTuple):
    is_supposed: bool = False  # it may be an equation to solve, or an assumption
    is_denied: bool = False  # the author does not say that it is exactly true of real numbers


def cues_around(formula: Formula, lines: Sequence[str]) -> Cues:
    line, column = formula.place.line - 1, formula.place.column - 1
    before = "\n".join((*lines[max(line - _LINES, 0) : line], lines[line][:column]))[-_REACH:]
    rest = "\n".join(lines[line : line + formula.tex.count("\n") + _LINES])
    after = rest[column + len(formula.tex) :][:_REACH]
    if formula.display:  # which blank lines do not part from the sentence that leads to it
        before = before.rstrip("$\\[ \t\n") + " "
    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
    mark = formula.claim.mark if formula.claim else "claim"
    return Cues(
        is_supposed=mark in ("given", "solve") or bool(_SUPPOSES.search(f"{_THEN.split(before)[-1]} {after}")),
        is_denied=mark in ("wrong", "unchecked") or bool(_DENIES.search(f"{before} {after}") or _PERCENT.match(after)),
    )
