"""Sums, products, integrals, limits, evaluation brackets and argmax: notation with a variable of its own."""

from itertools import pairwise, takewhile
from typing import cast

from msgspec.structs import replace

from mlesite.checker.parse.names.usage import holds_arguments
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import (
    atoms_in,
    is_a_spread,
    is_bold,
    is_square,
    label,
    opens_arguments,
    rows_in,
    spelt,
)
from mlesite.checker.parse.printed.splitting import relation_places, signs_and_sides, split
from mlesite.checker.parse.syntax.constraints import has_a_constraint, read_constrained
from mlesite.checker.parse.syntax.cursor import Cursor
from mlesite.checker.parse.syntax.densities import read_total
from mlesite.checker.parse.syntax.ranges import read_series
from mlesite.checker.parse.syntax.sets import read_set, whole_sample
from mlesite.checker.parse.syntax.supports import over_a_square
from mlesite.checker.parse.tree import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    REALS,
    TWO,
    ZERO,
    Antiderivative,
    Apply,
    At,
    Bracket,
    Call,
    Div,
    Element,
    Extremum,
    ExtremumKind,
    Integral,
    Interval,
    Limit,
    Mul,
    Node,
    Power,
    Series,
    SeriesKind,
    Tuple,
    Unknown,
    sum_of,
)
from mlesite.checker.parse.unreadable import Unreadable


def read_operator(cursor: Cursor) -> Node | None:
    """The operator that begins here with all that it applies to, if one does."""
    match cursor.peek():
        case Atom("sign", "∑" | "∏"):
            return _series(cursor)
        case Atom("sign", "∫"):
            return _integral(cursor)
        case Atom("word", "lim"):
            return _limit(cursor)
        case Atom("word", "max" | "min", sub=(), sup=()) if opens_arguments(cursor.peek(1)):
            return _of_a_list(cursor)
        case Atom("word", "argmax" | "argmin" | "max" | "min"):
            return _extremum(cursor)
    return None


def _series(cursor: Cursor) -> Node:
    sign, start, row = cursor.take(), cursor.position, cursor.row
    # A second product over the same index can only stand beside the first.
    again = (at for at in range(start + 1, len(row)) if row[at].text == "∏" and row[at].sub[:1] == sign.sub[:1])
    end = next(again, len(row)) if sign.text == "∏" else len(row)
    cursor.row = row[: end - (end < len(row) and row[end - 1].is_sign("⋅"))]
    try:
        body = cursor.signed_term()
    finally:
        cursor.row += row[len(cursor.row) :]
    try:
        series = read_series(cursor, "sum" if sign.text == "∑" else "product", sign, body)
    except Unreadable:
        over, *within = split(sign.sub, "∈")
        total = read_total(cursor, sign, split(over, ","), sum(within, ()), body) if sign.text == "∑" else None
        if total is None:
            raise
        _refuse_the_index_beyond(cursor, sign, over[0].text)
        return total
    if series.variable in body.free:
        _refuse_the_index_beyond(cursor, sign, series.variable)
    if sign.text == "∏" and isinstance(body, Mul | Div):
        is_nested = any(inner.variable == series.variable for inner in body.find(Series))
        last, is_in_brackets = body.parts[-1], cursor.position == start + 1
        # As in ∏ x_i ∏ y_j, and in ∏ f(x_i∣θ) p(θ). The Z(θ) of ∏ h(x_i)/Z(θ) is in each factor.
        may_be_apart = isinstance(last, Series | Unknown) or (isinstance(last, Call) and isinstance(body, Mul))
        is_apart = may_be_apart and series.variable not in cursor.vocabulary.names_of(last)
        # As in ∏ [λ x_i] e^{−λ}.
        first, rest = cursor.row[start], cursor.vocabulary.names_of(*body.parts[1:])
        is_closed = first.text in ("[]", "{}") and not first.sup and series.variable not in rest
        if is_nested or ((is_apart or is_closed) and not is_in_brackets):
            raise Unreadable("it is unclear where this product ends", "Put brackets round it, or round its factors.")
    return series


