"""YAML as a tree of text with positions, or the line at fault.

Nothing is turned into a number, a date or an object. The parser often notices a slip only a line later, and never says
why in plain words.
"""

import re
from typing import Any, Literal, NamedTuple

from mlesite.cache.store import remembered

MAX_NESTING = 50


class YamlNode(NamedTuple):
    kind: Literal["text", "list", "table"]
    start: int
    end: int
    text: str = ""
    children: tuple["YamlNode", ...] = ()  # of a table: each key, then its value


class YamlFault(NamedTuple):
    offset: int
    reason: str


@remembered
def parse_yaml(text: str) -> YamlNode | YamlFault | None:
    """None if there is nothing in it."""
    import yaml

    try:
        return _tree(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("quoted|flow|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        return YamlFault(min(mark.index if mark else 0, len(text.rstrip())), error.problem or "")
    except yaml.YAMLError:
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text)
        return YamlFault(control.start() if control else 0, "it holds a control character")


def _tree(events: Any) -> YamlNode | YamlFault | None:
    """From the parser's events, since its composer recurses without a limit."""
    from yaml import AliasEvent, CollectionEndEvent, CollectionStartEvent, MappingEndEvent, ScalarEvent

    opened: list[tuple[int, list[YamlNode]]] = [(0, [])]
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, CollectionStartEvent):
            opened.append((start, []))
            if len(opened) > MAX_NESTING:
                return YamlFault(start, "it is nested too deeply")
        elif isinstance(event, CollectionEndEvent):
            start, children = opened.pop()
            kind: Literal["list", "table"] = "table" if isinstance(event, MappingEndEvent) else "list"
            opened[-1][1].append(YamlNode(kind, start, end, children=tuple(children)))
        elif isinstance(event, ScalarEvent):
            opened[-1][1].append(YamlNode("text", start, end, event.value))
        elif isinstance(event, AliasEvent):  # harmless under another tool's key, and refused where text is needed
            opened[-1][1].append(YamlNode("table", start, end))
    documents = opened[0][1]
    return (
        YamlFault(documents[1].start, "a second document starts here") if documents[1:] else next(iter(documents), None)
    )


QUOTE_HINT = "put the value in 'single quotes', which keep every backslash"

_VALUE = r"^ *(?:- +|(?:- +)?[\w-]+: +)"
_SLIPS = [
    (r"^ *(?:-|[\w-]+:)?\u00a0", "has a no-break space here", "type a plain space in its place"),
    (r"^ *\t", "is indented with a tab, which YAML forbids", "indent with spaces"),
    (r"^ *(?:- +)?[\w-]+:(?!//)[^\s:]", "needs a space after this colon", "a line has the form key: value"),
    (r"^ *[\w-]+：", "has a wide colon here", "type a plain : and a space"),
    (r"^[\w-]+ *=", "has = in place of a colon", "a line has the form key: value"),
    (r"^ +-[^\s-]", "needs a space after this dash", "an item of a list has the form - value"),
    (
        rf"{_VALUE}'(?:[^']|'')*'[^\s'#,:].*'\s*$",
        "has an apostrophe inside single quotes",
        "type it twice, as in 'it''s'",
    ),
    (
        rf"""{_VALUE}(?:'(?:[^']|'')*'(?!')|"(?:[^"\\]|\\.)*") *[^\s#:]""",
        "has more text after a closing quote",
        "put quotes round the whole value, of the kind that it does not hold",
    ),
    (rf"{_VALUE}[@`%*]", "has a value that starts with a sign that YAML reserves", QUOTE_HINT),
    (rf"{_VALUE}(?:\[[^\]]*\]|\{{[^}}]*\}}) *[^\s#,\]}}]", "has a value that starts with a bracket", QUOTE_HINT),
    (r"""^ *(?:- +)?[\w-]+: +[^\s'"\[{#][^#]*:(?:\s|$)""", "has a second colon on this line", QUOTE_HINT),
    (r"^[^\s#:-][^:]*$", "has a line with no colon", "write key: value, or indent a line that carries on a value"),
]
_BY_REASON = [
    ("end of stream|document indicator", "has a quote that is never closed", "close it"),
    ("expected ',' or", "has a bracket that is never closed", "close it, or " + QUOTE_HINT),
    (
        "mapping values|expected key|'-' indicator|block end|sequence entries",
        "is indented wrongly here",
        "line it up with its like",
    ),
]
_OPEN_QUOTE = rf"""(?m){_VALUE}(?P<quote>["'])(?:(?!(?P=quote)).)*\n(?= *(?:[\w-]+:|- ))"""
_BLOCK_TEXT = r"(?m)^( *)\S.*[:-] +[|>][-+\d]* *\n(?:\1 .*\n| *\n)*"


def slip(text: str, offset: int, reason: str) -> tuple[int, str, str] | None:
    """Where it is, what is wrong and a hint, for YAML that failed at `offset`. Only nearby lines are suspects."""
    plain = re.sub(_BLOCK_TEXT, lambda block: re.sub(".", " ", block[0]), text)
    lines = [line for line in re.finditer(r"(?m)^.*\S.*$", plain) if line.start() <= offset]
    if (
        unclosed := re.search(_OPEN_QUOTE, plain)
    ) and unclosed.start() < offset:  # it swallows lines up to the next quote
        return unclosed.start("quote"), "has a quote that is never closed", "close it"
    for line in reversed(lines[-2:]):
        for pattern, message, hint in _SLIPS:
            if found := re.match(pattern, line[0]):
                return line.start() + found.end() - 1, message, hint
    return next(((offset, message, hint) for words, message, hint in _BY_REASON if re.search(words, reason)), None)
