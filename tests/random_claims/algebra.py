"""Identities and inequalities: plain, with sums over data, and through definitions."""

from random_claims import oracle as o
from random_claims.claim import RANGES, Claim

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


def _ranges(rng, *names):
    return {name: rng.choice(list(RANGES)) for name in names}


def comparing(left, relation, right, ranges, before="", least_n=0):
    def holds(at):
        return o.holds(left, relation, right, at)

    return Claim(f"{before} ${left.tex} {relation} {right.tex}$", holds, ranges, least_n)


def plain(rng):
    left, right = rng.choice(LAWS)(*(random_term(rng, ["a", "p"], 1) for _ in range(2)))
    return comparing(left, rng.choice(RELATIONS), right, _ranges(rng, "a", "p"))


def sums(rng):
    left, right = rng.choice(SUM_LAWS)(*(random_term(rng, ["x_i", "x_i", "a"], 1) for _ in range(2)))
    return comparing(left, rng.choice(RELATIONS), right, _ranges(rng, "a", "p", "x_i"), least_n=rng.randint(0, 1))


def definitions(rng):
    """A call, a slope at a point or a defined symbol, against its body written out, rightly or not."""
    body = rng.choice([o.multiply, o.add, o.divide])(random_term(rng, ["u", "a"], 1), o.letter("u"))
    argument, other = (random_term(rng, ["a", "p"], rng.randint(0, 1)) for _ in range(2))

    def at(value):
        tex = body.tex.replace("u", f"({value.tex})")
        return o.Term(tex, lambda point: body.value(point | {"u": value.value(point)}))

    definition = f"$f(u) = {body.tex}${{.define}}"
    kind = rng.choice(["call", "call", "symbol", "slope"])
    if kind == "symbol":
        definition, left = f"$w = {at(argument).tex}${{.define}}", o.Term("w", at(argument).value)
    elif kind == "slope":
        left = o.Term("f'(p)", o.slope(at(P)).value)
        return comparing(left, "=", o.slope(at(rng.choice([P, P, o.add(P, ONE)]))), _ranges(rng, "a", "p"), definition)
    else:
        left = o.Term(f"f({argument.tex})", at(argument).value)
    right = at(rng.choice([argument, argument, other]))
    return comparing(left, rng.choice(RELATIONS), right, _ranges(rng, "a", "p"), definition)
