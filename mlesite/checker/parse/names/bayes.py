"""Which densities follow from a prior and a likelihood that the page defines."""

import unicodedata
from collections.abc import Mapping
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
_MODELS, _DATA = frozenset("mM") | {"ℳ"}, frozenset("xyztXYZD")
Kind = Literal["joint", "evidence", "posterior"]
Defined = TypeVar("Defined")


class Signature(NamedTuple):
    """A density, with its variables on each side of the bar."""

    letter: str
    outcomes: frozenset[str]
    given: frozenset[str]
    constants: frozenset[str] = frozenset()  # the letters of its formula


class Laws(NamedTuple):
    """What the formulas with a ∼ say at some place."""

    subjects: frozenset[str] = frozenset()
    superseded: frozenset[str] = frozenset()  # the letters whose defined density has since been replaced


@dataclass(frozen=True)
class Derived(Generic[Defined]):
    kind: Kind
    likelihood: Defined
    prior: Defined
    parameters: frozenset[str]


def derived(wanted: Signature, defined: Mapping[Defined, Signature], laws: Laws) -> Derived[Defined] | None:
    """p(y, θ), p(y) or p(θ ∣ y), if exactly one pair p(y ∣ θ) and p(θ) gives it, and no later law replaces either."""
    found: list[Derived[Defined]] = []
    for (likelihood, of_data), (prior, own) in permutations(defined.items(), 2):
        data, parameters = of_data.outcomes, own.outcomes
        is_its_prior = parameters <= of_data.given and own.letter in (of_data.letter, wanted.letter, "π")
        kinds: dict[frozenset[str], Kind] = {data | parameters: "joint", data: "evidence", parameters: "posterior"}
        if (
            not is_its_prior
            or not (kind := kinds.get(wanted.outcomes))
            or (kind == "posterior") != (data <= wanted.given)
        ):
            continue
        others = [each for head, each in defined.items() if head not in (likelihood, prior)]
        if _hold_the_same_fixed(wanted.given - data, of_data, own, others, laws):
            found.append(Derived(kind, likelihood, prior, parameters))
    is_defined = any((each.outcomes, each.given) == (wanted.outcomes, wanted.given) for each in defined.values())
    if len(found) != 1 or is_defined:
        return None
    letters = defined[found[0].likelihood].outcomes | found[0].parameters
    return found[0] if laws.superseded.isdisjoint(map(stem, letters)) else None


def _hold_the_same_fixed(
    printed: frozenset[str], likelihood: Signature, prior: Signature, others: list[Signature], laws: Laws
) -> bool:
    """The X and σ of p(y ∣ X, β, σ) may be `printed` after other bars or not, unless they have laws of their own."""
    varying = likelihood.outcomes | prior.outcomes
    fixed = (likelihood.given - prior.outcomes) | prior.given
    is_known = printed <= fixed | likelihood.constants | prior.constants | _MODELS
    earlier_data = {name for name in prior.given - likelihood.given if _letter(name) in _DATA}
    more_data = {*map(_letter, likelihood.outcomes)}.intersection(map(_letter, fixed | printed))
    if not is_known or earlier_data or more_data or varying & (fixed | printed):
        return False
    unprinted = {name for name in likelihood.constants | prior.constants if len(name) == 1} - {*map(stem, varying)}
    for letter in unprinted.union(stem(name) for name in fixed | printed if not name.endswith("_0")):
        own = [each for each in others if letter in map(stem, each.outcomes)]
        is_tied = any(varying & (each.given | each.outcomes) for each in own)
        if (own or letter in laws.subjects) and (is_tied or letter not in map(stem, printed)):
            return False
    return True


def _letter(name: str) -> str:
    return unicodedata.normalize("NFKC", stem(name))


def laws_at(page: PageSource, context: Context) -> Laws:
    """A later paragraph's "now θ ∼ N(5, 1)" replaces p(θ)."""
    subjects: set[str] = set()
    superseded: set[str] = set()
    for place in context.reaching:
        law = page.premises[place]
        for outcomes, given in _distributed_by(law.mathml):
            subjects |= outcomes
            earlier = (each for each in page.premises[: law.context.paragraph.start] if each.mark == "define")
            densities = (density for each in earlier for density in _distributed_by(each.mathml))
            if any(outcomes == its_outcomes and given <= its_given for its_outcomes, its_given in densities):
                superseded |= outcomes
    return Laws(frozenset(subjects), frozenset(superseded))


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
