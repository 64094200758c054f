"""The evaluator in numbers agrees with true claims in every notation, and vetoes false ones."""

import pytest
from judging import last_obligation, outcome

from mlesite.checker.bind.lower import events
from mlesite.checker.bind.lower.obligation import tasks_of
from mlesite.checker.evaluate.opinion import opinion_on
from mlesite.checker.parse.chance_tree import Intersection, Union
from mlesite.checker.parse.functions import FUNCTIONS
from mlesite.checker.prove import deciding
from mlesite.checker.prove.outcomes import Method
from mlesite.checker.prove.translate.functions import MEANINGS

N = r"$n \in \mathbb{N}, n \ge 1${.given}"
# A lesson that stops short of its last side, then a true and a false ending.
CLAIMS = [
    (r"$\frac{d}{dx} x^3 =", "3x^2", "3x"),
    (r"$g(x) = x e^x${.define} $g''(0) =", "2", "1"),
    (r"$c = x^2${.define} $m = a^2${.define} $\frac{d}{dx} (m c) =", "2 a^2 x", "0"),  # c moves with x, and m does not
    (r"$\frac{1}{3} + 3^{-1} =", r"\frac{2}{3}", r"\frac{2}{3} + 10^{-30}"),  # whole numbers divide exactly
    (r"$\frac{d}{dx} (x f(x)) =", "f(x) + x f'(x)", "x f'(x)"),
    (r"$a > 0${.given} $\int_0^\infty e^{-ax}\,dx =", "1/a", "a"),
    (r"$g(t) = t^2 / \int_0^1 u^2\,du${.define} $\int_0^1 t\,g(t)\,dt =", "3/4", "2/3"),  # one integral in another
    (r"$\int_0^1 10^{-400} x\,dx =", "10^{-400}/2", "10^{-400}"),  # Python's floats would make both sides 0
    (r"$10^{-400} \int_0^1 10^{400} x\,dx =", "1/2", "1"),  # or overflow
    (r"$\int 2x\,dx =", "x^2 + C", "2x^2 + C"),
    (r"$\left[x^2\right]_{x=1}^{b} =", "b^2 - 1", "b^2"),
    (r"$\lim_{n \to \infty} (1 + a/n)^n =", "e^a", "1"),
    (r"$0 < q < 1/2${.given} $\sum_{k=0}^\infty q^k =", r"\frac{1}{1-q}", r"\frac{q}{1-q}"),
    (N + r" $\sum_{i=1}^n (x_i + 1) =", r"n + \sum_{i=1}^n x_i", r"1 + \sum_{i=1}^n x_i"),
    (N + r" $\prod_{i=1}^n 2 =", "2^n", "2n"),
    (N + r" $\min_{1 \le i \le n} x_i \le", "x_1", "x_1 - 1"),
    (r"$\arg\max_x (ax - x^2) =", "a/2", "a"),
    (r"$\arg\max_x e^{-(x - 3)^2} =", "3", "2"),  # Python's floats make most of it 0
    (r"$\arg\max_x (e^{-x^2} + 2e^{-(x - 340)^2}) >", "339", "341"),  # and the higher peak lies where they do
    (r"$\arg\min_x |x - 1/3| =", "1/3", "0.334"),  # no parabola fits a corner
    (r"$\arg\min_{x, y} ((x - a)^2 + (y - 2)^2) =", "(a, 2)", "(2, a)"),
    (r"$\operatorname{Var}(aX + 1) =", r"a^2 \operatorname{Var}(X)", r"a \operatorname{Var}(X)"),
    (r"$E[X(Y + 1)] =", "E[XY] + E[X]", "E[X] E[Y] + E[X]"),
    (r"$X \sim \mathrm{Poisson}(\lambda)${.given} $E[X^2] =", r"\lambda^2 + \lambda", r"\lambda^2"),
    (r"$X \sim \mathrm{Exp}(2)${.given} $\Pr(X > 1) =", "e^{-2}", "e^{-1/2}"),
    (r"$\mathcal{N}(0; 0, 4) =", r"1/\sqrt{8\pi}", r"1/\sqrt{32\pi}"),
    (r"$\begin{cases} x & x > 0 \\ -x & \text{otherwise} \end{cases} =", "|x|", "x"),
    (r"$\theta > 0${.given} $3\theta^2 \propto", r"\theta^2", r"\theta"),
    (r"$\Phi(1.96) \approx", "0.975", "0.95"),
    (r"$0 \le p \le 1${.given} $p (1 - p) \ge", "0", "0.0001"),  # false only at the edges
    (r"$x \ne 3${.given} $\frac{x - 3}{x - 3} =", "1", r"\frac{x - 1}{x - 1}"),  # and only at a zero
]


def opinion(lesson):
    obligation = last_obligation(lesson)
    [question] = list(tasks_of(obligation, obligation.bindings[-1].premises))[-1].links
    return opinion_on(question.comparison.holds, question.premises)


@pytest.mark.parametrize(("start", "true", "false"), CLAIMS)
def test_it_tells_true_from_false(start, true, false):
    agreed = opinion(f"{start} {true}$")
    assert agreed.agreements > 0 and agreed.objection is None
    assert opinion(f"{start} {false}$").objection is not None


@pytest.mark.parametrize("mark", ["", "{.partly}"])
def test_a_prover_that_proves_anything_is_vetoed(monkeypatch, mark):
    monkeypatch.setattr(deciding, "prove", lambda *_: (Method.ALGEBRA,))
    verdict = outcome(f"$(a + b)^2 = a^2 + b^2${mark}")
    assert (verdict["status"], verdict["fault"]) == ("undecided", "own")
    assert "a second check in numbers" in verdict["detail"]


def test_the_prover_and_the_evaluator_know_the_same_functions():
    assert FUNCTIONS.keys() == MEANINGS.keys()


@pytest.mark.parametrize(
    "lesson",
    [
        r"$P(A \cup B) = P(A \cap B)$",
        r"$A \cup B = A \cap B$",
        r"$P(A) = 0.3, P(B \mid A) = 0.5${.given} $P(A \cup B) = 0.15$",
        r"$A \perp B${.given} $P(A) = p, 0 < p < 1${.given} $P(A \cup B) = p \cdot P(B)$",
        r"$A \cap B = \emptyset${.given} $P(A \cup B) \le 0$",
    ],
)
def test_a_lowering_that_takes_a_union_for_an_intersection_is_vetoed(monkeypatch, lesson):
    happens = events._happens

    def broken(event, cell):
        return happens(Intersection(event.events) if isinstance(event, Union) and event.events else event, cell)

    monkeypatch.setattr(events, "_happens", broken)
    assert "a second check in numbers" in outcome(lesson)["detail"]
