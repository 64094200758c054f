"""The densities that are known at a formula: by a definition, by a likelihood L, or by a law."""

import re

from msgspec.structs import replace

from mlesite.checker.parse.chance_tree import Mass
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.names.bayes import ONE_MODEL, Signature
from mlesite.checker.parse.names.vocabulary import LawDensity, Vocabulary
from mlesite.checker.parse.printed.spelling import GREEK_PARAMETERS, stem
from mlesite.checker.parse.syntax.densities import masses_in, variable_named
from mlesite.checker.parse.syntax.supports import at_its_letters, may_be_a_loss
from mlesite.checker.parse.tree import (
    ONE,
    ZERO,
    Conditional,
    Element,
    Every,
    Name,
    Node,
    Series,
    Unknown,
    renamed,
    rewritten,
)
from mlesite.checker.parse.writing import plain


def densities_for(formula: Node, known: Vocabulary) -> dict[Node, Signature]:
    """Those that are defined, and then those of the other letters that have laws."""
    printed = {*map(as_spelt, formula.free), *(it for each in masses_in(formula) for it in each.variables)}
    found: dict[Node, Signature] = {
        at_its_letters(each.head): signature._replace(constants=_printed_in(each.body, known))
        for each in known.definitions
        if each.stands_for and (signature := signature_of(each.stands_for))
    }
    likelihoods = (
        each for each in known.definitions if each.head.letter in ("L", "ℒ") and not may_be_a_loss(each.body, known)
    )
    for each in likelihoods if not any(it.given for it in found.values()) else ():
        first, rest = each.head.before_the_bar, each.head.slots[len(each.head.before_the_bar) :]
        are_data = bool(rest) and all(stem(slot.spelling) in "kxyXYD𝒟" for slot in rest)
        if are_data and all(slot.parameter and stem(slot.spelling) in {"p", *GREEK_PARAMETERS} for slot in first):
            data, parameters = (frozenset(slot.spelling for slot in slots) for slots in (rest, first))
            found[at_its_letters(each.head)] = Signature("L", data, parameters, _printed_in(each.body, known))
    defined = {(each.outcomes, bool(each.given)) for each in found.values()}
    laws = [_as_printed(each, printed, known) for each in known.densities]
    stated = (*found.values(), *known.laws.stated)
    random = {plain(each.subject) for each in laws}.union(*(it.outcomes for it in stated))
    for subject, given, density, size in laws:
        constants = _printed_in(Every(density.arguments[1:]), known)
        given_too = frozenset(map(plain, given)) | (constants & random)
        signature = Signature("p", frozenset({plain(subject)}), given_too, constants | known.letters_of(subject))
        if (signature.outcomes, bool(given_too)) not in defined:
            found[density] = signature
        names = _names_of_the_sample(subject, size, formula) & printed if size else frozenset()
        if size and len(names) == 1 and not (Every(given).has(Element) or any(it == names for it, _ in defined)):
            found[Series("i", density, ONE, size, "product")] = signature._replace(outcomes=names)
    return found


def _names_of_the_sample(member: Node, size: Node, formula: Node) -> frozenset[str]:
    """y_1, …, y_n, or a y that the formula has nowhere as a number."""
    if not isinstance(member, Element) or member.indices != (Name("i"),):
        return frozenset()
    y, last = member.family, plain(Element(member.family, (size,)))
    outside = rewritten(formula, lambda it: ZERO if isinstance(it, Unknown | Conditional) else it)
    return frozenset({y, f"{y}_1,…,{last}", f"{y}_1,{y}_2,…,{last}", f"{y}_{{1:{plain(size)}}}"} - outside.free)


def _as_printed(law: LawDensity, printed: set[str], known: Vocabulary) -> LawDensity:
    """A law of Y is a density of y, unless the formula has only the capital."""
    subjects = (it for each in known.densities for it in (each.subject, *each.given))
    letters = (each.family if isinstance(each, Element) else plain(each) for each in subjects)
    small = {name: variable_named(name) for name in letters if name[0] in "KXYZΘ"}
    small = {name: value for name, value in small.items() if value in printed or name not in printed}
    given = renamed(Every(law.given), small).parts
    return LawDensity(renamed(law.subject, small), given, renamed(law.density, small), law.size)


def as_spelt(name: str) -> str:
    """After the bar of a mean, a whole sample is one word."""
    return re.sub(r"\\text\{(.*….*)\}", r"\1", name).replace("\\_", "_")


def _printed_in(body: Node, known: Definitions) -> frozenset[str]:
    """Its letters, and the σ² that a bar may have for its σ."""
    return frozenset(form for name in known.letters_of(body) for form in (name, f"{name}^2"))


def mass_of(call: Node) -> Mass | None:
    masses = masses_in(call) if isinstance(call, Unknown) and call.meanings else []
    if not masses or (mass := masses[0]).letter not in ONE_MODEL:
        return None
    pairs = zip(mass.variables, map(plain, mass.values), strict=True)  # beside β_1, β_0 is no value of a β
    return replace(mass, variables=tuple(it if f"{name}_1" in mass.variables else name for name, it in pairs))


def signature_of(call: Node) -> Signature | None:
    """Only of a call whose every variable stands for itself, as in p(y ∣ θ) and not in p(y ∣ θ̂)."""
    mass = mass_of(call)
    if not mass or mass.parameters or tuple(map(plain, mass.values)) != mass.variables:
        return None
    return Signature(mass.letter, frozenset(mass.variables[: mass.bar]), frozenset(mass.variables[mass.bar :]))
