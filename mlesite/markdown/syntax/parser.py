"""The Markdown parser, and the order of our rules in it."""

import re
from collections.abc import Callable
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, paragraph
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks.index import block_break, target

from mlesite.markdown.syntax.callouts import colon_rule, indented_rule, quoted_rule
from mlesite.markdown.syntax.directives import directive_rule
from mlesite.markdown.syntax.inline import attributes_rule, span_rule, undefined_note_rule, wrapping_rule
from mlesite.markdown.syntax.lists import list_rule
from mlesite.markdown.syntax.opening import MAX_NESTING, text_of_line

_Rule = Callable[[StateBlock, int, int, bool], bool]

TABLE_CAPTION = re.compile(r"(?:[Tt]able)?:[ \t]+(?=\S)")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """Keep an address as it was typed, so that it can be found in the source."""
        return url


def _only_on(pattern: str, rule: _Rule) -> _Rule:
    """MyST's own rules would also swallow lines of prose."""
    line_is = re.compile(pattern).fullmatch
    return lambda state, line, end, silent: bool(line_is(text_of_line(state, line))) and rule(state, line, end, silent)


def _end_of_header(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Of one of MyST's cards."""
    if not silent:
        state.push("unprinted", "", 0).map, state.line = [line, line + 1], line + 1
    return True


def _caption_ends_table(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    text = text_of_line(state, line)
    return silent and state.parentType == "table" and "|" not in text and bool(TABLE_CAPTION.match(text))


def _underlined_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The stock rule would first try every other rule on each line of each paragraph."""
    below = takewhile(lambda at: not state.isEmpty(at), range(line + 1, end))
    return any(_first_sign(state, at) in ("-", "=") for at in below) and lheading(state, line, end, silent)


def _no_term(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A line is no term of a definition list when the next is "~ N(0, 1)", or the caption of a table below it."""
    if not any(_first_sign(state, at) in ("~", ":") for at in range(line + 1, min(line + 3, end))):
        return False
    below = "\n".join(text_of_line(state, at) for at in range(line + 1, min(line + 6, end)))
    return bool(re.match(r"\n?(?:~|:.*\n\n?.*\|)", below)) and paragraph(state, line, end, silent)


def _first_sign(state: StateBlock, line: int) -> str:
    start = state.bMarks[line] + state.tShift[line]
    return state.src[start : start + 1]


# By the sign that starts the line. The parser tries every rule on every line, so they go in as one.
_BLOCK_RULES: dict[str, tuple[_Rule, ...]] = {
    **dict.fromkeys("`~", (directive_rule,)),
    ":": (directive_rule, colon_rule, _caption_ends_table),
    **dict.fromkeys("!?=", (indented_rule,)),
    "(": (_only_on(r"\([^\W\d][\w:. -]*\)=", target),),
    "+": (_only_on(r"\+\+\+(?: *\{.*\})?", block_break),),
    "^": (_only_on(r"\^\^\^", _end_of_header),),
    **dict.fromkeys("Tt", (_caption_ends_table,)),
}


def _our_blocks(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    rules = _BLOCK_RULES.get(_first_sign(state, line))
    return rules is not None and any(rule(state, line, end, silent) for rule in rules)


PARSER = _Parser("commonmark", {"inline_definitions": True, "maxNesting": MAX_NESTING, "xhtmlOut": False})
PARSER.enable(["table", "strikethrough"]).use(footnote_plugin, move_to_end=False).use(deflist_plugin)
PARSER.block.ruler.at("lheading", _underlined_heading)
PARSER.block.ruler.before("deflist", "no_term", _no_term)
PARSER.block.ruler.before("table", "quoted_callout", quoted_rule)
PARSER.block.ruler.before("table", "ours", _our_blocks, {"alt": ["paragraph", "reference", "blockquote", "list"]})
PARSER.block.ruler.after("list", "lettered_list", list_rule, {"alt": ["paragraph", "reference", "blockquote"]})
PARSER.inline.ruler.after("strikethrough", "wrapping", wrapping_rule)
PARSER.inline.ruler.push("undefined_note", undefined_note_rule)
PARSER.inline.ruler.before("link", "span", span_rule)
PARSER.inline.ruler.push("attributes", attributes_rule)
