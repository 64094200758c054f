"""Integrals, maximisers, series and limits with a parameter.

Each entry gives the notation, its true value (None where it has none), and the textbook's answer, which holds only for
some values of the parameter.
"""

from mpmath import mp, mpf

from random_claims import oracle as o
from random_claims.algebra import ONE, TWO, comparing
from random_claims.claim import RANGES

A = o.letter("a")


def _claim(rng, entries):
    tex, value, answer = rng.choice(entries)
    slips = [o.add(answer, ONE), o.multiply(TWO, answer), o.multiply(A, answer), o.subtract(o.number(0), answer)]
    right = answer if rng.random() < 0.6 else rng.choice(slips)
    return comparing(o.known(tex, value), "=", right, {"a": rng.choice(list(RANGES))})


def _power(base, exponent):
    return o.Term(f"({base.tex})^{{{exponent}}}", lambda at: base.value(at) ** exponent)


def integrals(rng):
    k, c = rng.randint(0, 3), rng.randint(1, 9)
    number, shifted = o.number, o.subtract(A, o.number(c))
    entries = [
        (
            rf"\int_0^\infty t^{k} e^{{-{c}at}}\,dt",
            lambda a: mp.factorial(k) / (c * a) ** (k + 1) if a > 0 else None,
            o.divide(number(int(mp.factorial(k))), _power(o.multiply(number(c), A), k + 1)),
        ),
        (
            rf"\int_0^1 {c}t^{{a - {k}}}\,dt",
            lambda a: c / (a - k + 1) if a - k > -1 else None,
            o.divide(number(c), o.add(A, number(1 - k))),
        ),
        (
            rf"\int_1^\infty {c}t^{{-a - {k}}}\,dt",
            lambda a: c / (a + k - 1) if a + k > 1 else None,
            o.divide(number(c), o.add(A, number(k - 1))),
        ),
        (
            rf"\int_0^\infty \frac{{{c}a}}{{(t + a)^2}}\,dt",
            lambda a: c if a > 0 else 0 if a == 0 else None,
            number(c),
        ),
        (
            rf"\int_0^\infty \frac{{(a - {c})^2}}{{(t + (a - {c})^2)^2}}\,dt",
            lambda a: int(a != c),
            ONE,
        ),
        (
            rf"\int_0^a ({c}t^2 + {k})\,dt",
            lambda a: c * a**3 / 3 + k * a,
            o.add(o.multiply(number(f"{c}/3"), _power(A, 3)), o.multiply(number(k), A)),
        ),
        (rf"\int_{c}^a \frac1t\,dt", lambda a: mp.log(a / c) if a > 0 else None, o.log(o.divide(A, number(c)))),
        (
            rf"\int_{{-\infty}}^\infty e^{{-a \cdot (t - {k})^2/{c}}}\,dt",
            lambda a: mp.sqrt(mp.pi * c / a) if a > 0 else None,
            o.root(o.divide(o.multiply(number(c), o.Term(r"\pi", lambda at: mp.pi)), A)),
        ),
        (
            rf"\int_0^1 t^{{a - 1}} \cdot (1 - t) \cdot {c}\,dt",
            lambda a: c / (a * (a + 1)) if a > 0 else None,
            o.divide(number(c), o.multiply(A, o.add(A, ONE))),
        ),
        (
            rf"\int_0^{c} |t - a|\,dt",
            lambda a: (a * abs(a) + (c - a) * abs(c - a)) / 2,
            o.divide(o.add(o.square(A), o.square(shifted)), TWO),
        ),
    ]
    return _claim(rng, entries)


