"""A page's data as premises: x_i is the i-th number of its list, n is their count, and x̄ is their mean."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from mlesite.checker.bind.capture import fixed_by
from mlesite.checker.bind.lower.randomness import operators_in
from mlesite.checker.bind.obligations import Assertion, Obligation
from mlesite.checker.bind.premises import Given, Premises, implied
from mlesite.checker.parse.names.usage import Usage
from mlesite.checker.parse.printed.atoms import BAR, Atom
from mlesite.checker.parse.printed.raised import RAISED
from mlesite.checker.parse.syntax.ranges import is_size_of_a_set, is_unprinted, plain_names
from mlesite.checker.parse.tree import (
    FALSE,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Definition,
    Div,
    Element,
    Every,
    Head,
    Integers,
    Link,
    Listed,
    Mul,
    Name,
    Node,
    Series,
    as_bounds,
    minus,
    numeral,
    rewritten,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.values.data import DataSet

Data = tuple[DataSet, ...]


def usage_of_data(data: Data) -> Usage:
    """As if each list had been printed with an index."""
    subscripts = ((letter, (Atom("letter", "i"),)) for each in data for letter in each.lists)
    return Usage(subscripts=frozenset(subscripts))


def means_of(data: Data) -> Iterator[Definition]:
    """x̄ = (x_1 + … + x_n)/n, for each list."""
    for each in data:
        for letter in sorted(each.lists):
            total = Series("i", Element(letter, (Name("i"),)), ONE, Name(each.size))
            yield Definition(Head(letter[0] + BAR + letter[1:].removesuffix(RAISED)), Div(total, Name(each.size)))


def data_used(data: Data, premises: Premises, obligation: Obligation) -> Data:
    """The columns that a formula rests on. A page that defines a list or its length has put others in their place."""
    if not data or _is_about_any_data(obligation, premises, data):
        return ()
    trees = (*obligation.trees, *(given.link for given in premises.givens))
    letters = _with_means(premises, data, trees).letters_of(*trees)
    defined = {head.letter.partition("_")[0] if "_" in head.letter else head.letter for head in premises.defined}
    return tuple(
        each._replace(columns=tuple(it for it in each.columns if it.letter in letters) or each.columns[:1])
        for each in data
        if each.letters & letters and not each.lists & letters & defined and not premises.defines(each.size)
    )


def _is_about_any_data(obligation: Obligation, premises: Premises, data: Data) -> bool:
    """As "n ≥ 1 ⟹ …" and "… if x̄ > 0" are, and an equation that is solved for n."""
    letters = frozenset().union(*(each.letters for each in data), (each.head.letter for each in means_of(data)))
    for part in (each for each in (*obligation.parts, obligation.equation) if isinstance(each, Assertion)):
        conditions = (link for clause in part.statement.clauses[:-1] for chain in clause for link in chain)
        sides = ([premises.undefined(premises.letters_of(side)) for side in link.parts] for link in conditions)
        if part.variable in letters or any(
            (left or right) & letters and (left | right) - set("ij") <= letters for left, right in sides
        ):
            return True
    return False


def with_data(premises: Premises, obligation: Obligation) -> Premises | None:
    """The premises of a formula, with its data put in. None if it takes the lists as random."""
    data, superseded = obligation.data, obligation.superseded
    premises = premises.without(*(it for it in premises.givens if it.source in superseded and it.link.sign in "=≈"))
    if any(first.clashes_with(second) for first, second in combinations(data, 2)):
        raise Unreadable("the plots of this figure have different data", "Give their lists and lengths other letters.")
    trees = (*obligation.trees, *(given.link for given in premises.givens))
    premises = replace(_with_means(premises, data, trees), data=data)
    averaged = premises.letters_of(*operators_in(Every(tuple(trees)), premises))
    if any(each.lists & averaged for each in data):
        return None
    givens = tuple(_at_every_row(given, premises) for given in premises.givens)
    sizes = (implied(Link(Name(each.size), "=", numeral(each.rows))) for each in data)
    return replace(premises, givens=givens).assuming(*sizes, *_lengths(premises, trees), *_indices(premises, trees))


def for_other_data(premises: Premises) -> Premises:
    """The same premises, for any lists of two or more numbers."""
    sizes = {each.size for each in premises.data} | set(filter(is_unprinted, _fixed(premises, "implied")))
    counted = [given for given in premises.givens if given.origin == "implied" and given.link.left.free & sizes]
    several = (implied(Link(Name(size), "∈", Integers(numeral(2), INFINITY))) for size in sorted(sizes))
    givens = tuple(replace(it, met=it.assumed) if it.index else it for it in premises.without(*counted).givens)
    return replace(premises, data=(), givens=givens).assuming(*several)


def reads_as_a_rule(link: Link, premises: Premises) -> bool:
    """It has the same list or length on both sides, as Σx_i² = Σx_i does. In ℓ(1) < ℓ(2) neither is printed."""
    lists = {column.letter for column in premises.columns}
    if link.sign == "=":
        left, right = (premises.letters_of(side) & lists for side in link.parts)
    else:
        left, right = (frozenset(it.family for it in side.find(Element) if it.free) & lists for side in link.parts)
    sizes = link.left.free & link.right.free & {each.size for each in premises.data}
    return link.sign != "≈" and bool(left & right or sizes)


def states_a_value(link: Link, premises: Premises, data: Data) -> bool:
    """Whether it compares a statistic of the lists with a number, where no given makes an example of other lists."""
    letters = frozenset().union(*(each.lists for each in data), (each.head.letter for each in means_of(data)))
    has_a_number = any(not premises.letters_of(side) for side in link.parts)
    return has_a_number and bool(letters & premises.letters_of(link)) and letters.isdisjoint(_fixed(premises, "given"))


def has_an_open_length(link: Link, premises: Premises) -> bool:
    """Whether it sums the data up to a letter that has no value, and that may be meant as their length."""
    ends = (end for series in premises.find(Series, link) if _rows_under(series, premises) for end in series.parts[1:])
    fixed = _fixed(premises, "given") | _fixed(premises, "premise") | _fixed(premises, "implied")
    return bool(premises.undefined(premises.names_of(*ends)) - fixed)


def _fixed(premises: Premises, origin: str) -> frozenset[str]:
    return frozenset().union(*(fixed_by(given, premises) for given in premises.givens if given.origin == origin))


def _with_means(premises: Premises, data: Data, trees: Sequence[Node]) -> Premises:
    wanted = premises.undefined(premises.names_of(*trees))
    means = dict.fromkeys(each for each in means_of(data) if each.head.letter in wanted)
    return replace(premises, definitions=(*means, *premises.definitions))


def _rows_under(node: Node, premises: Premises) -> set[int]:
    letters = premises.letters_of(node)
    return {each.rows for each in premises.data if each.lists & letters}


def _lengths(premises: Premises, trees: Sequence[Node]) -> Iterator[Given]:
    """A sum with no limits runs over all of the data. One over a named set may not."""
    rows: dict[Node, list[set[int]]] = {}
    for series in premises.find(Series, *trees):
        if isinstance(end := series.upper, Name) and is_unprinted(end.text) and not is_size_of_a_set(end.text):
            at_its_index = (it for it in premises.within(series.body) if isinstance(it, Element) and it.free)
            rows.setdefault(end, []).append(_rows_under(Every(tuple(at_its_index)), premises))
    for upper, each in rows.items():
        if all(each) and len(counts := set[int]().union(*each)) == 1:
            yield implied(Link(upper, "=", numeral(counts.pop())))


def _indices(premises: Premises, trees: Sequence[Node]) -> Iterator[Given]:
    """A free x_i is one of the observations."""
    ranged = [given.link for given in premises.givens if given.index]
    others = [each for each in trees if each not in ranged]
    for tree in others:
        for index in sorted(tree.free.difference(*map(plain_names, others))):
            if len(rows := _rows_under(tree, premises)) == 1 and not premises.defines(index):
                yield implied(Link(Name(index), "∈", Integers(ONE, numeral(rows.pop()))))


def _at_every_row(given: Given, premises: Premises) -> Given:
    """A point meets x_i > 0 only if the least x_i does. Otherwise it would be tried at a few rows alone."""
    index, rows = given.index, _rows_under(given.link, premises)
    if not index or not rows:
        return given

    def over_the_rows(sign: str, gap: Node) -> Node:
        is_above = sign in ">≥"
        return Link(Series(index, gap, ONE, numeral(min(rows)), "min" if is_above else "max"), sign, ZERO)

    def everywhere(link: Node) -> Node:
        match link:
            case Link(left, "∈", Listed(members)):
                return over_the_rows("≤", Apply("abs", (Mul(tuple(minus(left, each) for each in members)),)))
            case Link(left, "∈", members):
                column = premises.column(left.family) if isinstance(left, Element) else None
                if isinstance(members, Integers) and not (column and column.is_whole):
                    return FALSE
                return Every(tuple(map(everywhere, as_bounds(link))))
            case Link(left, "=" | "≠" as sign, right):
                return over_the_rows("≤" if sign == "=" else ">", Apply("abs", (minus(left, right),)))
            case Link(left, sign, right):
                return over_the_rows(sign, minus(left, right))
        return link

    return replace(given, met=rewritten(given.met, everywhere))
