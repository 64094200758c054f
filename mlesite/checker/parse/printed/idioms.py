"""Everyday ways of writing that have only one reading, respelt as the notation that the parser knows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from mlesite.checker.parse.distributions import is_distribution
from mlesite.checker.parse.names.usage import INDEX_LETTERS, MOMENTS, PROBABILITIES
from mlesite.checker.parse.printed.atoms import COMMA, DOTS, END, Atom, Row
from mlesite.checker.parse.printed.conditions import words
from mlesite.checker.parse.printed.spelling import GREEK_PARAMETERS, atoms_in, label, rows_in, spelt
from mlesite.checker.parse.printed.splitting import (
    first_side,
    has_relation,
    relation_places,
    signs_and_sides,
    split,
    trimmed,
)

_BOUNDS = {"sup": "max", "inf": "min", "argsup": "argmax", "arginf": "argmin"}  # equal wherever a max is proved
_ALSO_FUNCTIONS = ("B", "U", "Γ", "Exp")
INDICATORS = ("𝟙", "𝟏", "𝕀", "I")


def respelt(lines: tuple[Row, ...]) -> tuple[Row, ...]:
    """The lines of one formula: x_{k′} gets an index of its own, and 1{x > 0} becomes 𝟙{x > 0}."""
    sums = (atom.sub for line in lines for atom in atoms_in(line) if atom.text in ("∑", "∏") and atom.sub)
    primed = frozenset(below[0].text for below in sums if _primes_of(below, 0))

    def change(row: Row) -> Row:
        return _with_plain_marks(_with_primed_indices(row, primed) if primed else row)

    lines = tuple(_everywhere(change, line) for line in lines)
    for idiom in (
        _without_its_label,
        _without_its_aim,
        _as_a_limit,
        _with_arrows_that_imply,
        _with_its_bar,
        _with_open_products_hedged,
        _with_the_point_of_a_density,
        _with_logs_of_joints,
        _with_logs_of_kernels,
        _with_whole_summands,
    ):
        lines = tuple(map(idiom, lines))
    return lines


def without_a_log(left: Row, right: Row) -> tuple[Row, Row]:
    """The sides of a definition. To define log L(θ) as a formula is to define L(θ) as its exponential."""
    is_negated = bool(left) and left[0].is_sign("−")
    match left[is_negated:]:
        case Atom("word", "log" | "ln", sub=(), sup=()), *rest:
            call = unbraced(tuple(rest))
        case _:
            return left, right
    if len(call) != 2 or call[0].kind != "letter" or call[1].text != "()":
        return left, right
    exponent = (left[0], Atom("bracket", "()", (right,))) if is_negated else right
    return call, (Atom("word", "exp"), Atom("bracket", "()", (exponent,)))


def with_samples_as_words(arguments: Row) -> Row:
    """In L(w; y_1, …, y_n) and L(w; {y_i}_{i=1}^n), the sample is one argument."""
    atoms = [Atom("word", f"{spelt((it,))},") if it.text == "{}" and it.sub else it for it in arguments]
    while at := next((at for at in range(2, len(atoms) - 2) if atoms[at - 1 : at + 2] == [COMMA, DOTS, COMMA]), 0):
        start, last = at - 2, atoms[at + 2]
        while start > 1 and atoms[start - 1] == COMMA and atoms[start - 2].text == last.text:
            start -= 2
        if not last.is_name or atoms[start].text != last.text:
            break
        atoms[start : at + 3] = [Atom("word", spelt((atoms[start], COMMA, DOTS, COMMA, last)))]
    return tuple(atoms)


def density_at(point: Row, law: Row) -> Row:
    """Beta(θ; a, b) for θ and Beta(a, b). It is empty unless that is all of `law`."""
    match law:
        case Atom(sub=(), sup=()) as name, Atom("bracket", "()" | "[]", (inside,), sub=(), sup=()) as bracket:
            is_a_law = is_distribution(name.text) and name.text not in _ALSO_FUNCTIONS
            is_its_own = label(point[0]) in map(label, atoms_in(inside))
            if is_a_law and not is_its_own and not split(inside, ";", "∣")[1:] and len(split(inside, ",")) < 3:
                return name, replace(bracket, parts=((*point, Atom("sign", ";"), *inside),))
    return ()


def _with_the_point_of_a_density(line: Row) -> Row:
    """In p(θ ∣ y) = … = Beta(a, b), the name of a law stands for its density at θ."""
    signs, sides = signs_and_sides(line)
    match sides[0]:
        case Atom("letter", "p" | "P" | "f" | "π" | "q", sup=()), Atom("bracket", "()", (inside,), sub=(), sup=()):
            point = split(inside, ";", "∣")[0]
        case _:
            return line
    if len(point) != 1 or not point[0].is_name or not set(signs) <= {"=", "∝", "∼"} or len(sides) != len(signs) + 1:
        return line
    if line[0].text == "f" and "∼" in signs and point[0].text not in GREEK_PARAMETERS:  # f(x) may be random
        return line
    atoms = sides[0]
    for place, side in zip(relation_places(line), sides[1:], strict=True):
        sign, density = line[place], density_at(point, side)
        atoms += (replace(sign, text="=") if density and sign.text == "∼" else sign, *(density or side))
    return atoms


def _with_arrows_that_imply(line: Row) -> Row:
    """After "… = 0" nothing is left to converge, so the arrows mean ⟹. But x = 0 may be the first of some values."""
    steps = split(line, "→")
    if not all(map(has_relation, steps)) or not any(step[3:] and spelt(step[-2:]) == "=0" for step in steps[:-1]):
        return line
    return tuple(replace(atom, text="⟹") if atom.is_sign("→") else atom for atom in line)


def _with_its_bar(line: Row) -> Row:
    """A lone | before a ∼ is the bar of a condition."""
    signs, (left, *_) = signs_and_sides(line)
    bars = [place for place, atom in enumerate(left) if atom.is_sign("|")]
    if "∼" not in signs[:2] or len(bars) != 1:
        return line
    return *line[: bars[0]], replace(line[bars[0]], text="∣"), *line[bars[0] + 1 :]


def _with_open_products_hedged(line: Row) -> Row:
    """In ∏ a_i · b, the b is read as in each factor. It may be meant once, so the line is not called false."""
    for row in rows_in(line):
        for at, sign in ((at, atom) for at, atom in enumerate(row) if atom.text == "∏" and atom.sub):
            term = split(first_side(row[at:]) or row[at:], "+", "−")[0]
            if (factors := split(term, "⋅"))[1:] and not _stands_free(sign.sub[0].text, factors[-1]):
                return tuple(replace(atom, hedged=True) if atom.is_relation else atom for atom in line)
    return line


def _with_logs_of_joints(line: Row) -> Row:
    """log p(x ∣ y) p(y) is the log of both, unless anything suggests that p(y) is a weight."""
    indices = [atom.sub[:1] for atom in atoms_in(line) if atom.text in ("∑", "∫")]
    is_weighted = any(it.text == "()" and after.text in ("log", "ln") for it, after in pairwise(line))
    if is_weighted or any(atom.text in ("∂", "∇", "d") for atom in atoms_in(line)):
        return line
    called = (atom.parts[0] for atom in atoms_in(line) if atom.text == "()")
    if not all(spelt(it) in ("i", "n") for it in indices) or any(it[0] in row for row in called for it in indices):
        return line

    def change(row: Row) -> Row:
        for at in (place + 1 for place, atom in enumerate(row) if atom.text in ("log", "ln")):
            end = at
            while (
                row[end + 1 :]
                and row[end].text in ("p", "P")
                and row[end + 1] == Atom("bracket", "()", row[end + 1].parts)
            ):
                end += 2
            is_all = row[end:] == () or row[end].is_relation or row[end].is_sign("+", "−", ",", ".")
            if end - at > 2 and is_all and any(atom.is_sign("∣") for atom in atoms_in(row[at:end])):
                return *row[:at], Atom("bracket", "()", (row[at:end],)), *change(row[end:])
        return row

    return _everywhere(change, line)


def _with_logs_of_kernels(line: Row) -> Row:
    """Nobody reads log (1/2b) exp(−|x|/b), with its fraction bare, as a multiple of the exponential."""

    def change(row: Row) -> Row:
        for at in (place + 1 for place, atom in enumerate(row) if atom.text in ("log", "ln")):
            match row[at : at + 3]:
                case Atom("fraction"), Atom("word", "exp"), Atom("bracket"):
                    end = at + 3
                case Atom("fraction"), Atom("letter", "e", sup=(_, *_)), *_:
                    end = at + 2
                case _:
                    continue
            if not row[end:] or row[end].is_relation or row[end].is_sign("+", "−", ",", "."):
                return *row[:at], Atom("bracket", "()", (row[at:end],)), *change(row[end:])
        return row

    return _everywhere(change, line)


def _with_whole_summands(line: Row) -> Row:
    """∑_i a_i + b_i can only be the sum of both terms, if it ends its side and i stands nowhere else."""
    for index in sorted(INDEX_LETTERS & {atom.sub[0].text for atom in atoms_in(line) if atom.text == "∑" and atom.sub}):
        wider = _everywhere(partial(_summing_to_the_end, index=index), line)
        line = line if _stands_free(index, wider) else wider
    return line


def _summing_to_the_end(row: Row, index: str) -> Row:
    atoms: Row = ()
    for start, end in pairwise((0, *relation_places(row), len(row))):
        side = row[start:end]
        at = next((place + 1 for place, atom in enumerate(side) if _runs_over(index, atom)), len(side))
        if _is_one_summand(side[at:], index):
            side = (*side[:at], Atom("bracket", "()", (side[at:],)))
        atoms += side
    return atoms


def _is_one_summand(row: Row, index: str) -> bool:
    """Not if anything else could bind the index, or take it for any one. Nor is ∑ x_i − x_i, which leaves one out."""
    first, *later = [term for term in split(row, "+", "−") if term] or [()]
    if not later or not (_stands_free(index, first) and _stands_free(index, later[-1])):
        return False
    for atom in atoms_in(sum(later, ())):
        is_another_sum = atom.text in ("∑", "∏") and (not atom.sub or any(it.text == index for it in atom.sub))
        if is_another_sum or words(atom) or atom.text in {*MOMENTS, *PROBABILITIES, "max", "min", "lim", "∫"}:
            return False
    last = tuple(atom for atom in later[-1] if atom not in (Atom("letter", "n"), Atom("letter", "N")))
    leaves_one_out = last == first or (len(last) == 1 and last[0] in atoms_in(first))
    return not leaves_one_out and not any(atom.is_sign(",", ";") for atom in row)


def _runs_over(index: str, atom: Atom) -> bool:
    return atom.text in ("∑", "∏") and bool(atom.sub) and atom.sub[0] == Atom("letter", index)


def _stands_free(index: str, row: Row) -> bool:
    """Outside the term of each sum or product over it."""
    is_bound = False
    for atom in row:
        is_bound = _runs_over(index, atom) or (is_bound and not (atom.is_relation or atom.is_sign("+", "−", ",", ";")))
        inner = (atom.sub, atom.sup, *atom.parts)
        if not is_bound and (atom.text == index or any(_stands_free(index, each) for each in inner)):
            return True
    return False


def _everywhere(change: Callable[[Row], Row], row: Row) -> Row:
    def inside(atom: Atom) -> Atom:
        if not (atom.sub or atom.sup or atom.parts or atom.asides):
            return atom
        sub, sup, *parts = (_everywhere(change, part) for part in (atom.sub, atom.sup, *atom.parts))
        asides = tuple(_everywhere(change, aside) for aside in atom.asides)
        return replace(atom, sub=sub, sup=sup, parts=tuple(parts), asides=asides)

    return tuple(map(inside, change(row)))


def _primes_of(row: Row, at: int) -> int:
    """How many marks make a letter with one prime here: 1 if the prime is its script, 2 if it follows, and else 0."""
    atom, after = row[at], (*row, END)[at + 1]
    if atom.kind != "letter" or atom.sub:
        return 0
    return 1 if spelt(atom.sup) == "′" else 2 if after.is_sign("′") and not atom.sup else 0


def _with_primed_indices(row: Row, letters: frozenset[str]) -> Row:
    atoms, at = [], 0
    while at < len(row):
        count = _primes_of(row, at) if row[at].text in letters else 0
        atoms.append(replace(row[at], text=f"{row[at].text}'", sup=()) if count else row[at])
        at += count or 1
    return tuple(atoms)


def _with_plain_marks(row: Row) -> Row:
    atoms: list[Atom] = []
    for atom, after in zip(row, (*row[1:], END), strict=False):
        if atom.kind == "word" and atom.text in _BOUNDS and atom.sub:
            atoms.append(replace(atom, text=_BOUNDS[atom.text]))
        elif atom == Atom("number", "1") and after.text in ("{}", "[]") and has_relation(after.parts[0]):
            atoms.append(replace(atom, kind="letter", text="𝟙"))
        elif atom.text in INDICATORS and not atom.sup and has_relation(event := unbraced(atom.sub, ("()", "[]", "{}"))):
            atoms += [
                replace(atom, sub=()),
                replace(atom, kind="bracket", text="()", parts=(event,), sub=(), asides=()),
            ]
        elif atom.kind in ("text", "word") and atoms and atoms[-1].is_sign("#"):
            atoms[-1] = replace(atom, text=f"#{atom.text}")
        elif atom.is_sign("∬"):
            atoms += [replace(atom, text="∫")] * 2
        elif atom.text == "∂" and len(atom.sub) == 1 and atom.sub[0].kind == "letter" and not atom.sup:
            bare = replace(atom, sub=(), asides=())
            atoms.append(replace(atom, kind="fraction", text="", parts=((bare,), (bare, *atom.sub)), sub=()))
        else:
            atoms.append(atom)
    return tuple(atoms)


def unbraced(row: Row, shapes: tuple[str, ...] = ("()",)) -> Row:
    is_bracketed = len(row) == 1 and row[0].text in shapes and not (row[0].sub or row[0].sup)
    return row[0].parts[0] if is_bracketed and row[0].parts[0] else row


def _without_its_label(line: Row) -> Row:
    """The "m:" before y = Xβ + ε only names the model. An M_0 is one of several, which cannot all be assumed."""
    is_labelled = len(line) > 2 and line[0].text in ("m", "M", "ℳ") and not line[0].sub and line[1].is_sign(":")
    return line[2:] if is_labelled and any(atom.text in ("∼", "ε", "ϵ") for atom in line) else line


def _without_its_aim(line: Row) -> Row:
    """The "→ max" after an objective says what is wanted of it, and claims nothing."""
    match line:
        case (_, *_, Atom("sign", "→", sub=(), sup=()), Atom("word" | "text", "max" | "min", sup=())):
            return line[:-2]
    return line


def _as_a_limit(line: Row) -> Row:
    """ "1/n → 0 as n → ∞" is lim (1/n) = 0."""
    at = next((place for place, atom in enumerate(line) if words(atom) == "as"), 0)
    sides, where = split(trimmed(line[:at]), "→"), line[at + 1 :]
    if not at or len(sides) != 2 or len(split(where, "→")) != 2 or not all(sides) or any(map(has_relation, sides)):
        return line
    arrow = line[len(sides[0])]
    limit, body = Atom("word", "lim", sub=where), Atom("bracket", "()", (sides[0],))
    return limit, body, replace(arrow, text="="), *sides[1]
