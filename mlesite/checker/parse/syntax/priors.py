"""What a page's prior settles: the range of an integral with no limits, and with a likelihood, the posterior."""

from collections.abc import Iterator
from dataclasses import replace

from mlesite.checker.parse.chance_tree import ABSTRACT, Total
from mlesite.checker.parse.definitions import Definitions
from mlesite.checker.parse.names.bayes import ONE_MODEL, Derived, Signature, derived
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Atom, Row
from mlesite.checker.parse.printed.idioms import density_at
from mlesite.checker.parse.printed.spelling import spelt
from mlesite.checker.parse.printed.splitting import signs_and_sides
from mlesite.checker.parse.syntax.densities import masses_in
from mlesite.checker.parse.tree import (
    INFINITIES,
    INFINITY,
    ONE,
    ZERO,
    Add,
    Antiderivative,
    Branch,
    Call,
    Cases,
    Chain,
    Density,
    Div,
    Integral,
    Interval,
    Link,
    Mul,
    Name,
    Node,
    Number,
    Power,
    Unknown,
    minus,
    rewritten,
)
from mlesite.checker.parse.writing import plain

_NEARLY_ONE = Interval(Number("0." + "9" * 15), Number("1." + "0" * 14 + "1"))  # which a quadrature can confirm
_CONSTANTS = tuple(map(Name, "CcK"))


def with_supports(tree: Node, around: Node, known: Definitions) -> Node:
    """An integral with no limits runs over the support of the named density that is a factor of it.

    `around` holds the tree. Its other integrals share that range if their integrands have no values beyond it. All
    stay antiderivatives if it has the variable outside them, or a + C.
    """
    if not tree.has(Antiderivative):
        return tree
    emptied = rewritten(around, lambda node: Name("") if isinstance(node, Antiderivative) else node)
    has_a_constant = any(term in _CONSTANTS for each in emptied.find(Add) for term in each.terms)

    def change(node: Node) -> Node:
        if not isinstance(node, Antiderivative) or has_a_constant or node.variable in known.names_of(emptied):
            return node
        variable = Name(node.variable)
        if not (support := _support_of(variable, node.body, known)):
            bodies = (each.body for each in around.find(Antiderivative) if each.variable == node.variable)
            shared = _support_of(variable, Mul(tuple(bodies)), known)
            support = shared if shared and _ends_with(shared, variable, node.body, known) else None
        return Integral(node.variable, node.body, support.lower, support.upper) if support else node

    return rewritten(tree, change)


def _support_of(variable: Name, product: Node, known: Definitions) -> Interval | None:
    """Where the named densities of the variable among its factors are not 0, if they agree."""
    densities = (it for it in _factors(product, known) if isinstance(it, Density) and it.arguments[0] == variable)
    links = (link for each in densities for link in each.meaning.find(Link))
    supports = {link.right for link in links if link.sign == "∈" and link.left == variable}
    support = supports.pop() if len(supports) == 1 else None
    return support if isinstance(support, Interval) and not support.free else None


def _likely_support(variable: Name, product: Node, known: Definitions) -> Interval | None:
    """[0, 1] beside a factor 1 − θ, and else the half-line beside a power of θ. The prior must have its mass there."""
    bases = {it.base if isinstance(it, Power) else it for it in _factors(product, known)}
    if minus(ONE, variable) in bases:
        return Interval(ZERO, ONE)
    return Interval(ZERO, INFINITY) if variable in bases else None


def _ends_with(support: Interval, variable: Name, product: Node, known: Definitions) -> bool:
    """As xᵃ(1 − x)ᵇ does with [0, 1]."""
    bases = {it.base for it in _factors(product, known) if isinstance(it, Power) and it.exponent.free}
    starts = support.lower in INFINITIES or (support.lower == ZERO and variable in bases)
    return starts and (support.upper in INFINITIES or minus(support.upper, variable) in bases)


def _factors(node: Node, known: Definitions) -> Iterator[Node]:
    """Through each function that is called at its own letters."""
    match node:
        case Mul(parts):
            yield from (each for part in parts for each in _factors(part, known))
        case Div(top):
            yield from _factors(top, known)
        case Call(head, arguments) if arguments == tuple(map(Name, head.parameters)) and head in known.defined:
            yield from _factors(known.defined[head].body, known)
        case _:
            yield node


