"""A formula as rows, and the numbers that they get."""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_lowercase
from typing import NamedTuple

from mlesite.typeset.tokens import (
    ESCAPES,
    TexError,
    Token,
    TokenStream,
    environment_step,
    group_step,
    made,
    spelled,
    trimmed,
)

_NUMBERED_BY_ROW = {"align", "alignat", "flalign", "gather", "eqnarray"}
_NUMBERED_ONCE = {"equation", "multline"}
ALIGNED = {"align", "alignat", "flalign", "eqnarray", "aligned", "alignedat", "split"}
LAYOUTS = _NUMBERED_BY_ROW | _NUMBERED_ONCE | ALIGNED | {"gathered", "multlined", "displaymath", "math"}
_TAG_SIGNS = {r"\star": "⋆", r"\ast": "∗", r"\dagger": "†", r"\ddagger": "‡", r"\text": "", "$": "", "{": "", "}": ""}


class TexRow(NamedTuple):
    tokens: tuple[Token, ...]
    labels: tuple[Token, ...] = ()  # each one's text is a whole label
    tag: str = ""  # with its brackets
    unnumbered: bool = False


class Layout(NamedTuple):
    rows: tuple[TexRow, ...]
    environments: tuple[str, ...]  # those around the whole formula, such as ("equation", "split")
    group_labels: tuple[Token, ...] | None = None  # with subequations, whose rows share one number


def lay_out(tokens: list[Token]) -> Layout:
    tokens = trimmed(tokens)
    if spelled(tokens[:1]) == r"\begin{subequations}" and tokens[-1].text == r"\end{subequations}":
        return _subequations(tokens[1:-1])
    environments: list[str] = []
    while opened := _outer_environment(tokens):
        name, tokens = opened
        environments.append(name)
    rows = [_row(row) for row in _split(tokens)]
    if len(rows) > 1 and not rows[-1].tokens:  # a break after the last row, perhaps with the label after it
        last, kept = rows.pop(), rows.pop()
        rows.append(kept._replace(labels=kept.labels + last.labels, tag=kept.tag or last.tag))
    if any(name.startswith("eqnarray") for name in environments):
        rows = [row._replace(tokens=_two_columns(row.tokens)) for row in rows]
    return Layout(tuple(rows), tuple(environments))


def _subequations(tokens: list[Token]) -> Layout:
    """The rows of all the displays inside, as one."""
    rows: list[TexRow] = []
    between: list[Token] = []
    start = depth = 0
    for index, token in enumerate(tokens):
        step = environment_step(token.text)
        if depth == 0 and step == 0:
            between.append(token)
        start, depth = index if depth == 0 else start, depth + step
        if depth == 0 and step < 0:
            display = lay_out(tokens[start : index + 1])
            by_row = not _NUMBERED_BY_ROW.isdisjoint(display.environments)
            once = not _NUMBERED_ONCE.isdisjoint(display.environments)
            for row in display.rows:
                is_numbered = by_row or (once and row is display.rows[-1])
                rows.append(row._replace(unnumbered=row.unnumbered or not is_numbered))
    rest = _row(between)
    if rest.tokens or not rows or depth:
        hint = r"put words in \intertext{…}, inside one align"
        raise TexError(rest.tokens[0].offset if rest.tokens else 0, "subequations holds only displays", hint)
    return Layout(tuple(rows), ("align",), rest.labels)


def environment(token: Token) -> str:
    """The name in a \\begin or \\end token, else nothing."""
    command, _, name = token.text.partition("{")
    return name[:-1] if command in (r"\begin", r"\end") else ""


def skip_settings(begin: Token, stream: TokenStream) -> None:
    """Pass over any position or column count that an environment takes."""
    stream.skip_spaces()
    for position in "tbc" if "ed" in begin.text else "":
        stream.take("[", position, "]")
    if environment(begin).rstrip("*").endswith("at"):
        stream.argument(begin)


def _outer_environment(tokens: list[Token]) -> tuple[str, list[Token]] | None:
    """The layout environment that holds the whole formula, and the tokens without it."""
    printed = _row(tokens).tokens if r"\begin" in spelled(tokens) else ()
    name = environment(printed[0]) if printed else ""
    if name.rstrip("*") not in LAYOUTS or printed[-1].text != rf"\end{{{name}}}":
        return None
    if sum(environment(token) == name for token in printed) != 2:
        return None
    begin, end = tokens.index(printed[0]), tokens.index(printed[-1])
    skip_settings(printed[0], inside := TokenStream(tokens[begin + 1 : end]))
    return name, [*tokens[:begin], *inside, *tokens[end + 1 :]]


