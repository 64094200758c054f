"""What a worker can be asked to do. Each task imports its own libraries, so the main process never has to."""

from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import Any

from mlesite.jobs.cells import Cell, Ran
from mlesite.jobs.job import Toolkit
from mlesite.values.answers import AnswerKey, KeyFault
from mlesite.values.claims import BoundPage, Claim, PageSource, Verdict
from mlesite.values.figure import Fault, FigureModel, FigureSource
from mlesite.values.likelihood import Model, ModelSource
from mlesite.values.results import Failure


def _load(*modules: str) -> None:
    for module in modules:
        import_module(module)


SYMPY = Toolkit(partial(_load, "mlesite.checker.check", "mlesite.checker.explorer"), backlog=25)
MATPLOTLIB = Toolkit(partial(_load, "mlesite.figures.presets"), backlog=8)
FONT_TOOLS = Toolkit(partial(_load, "fontTools.subset"))
SUBPROCESSES = Toolkit(partial(_load, "mlesite.jobs.listings"))


def bind_page(page: PageSource, claims: tuple[Claim, ...]) -> BoundPage:
    from mlesite.checker import check

    return check.bind_page(page, claims)


def check_obligation(packed: str) -> list[Verdict]:
    from mlesite.checker import check

    return check.check_packed(packed)


def answer_key(packed: tuple[str, ...], right: int, mathml: str) -> AnswerKey | KeyFault:
    from mlesite.checker import answer_key

    return answer_key.answer_key(packed, right, mathml)


def derive_model(source: ModelSource) -> Model | str:
    from mlesite.checker import explorer

    return explorer.derive_model(source)


def draw_preset(
    model: Model, window: tuple[Fraction, Fraction], step: Fraction, data: tuple[Fraction, ...], at: Fraction
) -> Any:
    from mlesite.figures import presets

    return presets.draw(model, window, step, data, at)


def derive_figure(source: FigureSource) -> FigureModel | Fault:
    from mlesite.checker import figure

    return figure.derive_figure(source)


def draw_figure(model: FigureModel) -> dict[str, Any] | Fault:
    from mlesite.figures import scene

    return scene.draw_figure(model)


def subset_font(characters: str) -> dict[str, str]:
    from mlesite.output import font

    return font.subset(characters)


def run_listings(content: str, folder: str, cells: tuple[Cell, ...], inputs: str) -> list[Ran] | Failure:
    from mlesite.jobs import listings

    return listings.run(content, folder, cells, inputs)
