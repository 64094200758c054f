"""Steps in solving an equation whose solutions are known."""

from fractions import Fraction

from mpmath import mp, mpf

from random_claims import oracle as o
from random_claims.claim import RANGES, Claim


def _equation(rng):
    """With all of its real solutions."""
    r, s = (Fraction(rng.randint(-4, 6), rng.choice([1, 1, 2])) for _ in range(2))
    k, (first, second) = rng.randint(2, 7), (f"({o.number(each).tex})" for each in (r, s))
    return rng.choice(
        [
            (rf"{k}x = {k} \cdot {first}", {r}),
            (f"(x - {first})(x - {second}) = 0", {r, s}),
            (f"x^2 = {first}^2", {r, -r}),
            (f"x^3 = {first}^3", {r}),
            (f"|x - {first}| = {k}", {r - k, r + k}),
            (f"e^x = e^{{1 \\cdot {first}}}", {r}),
        ]
    ), (r, s)


def solving(rng):
    (equation, solutions), (r, s) = _equation(rng)
    first, second, k = o.number(r).tex, o.number(s).tex, rng.randint(2, 5)
    step, kept = rng.choice(
        [
            (f"x = {first}", {r}),
            (f"x = {second}", {s}),
            (rf"{k}x - {k} \cdot ({first}) = 0", {r}),
            (f"x^2 = ({first})^2", {r, -r}),
            (rf"x \in \{{{first}, {second}\}}", {r, s}),
            (rf"x = \pm ({first})", {r, -r}),
        ]
    )
    within = rng.choice(["@ > 0", r"@ \ge 0", r"@ \in \mathbb{R}", r"@ \ne 0"])
    solutions, kept = (set(filter(RANGES[within], each)) for each in (solutions, kept))
    is_step = bool(solutions) and solutions == kept
    return Claim(f"${equation}${{.solve for=x}} ${step}$", lambda at: is_step, {"x": within})


def numerical_roots(rng):
    level, places = mpf(rng.randint(11, 90)) / 10, rng.randint(2, 4)
    tex, curve = rng.choice(
        [
            (r"x + \log x", lambda x: x + mp.log(x)),
            ("x e^x", lambda x: x * mp.exp(x)),
            ("x^3 + x", lambda x: x**3 + x),
            ("x + e^x", lambda x: x + mp.exp(x)),
        ]
    )
    root = mp.findroot(lambda x: curve(x) - level, (0.001, 12), solver="illinois", maxsteps=500)
    printed = f"{round(float(root), places) + rng.choice([0, 0, 1, 3]) * 10**-places:.{places}f}"
    rounds = bool(abs(root - mpf(printed)) <= mpf(10) ** -places * 0.5000001)
    return Claim(rf"$x > 0${{.given}} ${tex} = {mp.nstr(level, 3)}${{.solve}} $x \approx {printed}$", lambda at: rounds)
