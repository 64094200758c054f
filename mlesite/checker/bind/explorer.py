"""The formulas that an explorer block names, and the givens that it obeys."""

from msgspec.structs import replace

from mlesite.checker.bind.blocks import surroundings_of
from mlesite.checker.bind.lower.dependence import refuse_hidden_dependence
from mlesite.checker.bind.premises import Given, Premises, implied
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.syntax.ranges import is_unprinted
from mlesite.checker.parse.tree import (
    INFINITY,
    ONE,
    ZERO,
    Definition,
    Element,
    Extremum,
    Head,
    Integers,
    Link,
    Listed,
    Name,
    Node,
    substituted,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain
from mlesite.values.claims import source_of
from mlesite.values.likelihood import ModelSource

SIZE = "n"

_COUNTS = Integers(ZERO, INFINITY)
_SUPPORTS: dict[str, Node] = {"binary": Listed((ZERO, ONE)), "count": _COUNTS}


class Likelihood(Frozen):
    function: Node
    estimate: Extremum
    premises: Premises  # for any number of observations, none included
    support: tuple[Given, ...]  # what the lesson demands of each observation
    constants: tuple[str, ...]


def read_explorer(source: ModelSource) -> Likelihood:
    around = surroundings_of(source.context, (source.likelihood, source.estimate), source.definitions, source.givens)
    for fault in filter(None, around.faults[len(source.definitions) :]):  # the page's own are reported where they stand
        raise fault
    for given in around.premises.givens:
        if _is_the_blocks(given, source) and given.link.sign == "=" and isinstance(given.link.left, Name):
            around.refuse_another_value(given.link.left, given.link.right)
    function, estimate = around.read_term(source.likelihood), around.read_term(source.estimate)
    premises = replace(around.premises, definitions=tuple(map(_over_all_data, around.premises.definitions)))
    while isinstance(estimate, Name) and premises.defines(estimate.text):
        estimate = premises.defined[Head(estimate.text)].body
    if not isinstance(estimate, Extremum) or estimate.kind != "argmax" or len(estimate.variables) > 1:
        raise Unreadable("`estimate` must be a symbol that is defined by argmax over one variable")
    families = {node.family for node in premises.find(Element, function)}
    if len(families) != 1:
        raise Unreadable(r"the likelihood must depend on one list of observations, as through k = \sum_{i=1}^n x_i")
    each = Element(families.pop(), (Name("i"),))
    names = premises.names_of(function, estimate) - {SIZE, *estimate.variables}
    constants = premises.undefined(names)
    obeyed = [given for given in premises.givens if _is_obeyed(given, each.family, constants, source, premises)]
    support = tuple(given for given in obeyed if given.index)
    for given in support:
        if isinstance(given.link.right, Integers) and source.kind == "real":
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
    letters = premises.letters_of_given(given)
    is_on_observations = bool(given.index) and family in letters
    is_on_constants = not given.index and bool(letters) and letters <= constants
    if _is_the_blocks(given, source):
        is_on_one_letter = len(letters) == 1 and SIZE not in letters
        if not (is_on_observations or is_on_constants or is_on_one_letter):
            printed = plain(given.link)
            raise Unreadable(f"a given of the block fixes a constant or limits each x_i, and {printed} does neither")
        return True
    # The block's own value for a constant takes the place of the page's example.
    own = (other.link for other in premises.givens if _is_the_blocks(other, source))
    is_replaced = given.link.sign == "=" and any(link.sign == "=" and link.left == given.link.left for link in own)
    return (is_on_observations or is_on_constants) and not is_replaced


def _is_the_blocks(given: Given, source: ModelSource) -> bool:
    return given.source in map(source_of, source.givens)
