"""One link as a question, with the premises that bear on it."""

from collections.abc import Iterator

from msgspec.structs import replace

from mlesite.checker.bind.lower.comparisons import compared
from mlesite.checker.bind.lower.dependence import refuse_hidden_dependence, without_moving_supports
from mlesite.checker.bind.lower.doubts import (
    doubt_about,
    has_given_chances,
    may_be_complex,
    with_means_defined,
    with_one_index,
)
from mlesite.checker.bind.lower.givens import prepared
from mlesite.checker.bind.lower.index_ranges import falling_short, refuse_beyond_a_law
from mlesite.checker.bind.lower.provisos import provisos_of
from mlesite.checker.bind.lower.rewriting import differentiated, proportional
from mlesite.checker.bind.lower.shapes import refuse_non_scalars
from mlesite.checker.bind.premises import Given, Premises, implied, letter_of
from mlesite.checker.bind.tasks import Comparison, Doubt, Example, Question
from mlesite.checker.parse.names.abbreviations import is_up_to_a_constant
from mlesite.checker.parse.syntax.chains import require_read
from mlesite.checker.parse.tree import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Add,
    Antiderivative,
    Apply,
    Call,
    Element,
    Head,
    Integers,
    Link,
    Listed,
    Moment,
    Name,
    Node,
    PlusMinus,
    Power,
    Root,
    Series,
    literal,
)
from mlesite.checker.parse.unreadable import Unreadable


def question(
    link: Link, exact: Node, premises: Premises, variable: str = "", beside: tuple[Node, ...] = ()
) -> Question:
    """`variable` is that of a ∝. `beside` is whatever else the premises must cover, such as the equation to solve."""
    require_read(link)
    require_read(exact)
    _refuse_a_margin(link, premises)
    _refuse_an_unknown_sign(link, premises)
    _refuse_potential_outcomes(link, premises)
    has_a_table = has_given_chances(link, premises)
    refuse_beyond_a_law(link, premises)
    around, too_short = premises, falling_short(link, premises)
    premises = prepared(without_moving_supports(link, premises.without(*too_short)), link, exact, *beside)
    refuse_non_scalars(link, premises, beside)
    if may_be_complex(link, premises) and (link.sign != "=" or link.has(Root) or _has_bars(link)):
        raise Unreadable("i may be the imaginary unit here", r"If it is real, give $i \in \mathbb{R}${.given}.")
    tested: Node = link
    if is_up_to_a_constant(link):
        tested, premises = proportional(link, variable, premises)
    elif link.find(Antiderivative):
        tested = differentiated(link, premises)
    comparison = compared(link, exact) if tested is link else Comparison(tested, tested)
    refuse_hidden_dependence(tested, premises)
    meant = with_means_defined(link, premises)
    return Question(
        link,
        exact,
        comparison,
        premises,
        doubt=Doubt.OUT_OF_RANGE if too_short else Doubt.LAW_NOT_READ if has_a_table else doubt_about(link, premises),
        as_meant=question(link, exact, meant, variable) if meant else None,
        example=_example(link, premises),
        other_readings=tuple(_other_readings(link, exact, premises)),
        provisos=tuple(provisos_of(link, premises, around)),
    )


def _other_readings(link: Link, exact: Node, premises: Premises) -> Iterator[Question]:
    if other := with_one_index(link):
        yield question(other, other.left, premises)
    # Given s ≈ 2.24, a reader works on with 2.24, and finds that s² ≈ 5.02.
    rounded = [given for given in premises.givens if given.link.sign == "≈" and isinstance(given.link.left, Name)]
    if rounded and link.sign == "≈" and not premises.uses(*(given.link for given in rounded)):
        as_printed = (implied(replace(given.link, sign="=")) for given in rounded)
        yield question(link, exact, premises.without(*rounded).assuming(*as_printed))


def _refuse_an_unknown_sign(link: Link, premises: Premises) -> None:
    """r² = 0.64 leaves r at 0.8 or −0.8."""
    nodes = list(premises.within(link))
    for name in (Name(each.head.letter) for each in premises.uses(link) if each.is_of_a_square):
        squares = (node for node in nodes if isinstance(node, Power) and (literal(node.exponent) or 1) % 2 == 0)
        unsigned = [power.base for power in squares] + [
            each.parts[0] for each in nodes if each == Apply("abs", (name,))
        ]
        if nodes.count(name) > unsigned.count(name):
            hint = rf"Define {name.text} itself, with its sign, or write \lvert {name.text}\rvert."
            raise Unreadable(f"only {name.text}^2 is defined, so {name.text} may have either sign", hint)


