"""What YAML says to other tools, as a flat table."""

from collections.abc import Iterator, Mapping

from mlesite.markdown.yaml_tree import YamlNode
from mlesite.markdown.yaml_values import load
from mlesite.values.source import Source

Metadata = Mapping[str, str]  # by keys in lower case, such as execute.echo; the items of a list count from 0

_TRUTH = dict.fromkeys(("true", "t", "yes", "on"), True) | dict.fromkeys(("false", "f", "no", "off"), False)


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
