"""What a link's sums, integrals and means run over, where notes leave it out or the checker cannot read it."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from mlesite.audit.rewriting import (
    EQUALS,
    OPERATORS,
    TIMES,
    Sides,
    bracket,
    everywhere,
    has_a_slope,
    letters_of,
    terms_of,
    with_letters,
)
from mlesite.checker.parse.names.usage import usage_of
from mlesite.checker.parse.printed.atoms import COMMA, END, TILDE, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, looks_random, opens_arguments, rows_in, spelt
from mlesite.checker.parse.printed.splitting import split

_INDEX, _DIFFERENTIAL = Atom("letter", "i"), Atom("letter", "d")
_MEASURES = ("μ", "ν", "P", "Q", "F", "G")
WEIGHT = "ϖ"  # which no formula uses


def with_ranges(sides: Sides) -> Sides:
    """A bare ∑ runs to the count that the link prints, and a distribution that all its means share goes unsaid."""
    both = (*sides[0], *sides[1])
    changes = [_with_whole_summands]
    if count := next((it for it in "nNm" if it in _factors_in(both)), None):
        changes.append(partial(_with_limits, count=Atom("letter", count)))
    if len({atom.sub for atom in atoms_in(both) if _is_a_mean(atom)}) == 1:
        changes.append(_without_measures)
    if all(map(_is_by_a_measure, sides)) and _has_one_measure(both) and not has_a_slope(both):
        changes.append(_with_a_weight)
    left, right = ({atom.sub for atom in atoms_in(side) if _has_a_condition(atom)} for side in sides)
    if left == right and len(left) == 1 and _is_fixed(both):
        changes.append(partial(_with_indicators, indices=usage_of(sides).summed))
    for change in changes:
        sides = everywhere(change, sides[0]), everywhere(change, sides[1])
    return sides


def _with_whole_summands(row: Row) -> Row:
    """A sum runs on over the terms that hold its index, and ∑ over "all x" is ∑_x."""
    row = tuple(replace(it, sub=it.sub[1:]) if _is_over_all(it) else it for it in row)
    terms = terms_of(row)
    for start, term in enumerate(terms):
        places = [place for place, atom in enumerate(term) if atom.text == "∑"]
        if len(places) == 1 and (index := term[places[0]].sub[:1]):
            body, later = places[0] + 1, terms[start + 1 :]
            runs_on = all(index[0].text in letters_of(it) and "∑" not in spelt(it) for it in later[-1:])
            if later and runs_on and not any(it.is_relation or it.is_sign(",", "∑") for it in sum(later, ())):
                return *sum(terms[:start], ()), *term[:body], bracket(sum(later, term[body:]))
    return row


def _is_over_all(atom: Atom) -> bool:
    return atom.text == "∑" and len(atom.sub) > 1 and atom.sub[0].text.strip() == "all"


def _factors_in(row: Row) -> set[str]:
    """Its letters that are in no subscript and have none."""
    inner = (_factors_in(part) for atom in row if atom.text not in "∑∏∫" for part in (atom.sup, *atom.parts))
    return {atom.text for atom in row if not atom.sub}.union(*inner)


def _with_limits(row: Row, count: Atom) -> Row:
    is_the_index = any(_INDEX in atom.sub for atom in atoms_in(row)) and not any(count in it.sub for it in row)
    return tuple(
        replace(atom, sub=(_INDEX, EQUALS, Atom("number", "1")), sup=(count,))
        if atom.text in ("∑", "∏") and atom.sub in ((), (_INDEX,)) and atom.sup in ((), (count,)) and is_the_index
        else atom
        for atom in row
    )


def _is_a_mean(atom: Atom) -> bool:
    return atom.kind == "word" and atom.text in ("E", "Var", "Cov", "P")


def _without_measures(row: Row) -> Row:
    """The x of E_{x ∼ D} or E_{q(x)} gets a tilde, so that it stays random. The θ of E_θ[X] is a parameter."""
    atoms = list(row)
    for place, (atom, after) in enumerate(pairwise(row)):
        if _is_a_mean(atom) and atom.sub:
            printed, drawn = letters_of((after,)), _drawn_in(atom.sub)
            tildes = {it: it + TILDE for it in drawn if not looks_random(it)}
            is_plain = drawn & printed if drawn else len(atom.sub) == 1 and any(map(looks_random, printed))
            if is_plain and printed.isdisjoint(tildes.values()):
                atoms[place : place + 2] = replace(atom, sub=()), *with_letters((after,), tildes)
    return tuple(atoms)


def _drawn_in(measure: Row) -> frozenset[str]:
    variables, *law = split(measure, "∼")
    if not law:
        is_a_density = len(measure) == 2 and opens_arguments(measure[1])
        variables = split(measure[1].parts[0], "∣", ";")[0] if is_a_density else ()
    return letters_of(variables) - set("ijkn")


def _measures_in(row: Row) -> list[Row]:
    """The dμ(x) of each integral."""
    triples = (row[place : place + 3] for place in range(len(row) - 2) if row[place] == _DIFFERENTIAL)
    return [it for it in triples if it[1].text in _MEASURES and opens_arguments(it[2]) and len(it[2].parts[0]) == 1]


def _is_by_a_measure(row: Row) -> bool:
    """It has integrals, and each has its dμ(x)."""
    return 0 < sum(atom.text == "∫" for atom in atoms_in(row)) == sum(len(_measures_in(it)) for it in rows_in(row))


def _has_one_measure(row: Row) -> bool:
    """And one domain."""
    measures = {it for each in rows_in(row) for it in _measures_in(each)}
    return len(measures) == len({atom for atom in atoms_in(row) if atom.text == "∫"}) == 1


def _with_a_weight(row: Row) -> Row:
    """What holds of ∫ … ϖ(x) dx for every ϖ holds of ∫ … dμ(x), over any one domain."""
    atoms: list[Atom] = []
    for atom in row:
        atoms.append(replace(atom, sub=(), sup=()) if atom.text == "∫" else atom)
        if _measures_in(tuple(atoms[-3:])):
            atoms[-3:] = TIMES, Atom("letter", WEIGHT), atom, _DIFFERENTIAL, *atom.parts[0]
    return tuple(atoms)


def _has_a_condition(atom: Atom) -> bool:
    """As ∑_{j ≠ i}, ∑_{x ≥ c} and ∑_{i : y_i = 1} have."""
    index, sign, *_ = (*atom.sub, END, END)
    is_one_index = index == Atom("letter", index.text) and sign.is_sign(*":≠≥>≤<")
    return atom.text == "∑" and is_one_index and not atom.sup and sum(it.is_relation for it in atom.sub) == 1


def _is_fixed(row: Row) -> bool:
    """Nothing moves or averages over what a condition says."""
    movers = {*OPERATORS, "E", "Var", "Cov", "SD"} - {"∑"}
    return not has_a_slope(row) and movers.isdisjoint(atom.text for atom in atoms_in(row))


def _with_indicators(row: Row, indices: frozenset[str]) -> Row:
    """What holds of ∑_j ϖ_j … for every ϖ holds of a sum over some j."""
    atoms: list[Atom] = []
    for atom in row:
        if _has_a_condition(atom):
            others = (Atom("letter", it) for it in sorted(indices & letters_of(atom.sub) - {atom.sub[0].text}))
            weight = Atom("letter", WEIGHT, sub=(atom.sub[0], *(mark for it in others for mark in (COMMA, it))))
            atoms += replace(atom, sub=atom.sub[:1]), weight, TIMES
        else:
            atoms.append(atom)
    return tuple(atoms)
