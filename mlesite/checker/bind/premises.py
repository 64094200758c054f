"""What a claim may rest on: definitions, givens, and what is said of random variables."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from typing import Any, Literal, TypeVar, assert_never

from msgspec.structs import replace

from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.frozen import Frozen, compared_without
from mlesite.checker.parse.printed.spelling import looks_random
from mlesite.checker.parse.syntax.laws import Independence, Law
from mlesite.checker.parse.syntax.probability import LawFormulas
from mlesite.checker.parse.syntax.ranges import is_unprinted
from mlesite.checker.parse.tree import Definition, Element, Extremum, Link, Name, Node
from mlesite.values.data import Column, DataSet

Variable = Name | Element
Held = TypeVar("Held", bound="Hypothesis | Definition | LawFormulas")


@compared_without("source", "is_distant")
class Given(Frozen):
    link: Link  # as it is printed
    met: Node  # a point that meets this meets the link
    assumed: Node  # and this is all that a proof may take from it; the two differ for ≈
    origin: Literal["given", "premise", "law", "implied"] = "given"
    index: str | None = None  # the letter of a given that holds for every index, such as the i of x_i > 0
    limits: tuple[Link, ...] = ()  # printed with it, each with an index on its left
    source: str = ""  # of the formula that states it, if one does
    is_distant: bool = False  # it stands outside the claim's paragraph


def implied(link: Link, index: str | None = None) -> Given:
    return Given(link, link, link, "implied", index)


Hypothesis = Given | Law | Independence  # one of the things that a formula marked {.given} states


def trees_of(hypothesis: Hypothesis) -> tuple[Node, ...]:
    match hypothesis:
        case Given():
            return hypothesis.link, *hypothesis.limits
        case Law():
            return hypothesis.subject, *hypothesis.parameters, *hypothesis.given, *hypothesis.limits
        case Independence():
            return *hypothesis.members, *hypothesis.limits
        case _:
            assert_never(hypothesis)


def with_trees(value: Held, change: Callable[[Node], Node]) -> Held:
    """A hypothesis or a definition, with the change made to each of its trees."""

    def changed(part: Any) -> Any:
        if isinstance(part, Node):
            return change(part)
        if isinstance(part, LawFormulas):
            return with_trees(part, change)
        return tuple(map(changed, part)) if isinstance(part, tuple) else part

    return replace(value, **{name: changed(getattr(value, name)) for name in value.__struct_fields__})


class Role(Enum):
    """What a formula can settle about a letter, short of its value."""

    RANDOM = auto()  # it has a law, or is an operator's whole argument
    PARAMETER = auto()  # of a law, or the limit of a sum
    INDEX = auto()  # a sum runs over it
    EARLIER = auto()  # it stands for a letter as that was where a definition was made
    UNREAD_VALUE = auto()  # a formula that was not read says what number it is
    UNREAD_LAW = auto()  # or how it is distributed
    UNREAD_STATISTIC = auto()  # or that it is made of random letters
    UNREAD_SHAPE = auto()  # or that it may be a vector or a matrix
    COMPLEX = auto()
    MENTIONED = auto()  # it stands in an unchecked formula, which may be an assumption


OPAQUE = (Role.UNREAD_VALUE, Role.UNREAD_LAW, Role.UNREAD_STATISTIC, Role.UNREAD_SHAPE, Role.COMPLEX, Role.MENTIONED)


class Declaration(Frozen):
    """What one formula settles about one letter: q = 1 − p, unread, gives q the role UNREAD_VALUE and the tie p."""

    name: str
    role: Role
    said: str = ""  # that formula, as a message quotes it
    ties: tuple[str, ...] = ()  # the letters that it may move with
    is_of_members: bool = False  # it is said of x_i, and not of x
    is_local: bool = False  # it lasts only as long as a given would


class Randomness(Frozen):
    """Which letters are random inside an operator, and how they are distributed."""

    in_use: bool = False  # there is an operator in sight
    laws: tuple[Law, ...] = ()
    independence: tuple[Independence, ...] = ()
    firm: frozenset[str] = frozenset()  # random beyond doubt
    constant: frozenset[str] = frozenset()  # capitals that limit a sum or are parameters
    steady: frozenset[str] = frozenset()  # random for a proof, but perhaps constant, so no counterexample varies them
    unsettled: frozenset[str] = frozenset()  # those of the steady ones that only lack evidence of being constant
    stand_ins: tuple[Given, ...] = ()  # Y = aX + b, with the letter that is replaced on the left

    def is_firm(self, name: str) -> bool:
        """x_2 is random if x_1 is, and so is the list x. μ_0 is not made so by μ."""
        family, _, subscript = name.partition("_")
        return name in self.firm or any(other.startswith(f"{family}_") for other in self.firm if subscript != "0")

    def is_random(self, name: str) -> bool:
        """Of a name that is not defined, or of a list."""
        seems_so = looks_random(name) and name not in self.constant and not is_unprinted(name)
        return seems_so or name in self.unsettled or self.is_firm(name)

    @property
    def with_named_laws(self) -> frozenset[str]:
        """The letters whose distribution is more than a mere "F"."""
        return frozenset(letter_of(law.subject) for law in self.laws if law.distribution)

    def law_of(self, variable: Variable) -> Law | None:
        return next((law for law in self.laws if covers(law.subject, variable)), None)

    def stand_in(self, variable: Variable) -> Given | None:
        return next((given for given in self.stand_ins if covers(given.link.left, variable)), None)


def letter_of(variable: Variable) -> str:
    return variable.text if isinstance(variable, Name) else variable.family


def covers(subject: Node, variable: Variable) -> bool:
    """What is said of X_i is said of every member of its list."""
    if isinstance(subject, Element) and isinstance(variable, Element) and subject.free:
        return subject.family == variable.family
    return subject == variable


@compared_without("declarations")
class Premises(Definitions):
    givens: tuple[Given, ...] = ()
    randomness: Randomness = Randomness()
    declarations: tuple[Declaration, ...] = ()  # no proof reads these
    data: tuple[DataSet, ...] = ()  # the lists whose members are known

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(column for each in self.data for column in each.columns)

    def column(self, family: str) -> Column | None:
        return next((column for column in self.columns if column.letter == family), None)

    def declared(self, *roles: Role) -> dict[str, Declaration]:
        """The letters that have one of these roles."""
        return {each.name: each for each in self.declarations if each.role in roles}

    def assuming(self, *givens: Given) -> "Premises":
        return replace(self, givens=tuple(dict.fromkeys((*self.givens, *givens))))

    def without(self, *givens: Given) -> "Premises":
        return replace(self, givens=tuple(given for given in self.givens if given not in givens))

    def letters_of_given(self, given: Given) -> frozenset[str]:
        """Without the index of one that holds for every index."""
        return self.letters_of(given.link) - {given.index}

    @cached_property
    def _letters(self) -> dict[Given, frozenset[str]]:
        return {given: self.letters_of_given(given) for given in self.givens}

    def bounds_on(self, extremum: Extremum) -> list[Link]:
        """Givens such as θ > 0, which a reader may take for the domain that is not printed."""
        stated = (given.link for given in self.givens if given.origin in ("given", "premise"))
        own = [{name} for name in extremum.without_domain]
        return [link for link in stated if link.sign in "<≤>≥∈" and self.letters_of(link) in own]

    def bearing_on(self, *nodes: Node) -> "Premises":
        """Only what is joined to these trees by shared letters. The rest could neither help a proof nor spoil one."""
        bounds = (link for extremum in self.find(Extremum, *nodes) for link in self.bounds_on(extremum))
        letters, grown = frozenset[str](), self.letters_of(*nodes, *bounds)
        groups = [
            *self._letters.values(),
            *(self.letters_of(law.subject, *law.parameters, *law.given) for law in self.randomness.laws),
        ]
        while grown != letters:
            letters = grown
            grown = letters.union(*(group for group in groups if group & letters))
        givens = tuple(given for given, own in self._letters.items() if own & letters or given.link in nodes or not own)
        kin = letters.union(name.partition("_")[0] for name in letters)  # X_N may be meant as one of the X_i
        laws = tuple(law for law in self.randomness.laws if letter_of(law.subject) in kin)
        used = self.uses(*nodes, *(given.link for given in givens), *(part for law in laws for part in law.parameters))
        definitions = tuple(definition for definition in self.definitions if definition in used)
        return replace(self, definitions=definitions, givens=givens, randomness=replace(self.randomness, laws=laws))
