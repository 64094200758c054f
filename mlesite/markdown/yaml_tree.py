"""YAML as a tree of text with positions: nothing is turned into a number, a date or an object."""

import re
from typing import Any, Literal, NamedTuple

from mlesite.cache.memo import remembered

MAX_NESTING = 50


class YamlNode(NamedTuple):
    kind: Literal["text", "list", "table"]
    start: int
    end: int
    text: str = ""
    children: tuple["YamlNode", ...] = ()  # of a table: each key, then its value


class Fault(NamedTuple):
    offset: int
    reason: str


@remembered
def parse_yaml(text: str) -> YamlNode | Fault | None:
    """None if there is nothing in it."""
    import yaml

    try:
        return _tree(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("quoted|flow|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        return Fault(min(mark.index if mark else 0, len(text.rstrip())), error.problem or "")
    except yaml.YAMLError:
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", text)
        return Fault(control.start() if control else 0, "it holds a control character")


def _tree(events: Any) -> YamlNode | Fault | None:
    """From the parser's events, since its composer recurses without a limit."""
    from yaml import AliasEvent, CollectionEndEvent, CollectionStartEvent, MappingEndEvent, ScalarEvent

    opened: list[tuple[int, list[YamlNode]]] = [(0, [])]
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, CollectionStartEvent):
            opened.append((start, []))
            if len(opened) > MAX_NESTING:
                return Fault(start, "it is nested too deeply")
        elif isinstance(event, CollectionEndEvent):
            start, children = opened.pop()
            kind: Literal["list", "table"] = "table" if isinstance(event, MappingEndEvent) else "list"
            opened[-1][1].append(YamlNode(kind, start, end, children=tuple(children)))
        elif isinstance(event, ScalarEvent):
            opened[-1][1].append(YamlNode("text", start, end, event.value))
        elif isinstance(event, AliasEvent):  # harmless under another tool's key, and refused where text is needed
            opened[-1][1].append(YamlNode("table", start, end))
    documents = opened[0][1]
    return Fault(documents[1].start, "a second document starts here") if documents[1:] else next(iter(documents), None)
