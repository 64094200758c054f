"""Posteriors, objectives and undefined functions, with SciPy's densities and quadrature as the oracle."""

# ruff: noqa: E501
from dataclasses import dataclass

import numpy as np
from scipy import integrate, stats

from random_claims.claim import Claim
from random_claims.matrices import MatrixClaim, gradient_of, matrix_claim

GIVENS = r"$a > 0, b > 0, s > 0${.given} $n, y \in \mathbb{N}${.given} $y \le n${.given}"
# The bounds of t, and then the prior and the likelihood, as LaTeX and as functions.
MODELS = [
    ((0, 1), r"\mathrm{Beta}(t; a, b)", lambda t, a, b, **_: stats.beta.pdf(t, a, b), r"\mathrm{Bin}(y; n, t)", lambda t, n, y, **_: stats.binom.pmf(y, n, t)),
    ((0, 1), "6t(1 - t)", lambda t, **_: 6 * t * (1 - t), "t^y (1 - t)^{n-y}", lambda t, n, y, **_: t**y * (1 - t) ** (n - y)),
    ((0, np.inf), r"\mathrm{Gamma}(t; a, b)", lambda t, a, b, **_: stats.gamma.pdf(t, a, scale=1 / b), r"\mathrm{Poisson}(y; t)", lambda t, y, **_: stats.poisson.pmf(y, t)),
    ((-np.inf, np.inf), r"\mathcal{N}(t; a, 1/b)", lambda t, a, b, **_: stats.norm.pdf(t, a, b**-0.5), r"\mathcal{N}(y; t, s^2)", lambda t, y, s, **_: stats.norm.pdf(y, t, s)),
]  # fmt: skip
# For each model, the law of its posterior, and the choices for each parameter, of which the first is right.
LAWS = [
    ("Beta", ["a + y", "a + y + 1", "a + n"], ["b + n - y", "b + n", "b + y"]),
    ("Beta", ["2 + y", "1 + y"], ["2 + n - y", "2 + n"]),
    ("Gamma", ["a + y", "a + y + 1"], ["b + 1", "b + n", "b"]),
    ("Normal", ["(a*b + y/s**2)/(b + 1/s**2)", "(a + y)/2"], ["1/(b + 1/s**2)", "b + 1/s**2"]),
]
DENSITIES = {
    "Beta": stats.beta.pdf,
    "Gamma": lambda t, shape, rate: stats.gamma.pdf(t, shape, scale=1 / rate),
    "Normal": lambda t, mean, variance: stats.norm.pdf(t, mean, variance**0.5),
}
BOUNDS = {(0, 1): "0 < t < 1", (0, np.inf): "t > 0", (-np.inf, np.inf): r"t \in \mathbb{R}"}


@dataclass
class PosteriorClaim(Claim):
    @property
    def lesson(self):
        return f"---\ndistributions: {{gamma: rate}}\n---\n{GIVENS} {self.markdown}"

    def point(self, rng):
        n = rng.randint(0, 6)
        return {name: rng.uniform(1, 3) for name in "abs"} | {"n": n, "y": rng.randint(0, n)}

    counterexample = MatrixClaim.counterexample


def posteriors(rng):
    place = rng.randrange(len(MODELS))
    (bounds, prior_tex, prior, likelihood_tex, likelihood), (name, *choices) = MODELS[place], LAWS[place]
    parameters = [rng.choice([each[0], each[0], *each]) for each in choices]
    listed = ", ".join(each.replace("**", "^").replace("*", " ") for each in parameters)
    scale, form = rng.choice([
        (1, rf"$t \mid y \sim \mathrm{{{name}}}({listed})$"),
        (1, rf"$p(t \mid y) = \mathrm{{{name}}}({listed})$"),
        (2, rf"$p(t \mid y) = 2\,\mathrm{{{name}}}(t; {listed})$"),
        (None, rf"$p(t \mid y) \propto 2\,\mathrm{{{name}}}(t; {listed})$"),
        (None, rf"$\log p(t \mid y) = \log \mathrm{{{name}}}(t; {listed}) + \text{{const}}${{for=t}}"),
    ])  # fmt: skip

    def holds(at):
        points = np.array([0.2, 0.45, 0.8])
        evidence = integrate.fixed_quad(
            lambda t: prior(t, **at) * likelihood(t, **at), *np.clip(bounds, -25, 45), n=400
        )[0]
        stated = DENSITIES[name](points, *(eval(each, {}, at) for each in parameters))
        ratios = prior(points, **at) * likelihood(points, **at) / evidence / stated
        return bool(np.allclose(ratios, scale or ratios[0], rtol=1e-4))

    model = rf"${BOUNDS[bounds]}${{.given}} $p(t) = {prior_tex}${{.define}} $p(y \mid t) = {likelihood_tex}${{.define}}"
    return PosteriorClaim(f"{model} {form}", holds, {"n": ""})


