"""Notation that books use without defining it: μ_X for a mean, F for a distribution function, and their like."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise, permutations, takewhile
from typing import NamedTuple

from mlesite.audit.equations import Ground, Replacement, with_values
from mlesite.audit.prose import Said
from mlesite.audit.respelling import respelt
from mlesite.audit.rewriting import (
    TIMES,
    Sides,
    bracket,
    everywhere,
    is_a_name,
    joined,
    letters_of,
    likeness,
    terms_of,
    with_letters,
)
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.layout import lines_of
from mlesite.checker.parse.printed.spelling import atoms_in, is_capital, opens_arguments, rows_in, spelt
from mlesite.checker.parse.printed.splitting import split
from mlesite.typeset.convert import typeset

_OF_ANY = (
    r"\mu_X = E[X]",
    r"\sigma_X^2 = \mathrm{Var}(X)",
    r"\sigma_X = \mathrm{SD}(X)",
    r"F_X(t) = P(X \le t)",
    r"p_X(t) = P(X = t)",
    r"P(X \le t) = F_X(t)",
    r"P(X = t) = f_X(t)",
)
_OF_A_SAMPLE = (
    r"E[X_i] = E[X_1]",
    r"E[X_i] = E[X]",
    r"\mathrm{Var}(X_i) = \mathrm{Var}(X_1)",
    r"\mathrm{Var}(X_i) = \mathrm{Var}(X)",
)
_RULES = (
    r"P(a < X \le b) = P(X \le b) - P(X \le a)",
    r"P(a \le X \le b) = P(X \le b) - P(X < a)",
    r"P(a < X < b) = P(X < b) - P(X \le a)",
)
_IF_CONTINUOUS = (r"P(X < t) = P(X \le t)", r"P(X \ge t) = P(X > t)")
_DENSITIES = ("f", "p")
_WHOLE_RANGES = {("", ""), ("−∞", "∞"), ("−∞", "+∞"), ("0", "∞"), ("1", "∞"), ("0", "n")}


def conventions_for(sides: Sides, defined: frozenset[str], said: Said) -> Iterator[Replacement]:
    """With no subscript, μ and F are those of the link's only variable, unless the page has `defined` that."""
    variables = random_variables(sides)
    letters = {it.text for it in variables}
    is_plain = len(letters) == 1 and len(min(letters)) == 1 and not letters & defined
    texts = [*_OF_ANY, *(it.replace("_X", "") for it in _OF_ANY if is_plain), *_IF_CONTINUOUS * said.is_continuous]
    for variable in variables:
        yield from (_equation(text, "convention", X=(variable,)) for text in texts)
        yield from (_equation(text, "rule", X=(variable,)) for text in _RULES)
    if "Z" in letters:
        yield _equation(r"\Phi(t) = P(Z \le t)", "convention")
    for letter in sorted({it.text for it in variables if it.sub and said.is_a_sample}):
        yield from (_equation(text, "convention", letter=letter) for text in _OF_A_SAMPLE)
    for first, second in permutations(variables, 2):
        yield _equation(r"\sigma_{XY} = \mathrm{Cov}(X, Y)", "convention", X=(first,), Y=(second,))


def random_variables(sides: Sides) -> list[Atom]:
    """The capitals inside its means and probabilities, and any letter that is a whole argument of one."""
    pairs = (pair for side in sides for row in rows_in(side) for pair in pairwise(row))
    brackets = [
        after for atom, after in pairs if atom.text in ("E", "Var", "Cov", "SD", "P") and opens_arguments(after)
    ]
    alone = [piece[0] for it in brackets for piece in split(it.parts[0], ",") if len(piece) == 1 and piece[0].is_name]
    capitals = [
        atom for it in brackets for atom in atoms_in(it.parts[0]) if atom.kind == "letter" and is_capital(atom.text)
    ]
    return list(dict.fromkeys(replace(it, sup=()) for it in (*alone, *capitals) if it.text not in "IN" or it in alone))


def _equation(text: str, source: Ground, letter: str = "X", **variables: Row) -> Replacement:
    part, value = _sides_of(text)
    free = letters_of(part) & set("abit")
    part, value = (with_values(with_letters(it, {"X": letter}), variables) for it in (part, value))
    return Replacement(part, value, free, source)


@cache
def _sides_of(text: str) -> list[Row]:
    return [respelt(side) for side in split(lines_of(typeset(text))[0], "=")]


class _Mean(NamedTuple):
    averaged: Row
    variables: frozenset[str]
    density: str


def as_moments(sides: Sides) -> Sides:
    """With E[h(X)] for the sum or the integral of h(x) f(x) over all x.

    The mere definition of a mean is left, and so is a link that gives a variable two densities.
    """
    found: list[_Mean] = []

    def changed(row: Row) -> Row:
        return joined([_as_a_mean(term, found) for term in terms_of(row)]) or row

    left, right = (everywhere(changed, side) for side in sides)
    is_plain = all(is_a_name(it.averaged) and not it.averaged[0].sup for it in found)
    is_ambiguous = len({(it.variables, it.density) for it in found}) > len({it.variables for it in found})
    return sides if is_ambiguous or (is_plain and likeness(left) == likeness(right)) else (left, right)


def _as_a_mean(term: Row, found: list[_Mean]) -> Row:
    """Adds it to those `found`."""
    start = next((place for place, atom in enumerate(term) if atom.text in ("∑", "∫")), len(term))
    operators = tuple(takewhile(lambda it: it.text in ("∑", "∫"), term[start:]))
    body, variables = term[start + len(operators) :], set[str]()
    for operator in operators:
        below = split(operator.sub, "=")
        if operator.text == "∫" and body[-2:-1] == (Atom("letter", "d"),):
            variables, body = variables | {body[-1].text}, body[:-2]
            limits = spelt(below[-1]), spelt(operator.sup)
        else:
            variables |= letters_of(below[0]) if operator.text == "∑" else {""}
            limits = spelt(below[1] if below[1:] else ()), spelt(operator.sup)
        if limits not in _WHOLE_RANGES or any(it.is_sign(*"<≤>≥≠:") for it in operator.sub):
            return term
    capitals = {it: it.upper() for it in variables}
    for place, (name, after) in enumerate(pairwise(body)):
        arguments = (
            {spelt(it) for it in split(after.parts[0], ",")} if opens_arguments(after) and not after.sup else set()
        )
        is_a_density = (
            name.text in _DENSITIES and arguments == variables and letters_of(name.sub) <= {*capitals.values()}
        )
        is_a_mass = name.text == "P" and arguments == {f"{capital}={it}" for it, capital in capitals.items()}
        rest = _without_dots((*body[:place], *body[place + 2 :]))
        is_a_product = not any(it.kind == "sign" and it != TIMES for it in rest) and (END, *body)[place].kind != "word"
        if (
            arguments
            and (is_a_density or is_a_mass)
            and is_a_product
            and not name.sup
            and rest
            and letters_of(rest).isdisjoint("XYZ")
        ):
            found.append(_Mean(rest, frozenset(variables), name.text))
            return *term[:start], Atom("word", "E"), bracket(with_letters(rest, capitals), "[]")
    return term


def _without_dots(row: Row) -> Row:
    """At its ends."""
    return row[row[:1] == (TIMES,) : len(row) - (row[-1:] == (TIMES,))]
