"""Claims about matrices, made by nesting rules and their usual slips, with NumPy as the oracle.

A form is LaTeX with holes, and a function of what fills them. The capital holes are square matrices, I and J invertible
ones, and u and v are columns.
"""

# ruff: noqa: E501, E741
import re
from dataclasses import dataclass

import numpy as np
from numpy.linalg import det, inv

from random_claims.claim import Claim

GIVENS = r"""$A, B, P, Q \in \mathbb{R}^{n \times n}, x, y, z_i \in \mathbb{R}^n${.given}
$P \succ 0, Q^\top Q = I, c > 0${.given}"""
tr = np.trace

# For each kind of value: a left side, then right sides. Of those, the first is the rule and the others may be slips.
RULES = {
    "M": [
        [(r"(@M@N)^\top", lambda M, N: (M @ N).T), (r"@N^\top@M^\top", lambda M, N: N.T @ M.T), (r"@M^\top@N^\top", lambda M, N: M.T @ N.T)],
        [("(@M + @N)^2", lambda M, N: (M + N) @ (M + N)), ("@M^2 + @M@N + @N@M + @N^2", lambda M, N: M @ M + M @ N + N @ M + N @ N), ("@M^2 + 2@M@N + @N^2", lambda M, N: M @ M + 2 * M @ N + N @ N)],
        [("@M@I@I^{-1}", lambda M, I: M), ("@M", lambda M, I: M), ("@I@M@I^{-1}", lambda M, I: I @ M @ inv(I))],
        [(r"@u@v^\top@M", lambda M, u, v: np.outer(u, v) @ M), (r"@u(@M^\top@v)^\top", lambda M, u, v: np.outer(u, M.T @ v)), (r"@u(@M@v)^\top", lambda M, u, v: np.outer(u, M @ v))],
        [("@I", lambda I: I), ("@I", lambda I: I), (r"@I^\top", lambda I: I.T)],
    ],
    "I": [
        [("(@I@J)^{-1}", lambda I, J: inv(I @ J)), ("@J^{-1}@I^{-1}", lambda I, J: inv(J) @ inv(I)), ("@I^{-1}@J^{-1}", lambda I, J: inv(I) @ inv(J))],
        [(r"@I^{-\top}", lambda I: inv(I).T), (r"(@I^\top)^{-1}", lambda I: inv(I.T)), ("@I", lambda I: I)],
    ],
    "u": [
        [(r"@u@v^\top@u", lambda u, v: u * (v @ u)), (r"(@u^\top@v)@u", lambda u, v: (u @ v) * u), (r"\|@u\|^2@v", lambda u, v: (u @ u) * v)],
        [("@M(@u - @v)", lambda M, u, v: M @ (u - v)), ("@M@u - @M@v", lambda M, u, v: M @ u - M @ v), ("@M@u - @v", lambda M, u, v: M @ u - v)],
    ],
    "s": [
        [(r"@u^\top@M@v", lambda M, u, v: u @ M @ v), (r"\operatorname{tr}(@M@v@u^\top)", lambda M, u, v: tr(M @ np.outer(v, u))), (r"@v^\top@M@u", lambda M, u, v: v @ M @ u)],
        [(r"\operatorname{tr}(@M@N)", lambda M, N: tr(M @ N)), (r"\operatorname{tr}(@M^\top@N^\top)", lambda M, N: tr(M.T @ N.T)), (r"\operatorname{tr}(@M@N^\top)", lambda M, N: tr(M @ N.T))],
        [(r"\det(c@I)", lambda I, c: det(c * I)), (r"c^n \det(@I)", lambda I, c: c ** len(I) * det(I)), (r"c \det(@I)", lambda I, c: c * det(I))],
        [(r"\|@u - @v\|^2", lambda u, v: (u - v) @ (u - v)), (r"\|@u\|^2 - 2@v^\top@u + \|@v\|^2", lambda u, v: u @ u - 2 * v @ u + v @ v), (r"\|@u\|^2 - \|@v\|^2", lambda u, v: u @ u - v @ v)],
    ],
}  # fmt: skip
LEAVES = {
    "M": [("A", lambda at: at["A"]), ("B", lambda at: at["B"]), ("P", lambda at: at["P"]), ("Q", lambda at: at["Q"])],
    "I": [
        ("P", lambda at: at["P"]),
        ("Q", lambda at: at["Q"]),
        (r"(A^\top A + cI)", lambda at: at["A"].T @ at["A"] + at["c"] * np.eye(len(at["A"]))),
        (r"(P + yy^\top)", lambda at: at["P"] + np.outer(at["y"], at["y"])),
    ],
    "u": [("x", lambda at: at["x"]), ("y", lambda at: at["y"])],
}
KINDS = {"M": "M", "N": "M", "I": "I", "J": "I", "u": "u", "v": "u"}


