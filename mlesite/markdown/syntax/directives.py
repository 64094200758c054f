"""Fences with a name in braces: MyST's directives, and the code cells of Quarto and R Markdown."""

import re
from contextlib import ExitStack
from functools import cache
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from markdown_it.rules_block import StateBlock

from mlesite.markdown.attributes import Attributes, read_attributes
from mlesite.markdown.syntax.opening import Fold, Opening, enclosing, push_fault, push_fence, read_inside, text_of_line

_FIRST_LINE = re.compile(
    r"""(?P<fence>`{3,}(?=[^`]*$|\ *\{\w+[ ,].*=.*\}$)\ *|~{3,}\ *|:{3,}\ *(?=\{[\w:-]+\}))
        \{(?P<name>=?[A-Za-z][\w:+-]*)(?P<attributes>[\s,].*)?\}\s*(?P<argument>.*)""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"(?:#|//|%%|--) ?\|")  # that holds a cell's options
_OPTION = rf"(?::|{_COMMENT.pattern} ?)([\w.-]+):(?:\s+(.*))?"
_QUOTED = r"""(["'])(.*)\1"""
_GRAPHICS = (
    r"""(?:\s*#.*\n)*\s*(?:knitr::)?include_graphics\((["'])([^"'<>]+\.(?i:png|jpe?g|svg|gif))\1(?:,[^()]*)?\)\s*"""
)
_CODE = ("code", "code-block", "code-cell", "sourcecode")
# Engines that Pygments has no name for.
_ENGINES = (
    "r",
    "python",
    "ojs",
    "mermaid",
    "rscript",
    "rcpp",
    "stata",
    "webr",
    "webr-r",
    "pyodide",
    "tikz",
    "explorer",
)
_NO_TITLE = (
    "solution",
    "only",
    "div",
    "container",
    "grid",
    "tab-set",
    "bibliography",
)  # their argument is a setting or a label


class _Directive(NamedTuple):
    line: int
    first: int  # line of its content, after any options
    end: int  # line of its closing fence
    fence: str
    name: str
    argument: str
    options: dict[str, str]  # knitr's fig.cap is fig-cap
    option_lines: dict[str, tuple[int, int]]
    header: Attributes

    @property
    def attributes(self) -> Attributes:
        classes = (*self.header.classes, *self.option("class", "classes").lower().replace(",", " ").split())
        return Attributes(classes, pairs=(*self.options.items(), ("argument", self.argument)))

    def option(self, *keys: str) -> str:
        return next((self.options[key] for key in keys if key in self.options), "")


def directive_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = _FIRST_LINE.match(text_of_line(state, line))
    if not found or state.is_code_block(line) or _is_pandocs(state, line, found):
        return False
    if silent:
        return True
    name, fence = found["name"].lower(), found["fence"].strip()
    is_code = name in _CODE or _is_language(name)
    if fence[0] == ":" and not is_code and name not in _SPECIAL:
        # Paired like any other ::: block, so that the two styles nest.
        directive = _directive(state, line, end, found)
        _push_line(state, directive, _opening(directive))
        state.line = directive.first
        return True
    directive = _directive(state, line, _closing_line(state, line, end, fence), found)
    if directive.end == end or text_of_line(state, directive.end).strip(directive.fence[0]):
        push_fault(state, line, "this block is never closed", f"end it with {directive.fence} on a line of its own")
        state.line = directive.end
    else:
        state.line = directive.end + 1
    after = state.line  # reading its content moves that
    if is_code:
        if after < end and text_of_line(state, after) == f"{fence}{{cell-output}}":
            after = min(_closing_line(state, after, end, fence) + 1, end)
        info = directive.argument if directive.name in _CODE else found.string[found.end("fence") :]
        _code(state, directive, info, range(state.line, after))
    else:
        _SPECIAL.get(directive.name, _container)(state, directive)
    state.line = after
    return True


def _is_pandocs(state: StateBlock, line: int, found: re.Match[str]) -> bool:
    """Both tools can write `::: {name}`, with a space. There any name is a class, unless MyST shows itself."""
    if not found["fence"].startswith(":") or not found["fence"].endswith(" "):
        return False
    return not (
        ":" in found["name"] or found["name"] in _SPECIAL or re.fullmatch(_OPTION, text_of_line(state, line + 1))
    )


def _closing_line(state: StateBlock, line: int, end: int, fence: str) -> int:
    """Or else the line at which whatever holds the directive ends."""
    for last in range(line + 1, end):
        text = text_of_line(state, last)
        closes = text.startswith(fence) and not text.strip(fence[0]) and not state.is_code_block(last)
        if closes or (text and state.sCount[last] < state.blkIndent):
            return last
    return end


def _directive(state: StateBlock, line: int, last: int, found: re.Match[str]) -> _Directive:
    attributes = read_attributes(found["attributes"] or "")  # as in bookdown's {theorem, label, name="A title"}
    options = {"label": label} if (label := attributes.value("label") or "".join(attributes.words[:1])) else {}
    first, option_lines = _option_lines(state, line + 1, last)
    settings = [(key, value, line, line + 1) for key, value in attributes.pairs if key != "name"]
    settings += _settings(option_lines)
    options |= {key.replace(".", "-"): value for key, value, _, _ in settings}
    lines = {key.replace(".", "-"): (start, end) for key, _, start, end in settings}
    argument, fence = found["argument"] or attributes.value("name"), found["fence"].strip()
    return _Directive(line, first, last, fence, found["name"].lower(), argument, options, lines, attributes)


def _settings(lines: dict[int, str]) -> list[tuple[str, str, int, int]]:
    """Each key and value, with the lines at which it starts and ends."""
    settings: list[tuple[str, str, int, int]] = []
    for at, text in lines.items():
        rest = (_COMMENT.sub("", text, count=1) if text[0] != ":" else text[1:]).strip()
        if option := re.fullmatch(_OPTION, text) or re.fullmatch(r"(echo|include) *: *(.*)", rest):
            settings.append((option[1], option[2] or "", at, at + 1))
        elif re.match(r"(?:[\w-]+, *)?[\w.-]+ *=", rest):  # knitr's own style
            settings += [(key, value, at, at + 1) for key, value in read_attributes(rest).pairs]
        elif settings:
            key, value, start, _ = settings.pop()
            settings.append((key, f"{value.lstrip('|>-')} {rest}".strip(), start, at + 1))
    return [(key, _plain(value), start, end) for key, value, start, end in settings]


def _plain(value: str) -> str:
    if quoted := re.fullmatch(_QUOTED, value):
        return quoted[2]
    return re.sub(r"^(\w+) +#.*", r"\1", value) if value.lower().startswith(("true ", "false ")) else value


def _option_lines(state: StateBlock, start: int, end: int) -> tuple[int, dict[int, str]]:
    """The line after the options, and each of theirs as `:key: value`. They may also be YAML between two rules."""
    lines = ((at, text_of_line(state, at)) for at in range(start, end))
    if (
        start + 1 < end
        and text_of_line(state, start) == "---"
        and re.match(_OPTION, ":" + text_of_line(state, start + 1))
    ):
        inside = {at: ":" + text for at, text in takewhile(lambda it: it[1] != "---", islice(lines, 1, None))}
        return (after, inside) if (after := start + len(inside) + 2) <= end else (start, {})
    options = dict(takewhile(lambda it: re.fullmatch(_OPTION, it[1]) or _COMMENT.match(it[1]), lines))
    return start + len(options), options


@cache
def _is_language(name: str) -> bool:
    if name in _ENGINES or name in _SPECIAL:
        return name in _ENGINES
    from pygments.lexers import get_all_lexers

    return any(name in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))


def _opening(directive: _Directive) -> Opening:
    name = directive.name.removeprefix("prf:").removesuffix("-start")
    classes = [*directive.attributes.classes, *directive.header.value("type").split()]
    fold: Fold = "usual"
    if {name, *classes} & {"dropdown", "toggle"}:
        fold = "open" if "open" in directive.options or "toggle-shown" in classes else "closed"
    label = directive.option("label", "name")
    always_numbered = directive.name.startswith("prf:") or name == "exercise"
    return Opening(
        names=(name, *classes),
        title="" if name in _NO_TITLE else directive.argument,
        id="-".join(label.split()),
        fold=fold,
        numbered=(always_numbered or bool(label)) and "nonumber" not in directive.options,
        is_directive=True,
        attributes=directive.attributes,
    )


def _push_line(state: StateBlock, directive: _Directive, opening: Opening | None) -> None:
    push_fence(state, directive.line, opening)
    state.tokens[-1].markup = directive.name


def _container(state: StateBlock, directive: _Directive) -> None:
    with enclosing(state, directive.line, _opening(directive), is_chunk=True):
        read_inside(state, directive.first, directive.end, state.sCount[directive.line])


def _gate(state: StateBlock, directive: _Directive) -> None:
    """{exercise-start} and {exercise-end} enclose all that stands between them."""
    _push_line(state, directive, _opening(directive) if directive.name.endswith("-start") else None)
    read_inside(state, directive.first, directive.end, state.blkIndent)


def _picture(state: StateBlock, directive: _Directive) -> None:
    """It is respelled as Markdown's own picture."""
    sizes = " ".join(f'{key}="{value}"' for key in ("width", "height") if (value := directive.option(key)))
    opening = _opening(directive)._replace(names=("figure",), title="")
    with enclosing(state, directive.line, opening._replace(numbered=opening.numbered and directive.name == "figure")):
        _push_picture(state, [directive.line, directive.first], directive.argument, directive.option("alt"), sizes)
        read_inside(state, directive.first, directive.end, state.sCount[directive.line])


def _push_picture(state: StateBlock, lines: list[int], address: str, alt: str, sizes: str) -> None:
    alt = re.sub(r"[\[\]]", r"\\\g<0>", alt)
    state.push("paragraph_open", "p", 1).map = lines
    picture = state.push("inline", "", 0)
    picture.content = f"![{alt}](<{address}>)" + (f"{{{sizes}}}" if sizes else "")
    picture.map, picture.children = lines, []
    state.push("paragraph_close", "p", -1)


def _verbatim(state: StateBlock, directive: _Directive, info: str = "", first: int = 0, **meta: object) -> None:
    token = state.push("fence", "code", 0)
    first = first or directive.first
    token.content = state.getLines(first, directive.end, state.sCount[directive.line], True)
    token.info, token.markup, token.map = info or f"{{{directive.name}}}", directive.fence, [directive.line, state.line]
    token.meta = {"first": first, "attributes": directive.attributes, **meta}


def _code(state: StateBlock, directive: _Directive, info: str, output: range) -> None:
    """A cell that is labelled as a figure or a table gets its number and caption, so that references find it.

    `output` has the lines of a {cell-output} just below it, in which a notebook's stored outputs stand.
    """
    opening = _opening(directive)._replace(names=(), title="")
    key = next((key for key in ("fig-cap", "tbl-cap", "caption") if directive.option(key)), "")
    lines = directive.option_lines[key] if key else None
    if lines and lines[0] == directive.line and not re.search(r"""cap(?:tion)? *= *["']""", info):
        lines = None  # R would compute it
    # Comments stay in the code, unless they are used here.
    first = directive.first if lines or directive.name in _CODE else directive.line + 1
    is_cell = directive.name == "code-cell" or directive.name not in _CODE
    is_kable = opening.id and re.search(r"(?s)kable\(.*\bcaption *=", state.getLines(first, directive.end, 0, True))
    with ExitStack() as around:
        if key or is_kable or opening.id.startswith(("fig-", "tbl-")):
            is_table = opening.id.startswith("tbl-") or key == "tbl-cap" or (is_kable and not key)
            title = re.sub(r"""\\([\\"'])""", r"\1", directive.option(key)) if lines else ""
            opening = opening._replace(names=("table" if is_table else "figure",), title=title)
            around.enter_context(enclosing(state, directive.line, opening))
        is_folded = (
            re.search(r"hide.(?:cell|input)", directive.option("tags")) or directive.option("code-fold") == "true"
        )
        _verbatim(state, directive, info or "text", first, caption=lines, is_cell=is_cell, is_folded=bool(is_folded))
        picture = re.fullmatch(_GRAPHICS, state.tokens[-1].content) if state.env.get("is_knitted") else None
        state.tokens[-1].meta["lacks_output"] = (
            is_cell and not picture and directive.option("eval")[:1] not in ("f", "F")
        )
        if output or (picture and directive.option("eval")[:1] not in ("f", "F")):
            _output(state, directive, output, picture[2] if picture else "")


def _output(state: StateBlock, cell: _Directive, lines: range, picture: str) -> None:
    is_folded = re.search(r"hide.(?:cell|output)", cell.option("tags"))
    opening = Opening(("cell-output",), "Output" if is_folded else "", fold="closed" if is_folded else "never")
    with enclosing(state, lines.start if lines else cell.end, opening._replace(attributes=cell.attributes)):
        if lines:
            read_inside(state, lines.start + 1, lines.stop - 1, state.sCount[cell.line])
        else:
            width = re.fullmatch(r"\d+(?:%|px)", cell.option("out-width"))
            _push_picture(
                state, [cell.end, cell.end + 1], picture, cell.option("fig-alt"), f"width={width[0]}" if width else ""
            )


def _raw(state: StateBlock, directive: _Directive) -> None:
    if directive.name == "=html" or directive.argument == "html":
        token = state.push("html_block", "", 0)
        token.content = state.getLines(directive.first, directive.end, state.blkIndent, True)
        token.map = [directive.first, directive.end]
    else:
        _omitted(state, directive, "a raw block for another format than HTML")


def _omitted(
    state: StateBlock, directive: _Directive, what: str = "a list that another tool makes of its pages"
) -> None:
    token = state.push("omitted", "", 0)
    token.content, token.map = what, [directive.line, state.line]


def _glossary(state: StateBlock, directive: _Directive) -> None:
    """Terms, each with its definition indented below it or after a colon."""
    margin, lines = state.sCount[directive.line], range(directive.first, directive.end)
    terms = [at for at in lines if not state.isEmpty(at) and state.sCount[at] <= margin]
    if not terms or any(text_of_line(state, at).startswith(": ") for at in terms):
        _container(state, directive)
        return
    state.push("dl_open", "dl", 1)
    for term, end in pairwise([*terms, directive.end]):
        state.push("dt_open", "dt", 1)
        words = state.push("inline", "", 0)
        words.content, words.map, words.children = text_of_line(state, term), [term, term + 1], []
        state.push("dt_close", "dt", -1)
        if indents := [state.sCount[at] for at in range(term + 1, end) if not state.isEmpty(at)]:
            state.push("dd_open", "dd", 1)
            read_inside(state, term + 1, end, min(indents))
            state.push("dd_close", "dd", -1)
    state.push("dl_close", "dl", -1)


def _unprinted(state: StateBlock, directive: _Directive) -> None:
    state.push("unprinted", "", 0).map = [directive.line, state.line]


_SPECIAL = {
    "math": _verbatim,
    "glossary": _glossary,
    **dict.fromkeys(("toctree", "tableofcontents", "contents", "nb-exec-table"), _omitted),
    "index": _unprinted,  # a site has no index
    **dict.fromkeys(("figure", "image"), _picture),
    **dict.fromkeys(("raw", "=html", "=latex", "=tex"), _raw),
    **dict.fromkeys(("exercise-start", "exercise-end", "solution-start", "solution-end"), _gate),
}
