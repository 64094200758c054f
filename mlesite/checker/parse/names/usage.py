"""How some formulas use their letters. The rules for names go by this, so a letter means one thing throughout."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import astuple

from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.printed.atoms import DOTS, END, Atom, Row
from mlesite.checker.parse.printed.conditions import is_range
from mlesite.checker.parse.printed.spelling import (
    atoms_in,
    family,
    is_capital,
    label,
    looks_random,
    opens_arguments,
    rows_in,
    spelt,
)
from mlesite.checker.parse.printed.splitting import has_relation, split, split_despite_notes

INDEX_LETTERS = frozenset("ijklmnt")
SEPARATORS = (",", ";", "∣")
MOMENTS = {
    **dict.fromkeys(("E", "𝔼", "𝐄", "𝖤", "𝑬"), "E"),
    **dict.fromkeys(("V", "𝕍", "𝐕", "Var", "var", "𝐕𝐚𝐫"), "Var"),
    **dict.fromkeys(("Cov", "cov", "𝐂𝐨𝐯"), "Cov"),
    **dict.fromkeys(("SD", "sd", "Sd"), "SD"),
    **dict.fromkeys(("Corr", "corr", "Cor"), "Corr"),
}
PROBABILITIES = frozenset({"P", "Pr", "ℙ", "𝐏", "𝖯", "Prob"})
_TRANSPOSES = ("T", "⊤", "𝖳", "⊺")


class Usage(Frozen):
    variables: frozenset[str] = frozenset()  # stand somewhere with no bracket after them
    called: frozenset[str] = frozenset()  # stand before brackets that only a function would have
    single: frozenset[str] = frozenset()  # capitals that stand somewhere with no other beside them
    summed: frozenset[str] = frozenset()
    integrated: frozenset[str] = frozenset()
    varied: frozenset[str] = frozenset()  # by an integral, a derivative, a limit, a maximum or a bar
    limits: frozenset[tuple[str, Row, Row]] = frozenset()  # of an index
    subscripts: frozenset[tuple[str, Row]] = frozenset()  # of a family
    dotted: frozenset[str] = frozenset()  # families that stand beside dots
    matrices: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()  # stand as an operator's whole argument, or before ∼
    distributed: frozenset[str] = frozenset()  # stand before ∼
    steady: frozenset[str] = frozenset()  # limit a sum, or are a distribution's parameters
    law_parameters: frozenset[tuple[str, str]] = frozenset()  # each after the letter whose law it is of
    lone: frozenset[str] = frozenset()  # d, δ or Δ, where no letter follows it and no d is a differential
    operators: frozenset[str] = frozenset()  # E, V or P, where that stands before a bracket
    partials: frozenset[str] = frozenset()  # families of which a member follows ∂
    measures: frozenset[Row] = frozenset()  # the subscripts of operators

    def __or__(self, other: "Usage") -> "Usage":
        return Usage(*map(frozenset.union, astuple(self), astuple(other)))


def usage_of(lines: Iterable[Row]) -> Usage:
    usages = [astuple(_usage(line)) for line in lines]
    return Usage(*(frozenset().union(*column) for column in zip(*usages, strict=True)))


@lru_cache(maxsize=2048)
def _usage(line: Row) -> Usage:
    rows = list(rows_in(line))
    places = list(_places(line))
    letters = [(before, atom, after) for before, atom, after in places if atom.kind == "letter"]
    ranges = [found for row in rows for found in _ranges(row)]
    operators = [(atom, after) for before, atom, after in places if _is_operator(before, atom, after)]
    arguments = [piece for _, bracket in operators for piece in split(bracket.parts[0], ",", "∣")]
    arguments += [_letters_of_event(after) for _, atom, after in places if atom.text in PROBABILITIES and atom.is_name]
    laws = list(_laws(line))
    distributed = [atom for subjects, _ in laws for atom in subjects if atom.kind == "letter"]
    parameters = (atom for _, named in laws for atom in named[-1:])
    return Usage(
        variables=frozenset(family(atom) for _, atom, after in letters if not _opens_a_call(after)),
        called=frozenset(label(atom) for _, atom, after in letters if holds_arguments(after)),
        single=frozenset(
            atom.text for before, atom, after in letters if not (_is_a_capital(before) or _is_a_capital(after))
        ),
        summed=frozenset(_index_below(atom.sub) for atom in atoms_in(line) if atom.text in ("∑", "∏") and atom.sub),
        integrated=frozenset(label(atom) for row in rows for atom in _differentials(row)),
        varied=frozenset(atom.text for row in rows for atom in _varied(row)),
        limits=frozenset(ranges),
        subscripts=frozenset((family(atom), atom.sub) for _, atom, _ in letters if atom.sub),
        dotted=frozenset(family(atom) for row in rows if DOTS in row for atom in atoms_in(row) if atom.sub),
        matrices=frozenset(name for _, atom, _ in places if _is_transposed(atom) for name in _matrices(atom)),
        random=frozenset(map(label, distributed)).union(label(row[0]) for row in arguments if _is_one_letter(row)),
        distributed=frozenset(name for atom in distributed for name in (label(atom), family(atom))),
        steady=frozenset(map(label, atoms_in((*parameters, *(atom for *_, upper in ranges for atom in upper))))),
        law_parameters=frozenset(
            (name, label(parameter))
            for subjects, named in laws
            for name in (*map(label, subjects), *map(family, subjects))
            for parameter in atoms_in(named[-1].parts[0] if named and opens_arguments(named[-1]) else ())
        ),
        lone=frozenset()
        if _has_differentials(line)
        else frozenset(atom.text for _, atom, after in letters if atom.text in "dδΔ" and after.kind in ("sign", "end")),
        operators=frozenset(
            atom.text for _, atom, after in letters if atom.text in ("E", "V", "P") and opens_arguments(after)
        ),
        partials=frozenset(family(atom) for before, atom, _ in letters if before.text == "∂" and atom.sub),
        measures=frozenset(atom.sub for atom, _ in operators if atom.sub),
    )


def _laws(line: Row) -> Iterator[tuple[Row, Row]]:
    """What stands before and after each ∼. A comma after a relation starts another statement."""
    subjects: Row = ()
    for piece in split(line, ","):
        if any(atom.text == "∼" for atom in piece):
            before, after = split_despite_notes(piece, "∼")[:2]
            named = split((*subjects, *before), ";")[0]  # without the parameters, or the x of Y ∣ X = x
            # X − μ ∼ … leaves μ as it was, and ∑ x_i ε_i ∼ … leaves x.
            is_worked_out = any(atom.is_sign("+", "−", "⋅", "/") or atom.text == "∑" for atom in named)
            own = (atom for last, atom in pairwise((END, *named)) if not last.is_sign("="))
            yield tuple(atom for atom in own if not is_worked_out or looks_random(atom.text or " ")), after
        subjects = () if has_relation(piece) else (*subjects, *piece)


def _places(row: Row) -> Iterator[tuple[Atom, Atom, Atom]]:
    """Each atom between its neighbours. A letter's subscript is left out if it may be a mere tag."""
    for before, atom, after in zip((END, *row), row, (*row[1:], END), strict=False):
        yield before, atom, after
        is_tagged = atom.is_name and all(part.is_name for part in atom.sub)
        for inner in (() if is_tagged else atom.sub, atom.sup, *atom.parts, *atom.asides):
            yield from _places(inner)