@dataclass
class MatrixClaim(Claim):
    @property
    def lesson(self):
        return f"{GIVENS} {self.markdown}"

    def point(self, rng):
        draw, n = np.random.default_rng(rng.getrandbits(32)).normal, rng.randint(1, 4)
        root = draw(size=(n, n))
        at = {name: draw(size=(n, n)) for name in "AB"} | {name: draw(size=n) for name in "xy"}
        at |= {"P": root @ root.T + np.eye(n), "Q": np.linalg.qr(draw(size=(n, n)))[0], "c": rng.uniform(0.5, 2)}
        return at | {"z": draw(size=(3, n)) / 2, "t": draw(size=3), "outcomes": draw(size=(5, n))}

    def counterexample(self, detail, rng):
        """A false claim fails at most points. If none of these is one, the refutation counts as false."""
        points = [self.point(rng) for _ in range(12)]
        return next((at for at in points if not self.holds(at)), points[0])


@dataclass
class DataClaim(Claim):
    """It has no letters to choose, so it is true or false as it stands."""

    @property
    def lesson(self):
        return self.markdown


def matrix_claim(left, right):
    def holds(at):
        return bool(np.allclose(left[1](at), right[1](at), rtol=1e-6, atol=1e-6))

    return MatrixClaim(f"${left[0]} = {right[0]}$", holds, {"n": ""})


def _filled(form, holes):
    tex, function = form
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    text = re.sub("@(.)", lambda found: f" {holes[found[1]][0]} ", tex)
    return text.strip(), lambda at: function(*(holes[name][1](at) if name in holes else at[name] for name in names))


def _pair(rng, kind, depth, leaves=LEAVES):
    """Two forms, each as LaTeX and a function of a point. They are equal unless one holds a slip."""
    if not depth:
        return (leaf := rng.choice(leaves[kind])), leaf
    left, rule, *slips = rng.choice(RULES[kind])
    right = rng.choice(slips) if rng.random() < 0.3 else rule
    holes = {}
    for name in sorted(set(re.findall("@(.)", left[0]))):
        inner = rng.randrange(depth)
        pair = _pair(rng, KINDS[name], inner, leaves)
        holes[name] = [(f"({tex})" if inner else tex, value) for tex, value in pair]
    return tuple(
        _filled(form, {name: pair[side] for name, pair in holes.items()}) for side, form in enumerate((left, right))
    )


def identities(rng):
    return matrix_claim(*_pair(rng, rng.choice("MMIuss"), 2))


def gradient_of(function, letter):
    def value(at):
        steps = np.eye(at[letter].size).reshape(-1, *at[letter].shape) * 1e-20j
        return np.reshape([function(at | {letter: at[letter] + step}).imag / 1e-20 for step in steps], at[letter].shape)

    return value


def gradients(rng):
    """By the complex step, which every form here allows."""
    constants = LEAVES | {"u": LEAVES["u"][1:], "M": LEAVES["M"][1:], "I": LEAVES["I"][:2]}
    (m, M), (k, K) = (
        (f"({tex})" if tex[1:] else tex, value)
        for tex, value in (_pair(rng, "M", rng.randint(0, 1), constants)[0] for _ in "mk")
    )
    sign, s = rng.choice([("+", 1), ("+", 1), ("-", -1)])
    scores = lambda at: at["z"] @ at["x"]  # noqa: E731
    letter, left, right = rng.choice([
        ("x", (rf"x^\top {m} x", lambda at: at["x"] @ M(at) @ at["x"]), (rf"({m} {sign} {m}^\top) x", lambda at: (M(at) + s * M(at).T) @ at["x"])),
        ("x", (rf"\|y + {m} x\|^2", lambda at: np.sum((at["y"] + M(at) @ at["x"]) ** 2)), (rf"2 {m}^\top (y {sign} {m} x)", lambda at: 2 * M(at).T @ (at["y"] + s * M(at) @ at["x"]))),
        ("A", (rf"\operatorname{{tr}}({m} A {k} A^\top)", lambda at: tr(M(at) @ at["A"] @ K(at) @ at["A"].T)), (rf"{m} A {k} {sign} {m}^\top A {k}^\top", lambda at: M(at) @ at["A"] @ K(at) + s * M(at).T @ at["A"] @ K(at).T)),
        ("x", (r"\sum_{i=1}^m (t_i x^\top z_i - \log(1 + e^{x^\top z_i}))", lambda at: np.sum(at["t"] * scores(at) - np.log(1 + np.exp(scores(at))))), (rf"\sum_{{i=1}}^m \left(t_i - 1 {sign} \frac{{1}}{{1 + e^{{z_i^\top x}}}}\right) z_i", lambda at: (at["t"] - 1 + s / (1 + np.exp(scores(at)))) @ at["z"])),
    ])  # fmt: skip
    return matrix_claim((rf"\nabla_{letter} \left({left[0]}\right)", gradient_of(left[1], letter)), right)


