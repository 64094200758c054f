"""What the label of a brace claims under a sum, an integral or a derivative, whose variable no given holds still."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from msgspec.structs import replace

from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.syntax.ranges import plain_names
from mlesite.checker.parse.tree import (
    Antiderivative,
    Chain,
    Derivative,
    Every,
    Integers,
    Integral,
    Interval,
    Link,
    Name,
    Node,
    Series,
    Statement,
)


def with_braces_apart(statement: Statement, known: Definitions) -> Iterator[Statement]:
    """The statement, and then the claim of each such label, for all values of that variable."""
    kept: list[Chain] = []
    apart: list[Statement] = []
    main = Every(tuple(link for link in statement.links if not link.is_aside))
    for chain in statement.clauses[-1]:
        around = list(_around(chain, main, known)) if chain[0].is_aside else []
        variables = [each.variable for each in around if isinstance(each, Derivative | Antiderivative)]
        slopes = list(accumulate(variables, _slopes, initial=chain))[1:]
        if bound := {name for each in around for name in each.bound}:
            ranges = tuple((link,) for each in around if (link := _range_of(each, chain)))
            claims = tuple(tuple(replace(link, hedged=True) for link in each) for each in (chain, *slopes))
            clauses = (ranges, claims) if ranges else (claims,)
            apart.append(Statement(clauses, ("⟹",) * bool(ranges), bool(ranges), tuple(sorted(bound))))
        else:
            kept += (chain, *slopes)
    yield replace(statement, clauses=(*statement.clauses[:-1], tuple(kept)))
    yield from apart


def _around(chain: Chain, main: Node, known: Definitions) -> Iterator[Node]:
    """The nodes that vary a letter of the label. A brace round the whole of one is not under it."""
    names, inside = known.names_of(*chain), Every(chain).walk()
    for node in dict.fromkeys(main.walk()):
        varied = (node.variable,) if isinstance(node, Derivative | Antiderivative) else node.bound
        if not names.isdisjoint(varied) and node not in inside:
            yield node


def _slopes(chain: Chain, variable: str) -> Chain:
    """Sides that are equal only at one point may differ in slope there."""
    slope = partial(Derivative, variable)
    return tuple(replace(link, hedged=True).with_parts(slope) for link in chain if link.sign == "=") or chain


def _range_of(node: Node, chain: Chain) -> Link | None:
    if not isinstance(node, Integral | Series) or node.variable not in plain_names(Every(chain)):
        return None
    kind = Interval if isinstance(node, Integral) else Integers
    return Link(Name(node.variable), "∈", kind(node.lower, node.upper))
