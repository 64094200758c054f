"""Each kind of random claim, with its share of a long run."""

from random_claims import algebra, calculus, chance, components, inference, matrices, models, moments, rounding, solving

SHARES = {
    algebra.plain: 22,
    algebra.sums: 6,
    algebra.definitions: 10,
    rounding.rounding: 26,
    solving.solving: 10,
    solving.numerical_roots: 1,
    calculus.integrals: 5,
    components.by_a_member: 1,
    components.best_shares: 1,
    calculus.maximisers: 5,
    calculus.series: 5,
    calculus.limits: 5,
    moments.named_moments: 3,
    moments.any_moments: 2,
    moments.probabilities: 1,
    chance.events: 2,
    chance.densities: 2,
    chance.conditional_means: 2,
    matrices.identities: 3,
    matrices.gradients: 1,
    matrices.random_vectors: 1,
    matrices.regressions: 1,
    inference.posteriors: 1,
    models.posterior_moments: 1,
    models.regression_sums: 1,
    inference.objectives: 1,
    inference.undefined_functions: 1,
}
