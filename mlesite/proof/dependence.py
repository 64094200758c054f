"""Refuse to vary one letter while holding still another that is tied to it.

With q = 1 − p given, a reader lets q move with p. Holding q still would prove that the slope of pq is q.
"""

from collections.abc import Iterator

from mlesite.proof.setting import Setting
from mlesite.tex.tree import BINDERS, Link, Node, Unreadable


def refuse_hidden_dependence(link: Link, setting: Setting) -> None:
    bodies = (node for definition in setting.uses(link.walk()) for node in definition.body.walk())
    for node in (*link.walk(), *bodies):
        for variable, operand in _varied(node, setting):
            others = setting.names_of(operand) - {variable, *setting.defined}
            is_unknown_function = node.kind == "derivative" and operand.kind == "name" and operand.text in others
            # Where the formula does not print the letter, only a plain tie counts: k = nθ is just a point.
            printed = operand.names() if node.kind == "derivative" else frozenset()
            tied = _tied_to(variable, setting, plainly=True) | (_tied_to(variable, setting, plainly=False) & printed)
            if hidden := others if is_unknown_function else others & tied:
                name = min(hidden)
                message = f"{name} may change with {variable}, and the checker would hold it still"
                raise Unreadable(message, f"Write {name} out in terms of {variable}.", link.relation)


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


def _tied_to(variable: str, setting: Setting, plainly: bool) -> set[str]:
    ties = [setting.names_of(link.left, link.right) for link in setting.givens if _is_tie(link, variable, setting)]
    ties = [names for names in ties if len(names) == 2 or not plainly]
    tied = set(setting.names_of(Node("name", text=variable)))
    for _ in ties:
        tied = tied.union(*(names for names in ties if names & tied))
    return tied


def _is_tie(given: Link, variable: str, setting: Setting) -> bool:
    """θ = k/n and λ = x say where the variable stands. p = 1 − q says how two letters move together."""
    if given.sign not in "=≈" or setting.index_of(given) or any(node.kind == "call" for node in given.walk()):
        return False
    if given.left != Node("name", text=variable):
        return True
    return given.right.kind != "name" and len(setting.names_of(given.right)) == 1
