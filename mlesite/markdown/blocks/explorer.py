"""The explorer block."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import get_args

from markdown_it.token import Token

from mlesite.markdown.blocks.page import Page
from mlesite.markdown.front import formula
from mlesite.markdown.observations import read_observations
from mlesite.markdown.positions import Position
from mlesite.markdown.reach import Reach
from mlesite.markdown.typesetter import Typesetter
from mlesite.markdown.yaml_values import YamlValue, load
from mlesite.values.lesson import Explorer, Preset
from mlesite.values.likelihood import Kind, ModelSource
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError, noting

MAX_STEPS = 100_000

_REQUIRED = {
    "likelihood": r"L(\theta)",
    "estimate": r"\hat\theta",
    "observations": "binary",
    "window": "[0, 1]",
    "step": "0.01",
    "presets": "[{name: Three of five, data: 1 0 1 1 0}]",
}
_DATA_HINTS = {
    "binary": "write data such as 1 0 1, HHT or 60 of 100",
    "count": "write whole numbers from 0 up, with spaces between them, such as 2 0 1200",
    "real": "write numbers with a decimal point and with spaces between them, such as 1.5 0.25 3",
}


def read_explorer(block: list[Token], page: Page) -> Iterator[Explorer]:
    [fence], document = block, page.document
    if fence is not next(token for token in document.tokens if token.info.strip() == "explorer"):
        raise ContentError(Problem(page.place(fence), "a page has one explorer at most", "add a preset to the first"))
    settings = load("the explorer", document.source, *document.inside(fence))
    position = page.formulas.fences[(fence.map or [0])[0]]
    if explorer := _explorer(settings, page.place(fence), page.formulas.reach, position, page.typesetter):
        yield explorer


def _explorer(
    block: YamlValue | None, place: Place, reach: Reach, position: Position, typesetter: Typesetter
) -> Explorer | None:
    """None if the block has a problem, which is then among the typesetter's."""
    problems, before = typesetter.problems, len(typesetter.problems)
    keys = block.table((*_REQUIRED, "given", "define")) if block else {}
    if missing := [key for key in _REQUIRED if key not in keys]:
        hint = f"add a line such as {missing[0]}: {_REQUIRED[missing[0]]}"
        raise ContentError(Problem(place, f"the explorer lacks {', '.join(missing)}", hint))

    def mathml(value: YamlValue) -> str:
        span = formula(value)
        return typesetter.unprinted(span.tex, span.offset)

    def listed(key: str) -> tuple[str, ...]:
        return tuple(map(mathml, keys[key].entries())) if key in keys else ()

    kind, window, step = _kind(keys["observations"]), _window(keys["window"]), keys["step"].number()
    steps = (window[1] - window[0]) / step if step > 0 else Fraction(0)
    if steps.denominator != 1 or not 1 <= steps <= MAX_STEPS:
        raise keys["step"].error(f"the step must cut the window into at most {MAX_STEPS:,} equal parts", "such as 0.01")
    source = ModelSource(
        likelihood=mathml(keys["likelihood"]),
        estimate=mathml(keys["estimate"]),
        kind=kind,
        givens=listed("given"),
        definitions=reach.definitions + listed("define"),
        page_givens=reach.givens_at(position),
        conventions=reach.conventions,
    )
    presets: list[Preset] = []
    for entry in keys["presets"].entries():
        with noting(problems):
            presets.append(_preset(entry, kind, window, step, [preset.name for preset in presets]))
    if len(problems) > before:
        return None
    if not presets:
        raise keys["presets"].error("the explorer needs a preset", f"such as presets: {_REQUIRED['presets']}")
    if presets[0].at is None:
        presets[0] = replace(presets[0], at=window[0] + steps // 2 * step)
    return Explorer(place, source, window, step, tuple(presets))


def _kind(value: YamlValue) -> Kind:
    kinds: tuple[Kind, ...] = get_args(Kind)
    for kind in kinds:
        if value.text() == kind:
            return kind
    raise value.error(f'"{value.text()}" is not a kind of observation', f"the kinds are {', '.join(kinds)}")


def _window(value: YamlValue) -> tuple[Fraction, Fraction]:
    ends = [end.number() for end in value.entries()] if not value.is_text else []
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise value.error("the window is two numbers, the smaller first", "such as window: [0, 1]")
    return ends[0], ends[1]


def _preset(
    entry: YamlValue, kind: Kind, window: tuple[Fraction, Fraction], step: Fraction, taken: list[str]
) -> Preset:
    keys = entry.table(("name", "data", "at"))
    name = keys["name"].words() if "name" in keys else ""
    if not name or "data" not in keys:
        raise entry.error("a preset needs a name and data", "for no observations, leave the value of data: empty")
    if name in taken:
        raise keys["name"].error(f'two presets are called "{name}"', "give each a name of its own")
    if name.count("$") > 1 or "\\" in name:
        raise keys["name"].error("a preset's name is plain text, so maths there is not checked", "use words")
    try:
        data = read_observations(" ".join(item.text() for item in keys["data"].entries()), kind)
    except ValueError as error:
        raise keys["data"].error(str(error), _DATA_HINTS[kind]) from None
    at = keys["at"].number() if "at" in keys else None
    if at is not None and (not window[0] <= at <= window[1] or (at - window[0]) % step):
        hint = "choose a value in the window, a whole number of steps from its start"
        raise keys["at"].error(f"the slider cannot stand at {keys['at'].text()}", hint)
    return Preset(entry.source.place(entry.offset), name, data, at)
