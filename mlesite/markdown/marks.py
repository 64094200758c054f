"""The braces after a formula, such as {.solve for=x #eq-slope}."""

import re
from typing import get_args

from mlesite.markdown.attributes import read_attributes
from mlesite.markdown.pieces import Marking, MathSpan
from mlesite.values.claims import Mark
from mlesite.values.problems import Problem
from mlesite.values.source import Source

MARKS: dict[str, Mark] = {mark: mark for mark in get_args(Mark) if mark != "claim"}
_NAMES = "|".join([*MARKS, "partly"])
STRAY = rf"\{{[: ]*\.(?:{_NAMES})\b"
PLACEMENT = "a mark stands right after the closing dollar, as in $k=3${.given}"

_BRACES = re.compile(r"\{((?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*\})*\})*)\}")
_OPENING = re.compile(rf"\{{(?![{{%])|[ \t]+\{{(?=[: ]*[.#]|\s*for\s*=|\s*(?:{_NAMES})\s*\}})")
_LABEL_BELOW = re.compile(r"[ \t]*\n[ \t>]*(?=\{#eq[-:])")
_MYST_LABEL = re.compile(r"[ \t]*\(([\w:.-]+)\)(?=[ \t]*(?:\n|\{))")
_IN_A_COMMENT = re.compile(r"[ \t]*(?P<below>\n[ \t>]*)?<!-- *mlesite *(?=\{)")
_AFTER_A_SPAN = re.compile(rf"\](?=\{{[^{{}}\n]*\.(?:{_NAMES})\b)")
_LIST = f"the marks are {', '.join(f'{{.{name}}}' for name in _NAMES.split('|'))}"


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
        if re.match(r"[ >]*(#+ |:::)", line) and not re.search(_NAMES, braces[1]):
            return Marking(), start  # these are the attributes of a heading or a block
        problems.append(source.problem(start, "a space parts this mark from its formula", PLACEMENT))
    marking = _marking(braces[1], display)
    if second := _OPENING.match(source.text, braces.end()):
        hint = "use one pair of braces, as in {.define #eq-name}"
        problems.append(source.problem(second.end() - 1, "this formula already has a mark", hint))
        return Marking(broken=True), second.end()
    if isinstance(marking, str):
        problems.append(source.problem(brace, marking, _LIST))
        return Marking(broken=True), braces.end()
    return marking, braces.end()


def read_display_marking(source: Source, start: int, problems: list[Problem]) -> tuple[Marking, int]:
    """After $$, MyST's (label) may stand before or after the mark."""
    if below := _LABEL_BELOW.match(source.text, start):
        return read_marking(source, below.end(), True, problems)
    label = _myst_label(source.text, start, start)
    marking, end = read_marking(source, label.end() if label else start, True, problems)
    label = label or _myst_label(source.text, end, start)
    if label and not marking.label:
        return marking._replace(label=label[1]), max(end, label.end())
    return marking, end


def with_unprinted_mark(source: Source, formula: MathSpan, problems: list[Problem]) -> MathSpan:
    """Takes in a mark in a spelling that other tools do not print: [$k=3$]{.given} or $k=3$<!--mlesite{.given}-->."""
    text, (start, end, _, _, display, earlier) = source.text, formula
    comment = _IN_A_COMMENT.match(text, end)
    if comment and (display or not comment["below"]):
        marking, end = read_marking(source, comment.end(), display, problems)
        if closer := re.compile(" *-->").match(text, end):
            end = closer.end()
        elif not marking.broken:
            problems.append(source.problem(end, "this comment should end after its mark", "close it with -->"))
    elif text[start - 1 : start] == "[" and _AFTER_A_SPAN.match(text, end):
        start, (marking, end) = start - 1, read_marking(source, end + 1, display, problems)
    else:
        return formula
    if earlier != Marking(label=earlier.label):
        problems.append(source.problem(formula.end, "this formula already has a mark", "keep one of the two"))
    return formula._replace(start=start, end=end, marking=marking._replace(label=marking.label or earlier.label))


def _myst_label(text: str, start: int, closed: int) -> re.Match[str] | None:
    """A remark such as (Bayes), or a number typed by hand, is none unless something refers to it."""
    found = _MYST_LABEL.match(text, start)
    if not found or re.search(rf"(?:[`<]|\(#|ref\{{){re.escape(found[1])}[`>)}}]", text):
        return found
    closes_alone = not text[text.rfind("\n", 0, closed) + 1 : closed].strip(" \t>$")
    return found if found[1][0].islower() and (closes_alone or re.search(r"[_:\d]|^eq", found[1])) else None


def _marking(text: str, display: bool) -> Marking | str:
    attributes = read_attributes(text)
    marks = [MARKS[name] for name in attributes.classes if name in MARKS]
    mark, partly = marks[0] if marks else "claim", "partly" in attributes.classes
    unknown = [
        *attributes.words,
        *(f".{name}" for name in attributes.classes if name not in (*MARKS, "partly")),
        *(f"{key}={value}" for key, value in attributes.pairs if key != "for"),
    ]
    if unknown:
        return f'unknown mark "{unknown[0]}"'
    if not any(attributes):
        return "this mark is empty"
    if max(len(marks), len(attributes.ids), len(attributes.pairs)) > 1:
        return "a formula takes one mark, one label and one for= at most"
    if partly and mark not in ("claim", "define", "solve"):
        return f".partly does not go with .{mark}, only alone or with .define or .solve"
    if attributes.pairs and mark in ("given", "unchecked"):
        return f"for= does not go with .{mark}: it names the unknown of a .solve, or the variable of a ∝"
    if attributes.ids and not display:
        return "only a display formula, between $$ and $$, can have a label"
    return Marking(mark, attributes.id, attributes.value("for").strip("$"), partly)