def _refuse_potential_outcomes(link: Link, premises: Premises) -> None:
    """Y^0 and Y^1 are the outcomes without and with a treatment as often as they are powers."""
    for power in premises.find(Power, link):
        base = power.base
        if isinstance(base, Name | Element) and letter_of(base) == "Y" and power.exponent in (ZERO, ONE):
            raise Unreadable("Y^0 and Y^1 may be powers, or two outcomes", "For outcomes, write Y_0 and Y_1.")


def _refuse_a_margin(link: Link, premises: Premises) -> None:
    """Read as one of two values, p̂ = 0.5 ± 0.1 would be true of 0.6 and false of 0.5."""
    name, last = link.left, link.right.parts[-1] if isinstance(link.right, Add) else None
    if isinstance(name, Name) and isinstance(last, PlusMinus):
        is_given = any(given.link.sign in "=≈" and given.link.left == name for given in premises.givens)
        if is_given or premises.defines(name.text):
            hint = "State the value and its margin apart, or write the one sign that is meant."
            raise Unreadable(f"{name.text} has one value, so this ± may be a margin of error", hint)


def _has_bars(link: Link) -> bool:
    return any(each.function == "abs" for each in link.find(Apply))


def _example(link: Link, premises: Premises) -> Example | None:
    on_both_sides = _printed(link.left) & _printed(link.right)
    premises = _with_numbers_as_givens(premises, on_both_sides)
    if link.sign == "=":  # with p = k/n, the example that fixes k and n fixes p
        defined = [each for each in on_both_sides if isinstance(each, Name) and premises.defines(each.text)]
        on_both_sides |= set(map(Name, premises.names_of(*defined)))
    for _ in premises.givens:  # with p = q = 0.5, the example that fixes q fixes p
        for same in (given.link for given in premises.givens if given.link.sign == "="):
            if all(isinstance(side, Name) for side in same.parts) and not on_both_sides.isdisjoint(same.parts):
                on_both_sides |= set(same.parts)
    examples = [given for given in premises.givens if given.is_distant and _fixed_by(given) in on_both_sides]
    if not examples:
        return None
    loosened = premises.without(*examples).assuming(*(kind for given in examples for kind in _kind_of_number(given)))
    # Whether k/n < (k + 1)/n is meant for negative n too, nobody would ask.
    return Example(examples[0].link, premises.without(*examples) if link.sign == "=" else loosened, loosened)


def _with_numbers_as_givens(premises: Premises, letters: set[Node]) -> Premises:
    """A number that is defined in another paragraph is an example, as one that is given there is."""
    numbers = [
        each
        for each in premises.definitions
        if each.is_distant and each.head == Head(each.head.letter) and Name(each.head.letter) in letters
        if literal(each.body) is not None
    ]
    links = (Link(Name(each.head.letter), "=", each.body) for each in numbers)
    others = tuple(each for each in premises.definitions if each not in numbers)
    return replace(premises, definitions=others).assuming(*(Given(it, it, it, is_distant=True) for it in links))


def _printed(side: Node) -> set[Node]:
    return {*map(Name, side.free), *(element for element in side.find(Element) if not element.free)}


def _fixed_by(given: Given) -> Node | None:
    letters = _printed(given.link)
    is_one_value = given.link.sign in "=≈" or (isinstance(given.link.right, Listed) and not given.link.right.parts[1:])
    is_plain = is_one_value and not given.link.find(Call) and not given.link.find(Moment)
    # Σ θ_k = 1 does not fix how many there are.
    is_plain &= not any(each.has(Element) for each in given.link.find(Series))
    return letters.pop() if given.origin == "given" and is_plain and len(letters) == 1 else None


def _kind_of_number(given: Given) -> list[Given]:
    link = given.link
    letter, number = (link.right, link.left) if literal(link.right) is None else (link.left, link.right)
    value = literal(number)
    if value is None or not isinstance(letter, Name | Element):
        return []
    facts = [Link(letter, ">" if value > 0 else "<" if value < 0 else "≥", ZERO)]
    facts += [Link(letter, "<", ONE)] if 0 < value < 1 else []
    facts += [Link(letter, "∈", Integers(MINUS_INFINITY, INFINITY))] if value.denominator == 1 else []
    return [implied(fact) for fact in facts]
