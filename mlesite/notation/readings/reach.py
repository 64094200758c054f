"""A given that prints its range, as x_1, …, x_m > 0 does, says nothing of the members beyond it."""

from collections.abc import Iterable

from mlesite.notation.premises import Given, Premises
from mlesite.notation.statement import Statement
from mlesite.notation.syntax.ranges import is_unprinted
from mlesite.notation.tree import Add, Div, Element, Link, Mul, Name, Neg, Node, Series
from mlesite.notation.unreadable import Unreadable
from mlesite.notation.writing import plain


def refuse_beyond_the_sample(link: Link, premises: Premises) -> None:
    """A sum up to n, or x_{m+1}."""
    for given in premises.givens:
        if not (last := given.last_index):
            continue
        for series in premises.find(Series, link):
            upper = series.upper
            is_another_letter = isinstance(upper, Name) and upper != last and not is_unprinted(upper.text)
            if (is_another_letter or _is_after(upper, last)) and _is_about(given, series.body.find(Element)):
                raise _beyond(given, last, "sum", upper)
        for element in premises.find(Element, link):
            if _is_after(element.indices[0], last) and _is_about(given, [element]):
                raise _beyond(given, last, "formula", element.indices[0])


def refuse_a_longer_list(statement: Statement, premises: Premises) -> None:
    """x_1, …, x_n > 0"""
    if statement.last_index is None or statement.arrows:
        return
    elements = premises.find(Element, *(link for chain in statement.clauses[0] for link in chain))
    for given in premises.givens:
        if given.last_index and given.last_index != statement.last_index and _is_about(given, elements):
            raise _beyond(given, given.last_index, "formula", statement.last_index)


def _is_about(given: Given, elements: Iterable[Element]) -> bool:
    return any(own.family == other.family for other in elements for own in given.link.find(Element))


def _is_after(index: Node, last: Node) -> bool:
    """m + 1 and 2m are after m. m − 1 is not."""
    return isinstance(index, Add | Mul) and last in index.parts and not index.has(Neg, Div)


def _beyond(given: Given, last: Node, what: str, end: Node) -> Unreadable:
    message = f"the given {plain(given.link)} goes up to {plain(last)}, and this {what} up to {plain(end)}"
    return Unreadable(message, "To assume it of every index, leave its range out.")
