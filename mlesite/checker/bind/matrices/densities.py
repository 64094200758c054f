"""Densities among matrices: those that follow from a prior and a likelihood, and the named ones of a number."""

from contextlib import suppress
from functools import partial
from itertools import permutations

from msgspec.structs import replace

from mlesite.checker.bind.matrices.table import DefinedName, ShapeScope, kin_key
from mlesite.checker.bind.matrices.terms import HALF, log_of
from mlesite.checker.parse.distributions import POINT, Distribution, is_distribution
from mlesite.checker.parse.matrices.marks import written
from mlesite.checker.parse.matrices.phrases import Phrase, name_of, read_phrase
from mlesite.checker.parse.names.bayes import ONE_MODEL, Derived, Signature, derived
from mlesite.checker.parse.printed.spelling import atoms_in
from mlesite.checker.parse.syntax.expressions import Parser
from mlesite.checker.parse.syntax.probability import own_formulas
from mlesite.checker.parse.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Constant,
    Div,
    Interval,
    Mul,
    Neg,
    Node,
    Power,
    as_bounds,
    minus,
    rewritten,
    substituted,
)
from mlesite.checker.parse.unreadable import Unreadable


def by_bayes_rule(call: Phrase, scope: ShapeScope) -> Phrase | None:
    """An undefined p(y, β), p(y) or p(β ∣ y), in terms of the page's p(y ∣ β) and p(β)."""
    if not (found := _derivation(call, scope)):
        return None
    joint = Phrase("product", (found.likelihood, found.prior), text=call.text)
    if found.kind == "joint":
        return joint
    if not all(map(partial(_is_defined, scope=scope), (found.likelihood, found.prior))):
        rest = [it for it in call.operands if it.text not in found.parameters]
        data = [it for it in rest if it.text in {each.text for each in _outcomes_of(found.likelihood)}]
        fixed = [it for it in rest if it not in data]
        signs = ["", *"," * (len(data) - 1), "∣", *"," * len(fixed)][: len(rest)]
        text = f"{call.atom.text}({''.join(sign + it.text for sign, it in zip(signs, (*data, *fixed), strict=True))})"
        unknown = replace(call, operands=(*data, *fixed), signs=tuple(signs), text=text)
        return Phrase("quotient", (joint, unknown), text=call.text) if found.kind == "posterior" else None
    if len(found.parameters) > 1:
        raise Unreadable(f"{call.text} needs an integral over several variables", r"State it with \propto.")
    evidence = Phrase("integral", (joint, found.prior.operands[0]), "evidence", text=call.text)
    return evidence if found.kind == "evidence" else Phrase("quotient", (joint, evidence), text=call.text)


def as_defined(call: Phrase, scope: ShapeScope) -> Phrase | None:
    """The defined p(y ∣ w) for p(y ∣ X, w, σ²), if its formula holds those letters. Fixed ones may be left out too."""
    wanted, defined = _signature(call), _defined_densities(scope)
    heads = [head for head, own in defined.items() if wanted and own[:2] == wanted[:2]]
    if not wanted or len(heads) != 1 or wanted.outcomes & (wanted.given | scope.laws.superseded):
        return None
    own, laws = defined[heads[0]], (*defined.values(), *scope.laws.stated)
    random = {*scope.random, *(it.removesuffix("^2") for each in laws for it in each.outcomes)}
    fixed, added = (
        {"x", "σ"} - {*map(kin_key, filter(None, random))},
        {it for it in own.constants if it.removesuffix("^2") not in random},
    )
    left_out, kept = ({*map(kin_key, names)} for names in (own.given - wanted.given, own.given & wanted.given))
    may_leave_out = not left_out or (left_out <= fixed and not kept.isdisjoint("βθw"))
    return heads[0] if own.given != wanted.given and may_leave_out and wanted.given - own.given <= added else None


def fixed_in(*phrases: Phrase) -> set[str]:
    """The letters that have no density here, and stand after the bar of some of these densities but not of all."""
    signatures = [found for phrase in phrases for each in phrase.walk() if (found := _signature(each))]
    given = [each.given for each in signatures]
    return set().union(*given).difference(frozenset.intersection(*given), *(each.outcomes for each in signatures))


def is_a_posterior(call: Phrase, scope: ShapeScope) -> bool:
    """Of one letter."""
    found = _derivation(call, scope)
    return found is not None and found.kind == "posterior" and found.parameters == {name_of(call.operands[0].atom)}


def without_evidence(side: Phrase, variables: set[str], scope: ShapeScope) -> Phrase:
    """The log of a posterior, less a term that is constant in the variables. Any other side stays as it is."""
    found = _derivation(side.operands[0], scope) if (side.kind, side.which) == ("function", "log") else None
    if not found or found.kind != "posterior" or not variables <= {it.removesuffix("^2") for it in found.parameters}:
        return side
    joint = Phrase("product", (found.likelihood, found.prior), text=side.operands[0].text)
    body = next((list(atoms_in(each.body)) for each in scope.named if each.head == found.prior.text), [])
    is_written_out = any(it.text in variables for it in body) and not any(is_distribution(it.text) for it in body)
    if is_written_out and len(found.parameters) == 1:  # the evidence is finite if the prior's own integral is
        mass = Phrase("integral", (found.prior, found.prior.operands[0]), "evidence", text=found.prior.text)
        joint = Phrase("quotient", (joint, mass), text=joint.text)
    return replace(side, operands=(joint,))


