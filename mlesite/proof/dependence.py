"""Refuse to vary one letter while holding still another that is tied to it.

With q = 1 − p given, a reader lets q move with p. Holding q still would prove that the slope of pq is q.
"""

from collections.abc import Iterator

from mlesite.notation.tree import BINDERS, Link, Node, Unreadable
from mlesite.proof.setting import Setting


def refuse_hidden_dependence(link: Link, setting: Setting) -> None:
    bodies = (node for definition in setting.uses(link.walk()) for node in definition.body.walk())
    for node in (*link.walk(), *bodies):
        for variable, operand in _varied(node, setting):
            others = _letters(setting, operand) - {variable, *setting.defined}
            is_leibniz = node.kind == "derivative" and operand.kind != "call"
            tied = _tied_to(variable, setting, is_leibniz and bool(operand.names() - {variable}))
            if hidden := others if is_leibniz and operand.kind == "name" and operand.text in others else others & tied:
                name = min(hidden).replace("_", "_i")
                message = f"{name} may change with {variable}, and the checker would hold it still"
                raise Unreadable(message, f"Write {name} out in terms of {variable}.", link.relation)


def _letters(setting: Setting, *nodes: Node) -> frozenset[str]:
    """With each list of observations as one letter, such as x_."""
    printed = [part for node in nodes for part in node.walk()]
    inside = (part for definition in setting.uses(printed) for part in definition.body.walk())
    return setting.names_of(*nodes).union(part.text + "_" for part in (*printed, *inside) if part.kind == "element")


def _varied(node: Node, setting: Setting) -> Iterator[tuple[str, Node]]:
    """Each letter that this node moves or replaces, with the formula in which it does."""
    if node.kind == "derivative" or node.kind in BINDERS:
        yield node.text, node.operands[0]
    elif node.kind in ("prime", "call"):
        call = node.operands[0] if node.kind == "prime" else node
        definition = setting.defined[call.text]
        for parameter, argument in zip(definition.parameters, call.operands, strict=True):
            if node.kind == "prime" or argument != Node("name", text=parameter):
                yield parameter, _without(definition.body, set(definition.parameters) - {parameter})


def _without(body: Node, parameters: set[str]) -> Node:
    """The other parameters are set by the call, so they are not held still."""
    for parameter in parameters:
        body = Node("at", (body, Node("number", text="0")), parameter)
    return body


def _tied_to(variable: str, setting: Setting, strictly: bool) -> frozenset[str]:
    ties = []
    for given in setting.givens:
        if given.sign in "=≈":
            letters = _letters(setting, given.left, given.right) - {setting.index_of(given)}
            if strictly or not _is_a_point(given, letters, variable, setting):
                ties.append(letters)
    tied = _letters(setting, Node("name", text=variable))
    for _ in ties:
        tied = tied.union(*(letters for letters in ties if letters & tied))
    return tied


def _is_a_point(given: Link, letters: frozenset[str], variable: str, setting: Setting) -> bool:
    """θ = k/n, λ = x and "ℓ′(θ) = 0 ⟹" say where the variable stands. p = 1 − q says how two letters move together."""
    if given.left == Node("name", text=variable):
        return given.right.kind == "name" or len(letters) > 2
    return given in setting.premises and (len(letters) > 2 or any(setting.uses(given.walk())))