def _opens_a_call(after: Atom) -> bool:
    return opens_arguments(after) or after.is_sign("′")


def holds_arguments(bracket: Atom) -> bool:
    """Brackets that a product would not need: round one mark, or round a list."""
    if not opens_arguments(bracket):
        return False
    inside = bracket.parts[0]
    if len(inside) == 1 and inside[0].kind in ("letter", "number"):
        is_bare = inside[0].kind == "letter" and len(inside[0].text) == 1 and not inside[0].sub
        return not inside[0].sup and (is_bare or not bracket.sup)  # n(x̄)² needs its brackets
    return any(atom.is_sign(*SEPARATORS) or atom.is_relation for atom in inside)


def _is_a_capital(atom: Atom) -> bool:
    return atom.kind == "letter" and is_capital(atom.text)


def _is_operator(before: Atom, atom: Atom, after: Atom) -> bool:
    return atom.is_name and atom.text in MOMENTS and opens_arguments(after) and not _is_a_capital(before)


def _letters_of_event(bracket: Atom) -> Row:
    """In P(y > 0), nothing but y can be random."""
    event = split(bracket.parts[0], "∣", ";")[0] if opens_arguments(bracket) else ()
    return tuple(atom for atom in event if atom.kind != "number" and not atom.is_relation) if event[1:] else ()


def _is_one_letter(row: Row) -> bool:
    return len(row) == 1 and row[0].kind == "letter" and not row[0].sup


def _index_below(row: Row) -> str:
    """The i of i = 1, and of 1 ≤ i ≤ n."""
    sides = split(row, "≤")
    return (sides[1] if len(sides) == 3 and sides[1] else row)[0].text


def _ranges(row: Row) -> Iterator[tuple[str, Row, Row]]:
    for start, atom in enumerate(row):
        if atom.text in ("∑", "∏") and atom.sup and len(atom.sub) > 2 and atom.sub[1].is_sign("="):
            yield atom.sub[0].text, atom.sub[2:], atom.sup
        elif atom.kind == "letter" and is_range(row[start:]) and not row[-1].is_sign("…"):
            yield atom.text, (row[start + 2],), split(row[start:], ",")[-1]


def _has_differentials(line: Row) -> bool:
    is_a_derivative = (
        all(part and part[0].text in ("d", "δ", "Δ") for part in atom.parts)
        for atom in atoms_in(line)
        if atom.kind == "fraction"
    )
    return any(is_a_derivative) or any(atom.text == "∫" for atom in atoms_in(line)) or "/d" in spelt(line)


def _differentials(row: Row) -> Iterator[Atom]:
    if any(atom.text == "∫" for atom in row):
        yield from (letter for d, letter in pairwise(row) if d == Atom("letter", "d"))


def _varied(row: Row) -> Iterator[Atom]:
    for atom, after in pairwise((*row, END)):
        if atom.text in ("d", "∂") and after.kind == "letter":
            yield after
        elif atom.sub and (atom.kind != "letter"):
            yield from (mark for mark in atoms_in(atom.sub[:1]) if mark.kind == "letter")


def _is_transposed(atom: Atom) -> bool:
    """For certain. A raised T on a small letter may also be a power."""
    if len(atom.sup) != 1 or atom.sup[0].text not in _TRANSPOSES:
        return False
    inside = atom.parts[0] if atom.kind == "bracket" else (atom,)
    return atom.sup[0] != Atom("letter", "T") or any(map(_is_a_capital, inside))


def _matrices(atom: Atom) -> Iterator[str]:
    inside = atoms_in(atom.parts[0]) if atom.kind == "bracket" else (atom,)
    return (family(part) for part in inside if part.kind == "letter")