def _split(tokens: list[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    opened: list[Token] = []
    for token in tokens:
        step = group_step(token.text)
        if step > 0:
            opened.append(token)
        elif opened and step < 0:
            opened.pop()
        elif token.text in ("\\\\", r"\newline", r"\cr"):
            token = Token("\\\\", token.offset)
            if not opened:
                rows.append([])
                continue
            if not environment(opened[-1]):
                hint = r"close the group first, or put the rows in \begin{aligned} … \end{aligned}"
                raise TexError(token.offset, f"a line cannot break inside {opened[-1].text}", hint)
        rows[-1].append(token)
    return rows


def _row(tokens: list[Token]) -> TexRow:
    stream, kept, labels, tag, unnumbered = TokenStream(tokens), [], [], "", False
    for token in stream:
        if token.text == r"\label":
            labels.append(Token(spelled(stream.argument(token)).strip(), token.offset))
        elif token.text == r"\tag":
            is_bare, text = stream.take("*"), _tag_text(stream.argument(token), token)
            tag = text if is_bare else f"({text})"
        elif token.text in (r"\nonumber", r"\notag"):
            unnumbered = True
        else:
            kept.append(token)
    return TexRow(tuple(trimmed(kept)), tuple(labels), tag, unnumbered)


def _tag_text(name: list[Token], command: Token) -> str:
    text = "".join(_TAG_SIGNS.get(token.text, token.text) for token in name).strip()
    if not text or any(sign in text for sign in "\\=<>≠≈≤≥"):  # a relation there would be printed but not checked
        raise TexError(command.offset, "a tag holds a short name in plain text", r"such as \tag{3a}")
    return text


def _two_columns(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """eqnarray gives the relation a column of its own, as in `a &=& b`."""
    tabs = [index for index, token in enumerate(tokens) if token.text == "&"]
    return tokens[: tabs[1]] + tokens[tabs[1] + 1 :] if len(tabs) == 2 else tokens


class Numbered(NamedTuple):
    tokens: tuple[Token, ...]  # all of the rows, with their own numbers if they have any
    number: str  # of the formula as a whole
    labels: tuple[tuple[Token, str], ...]  # each with the number that a reference to it prints
    mathml: str = ""  # in place of the tokens, if it did not have to wait for the numbers


def number(layout: Layout, label: Token | None, counter: Iterator[str]) -> Numbered:
    """Number a formula as LaTeX would, and also whenever it has a label. `label` is the one in its mark."""
    rows, own = layout.rows, [label] if label else []
    if layout.group_labels is not None:
        return _lettered(layout, [*own, *layout.group_labels], next(counter))
    named = sum(bool(row.labels or row.tag) for row in rows)
    by_row = any(name.rstrip("*") in _NUMBERED_BY_ROW for name in layout.environments)
    if len(rows) > 1 and (named > 1 or (by_row and (named or not label))):
        every = not _NUMBERED_BY_ROW.isdisjoint(layout.environments)
        numbers = [row.tag or _next(counter, bool(row.labels) or (every and not row.unnumbered)) for row in rows]
        labels = [(name, printed) for row, printed in zip(rows, numbers, strict=True) for name in row.labels]
        labels += [(name, next(filter(None, numbers))) for name in own]
        return Numbered(_joined(layout, numbers), "", tuple(labels))
    names = own + [name for row in rows for name in row.labels]
    automatic = not (_NUMBERED_BY_ROW | _NUMBERED_ONCE).isdisjoint(layout.environments)
    wanted = bool(names) or (automatic and not any(row.unnumbered for row in rows))
    printed = "".join(row.tag for row in rows) or _next(counter, wanted)
    return Numbered(_joined(layout, [""] * len(rows)), printed, tuple((name, printed) for name in names))


def _lettered(layout: Layout, names: list[Token], shared: str) -> Numbered:
    letters = ("".join(run) for length in count(1) for run in product(ascii_lowercase, repeat=length))
    numbers = [
        row.tag or (f"({shared}{next(letters)})" if row.labels or not row.unnumbered else "") for row in layout.rows
    ]
    labels = [(name, printed) for row, printed in zip(layout.rows, numbers, strict=True) for name in row.labels]
    labels += [(name, f"({shared})") for name in names]
    if len(numbers) == 1:
        return Numbered(_joined(layout, [""]), numbers[0], tuple(labels))
    return Numbered(_joined(layout, numbers), "", tuple(labels))


def as_text(printed: str, offset: int) -> list[Token]:
    return made(rf"\text{{{printed.translate(ESCAPES)}}}", offset)


def _next(counter: Iterator[str], wanted: bool) -> str:
    return f"({next(counter)})" if wanted else ""


def _joined(layout: Layout, numbers: list[str]) -> tuple[Token, ...]:
    columns = max(map(_tabs, layout.rows))
    aligned = any(numbers) or columns > 0
    if len(layout.rows) == 1 and not (aligned and any(name.rstrip("*") in ALIGNED for name in layout.environments)):
        return layout.rows[0].tokens
    name = "aligned" if aligned else "gathered"
    tokens = [Token(rf"\begin{{{name}}}", 0)]
    for row, printed in zip(layout.rows, numbers, strict=True):
        end = row.tokens[-1].offset if row.tokens else 0
        tokens += row.tokens
        if printed:
            tokens += made("&" * (max(columns, 1) - _tabs(row) + 2), end) + as_text(printed, end)
        tokens.append(Token("\\\\", end))
    return (*tokens[:-1], Token(rf"\end{{{name}}}", tokens[-1].offset))


def _tabs(row: TexRow) -> int:
    tabs = depth = 0
    for text, _ in row.tokens:
        depth += environment_step(text)
        tabs += text == "&" and depth == 0
    return tabs