def _refuse_the_index_beyond(cursor: Cursor, sign: Atom, index: str) -> None:
    """Many write ∑ y_i log p + (1 − y_i) log(1 − p) for the sum of both terms."""
    for term in split(cursor.row[cursor.position :], "+", "−"):
        marks = {atom.text for atom in atoms_in(term)}
        if index in marks and marks.isdisjoint(("∑", "∏", "max", "min", "‖", "∼")):
            hint = f"Put brackets round all that it runs over, or use another letter for the {index} outside."
            raise Unreadable(f"this {sign.text} ends at the next + or −, but {index} stands after that too", hint)


def _integral(cursor: Cursor) -> Node:
    sign = cursor.take()
    body: list[Atom] = []
    inner = 0
    while (atom := cursor.take()).kind != "end":
        inner += atom.text == "∫"
        if atom == Atom("letter", "d") and cursor.peek().kind == "letter":
            if not inner:
                body = body[:-1] if body[1:] and body[-1].is_sign("⋅") else body  # as in p · dp
                integrand = cursor.read(tuple(body) or (Atom("number", "1"),))
                letter = cursor.take()
                _refuse_more_after_the_differential(cursor, letter)
                is_whole = is_square(letter) and (spelt(sign.sub), spelt(sign.sup)) == ("0", "∞")
                bare = replace(sign, sub=(), sup=()) if is_whole else sign
                total = read_total(cursor, bare, [(letter,)], bare.sub, integrand)
                if not total and is_square(letter) and is_a_spread(label(letter)) and sign.sub and sign.sup:
                    return over_a_square(label(letter), integrand, cursor.read(sign.sub), cursor.read(sign.sup))
                return total or _with_limits(cursor, sign, cursor.variable((letter,)), integrand)
            inner -= 1
        body.append(atom)
    raise Unreadable("this integral does not end in a differential", r"Write \int_0^1 f(t)\,dt.")


def _refuse_more_after_the_differential(cursor: Cursor, letter: Atom) -> None:
    """dF(x) is no dF times x, and ∫ dx f(x) is how some books write ∫ f(x) dx."""
    if holds_arguments(cursor.peek()):
        raise Unreadable(f"the checker cannot integrate against {letter.text}(…)", r"Write its density: f(x)\,dx.")
    factors = tuple(takewhile(lambda atom: not atom.is_sign("+", "−", "±", "∓", "⋅"), cursor.row[cursor.position :]))
    has_its_own = any((Atom("letter", "d"), letter) in pairwise(row) for row in rows_in(factors))
    if label(letter) in map(label, atoms_in(factors)) and not has_its_own:
        hint = rf"Put d{letter.text} last, or write \cdot before a factor that stands outside."
        raise Unreadable(f"what follows d{letter.text} may be part of the integral", hint)


def _with_limits(cursor: Cursor, sign: Atom, variable: str, body: Node) -> Node:
    if is_bold(variable):
        hint = "Write one integral for each entry, or a plain letter for a number."
        raise Unreadable(f"the checker integrates over the vector {variable} only for a density", hint)
    if sign.sub and sign.sup:
        named, lower = _assignment(cursor, sign.sub)
        if named in (None, variable):
            return Integral(variable, body, lower, cursor.read(sign.sup))
    elif not sign.sub and not sign.sup:
        return Antiderivative(variable, body)
    elif not sign.sup and isinstance(over := read_set(sign.sub, cursor.read), Interval):
        return Integral(variable, body, over.lower, over.upper)
    raise Unreadable("the checker cannot read the limits of this integral", r"Write \int_0^1 f(t)\,dt.")


def _assignment(cursor: Cursor, row: Row) -> tuple[str | None, Node]:
    """A limit, which may name its variable as x = 0 does."""
    *named, value = split(row, "=")
    if len(named) > 1:
        raise Unreadable("the checker reads one variable and its value here")
    return cursor.variable(named[0]) if named else None, cursor.read(value)


