"""Means and probabilities, as weighted sums over the values that the random letters can take."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, pairwise

from mpmath import mp
from msgspec.structs import replace

from mlesite.checker.bind.premises import covers
from mlesite.checker.evaluate import calculus
from mlesite.checker.evaluate.evaluation import Bindings, Evaluation, Letter, gaps_of
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real, inexact, is_exact, product, quotient, total
from mlesite.checker.parse import tree
from mlesite.checker.parse.syntax.laws import DRAWN, Law

Weighted = list[tuple[Real, Real]]  # values with their probabilities

# Lopsided, with mean 0 and variance 1.
_DIE: Weighted = [(Fraction(-1, 2), Fraction(4, 5)), (2, Fraction(1, 5))]
_RARE = 1e-35
_TAIL = 1e-9


class Undrawn(Exception):
    """A random letter has no value yet. `over_draws` catches this, and tries each of its values."""

    def __init__(self, source: Hashable, law: Law | None = None, index: int = 1) -> None:
        super().__init__()
        self.source, self.law, self.index = source, law, index


def drawn(evaluation: Evaluation, letter: Letter, bindings: Bindings) -> Real:
    """The value of a random letter in the draw in hand. With no named law, it is a mean plus multiples of a die."""
    # Letters that are not said to be independent share one die, so they are not.
    randomness, draws = evaluation.premises.randomness, bindings.drawn or {}
    variable = letter.of
    if isinstance(variable, tree.Element):
        variable = replace(variable, indices=tuple(tree.Number(str(index)) for index in letter.indices))
    assert isinstance(variable, tree.Name | tree.Element)
    if letter in draws:
        return draws[letter]
    if stand_in := randomness.stand_in(variable):
        index = {stand_in.index: letter.indices[0]} if stand_in.index else {}
        return evaluation.value(stand_in.link.right, bindings.calling(index))
    if (law := randomness.law_of(variable)) and law.distribution:
        index = dict.fromkeys(law.subject.free if letter.indices else (), sum(letter.indices[:1]))
        for each in law.given:  # these are drawn first
            evaluation.value(each, bindings.calling(index))
        raise Undrawn(letter, law, *letter.indices[:1])
    groups = [group for group in randomness.independence if any(covers(member, variable) for member in group.members)]
    shape = letter._replace(indices=()) if any(group.identical for group in groups) else letter
    value = evaluation.at(shape._replace(part="mean"))
    own = ("own", letter)  # the letter itself is the key of its whole value
    dice: dict[str, Hashable] = {"own": own} if groups else {"own": own, "shared": "shared"}
    for part, die in dice.items():
        spread = evaluation.at(shape._replace(part=part))
        if spread != 0 and die not in draws:
            raise Undrawn(die)
        value = total([value, product([spread, draws.get(die, 0)])])
    return value


def over_draws(
    evaluation: Evaluation, work: Callable[[Bindings], Real], bindings: Bindings, few: bool = False
) -> Iterator[tuple[Real, Real]]:
    """Each result with its probability. With `few`, each letter takes only a few values."""
    try:
        yield work(bindings._replace(drawn=bindings.drawn or {})), 1
    except Undrawn as needed:
        weighted = _values_of(evaluation, needed.law, needed.index, bindings) if needed.law else _DIE
        is_staged = any(law.given for law in evaluation.premises.randomness.laws)  # a count must then stay whole
        if few and not (is_staged and is_exact(weighted[0][0])) and len(weighted) > _fineness() - 1:
            weighted = _gauss(weighted)
        for value, weight in weighted:
            for result, inner in over_draws(evaluation, work, bindings.drawing(needed.source, value), few):
                yield result, product([weight, inner])


def conditional_moment(evaluation: Evaluation, node: tree.Conditional, bindings: Bindings) -> Real:
    """What is given is drawn first, or else only the throws of the dice that give its value are kept."""
    premises, before = evaluation.premises, bindings.drawn
    if premises.find(tree.Conditional, *(given.link for given in premises.givens)):  # one value would not show it met
        raise Abstain
    fixed: dict[Hashable, Real] = {}
    kept: list[tree.Node] = []
    for variable, at in zip(node.given, node.at, strict=True):
        if not isinstance(variable, tree.Name | tree.Element):
            raise Abstain
        value, law = evaluation.value(at, bindings), premises.randomness.law_of(variable)
        indices = tuple(int(inexact(evaluation.value(each, bindings))) for each in variable.parts)
        letter = Letter(replace(variable, indices=()) if isinstance(variable, tree.Element) else variable, indices)
        is_staged = bool(law and law.given)  # the draws of a count can be sifted
        is_a_count = law and law.formulas and isinstance(law.formulas.in_support.right, tree.Integers)
        if (is_staged and not is_a_count) or premises.randomness.stand_ins:
            raise Abstain
        if not is_staged and (before is None or letter in before):
            fixed[letter] = value
        else:
            kept.append(tree.minus(variable, tree.Name(f"{DRAWN.text}{len(kept)}")))
            bindings = bindings.binding(f"{DRAWN.text}{len(kept) - 1}", value)
    return moment(evaluation, node.moment, bindings, fixed, kept)


def moment(
    evaluation: Evaluation,
    node: tree.Moment,
    bindings: Bindings,
    fixed: Mapping[Hashable, Real] | None = None,
    zeros: Sequence[tree.Node] = (),
) -> Real:
    """E, Var or Cov, as a weighted sum over the draws at which the `zeros` are 0. Abstains where tails may matter."""
    premises = evaluation.premises
    named = [law for law in premises.randomness.laws if law.distribution]
    few = len(named) > 1 or any(isinstance(law.subject, tree.Element) for law in named)
    few &= not (zeros and any(law.given for law in named))  # a likelihood is no polynomial of low degree

    def values(there: Bindings) -> list[Real]:
        return [evaluation.value(operand, there) for operand in (*node.operands, *zeros)]

    try:
        table = list(over_draws(evaluation, values, bindings._replace(drawn=fixed or {}), few))
    except DomainError:
        raise Abstain if named else DomainError from None
    if zeros:
        count = len(node.operands)
        table = [(each[:count], weight) for each, weight in table if all(gap == 0 for gap in each[count:])]
        if not table:
            raise Abstain
        table = [(each, quotient(weight, total([it for _, it in table]))) for each, weight in table]
    first, last = (_average([(each[at], weight) for each, weight in table]) for at in (0, -1))
    if node.kind == "E":
        return first
    return _average([(product([total([each[0], -first]), total([each[-1], -last])]), weight) for each, weight in table])


def _average(weighted: Weighted) -> Real:
    """The rarest values must add nothing, or those beyond them would too."""
    terms = [(product([value, weight]), weight) for value, weight in weighted]
    rare = [abs(inexact(term)) for term, weight in terms if not is_exact(weight) and weight < _RARE]
    if rare and max(rare) > _TAIL**1.5 * max(abs(inexact(term)) for term, _ in terms):
        raise Abstain
    return total([term for term, _ in terms])


def probability(evaluation: Evaluation, node: tree.Probability, bindings: Bindings) -> Real:
    """Pr(event | condition), for letters with named distributions. Abstains if the condition is very unlikely."""
    inside = bindings._replace(drawn={})
    both = _probability_of(evaluation, tree.Every((*node.event, *node.condition)), inside)
    given = _probability_of(evaluation, tree.Every(node.condition), inside)
    if given < 1e-4:
        raise Abstain
    return quotient(both, given)


def _probability_of(evaluation: Evaluation, event: tree.Every, bindings: Bindings) -> Real:
    """A continuous letter's range is cut where the event begins and ends."""
    try:
        happens = evaluation.truth(event, bindings, close=0)
    except Undrawn as needed:
        if needed.law is None:
            raise Abstain from None
        source = needed.source

        def value_at(gap: tree.Node, x: Real) -> Real:
            return evaluation.value(gap, bindings.drawing(source, x))

        cuts = []
        for gap in (gap for link in event.find(tree.Link) for gap in gaps_of(link)):
            with suppress(Undrawn):  # |X| > c has an end on each side
                cuts += [calculus.root_near(partial(value_at, gap), start) for start in (-99, 1, 99)]
        weighted = _values_of(evaluation, needed.law, needed.index, bindings, [cut for cut in cuts if cut is not None])
        probabilities = [
            (_probability_of(evaluation, event, bindings.drawing(source, x)), weight) for x, weight in weighted
        ]
        return total([product([weight, each]) for each, weight in probabilities])
    return int(bool(happens))


