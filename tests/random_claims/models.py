"""Posterior moments by quadrature, and regression models by listing every outcome of their errors."""

# ruff: noqa: E501
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import isclose

import numpy as np
from scipy import special, stats

from random_claims.claim import Claim
from random_claims.inference import PosteriorClaim
from random_claims.matrices import MatrixClaim

# The ends of θ; the two laws; their joint density; and the posterior's mean and variance, then near misses of them.
CONJUGATES = [
    ((0, 1), r"\mathrm{Beta}(a, b)", r"\mathrm{Bin}(n, \theta)", lambda t, a, b, n, y, **_: stats.beta.pdf(t, a, b) * stats.binom.pmf(y, n, t),
     "((a + y)/(a + b + n))", "((a + y)*(b + n - y)/((a + b + n)**2*(a + b + n + 1)))", "(a/(a + b))", "((a + y)/(a + b + n + 1))"),
    ((0, 60), r"\mathrm{Gamma}(a, b)", r"\mathrm{Poisson}(\theta)", lambda t, a, b, y, **_: stats.gamma.pdf(t, a, scale=1 / b) * stats.poisson.pmf(y, t),
     "((a + y)/(b + 1))", "((a + y)/(b + 1)**2)", "(a/b)", "((a + y)*(b + 1))"),
    ((-25, 25), "N(a, b)", r"N(2\theta, s^2)", lambda t, a, b, s, y, **_: stats.norm.pdf(t, a, b**0.5) * stats.norm.pdf(y, 2 * t, s),
     "((a*s**2 + 2*b*y)/(s**2 + 4*b))", "(b*s**2/(s**2 + 4*b))", "((a*s**2 + b*y)/(s**2 + b))", "(b*s**2/(s**2 + b))"),
]  # fmt: skip
NODES, WEIGHTS = special.roots_legendre(600)


def _tex(python):
    return python.replace("**", "^").replace("*", r" \cdot ")


def posterior_moments(rng):
    (lower, upper), prior, likelihood, joint, mean, variance, *misses = rng.choice(CONJUGATES)
    k = rng.randint(2, 4)
    left, value, true = rng.choice([
        (r"E[\theta \mid y]", lambda e: e(1), mean),
        (rf"E[{k}\theta + 1 \mid y]", lambda e: k * e(1) + 1, f"{k}*{mean} + 1"),
        (r"E[\theta^2 \mid y]", lambda e: e(2), f"{variance} + {mean}**2"),
        (r"\operatorname{Var}(\theta \mid y)", lambda e: e(2) - e(1) ** 2, variance),
        (rf"\operatorname{{Var}}({k}\theta \mid y)", lambda e: k * k * (e(2) - e(1) ** 2), f"{k * k}*{variance}"),
    ])  # fmt: skip
    right = true if rng.random() < 0.55 else rng.choice([mean, variance, f"{mean}**2", f"{k}*{variance}", *misses])

    def holds(at):
        t = lower + (upper - lower) * (NODES + 1) / 2
        mass = WEIGHTS * joint(t, **at)
        return isclose(value(lambda power: np.average(t**power, weights=mass)), eval(right, {}, at), rel_tol=1e-4)

    laws = rf"$\theta \sim {prior}${{.given}} $y \mid \theta \sim {likelihood}${{.given}}"
    return PosteriorClaim(f"{laws} ${left} = {_tex(right)}$", holds, {"n": ""})


@dataclass
class RegressionClaim(Claim):
    @property
    def lesson(self):
        return self.markdown

    def point(self, rng):
        n = rng.randint(1, 4)
        x = [Fraction(rng.randint(-9, 9), 2) for _ in range(n)]
        return {name: Fraction(rng.randint(1, 9), 3) for name in "abs"} | {"n": n, "x": x, "tie": rng.randrange(2)}

    counterexample = MatrixClaim.counterexample


def _independent(n, tie):
    """Every outcome of n errors with mean 0 and variance 1. They are equally likely."""
    return list(product((-1, 1), repeat=n))


def _uncorrelated(n, tie):
    """With `tie`, the third error is the product of the first two."""
    return [(*e[:2], e[0] * e[1], *e[3:]) if tie and n > 2 else e for e in _independent(n, tie)]


def _unrelated(n, tie):
    return [(e[0],) * n if tie else e for e in _independent(n, tie)]


ERRORS = [
    (r"$\varepsilon_i \overset{\text{iid}}{\sim} F${.given}", _independent),
    (r"$\operatorname{Cov}(\varepsilon_i, \varepsilon_j) = 0, i \ne j${.given}", _uncorrelated),
    ("", _unrelated),
]
WEIGHINGS = [("", lambda x: 1), ("x_i", lambda x: x), ("(x_i - 1)", lambda x: x - 1), ("2", lambda x: 2)]


def regression_sums(rng):
    """The mean or the covariance of weighted sums of y_i = a + b x_i + ε_i."""
    (given, outcomes), (u_tex, u), (v_tex, v) = rng.choice(ERRORS), rng.choice(WEIGHINGS), rng.choice(WEIGHINGS)
    w_tex, w = (v_tex, v) if rng.random() < 0.7 else rng.choice(WEIGHINGS)
    first, second = (rf"\sum_{{i=1}}^n {each} y_i" for each in (u_tex, v_tex))
    times = rf"\sum_{{i=1}}^n {u_tex or 1} \cdot {w_tex or 1}"
    left, right, is_a_mean = rng.choice([
        (rf"E\left[{second}\right]", rf"\sum_{{i=1}}^n {w_tex} (a + b x_i)", True),
        (rf"\operatorname{{Cov}}\left({first}, {second}\right)", f"s^2 {times}", False),
    ])  # fmt: skip

    def holds(at):
        line = [at["a"] + at["b"] * x for x in at["x"]]
        samples = [[m + at["s"] * e for m, e in zip(line, each, strict=True)] for each in outcomes(at["n"], at["tie"])]
        us, vs = (np.array(samples) @ np.array([weight(x) for x in at["x"]]) for weight in (u, v))
        if is_a_mean:
            return vs.mean() == sum(w(x) * m for x, m in zip(at["x"], line, strict=True))
        return (us * vs).mean() - us.mean() * vs.mean() == at["s"] ** 2 * sum(u(x) * w(x) for x in at["x"])

    model = r"""$n \in \mathbb{N}, n \ge 1, s > 0${.given} $x_i \in \mathbb{R}${.given} $y_i = a + b x_i + \varepsilon_i${.given}
        $E[\varepsilon_i] = 0${.given} $\operatorname{Var}(\varepsilon_i) = s^2${.given}"""
    return RegressionClaim(f"{model} {given} ${left} = {right}$", holds, {"n": ""})
