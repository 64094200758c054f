"""Where a formula ends: one that starts at a delimiter, or a fence such as GitHub's ```math and MyST's {math}."""

import re

from mlesite.markdown.marks import read_marking
from mlesite.markdown.pieces import MathSpan, Verbatim
from mlesite.typeset.causes import prose_environment
from mlesite.values.problems import Problem
from mlesite.values.source import Source

_DISPLAY_HINT = r"close it before the next blank line; for plain dollar signs write \$"
_INLINE_HINT = r"write $x=1$, with no space inside the dollars and no digit just after; for a plain dollar write \$"

_CLOSERS = {"{math}`": "`", "$$": "$$", "$`": "`$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_DISPLAY_END = re.compile(r"\n[ \t>]*(?:\n|$|#{1,6} |```|:::)")
_INSIDE_DOLLARS = re.compile(r"\\(?:text[a-z]*|mbox)\{[^{}]*\}|\\.|[$`]|</[a-z]+\d?>|\]\(https?:", re.DOTALL)
_WORD = re.compile(r"(?<![\\{A-Za-z])[^\W\d_]{3,}(?![\w(])")
_RELATION = r"[=≠≈≤≥⟹⟺<>]"
_MARKUP = r"`|\\[(\[]|</?[a-z]+\d?(?:\s+[a-z-]+=|\s*/?>)|<!--|<https?:|\s\|\s|\n[ \t]*>"
_UP_TO_PROSE = re.compile(rf"{_WORD.pattern}|\$\d?|{_MARKUP}")
_UP_TO_DOLLAR = re.compile(rf"\$\w?|{_MARKUP}")
# A formula with no word in it, whose second line Markdown takes for a list item.
_WRAPPED = re.compile(r"(?=[^$]*[=<>≈])(?![^$]*[A-Za-z]{3})[^$\n]+\n[ \t]*[-+*] [^$\n]*[^$\s]\$(?!\d)")
_OPEN_INTERVAL = re.compile(r"[\[\]][^\[\]]+[,;][^\[\]]*[^\s\[\]]\[(?:\\!\[)?$")  # as the French write [0, 1[
_COMMAND = r"\\[A-Za-z]{2,}"
_FENCED = re.compile(r"[`~:]+\s*(?P<brace>\{?)math\}?(?P<mark>.*)\n(?P<tex>(?s:.*)\n)?[ \t>]*[`~:]{3,}(?=\s*\Z)", re.I)
_OPTIONS = r"(?:\n[ \t]*:[\w-]+:.*)+|\n[ \t]*---\n(?s:.*?)\n[ \t]*---"
_LABEL = r"""\b(?:label|name):[ \t]*["']?([^\n"']*[^\s"'])"""
_BETWEEN_ROWS = r"(?<=[^\s\\])(?=[ \t]*\n[ \t]*\n\s*\S)"
_CONTAINERS = re.compile(r"(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t]|\[\^[^\]]+\]:))*")


def is_display(opener: str) -> bool:
    return opener in ("$$", r"\[", r"\\[") or opener.startswith(r"\begin")


def unclosed(opener: str) -> tuple[str, str]:
    """The message and the hint."""
    hint = _INLINE_HINT if opener == "$" else _DISPLAY_HINT
    return prose_environment(opener) or (f"nothing closes the formula that {opener} opens", hint)


def display_limit(text: str, start: int, may_start_blank: bool) -> int:
    """An unclosed display must not swallow the rest of the page."""
    if may_start_blank and text.startswith("\n$$\n\n", start - 3):
        start += 1
    end = _DISPLAY_END.search(text, start)
    return end.start() if end else len(text)


def closing(text: str, opener: str, start: int, limit: int) -> tuple[int, int] | None:
    """Where the closing delimiter starts and ends. `start` is just after the opening one."""
    if opener == "$":
        return _closing_dollar(text, start, limit)
    if opener.startswith(r"\begin"):
        depth = 1
        name = re.escape(opener[opener.index("{") :])
        for edge in re.compile(rf"\\(begin|end)\s*{name}").finditer(text, start, limit):
            depth += 1 if edge[1] == "begin" else -1
            if depth == 0:
                return edge.end(), edge.end()
        return None
    for found in re.compile(rf"({re.escape(_CLOSERS[opener])})|\\.", re.DOTALL).finditer(text, start, limit):
        if found[1]:
            return None if _is_escaped_prose(opener, text[start : found.start()]) else found.span()
    return None


def _closing_dollar(text: str, start: int, limit: int) -> tuple[int, int] | None:
    """Pandoc's rule: the next dollar closes the formula, or there is none."""
    if text[start : start + 1].isspace():
        return None
    found = next((found for found in _INSIDE_DOLLARS.finditer(text, start, limit) if found[0][0] != "\\"), None)
    if not found or found[0] != "$":
        return None
    before, after = text[found.start() - 1], text[found.end() : found.end() + 1]
    opens = before in "([{" and not _OPEN_INTERVAL.search(text, start, found.start())
    return None if before.isspace() or opens or after.isdecimal() else found.span()


def closing_in_notebook(text: str, start: int, limit: int) -> tuple[int, int] | None:
    """Jupyter allows spaces inside the dollars. Only what holds a command or no word is taken so, and no price."""
    if wrapped := re.compile(r"\n* {4,}[-+] .*").match(text, limit):  # which for Jupyter starts no list
        limit = wrapped.end()
    found = re.compile(r"(?! ?\d[\d.,]*\s+[^\W\d]|\s*\$)((?:[^$`\\]|\\.)+)\$(?![\d$])").match(text, start, limit)
    return (
        (found.end(1), found.end()) if found and (re.search(_COMMAND, found[1]) or not _WORD.search(found[1])) else None
    )


def _is_escaped_prose(opener: str, inside: str) -> bool:
    r"""Markdown also has \[ and \( for plain brackets, as in \[1\] and \[sic\]."""
    if opener[0] != "\\" or not re.fullmatch(r"(?:[^\W_]|[\s,.'’:;?…-])+", inside):
        return False
    return bool(_WORD.search(inside)) or (opener == r"\[" and bool(re.fullmatch(r"\d+([,–-] ?\d+)*", inside)))


def looks_like_maths(text: str, opener: str, start: int, limit: int) -> bool:
    """Whether what follows a delimiter that nothing closes was meant as a formula, and not as a price or prose."""
    if opener == "$$" or opener.startswith(r"\begin"):
        return True
    if text[start : start + 1] in ")],;:":  # as in "cost ($)"
        return False
    before_number, after_number = re.match(r"\s?\.?\d", text[start : start + 3]), _follows_number(text, start - 1)
    is_price = opener == "$" and (before_number or after_number)
    if opener == "$" and _WRAPPED.match(text, start):
        return True
    run, stop = _run(_UP_TO_DOLLAR, text, start, limit)
    if is_price or stop != "$":
        run, stop = _run(_UP_TO_PROSE, text, start, limit)
    if re.search(_COMMAND, run):
        return True
    if not re.search(_RELATION, run):
        return False
    if not is_price:
        return True
    # "$5 = 4 euros" and "$5 + $3 = $8" are prose, but "$2+2=5 $" and "$2+2=5" are slips.
    if stop.startswith("$"):
        return stop == "$" and not after_number
    return bool(re.search(r"[+^*/]", run))


def _run(stops: re.Pattern[str], text: str, start: int, limit: int) -> tuple[str, str]:
    """The text up to the first stop, and that stop."""
    stop = stops.search(text, start, limit)
    return (text[start : stop.start()], stop[0]) if stop else (text[start:limit], "")


def _follows_number(text: str, offset: int) -> bool:
    return text[max(0, offset - 2) : offset].rstrip(" \u00a0")[-1:].isdigit()


def fenced_formula(source: Source, fence: Verbatim, problems: list[Problem]) -> MathSpan | None:
    start = source.text.index(fence.math_fence, fence.start)
    block = _FENCED.match(source.text, start, fence.end)
    if not block:  # it is never closed, which is reported as for any fence
        return None
    marking, after = read_marking(source, block.start("mark"), True, problems)
    if source.text[after : block.end("mark")].strip():
        problems.append(source.problem(after, "only a mark may follow ```math", "such as {.given}"))
    offset = block.end("mark")
    tex = unquoted(source.text, start, source.text[offset : max(offset, block.end("tex"))])
    if options := re.match(_OPTIONS, tex):
        if label := re.search(_LABEL, options[0]):
            marking = marking._replace(label=label[1])
        tex, offset = tex[options.end() :], offset + options.end()
    if block["brace"] and r"\begin" not in tex:  # in MyST, a blank line starts a row
        tex = re.sub(_BETWEEN_ROWS, r"\\\\", tex)
    return MathSpan(start, block.end(), tex, offset, True, marking)


def unquoted(text: str, start: int, tex: str) -> str:
    """Blank the `>` that continue a quote, keeping every offset. Any further `>` is a relation."""
    if "\n" not in tex:
        return tex
    containers = _CONTAINERS.match(text, text.rfind("\n", 0, start) + 1, start)
    depth = containers[0].count(">") if containers else 0
    return re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", lambda prefix: prefix[0].replace(">", " "), tex)
