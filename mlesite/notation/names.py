"""What letters are called, and which of them are functions and which variables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mlesite.notation.atoms import Atom, Row
from mlesite.notation.grouping import split
from mlesite.notation.tree import Unreadable

CONSTANTS = frozenset("eπ")
INDEX_LETTERS = frozenset("ijklmnt")
SQUARED = "²"
FUNCTIONS = {"log": "log", "ln": "log", "exp": "exp", "sin": "sin", "cos": "cos"}
ARGUMENT_SEPARATORS = (",", ";", "∣")


@dataclass(frozen=True)
class Vocabulary:
    defined: Mapping[str, tuple[str, ...]]  # each with its parameters
    variables: frozenset[str]


def without_star(atom: Atom) -> Atom:
    """A raised star is part of a name."""
    if len(atom.sup) == 1 and atom.sup[0].is_sign("⋅", "⋆"):
        return replace(atom, text=atom.text + "*", sup=())
    return atom


def label(atom: Atom) -> str:
    """A letter with its subscript, such as θ_0."""
    atom = without_star(atom)
    text = atom.text if atom.kind == "letter" else f"“{atom.text}”"
    plain = all(not (part.parts or part.sub or part.sup) for part in atom.sub)
    return text + ("_" + ("".join(part.text for part in atom.sub) if plain else "…") if atom.sub else "")


def family(atom: Atom) -> str:
    """What x_i, x_1 and x_{n+1} have in common: x_."""
    return label(replace(atom, sub=())) + "_" * bool(atom.sub)


def has_tag(atom: Atom, vocabulary: Vocabulary) -> bool:
    """Whether the subscript is part of the name, as in θ_MLE and n_H, rather than an index."""
    match atom.sub:
        case (Atom("word" | "text", sub=(), sup=()),):
            return True
        case (Atom("letter", letter, sub=(), sup=()),):
            return letter not in vocabulary.variables | INDEX_LETTERS
    return len(atom.sub) > 1 and all(part.kind == "letter" and part.text.isupper() for part in atom.sub)


def letters(row: Row, tags: bool = True) -> Iterator[tuple[Atom, Atom | None]]:
    """Every letter, at any depth, with whatever follows it. A letter's whole subscript may be a mere tag."""
    for atom, following in zip(row, (*row[1:], None), strict=False):
        if atom.kind == "letter":
            yield atom, following
        skipped = not tags and atom.kind == "letter" and len(atom.sub) == 1
        for part in (() if skipped else atom.sub, atom.sup, *atom.parts):
            yield from letters(part, tags)


def variables_in(row: Row) -> frozenset[str]:
    return frozenset(family(atom) for atom, following in letters(row, tags=False) if not opens_arguments(following))


def opens_arguments(atom: Atom | None) -> bool:
    return atom is not None and atom.kind == "bracket" and atom.text != "||"


def is_square(atom: Atom) -> bool:
    return atom.kind == "letter" and [(part.text, part.sup) for part in atom.sup] == [("2", ())]


def read_head(left: Row, right: Row) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters that the left of a definition introduces. A parameter may end in SQUARED."""
    hint = r"Put a symbol or a function of letters on the left: \bar{x} = …, \text{SE} = …, L(\theta) = …"
    if not left or left[0].kind not in ("letter", "word", "text") or left[0].text in FUNCTIONS:
        raise Unreadable("only a symbol or a function can be defined, and never a derivative", hint)
    atom, *rest = left
    has_power = without_star(atom).sup and (rest or not is_square(atom))
    if has_power or (rest and not opens_arguments(rest[0])) or len(rest) > 1:
        raise Unreadable("only a symbol, its square or a function can be defined, and never a derivative", hint)
    if label(atom) in CONSTANTS or "…" in label(atom):
        raise Unreadable(f"{label(atom)} cannot be defined", "Choose another letter.")
    if not rest:
        index = atom.sub[0].text if [part.kind for part in atom.sub] == ["letter"] else None
        if any(letter.text == index for letter, _ in letters(right)):
            return family(atom), (label(atom.sub[0]),)
        return label(atom), ()
    pieces = split(rest[0].parts[0], *ARGUMENT_SEPARATORS)
    plain = [piece[0] for piece in pieces if len(piece) == 1 and piece[0].kind == "letter" and not piece[0].sub]
    names = {letter.text for letter in plain if not letter.sup or is_square(letter)} - CONSTANTS
    if len(names) < len(pieces) or rest[0].sub or rest[0].sup:
        raise Unreadable("a function's parameters must be different plain letters", hint)
    return label(atom), tuple(letter.text + SQUARED * bool(letter.sup) for letter in plain)


def _is_plain_letter(row: Row) -> bool:
    return len(row) == 1 and row[0].kind == "letter" and not row[0].sub and not row[0].sup


def variable_of(row: Row) -> str:
    """The one letter that a sum, an integral, a derivative or an argmax runs over."""
    if not _is_plain_letter(row) or row[0].text in CONSTANTS:
        raise Unreadable("a plain letter must stand as the variable here", "", row[0].relation if row else None)
    return row[0].text