def _derivation(call: Phrase, scope: ShapeScope) -> Derived[Phrase] | None:
    if not (wanted := _signature(call)):
        return None
    defined = _defined_densities(scope)
    if (found := derived(wanted, defined, scope.laws)) or not defined:
        return found
    # A prior may come in two stages, and the claim may print a factor that is not defined.
    more = {
        Phrase("product", (one, other), text=one.text + other.text): Signature(
            own.letter, own.outcomes | first.outcomes, first.given, own.constants | first.constants
        )
        for (one, own), (other, first) in permutations(defined.items(), 2)
        if own.given == first.outcomes | first.given and own.outcomes < wanted.outcomes
    }
    known = {(it.outcomes, it.given) for it in (wanted, *defined.values())}
    for each in scope.printed_densities:
        with suppress(Unreadable):
            signature = _signature(head := head_of(each))
            more |= {head: signature} if signature and (signature.outcomes, signature.given) not in known else {}
    found = derived(wanted, defined | more, scope.laws)
    undefined = [it for it in (found.likelihood, found.prior) if not _is_defined(it, scope)] if found else []
    if not found or not undefined:
        return found
    likelihood, prior = ((defined | more)[it] for it in (found.likelihood, found.prior))
    left_out = likelihood.given - prior.outcomes - (prior.given & wanted.given)  # so the prior cannot change with them
    are_fixed = all(kin_key(it) in "xσ" for it in left_out)
    are_fixed &= found.prior not in undefined or prior.given <= wanted.given
    return found if are_fixed and not undefined[1:] else None


def _defined_densities(scope: ShapeScope) -> dict[Phrase, Signature]:
    defined = {}
    for named in (each for each in scope.named if each.arguments and name_of(each.atom) in ONE_MODEL):
        if signature := _signature(head := head_of(named)):
            letters = (written((atom,)) for atom in atoms_in(named.body) if atom.is_name)
            constants = {form for text in letters for form in (text, text.partition("^")[0])}
            defined[head] = signature._replace(constants=frozenset(constants))
    return defined


def _is_defined(density: Phrase, scope: ShapeScope) -> bool:
    return density.kind == "product" or any(each.head == density.text for each in scope.named)


def _outcomes_of(call: Phrase) -> tuple[Phrase, ...]:
    return call.operands[: next((place for place, sign in enumerate(call.signs) if sign in ("∣", ";")), None)]


def head_of(named: DefinedName) -> Phrase:
    signs, rows = zip(*named.arguments, strict=True)
    return Phrase("call", tuple(map(read_phrase, rows)), atom=named.atom, signs=signs, text=named.head)


def _signature(call: Phrase) -> Signature | None:
    is_a_density = call.kind == "call" and bool(call.operands) and name_of(call.atom) in ONE_MODEL
    if not is_a_density or not set(call.signs) <= {"", ",", ";", "∣"} or call.signs.count("∣") > 1:
        return None
    names, bar = [each.text for each in call.operands], len(_outcomes_of(call))
    return Signature(call.atom.text, frozenset(names[:bar]), frozenset(names[bar:]))


def density_of_a_number(distribution: Distribution, arguments: tuple[Node, ...]) -> Node:
    """It has a value only inside the support, for which a term 0 · log(…) asks at each bound."""
    formulas = own_formulas(Parser, distribution)
    if distribution.name == "Bernoulli" and len(arguments) == 2:  # the root has a value only at 0 and 1
        [value, chance], other = arguments, minus(ONE, arguments[0])
        logs = Mul((value, log_of(chance))), Mul((other, log_of(minus(ONE, chance))))
        return Apply("exp", (Add((*logs, Mul((ZERO, Power(Neg(Apply("abs", (Mul((value, other)),))), HALF))))),))
    if distribution.name == "normal" or not isinstance(formulas.in_support.right, Interval):
        raise Unreadable(f"with matrices, the checker cannot read this {distribution.name} density", "Write it out.")
    if len(arguments) != 1 + len(distribution.parameters):
        raise Unreadable(f"the {distribution.name} distribution takes {len(distribution.parameters)} parameters")
    bounds = (*formulas.requires, *as_bounds(formulas.in_support))
    gaps = (minus(*link.parts) if link.sign in ">≥" else minus(link.right, link.left) for link in bounds)
    density = Add((rewritten(formulas.density, _in_few_nodes), *(Mul((ZERO, Apply("log", (gap,)))) for gap in gaps)))
    return substituted(density, dict(zip((POINT, *distribution.parameters), arguments, strict=True)))


def _in_few_nodes(node: Node) -> Node:
    match node:
        case Power(Constant("e"), exponent):
            return Apply("exp", (exponent,))
        case Apply("beta", (a, b)):
            return Div(Mul((Apply("gamma", (a,)), Apply("gamma", (b,)))), Apply("gamma", (Add((a, b)),)))
    return node
