"""Whatever the checker prints reads back to the same value."""

import ast
import random
import re
from pathlib import Path

import pytest
from judging import last_obligation, outcome
from random_claims import chance, inference, matrices, models
from random_claims.kinds import SHARES

from mlesite.checker.bind.lower.givens import prepared
from mlesite.checker.evaluate.opinion import opinion_on
from mlesite.checker.numbers import outcomes_of
from mlesite.checker.parse.tree import Link
from mlesite.checker.parse.writing import latex, plain
from mlesite.checker.prove import outcomes as o
from mlesite.typeset.convert import typeset

COMPARISONS = 12
NOT_IN_NUMBERS = (chance.events, chance.densities)  # the evaluator has no value for P(A) or p(x)
OTHER_READERS = (matrices.__name__, inference.__name__, models.__name__)
OF_NUMBERS = [kind for kind in SHARES if kind not in NOT_IN_NUMBERS and kind.__module__ not in OTHER_READERS]
PACKAGE = Path(__file__).parents[2] / "mlesite"


def last_outcome(markdown):
    return outcomes_of(last_obligation(markdown))[0][-1]


def printed_by(found):
    """The trees that a verdict shows, which are the claim's own sides and what the checker has worked out."""
    if isinstance(found, o.Solved):
        return [found.solution.node] if found.solution else []
    if not isinstance(found, o.Proved | o.Step | o.Refuted):
        return []
    derived = []
    if isinstance(found, o.Refuted):
        derived += [value.node for value in (*found.sides, *(value for _, value in found.witness.values))]
        derived += [found.correction.value] if found.correction else []
    return [*(found.question.link.parts if found.question.link.sign == "=" else ()), *derived]


@pytest.mark.parametrize("kind", OF_NUMBERS, ids=lambda kind: kind.__name__)
def test_printed_formulas_read_back(kind):
    rng = random.Random(f"read back {kind.__name__}")
    compared = 0
    for lesson in (kind(rng).lesson for _ in range(30) if compared < COMPARISONS):
        for node in printed_by(last_outcome(lesson)):
            for text in (plain(node), latex(node)):
                again, premises = read_back(lesson, text)
                if again != node:
                    opinion = opinion_on(Link(again, "=", node), premises.bearing_on(again, node))
                    assert opinion.objection is None or not has_a_value(node, premises), (lesson, text)
                compared += 1
    assert compared >= COMPARISONS


@pytest.mark.parametrize("kind", NOT_IN_NUMBERS, ids=lambda kind: kind.__name__)
def test_a_printed_link_about_chance_gets_the_same_verdict(kind):
    rng = random.Random(f"read back {kind.__name__}")
    judged = [(lesson, last_outcome(lesson)) for lesson in (kind(rng).lesson for _ in range(15))]
    decided = [(lesson, found) for lesson, found in judged if isinstance(found, o.Proved | o.Refuted)]
    assert len(decided) >= 5
    for lesson, found in decided:
        givens = lesson[: lesson.rindex("$", 0, -1)]
        assert type(last_outcome(f"{givens}${latex(found.question.link)}$")) is type(found), lesson


def has_a_value(node, premises):
    return opinion_on(Link(node, "=", node), premises.bearing_on(node)).objection is None


def read_back(lesson, text):
    obligation = last_obligation(f"{lesson} ${text} = 0$")
    [assertion] = obligation.parts
    node = assertion.statement.links[0].left
    return node, prepared(obligation.bindings[-1].premises, node)


def test_the_square_of_a_sum_keeps_its_brackets():
    lesson = r"""$n \in \mathbb{N}, n \ge 1, \sigma > 0${.given} $\bar x = \frac1n \sum_{i=1}^n x_i${.define}
        $S = \sum_{i=1}^n (x_i - \bar x)^2${.define} $S > 0${.given} $-n/\sigma + S/\sigma^3 = 0${.solve for=\sigma}"""
    assert outcome(lesson)["detail"] == r"it has a solution: σ = \sqrt{S/n}"


@pytest.mark.parametrize(
    "lesson",
    [
        r"$k/\theta = k/\theta$",
        r"$\log(1 - p) = \log(1 - p)$",
        r"$\sqrt{b^2 - 4ac} = \sqrt{b^2 - 4ac}$",
        r"$\sum_{i=1}^n 1 = n$",
        r"$\Gamma(a + 1) = \Gamma(a + 1)$",
        r"$n \in \mathbb{N}${.given} $\frac{1}{\sum_{i=1}^n x_i} = \frac{1}{\sum_{i=1}^n x_i}$",
    ],
)
def test_the_given_that_a_hint_offers_mends_the_claim(lesson):
    [given] = re.findall(r"\$[^$]+\$\{\.given\}", outcome(lesson)["hint"])
    assert outcome(f"{given} {lesson}")["status"] == "proved"


@pytest.mark.parametrize(
    "lesson",
    [
        r"$\theta > 0${.given} $\frac{d}{d\theta} (k \log\theta - n\theta) = \frac{k}{\theta} + n$",
        r"$\lambda > 0${.given} $\int_0^\infty x \lambda e^{-\lambda x}\,dx = \lambda$",
        r"$X \sim \mathrm{Bin}(n, p)${.given} $E[X^2] = np$",
        r"$n \in \mathbb{N}${.given} $\frac{d}{d\mu} \sum_{i=1}^n (x_i - \mu)^2 = n\mu$",
    ],
)
def test_the_formula_that_a_hint_offers_is_proved(lesson):
    [right] = re.findall(r" is \$([^$]+)\$", outcome(lesson)["hint"])
    assert outcome(f"{lesson.rpartition(' = ')[0]} = {right}$")["status"] == "proved"


def test_every_command_that_a_message_names_can_be_typeset():
    sources = (PACKAGE / "checker").rglob("*.py")
    messages = [text for path in sources for text in sentences_in(path)]
    commands = {command for text in messages for command in re.findall(r"\\[a-zA-Z]{2,}", text)}
    assert len(commands) > 15
    for command in commands - {r"\begin", r"\end", r"\left", r"\right"}:
        assert typeset(command + "{1}{2}")


def sentences_in(path):
    constants = (node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant))
    return [text for text in constants if isinstance(text, str) and re.search(r"[a-z]{2} [a-z\\]", text)]
