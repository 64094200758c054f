"""What is linear in normal letters that are independent is normal too."""

from math import inf

from mlesite.checker.bind.lower.givens import prepared
from mlesite.checker.bind.lower.randomness import random_in, reached
from mlesite.checker.bind.premises import Premises, letter_of
from mlesite.checker.parse.syntax.ranges import plain_names
from mlesite.checker.parse.tree import Add, Call, Conditional, Div, Element, Head, Link, Mul, Name, Neg, Node, Series
from mlesite.checker.parse.unreadable import Unreadable


def refuse_unless_normal(link: Link, premises: Premises) -> None:
    """The left of the link is the mean and the variance of what is claimed to be normal."""
    premises, mean = prepared(premises, link), link.left.parts[0]
    given = mean.given if isinstance(mean, Conditional) else ()
    subject = (mean.moment if isinstance(mean, Conditional) else mean).parts[0]
    randomness = premises.randomness
    known = {it for each in given for it in premises.letters_of(each) - each.free | plain_names(each)}
    standing_in = premises.letters_of(*(each.link.left for each in randomness.stand_ins))
    letters = reached(random_in(subject, premises), premises) - standing_in - known
    laws = [law for law in randomness.laws if letter_of(law.subject) in letters]
    are_normal = len(laws) == len(letters) > 0 and all(law.is_normal and law.given in ((), given) for law in laws)
    lists = {law.subject.family for law in laws if isinstance(law.subject, Element)}
    apart = letters.union(*(known for law in laws if not law.given))
    is_one_letter = len(apart) == 1 and not (lists and _has_several_members(subject, premises))
    groups = (it for it in randomness.independence if (it.within_lists or not lists) and not it.only_uncorrelated)
    is_one_group = any(apart <= set(map(letter_of, group.members)) for group in groups)
    are_independent = is_one_letter or (is_one_group and not any(law.given for law in laws))
    if not (are_normal and are_independent and _degree(subject, letters, premises) == 1):
        hint = "Give each letter its law and their independence. For a list, write iid on the sign."
        raise Unreadable("the checker finds the law only of what is linear in normal letters", hint, link.relation)


def _has_several_members(subject: Node, premises: Premises) -> bool:
    trees = (subject, *(each.link.right for each in premises.randomness.stand_ins))
    indices = {it.parts for kind in (Element, Call) for it in premises.find(kind, *trees)}
    return len(indices) > 1 or bool(premises.find(Series, *trees))


def _degree(node: Node, letters: frozenset[str], premises: Premises) -> float:
    """As a polynomial in those letters. It is infinite if it is none."""
    if letters.isdisjoint(reached(random_in(node, premises), premises)):
        return 0
    degrees = [_degree(part, letters, premises) for part in node.parts]
    match node:
        case Name(text) if premises.defines(text):
            return _degree(premises.defined[Head(text)].body, letters, premises)
        case Name() | Element() if not any(degrees):
            stand_in = premises.randomness.stand_in(node)
            return _degree(stand_in.link.right, letters, premises) if stand_in else 1
        case Call(head) if not any(degrees):
            return _degree(premises.defined[head].body, letters, premises)
        case Add() | Neg():
            return max(degrees)
        case Mul():
            return sum(degrees)
        case Div() | Series(kind="sum") if not any(degrees[1:]):
            return degrees[0]
    return inf
