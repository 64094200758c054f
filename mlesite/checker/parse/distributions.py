"""The named distributions, one record each. Means, variances and probabilities are all worked out from these."""

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.values.claims import FORMS, Conventions

POINT = "x"  # the variable of each density


class Distribution(Frozen):
    """Its formulas are LaTeX, and are read as a lesson's are."""

    name: str
    spellings: tuple[str, ...]
    parameters: tuple[str, ...]
    requires: str
    support: str
    density: str
    form: str = ""  # where books disagree, which of FORMS this is


_COUNTS, _HALF_LINE = r"\{0, 1, \dots\}", r"[0, \infty)"
_GAMMA, _GEOMETRIC = ("Gamma", "Gam", "Ga", "Γ"), ("Geometric", "Geom", "Geo")

DISTRIBUTIONS = (
    Distribution(
        "Bernoulli", ("Bernoulli", "Bern", "Ber"), ("p",), r"0 \le p \le 1", r"\{0, \dots, 1\}", "p^x (1-p)^{1-x}"
    ),
    Distribution(
        "binomial",
        ("Binomial", "Binom", "Bin"),
        ("n", "p"),
        r"n \in \mathbb{N}, 0 \le p \le 1",
        r"\{0, \dots, n\}",
        r"\binom{n}{x} p^x (1-p)^{n-x}",
    ),
    Distribution(
        "Poisson", ("Poisson", "Poiss", "Pois", "Poi", "Po"), ("λ",), r"λ \ge 0", _COUNTS, r"\frac{λ^x e^{-λ}}{x!}"
    ),
    Distribution("geometric", _GEOMETRIC, ("p",), r"0 < p \le 1", r"\{1, 2, \dots\}", r"p \cdot (1-p)^{x-1}", "trials"),
    Distribution("geometric", _GEOMETRIC, ("p",), r"0 < p \le 1", _COUNTS, r"p \cdot (1-p)^x", "failures"),
    Distribution("uniform", ("Uniform", "Unif", "U", "𝒰"), ("a", "b"), "a < b", "[a, b]", r"\frac{1}{b-a}"),
    Distribution("exponential", ("Exponential", "Expon", "Expo", "Exp"), ("λ",), "λ > 0", _HALF_LINE, "λ e^{-λx}"),
    Distribution(
        "normal",
        ("Normal", "Norm", "Gaussian", "N", "𝒩"),
        ("μ", "v"),
        "v > 0",
        r"\mathbb{R}",
        r"\frac{1}{\sqrt{2πv}} \exp\left(-\frac{(x-μ)^2}{2v}\right)",
    ),
    Distribution(
        "beta",
        ("Beta", "Bet"),
        ("a", "b"),
        "a > 0, b > 0",
        "[0, 1]",
        r"\frac{x^{a-1} (1-x)^{b-1}}{\mathrm{B}(a, b)}",
    ),
    Distribution("gamma", _GAMMA, ("a", "b"), "a > 0, b > 0", _HALF_LINE, r"\frac{b^a}{Γ(a)} x^{a-1} e^{-bx}", "rate"),
    Distribution(
        "gamma", _GAMMA, ("a", "b"), "a > 0, b > 0", _HALF_LINE, r"\frac{x^{a-1} e^{-x/b}}{Γ(a) b^a}", "scale"
    ),
    Distribution(
        "inverse gamma",
        ("InvGamma", "IG", "Inv-Gamma", "InverseGamma", "Inverse-Gamma", "Inverse Gamma"),
        ("a", "b"),
        "a > 0, b > 0",
        r"(0, \infty)",
        r"\frac{b^a}{Γ(a)} x^{-a-1} e^{-b/x}",
    ),
    Distribution(
        "chi-squared", ("χ^2", "ChiSq"), ("k",), "k > 0", _HALF_LINE, r"\frac{x^{k/2-1} e^{-x/2}}{2^{k/2} Γ(k/2)}"
    ),
)


def is_distribution(spelling: str) -> bool:
    return any(spelling in distribution.spellings for distribution in DISTRIBUTIONS)


def distribution_called(spelling: str, conventions: Conventions) -> Distribution:
    named = [distribution for distribution in DISTRIBUTIONS if spelling in distribution.spellings]
    for distribution in named:
        if not distribution.form or (distribution.name, distribution.form) in conventions:
            return distribution
    if not named:
        known = ", ".join(dict.fromkeys(distribution.spellings[0] for distribution in DISTRIBUTIONS))
        raise Unreadable(f"the checker does not know the distribution {spelling}", f"It knows {known}.")
    name = named[0].name
    choices = " or ".join(f"`distributions: {{{name}: {form}}}`" for form in FORMS[name])
    raise Unreadable(f"books disagree on the {name} distribution", f"Put {choices} in the front matter.")