def read_evaluation(cursor: Cursor, body: Node, scripted: Atom) -> Node:
    """F(x) at x = a, or from a to b."""
    variable, lower = _assignment(cursor, scripted.sub)
    if not scripted.sup:
        if variable is None:
            raise Unreadable("the checker needs the variable and its value here", r"Write \left.f(x)\right|_{x=2}.")
        return At(variable, body, lower)
    again, upper = _assignment(cursor, scripted.sup)
    integrated = body.free & cursor.vocabulary.own.integrated
    choices = {letter for letter in (variable, again) if letter} or set(integrated or body.free)
    if len(choices) != 1 or (scripted.text == "()" and not cursor.vocabulary.own.integrated):
        raise Unreadable("it is unclear which letter these limits are for", "Name it in the lower one: _{x=0}^{1}.")
    return Bracket(min(choices), body, lower, upper)


def _limit(cursor: Cursor) -> Node:
    word = cursor.take()
    pieces = split(word.sub, "→", "↓", "↑")
    if len(pieces) != 2 or word.sup or not pieces[1]:
        raise Unreadable("a limit needs its variable and where that goes", r"Write \lim_{x \to 0}.")
    variable, row = cursor.variable(pieces[0]), pieces[1]
    side = {"↓": 1, "↑": -1}.get(word.sub[len(pieces[0])].text, 0)
    if spelt(row[-1].sup) in ("+", "−"):
        side, row = 1 if spelt(row[-1].sup) == "+" else -1, (*row[:-1], replace(row[-1], sup=()))
    target = cursor.read(row)
    if target in INFINITIES:
        side = -INFINITIES[target]  # ∞ can be approached only from below
    return Limit(variable, _reach(cursor, "lim", {variable}), target, side)


def _reach(cursor: Cursor, word: str, variables: set[str]) -> Node:
    """It takes in the terms that hold its variable. A limit may be followed by others, which it would not change."""
    is_added = cursor.peek(-2).kind == "end" or cursor.peek(-2).is_sign("+")  # not so in 2 lim a + b or −lim a + b
    terms = cursor.terms()
    is_another = any(isinstance(node, Limit | Extremum) for term in terms[1:] for node in term.walk())
    has_symbol = any(cursor.vocabulary.defines(name) for term in terms[1:] for name in term.free)
    is_loose = any(variables.isdisjoint(term.free) for term in terms[1:])
    would_change = word != "lim" or not is_added
    if (would_change and is_loose) or (word != "lim" and has_symbol) or (is_another and not is_loose):
        raise Unreadable(f"it is unclear how far {word} reaches", "Add brackets.")
    return sum_of(tuple(terms))


def _of_a_list(cursor: Cursor) -> Node:
    """max(a, b), or max(x_1, …, x_n)."""
    word, bracket = cursor.take(), cursor.take()
    if bracket.sub or bracket.sup:
        raise Unreadable(f"it is unclear how far {word.text} reaches", "Add brackets.")
    kind: SeriesKind = "min" if word.text == "min" else "max"
    if sample := whole_sample(bracket.parts[0]):
        each, first, last = sample
        return Series("i", cursor.read((each,)), cursor.read(first), cursor.read(last), kind)
    best, *others = map(cursor.read, split(bracket.parts[0], ","))
    if not others and best.find(Element):
        return read_series(cursor, kind, word, best)
    if not others:
        raise Unreadable(f"{word.text} needs its variable below it", rf"Write \{word.text}_{{x \in [0,1]}}.")
    for other in others:
        best = Apply(kind, (best, other))
    return best


