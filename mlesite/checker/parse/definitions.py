"""The definitions in force, and what a tree depends on through them."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Call, Definition, Derivative, Element, Head, Kind, Name, Node, Unknown


class _Dependencies(NamedTuple):
    places: tuple[int, ...]  # of the definitions
    names: frozenset[str]
    unknowns: frozenset[str]
    letters: frozenset[str]  # all of those, and the lists


class Definitions(Frozen):
    definitions: tuple[Definition, ...] = ()

    @cached_property
    def defined(self) -> dict[Head, Definition]:
        # Not from the graph, which is shared by equal definitions that may differ in their source and their distance.
        return {definition.head: definition for definition in self.definitions}

    def defines(self, name: str) -> bool:
        """As a symbol, and not as a function."""
        return name in self._graph.symbols

    def heads(self, letter: str) -> list[Head]:
        return list(self._graph.heads.get(letter, ()))

    def undefined(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(names) - self._graph.symbols

    @cached_property
    def _graph(self) -> "_Graph":
        return _graph_of(self.definitions)

    def uses(self, *nodes: Node) -> list[Definition]:
        """The definitions that some trees rest on, directly or not."""
        return [self.definitions[place] for place in self._graph.dependencies(nodes).places] if self.definitions else []

    def within(self, *nodes: Node) -> Iterator[Node]:
        """Every node of some trees, and of the definitions that they rest on."""
        return chain.from_iterable(map(Node.walk, self._with_bodies(nodes)))

    def has(self, kinds: Collection[type[Node]], *nodes: Node) -> bool:
        """Whether a node `within` some trees is of one of the kinds."""
        return any(tree.has(*kinds) for tree in self._with_bodies(nodes))

    def find(self, kind: type[Kind], *nodes: Node) -> list[Kind]:
        """Those of one kind, of the nodes `within` some trees."""
        return [node for tree in self._with_bodies(nodes) for node in tree.find(kind)]

    def _with_bodies(self, nodes: tuple[Node, ...]) -> tuple[Node, ...]:
        return *nodes, *(definition.body for definition in self.uses(*nodes))

    def names_of(self, *nodes: Node) -> frozenset[str]:
        """The free names that some trees depend on, through definitions too."""
        return self._graph.dependencies(nodes).names

    def unknowns_of(self, *nodes: Node) -> frozenset[str]:
        return self._graph.dependencies(nodes).unknowns

    def letters_of(self, *nodes: Node) -> frozenset[str]:
        """Their names, with each list of observations and each unknown function as one letter."""
        return self._graph.dependencies(nodes).letters


class _Graph:
    """Which definition uses which. Each tree is followed through it once."""

    def __init__(self, definitions: tuple[Definition, ...]) -> None:
        self._definitions = definitions
        self._places = {definition.head: place for place, definition in enumerate(definitions)}
        self.symbols = frozenset(head.letter for head in self._places if not head.slots and not head.index)
        self.heads: dict[str, list[Head]] = {}  # by letter
        for definition in definitions:
            self.heads.setdefault(definition.head.letter, []).append(definition.head)
        self._members: dict[str, list[int]] = {}  # of each list, those that are defined by name
        for head, place in self._places.items():
            if "_" in head.letter:
                self._members.setdefault(head.letter.partition("_")[0], []).append(place)
        self._found: dict[tuple[Node, ...], _Dependencies] = {}

    def dependencies(self, nodes: tuple[Node, ...]) -> _Dependencies:
        if found := self._found.get(nodes):
            return found
        if len(nodes) == 1:
            return self._found.setdefault(nodes, self._followed(nodes[0]))
        each = [self.dependencies((node,)) for node in nodes]
        return _Dependencies(
            tuple(dict.fromkeys([place for it in each for place in it.places])),
            frozenset().union(*[it.names for it in each]),
            frozenset().union(*[it.unknowns for it in each]),
            frozenset().union(*[it.letters for it in each]),
        )

    def _followed(self, node: Node) -> _Dependencies:
        places: dict[int, None] = {}
        references = [references_in(node)]
        for heads, lists, _ in references:  # the list grows by the body of each definition that is met
            met = [self._places[head] for head in heads if head in self._places]
            for place in (*met, *(place for family in sorted(lists) for place in self._members.get(family, ()))):
                if place not in places:
                    places[place] = None
                    references.append(references_in(self._definitions[place].body))
        names = node.free.union(*(self._definitions[place].free for place in places))
        unknowns = frozenset().union(*(each.unknowns for each in references))
        return _Dependencies(tuple(places), names, unknowns, names.union(unknowns, *(it.lists for it in references)))


_graph_of = lru_cache(maxsize=512)(_Graph)


class References(NamedTuple):
    heads: tuple[Head, ...]  # of its calls, and of its letters as they would be defined
    lists: frozenset[str]
    unknowns: frozenset[str]


@lru_cache(maxsize=8192)
def references_in(node: Node) -> References:
    """What a tree itself names, without following any definition."""
    heads, lists, unknowns = [], set(), set()
    for part in node.walk():
        match part:
            case Call(head):
                heads.append(head)
            case Name(name) | Derivative(name):
                heads.append(Head(name))
            case Element(family):
                lists.add(family)
            case Unknown(letter):
                unknowns.add(letter)
    return References(tuple(dict.fromkeys(heads)), frozenset(lists), frozenset(unknowns))
