"""Points at which to compare two formulas: allowed by the givens, easy to read, and clear of coincidences."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from mpmath import mp

from mlesite.checker.bind.premises import Premises
from mlesite.checker.evaluate.evaluation import Budget, Letter, Values
from mlesite.checker.evaluate.evaluator import Evaluator
from mlesite.checker.evaluate.numbers import Abstain, DomainError, Real
from mlesite.checker.evaluate.points import Found, Sampler
from mlesite.checker.parse.tree import TRUE

POINTS = 12
_TRIES = 120
_WORK_FOR_A_POINT = 300_000
_DIGITS = 40  # a maximiser is found to half of them
# 0, 1 and 1/2 are left out, since formulas that differ tend to agree there.
_WHOLE = [Fraction(number) for number in range(2, 10)]
_SHARES = [Fraction(tenths, 10) for tenths in (1, 2, 3, 4, 6, 7, 8, 9)]
_OTHERS = [Fraction(text) for text in ("1.5", "2.5", "3.2", "4.5")]
_NEGATIVE = [Fraction(text) for text in ("-2", "-3", "-5", "-0.4", "-0.7", "-1.5")]
_FAR = [Fraction(text) for text in ("0.03", "0.45", "0.55", "0.97", "12", "17", "35", "60", "150", "2000", "-40")]
_ANY = _WHOLE + _SHARES + _OTHERS + _NEGATIVE
# Each point in turn favours one of these, and its letters take turns among that one's pools, so that signs are mixed.
_FAVOURITES = ([_WHOLE], [_ANY], [_SHARES], [_NEGATIVE], [_NEGATIVE, _WHOLE], [_WHOLE + _OTHERS], [_SHARES, _NEGATIVE])


class _SpreadSampler(Sampler):
    """Takes an edge, or one value for two letters, only where the givens leave nothing else."""

    favourites = _FAVOURITES[0]

    def _candidates(self, values: Values, letter: Letter) -> Iterator[Real]:
        favourite = self.favourites[len(values) % len(self.favourites)]
        for pool in (favourite, _ANY, *([_WHOLE] if letter.indices else []), _FAR):
            shuffled = self.random.sample(pool, len(pool))
            yield from (value for value in shuffled if letter.indices or value not in values.values())
        yield from super()._candidates(values, letter)


def measured_at_points(premises: Premises, measure: Callable[[Evaluator], Found]) -> list[Found]:
    """Different results of `measure`, at up to POINTS points where it has one. Every run chooses the same points."""
    found: list[Found] = []
    budget = Budget(0)
    sampler = _SpreadSampler(premises, TRUE, budget)
    with mp.workdps(_DIGITS):
        for attempt in range(_TRIES):
            budget.left, sampler.favourites = _WORK_FOR_A_POINT, _FAVOURITES[attempt % len(_FAVOURITES)]
            with suppress(Abstain, DomainError):
                for result in (
                    sampler.at_a_new_point(lambda values: [measure(Evaluator(premises, values, budget))]) or ()
                ):
                    found += [] if result in found else [result]
            if len(found) == POINTS:
                break
    return found
