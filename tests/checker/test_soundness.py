"""Seeded random claims: none that an independent evaluator finds false is proved, and no counterexample is bogus."""

import random
import re
from collections import Counter
from fractions import Fraction

import oracle as o
import pytest
from judging import outcome

VALUES = [Fraction(text) for text in ["-3", "-1", "-1/2", "0", "1/10", "1/3", "1/2", "9/10", "1", "3/2", "2", "5"]]
RANGES = {
    "@ > 0": lambda v: v > 0,
    r"@ \ge 0": lambda v: v >= 0,
    "0 < @ < 1": lambda v: 0 < v < 1,
    r"@ \in [0, 1]": lambda v: 0 <= v <= 1,
    r"@ \ne 0": lambda v: v != 0,
    "@ < 0": lambda v: v < 0,
    r"@ \in \mathbb{N}": lambda v: v >= 0 and v.denominator == 1,
    r"@ \in \mathbb{R}": lambda v: True,
}
RELATIONS = ["=", "=", "=", "<", ">", r"\le", r"\ge", r"\ne"]
ONE, TWO, P, X, N = o.number(1), o.number(2), o.letter("p"), o.letter("x_i"), o.letter("n")

# Laws that hold always, only under conditions, or never: where a careless prover goes wrong.
LAWS = [
    lambda a, b: (a, b),
    lambda a, b: (o.square(a), o.number(0)),
    lambda a, b: (o.log(o.multiply(a, b)), o.add(o.log(a), o.log(b))),
    lambda a, b: (o.log(o.square(a)), o.multiply(TWO, o.log(a))),
    lambda a, b: (o.root(o.square(a)), a),
    lambda a, b: (o.root(o.multiply(a, b)), o.multiply(o.root(a), o.root(b))),
    lambda a, b: (o.divide(o.multiply(a, b), b), a),
    lambda a, b: (o.exp(o.log(a)), a),
    lambda a, b: (o.power(a, o.add(b, ONE)), o.multiply(a, o.power(a, b))),
    lambda a, b: (o.power(o.square(a), b), o.power(a, o.multiply(TWO, b))),
    lambda a, b: (o.size(o.multiply(a, b)), o.multiply(o.size(a), b)),
    lambda a, b: (o.square(o.add(a, b)), o.add(o.square(a), o.square(b))),
    lambda a, b: (o.add(o.square(a), o.square(b)), o.multiply(TWO, o.multiply(a, b))),
    lambda a, b: (o.slope(o.log(o.add(P, a))), o.divide(ONE, o.add(P, a))),
    lambda a, b: (o.slope(o.multiply(P, a)), a),
]
SUM_LAWS = [
    lambda a, b: (o.total(o.add(a, b)), o.add(o.total(a), o.total(b))),
    lambda a, b: (o.total(o.multiply(a, b)), o.multiply(o.total(a), o.total(b))),
    lambda a, b: (o.total(o.multiply(P, a)), o.multiply(P, o.total(a))),
    lambda a, b: (o.total(o.square(a)), o.number(0)),
    lambda a, b: (o.total(a), N),
    lambda a, b: (o.total(o.divide(ONE, N)), ONE),
    lambda a, b: (o.log(o.product(a)), o.total(o.log(a))),
    lambda a, b: (o.product(o.power(P, a)), o.power(P, o.total(a))),
    lambda a, b: (o.slope(o.total(o.multiply(P, a))), o.total(a)),
]


def random_term(rng, letters, depth):
    if not depth or rng.random() < 0.35:
        return o.letter(rng.choice(letters)) if rng.random() < 0.8 else o.number(rng.choice(["1", "2", "1/2"]))
    if rng.random() < 0.25:
        return rng.choice([o.square, o.log, o.exp, o.root, o.size])(random_term(rng, letters, depth - 1))
    combine = rng.choice([o.add, o.subtract, o.multiply, o.divide])
    return combine(random_term(rng, letters, depth - 1), random_term(rng, letters, depth - 1))


def random_point(rng, ranges, least_n):
    def pick(name):
        return rng.choice([value for value in VALUES if RANGES[ranges[name]](value)])

    n = rng.randint(least_n, 6)
    return {"a": pick("a"), "p": pick("p"), "n": Fraction(n), "data": [pick("x_i") for _ in range(n)]}


def named_point(detail, rng, ranges, least_n):
    """The checker's counterexample. What it does not name cannot matter, so any allowed value will do."""
    named = dict(re.findall(r"(\w+) = (−?\d+(?:/\d+)?)[, ]", detail.partition("is false:")[2]))
    named = {name: Fraction(value.replace("−", "-")) for name, value in named.items()}
    point = random_point(rng, ranges, least_n=1)
    filler = point["data"][0]
    point |= {name: value for name, value in named.items() if name in point}
    point["data"] = [named.get(f"x_{i + 1}", filler) for i in range(int(point["n"]))]
    assert point["n"] >= least_n
    assert all(RANGES[ranges[name]](point[name]) for name in "ap")
    assert all(map(RANGES[ranges["x_i"]], point["data"]))
    return point


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("laws", "letters"), [(LAWS, ["a", "p"]), (SUM_LAWS, ["x_i", "x_i", "a"])], ids=["plain", "sums"]
)
def test_verdicts_agree_with_numbers(seed, laws, letters):
    rng, seen = random.Random(seed), Counter()
    for _ in range(40):
        ranges, least_n = {name: rng.choice(list(RANGES)) for name in ("a", "p", "x_i")}, rng.randint(0, 1)
        left, right = rng.choice(laws)(random_term(rng, letters, 1), random_term(rng, letters, 1))
        relation = rng.choice(RELATIONS)
        givens = [rf"n \in \mathbb{{N}}, n \ge {least_n}", *(text.replace("@", name) for name, text in ranges.items())]
        markdown = " ".join(f"${given}${{.given}}" for given in givens) + f" ${left.tex} {relation} {right.tex}$"
        verdict = outcome(markdown)
        seen[verdict["status"]] += 1
        if verdict["status"] == "proved":
            for point in (random_point(rng, ranges, least_n) for _ in range(40)):
                assert o.holds(left, relation, right, point), (markdown, point)
        elif verdict["status"] == "refuted" and "= about" not in verdict["detail"]:
            point = named_point(verdict["detail"], rng, ranges, least_n)
            assert o.holds(left, relation, right, point) is False, (markdown, verdict)
    assert seen["proved"] >= 3 and seen["refuted"] >= 3 and not seen["unreadable"], seen