def _values_of(
    evaluation: Evaluation, law: Law, index: int, bindings: Bindings, cuts: list[Real] | None = None
) -> Weighted:
    """The weights must add up to 1, or part of the distribution has been missed."""
    assert law.formulas
    support, density = law.formulas.in_support.right, law.formulas.density
    indices = law.subject.free if isinstance(law.subject, tree.Element) else ()
    inside = bindings.calling({**bindings.local, **dict.fromkeys(indices, index)})
    inside = inside if law.given else inside._replace(drawn=None)
    lower, upper = (
        mp.inf * tree.INFINITIES[end] if end in tree.INFINITIES else evaluation.value(end, inside)
        for end in support.parts
    )

    def at(x: Real) -> Real:
        return evaluation.value(density, inside.binding(DRAWN.text, x))

    weighted: Weighted = []
    if isinstance(support, tree.Integers):
        for x in count(int(lower)):
            last = [inexact(weight) for _, weight in weighted[-2:]]
            is_tail = len(weighted) > 8 and last[1] < 1e-40 and last[1] <= last[0]
            if inexact(x) > inexact(upper) or is_tail:
                break
            weighted.append((x, at(x)))
    else:
        within = sorted({inexact(cut) for cut in cuts or () if inexact(lower) < inexact(cut) < inexact(upper)})
        ends = [lower, *within, upper]
        points = (node for low, high in pairwise(ends) for node in calculus.nodes(low, high, _fineness()))
        weighted = [(x, weight * inexact(at(x))) for x, weight in points]
    mass = total([weight for _, weight in weighted])
    if abs(inexact(mass) - 1) > 1e-11:
        raise Abstain
    if not is_exact(mass):
        evaluation.error = _TAIL
    return weighted


def _fineness() -> int:
    """It grows with the digits, so that an error of the method does not come out the same twice."""
    return 4 if mp.dps < 40 else 5


def _gauss(weighted: Weighted) -> Weighted:
    """A few values with the same first moments, so that several letters can be drawn at once."""
    points = [(inexact(x), inexact(weight)) for x, weight in weighted if inexact(weight) > 1e-60]
    size = min(_fineness() - 1, len(points))
    matrix, before, now = mp.zeros(size), [mp.zero] * len(points), [mp.one] * len(points)
    norm = mp.zero
    for row in range(size):
        matrix[row, row] = mp.fsum(x * weight * p**2 for (x, weight), p in zip(points, now, strict=True))
        following = [(x - matrix[row, row]) * p - norm * q for (x, _), p, q in zip(points, now, before, strict=True)]
        norm = mp.sqrt(mp.fsum(weight * p**2 for (_, weight), p in zip(points, following, strict=True)))
        if row + 1 < size:
            matrix[row, row + 1] = matrix[row + 1, row] = norm
            before, now = now, [p / norm for p in following]
    values, vectors = mp.eigsy(matrix)
    return [(values[at], vectors[0, at] ** 2) for at in range(size)]
