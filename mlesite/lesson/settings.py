"""YAML in a lesson, read as text with its position: nothing is turned into a number, a date or an object."""

import re
from dataclasses import dataclass

import yaml

from mlesite.lesson.source import ContentError, Source

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_QUOTE_HINT = "put the value in 'single quotes', which keep every backslash"
_MANGLED = "double quotes make YAML read the backslashes of LaTeX as escapes"
_MAX_NESTING = 50


@dataclass(frozen=True)
class Setting:
    """A YAML value in a source."""

    name: str
    node: yaml.Node
    source: Source
    base: int  # where the YAML starts in the source

    @property
    def offset(self) -> int:
        """Of the value's first character, inside any quotes."""
        start = self.base + self.node.start_mark.index
        opening = re.compile(r"""['"]|[|>][^\n]*\n\s*|""").match(self.source.text, start)
        return opening.end() if opening else start

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_table(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def error(self, message: str, hint: str = "") -> ContentError:
        return ContentError(self.source.problem(self.offset, message, hint))

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"{self.name} must be text, but YAML reads this as a list or a table", _QUOTE_HINT)
        typed = self.source.text[self.base + self.node.start_mark.index : self.base + self.node.end_mark.index]
        escapes = re.findall(r"\\(u[0-9A-Fa-f]{4}|.)", typed) if self.node.style == '"' else []
        if any(len(escape) == 1 and escape not in '\\"' for escape in escapes):
            raise self.error(_MANGLED, _QUOTE_HINT)
        return str(self.node.value).strip()

    def entries(self) -> list["Setting"]:
        """The items of a list. A lone value is a list of one."""
        if isinstance(self.node, yaml.SequenceNode):
            return [Setting(f"an item of {self.name}", node, self.source, self.base) for node in self.node.value]
        return [] if self.node.value == "" else [self]

    def table(self, allowed: tuple[str, ...] | None = None) -> dict[str, "Setting"]:
        if not self.is_table:
            raise self.error(f"{self.name} must be lines of the form key: value", "a space follows each colon")
        table: dict[str, Setting] = {}
        for key_node, node in self.node.value:
            key = Setting("a key", key_node, self.source, self.base)
            name = key.text()
            if name in table:
                raise key.error(f'"{name}" is set twice', "keep one, or merge the two")
            if allowed and name not in allowed:
                raise key.error(f'{self.name} has no key "{name}"', f"its keys are {', '.join(allowed)}")
            table[name] = Setting(name, node, self.source, self.base)
        return table


def load(name: str, source: Source, base: int, end: int) -> Setting | None:
    """Read the source from `base` to `end`. None if that is empty."""
    text = source.text[base:end]
    try:
        _limit_nesting(text)
        node = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("quoted|flow|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        offset = base + min(mark.index if mark else 0, len(text.rstrip()))
        message, hint = f"{name} is not valid YAML: {error.problem}", _QUOTE_HINT
        if re.search("escape|hex", error.problem or ""):
            message = _MANGLED
        elif re.search(r"\n *\t", source.text[source.text.rfind("\n", 0, offset) : offset + 1]):
            message, hint = f"{name} is indented with a tab, which YAML forbids", "indent with spaces"
        raise ContentError(source.problem(offset, message, hint)) from None
    except yaml.YAMLError:
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|", text[1:])
        offset = base + (control.end() if control else 0)
        raise ContentError(source.problem(offset, f"{name} holds a control character", "delete it")) from None
    return Setting(name, node, source, base) if node else None


def _limit_nesting(text: str) -> None:
    """The composer recurses without a limit of its own."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_NESTING:
            raise yaml.MarkedYAMLError(
                problem="it is nested too deeply",
            )
