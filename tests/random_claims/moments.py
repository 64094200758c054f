"""Means and variances, under named distributions and under any."""

import itertools
import random
from fractions import Fraction

from scipy import stats

from random_claims import oracle as o
from random_claims.algebra import comparing
from random_claims.claim import Claim

A = o.letter("a")


def named_moments(rng):
    """The first two moments are written out here, and not worked out from a density."""
    k, c, m = rng.randint(1, 6), rng.randint(-3, 4), rng.randint(2, 5)
    number, rest = o.number, o.subtract(o.number(1), A)
    law, within, mean, variance = rng.choice(
        [
            (r"\mathrm{Bern}(a)", r"@ \in [0, 1]", A, o.multiply(A, rest)),
            (
                rf"\mathrm{{Bin}}({m}, a)",
                "0 < @ < 1",
                o.multiply(number(m), A),
                o.multiply(number(m), o.multiply(A, rest)),
            ),
            (r"\mathrm{Poisson}(a)", r"@ \ge 0", A, A),
            (r"\mathrm{Exp}(a)", "@ > 0", o.divide(number(1), A), o.divide(number(1), o.square(A))),
            (rf"\mathcal{{N}}(a, {m})", r"@ \in \mathbb{R}", A, number(m)),
            (r"U(0, a)", "@ > 0", o.divide(A, number(2)), o.divide(o.square(A), number(12))),
            (r"\chi^2_a", "@ > 0", A, o.multiply(number(2), A)),
        ]
    )
    scaled, square = o.multiply(number(k * k), variance), o.add(variance, o.square(mean))
    tex, true = rng.choice(
        [
            (rf"\mathrm{{E}}[{k}X + ({c})]", o.add(o.multiply(number(k), mean), number(c))),
            (rf"\mathrm{{Var}}({k}X + ({c}))", scaled),
            (rf"\mathrm{{E}}[X^2 + ({c})]", o.add(square, number(c))),
            (rf"\mathrm{{Cov}}(X, {k * k}X + ({c}))", scaled),
        ]
    )
    right = (
        true if rng.random() < 0.6 else rng.choice([mean, variance, scaled, square, o.multiply(number(k), variance)])
    )
    return comparing(o.Term(tex, true.value), "=", right, {"a": within}, rf"$X \sim {law}${{.given}}")


def _mean(values):
    return sum(values) / len(values)


def any_moments(rng):
    """A claim is true if it holds for some thirty small joint distributions, independent ones if that is given."""
    j, k = rng.randint(-3, 4), rng.randint(1, 4)
    quantities = {
        rf"\mathrm{{Var}}(({j})X + {k}Y)": lambda e: (
            e(lambda x, y: (j * x + k * y) ** 2) - e(lambda x, y: j * x + k * y) ** 2
        ),
        rf"{j * j}\mathrm{{Var}}(X) + {k * k}\mathrm{{Var}}(Y)": lambda e: (
            j * j * (e(lambda x, y: x * x) - e(lambda x, y: x) ** 2)
            + k * k * (e(lambda x, y: y * y) - e(lambda x, y: y) ** 2)
        ),
        rf"\mathrm{{E}}[(X + ({j})) \cdot {k}Y]": lambda e: e(lambda x, y: (x + j) * k * y),
        rf"{k}\mathrm{{E}}[X + ({j})] \cdot \mathrm{{E}}[Y]": lambda e: k * e(lambda x, y: x + j) * e(lambda x, y: y),
        rf"{k}\mathrm{{Cov}}(X, Y) + {k}\mathrm{{E}}[X + ({j})] \cdot \mathrm{{E}}[Y]": lambda e: e(
            lambda x, y: (x + j) * k * y
        ),
    }
    tex = list(quantities)
    left, right = rng.choice(
        [(tex[0], tex[1]), (tex[2], tex[3]), (tex[2], tex[4]), (tex[3], tex[4]), rng.sample(tex, 2)]
    )
    is_independent, draws = rng.random() < 0.5, random.Random(0)

    def agrees():
        xs, ys = ([Fraction(draws.randint(-9, 9)) for _ in range(3)] for _ in range(2))
        pairs = list(itertools.product(xs, ys) if is_independent else zip(xs, ys, strict=True))

        def e(function):
            return _mean([function(x, y) for x, y in pairs])

        return quantities[left](e) == quantities[right](e)

    truth = all(agrees() for _ in range(30))
    return Claim((r"$X \perp Y${.given} " * is_independent) + f"${left} = {right}$", lambda at: truth)


LAWS = {
    r"\mathrm{Bin}(6, 0.25)": stats.binom(6, 0.25),
    r"\mathrm{Poisson}(1.5)": stats.poisson(1.5),
    r"\mathrm{Uniform}(-1, 3)": stats.uniform(-1, 4),
    r"\mathrm{Exp}(0.5)": stats.expon(scale=2),
    r"\mathcal{N}(1, 4)": stats.norm(1, 2),
}


def probabilities(rng):
    """The number that is printed is that of the event, or of its neighbour or its complement."""
    text, law = rng.choice(list(LAWS.items()))
    low = rng.randint(0, 2)
    high, step = low + rng.randint(1, 3), int(hasattr(law, "pmf"))
    chances = {
        rf"X \le {high}": law.cdf(high),
        f"X < {high}": law.cdf(high - step),
        f"X > {low}": law.sf(low),
        rf"{low} < X \le {high}": law.cdf(high) - law.cdf(low),
        rf"|X - {low}| \le {high}": law.cdf(low + high) - law.cdf(low - high - step),
        rf"X > {high} \mid X > {low}": law.sf(high) / law.sf(low),
    }
    event = rng.choice(list(chances))
    printed = f"{chances[rng.choice([event, rng.choice(list(chances))])]:.4f}"
    is_right = bool(abs(float(printed) - chances[event]) <= 0.5e-4 + 1e-12)
    return Claim(rf"$X \sim {text}${{.given}} $\Pr({event}) \approx {printed}$", lambda at: is_right)
