"""Probabilities of events, as sums of the probabilities of the 2ᵏ cells into which k events cut the sample space.

The letters are the probabilities of the intersections, P(A), P(B) and P(A ∩ B), so that a message can name them. Each
cell is a sum of those, by inclusion and exclusion, and is not negative.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import nan, prod
from random import Random

from msgspec.structs import replace

from mlesite.checker.bind.lower.questions import question
from mlesite.checker.bind.premises import OPAQUE, Given, Premises, implied, with_trees
from mlesite.checker.bind.tasks import Doubt, EventReading, Granted
from mlesite.checker.parse.chance_tree import (
    ABSTRACT,
    CERTAIN,
    Complement,
    Event,
    EventProbability,
    Intersection,
    Occurs,
    Union,
    Variables,
)
from mlesite.checker.parse.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Binder,
    Call,
    Chain,
    Definition,
    Derivative,
    Div,
    Extremum,
    Head,
    Link,
    Listed,
    Moment,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Unknown,
    literal,
    numeral,
    product_of,
    rewritten,
    sum_of,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain

MAX_EVENTS, _FEW_EVENTS = 5, 3
_TRIALS, _ROUNDS = 12, 50

Cell = frozenset[Occurs]  # the events that happen in it


def probability_in(node: Node, premises: Premises) -> EventProbability | None:
    """What a call, of a P that the page may have defined for that one event, is the probability of."""
    if isinstance(node, Call) and not node.arguments and node.head in premises.defined:
        node = premises.defined[node.head].stands_for or node
    if isinstance(node, Unknown) and node.meanings and node.meanings.arguments == node.arguments:
        return next((each for each in node.meanings.nodes if isinstance(each, EventProbability)), None)
    return None


def probabilities_in(node: Node, premises: Premises) -> list[EventProbability]:
    return list(filter(None, (probability_in(each, premises) for each in premises.within(node))))


def event_reading(link: Link, exact: Node, chain: Chain, premises: Premises) -> EventReading:
    """P(A ∪ B) ≤ 1 as P(A) + P(B) − P(A ∩ B) ≤ 1, with what the givens say of A and B."""
    givens, atoms = _bearing_on(link, premises)
    _refuse_a_third_result(link, atoms, premises)
    own, nearer = _atoms_in(link, premises), None
    near = [given for given in givens if _atoms_in(given.link, premises) <= own]
    if near != givens and len(atoms) > _FEW_EVENTS and len(own) <= MAX_EVENTS and _can_be_met(link, near, premises):
        nearer = _reading(link, exact, chain, premises, near, tuple(atom for atom in atoms if atom in own))
        nearer = replace(nearer, question=replace(nearer.question, doubt=Doubt.TOO_MANY_EVENTS))
    if len(atoms) <= MAX_EVENTS:
        return replace(_reading(link, exact, chain, premises, givens, atoms), nearer=nearer)
    if not nearer:
        raise Unreadable(f"this rests on {len(atoms)} events, and the limit is {MAX_EVENTS}")
    return nearer


def _refuse_a_third_result(link: Link, atoms: tuple[Occurs, ...], premises: Premises) -> None:
    """− is read as the complement of +. A word that never meets either in one call may be neither."""
    calls = [
        it for each in (link, *(given.link for given in premises.givens)) for it in probabilities_in(each, premises)
    ]
    for plus in (it for it in atoms if it.text.endswith("+") and any(Complement(it) in call.walk() for call in calls)):
        met = {atom for call in calls if plus in call.walk() for atom in call.find(Occurs)}
        if apart := {atom for call in calls for atom in call.event.find(Occurs) if atom.kind == "other"} - met:
            raise Unreadable(f"{min(map(plain, apart))} may be a third result beside + and −", "Name each by a letter.")


def _can_be_met(link: Link, givens: list[Given], premises: Premises) -> bool:
    """Whether these givens show that each of its conditions is possible, so that no other given can rule one out."""
    possible = [*_given_as_positive(givens, premises), CERTAIN]
    possible += [call.condition for given in givens for call in probabilities_in(given.link, premises)]
    conditions = [*(call.condition for call in probabilities_in(link, premises)), *_in_odds(link, premises)]
    cells = _subsets(list(_atoms_in(link, premises)))
    return all(_holds_one_of(condition, possible, cells) for condition in conditions)


def _holds_one_of(event: Event, smaller: list[Event], cells: list[Cell]) -> bool:
    return any(all(_happens(event, cell) for cell in cells if _happens(each, cell)) for each in smaller)


def _reading(
    link: Link, exact: Node, chain: Chain, premises: Premises, givens: list[Given], atoms: tuple[Occurs, ...]
) -> EventReading:
    space = _SampleSpace(atoms, givens, premises, isinstance(link.left, Event))
    events = Granted("events", atoms)
    others = [each for each in premises.givens if not _is_about_events(each, premises)]
    parsed = link, replace(premises, givens=(*givens, *others))
    if isinstance(link.left, Event):
        return replace(_of_sets(link, space, premises, events), parsed=parsed)
    stated = [with_trees(given, space.lowered) for given in givens if not given.link.has(*ABSTRACT)]
    lowered, exact = link.with_parts(space.lowered), space.lowered(exact)
    used = premises.uses(link, *(given.link for given in givens))
    for each in used:
        _refuse_a_parameter_in_an_event(each, premises)
    definitions = [replace(each, body=space.lowered(each.body)) for each in used]
    stated += [each for given in givens for each in space.meaning_of(given)]
    stated += space.independences()
    stated += space.emptied()
    beside = (call.condition for each in chain for call in probabilities_in(each, premises))  # its bars count too
    space.conditions |= {it: None for it in beside if it != CERTAIN and set(it.find(Occurs)) <= set(atoms)}
    space.conditions |= dict.fromkeys(_in_odds(link, premises))
    conditions = [space.named(EventProbability("P", each)) for each in space.conditions]
    positive = [implied(Link(each, ">", ZERO)) for each in conditions]
    positive += space.larger_than([*space.conditions, *_given_as_positive(givens, premises)])
    wider = Premises(
        (*space.definitions.values(), *definitions, *(each for each in premises.definitions if each not in used)),
        (*stated, *others, *positive),
        declarations=premises.declarations,
    )
    cells = tuple(implied(Link(space.chance_of({cell}), "≥", ZERO)) for cell in space.cells)
    asked = question(lowered, exact, wider, beside=(*conditions, *(Name(name) for name, _ in space.letters())))
    return EventReading(
        replace(asked, granted=(events, Granted("positive", tuple(conditions)))),
        cells,
        tuple(space.letters()),
        tuple(positive),
        tuple(space.trials([wider.names_of(given.link) for given in stated if given.link.sign == "="], givens)),
        link.sign != "≈" and _is_a_rule(link, givens, atoms, premises),
        parsed,
    )


def _in_odds(link: Link, premises: Premises) -> Iterator[Event]:
    """The events of the conditional probabilities that it divides by, or takes the log of."""
    logged = [each.arguments[0] for each in premises.find(Apply, link) if each.function == "log"]
    waiting = [*logged, *(each.bottom for each in premises.find(Div, link))]
    for node in waiting:  # the list grows by the factors of each
        waiting += node.parts if isinstance(node, Mul | Div) else ()
        if (call := probability_in(node, premises)) and call.condition != CERTAIN:
            yield Intersection((call.event, call.condition))


def _given_as_positive(givens: list[Given], premises: Premises) -> Iterator[Event]:
    for link in (given.link for given in givens):
        larger = {">": link.left, "<": link.right}.get(link.sign)
        larger = link.left if link.sign == "=" and _is_positive(link.right) else larger if ZERO in link.parts else None
        if larger and (call := probability_in(larger, premises)):
            yield Intersection((call.event, call.condition))


def _is_positive(number: Node) -> bool:
    return all(isinstance(it, Mul | Div | Power) or (literal(it) or 0) > 0 for it in number.walk())


def _refuse_a_parameter_in_an_event(definition: Definition, premises: Premises) -> None:
    """A call of the function could not reach a letter that is only spelt."""
    calls = (each for each in definition.body.walk() if probability_in(each, premises))
    if any(call.free & set(definition.head.parameters) for call in calls):
        raise Unreadable(f"the checker cannot follow the argument of {definition.head.letter} into an event")


def _is_about_events(given: Given, premises: Premises) -> bool:
    return given.link.has(*ABSTRACT) or bool(probabilities_in(given.link, premises))


def _atoms_in(node: Node, premises: Premises) -> set[Occurs]:
    return {atom for each in (node, *probabilities_in(node, premises)) for atom in each.find(Occurs)}


def _bearing_on(link: Link, premises: Premises) -> tuple[list[Given], tuple[Occurs, ...]]:
    """The givens that are joined to the link by their events or letters, and the events of all of these."""
    waiting = [given for given in premises.givens if _is_about_events(given, premises)]
    for each in premises.definitions:  # P(A) = 0.3 may be marked as a definition
        if each.stands_for and not each.head.parameters and probability_in(each.stands_for, premises):
            fact = Link(each.stands_for, "=", each.body)
            waiting.append(Given(fact, fact, fact, source=each.source))
    atoms, names = _atoms_in(link, premises), premises.names_of(link)
    taken = [given for given in waiting if given.link.has(Variables)]
    while True:
        subjects = {atom.subject for atom in atoms if atom.equals}
        met = [
            given
            for given in waiting
            if given not in taken
            if any(it in atoms or it.subject in subjects for it in _atoms_in(given.link, premises))
            or names & premises.names_of(given.link)
        ]
        if not met:
            return [given for given in waiting if given in taken], tuple(sorted(atoms, key=plain))
        taken += met
        atoms = atoms.union(*(_atoms_in(given.link, premises) for given in met))
        names |= premises.names_of(*(given.link for given in met))


def _happens(event: Event, cell: Cell) -> bool:
    match event:
        case Complement(inner):
            return not _happens(inner, cell)
        case Intersection(events):
            return all(_happens(each, cell) for each in events)
        case Union(events):
            return any(_happens(each, cell) for each in events)
    return event in cell


def _breaks(link: Link, cell: Cell) -> bool:
    """Whether a relation between two events leaves no outcome in this cell."""
    assert isinstance(link.left, Event) and isinstance(link.right, Event)
    left, right = _happens(link.left, cell), _happens(link.right, cell)
    return {"=": left != right, "⊆": left and not right, "⊇": right and not left}[link.sign]


def _ruled_out_by(link: Link, cells: list[Cell], premises: Premises) -> Iterator[Event]:
    """What has no probability: by P(A ∣ B) = 0 or 1, or as it lies outside disjoint events that add up to 1."""
    terms = [probability_in(it, premises) for it in (link.left.terms if isinstance(link.left, Add) else (link.left,))]
    calls = list(filter(None, terms))
    if link.sign != "=" or calls != terms or len({call.condition for call in calls}) > 1:
        return
    either, condition = Union(tuple(call.event for call in calls)), calls[0].condition
    if link.right == ZERO:
        yield Intersection((either, condition))
    elif link.right == ONE and all(sum(_happens(call.event, cell) for call in calls) < 2 for cell in cells):
        yield Intersection((Complement(either), condition))


def _subsets(atoms: Sequence[Occurs]) -> list[Cell]:
    return [frozenset(some) for size in range(len(atoms) + 1) for some in combinations(atoms, size)]


class _SampleSpace:
    """Collects, as trees are lowered, the names that they need and the events that they condition on."""

    def __init__(self, atoms: tuple[Occurs, ...], givens: list[Given], premises: Premises, is_of_sets: bool) -> None:
        self.atoms, self._premises = atoms, premises
        self._all = _subsets(atoms)
        self.inclusions = [given for given in givens if isinstance(given.link.left, Event)]
        self.cells = [cell for cell in self._all if self._is_possible(cell)]
        for given in () if is_of_sets else givens:
            for event in _ruled_out_by(given.link, self.cells, premises):
                self.cells = [cell for cell in self.cells if not _happens(event, cell)]
        self.definitions: dict[str, Definition] = {}
        self._calls: dict[EventProbability, None] = {}
        self.conditions: dict[Event, None] = {}

    def _is_possible(self, cell: Cell) -> bool:
        return self._has_one_value(cell) and not any(_breaks(given.link, cell) for given in self.inclusions)

    def _has_one_value(self, cell: Cell) -> bool:
        """X = 0 and X = 1 exclude each other, and given X ∈ {0, 1} one of them happens."""
        for subject in {atom.subject for atom in self.atoms if atom.equals}:
            own = {atom: literal(atom.equals) for atom in self.atoms if atom.equals and atom.subject == subject}
            taken = {value for atom, value in own.items() if atom in cell}
            ranges = (
                it.link.right for it in self._premises.givens if plain(it.link.left) == subject and it.link.sign == "∈"
            )
            is_covered = any(isinstance(it, Listed) and {*map(literal, it.members)} <= {*own.values()} for it in ranges)
            if len(taken) > 1 or (is_covered and not taken):
                return False
        return True

    def larger_than(self, events: list[Event]) -> Iterator[Given]:
        """An event that holds one of these has a positive probability too."""
        for call in self._calls:
            both = Intersection((call.event, call.condition))
            if _holds_one_of(both, events, self.cells):
                yield implied(Link(self.of(both), ">", ZERO))

    def letters(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        for some in self._all[1:]:
            yield self._letter_for(some).text, tuple(place for place, cell in enumerate(self.cells) if some <= cell)

    def trials(self, equations: list[frozenset[str]], givens: list[Given]) -> Iterator[tuple[Given, ...]]:
        """Each equation is left to settle its longest intersection. The others come from a small sample space."""
        free = dict(self.letters())
        for names in sorted(equations, key=len):
            free.pop(next((name for name in reversed(free) if name in names), ""), None)
        for trial in range(_TRIALS if free and self.cells else 1):
            rng = Random(trial)
            weights = [rng.choice((1, 1, 2, 4)) for _ in self.cells]
            shares = {name: Fraction(sum(weights[at] for at in own), sum(weights) or 1) for name, own in free.items()}
            yield tuple(implied(Link(Name(name), "=", numeral(share))) for name, share in shares.items())
            if trial == 1 and equations:
                fitted = self._fitted(givens)
                yield tuple(
                    implied(Link(Name(name), "=", numeral(sum((fitted[at] for at in own), Fraction()))))
                    for name, own in free.items()
                )

    def _fitted(self, givens: list[Given]) -> list[Fraction]:
        """A probability for each cell, scaled in turn until each P(A ∣ B) is near what it is given to be."""
        weights = [1 / len(self.cells)] * len(self.cells)

        @cache
        def places(*events: Event) -> list[int]:
            return [at for at, cell in enumerate(self.cells) if _happens(Intersection(events), cell)]

        def mass(*events: Event) -> float:
            return sum(weights[at] for at in places(*events))

        def value(node: Node) -> float:
            if call := probability_in(node, self._premises):
                return mass(call.event, call.condition) / (mass(call.condition) or nan)
            if (number := literal(node)) is not None:
                return float(number)
            if isinstance(node, Power) and 0 <= (base := value(node.base)) <= 1:
                return float(base ** abs(value(node.exponent)))
            if isinstance(node, Mul):
                return prod(map(value, node.parts))
            return {Add: 1, Neg: -1}.get(type(node), nan) * sum(map(value, node.parts))

        for link in [given.link for given in givens if given.link.sign == "="] * _ROUNDS:
            call, wanted = probability_in(link.left, self._premises), value(link.right)
            if call and 0 <= wanted <= 1 and 0 < (share := value(link.left)) < 1:
                for at in places(call.condition):
                    weights[at] *= wanted / share if at in places(call.event) else (1 - wanted) / (1 - share)
        return [Fraction(round(weight * 10**12), 10**12) for weight in weights]

    def emptied(self) -> Iterator[Given]:
        for cell in self._all:
            if cell not in self.cells:
                source = next((given.source for given in self.inclusions if _breaks(given.link, cell)), "")
                yield replace(implied(Link(self.chance_of({cell}), "=", ZERO)), source=source)

    def _letter_for(self, some: Cell) -> Name:
        events = tuple(atom for atom in self.atoms if atom in some)
        return Name(plain(EventProbability("P", events[0] if len(events) == 1 else Intersection(events))))

    def chance_of(self, cells: Iterable[Cell]) -> Node:
        counts = Counter[Cell]()
        for cell in cells:
            counts.update({some: (-1) ** len(some - cell) for some in self._all if cell <= some})
        terms: list[Node] = []
        for some in (some for some in self._all if counts[some]):
            size = [numeral(abs(counts[some]))] if abs(counts[some]) > 1 or not some else []
            term = product_of((*size, *([self._letter_for(some)] if some else [])))
            terms.append(term if counts[some] > 0 else Neg(term))
        return sum_of(tuple(terms)) if terms else ZERO

    def of(self, *events: Event) -> Node:
        """The probability that all of them happen."""
        return self.chance_of(cell for cell in self._all if _happens(Intersection(events), cell))

    def named(self, call: EventProbability) -> Name:
        name, value = Name(plain(replace(call, letter="P"))), self.of(call.event, call.condition)
        self._calls[call] = None
        if call.condition != CERTAIN:
            self.conditions[call.condition] = None
            value = Div(value, self.named(EventProbability("P", call.condition)))
        if value != name:
            self.definitions.setdefault(name.text, Definition(Head(name.text), value))
        return name

    def lowered(self, tree: Node) -> Node:
        for node in tree.walk():
            if isinstance(node, Binder | Derivative | Extremum | Moment) and probabilities_in(node, self._premises):
                raise Unreadable("the checker cannot vary, sum or average the probability of an event")

        def change(node: Node) -> Node:
            call = probability_in(node, self._premises)
            return self.named(call) if call else node

        return rewritten(tree, change)

    def meaning_of(self, given: Given) -> Iterator[Given]:
        """Of A ⟂ B ∣ C. It holds given C, and says nothing of the complement of C."""
        first, second = given.link.parts
        if isinstance(first, Variables) and isinstance(second, Variables):
            condition = tuple(atom for atom in self.atoms if atom.subject in second.given)
            if sorted(atom.subject for atom in condition if atom.equals or atom.kind != "other") == sorted(
                second.given
            ):
                for link in self._factorised([first.names, second.names], condition):
                    yield Given(link, link, link, source=given.source)

    def independences(self) -> Iterator[Given]:
        for group in self._premises.randomness.independence:
            if all(isinstance(member, Name) or not member.free for member in group.members):
                yield from map(implied, self._factorised([(plain(member),) for member in group.members], ()))

    def _factorised(self, groups: list[tuple[str, ...]], condition: tuple[Occurs, ...]) -> Iterator[Link]:
        choices = (_subsets([atom for atom in self.atoms if atom.subject in group]) for group in groups)
        for choice in product(*choices):
            chosen = [Intersection(tuple(some)) for some in choice if some]
            if len(chosen) > 1:
                scale = [self.of(*condition)] * (len(chosen) - 1) if condition else []
                joint = product_of((self.of(*chosen, *condition), *scale))
                yield Link(joint, "=", Mul(tuple(self.of(each, *condition) for each in chosen)))


def _of_sets(link: Link, space: _SampleSpace, premises: Premises, events: Granted) -> EventReading:
    """A relation between events holds if the number of cells that break it is 0."""
    broken = sum(_breaks(link, cell) for cell in space.cells)
    counted = replace(link, left=numeral(broken), sign="=", right=ZERO)
    asked = question(counted, counted.left, Premises())
    shown = Premises(givens=tuple(replace(implied(Link(ONE, "=", ONE)), source=it.source) for it in space.inclusions))
    is_a_rule = set(link.left.find(Occurs)) == set(link.right.find(Occurs)) and not premises.declared(*OPAQUE)
    doubt = None if is_a_rule else Doubt.EVENTS_MAY_BE_RELATED
    return EventReading(replace(asked, link=link, exact=link.left, premises=shown, granted=(events,), doubt=doubt))


def _is_a_rule(link: Link, givens: list[Given], atoms: tuple[Occurs, ...], premises: Premises) -> bool:
    """Whether it speaks of any events. H and T, which meet in no one call, may be complements by the prose."""
    sides = [_atoms_in(side, premises) for side in link.parts]
    calls = [
        set(call.find(Occurs))
        for each in (link, *(it.link for it in givens))
        for call in probabilities_in(each, premises)
    ]
    are_related = all(any({one, other} <= call for call in calls) for one, other in combinations(atoms, 2))
    is_opaque = {"P", *(atom.subject for atom in atoms)} & premises.declared(*OPAQUE).keys()
    are_letters = all(atom.kind == "capital" for atom in atoms)
    has_strays = bool(premises.undefined(premises.names_of(link)))
    has_strays |= any(atom.text == "S" for atom in sides[0] ^ sides[1])  # which may be the sample space
    has_strays |= any(atom.text in premises.names_of(it.link) for it in premises.givens for atom in atoms)  # A = B
    adds_up = ONE in link.parts and len(probabilities_in(link, premises)) > 1
    return (bool(sides[0] & sides[1]) or adds_up) and are_related and are_letters and not is_opaque and not has_strays
