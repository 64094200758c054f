"""Each distribution's record against SciPy, by way of what the checker proves from it."""

import math

import pytest
from judging import verdicts
from scipy import stats

from mlesite.checker.parse.distributions import DISTRIBUTIONS

# By name and form: parameters as a lesson gives them, and the same distribution in SciPy.
PEERS = {
    ("Bernoulli", ""): ("0.3", stats.bernoulli(0.3)),
    ("binomial", ""): ("7, 0.3", stats.binom(7, 0.3)),
    ("Poisson", ""): ("2.5", stats.poisson(2.5)),
    ("geometric", "trials"): ("0.3", stats.geom(0.3)),
    ("geometric", "failures"): ("0.3", stats.geom(0.3, loc=-1)),
    ("uniform", ""): ("-1, 2.5", stats.uniform(-1, 3.5)),
    ("exponential", ""): ("2.5", stats.expon(scale=1 / 2.5)),
    ("normal", ""): ("-1, 2.5", stats.norm(-1, math.sqrt(2.5))),
    ("beta", ""): ("2, 3.5", stats.beta(2, 3.5)),
    ("gamma", "rate"): ("3, 2.5", stats.gamma(3, scale=1 / 2.5)),
    ("gamma", "scale"): ("3, 2.5", stats.gamma(3, scale=2.5)),
    ("inverse gamma", ""): ("4, 2.5", stats.invgamma(4, scale=2.5)),
    ("chi-squared", ""): ("4", stats.chi2(4)),
}


def claims_about(name, parameters, peer):
    is_discrete = hasattr(peer, "pmf")
    lower, upper = peer.support()
    for x in (-1, 0, 1, 2, 8) if is_discrete else (-1.5, 0.25, 0.75, 2.75):
        density = peer.pmf(x) if is_discrete else peer.pdf(x)
        yield (
            rf"\Pr(X = {x}) \approx {density:.7f}"
            if is_discrete
            else rf"{name}({x}; {parameters}) \approx {density:.7f}"
        )
    yield from [rf"\Pr(X < {lower:g}) = 0"] if math.isfinite(lower) else []
    yield from [rf"\Pr(X > {upper:g}) = 0"] if math.isfinite(upper) else []
    yield rf"E[X] \approx {peer.mean():.7f}"
    yield rf"\operatorname{{Var}}(X) \approx {peer.var():.7f}"


@pytest.mark.parametrize("distribution", DISTRIBUTIONS, ids=lambda each: each.name + each.form)
def test_density_support_and_moments(distribution):
    parameters, peer = PEERS[distribution.name, distribution.form]
    name = rf"\mathrm{{{next(each for each in distribution.spellings if each.isascii())}}}"
    front = f"---\ndistributions: {{{distribution.name}: {distribution.form}}}\n---\n" if distribution.form else ""
    claims = list(claims_about(name, parameters, peer))
    lesson = front + rf"$X \sim {name}({parameters})${{.given}} " + " ".join(f"${claim}$" for claim in claims)
    statuses = [verdict["status"] for [verdict] in verdicts(lesson)[1:]]
    assert dict(zip(claims, statuses, strict=True)) == dict.fromkeys(claims, "proved")
