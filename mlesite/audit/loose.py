"""A side that the checker may refuse, as a simpler case of itself that the checker can read.

A matrix is 1 × 1, and an integral, a limit or a sum with no finite range is its body. A step of algebra stays true
under all of these. Nothing that is read in this way is ever confirmed.
"""

from unicodedata import normalize

from msgspec.structs import replace

from mlesite.audit.matrices import is_transposed
from mlesite.audit.rewriting import ONE, TIMES, everywhere
from mlesite.checker.parse.matrices.marks import NORM, is_transpose, tidied
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, is_bold, spelt

_TRACES = ("tr", "Tr", "trace")


def loosened(side: Row, has_matrices: bool) -> Row:
    """tr(AᵀB) gives (A⋅B)."""

    def changed(row: Row) -> Row:
        atoms: list[Atom] = []
        for atom in map(_as_a_number, _without_open_operators(row)):
            atom = ONE[0] if has_matrices and atom.text == "I" else atom
            last = (END, *atoms)[-1]
            is_a_run = last.kind == atom.kind == "letter" and last.text.isupper()  # which may be taken for one name
            atoms += [TIMES] * (is_a_run or (last.kind not in ("sign", "end") and atom.text in (*_TRACES, "1")))
            atoms += [atom] * (atom.text not in _TRACES)
        return tuple(atoms)

    return everywhere(changed, tidied(side))


def _as_a_number(atom: Atom) -> Atom:
    if atom.text == NORM:
        return replace(atom, text="||", sub=())
    sup = tuple(it for it in atom.sup if not is_transpose(it)) if is_transposed(atom) else atom.sup
    is_shaped = atom.kind == "letter" and is_bold(atom.text)
    text = normalize("NFKC", atom.text[0]) + atom.text[1:] if is_shaped else atom.text
    return replace(atom, text=text, sup=sup)


def _is_open(atom: Atom) -> bool:
    """An operator that is read as its body."""
    has_a_range = len(atom.sub) > 2 and atom.sub[1].is_sign("=") and bool(atom.sup)
    is_finite = has_a_range and "∞" not in spelt(atom.sub + atom.sup)
    return atom.text in ("∫", "lim") or (atom.text in ("∑", "∏") and not is_finite)


def open_operators(row: Row) -> frozenset[str]:
    """With their limits. The bodies of two sides can be compared only if these are the same."""
    return frozenset(spelt((atom,)) for atom in atoms_in(row) if _is_open(atom))


def _without_open_operators(row: Row) -> Row:
    """d(2u) holds a factor of the integrand, so its row is left."""
    kept: list[Atom] = []
    for place, atom in enumerate(row):
        if kept[-1:] == [Atom("letter", "d")] and any(it.text == "∫" for it in row[:place]):
            if atom.kind != "letter":
                return row
            kept.pop()
        elif not _is_open(atom):
            kept.append(atom)
    return tuple(kept)
