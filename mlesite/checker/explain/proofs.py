"""How a link was proved, and what was taken for granted on the way."""

from collections.abc import Iterator

from msgspec.structs import replace

from mlesite.checker.bind.lower.components import index_ranges
from mlesite.checker.bind.lower.randomness import conditioned_on, operators_in, random_in, reached
from mlesite.checker.bind.premises import Premises, Role, letter_of
from mlesite.checker.bind.tasks import DensityReading, Question
from mlesite.checker.explain.text import Text, listed
from mlesite.checker.parse import tree
from mlesite.checker.parse.syntax.laws import DRAWN
from mlesite.checker.parse.syntax.ranges import is_unprinted
from mlesite.checker.parse.tree import Node
from mlesite.checker.prove.outcomes import Method, Proved
from mlesite.checker.prove.trees import spare_letters

_METHODS = {
    Method.DIFFERENTIATION: "differentiation",
    Method.ANTIDERIVATIVE: "an antiderivative",
    Method.STANDARD_INTEGRAL: "a gamma, beta or Gaussian integral",
    Method.STANDARD_SERIES: "a geometric, exponential or binomial series",
    Method.SUMS: "the rules for sums",
    Method.LIMITS: "the rates at which its parts grow",
    Method.MOMENTS: "the rules for means",
    Method.DENSITY: "summing or integrating the density",
    Method.SLOPES: "the sign of the slope on each side of the best value",
    Method.GIBBS_ON_SHARES: "Gibbs' inequality, over positive shares that add up to 1",
    Method.CASES: "taking each case in turn",
    Method.ROUNDING: "comparing with the printed decimals",
    Method.CLOSEST: "finding where the two sides come closest",
    Method.ARITHMETIC: "exact arithmetic",
    Method.ALGEBRA: "exact algebra",
    Method.INTERVALS: "arithmetic with guaranteed error bounds",
    Method.SIGNS: "the signs of its factors in each case that the assumptions allow",
    Method.CELLS: "cutting the sample space into the cells that its events make",
    Method.JENSEN: "Jensen's inequality as a known fact",
    Method.CONDITIONING: "the rules for conditional means",
    Method.PRODUCT_RULE: "the product rule",
    Method.SUM_RULE: "the sum rule",
    Method.GIBBS: "Gibbs' inequality, which is Jensen's for the logarithm, as a known fact",
}
# Before and after the trees that each is granted of.
_GRANTED = {
    "events": ("Taken as events: ", ""),
    "positive": ("Taken to be positive, as it is conditioned on: ", ""),
    "densities": ("Taken as densities, and to be positive: ", ""),
    "maximisers": ("Taken to exist and be unique: ", ""),
    "totals": ("Each sum or integral over ", " is taken to cover all values, and to converge absolutely"),
}


def how(outcome: Proved) -> Text:
    where = "at the one solution of the equation being solved, " if outcome.at_solution else ""
    return where, *listed(((f"by {_METHODS[method]}",) for method in outcome.methods), " and ")


def taken(question: Question) -> tuple[Text, ...]:
    """What it assumes beyond its givens, each as a sentence with no full stop."""
    granted = [
        (_GRANTED[each.kind][0], *listed(each.of), _GRANTED[each.kind][1]) for each in question.granted if each.of
    ]
    is_of_densities = isinstance(question.chance, DensityReading)
    return *granted, *(() if is_of_densities else _sentences(question.link, question.premises))


def _sentences(link: Node, premises: Premises) -> Iterator[Text]:
    nodes = list(premises.within(link))
    for each in premises.declared(Role.EARLIER).values():
        if each.name in premises.letters_of(link):
            yield (
                tree.Name(each.name),
                " is ",
                tree.Name(each.ties[0]),
                " as it was where ",
                tree.Name(each.said),
                " was defined",
            )
    for data in premises.data:
        letters = premises.letters_of(link)
        used = [tree.Element(letter, (tree.Name("i"),)) for letter in sorted(data.lists & letters)]
        if used or data.size in letters:
            size = tree.Link(tree.Name(data.size), "=", tree.numeral(data.rows))
            yield "Taken from ", data.file or "the page's data", ": ", *listed([*used, size])
    for given in index_ranges(link, premises):
        if bounds := tree.as_bounds(given.link):
            yield "The index is taken to be whole, with ", *listed(bounds, " and ")
    for extremum in dict.fromkeys(replace(it, component=0) for it in premises.find(tree.Extremum, link)):
        for name, over in zip(extremum.variables, extremum.domains, strict=True):
            if name in extremum.without_domain and over != tree.REALS:
                yield "The best value is sought for ", tree.Link(tree.Name(name), "∈", over)
    inside = frozenset().union(*(random_in(operator, premises) for operator in operators_in(link, premises)))
    if random := sorted(reached(inside, premises)):
        yield "Taken as random: ", *listed(map(tree.Name, random))
    laws = [law for law in premises.randomness.laws if law.formulas and letter_of(law.subject) in random]
    for law in laws:
        assert law.formulas
        letter = next(spare_letters("xyzuvw", premises.letters_of(law.formulas.density)))
        density = tree.substituted(law.formulas.density, {DRAWN.text: tree.Name(letter)})
        yield "The density or probability of ", law.subject, " at ", tree.Name(letter), " is ", density
    if known := sorted(conditioned_on(link, premises)):
        yield "It is for values that ", *listed(map(tree.Name, known)), " can take"
    standing_in = premises.letters_of(*(given.link.left for given in premises.randomness.stand_ins))
    if set(random) - {letter_of(law.subject) for law in laws} - standing_in:
        yield ("The means in it are taken to exist",)
    for density in dict.fromkeys(node for node in nodes if isinstance(node, tree.Density)):
        yield "Inside its support, ", density, " stands for ", density.meaning.find(tree.Branch)[1].value
    varied = (
        node for node in nodes if isinstance(node, tree.Derivative | tree.PartialDerivative | tree.ComponentDerivative)
    )
    if smooth := sorted(premises.unknowns_of(*varied)):
        yield "Taken to be smooth: ", *listed(map(tree.Name, smooth))
    if premises.unknowns_of(*(node for node in nodes if isinstance(node, tree.Integral))):
        yield ("The integral of each term is taken to exist",)
    if any(map(is_unprinted, premises.names_of(link))):
        yield ("A sum without limits is taken to have a finite range",)