def _residual(at):
    return np.sum((at["y"] - at["A"] @ at["x"]) ** 2)


LOSSES = [
    (r"\|y - Ax\|^2", _residual),
    (r"(\|y - Ax\|^2 + c\|x\|_1)", lambda at: _residual(at) + at["c"] * np.sum(np.abs(at["x"]))),
    (r"(c\|y - Ax\|^2 + \|x\|_1)", lambda at: at["c"] * _residual(at) + np.sum(np.abs(at["x"]))),
    (r"\sum_{i=1}^m \log(1 + e^{t_i x^\top z_i})", lambda at: np.sum(np.log1p(np.exp(at["t"] * (at["z"] @ at["x"]))))),
]
# Each with 1 if it keeps the order of what is put in, and −1 if it turns it round.
CHANGES = [
    ("@", 1),
    (r"(c \cdot @ + y^\top y)", 1),
    ("(1 - @)", -1),
    (r"\exp(-c \cdot @)", -1),
    (r"\frac{e^{@}}{c}", 1),
]


def objectives(rng):
    """It is true if the two objectives put points in one order."""
    first = rng.choice(LOSSES)
    second = first if rng.random() < 0.7 else rng.choice(LOSSES)
    sides = [(rng.choice(CHANGES), rng.choice([("min", 1), ("max", -1)]), loss) for loss in (first, second)]

    def holds(at):
        others = np.random.default_rng(0).normal(size=(12, len(at["x"])))
        values = [[way * turn * loss(at | {"x": x}) for x in others] for (_, turn), (_, way), (_, loss) in sides]
        return bool(np.array_equal(*np.argsort(values)))

    left, right = (rf"\arg\{best}_x {change.replace('@', loss)}" for (change, _), (best, _), (loss, _) in sides)
    return MatrixClaim(f"${left} = {right}$", holds, {"n": ""})


def undefined_functions(rng):
    """The oracle takes sin for f and the cube for g."""
    scores = lambda at: at["z"] @ at["x"]  # noqa: E731
    form = lambda at: at["x"] @ at["P"] @ at["x"]  # noqa: E731
    (f, F), (times, k) = rng.choice([("f'", np.cos), ("f'", np.cos), ("f", np.sin)]), rng.choice([("2", 2), ("2", 2), ("", 1)])  # fmt: skip
    left, right = rng.choice([
        ((r"\sum_{i=1}^m t_i f(2x^\top z_i)", lambda at: at["t"] @ np.sin(2 * scores(at))), (rf"{times}\sum_{{i=1}}^m t_i {f}(2x^\top z_i) z_i", lambda at: k * (at["t"] * F(2 * scores(at))) @ at["z"])),
        ((r"f(x^\top P x)", lambda at: np.sin(form(at))), (rf"{times}{f}(x^\top P x) P x", lambda at: k * F(form(at)) * at["P"] @ at["x"])),
        ((r"f(g(2y^\top x))", lambda at: np.sin((2 * at["y"] @ at["x"]) ** 3)), (rf"{times}{f}(g(2y^\top x)) g'(2y^\top x) y", lambda at: k * F((2 * at["y"] @ at["x"]) ** 3) * 3 * (2 * at["y"] @ at["x"]) ** 2 * at["y"])),
    ])  # fmt: skip
    return matrix_claim((rf"\nabla_x \left({left[0]}\right)", gradient_of(left[1], "x")), right)
