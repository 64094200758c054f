"""The definitions in force, and what a tree depends on through them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mlesite.notation.statement import Definition
from mlesite.notation.tree import Call, Derivative, Element, Head, Name, Node, Unknown


@dataclass(frozen=True)
class Glossary:
    definitions: tuple[Definition, ...] = ()

    def defines(self, name: str) -> bool:
        """As a symbol, and not as a function."""
        return Head(name) in self.defined

    @cached_property
    def defined(self) -> dict[Head, Definition]:
        return {definition.head: definition for definition in self.definitions}

    def uses(self, *nodes: Node) -> list[Definition]:
        """The definitions that some trees rest on, directly or not."""
        found: list[Definition] = []
        waiting = list(nodes)
        while waiting:
            for head in self._heads_in(waiting.pop()):
                if head in self.defined and self.defined[head] not in found:
                    found.append(self.defined[head])
                    waiting.append(self.defined[head].body)
        return found

    def _heads_in(self, node: Node) -> Iterator[Head]:
        for part in node.walk():
            if isinstance(part, Call):
                yield part.head
            elif isinstance(part, Name):
                yield Head(part.text)
            elif isinstance(part, Derivative):
                yield Head(part.variable)
            elif isinstance(part, Element):  # any member may be one that is defined by name
                yield from (head for head in self.defined if head.letter.startswith(f"{part.family}_"))

    def within(self, *nodes: Node) -> Iterator[Node]:
        """Every node of some trees, and of the definitions that they rest on."""
        for tree in (*nodes, *(definition.body for definition in self.uses(*nodes))):
            yield from tree.walk()

    def names_of(self, *nodes: Node) -> frozenset[str]:
        """The free names that some trees depend on, through definitions too."""
        inside = (definition.body.free - set(definition.head.parameters) for definition in self.uses(*nodes))
        return frozenset().union(*(node.free for node in nodes), *inside)

    def unknowns_of(self, *nodes: Node) -> frozenset[str]:
        return frozenset(node.letter for node in self.within(*nodes) if isinstance(node, Unknown))

    def letters_of(self, *nodes: Node) -> frozenset[str]:
        """Their names, with each list of observations and each unknown function as one letter."""
        lists = {node.family for node in self.within(*nodes) if isinstance(node, Element)}
        return self.names_of(*nodes) | lists | self.unknowns_of(*nodes)
