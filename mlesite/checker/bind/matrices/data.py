"""A link about matrices with the page's data put in: each list is a column, and their length is a number."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlesite.checker.bind.matrices.letters import EACH
from mlesite.checker.bind.matrices.questions import MatrixQuestion, Property, Setting
from mlesite.checker.bind.matrices.suppositions import has_noise, substituted_into
from mlesite.checker.bind.matrices.terms import Covariance, Matrix, MeanOf, Observed, OpenSize, letters_in
from mlesite.checker.parse.printed.spelling import unstyled
from mlesite.checker.parse.tree import ONE, Link, Name, Node, numeral
from mlesite.values.data import DataSet


def of_the_data(
    asked: MatrixQuestion, link: Link, properties: list[Property], data: Sequence[DataSet], numbered: Sequence[Node]
) -> MatrixQuestion | None:
    """None unless it states a value that the data settle. With one list on both sides, a link reads as a rule.

    `numbered` are the sizes in which a printed number picks an entry. Of β̂_1, that may count from 0 or from 1.
    """
    if asked.asks != "claim" or asked.stands_for not in (None, "≈") or not data:
        return None
    stated = [each for each in properties if not (has_noise(each.link) or each.link.has(MeanOf, Covariance))]
    values = _values(letters_in(link, *(each.link for each in stated)), data)
    if not values or any(size not in values for size in numbered) or link.has(MeanOf, Covariance):
        return None

    def change(node: Node) -> Node:
        return values[node] if node in values else node.with_parts(change)

    stated = [Property(it.link.with_parts(change), it.over and it.over.with_parts(change)) for it in stated]
    stated, [link] = substituted_into(stated, (link.with_parts(change),), keeping="")
    left, right = (set(side.find(Observed)) for side in link.parts)
    if link.free or link.has(OpenSize) or not left | right or left & right:
        return None
    closed = (each for each in stated if not each.link.free or each.link.has(Observed))
    return replace(asked, link=link, setting=Setting(tuple(closed)))


def _values(letters: dict[str, Name | Matrix], data: Sequence[DataSet]) -> dict[Node, Node]:
    """For each column that is named as a list of the data is and has its length, and for that length."""
    values: dict[Node, Node] = {}
    for each in (it for it in data if it.rows > 1):
        rows, columns = numeral(each.rows), {column.letter: column for column in each.columns}
        for name, letter in letters.items():
            column = columns.get(unstyled(name.removesuffix(f"_{EACH}")))
            if not (column and isinstance(letter, Matrix) and letter.columns == ONE and not letter.member):
                continue
            if letter.rows in (Name(each.size), rows) or isinstance(letter.rows, OpenSize):
                if values.setdefault(letter.rows, rows) != rows:
                    return {}
                values |= {letter: Observed(column, rows), Name(each.size): rows}
    return values
