"""Runs of capitals: SE is one name where a given or a definition sets it as a whole."""

from collections.abc import Iterator

from msgspec.structs import replace

from mlesite.checker.parse.names.usage import MOMENTS, PROBABILITIES
from mlesite.checker.parse.printed.atoms import END, Atom, Row
from mlesite.checker.parse.printed.spelling import is_capital, opens_arguments, own_word
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.signs import COMPARISONS
from mlesite.checker.parse.tree import Link, Name

# Taken for one name even where their letters also stand alone.
WELL_KNOWN = frozenset("SE SD SS MS CI CV OR RR LR KL IQR MSE MLE RSS SSE SSR SST TSS ESS AIC BIC RMSE".split())  # noqa: SIM905
SOME_CONSTANT = Name(own_word("const"))


def is_some_constant(row: Row, at: int) -> bool:
    """Whether the row ends there in "+ const"."""
    is_last = at == len(row) - 1 > 1 and row[at - 1].is_sign("+") and not (row[at].sub or row[at].sup)
    return is_last and row[at].text.lower().removesuffix(".") in ("const", "constant")


def is_up_to_a_constant(link: Link) -> bool:
    """A factor, as ∝ says, or a term."""
    return link.sign == "∝" or SOME_CONSTANT.text in link.free


def run_at(row: Row, start: int) -> Row:
    """The capitals that stand together from here on. Only the last may have scripts."""
    end = start
    while end < len(row) and row[end].kind == "letter" and len(row[end].text) == 1 and is_capital(row[end].text):
        end += 1
        if row[end - 1].sub or row[end - 1].sup:
            break
    return row[start:end]


def text_of(run: Row) -> str:
    return "".join(atom.text for atom in run)


def words_set_by(line: Row, single: frozenset[str]) -> Iterator[str]:
    """The words and runs that are a whole side of a given, or the head of a definition."""
    for piece in split(line, ",", *COMPARISONS):
        named = piece[:-1] if len(piece) > 1 and opens_arguments(piece[-1]) else piece
        run = run_at(named, 0)
        if len(named) == 1 and named[0].kind in ("word", "text") and named == piece:
            yield named[0].text
        elif len(run) == len(named) > 1 and (text_of(run) in WELL_KNOWN or not is_product(piece, 0, single)):
            yield text_of(run)


def is_product(row: Row, start: int, single: frozenset[str]) -> bool:
    """Whether each capital of a run is known as a letter of its own."""
    run = run_at(row, start)
    following = (*row, END)[start + len(run)]
    ends_in_operator = opens_arguments(following) and run[-1].text in {*MOMENTS, *PROBABILITIES}
    return all(atom.text in single for atom in (run[:-1] if ends_in_operator else run))


def with_runs_joined(row: Row, words: frozenset[str]) -> Row:
    atoms: list[Atom] = []
    position = 0
    while position < len(row):
        run = run_at(row, position)
        if len(run) > 1 and text_of(run) in words:
            asides = sum((atom.asides for atom in run), ())
            atoms.append(replace(run[-1], kind="word", text=text_of(run), asides=asides))
        else:
            atoms += run or row[position : position + 1]
        position += len(run) or 1
    return tuple(_inside(atom, words) for atom in atoms)


def _inside(atom: Atom, words: frozenset[str]) -> Atom:
    sup, *parts = (with_runs_joined(row, words) for row in (atom.sup, *atom.parts))
    asides = tuple(with_runs_joined(aside, words) for aside in atom.asides)
    return replace(atom, sup=sup, parts=tuple(parts), asides=asides)
