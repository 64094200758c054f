"""The braces after a formula, such as {.solve for=x #eq-slope}."""

import re
from typing import NamedTuple

from mlesite.values.claims import Mark
from mlesite.values.problems import Problem
from mlesite.values.source import Source

MARKS: dict[str, Mark] = {
    ".given": "given",
    ".define": "define",
    ".solve": "solve",
    ".wrong": "wrong",
    ".unchecked": "unchecked",
}
STRAY = r"\{[: ]*\.(?:given|define|solve|wrong|unchecked)\b"
PLACEMENT = "a mark stands right after the closing dollar, as in $k=3${.given}"

_BRACES = re.compile(r"\{((?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*)\}")
_OPENING = re.compile(r"\{(?![{%])|[ \t]+\{(?=[: ]*[.#]|\s*(?:given|define|solve|wrong|unchecked)\s*\})")
_WORD = re.compile(r"""for\s*=\s*(?:"([^"]+)"|'([^']+)'|(\S+))|\S+""")


class Marking(NamedTuple):
    mark: Mark = "claim"
    label: str = ""
    unknown: str = ""  # LaTeX
    broken: bool = False  # what the author meant is not known, so the formula is not checked


def read_marking(source: Source, start: int, display: bool, problems: list[Problem]) -> tuple[Marking, int]:
    """The marking of the formula that ends at `start`, and the offset after it."""
    opening = _OPENING.match(source.text, start)
    if not opening:
        return Marking(), start
    brace = opening.end() - 1
    braces = _BRACES.match(source.text, brace)
    if not braces:
        problems.append(source.problem(brace, "this mark has no closing brace", PLACEMENT))
        return Marking(broken=True), brace + 1
    if brace > start and not display:
        line = source.text[source.text.rfind("\n", 0, start) + 1 : start]
        if re.match(r"[ >]*(#+ |:::)", line) and not re.search("given|define|solve|wrong|unchecked", braces[1]):
            return Marking(), start  # these are the attributes of a heading or a block
        problems.append(source.problem(start, "a space parts this mark from its formula", PLACEMENT))
    marking = _marking(braces[1], display)
    if second := _OPENING.match(source.text, braces.end()):
        hint = "use one pair of braces, as in {.define #eq-name}"
        problems.append(source.problem(second.end() - 1, "this formula already has a mark", hint))
        return Marking(broken=True), second.end()
    if isinstance(marking, str):
        problems.append(source.problem(brace, marking, f"the marks are {', '.join(f'{{{name}}}' for name in MARKS)}"))
        return Marking(broken=True), braces.end()
    return marking, braces.end()


def _marking(words: str, display: bool) -> Marking | str:
    marks, labels, unknowns = [], [], []
    for word in _WORD.finditer(words):
        if unknown := word[1] or word[2] or word[3]:
            unknowns.append(unknown.strip("$"))
        elif word[0] in MARKS:
            marks.append(MARKS[word[0]])
        elif re.fullmatch(r"#[\w:.-]+", word[0]):
            labels.append(word[0][1:])
        else:
            return f'unknown mark "{word[0]}"'
    if max(len(marks), len(labels), len(unknowns)) > 1:
        return "a formula takes one mark, one label and one unknown at most"
    if unknowns and marks != ["solve"]:
        return "for= belongs with .solve"
    if labels and not display:
        return "only a display formula, between $$ and $$, can have a label"
    if not marks and not labels:
        return "this mark is empty"
    return Marking(marks[0] if marks else "claim", "".join(labels), "".join(unknowns))
