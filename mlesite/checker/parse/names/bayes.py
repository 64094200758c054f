"""Which densities follow from a prior and a likelihood that the page defines."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Generic, Literal, NamedTuple, TypeVar

ONE_MODEL = frozenset("pPfπ")  # books write a prior, a likelihood and a posterior of one model with any of these
UPRIGHT_P = r"\text{p}"  # a density, where the italic p is a parameter
Kind = Literal["joint", "evidence", "posterior"]
Defined = TypeVar("Defined")


class Signature(NamedTuple):
    """A density, with its variables on each side of the bar."""

    letter: str
    outcomes: frozenset[str]
    given: frozenset[str]


@dataclass(frozen=True)
class Derived(Generic[Defined]):
    kind: Kind
    likelihood: Defined
    prior: Defined
    parameters: frozenset[str]


def derived(wanted: Signature, defined: Mapping[Defined, Signature]) -> Derived[Defined] | None:
    """p(y, θ), p(y) or p(θ ∣ y), if exactly one pair p(y ∣ θ) and p(θ) gives it."""
    found: list[Derived[Defined]] = []
    for (likelihood, (letter, data, parameters)), (prior, own) in permutations(defined.items(), 2):
        is_its_prior = own.outcomes == parameters and not own.given and own.letter in (letter, wanted.letter, "π")
        kinds: dict[Kind, tuple[frozenset[str], frozenset[str]]] = {
            "joint": (data | parameters, frozenset()),
            "evidence": (data, frozenset()),
            "posterior": (parameters, data),
        }
        found += [
            Derived(it, likelihood, prior, parameters) for it in kinds if is_its_prior and kinds[it] == wanted[1:]
        ]
    is_defined = any(each[1:] == wanted[1:] for each in defined.values())
    return found[0] if len(found) == 1 and not is_defined else None