def with_bayes_rule(chain: Chain, variable: str, known: Vocabulary) -> tuple[Chain, str]:
    """With p(y, θ), p(y) and p(θ ∣ y) written out, in each link that gives a formula for them.

    Also the variable of a ∝, which is the mark's `variable` or else the parameter of a posterior.
    """
    models = {
        Call(each.head, tuple(map(Name, each.head.parameters))): signature._replace(
            constants=_printed_in(each.body, known)
        )
        for each in (known.definitions if any(link.has(Unknown) for link in chain) else ())
        if each.stands_for and (signature := _signature(each.stands_for))
    }

    def derivation(node: Node) -> Derived[Call] | None:
        signature = _signature(node) if models else None
        return derived(signature, models, known.laws) if signature else None

    def written_out(node: Node) -> Node:
        if isinstance(node, Total) and node.sign == "∫" and isinstance(node.over, Name) and not masses_in(node.body):
            support = _support_of(node.over, node.body, known)
            return Integral(node.over.text, node.body, support.lower, support.upper) if support else node
        if not (found := derivation(node)):
            return node
        joint, parameter = Mul((found.likelihood, found.prior)), min(found.parameters)
        if found.kind == "joint":
            return joint
        named = _support_of(Name(parameter), found.prior, known)
        support = named or _likely_support(Name(parameter), joint, known)
        if not support or found.parameters != {parameter} or parameter in known.discrete:
            return node
        likelihood, own = known.defined[found.likelihood.head], models[found.likelihood]
        has_a_moving_support = any({parameter} < bound.free for bound in likelihood.domain)
        with_priors = {name for each in models.values() for name in each.outcomes} - own.outcomes - own.given
        if has_a_moving_support or with_priors & known.names_of(likelihood.body):
            return node
        evidence: Node = Integral(parameter, joint, support.lower, support.upper)
        if not named:
            has_all_the_mass = Link(Integral(parameter, found.prior, support.lower, support.upper), "∈", _NEARLY_ONE)
            evidence = Cases((Branch(evidence, has_all_the_mass),))
        return evidence if found.kind == "evidence" else Div(joint, evidence)

    def change(link: Link) -> Link:
        are_abstract = all(any(isinstance(it, Unknown) or it in models for it in side.walk()) for side in link.parts)
        if are_abstract and not link.has(Integral):
            return link  # the rules for any densities decide it
        found = derivation(link.left)
        if link.sign == "∝" and found and found.kind == "posterior" and variable in found.parameters:
            return replace(link, left=Mul((found.likelihood, found.prior)))
        written = link.with_parts(lambda side: rewritten(side, written_out))
        return link if written.has(*ABSTRACT) else written

    head = derivation(chain[0].left)
    if not variable and head and head.kind == "posterior" and len(head.parameters) == 1:
        variable = min(head.parameters) if any(link.sign == "∝" for link in chain) else ""
    return tuple(map(change, chain)) if models else chain, variable


def _printed_in(body: Node, known: Definitions) -> frozenset[str]:
    """Its letters, and the σ² that a bar may have for its σ."""
    return frozenset(form for name in known.letters_of(body) for form in (name, f"{name}^2"))


def with_its_law_as_a_density(line: Row, known: Vocabulary) -> Row:
    """θ ∣ y ∼ Beta(a, b) as p(θ ∣ y) ∝ Beta(θ; a, b) = p(θ ∣ y), on a page that defines p(θ).

    The = makes sure that no mass lies elsewhere, and the ∝ that θ has more than one value.
    """
    match signs_and_sides(line):
        case ["∼"], [((subject, Atom("sign", "∣"), *_) as left), law] if density := density_at((subject,), law):
            heads = (each.head for each in known.definitions if each.head.letter in ONE_MODEL)
            priors = (head for head in heads if [it.spelling for it in head.before_the_bar] == [spelt((subject,))])
            if (prior := next(priors, None)) and not (sign := line[len(left)]).sub and not sign.sup:
                call = Atom("letter", prior.letter), Atom("bracket", "()", (left,))
                return *call, replace(sign, text="∝"), *density, replace(sign, text="="), *call
    return line


def _signature(call: Node) -> Signature | None:
    """Only of a call whose every variable stands for itself, as in p(y ∣ θ) and not in p(y ∣ θ̂)."""
    masses = masses_in(call)[:1] if isinstance(call, Unknown) and call.meanings else []
    for mass in (each for each in masses if each.letter in ONE_MODEL and not each.parameters):
        if all(plain(value) == name for name, value in zip(mass.variables, mass.values, strict=True)):
            return Signature(mass.letter, frozenset(mass.variables[: mass.bar]), frozenset(mass.variables[mass.bar :]))
    return None