def random_vectors(rng):
    """x takes five values, each as likely as the others."""
    constants = LEAVES | {"u": LEAVES["u"][1:]}
    (m, M), (k, K) = (
        (f"({tex})" if tex[1:] else tex, value) for tex, value in _pair(rng, "M", rng.randint(0, 1), constants)
    )
    turn, T = rng.choice([(r"^\top", np.transpose), (r"^\top", np.transpose), ("", lambda value: value)])

    def mean(values):
        return values.mean(axis=0)

    def covariance(values):
        return (values - mean(values)).T @ (values - mean(values)) / len(values)

    def forms(at):
        return np.einsum("ki,ij,kj->k", at["outcomes"], M(at), at["outcomes"])

    left, right = rng.choice([
        ((rf"\operatorname{{Cov}}({m} x + y)", lambda at: covariance(at["outcomes"] @ M(at).T + at["y"])), (rf"{k} \operatorname{{Cov}}(x) {k}{turn}", lambda at: K(at) @ covariance(at["outcomes"]) @ T(K(at)))),
        ((rf"E[x^\top {m} x]", lambda at: mean(forms(at))), (rf"\operatorname{{tr}}({k} \operatorname{{Cov}}(x)) + E[x]^\top {k}{turn} E[x]", lambda at: tr(K(at) @ covariance(at["outcomes"])) + mean(at["outcomes"]) @ T(K(at)) @ mean(at["outcomes"]))),
    ])  # fmt: skip
    return matrix_claim(left, right)


def regressions(rng):
    """A fit to the columns of a page's data, stated to two places."""
    n = rng.randint(4, 7)
    x, z, y = (np.array(rng.sample(range(-4, 12), n)) for _ in "xzy")
    columns, design = rng.choice([(r"\mathbf{1} & x", [x**0, x]), ("x & z", [x, z]), (r"\mathbf{1} & x & z", [x**0, x, z])])  # fmt: skip
    X = np.transpose(design)
    fit = np.linalg.lstsq(X, y, rcond=None)[0]
    tex, exact, slip = rng.choice([
        (r"\hat\beta", fit, fit[::-1]),
        (r"X^\top y", X.T @ y, X.T @ x),
        (r"\|y - X\hat\beta\|^2", np.sum((y - X @ fit) ** 2), np.sum((X @ fit) ** 2)),
        (r"\frac1n z^\top (y - X\hat\beta)", z @ (y - X @ fit) / n, z @ y / n),
    ])  # fmt: skip
    stated = np.round(np.atleast_1d(rng.choice([exact, exact, slip, exact + 0.01])), 2) + 0.0
    entries = r" \\ ".join(f"{each:.2f}" for each in stated)
    data = ", ".join(f"{name}: {' '.join(map(str, each))}" for name, each in zip("xzy", (x, z, y), strict=True))
    lesson = rf"""---
data: {{{data}}}
---
$x, z, y \in \mathbb{{R}}^n${{.given}} $X = \begin{{pmatrix}} {columns} \end{{pmatrix}}${{.define}}
$\hat\beta = (X^\top X)^{{-1}}X^\top y${{.define}} ${tex} \approx """
    lesson += rf"\begin{{pmatrix}} {entries} \end{{pmatrix}}$" if stated[1:].size else f"{entries}$"
    return DataClaim(lesson, lambda _: bool(np.max(np.abs(exact - stated)) <= 0.005 + 1e-9))
