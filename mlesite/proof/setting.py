"""The definitions and givens that reach a claim, read into trees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from mlesite.notation.layout import lines_of
from mlesite.notation.names import CONSTANTS, SQUARED, Vocabulary, letters, variables_in
from mlesite.notation.signs import parse_mathml
from mlesite.notation.statements import defined_name, parse_definition, parse_statements
from mlesite.notation.tree import Clause, Definition, Link, Node, Statement, Unreadable
from mlesite.values.claims import Context

_RUNNING = frozenset("ijkt")  # as subscripts these run over all the observations, unless they are variables


@dataclass(frozen=True)
class Setting:
    definitions: tuple[Definition, ...] = ()
    givens: tuple[Link, ...] = ()
    premises: tuple[Link, ...] = ()  # the givens that only stand before an arrow
    variables: frozenset[str] = frozenset()
    spoiled: frozenset[str] = frozenset()  # letters that an unreadable given or definition is about

    @property
    def defined(self) -> dict[str, Definition]:
        return {definition.name: definition for definition in self.definitions}

    def vocabulary(self, mathml: str) -> Vocabulary:
        variables = self.variables.union(*map(variables_in, lines_of(mathml)))
        heads = {d.name: tuple(p + SQUARED * (p in d.squared) for p in d.parameters) for d in self.definitions}
        return Vocabulary(heads, variables)

    def assuming(self, clause: Clause) -> "Setting":
        wider = replace(self, givens=(*self.givens, *(link for chain in clause for link in chain)))
        for link in wider.givens[len(self.givens) :]:
            wider.index_of(link)
        return wider

    def uses(self, nodes: Iterable[Node]) -> Iterator[Definition]:
        """The definitions that some trees rest on, directly or not."""
        defined, waiting = self.defined, list(nodes)
        while waiting:
            node = waiting.pop()
            name = f"{node.text}_{node.operands[0].text}" if node.kind == "element" else node.text
            if node.kind in ("name", "call", "element") and name in defined:
                definition = defined.pop(name)
                waiting += definition.body.walk()
                yield definition

    def names_of(self, *nodes: Node) -> frozenset[str]:
        """The letters that some trees depend on, through definitions too."""
        used = self.uses(part for node in nodes for part in node.walk())
        inside = (definition.body.names() - set(definition.parameters) for definition in used)
        return frozenset().union(*(node.names() for node in nodes), *inside) - CONSTANTS

    def names_in(self, link: Link) -> frozenset[str]:
        return self.names_of(link.head, link.left, link.right)

    def index_of(self, given: Link) -> str | None:
        """The letter of a given that holds for every index, such as the i of x_i > 0."""
        subscripts = [node.operands[0] for node in given.walk() if _is_indexed(node)]
        subscripted = given.names() & frozenset().union(*(node.names() for node in subscripts)) & _RUNNING
        if not subscripted:
            return None
        sides = (side for link in self.givens for side in (link.left, link.right))
        plain = frozenset(self.defined).union(*map(_plain_names, sides))
        plain = plain.union(*(_plain_names(d.body) - set(d.parameters) for d in self.definitions))
        fixed = {link.left.text for link in self.givens if link.sign == "=" and link.left.kind == "name"}
        indices = subscripted - fixed - (plain - set("ij"))
        if not indices:
            return None
        index = min(indices)
        bare = all(node.kind == "name" or index not in node.names() for node in subscripts)
        if len(indices) > 1 or not bare or index in _plain_names(given.left) | _plain_names(given.right):
            hint = "A given on x_i holds for every index, so it can use one index, and only as a subscript."
            raise Unreadable("the checker cannot assume this for every index", hint, given.relation)
        return index


def _is_indexed(node: Node) -> bool:
    return node.kind == "element" or (node.kind == "call" and node.text.endswith("_"))


def _plain_names(node: Node) -> frozenset[str]:
    """Its free letters, but for those that are only subscripts."""
    if _is_indexed(node):
        return frozenset()
    return node.names() & frozenset({node.text}).union(*map(_plain_names, node.operands))


def with_definition(setting: Setting, mathml: str) -> tuple[Setting, tuple[Statement, ...]]:
    """The setting after a definition, and the definition's formula as statements."""
    definition, statements = parse_definition(mathml, setting.vocabulary(mathml))
    name = definition.name
    if name in setting.defined:
        raise Unreadable(f"{name} is already defined on this page", "Choose another letter, or drop the mark.")
    earlier = frozenset().union(*(d.body.names() - set(d.parameters) for d in setting.definitions))
    if definition.parameters and name in earlier:
        raise Unreadable(f"{name} is already a variable in a definition above", "Choose another letter.")
    if any(node.kind == "element" and node.text in definition.parameters for node in definition.body.walk()):
        raise Unreadable("a list of observations cannot be a parameter", f"Leave it out, as in {name}(θ).")
    wider = replace(setting, definitions=(*setting.definitions, definition))
    if definition in wider.uses(definition.body.walk()):
        raise Unreadable(f"{name} is defined in terms of itself", "To state an equation, mark it {.given}.")
    return wider, statements


def with_given(setting: Setting, mathml: str) -> Setting:
    for statement in parse_statements(mathml, setting.vocabulary(mathml)):
        if statement.arrows:
            raise Unreadable("a given cannot be an implication", "Give each side on its own.")
        setting = setting.assuming(statement.clauses[0])
    return setting


@lru_cache(maxsize=256)
def setting_of(context: Context) -> Setting:
    """A formula that cannot be read is left out. Its own check reports it."""
    marked = (*context.definitions, *context.givens, *([context.equation.mathml] if context.equation else []))
    setting = Setting(variables=frozenset().union(*map(_variables, marked)))
    for add, formulas in ((lambda s, m: with_definition(s, m)[0], context.definitions), (with_given, context.givens)):
        for mathml in formulas:
            try:
                setting = add(setting, mathml)
            except Unreadable:
                setting = replace(setting, spoiled=setting.spoiled | _subjects(mathml, add is not with_given))
    return setting


def _variables(mathml: str) -> frozenset[str]:
    try:
        return frozenset().union(*map(variables_in, lines_of(mathml)))
    except Unreadable:
        return frozenset()


def _subjects(mathml: str, is_definition: bool) -> frozenset[str]:
    try:
        return frozenset({defined_name(mathml)[0].partition("_")[0]}) if is_definition else letters_of(mathml)
    except Unreadable:
        return letters_of(mathml)


def letters_of(mathml: str) -> frozenset[str]:
    try:
        return frozenset(atom.text for line in lines_of(mathml) for atom, _ in letters(line))
    except Unreadable:
        return frozenset(filter(str.isalpha, "".join(parse_mathml(mathml).itertext())))
