"""Two maximisers are the same if their objectives are, but for what moves no maximiser."""

from collections.abc import Iterator

from mlesite.audit.rewriting import TIMES, Sides, bracket, joined, letters_of, terms_of
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import atoms_in, is_capital, opens_arguments
from mlesite.checker.parse.printed.splitting import first_side

_MINUS, _LOG = Atom("sign", "−"), Atom("word", "log")


def objectives(sides: Sides) -> Iterator[Sides]:
    """Pairs whose equality would do: without constant terms and positive factors, and with the log of either."""
    (one, *left), (other, *right) = sides
    if not ({one.text, other.text} <= {"argmax", "argmin"} and one.sub and one.sub == other.sub and left and right):
        return
    varied = letters_of(first_side(one.sub) or one.sub)
    ours, theirs = ((*left,), (*right,))
    for pair in ((ours, theirs), ((_LOG, bracket(ours)), theirs), (ours, (_LOG, bracket(theirs)))):
        if (pair[0] != ours and one.text != "argmax") or (pair[1] != theirs and other.text != "argmax"):
            continue
        for strip in (lambda row: row, lambda row: _stripped(row, varied)):
            first, second = map(strip, pair)
            if first and second:
                yield first, second if one.text == other.text else (_MINUS, bracket(second))


def _stripped(row: Row, varied: frozenset[str]) -> Row:
    """A term is dropped only if it has no capital, hat or index, which might hide the variable."""
    terms = [it for it in terms_of(row) if letters_of(it) & varied or any(map(_may_vary, atoms_in(it)))]
    if len(terms) != 1:
        return joined(terms)
    term = joined(terms)
    sign, term = (term[:1], term[1:]) if term[0] == _MINUS else ((), term)
    if term[1:] and (term[0] == TIMES or _is_a_positive_constant(term[0], varied)):
        inner = _stripped(term[1:], varied)
    elif term[1:] and term[0].text == "∑" and (body := _stripped(term[1:], varied)):
        inner = (term[0], bracket(body))
    elif len(term) == 1 and opens_arguments(term[0]) and not (term[0].sup or term[0].sub):
        inner = _stripped(term[0].parts[0], varied)
    else:
        inner = term
    return (_MINUS, bracket(inner)) if sign and inner else inner


def _may_vary(atom: Atom) -> bool:
    return atom.kind == "letter" and bool(
        atom.text[1:] or atom.sub or (is_capital(atom.text) and atom.text not in "CKMN")
    )


def _is_a_positive_constant(atom: Atom, varied: frozenset[str]) -> bool:
    """2, 1/n or 1/(2σ²)."""
    is_plain = all(it.kind in ("number", "fraction") or it.text in "nNmMσπ" for it in atoms_in((atom,)))
    return is_plain and atom.text != "0" and not letters_of((atom,)) & varied
