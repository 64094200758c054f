"""What follows for a letter that is given to have two values, as the class y ∈ {0, 1} has."""

from contextlib import suppress

from mlesite.checker.parse.names.heads import head_called
from mlesite.checker.parse.names.usage import MOMENTS, PROBABILITIES
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.spelling import label, spelt
from mlesite.checker.parse.printed.splitting import split
from mlesite.checker.parse.syntax.cursor import Cursor
from mlesite.checker.parse.tree import (
    ONE,
    ZERO,
    Add,
    Branch,
    Cases,
    Div,
    Every,
    Link,
    Listed,
    Mul,
    Node,
    Unknown,
    minus,
)
from mlesite.checker.parse.unreadable import Unreadable

_EQUALS, _BAR, _YES = Atom("sign", "="), Atom("sign", "∣"), (Atom("number", "1"),)
_NO = {r"∈\{0,1\}": (Atom("number", "0"),)} | dict.fromkeys((r"∈\{−1,1\}", r"∈\{−1,+1\}"), (Atom("sign", "−"), *_YES))


def read_of_two_classes(cursor: Cursor) -> tuple[Node, Atom] | None:
    """P(y = 0 ∣ x) from a definition of P(y = 1 ∣ x), or by Bayes' rule from those of p(x ∣ y = 1) and the rest."""
    word, bracket, known = cursor.peek(), cursor.peek(1), cursor.vocabulary
    if word.text not in {"p", *PROBABILITIES} or word.sub or word.sup or bracket.text != "()":
        return None
    inside = bracket.parts[0]
    if len(inside) == 1 and not _is_defined(word, inside, known) and (found := _evidence(cursor, word, inside)):
        cursor.position += 2
        return found, bracket
    event = split(split(inside, "∣")[0], ";")[0]
    (subject, *value), rest = split(event, "="), inside[len(event) :]
    no = _other_value(subject, known)
    if not no or list(map(spelt, value)) not in (["1"], [spelt(no)]) or _is_defined(word, inside, known):
        return None
    is_yes = spelt(value[0]) == "1"
    if not is_yes and _is_defined(word, yes := (*subject, _EQUALS, *_YES, *rest), known):
        found = minus(ONE, _call(cursor, word, yes))
    elif len(rest) == 2 and rest[0].is_sign("∣") and (joints := _joints(cursor, word, subject, rest[1:])):
        found = Div(joints[is_yes], Add(joints))
    else:
        return None
    cursor.position += 2
    return found, bracket


def read_mean_of_a_class(cursor: Cursor) -> tuple[Node, Atom] | None:
    """E[y ∣ x] as P(y = 1 ∣ x), in a formula that has a probability."""
    word, bracket, known = cursor.peek(), cursor.peek(1), cursor.vocabulary
    if MOMENTS.get(word.text) != "E" or word.sub or word.sup or bracket.text not in ("()", "[]"):
        return None
    subject = split(bracket.parts[0], "∣")[0]
    has_its_probability = "P" in known.own.operators and "E" not in known.called_in_givens and not known.heads("E")
    if not has_its_probability or spelt(_other_value(subject, known)) != "0" or known.usage.distributed:
        return None
    cursor.position += 2
    return _call(cursor, Atom("letter", "P"), (*subject, _EQUALS, *_YES, *bracket.parts[0][len(subject) :])), bracket


def indicator_of(cursor: Cursor, event: Row) -> Node:
    """That of y = 1 is y itself, and that of y = 0 is 1 − y, wherever y is shown to be 0 or 1."""
    subject, *value = split(event, "=")
    known = cursor.vocabulary
    is_binary = (
        spelt(_other_value(subject, known)) == "0" and spelt(subject) not in known.usage.summed | known.parameters
    )
    if list(map(spelt, value)) not in (["0"], ["1"]) or not is_binary:
        return Cases((Branch(ONE, Every(cursor.read_links(event))), Branch(ZERO, None)))
    letter = cursor.read(subject)
    is_one_of_them = Every((Link(letter, "∈", Listed((ZERO, ONE))),))
    return Cases((Branch(letter if spelt(value[0]) == "1" else minus(ONE, letter), is_one_of_them),))


def _other_value(subject: Row, known: Vocabulary) -> Row:
    """The one beside 1. It is empty unless the letter is given to have two."""
    sets = [bound for bound in known.bounds_on(spelt(subject)) if bound.startswith(r"∈\{")]
    return _NO.get(sets[0], ()) if len(sets) == 1 else ()


def _is_defined(word: Atom, inside: Row, known: Vocabulary) -> bool:
    return head_called([head for head in known.heads(label(word)) if head.slots], inside) is not None


def _call(cursor: Cursor, word: Atom, inside: Row) -> Node:
    return cursor.read((word, Atom("bracket", "()", (inside,))))


def _evidence(cursor: Cursor, word: Atom, data: Row) -> Node | None:
    """p(x), as the sum over the two classes."""
    subjects = [(Atom("letter", name),) for name, bound in cursor.vocabulary.bounds if bound in _NO]
    if len(subjects) != 1 or subjects == [data] or not data[0].is_name:  # p(1) may be that of a class
        return None
    joints = _joints(cursor, word, subjects[0], data)
    return Add(joints) if joints else None


def _joints(cursor: Cursor, word: Atom, subject: Row, data: Row) -> tuple[Node, Node] | None:
    """p(x ∣ y = 0) p(y = 0) and p(x ∣ y = 1) p(y = 1), if the page settles all four."""
    if not (no := _other_value(subject, cursor.vocabulary)):
        return None
    events = [(*subject, _EQUALS, *value) for value in (no, _YES)]
    calls = (_settled(cursor, word, inside) for event in events for inside in ((*data, _BAR, *event), event))
    factors = tuple(filter(None, calls))
    return (Mul(factors[:2]), Mul(factors[2:])) if len(factors) == 4 else None


def _settled(cursor: Cursor, word: Atom, inside: Row) -> Node | None:
    """The value of a call, under p or P."""
    for letter in (word, Atom("letter", "p" if word.text != "p" else "P")):
        with suppress(Unreadable):
            if cursor.vocabulary.heads(label(letter)) and not (value := _call(cursor, letter, inside)).has(Unknown):
                return value
    return None
