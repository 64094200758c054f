"""One formula of a figure as plain data, or as the fault that names it."""

from collections.abc import Iterator
from contextlib import contextmanager

from mlesite.notation import tree
from mlesite.notation.figure import FigureReader
from mlesite.notation.premises import Variable
from mlesite.notation.tree import Node
from mlesite.notation.unreadable import Unreadable
from mlesite.notation.writing import plain
from mlesite.proof.failures import Undecided
from mlesite.proof.models.figure_writer import FigureWriter
from mlesite.proof.models.letters import Letters
from mlesite.values.figure import Fault, Typed
from mlesite.values.likelihood import Expression
from mlesite.wording.obstacles import no_value

SIZE = tree.Name("n")


class Faulty(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__()
        self.fault = fault


@contextmanager
def blaming(formula: Typed) -> Iterator[str]:
    try:
        yield formula.mathml
    except Unreadable as error:
        hint = "" if "{.unchecked}" in error.hint else error.hint  # a figure's formulas take no marks
        raise Faulty(Fault(formula.number, str(error), hint)) from None
    except Undecided as failure:
        raise Faulty(Fault(formula.number, no_value(failure))) from None


class Formulas:
    def __init__(self, read: FigureReader) -> None:
        self.read, self.writer = read, FigureWriter()
        self.sliders: list[Variable] = []

    def write(self, node: Node, letters: Letters) -> Expression:
        return self.writer.write(letters.plotter().value(node))

    def term(self, formula: Typed, letters: Letters) -> Expression:
        with blaming(formula) as mathml:
            return self.write(self.read.term(mathml), letters)

    def leaf_of(self, letter: Variable) -> str:
        if letter not in self.sliders:
            raise Unreadable(f"{plain(letter)} has no slider", "Give it one under sliders:.")
        return f"p{self.sliders.index(letter)}"
