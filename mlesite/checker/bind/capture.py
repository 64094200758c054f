"""A name keeps the meaning that it had: a definition takes along the values, laws and conditions of its letters.

With k = 3 and p₁ = k/10 in one section, and k = 9 in the next, p₁ is k′/10 there, with k′ = 3. Where k is not given
again, it needs no new name.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from mlesite.checker.bind.premises import Given, Hypothesis, letter_of, trees_of, with_trees
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.printed.spelling import ACCENTS, has_accent, primed
from mlesite.checker.parse.syntax.laws import Law
from mlesite.checker.parse.tree import (
    Apply,
    Definition,
    Div,
    Element,
    Extremum,
    Head,
    Listed,
    Moment,
    Name,
    Node,
    Probability,
    Root,
    Series,
    renamed,
)


@dataclass
class Captured:
    """The definitions, and the hypotheses that they bring with them."""

    definitions: dict[Head, Definition]
    brought: list[Hypothesis] = field(default_factory=list)
    earlier: dict[str, tuple[str, Head]] = field(default_factory=dict)  # each new name, its letter and who keeps it
    lapsed: list[Hypothesis] = field(default_factory=list)  # conditions that were not brought, and must be possible


class Origin(NamedTuple):
    """Where a definition was made."""

    hypotheses: Sequence[Hypothesis]  # in force there
    restated: frozenset[str]  # letters that have been spoken of anew since, other than by a given that is read


def captured(
    known: Definitions, roots: Sequence[Node], here: Sequence[Hypothesis], origins: Mapping[Head, Origin]
) -> tuple[Captured, Captured]:
    """The reading to prove a claim in, and one that a reader might prefer. It is false only if it is so in both.

    `here` is in force at the claim, whose trees are the `roots`.
    """
    kept = {head: taken_by(known.defined[head], origin.hypotheses, known) for head, origin in origins.items()}
    capture = _Capture(known, roots, here, kept)
    for definition in sorted((known.defined[head] for head in kept), key=lambda each: len(known.uses(each.body))):
        capture.take(definition, origins[definition.head])
    return capture.strict, capture.loose


def is_a_formula(head: Head) -> bool:
    """θ̂ and x̄ tell a reader how they are worked out from any data, where p₁ and θ̂₁ name one number."""
    return has_accent(head.letter, ACCENTS) and "_" not in head.letter


def letters_in(hypothesis: Hypothesis, known: Definitions) -> frozenset[str]:
    """Without the index of one that holds for every index."""
    trees = trees_of(hypothesis)
    has_members = any(tree.has(Element) for tree in trees)
    return known.letters_of(*trees) - set("ij" if has_members else "")


def fixed_by(hypothesis: Hypothesis, known: Definitions) -> frozenset[str]:
    """The letters to which it gives a value or a law. Any other hypothesis is a condition."""
    if isinstance(hypothesis, Law):
        return frozenset({letter_of(hypothesis.subject)})
    if not isinstance(hypothesis, Given):
        return frozenset()
    link = hypothesis.link
    if link.sign not in "=≈" and not (isinstance(link.right, Listed) and len(link.right.members) == 1):
        return frozenset()
    for side, other in ((link.left, link.right), (link.right, link.left)):
        if isinstance(side, Name | Element) and (side is link.left or not known.letters_of(other)):
            return frozenset({letter_of(side)})
        lengths = known.letters_of(*(series.upper for series in known.find(Series, side)))
        letters = known.undefined(known.letters_of(side) - lengths - set("ij"))
        if len(letters) == 1 and letters.isdisjoint(known.letters_of(other)):  # as in E[X] = 3 and ∑ x_i = 10
            return letters
    return frozenset()


def taken_by(definition: Definition, hypotheses: Sequence[Hypothesis], known: Definitions) -> list[Hypothesis]:
    """Those that shared letters lead to from its body. What is said of a parameter is no part of a function."""
    parameters = frozenset(definition.head.parameters)
    usable = [each for each in hypotheses if isinstance(each, Law) or parameters.isdisjoint(letters_in(each, known))]
    return _joined(known.letters_of(definition.body) - parameters, usable, known)


def _joined(letters: frozenset[str], hypotheses: Sequence[Hypothesis], known: Definitions) -> list[Hypothesis]:
    """A value or a law is reached only through the letter that it fixes, and a condition through any of its own."""
    found: list[Hypothesis] = []
    while new := [
        each for each in hypotheses if each not in found and not letters.isdisjoint(_reached_through(each, known))
    ]:
        found += new
        letters = letters.union(*(letters_in(each, known) for each in new))
    return [each for each in hypotheses if each in found]


def _reached_through(hypothesis: Hypothesis, known: Definitions) -> frozenset[str]:
    return known.letters_of(*map(Name, fixed_by(hypothesis, known))) or letters_in(hypothesis, known)


def is_among(hypothesis: Hypothesis, others: Iterable[Hypothesis]) -> bool:
    """X ∼ F and X ∼ G are one law to the prover, and two to a reader."""
    return any(each == hypothesis and getattr(each, "name", "") == getattr(hypothesis, "name", "") for each in others)


class _Capture:
    def __init__(
        self,
        known: Definitions,
        roots: Sequence[Node],
        here: Sequence[Hypothesis],
        kept: Mapping[Head, list[Hypothesis]],
    ) -> None:
        self.known, self.here, self.kept = known, here, kept
        self.trees = (*roots, *(tree for each in here for tree in trees_of(each)))
        self.strict, self.loose = Captured(dict(known.defined)), Captured(dict(known.defined))
        self._names: dict[tuple[object, ...], str] = {}

    def take(self, definition: Definition, origin: Origin) -> None:
        """Settle one definition, after those that it uses."""
        known, head = self.known, definition.head
        given_again = self._given_again(origin.hypotheses) | origin.restated
        own = [each for each in self.kept[head] if not self._gives_way(each, definition, given_again, origin)]
        values = [each for each in own if fixed_by(each, known)]
        changed = {
            letter
            for each in values
            if not is_among(each, self.here)
            and (given_again & _reached_through(each, known) or self._has_a_rival(each))
            for letter in fixed_by(each, known)
        }
        for _ in values:  # with μ given again, X ∼ N(μ, 1) is another law
            changed |= {it for each in values if changed & letters_in(each, known) for it in fixed_by(each, known)}
        names = {letter: self._name(letter, self._version(letter, values)) for letter in sorted(changed)}
        self.strict.earlier |= {new: (letter, head) for letter, new in names.items()}
        names = self._with_copies(head, names, own) if names else names
        rename = partial(renamed, names=names)
        self.strict.definitions[head] = _with_renamed(self.strict.definitions[head], names)
        for each in own:
            fixed, letters = fixed_by(each, known), letters_in(each, known)
            if letters & changed:
                if fixed or not letters & given_again - changed:
                    self.strict.brought.append(with_trees(each, rename))
            elif is_among(each, self.here):
                continue
            elif fixed or not letters & given_again:
                self.loose.brought.append(each)
                if not self._is_open(fixed or letters - _needing_bounds(definition, known), each):
                    self.strict.brought.append(each)
            elif not (head.parameters or is_a_formula(head)) or not isinstance(each, Given) or each.link.sign == "=":
                self.strict.lapsed.append(each)

    def _gives_way(
        self, hypothesis: Hypothesis, definition: Definition, given_again: frozenset[str], origin: Origin
    ) -> bool:
        """A statistic is no number: X̄ is the mean of the sample in view, and Z = X − μ has a value once X has."""
        known = self.known
        if isinstance(hypothesis, Given) and not hypothesis.link.has(Moment):
            return False
        averaged = known.letters_of(*known.find(Moment, definition.body), *known.find(Probability, definition.body))
        new = [each for each in self.here if not is_among(each, origin.hypotheses)]
        values = [each for each in new if isinstance(each, Given) and isinstance(each.link.left, Name | Element)]
        serves = new if is_a_formula(definition.head) else values
        letters = frozenset().union(*(fixed_by(each, known) for each in serves)) & given_again - averaged
        return not letters.isdisjoint(_reached_through(hypothesis, known))

    def _given_again(self, made_under: Sequence[Hypothesis]) -> frozenset[str]:
        """The letters that have a value, a law or a bound at the claim which they had not at the definition."""
        new = (each for each in self.here if not is_among(each, made_under))
        return frozenset().union(*(_reached_through(each, self.known) for each in new))

    def _has_a_rival(self, value: Hypothesis) -> bool:
        """Another definition keeps another value of the same letter."""
        letters = _reached_through(value, self.known)
        return any(
            not is_among(value, others)
            and any(fixed_by(each, self.known) and letters & _reached_through(each, self.known) for each in others)
            for others in self.kept.values()
        )

    def _is_open(self, letters: frozenset[str], value: Hypothesis) -> bool:
        """The claim also reaches the letter by itself, so it may be meant for all of its values."""
        others = tuple(each for each in self.known.definitions if value not in self.kept.get(each.head, ()))
        return not letters.isdisjoint(Definitions(others).letters_of(*self.trees))

    def _version(self, letter: str, values: Sequence[Hypothesis]) -> tuple[object, ...]:
        return tuple((each, getattr(each, "name", "")) for each in _joined(frozenset({letter}), values, self.known))

    def _name(self, letter: str, version: tuple[object, ...]) -> str:
        """Definitions that keep one value of a letter share its new name."""
        if (letter, *version) not in self._names:
            name = primed(letter)
            while name in self._names.values() or any(name in each.body.free for each in self.known.definitions):
                name = primed(name)
            self._names[letter, *version] = name
        return self._names[letter, *version]

    def _with_copies(self, head: Head, names: dict[str, str], own: Sequence[Hypothesis]) -> dict[str, str]:
        """A definition that left the letters open serves other claims too, so a copy of it takes the new names."""
        current = Definitions(tuple(self.strict.definitions.values()))
        used = current.uses(current.defined[head].body, *(tree for each in own for tree in trees_of(each)))
        copied = [
            each
            for each in used
            if each.head != head and each.head.letter not in names
            if names.keys() & current.letters_of(each.body) - set(each.head.parameters)
        ]
        names = names | {each.head.letter: self._name(each.head.letter, tuple(names.items())) for each in copied}
        for each in copied:
            copy = replace(_with_renamed(each, names), head=replace(each.head, letter=names[each.head.letter]))
            self.strict.definitions[copy.head] = copy
        return names


def _needing_bounds(definition: Definition, known: Definitions) -> frozenset[str]:
    """The letters without whose conditions it may have no value: k/n needs n ≠ 0."""
    parts: list[Node] = []
    for node in known.within(definition.body):
        if isinstance(node, Div):
            parts.append(node.bottom)
        elif isinstance(node, Series):
            parts += (node.lower, node.upper)
        elif isinstance(node, Root | Extremum) or (
            isinstance(node, Apply) and node.function not in ("abs", "max", "min")
        ):
            parts.append(node)
    return known.letters_of(*parts)


def _with_renamed(definition: Definition, names: Mapping[str, str]) -> Definition:
    free = {letter: new for letter, new in names.items() if letter not in definition.head.parameters}
    return with_trees(definition, partial(renamed, names=free)) if free else definition
