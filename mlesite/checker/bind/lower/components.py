"""What the derivative by one member of a list, such as ∂/∂θ_j, takes for granted and what it refuses."""

from collections.abc import Iterator

from msgspec.structs import replace

from mlesite.checker.bind.obligations import Assertion
from mlesite.checker.bind.premises import Given, Premises, implied
from mlesite.checker.parse.printed.atoms import HAT
from mlesite.checker.parse.printed.spelling import script
from mlesite.checker.parse.syntax.ranges import indexed
from mlesite.checker.parse.tree import (
    INFINITY,
    MINUS_INFINITY,
    MIRRORED,
    ZERO,
    Call,
    ComponentDerivative,
    Element,
    Head,
    Integers,
    Link,
    Name,
    Node,
    Series,
    SimplexExtremum,
    as_bounds,
    rewritten,
    substituted_in,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import latex, plain


def index_ranges(link: Node, premises: Premises) -> Iterator[Given]:
    """The k of ∂/∂w_k is one of the indices that w is summed over, as far as no given says otherwise."""
    for member in dict.fromkeys(Element(*indexed(it.member)) for it in premises.find(ComponentDerivative, link)):
        for place, index in enumerate(member.indices):
            if isinstance(index, Name) and index.text in premises.undefined(premises.names_of(link)):
                yield implied(Link(index, "∈", _range_of(index, member, place, link, premises)))
            elif index.free & link.free and not any(index.has_shape_of(it.link.left) for it in premises.givens):
                raise _unclear_range(index, member)
    for call in premises.find(Call, link):  # likewise the k of θ̂_k, where θ̂ is the best list
        if isinstance(best := premises.defined[call.head].body, SimplexExtremum) and call.head.index:
            for index in (each for each in call.arguments if isinstance(each, Name) and each.text in link.free):
                if not any(_bounds_on(index, premises)):
                    yield implied(Link(index, "∈", Integers(best.lower, best.upper)))


def _range_of(index: Name, member: Element, place: int, link: Node, premises: Premises) -> Integers:
    sums = [each for each in premises.find(Series, link) if _runs_over(each, member.family, place, premises)]
    others = {each.indices[place] for each in premises.find(Element, link) if _is_like(each, member)}
    lowers = {each.lower for each in sums} | (others & {ZERO})
    uppers = {each.upper for each in sums}
    signs = set(_bounds_on(index, premises))
    is_bounded_below, is_bounded_above = bool(signs & set(">≥=∈")), bool(signs & set("<≤=∈"))
    is_numbered = not sums and any(not each.free for each in others)  # θ_0 + θ_1 x has no θ_2
    if (len(lowers) > 1 and not is_bounded_below) or ((len(uppers) > 1 or is_numbered) and not is_bounded_above):
        raise _unclear_range(index, member)
    return Integers(
        lowers.pop() if lowers and not is_bounded_below else MINUS_INFINITY,
        uppers.pop() if uppers and not is_bounded_above else INFINITY,
    )


def _unclear_range(index: Node, member: Element) -> Unreadable:
    hint = rf"Give its range, as in ${latex(index)} \in \{{1, \dots, p\}}${{.given}}."
    return Unreadable(f"it is unclear which members {plain(member)} stands for", hint)


def _is_like(element: Element, member: Element) -> bool:
    return element.family == member.family and len(element.indices) == len(member.indices)


def _runs_over(series: Series, family: str, place: int, premises: Premises) -> bool:
    """Also through a definition, as Σ_k exp(z_k) runs over w if z_k = w_k x."""
    waiting = [(series.body, Name(series.variable))]
    while waiting:
        body, index = waiting.pop()
        for letter, indices in map(indexed, body.walk() if index.text in body.free else ()):
            if letter == family and indices[place : place + 1] == (index,):
                return True
            for definition in (each for each in premises.definitions if each.head.letter == letter):
                pairs = zip(definition.head.parameters, indices, strict=False)
                waiting += [(definition.body, Name(parameter)) for parameter, each in pairs if each == index]
    return False


def _bounds_on(index: Name, premises: Premises) -> Iterator[str]:
    """The signs that givens put after it. That it is in ℕ says nothing of where a list starts."""
    for given in premises.givens:
        is_whole = isinstance(given.link.right, Integers) and given.link.right.is_bare_n
        for link in () if given.origin == "implied" or is_whole else as_bounds(given.link):
            if link.left == index:
                yield link.sign
            elif link.right == index:
                yield MIRRORED.get(link.sign, link.sign)


def refuse_an_unclear_list(member: Element, body: Node, premises: Premises) -> None:
    """The list must stand in what is differentiated or maximised, and only as a list."""
    family, printed = member.family, plain(member)
    if not any(_is_like(each, member) for each in premises.find(Element, body)):
        hint = "Define each name that depends on it, or write that out."
        raise Unreadable(f"{printed} does not stand in what it is the variable of", hint)
    kin = [name for name in premises.names_of(body) if name.partition("_")[0] == family]
    kin += [head.letter for head in premises.defined if head.letter.partition("_")[0] == family]
    kin += [plain(it) for it in premises.find(Element, body) if it.family == family and not _is_like(it, member)]
    if kin:
        message = f"{min(kin)} may change with {printed}, and the checker would hold it still"
        raise Unreadable(message, "Write it out in the members of the list, or use another letter.")


def without_definition(letter: str, premises: Premises) -> Premises:
    """With a defined number or list as a letter of its own, in the other definitions too."""
    own = [each.head for each in premises.definitions if each.head.letter == letter and not each.head.slots]
    others = [each for each in premises.definitions if each.head not in own]
    for head in own:
        others = [replace(each, body=as_element(each.body, head)) for each in others]
    givens = [each for each in premises.givens if not any(it.head in own for it in each.link.find(Call))]
    return replace(premises, definitions=tuple(others), givens=tuple(givens)) if own else premises


def as_element(tree: Node, head: Head) -> Node:
    """With each use of a defined list as a member of one that is not."""
    return rewritten(tree, lambda it: Element(*indexed(it)) if isinstance(it, Call) and it.head == head else it)


def unknown_member(equation: Assertion) -> Element | None:
    """The θ_k that an equation is solved for, if it is a member of a list."""
    links = equation.statement.links
    members = {Element(*indexed(each.member)) for link in links for each in link.find(ComponentDerivative)}
    if equation.variable:
        members = {each for link in links for each in link.find(Element) if name_of(each) == equation.variable}
    return members.pop() if len(members) == 1 else None


def name_of(member: Element) -> str:
    return member.family + script("_", ",".join(map(plain, member.indices)))


def with_the_member_named(link: Link, member: Element, premises: Premises) -> Link:
    """With θ_k and θ̂_k as plain letters, if the link holds no other part of their lists."""
    kin = {member, Element(member.family[0] + HAT + member.family[1:], member.indices)}
    names: dict[Node, Node] = {each: Name(name_of(each)) for each in kin}
    if link.has(ComponentDerivative):
        return link
    named = link.with_parts(lambda side: rewritten(side, lambda it: names.get(it, it)))
    is_bound = any(not member.free.isdisjoint(node.bound) for node in link.walk() if not kin.isdisjoint(node.walk()))
    return link if is_bound or member.family in premises.letters_of(named) else named


def givens_on(member: Element, premises: Premises) -> Iterator[Given]:
    """What is given of the member, or of every member, said of its name."""
    for given in premises.givens:
        at = {given.index: member.indices[0]} if given.index else {}
        link = substituted_in(given.link, at)
        if (
            given.met == given.link
            and not link.has(Series)
            and (named := with_the_member_named(link, member, premises)) != link
        ):
            yield implied(named)
