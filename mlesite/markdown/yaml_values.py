"""YAML as values that can each report a problem at their own place, or as a flat table of other tools' settings."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from mlesite.markdown.observations import read_number, read_observations
from mlesite.markdown.pieces import MathSpan
from mlesite.markdown.yaml_tree import QUOTE_HINT, YamlFault, YamlNode, parse_yaml, slip
from mlesite.values.likelihood import Kind
from mlesite.values.source import ContentError, Source

_MANGLED = "double quotes make YAML read the backslashes of LaTeX as escapes"
Metadata = Mapping[str, str]  # by keys in lower case, such as execute.echo; the items of a list count from 0
_TRUTH = dict.fromkeys(("true", "t", "yes", "on"), True) | dict.fromkeys(("false", "f", "no", "off"), False)


class YamlValue(NamedTuple):
    """A YAML value in a source."""

    name: str
    node: YamlNode
    source: Source
    base: int  # where the YAML starts in the source

    @property
    def offset(self) -> int:
        """Of the value's first character, inside any quotes."""
        start = self.base + self.node.start
        opening = re.compile(r"""['"]|[|>][^\n]*\n\s*|""").match(self.source.text, start)
        return opening.end() if opening else start

    @property
    def typed(self) -> str:
        return self.source.text[self.base + self.node.start : self.base + self.node.end]

    @property
    def is_text(self) -> bool:
        return self.node.kind == "text"

    @property
    def is_table(self) -> bool:
        return self.node.kind == "table"

    def error(self, message: str, hint: str = "") -> ContentError:
        return ContentError(self.source.problem(self.offset, message, hint))

    def text(self) -> str:
        if not self.is_text:
            raise self.error(f"{self.name} must be text, but YAML reads this as a list or a table", QUOTE_HINT)
        escapes = re.findall(r"\\(u[0-9A-Fa-f]{4}|n[A-Z\s\"]|.)", self.typed) if self.typed.startswith('"') else []
        if any(len(escape) == 1 and escape not in '\\"' for escape in escapes):
            raise self.error(_MANGLED, QUOTE_HINT)
        return self.node.text.strip()

    def words(self) -> str:
        """Text for readers, in which a # is more likely to be meant than a comment is."""
        cut = re.compile(r"[ \t]+(#(?:[^\s#]|\s*\d).*)").match(self.source.text, self.base + self.node.end)
        if cut and self.is_text and not self.typed.startswith(("'", '"', "|", ">")):
            message = f'YAML takes "{cut[1].strip()}" for a comment, which would cut {self.name} short'
            raise ContentError(self.source.problem(cut.start(1), message, "put the whole value in 'single quotes'"))
        return self.text()

    def number(self) -> Fraction:
        try:
            return read_number(self.text())
        except ValueError as error:
            raise self.error(str(error), "write it with a decimal point, such as 0.25") from None

    def observations(self, kind: Kind, hint: str) -> tuple[Fraction, ...]:
        try:
            return read_observations(" ".join(item.text() for item in self.entries()), kind)
        except ValueError as error:
            raise self.error(str(error), hint) from None

    def formula(self) -> MathSpan:
        """With or without dollars."""
        text = self.text()
        tex = text.strip("$")
        if not tex.strip():
            raise self.error(f"{self.name} is empty", "write a formula")
        if self.typed.startswith("-") and not self.source.text[: self.offset].rpartition("\n")[2].strip():
            hint = "put a space after it, or quotes round it"
            raise self.error("this dash could start an item of a list, or be a minus", hint)
        if "(" in tex and not re.search(r"[)\]]", tex):  # in a list written as [a, b], YAML also cuts f(x, y) in two
            raise self.error("this formula ends inside a bracket", "give each formula a line, starting with -")
        return MathSpan.of_setting(tex, self.offset + text.index(tex))

    def names(self) -> list["YamlValue"]:
        """The keys of a table."""
        return [YamlValue(self.name, node, self.source, self.base) for node in self.node.children[::2]]

    def entries(self) -> list["YamlValue"]:
        """The items of a list. A lone value is a list of one."""
        if self.node.kind == "list":
            return [YamlValue(f"an item of {self.name}", node, self.source, self.base) for node in self.node.children]
        return [] if self.is_text and not self.node.text else [self]

    def table(self, allowed: tuple[str, ...] | None = None, only: tuple[str, ...] = ()) -> dict[str, "YamlValue"]:
        """A key that is not `allowed` is a problem. With `only`, any other key is ignored."""
        if not self.is_table:
            self._blame_first_line()
            raise self.error(f"{self.name} must be lines of the form key: value", "a space follows each colon")
        table: dict[str, YamlValue] = {}
        for key, node in zip(self.names(), self.node.children[1::2], strict=True):
            name = key.text()
            if name.partition(":")[0] in (only or allowed or ()) and ":" in name:
                key._blame_first_line()
            if only and name not in only:
                continue
            if name in table:
                raise key.error(f'"{name}" is set twice', "keep one, or merge the two")
            if allowed and name not in allowed:
                raise key.error(f'{self.name} has no key "{name}"', f"its keys are {', '.join(allowed)}")
            table[name] = YamlValue(name, node, self.source, self.base)
        return table

    def _blame_first_line(self) -> None:
        if found := slip(self.typed, 0, ""):
            raise ContentError(self.source.problem(self.offset + found[0], f"{self.name} {found[1]}", found[2]))


def load(name: str, source: Source, base: int, end: int) -> YamlValue | None:
    """Read the source from `base` to `end`. None if that is empty."""
    tree = parse_yaml(source.text[base:end])
    if not isinstance(tree, YamlFault):
        return YamlValue(name, tree, source, base) if tree else None
    if re.search("escape|hex", tree.reason):
        raise ContentError(source.problem(base + tree.offset, _MANGLED, QUOTE_HINT))
    if found := slip(source.text[base:end], tree.offset, tree.reason):
        raise ContentError(source.problem(base + found[0], f"{name} {found[1]}", found[2]))
    raise ContentError(source.problem(base + tree.offset, f"{name} is not valid YAML: {tree.reason}"))


def flattened(source: Source, start: int = 0, end: int | None = None) -> dict[str, str]:
    """Raises ContentError if it is not valid YAML."""
    root = load(source.file, source, start, len(source.text) if end is None else end)
    return dict(_leaves(root.node, ())) if root else {}


def _leaves(node: YamlNode, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if node.kind == "text":
        yield ".".join(path), node.text.strip()
    elif node.kind == "list":
        for index, item in enumerate(node.children):
            yield from _leaves(item, (*path, str(index)))
    else:
        for key, value in zip(node.children[::2], node.children[1::2], strict=True):
            names_a_macro = path[-1:] in (("macros",), ("math",))
            yield from _leaves(value, (*path, key.text if names_a_macro else key.text.lower()))


def under(metadata: Metadata, key: str) -> list[str]:
    """The key's value, or every value inside it."""
    return [value for name, value in metadata.items() if value and f"{name}.".startswith(f"{key}.")]


def truth(text: str) -> bool | None:
    """As YAML or R spells it. None for anything else, such as an expression."""
    return _TRUTH.get(text.lower())
