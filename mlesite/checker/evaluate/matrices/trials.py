"""Try a link between matrices at points that its givens allow. The same link always gets the same answer."""

from collections.abc import Iterator
from decimal import localcontext
from itertools import islice

from mlesite.checker.bind.matrices import terms as t
from mlesite.checker.bind.matrices.questions import Setting
from mlesite.checker.evaluate.matrices.points import MatrixSampler
from mlesite.checker.evaluate.matrices.tables import NOUGHT, Table, table
from mlesite.checker.evaluate.matrices.values import DIGITS, Allowance, Point
from mlesite.checker.evaluate.numbers import Abstain, DomainError
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Link, Node

_POINTS, _TRIES = 3, 60
_WORK_FOR_AN_OPINION, _WORK_FOR_A_POINT, _WORK_TO_REFUTE = 4000, 150_000, 60_000


class FalseAt(Frozen):
    """The values at which a link fails, the mean and covariance of what is random, and any values of the sides."""

    values: dict[str, list[Table]]
    laws: dict[str, list[tuple[Table, Table]]]
    sides: tuple[Table, Table] | None


class MatrixOpinion(Frozen):
    has_a_point: bool  # that meets the givens
    agreements: int = 0
    objection: FalseAt | None = None


def matrix_opinion(link: Link, setting: Setting) -> MatrixOpinion:
    """At up to three points. AB = BA gets an objection, and anything gets `has_a_point` false if A ≻ 0 and A = 0."""
    with localcontext(prec=DIGITS):
        sampler = MatrixSampler(setting, [link], work := Allowance(_WORK_FOR_A_POINT))
        found = agreements = 0
        for point in _allowed(sampler):
            found += 1
            failure = _failure(link, point, sampler, needs_a_value=True)
            if isinstance(failure, FalseAt):
                return MatrixOpinion(True, agreements, failure)
            agreements += failure is None
            if found == _POINTS or work.left < _WORK_FOR_A_POINT - _WORK_FOR_AN_OPINION or not sampler.letters:
                break
        return MatrixOpinion(found > 0, agreements)


def _allowed(sampler: MatrixSampler) -> Iterator[Point]:
    for counts in ((2, 3), (1, 2, 3, 4, 5)):
        sizes = list(islice(sampler.size_choices(counts), 40))
        for attempt in range(_TRIES if sizes else 0):
            if point := sampler.point(sizes[attempt % len(sizes)], 3 - attempt % 5 // 3, attempt % 4 == 3):
                yield point


def matrix_counterexample(link: Link, setting: Setting) -> FalseAt | None:
    """The smallest that is found. A formula that fails only for 1 × 1 matrices is not called false."""
    with localcontext(prec=DIGITS):
        sampler = MatrixSampler(setting, [link], Allowance(_WORK_TO_REFUTE))
        if not (found := _search(link, sampler, (2, 3, 4), setting.may_be_one, 8)):
            return None
        sampler.work.left = _WORK_FOR_AN_OPINION
        return _search(link, sampler, (1,), (), 4) or found


def _search(
    link: Link, sampler: MatrixSampler, counts: tuple[int, ...], ones: tuple[Node, ...], tries: int
) -> FalseAt | None:
    sizes = list(sampler.size_choices(counts, ones))
    sizes = [*sizes[:3], *sizes[3:][-1:]]
    for each in sizes:
        for attempt in range(tries * (4 // len(sizes)) if sampler.letters else 1):
            point = sampler.point(each, min(1 + attempt // 2, 3), attempt % 2 == 1) if sampler.work.left > 0 else None
            if point and isinstance(found := _failure(link, point, sampler, needs_a_value=False), FalseAt):
                return _with_more_zeros(link, point, sampler) or found
    return None


def _with_more_zeros(link: Link, point: Point, sampler: MatrixSampler) -> FalseAt | None:
    found, properties = None, list(sampler.setting.properties)
    sampler.work.left = _WORK_FOR_AN_OPINION
    for name in sampler.drawn:
        if (
            name in sampler.random
            or name[0] in "Σ𝚺𝜮"
            or len(point.values[name]) > 1
            or t.is_number(sampler.letters[name])
        ):
            continue
        value = point.values[name][0][0]
        for place in [(i, j) for i, row in enumerate(value) for j, entry in enumerate(row) if entry]:
            smaller = table(len(value), len(value[0]), lambda i, j: NOUGHT if (i, j) == place else value[i][j])  # noqa: B023
            point.values[name] = [[smaller]]
            if sampler.meets(point, properties) and isinstance(again := _failure(link, point, sampler, False), FalseAt):
                found, value = again, smaller
            point.values[name] = [[value]]
    return found


def _failure(link: Link, point: Point, sampler: MatrixSampler, needs_a_value: bool) -> FalseAt | Abstain | None:
    """None if it holds there."""
    evaluator, sides = sampler.evaluator(point), None
    try:
        list(map(evaluator.dimension, sampler.all_sizes))
        if evaluator.has_shrunk or (sampler.setting.has_a_law and not _needs_two_moments(link, sampler)):
            raise Abstain
        if evaluator.truth(link) is not False:
            return None
        sides = evaluator.value(link.left, {}), evaluator.value(link.right, {})
    except (Abstain, ArithmeticError):
        return Abstain()
    except DomainError:
        if not needs_a_value:
            return Abstain()
    random = sampler.random & sampler.laws.keys()
    is_averaged = link.has(t.MeanOf, t.Covariance)
    values = {
        name: [each[evaluator.outcome % len(each)] for each in members]
        for name, members in point.values.items()
        if not (name in random and is_averaged)
    }
    return FalseAt(values, {name: sampler.laws[name] for name in sorted(random) if is_averaged}, sides)


def _needs_two_moments(link: Link, sampler: MatrixSampler) -> bool:
    """The outcomes have the given means and covariances, but are neither normal nor independent."""

    trees = (link, *(each.link for each in sampler.setting.properties))
    operators = (node for each in trees for node in each.walk() if isinstance(node, t.MeanOf | t.Covariance))
    return all(sum(t.degree_in(part, sampler.random) for part in each.parts) <= 2 for each in operators)