def maximisers(rng):
    k, c = rng.randint(1, 9), rng.randint(1, 9)
    number = o.number
    entries = [
        (rf"\arg\max_{{t}} (-(t - {c}a)^2 + {k})", lambda a: c * a, o.multiply(number(c), A)),
        (rf"\arg\min_{{t \in [0, {c}]}} {k}(t - a)^2", lambda a: min(max(a, 0), c), A),
        (
            rf"\arg\max_{{t}} ({c}t - a t^2 + {k})",
            lambda a: c / (2 * a) if a > 0 else None,
            o.divide(number(f"{c}/2"), A),
        ),
        (
            rf"\arg\max_{{t > 0}} ({k}\log t - {c}at)",
            lambda a: k / (c * a) if a > 0 else None,
            o.divide(number(f"{k}/{c}"), A),
        ),
        (rf"\arg\max_{{t \in [{-k}, {c}]}} at", lambda a: c if a > 0 else -k if a < 0 else None, number(c)),
        (
            rf"\arg\max_{{t \in (0, 1)}} t^{k} (1 - t)^{{{c}a}}",
            lambda a: k / (k + c * a) if a > 0 else None,
            o.divide(number(k), o.add(number(k), o.multiply(number(c), A))),
        ),
        (
            rf"\arg\max_{{t \in [{-k}, {c}]}} (t - a)^2",
            lambda a: None if 2 * a == c - k else c if 2 * a < c - k else -k,
            number(c),
        ),
    ]
    return _claim(rng, entries)


def series(rng):
    k, c = rng.randint(0, 3), rng.randint(1, 9)
    number, rest = o.number, o.subtract(ONE, A)
    entries = [
        (
            rf"\sum_{{j={k}}}^\infty {c}a^j",
            lambda a: c * a**k / (1 - a) if abs(a) < 1 else None,
            o.divide(o.multiply(number(c), _power(A, k)), rest),
        ),
        (
            rf"\sum_{{j=1}}^\infty (j + {c}) a^{{j - 1}}",
            lambda a: (1 + c * (1 - a)) / (1 - a) ** 2 if abs(a) < 1 else None,
            o.add(o.divide(ONE, o.square(rest)), o.divide(number(c), rest)),
        ),
        (
            rf"\sum_{{j={k}}}^\infty \frac{{({c}a)^j}}{{j!}}",
            lambda a: mp.exp(c * a) - mp.fsum((c * a) ** j / mp.factorial(j) for j in range(k)),
            o.subtract(o.exp(o.multiply(number(c), A)), number(min(k, 1))),
        ),
        (
            rf"\sum_{{j=0}}^\infty (j + {k}) \frac{{{c}a^j}}{{j!}}",
            lambda a: c * (a + k) * mp.exp(a),
            o.multiply(o.multiply(number(c), o.add(A, number(k))), o.exp(A)),
        ),
        (
            rf"\sum_{{j=0}}^\infty \frac{{{c}}}{{(a + {k})^j}}",
            lambda a: c * (a + k) / (a + k - 1) if abs(a + k) > 1 else None,
            o.divide(o.multiply(number(c), o.add(A, number(k))), o.add(A, number(k - 1))),
        ),
    ]
    return _claim(rng, entries)


def limits(rng):
    k, c = rng.randint(1, 4), rng.randint(1, 9)
    number = o.number
    entries = [
        (rf"\lim_{{t \to \infty}} ({c} + t^{k} e^{{-at}})", lambda a: c if a > 0 else None, number(c)),
        (rf"\lim_{{t \to \infty}} {c}e^{{-{k}at}}", lambda a: 0 if a > 0 else c if a == 0 else None, number(0)),
        (
            rf"\lim_{{t \to \infty}} \left(1 + \frac{{a}}{{{c}t}}\right)^{{{k}t}}",
            lambda a: mp.exp(a * k / c),
            o.exp(o.multiply(number(f"{k}/{c}"), A)),
        ),
        (rf"\lim_{{t \to 0}} \frac{{e^{{{k}at}} - 1}}{{{c}t}}", lambda a: a * k / c, o.multiply(number(f"{k}/{c}"), A)),
        (rf"\lim_{{t \to 0^+}} (t^a \log t + {c})", lambda a: c if a > 0 else None, number(c)),
        (rf"\lim_{{t \to 0^+}} \frac{{{c}a}}{{a + t^{k}}}", lambda a: c if a else 0, number(c)),
        (
            rf"\lim_{{t \to \infty}} \frac{{at + {k}}}{{{c}at + 1}}",
            lambda a: mpf(1) / c if a else k,
            number(f"1/{c}"),
        ),
        (rf"\lim_{{t \to 0}} \frac{{{c}a \cdot |t|}}{{t}}", lambda a: None if a else 0, o.multiply(number(c), A)),
    ]
    return _claim(rng, entries)