def _extremum(cursor: Cursor) -> Node:
    word = cursor.take()
    letters = [atom.text for atom in word.sub if atom.kind == "letter"]
    if has_a_constraint(word.sub) and not word.sup and spelt(word.sub[1:2]) != "=":
        return read_constrained(cursor, cast(ExtremumKind, word.text), word.sub, _objective(cursor, word))
    subscripts = {spelt(sub) for _, sub in cursor.vocabulary.own.subscripts}
    if word.text in ("max", "min") and (not word.sub or subscripts.intersection(letters[:1]) & set("ijkt")):
        return read_series(cursor, "min" if word.text == "min" else "max", word, cursor.signed_term())
    if not word.sub and (letter := _only_argument(cursor)):
        word = replace(word, sub=letter)
    if not word.sub or word.sup:
        raise Unreadable(f"{word.text} needs its variable below it", rf"Write \{word.text}_{{x \in [0,1]}}.")
    below = word.sub[0].parts[0] if len(word.sub) == 1 and word.sub[0].text == "()" else word.sub
    pieces = _with_shared_domains(split(below, ","))
    unknowns = [_unknown(cursor, piece) for piece in pieces]
    variables = tuple(variable for variable, _, _ in unknowns)
    if len(set(variables)) < len(variables):
        raise Unreadable(f"{word.text} names a variable twice")
    body = _reach(cursor, word.text, set(variables))
    domains = tuple(domain for _, domain, _ in unknowns)
    alone = tuple(variable for variable, piece in zip(variables, pieces, strict=True) if len(piece) == 1)
    extremum = Extremum(cast(ExtremumKind, word.text), variables, body, domains, without_domain=alone)
    if word.text in ("max", "min"):
        return extremum
    best: list[Node] = []
    for component, (_, _, is_squared) in enumerate(unknowns):
        value = replace(extremum, component=component)
        best.append(Power(value, TWO) if is_squared else value)
    return best[0] if len(best) == 1 else Tuple(tuple(best))


def _only_argument(cursor: Cursor) -> Row:
    """The θ of argmax L(θ), where that is all that follows."""
    match cursor.row[cursor.position :]:
        case (Atom() as name, Atom("bracket", "()", ((Atom("letter", sup=()) as letter,),), sub=(), sup=())):
            return (letter,) if cursor.vocabulary.heads(label(name)) else ()
    return ()


def _objective(cursor: Cursor, word: Atom) -> Node:
    """It takes in the terms that hold a letter of its constraint."""
    letters = {name for atom in atoms_in(word.sub) if atom.kind == "letter" for name in (label(atom), atom.text)}
    terms = cursor.terms()
    if any(letters.isdisjoint(cursor.vocabulary.letters_of(term)) or term.has(Extremum) for term in terms[1:]):
        raise Unreadable(f"it is unclear how far {word.text} reaches", "Add brackets.")
    return sum_of(tuple(terms))


def _with_shared_domains(pieces: list[Row]) -> list[Row]:
    """The bound of a, b > 0 or of θ, φ ∈ [0, 1] is on both. That of μ, σ > 0 is not."""
    found = pieces[-1:]
    for piece in reversed(pieces[:-1]):
        after = found[0]
        if len(piece) == 1 and len(after) > 2 and piece[0].kind == after[0].kind == "letter":
            is_alike = ord(after[0].text[0]) - ord(piece[0].text[0]) in (0, 1) and len(relation_places(after)) == 1
            is_in_a_set = after[1].is_sign("∈") and piece[0].text != "μ" and after[0].text not in "σs"
            piece += after[1:] if is_alike or is_in_a_set else ()
        found.insert(0, piece)
    return found


def _unknown(cursor: Cursor, row: Row) -> tuple[str, Interval, bool]:
    """A variable with its domain, and whether it is printed as a square, which makes it positive."""
    if row and is_square(row[0]) and spelt(row[1:]) in ("", ">0"):
        return cursor.variable((replace(row[0], sup=()),)), Interval(ZERO, INFINITY), True
    bracket = {"<": "()", ">": "()", "≤": "[]", "≥": "[]"}
    domain: Node
    match signs_and_sides(row):
        case [], [variable]:
            domain = REALS
        case ["∈"], [variable, members]:
            domain = read_set(members, cursor.read)
        case [">" | "≥" as sign], [variable, lower]:
            domain = Interval(cursor.read(lower), INFINITY, bracket[sign][0] + ")")
        case ["<" | "≤" as sign], [variable, upper]:
            domain = Interval(MINUS_INFINITY, cursor.read(upper), "(" + bracket[sign][1])
        case ["<" | "≤" as low, "<" | "≤" as high], [lower, variable, upper]:
            domain = Interval(cursor.read(lower), cursor.read(upper), bracket[low][0] + bracket[high][1])
        case _:
            raise Unreadable("the checker cannot read this domain", r"Write x \in [0,1] or x > 0.")
    if not isinstance(domain, Interval):
        raise Unreadable("the checker finds a maximum over an interval only")
    return cursor.variable(variable), domain, False
