"""The nodes of events and of unspecified densities. None has a value until bind/ has lowered it."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from mlesite.checker.parse.tree import Name, Node

# Events


class Event(Node):
    pass


class Occurs(Event):
    """An event that is not made of others: A, "rain" or X = 1. Two that print alike are one."""

    text: str
    kind: Literal["capital", "letter", "other"] = "other"
    subject: str = ""  # the one variable that settles it
    equals: Node | None = None  # the 1 of X = 1


class Complement(Event):
    event: Event


class Intersection(Event):
    events: tuple[Event, ...]


class Union(Event):
    events: tuple[Event, ...]


CERTAIN, IMPOSSIBLE = Intersection(()), Union(())


class EventProbability(Node):
    letter: str
    event: Event
    condition: Event = CERTAIN


# Densities


class Spelt(Node):
    """A value that only a density takes: θ′, a bold x or x_{1:t}. It changes with the letters in its scripts."""

    text: str
    letters: tuple[Node, ...] = ()


class Mass(Node):
    """An unspecified density or probability function at a point: p(x, y = 1 ∣ z; θ). A bare p has no variables."""

    letter: str
    variables: tuple[str, ...] = ()  # they say which marginal it is
    values: tuple[Node, ...] = ()  # one for each variable
    bar: int = 0  # how many of them stand before the bar
    parameters: tuple[Node, ...] = ()  # after a semicolon or in a subscript; each choice of them is another law

    @property
    def law(self) -> tuple[str, tuple[Node, ...]]:
        return self.letter, self.parameters

    @property
    def outcomes(self) -> tuple[Node, ...]:
        return self.values[: self.bar]


class Total(Node):
    """The sum or the integral over all the values of a variable."""

    over: Node
    body: Node
    sign: Literal["∑", "∫", ""] = ""  # a mean does not say which

    @property
    def bound(self) -> tuple[str, ...]:
        return (self.over.text,) if isinstance(self.over, Name) else ()

    @cached_property
    def free(self) -> frozenset[str]:
        return (self.over.free | self.body.free).difference(self.bound)


class MeanUnder(Node):
    """E_{x∼q}[f(x)]. Any variables that it names are the outcomes of the density."""

    density: Mass
    operand: Node
    is_bare: bool = False  # the density is printed without brackets, so it may have conditions elsewhere


class Information(Node):
    """A divergence, an entropy, a cross-entropy or a mutual information. H(X) is that of a density with no letter."""

    kind: Literal["KL", "H", "I"]
    densities: tuple[Mass, ...]


class Variables(Node):
    """One side of x ⟂ y, z ∣ w."""

    names: tuple[str, ...]
    given: tuple[str, ...] = ()


ABSTRACT = (Event, Mass, Total, MeanUnder, Information, Variables)


def written(node: Node, write: Callable[[Node], str]) -> str:
    """One of these nodes as LaTeX, where `write` does the same for any node."""
    match node:
        case Occurs(text) | Spelt(text):
            return text
        case Complement(event):
            is_a_name = isinstance(event, Occurs) and event.kind != "other"
            return f"{write(event)}^c" if is_a_name else f"({write(event)})^c"
        case Intersection(events) | Union(events):
            sign, neutral = (" ∩ ", "Ω") if isinstance(node, Intersection) else (" ∪ ", "∅")
            parts = (f"({write(each)})" if isinstance(each, Intersection | Union) else write(each) for each in events)
            return sign.join(parts) or neutral
        case EventProbability(letter, event, condition):
            return f"{letter}({write(event)}{'' if condition == CERTAIN else ' ∣ ' + write(condition)})"
        case Mass(letter, variables, values, bar, parameters):
            spelt = zip(variables, map(write, values), strict=True)
            entries = [value if value[0] == name[0] else f"{name}={value}" for name, value in spelt]
            inside = " ∣ ".join(filter(None, (", ".join(entries[:bar]), ", ".join(entries[bar:]))))
            below = f"_{{{', '.join(map(write, parameters))}}}" if parameters else ""
            return f"{letter}{below}({inside})" if letter and inside else letter + below or inside.upper()
        case MeanUnder(density, operand):
            return rf"\mathrm{{E}}_{{{write(density)}}}[{write(operand)}]"
        case Information(kind, densities):
            between = {"KL": r" \| ", "H": ", ", "I": "; "}[kind]
            return rf"\mathrm{{{kind}}}({between.join(map(write, densities))})"
        case Variables(names, given):
            return " ∣ ".join(", ".join(each) for each in (names, given) if each)
    raise TypeError(f"{type(node).__name__} has no notation")
