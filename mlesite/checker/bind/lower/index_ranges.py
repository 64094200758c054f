"""A given that prints its range, as x_1, …, x_m > 0 does, says nothing of the members beyond it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from mlesite.checker.bind.lower.givens import RUNNING
from mlesite.checker.bind.premises import Given, Premises, Role, letter_of
from mlesite.checker.parse.syntax.laws import Independence
from mlesite.checker.parse.syntax.ranges import indexed, is_unprinted, unprinted
from mlesite.checker.parse.syntax.sets import as_a_run
from mlesite.checker.parse.tree import (
    MIRRORED,
    ONE,
    Add,
    Call,
    Div,
    Element,
    Every,
    Head,
    Integers,
    Link,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Series,
    Statement,
    as_bounds,
    literal,
    rewritten,
    substituted_in,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain

Line = dict[Node, Fraction]  # a sum of multiples, none of them 0; the constant is that of ONE


class Member(NamedTuple):
    family: str
    place: int  # among the indices of a table
    at: Line


def as_line(node: Node, values: Mapping[str, Line]) -> Line:
    """What is not linear is kept whole, as if it were one more letter."""
    if (number := literal(node)) is not None:
        return _added((number, {ONE: Fraction(1)}))
    match node:
        case Name(name) if name in values:
            return values[name]
        case Add(terms):
            return _added(*((Fraction(1), as_line(term, values)) for term in terms))
        case Neg(operand):
            return _added((Fraction(-1), as_line(operand, values)))
        case Mul((first, second)) if (number := literal(first)) is not None:
            return _added((number, as_line(second, values)))
        case Div(top, bottom) if number := literal(bottom):
            return _added((1 / number, as_line(top, values)))
    return {node: Fraction(1)}


def less(first: Line, second: Line) -> Line:
    return _added((Fraction(1), first), (Fraction(-1), second))


def _added(*terms: tuple[Fraction, Line]) -> Line:
    total: Line = {}
    for times, line in terms:
        for part, size in line.items():
            total[part] = total.get(part, 0) + times * size
    return {part: size for part, size in total.items() if size}


def may_be_positive(line: Line) -> bool:
    """Its letters are counts, and taken to be large: 2n − 1 − n may be, and 3 − n may not."""
    growth = [size for part, size in line.items() if part != ONE]
    return max(growth or line.values(), default=0) > 0


def is_at_most(first: Line, second: Line) -> bool:
    """Whatever their letters are."""
    return all(part == ONE and size < 0 for part, size in less(first, second).items())


def values_in(premises: Premises) -> dict[str, Line]:
    """Of the letters that a given or a definition sets, such as n = 5 or N = n + 1."""
    links = (given.link for given in premises.givens if given.link.sign == "=")
    numbers = [(link.left.text, link.right) for link in links if isinstance(link.left, Name) and not link.right.free]
    symbols = [(each.head.letter, each.body) for each in premises.definitions if premises.defines(each.head.letter)]
    values: dict[str, Line] = {}
    for name, value in (*numbers, *symbols):
        values[name] = as_line(value, values)
    return values


def members_of(node: Node, premises: Premises) -> Iterator[Member]:
    """Through its definitions too."""
    given = values_in(premises)
    waiting: list[tuple[Node, dict[str, Line]]] = [(node, {})]
    entered: list[tuple[Head, dict[str, Line]]] = []
    while waiting:
        part, bound = waiting.pop()
        values = given | bound
        if isinstance(part, Series):
            lower, upper = as_line(part.lower, values), as_line(part.upper, values)
            if less(lower, upper) != {ONE: 1}:  # else it is empty
                waiting += [(part.body, bound | {part.variable: end}) for end in (lower, upper)]
            continue
        family, indices = indexed(part)
        yield from (Member(family, place, as_line(index, values)) for place, index in enumerate(indices))
        waiting += [(each, bound) for each in part.parts]
        if (use := _use_of_a_definition(part, values, premises)) and use not in entered:
            entered.append(use)
            waiting.append((premises.defined[use[0]].body, use[1]))


def _use_of_a_definition(
    node: Node, values: Mapping[str, Line], premises: Premises
) -> tuple[Head, dict[str, Line]] | None:
    if isinstance(node, Call):
        pairs = zip(node.head.parameters, node.arguments, strict=True)
        return node.head, {parameter: as_line(argument, values) for parameter, argument in pairs}
    return (Head(node.text), {}) if isinstance(node, Name) and premises.defines(node.text) else None


LEAVE_THE_RANGE_OUT = "To assume it of every index, write it with the index i and leave its range out."


def falling_short(node: Node, premises: Premises) -> list[Given]:
    """The givens whose range leaves out a member that the formula speaks of."""
    return [given for given in premises.givens if given.limits and given.index and _falls_short(given, node, premises)]


def _falls_short(given: Given, node: Node, premises: Premises) -> bool:
    index = Name(given.index or "")
    places = {
        (family, place)
        for family, indices in map(indexed, given.link.walk())
        for place, each in enumerate(indices)
        if each == index
    }
    members = [each.at for each in members_of(node, premises) if (each.family, each.place) in places]
    stated = list(_stated_apart(given, premises))
    limits = [limit for limit in given.limits if limit.left == index]
    return not all(_allows(limit, [each for each in members if each not in stated], node, premises) for limit in limits)


def _stated_apart(given: Given, premises: Premises) -> Iterator[Line]:
    """The indices at which another given says the same, as x_0 > 0 does."""
    for other in (each.link for each in premises.givens if not each.index):
        for index in (index for element in other.find(Element) for index in element.indices):
            with suppress(Unreadable):
                if substituted_in(given.link, {given.index or "": index}) == other:
                    yield as_line(index, values_in(premises))


def _allows(limit: Link, indices: list[Line], node: Node, premises: Premises) -> bool:
    if limit.sign == "≠":
        return any(_allows(replace(limit, sign=sign), indices, node, premises) for sign in "<>")
    values = values_in(premises)
    uppers = (series.upper for series in premises.find(Series, node))
    counts = {name for name in premises.names_of(limit.right, *uppers) if not (is_unprinted(name) and limit.right.free)}
    bounds = [bound for given in premises.givens for bound in _bounds_in(given.link)]
    known = [_excess(bound, values) for bound in bounds]  # as k ≤ n
    for index in indices:
        excess = _excess(limit, values, index)
        if any(is_at_most(excess, each) for each in known):
            continue
        own = frozenset().union(*(part.free for part in index)) - counts
        if _is_narrowed(own, index, limit, bounds) if own else may_be_positive(_capped(excess, known)):
            return False
    return True


def _capped(line: Line, excesses: list[Line]) -> Line:
    """A count is taken to be large only as far as the givens allow: with n ≤ 2, 5 − n is at least 3."""
    for excess in excesses:
        match [part for part in excess if part != ONE]:
            case [count] if excess[count] > 0 > line.get(count, 0):
                line = _added((Fraction(1), line), (-line[count] / excess[count], excess))
    return line


def _bounds_in(link: Link) -> list[Link]:
    link = replace(link, right=as_a_run(link.right) or link.right) if isinstance(link.right, Listed) else link
    return [bound for bound in as_bounds(link) if bound.sign in MIRRORED]


def _is_narrowed(letters: frozenset[str], index: Line, limit: Link, bounds: list[Link]) -> bool:
    """An index with a letter of its own, as in x_k, stands for any member that the limit allows, unless more is said.

    More is said in x_{n+k}, and by a bound on k other than that it counts from 1.
    """
    is_upper = limit.sign in "<≤"
    if is_upper and any(part.free & limit.right.free and size > 0 for part, size in index.items()):
        return not any(size < 0 for size in index.values())
    own = [bound for bound in bounds if bound.free & letters]
    from_below = [bound for bound in own if not bound.parts[bound.sign in ">≥"].free]
    return len(own) > len(from_below) if is_upper else bool(from_below) and limit.right != ONE


def _excess(link: Link, values: dict[str, Line], left: Line | None = None) -> Line:
    """By how much an inequality between whole numbers fails."""
    sides = as_line(link.left, values) if left is None else left, as_line(link.right, values)
    smaller, larger = sides if link.sign in "<≤" else sides[::-1]
    return less(smaller, less(larger, as_line(ONE, {})) if link.sign in "<>" else larger)


def refuse_beyond_its_givens(statement: Statement, over: Link, premises: Premises) -> None:
    """As x_{i+1} > 0 goes beyond x_1, …, x_n > 0 if it is claimed `over` i ∈ {1, …, n}."""
    if statement.arrows or not isinstance(over.left, Name) or not isinstance(over.right, Integers):
        return
    each = Series(over.left.text, Every(statement.links), over.right.lower, over.right.upper)
    refuse_beyond_a_law(each, premises)
    for given in falling_short(each, premises):
        raise Unreadable(f"this formula goes beyond the range of the given {plain(given.link)}", LEAVE_THE_RANGE_OUT)


def refuse_beyond_a_law(link: Node, premises: Premises) -> None:
    """The prover takes a distribution, or independence, for a whole list. It cannot be left out as a given can."""
    letters, randomness = premises.letters_of(link), premises.randomness
    independent = [
        each
        for each in randomness.independence
        if each.only_uncorrelated or sum(letter_of(it) in letters for it in each.members) > 1
    ]
    for group in (Independence(tuple(law.subject for law in randomness.laws), within_lists=True), *independent):
        for subject in (each for each in group.members if isinstance(each, Element) and each.free):
            if subject.family in letters and not _covers(subject, group, link, premises):
                message = f"this formula speaks of members that the given on {plain(subject)} leaves out"
                raise Unreadable(message, LEAVE_THE_RANGE_OUT)


def _covers(subject: Element, group: Independence, link: Node, premises: Premises) -> bool:
    members = [each for each in members_of(link, premises) if each.family == subject.family]
    if any(each.place for each in members):  # X_{ij}
        return False
    indices = [each.at for each in members]
    if not _runs(subject, premises) or _is_paired(subject, group):
        named = [
            each.indices[0] for each in group.members if isinstance(each, Element) and each.family == subject.family
        ]
        return all(any(index == as_line(each, values_in(premises)) for each in named) for index in indices)
    ranges = [law.limits for law in premises.randomness.laws if law.subject == subject]
    own = [limit for limit in group.limits if limit.left in subject.indices]
    return any(all(_allows(limit, indices, link, premises) for limit in (*limits, *own)) for limits in ranges or [()])


def _is_paired(subject: Element, group: Independence) -> bool:
    """X_{t−1} ⟂ ε_t, and X_i ⟂ Y_j for i ≠ j, are about those pairs and no others."""
    others = frozenset().union(*(each.free for each in group.members if each != subject and isinstance(each, Element)))
    is_related = any(limit.free & subject.free and limit.free & others for limit in group.limits)
    return not group.within_lists and (is_related or not others.isdisjoint(subject.free))


def _runs(subject: Element, premises: Premises) -> bool:
    """X_i is any member, and so is X_n in X_n ∼ Bin(n, p) or with iid. X_{n+1} is one."""
    randomness, index = premises.randomness, subject.indices[0]
    parameters = (each for law in randomness.laws if law.subject == subject for each in law.parameters)
    running = (RUNNING - values_in(premises).keys()).union(
        premises.declared(Role.INDEX), premises.names_of(*parameters)
    )
    is_a_sample = any(group.within_lists and subject in group.members for group in randomness.independence)
    return isinstance(index, Name) and (is_a_sample or index.text in running)


def ranges_apart(trees: Iterable[Node]) -> Callable[[Node], Node] | None:
    """The change that gives each sum without limits its own range, unless it shares an index or a list with another."""

    def shared(series: Series) -> set[object]:
        members = map(indexed, series.body.walk())
        own = Name(series.variable)
        return {
            own,
            *((family, place) for family, indices in members for place, each in enumerate(indices) if each == own),
        }

    groups: list[set[object]] = []
    for series in (each for tree in trees for each in tree.find(Series) if each.upper == unprinted()):
        joined = shared(series).union(*(group for group in groups if group & shared(series)))
        groups = [*(group for group in groups if not group & joined), joined]
    indices = sorted(sorted(each.text for each in group if isinstance(each, Name)) for group in groups)
    uppers = {index: unprinted(f" {group[0]}") for group in indices[1:] for index in group}

    def change(node: Node) -> Node:
        if isinstance(node, Series) and node.upper == unprinted():
            return replace(node, upper=uppers.get(node.variable, node.upper))
        return node

    return partial(rewritten, change=change) if uppers else None
