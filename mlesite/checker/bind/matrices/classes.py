"""Bayes' rule for a classifier: p(x, C_k), p(x) and p(C_k ∣ x) from the page's p(x ∣ C_k), and likewise for y = k."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from mlesite.checker.bind.matrices.densities import head_of
from mlesite.checker.bind.matrices.naming import NameLowering
from mlesite.checker.bind.matrices.table import indices_of, kin_key
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.matrices.phrases import Phrase, name_of
from mlesite.checker.parse.names.usage import INDEX_LETTERS
from mlesite.checker.parse.printed.atoms import Atom
from mlesite.checker.parse.unreadable import Unreadable

ANY_CLASS = Atom("letter", "ι")  # no definition holds it as a free index
_DENSITIES = ("p", "P", "Pr", "ℙ")
Event = tuple[Phrase, ...]  # x, C_k, or the two sides of y = k


class _Density(Frozen):
    atom: Atom
    outcomes: tuple[Event, ...]
    given: tuple[Event, ...]
    parameters: tuple[Phrase, ...]  # after its semicolon

    @property
    def phrase(self) -> Phrase:
        groups = ("", self.outcomes), ("∣", self.given), (";", [(each,) for each in self.parameters])
        pairs = [
            ("=" if side else "," if place else opening, part)
            for opening, events in groups
            for place, event in enumerate(events)
            for side, part in enumerate(event)
        ]
        text = f"{self.atom.text}({''.join(sign + part.text for sign, part in pairs)})"
        signs, operands = zip(*pairs, strict=True)
        return Phrase("call", operands, atom=self.atom, text=text, signs=signs)


def by_classes(call: Phrase, lowering: NameLowering) -> Phrase | None:
    """None unless it is one of those three, and is not defined itself."""
    wanted = _density(call)
    if not wanted or lowering.definition_of(call):
        return None
    match wanted.outcomes, wanted.given:
        case [label], [point] if _is_a_class(label) and (joint := _joint(wanted, point, label, lowering)):
            evidence = replace(wanted, outcomes=(point,), given=()).phrase
            return Phrase("quotient", (joint, evidence), text=call.text)
        case [first, second], []:
            return _joint(wanted, first, second, lowering) or _joint(wanted, second, first, lowering)
        case [point], []:
            return _evidence(wanted, point, lowering)
    return None


def _density(call: Phrase) -> _Density | None:
    signs = "".join(call.signs).replace("=", "").replace(",", "")
    if name_of(call.atom) not in _DENSITIES or signs not in ("", "∣", ";", "∣;") or not call.operands:
        return None
    groups: dict[str, list[Event]] = {"": [], "∣": [], ";": []}
    events = groups[""]
    for sign, operand in zip(call.signs, call.operands, strict=True):
        events = groups.get(sign, events)
        events.append((*events.pop(), operand) if sign == "=" else (operand,))
    if any(len(each) > 1 or each[0].kind != "name" for each in groups[";"]):
        return None
    return _Density(call.atom, tuple(groups[""]), tuple(groups["∣"]), tuple(each[0] for each in groups[";"]))


def _is_a_class(event: Event) -> bool:
    last = event[-1]
    is_named = last.kind == "name" and kin_key(last.text) in "cω" and len(indices_of(last.atom)) == 1
    return is_named or (
        len(event) == 2 and (last.text.lstrip("−+").isdigit() or last.text in {*INDEX_LETTERS, "c", ANY_CLASS.text})
    )


def _defined(lowering: NameLowering) -> Iterator[_Density]:
    named = (each for each in lowering.scope.named if each.arguments and name_of(each.atom) in _DENSITIES)
    return filter(None, (_density(head_of(each)) for each in named))


def _as_defined(wanted: _Density, lowering: NameLowering) -> Phrase | None:
    """With the letter and the parameters of the one definition that it matches."""

    def letters(events: tuple[Event, ...]) -> list[tuple[str, int]]:
        return [(each[0].atom.text, len(each)) for each in events]

    found = set()
    for own in _defined(lowering):
        are_printed = not wanted.parameters or {*own.parameters} <= {*wanted.parameters}
        if are_printed and (letters(own.outcomes), letters(own.given)) == (
            letters(wanted.outcomes),
            letters(wanted.given),
        ):
            call = replace(own, outcomes=wanted.outcomes, given=wanted.given).phrase
            with suppress(Unreadable):
                named = lowering.definition_of(call)
                found |= {call} if named and _density(head_of(named)) == own else set()
    return found.pop() if len(found) == 1 else None


def _joint(wanted: _Density, point: Event, label: Event, lowering: NameLowering) -> Phrase | None:
    if not _is_a_class(label) or _is_a_class(point):
        return None
    likelihood = _as_defined(replace(wanted, outcomes=(point,), given=(label,)), lowering)
    prior = replace(wanted, outcomes=(label,), given=())
    factors = likelihood and (likelihood, _as_defined(prior, lowering) or prior.phrase)
    return Phrase("product", factors, text=wanted.phrase.text) if factors else None


def _evidence(wanted: _Density, point: Event, lowering: NameLowering) -> Phrase | None:
    """The sum over both values of a letter that has two, or over the index that the likelihood is defined with."""
    labels = [own.given[0] for own in _defined(lowering) if len(own.given) == 1 and _is_a_class(own.given[0])]
    for *subject, value in labels if len({each[0].atom.text for each in labels}) == 1 else ():
        if subject and (other := lowering.letters.binary.get(subject[0].text)):
            values = (lowering.read((Atom("number", digit),)) for digit in ("1", "0"))
            terms = [_joint(wanted, point, (*subject, it), lowering) for it in values] if other == "0" else [None]
            return Phrase("sum", tuple(filter(None, terms)), text=wanted.phrase.text) if all(terms) else None
        index = (indices_of(value.atom) or [value.text])[0]
        name = subject[0].text if subject else index
        last = lowering.letters.ranges.get(name)
        if index in lowering.scope.indices and (last or name not in lowering.letters.members):
            each = lowering.read((replace(value.atom, sub=(ANY_CLASS,)) if value.atom.sub else ANY_CLASS,))
            limits = (lowering.read((Atom("number", "1"),)), lowering.read(last)) if last else ()
            if term := _joint(wanted, point, (*subject, each), lowering):
                return Phrase("series", (term, *limits), "∑", ANY_CLASS, wanted.phrase.text, signs=("all",))
    return None
