"""Which densities follow from a prior and a likelihood that the page defines."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Generic, Literal, NamedTuple, TypeVar

from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.layout import lines_if_any
from mlesite.checker.parse.printed.spelling import opens_arguments, stem
from mlesite.checker.parse.printed.splitting import split
from mlesite.values.claims import Context, PageSource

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


def derived(wanted: Signature, defined: Mapping[Defined, Signature], superseded: Set[str]) -> Derived[Defined] | None:
    """p(y, θ), p(y) or p(θ ∣ y), if exactly one pair p(y ∣ θ) and p(θ) gives it, with no `superseded` letter."""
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
    if len(found) != 1 or is_defined:
        return None
    _, data, parameters = defined[found[0].likelihood]
    return found[0] if superseded.isdisjoint(map(stem, data | parameters)) else None


def superseded_at(page: PageSource, context: Context) -> frozenset[str]:
    """The letters whose defined density a later paragraph has replaced, as "now θ ∼ N(5, 1)" does p(θ)."""
    found: set[str] = set()
    for place in context.reaching:
        law = page.premises[place]
        for outcomes, given in _distributed_by(law.mathml):
            earlier = (each for each in page.premises[: law.context.paragraph.start] if each.mark == "define")
            densities = (density for each in earlier for density in _distributed_by(each.mathml))
            if any(outcomes == its_outcomes and given <= its_given for its_outcomes, its_given in densities):
                found |= outcomes
    return frozenset(found)


@lru_cache(maxsize=4096)
def _distributed_by(mathml: str) -> list[tuple[frozenset[str], frozenset[str]]]:
    """The letters on each side of the bar, for each line that opens as y ∣ θ ∼ … or p(y ∣ θ) = … does."""

    def letters(row: Row) -> frozenset[str]:
        return frozenset(atom.text for atom in row if atom.is_name)

    found = []
    for line in lines_if_any(mathml):
        sign = next((place for place, atom in enumerate(line) if atom.is_relation), 0)
        is_a_density = sign == 2 and line[0].text in ONE_MODEL and opens_arguments(line[1])
        if is_a_density or line[sign].text == "∼":
            subject, *condition = split(line[1].parts[0] if is_a_density else line[:sign], "∣")
            found.append((letters(subject), letters(sum(condition, ()))))
    return found
