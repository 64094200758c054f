"""Links as givens: which hold for every index, within which bounds, and which others go without saying."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, takewhile
from operator import not_
from typing import Literal, assert_never

from msgspec.structs import replace

from mlesite.checker.bind.lower.comparisons import compared, with_exact_values
from mlesite.checker.bind.lower.components import index_ranges
from mlesite.checker.bind.lower.randomness import with_randomness
from mlesite.checker.bind.premises import Given, Hypothesis, Premises, implied
from mlesite.checker.parse.chance_tree import ABSTRACT
from mlesite.checker.parse.names.abbreviations import is_up_to_a_constant
from mlesite.checker.parse.printed.spelling import is_a_spread, own_word
from mlesite.checker.parse.syntax.chains import require_read
from mlesite.checker.parse.syntax.laws import Independence, Law
from mlesite.checker.parse.syntax.ranges import index_letters, is_unprinted, plain_names, subscripts_in, up_to, value_of
from mlesite.checker.parse.syntax.sets import as_a_run
from mlesite.checker.parse.tree import (
    INFINITY,
    MIRRORED,
    ONE,
    TWO,
    ZERO,
    Antiderivative,
    At,
    Clause,
    Element,
    Every,
    Integers,
    Interval,
    Link,
    Listed,
    Moment,
    Name,
    Node,
    Power,
    Probability,
    Series,
    Unknown,
    as_bounds,
    literal,
    numeral,
    substituted_in,
)
from mlesite.checker.parse.unreadable import Unreadable

RUNNING = frozenset("ijklt")  # as subscripts these run over all the observations, unless they are variables
UNREAD_RANGE = Integers(Name(own_word("first")), Name(own_word("last")))  # no printed index is known to be in it
_END_OF = {"<": "upper", "≤": "upper", ">": "lower", "≥": "lower"}


def running_in(node: Node) -> list[str]:
    return sorted(node.free & RUNNING & index_letters(node))


def limits_on(index: str, clause: Clause, others: frozenset[str]) -> Iterator[Link]:
    """In x_i > 0, i ≤ m the second part says how far the first goes. Beside x_j, i ≠ j only tells two apart."""
    own = Name(index)
    for link in chain.from_iterable(clause):
        if link.right == own:
            link = Link(own, MIRRORED.get(link.sign, link.sign), link.left)
        if link.left != own or link.right.free & (set("ij") - {index}) & others:
            continue
        if link.right.free & set("ij") or link.sign == "=":  # some members are left out, and it is not known which
            yield from as_bounds(Link(own, "∈", UNREAD_RANGE))
        if isinstance(link.right, Listed):
            link = replace(link, right=as_a_run(link.right) or UNREAD_RANGE)
        yield from (bound for bound in as_bounds(link) if bound.sign in "<≤>≥≠")


def limits_beside(node: Node, clauses: Sequence[Clause], place: int, own: Sequence[Link] = ()) -> tuple[Link, ...]:
    """Its `own`, or else the next bounds after its place. The last bounds before it close any end that those leave."""
    found = list(own)
    # The i ≠ j beside Cov(ε_i, ε_j) is about that formula alone.
    paired = (link.free for clause in clauses for links in clause for link in links if link.has(Moment))
    others = node.free.union(*(free for free in paired if free >= {"i", "j"}))
    for index in running_in(node):
        limits = [() if _has_members(clause) else tuple(limits_on(index, clause, others)) for clause in clauses]
        found += [] if own else _first_run(limits[place + 1 :])
        closed = {_END_OF.get(limit.sign) for limit in found if limit.left == Name(index)} - {None}
        if len(closed) < 2:
            found += [limit for limit in _first_run(limits[:place][::-1]) if _END_OF.get(limit.sign) not in closed]
    return tuple(found)


def _has_members(clause: Clause) -> bool:
    return any(map(subscripts_in, chain.from_iterable(clause)))


def _first_run(limits: list[tuple[Link, ...]]) -> list[Link]:
    return list(chain.from_iterable(takewhile(bool, dropwhile(not_, limits))))


def givens_of(clause: Clause, origin: Literal["given", "premise"], last_index: Node | None = None) -> Iterator[Given]:
    for links in clause:
        for link, exact in with_exact_values(links):
            require_read(link)
            if is_up_to_a_constant(link) or link.find(Antiderivative):
                hint = "If it says what a function is, mark it {.define}." if link.sign == "∝" else ""
                raise Unreadable("the checker cannot assume this", hint, link.relation)
            comparison = compared(link, exact)
            limits: list[Link] = []
            for index in running_in(link):
                limits += (*up_to(index, last_index), *limits_on(index, clause, frozenset("ij")))
            yield Given(link, comparison.holds, comparison.assumed, origin, limits=tuple(limits))


def givens_of_law(law: Law) -> Iterator[Given]:
    """Its parameters are fit for it, and its letter lies in the support. A continuous one never meets the ends."""
    if law.formulas:
        support = law.formulas.in_support.right
        inside = replace(support, shape="()") if isinstance(support, Interval) else support
        spreads = [Link(spread, "≥", ZERO) for spread in _spreads_in(law.parameters[1])] if law.is_normal else []
        for link in (*law.formulas.requires, *spreads, Link(law.subject, "∈", inside)):
            yield replace(implied(link), origin="law", source=law.source)


def _spreads_in(variance: Node) -> list[Node]:
    """A variance that is written σ² makes σ its root, which is not negative."""
    squared = (power.base for power in variance.find(Power) if power.exponent == TWO)
    return [base for base in squared if isinstance(base, Name) and is_a_spread(base.text) and base.text[0] in "στs"]


def supposing(premises: Premises, hypotheses: Sequence[Hypothesis]) -> Premises:
    """With more givens, laws and independences. It refuses a second law for one letter."""
    randomness, givens = premises.randomness, list[Given]()
    for each in hypotheses:
        match each:
            case Given():
                givens.append(each)
            case Law():
                if randomness.law_of(each.subject) not in (None, each):
                    hint = "Put each case in its own block."
                    raise Unreadable("this letter already has another distribution here", hint)
                randomness = replace(randomness, laws=(*randomness.laws, each))
                givens += givens_of_law(each)
            case Independence():
                randomness = replace(randomness, independence=(*randomness.independence, each))
            case _:
                assert_never(each)
    return replace(with_indices(premises, givens), randomness=randomness)


def with_indices(premises: Premises, givens: Iterable[Given]) -> Premises:
    """A given on x_i holds for every index, unless its index is a variable or has been given a value."""
    wider = premises.assuming(*givens)
    links = [given.link for given in wider.givens if given.origin != "implied"]
    ranges = [given.link for given in wider.givens if given.origin == "premise" and _counts_from_one(given.link)]
    plain = frozenset().union(*(plain_names(link) for link in links if link not in ranges))
    for definition in wider.definitions:
        plain |= plain_names(definition.body) - set(definition.head.parameters) | {definition.head.letter}
    fixed = {link.left.text for link in links if link.sign == "=" and isinstance(link.left, Name)}
    running = RUNNING - fixed - (plain - set("ij"))
    ranged = frozenset("lt") - fixed  # a bound on these is a range, where one on k may be about a count
    indexed = (
        replace(each, index=_index(each.link, running | ranged if each.limits else running)) for each in wider.givens
    )
    return replace(wider, givens=tuple(indexed))


def _counts_from_one(link: Link) -> bool:
    members = as_a_run(link.right) if isinstance(link.right, Listed) else link.right
    return link.sign == "∈" and isinstance(members, Integers) and members.lower == ONE


def _index(link: Link, running: frozenset[str]) -> str | None:
    indices = link.free & running & index_letters(link)
    if not indices:
        return None
    index = min(indices)
    is_bare = all(isinstance(subscript, Name) or index not in subscript.free for subscript in subscripts_in(link))
    if len(indices) > 1 or not is_bare or index in plain_names(link):
        hint = "A given on x_i holds for every index, so it can use one index, and only as a subscript."
        raise Unreadable("the checker cannot assume this for every index", hint, link.relation)
    return index


def prepared(premises: Premises, *nodes: Node) -> Premises:
    """What bears on some trees, with all that goes without saying, and with it settled which letters are random."""
    whole = Every(nodes)
    abstract = (it for it in premises.givens if premises.has(ABSTRACT, it.link))
    premises = premises.without(*abstract)  # only the rules for events and densities read those
    return with_randomness(whole, unspoken(whole, premises).bearing_on(*nodes))


def unspoken(link: Node, premises: Premises) -> Premises:
    """With what no author would think to write."""
    nodes = list(premises.within(link))
    series = [node for node in nodes if isinstance(node, Series)]
    found = list(_lengths_of_open_sums(link, premises))
    found += _in_the_sample(link, series, premises)
    found += index_ranges(link, premises)
    found += _for_each_value(nodes, premises)
    found += _of_defined_members(premises)
    if any(isinstance(node, Moment | Probability) for node in nodes):
        facts = [
            definition.fact for definition in premises.definitions if definition.fact and not definition.head.parameters
        ]
        found += map(implied, facts)
        for each in (*facts, *(given.link for given in premises.givens)):
            if each.sign == "=" and any(isinstance(side, Moment) and side.kind == "Var" for side in each.parts):
                found += [implied(Link(spread, "≥", ZERO)) for spread in _spreads_in(each)]
    return premises.assuming(*found)


def _lengths_of_open_sums(link: Node, premises: Premises) -> Iterator[Given]:
    """A sum without limits has some terms. Away from such a sum, N_all is a name like any other."""
    links = (link, *(given.link for given in premises.givens))
    for name in sorted(filter(is_unprinted, premises.names_of(*links))):
        if any(series.upper == Name(name) for series in premises.find(Series, *links)):
            yield implied(Link(Name(name), "∈", Integers(ONE, INFINITY)))


def _in_the_sample(link: Node, series: list[Series], premises: Premises) -> Iterator[Given]:
    """Beside a sum over the observations, a free x_i is one of them."""
    ranges = {(each.lower, each.upper) for each in series if each.body.find(Element) or premises.uses(each.body)}
    bare = {subscript.text for subscript in subscripts_in(link) if isinstance(subscript, Name)}
    spoken_of = frozenset().union(*(plain_names(given.link) for given in premises.givens if given.link.sign != "≠"))
    if len(ranges) == 1:
        lower, upper = ranges.pop()
        for index in sorted(bare & link.free & set("ij") - spoken_of - plain_names(link)):
            if literal(lower) is not None and upper.free <= premises.names_of(link) - {index}:
                yield implied(Link(Name(index), "∈", Integers(lower, upper)))


def _of_defined_members(premises: Premises) -> Iterator[Given]:
    """x_i ∈ {0, 1} holds of an x_2 that is defined. A list that is defined outright is tried at its first members."""
    for given in (given for given in premises.givens if given.index):
        index, numbers = given.index or "", set[int]()
        for definition in premises.uses(given.link):
            subscript = definition.head.letter.partition("_")[2].strip("{}")
            if subscript.isdigit() and not definition.head.slots:
                numbers.add(int(subscript))
            elif len(definition.head.indices) == 1 and premises.letters_of(given.link) == {index}:
                numbers.update((2, 3))
        for number in sorted(numbers - {0}):
            if not any(_rules_out(limit, number) for limit in given.limits):
                yield implied(substituted_in(given.link, {index: numeral(number)}))


def _rules_out(limit: Link, number: int) -> bool:
    end = literal(limit.right)
    if end is None:
        return limit.sign in ">≥≠"
    return not {"<": number < end, "≤": number <= end, ">": number > end, "≥": number >= end, "≠": number != end}[
        limit.sign
    ]


def _for_each_value(nodes: list[Node], premises: Premises) -> Iterator[Given]:
    """p(x) > 0 holds for each x that a sum without limits runs over."""
    families = {node.family for node in nodes if isinstance(node, Element)}
    for given in premises.givens:
        if given.link.sign in "<≤>≥≠" and given.link.find(Unknown) and not given.index:
            for letter in sorted(given.link.free):
                if value_of(letter, "i").family in families:
                    yield implied(substituted_in(given.link, {letter: value_of(letter, "i")}), "i")


def copied_for(premises: Premises, name: str, twin: str) -> list[Given]:
    """What is given of one letter, said of another."""
    own = [given for given in premises.givens if name in premises.names_of(given.link) and given.link.sign != "≈"]
    return [implied(moved(given.link, name, Name(twin), premises), given.index) for given in own]


def moved(link: Link, name: str, value: Node, premises: Premises) -> Link:
    """The link with a letter set to a value, in the definitions that it uses too."""

    def side_at(side: Node) -> Node:
        if isinstance(side, Interval | Integers | Listed):
            return side.with_parts(side_at)
        if name not in premises.names_of(side):
            return side
        return value if side == Name(name) else At(name, side, value)

    return link.with_parts(side_at)
