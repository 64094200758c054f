"""The formulas that an explorer block names, and the givens that it obeys."""

from dataclasses import dataclass, replace

from mlesite.notation.claim import read_term
from mlesite.notation.context import read_context, with_given
from mlesite.notation.premises import Given, Premises, implied
from mlesite.notation.readings.dependence import refuse_hidden_dependence
from mlesite.notation.statement import Definition
from mlesite.notation.syntax.ranges import is_unprinted
from mlesite.notation.tree import (
    INFINITY,
    ONE,
    ZERO,
    Element,
    Extremum,
    Head,
    Link,
    Listed,
    Name,
    Node,
    Wholes,
    substituted,
)
from mlesite.notation.unreadable import Unreadable
from mlesite.notation.writing import plain
from mlesite.values.claims import Context
from mlesite.values.likelihood import ModelSource

SIZE = "n"

_COUNTS = Wholes(ZERO, INFINITY)
_SUPPORTS: dict[str, Node] = {"binary": Listed((ZERO, ONE)), "count": _COUNTS}


@dataclass(frozen=True)
class Likelihood:
    function: Node
    estimate: Extremum
    premises: Premises  # for any number of observations, none included
    support: tuple[Given, ...]  # what the lesson demands of each observation
    constants: tuple[str, ...]


def read_explorer(source: ModelSource) -> Likelihood:
    context = Context((*source.page_givens, *source.givens), source.definitions, conventions=source.conventions)
    around = read_context(context, source.likelihood, source.estimate, *source.givens)
    for mathml in source.givens:
        with_given(around, mathml, None)  # the page's own are reported where they stand
    function, estimate = (read_term(mathml, around) for mathml in (source.likelihood, source.estimate))
    premises = replace(around.premises, definitions=tuple(map(_over_all_data, around.premises.definitions)))
    while isinstance(estimate, Name) and premises.defines(estimate.text):
        estimate = premises.defined[Head(estimate.text)].body
    if not isinstance(estimate, Extremum) or estimate.kind != "argmax" or len(estimate.variables) > 1:
        raise Unreadable("`estimate` must be a symbol that is defined by argmax over one variable")
    families = {node.family for node in premises.within(function) if isinstance(node, Element)}
    if len(families) != 1:
        raise Unreadable(r"the likelihood must depend on one list of observations, as through k = \sum_{i=1}^n x_i")
    each = Element(families.pop(), (Name("i"),))
    names = premises.names_of(function, estimate) - {SIZE, *estimate.variables}
    constants = frozenset(name for name in names if not premises.defines(name))
    obeyed = [given for given in premises.givens if _is_obeyed(given, each.family, constants, source, premises)]
    support = tuple(given for given in obeyed if given.index)
    for given in support:
        if isinstance(given.link.right, Wholes) and source.kind == "real":
            raise Unreadable(f"the given {plain(given.link)} allows only whole numbers, so write `observations: count`")
    data = [implied(Link(Name(SIZE), "∈", _COUNTS))]
    data += [implied(Link(each, "∈", _SUPPORTS[source.kind]), "i")] if source.kind in _SUPPORTS else []
    premises = Premises(premises.definitions, (*data, *obeyed))
    refuse_hidden_dependence(estimate, premises)
    return Likelihood(function, estimate, premises, support, tuple(sorted(constants)))


def _over_all_data(definition: Definition) -> Definition:
    """Here a sum or a max with no limits runs over the n observations."""
    sizes = dict.fromkeys(filter(is_unprinted, definition.body.free), Name(SIZE))
    return replace(definition, body=substituted(definition.body, sizes))


def _is_obeyed(given: Given, family: str, constants: frozenset[str], source: ModelSource, premises: Premises) -> bool:
    """Of the page's givens, those on each observation and on constants. The data are free in every other way."""
    letters = premises.letters_of(given.link) - {given.index}
    is_on_observations = bool(given.index) and family in letters
    is_on_constants = not given.index and bool(letters) and letters <= constants
    is_the_blocks = given.source is not None and given.source >= len(source.page_givens)
    if is_the_blocks and not (is_on_observations or is_on_constants or len(letters - {SIZE}) == len(letters) == 1):
        raise Unreadable(
            f"a given of the block fixes a constant or limits each x_i, and {plain(given.link)} does neither"
        )
    if is_the_blocks or not (is_on_observations or is_on_constants):
        return is_the_blocks
    # The block's own value for a constant takes the place of the page's example.
    own = (other for other in premises.givens if (other.source or 0) >= len(source.page_givens))
    return not (
        given.link.sign == "=" and any(other.link.left == given.link.left for other in own if other.link.sign == "=")
    )
