"""The explorer block."""

from collections.abc import Iterator
from fractions import Fraction
from typing import get_args

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Page
from mlesite.markdown.data import PageData
from mlesite.markdown.observations import read_observations
from mlesite.markdown.yaml_values import YamlValue
from mlesite.values.lesson import Explorer, Observations, Preset
from mlesite.values.likelihood import Kind, ModelSource
from mlesite.values.source import noting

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
    """Yields nothing if it has noted a problem among the typesetter's."""
    [fence], reach = block, page.formulas.reach
    problems, before = page.typesetter.problems, len(page.typesetter.problems)
    if fence is not page.document.explorer_fence():
        raise page.error(fence, "a page has one explorer at most", "add a preset to the first")
    keys = _keys(fence, page)

    def mathml(value: YamlValue) -> str:
        return page.typesetter.typeset(value.formula())

    def listed(key: str) -> tuple[str, ...]:
        return tuple(map(mathml, keys[key].entries())) if key in keys else ()

    kind, window = _kind(keys["observations"]), _window(keys["window"])
    step = _step(keys["step"], window)
    source = ModelSource(
        likelihood=mathml(keys["likelihood"]),
        estimate=mathml(keys["estimate"]),
        kind=kind,
        givens=listed("given"),
        definitions=listed("define"),
        context=reach.block_at(page.position(fence)),
    )
    if reach.data.is_broken:
        return
    presets: list[Preset] = []
    for entry in keys["presets"].entries():
        with noting(problems):
            presets.append(_preset(entry, kind, window, step, [preset.name for preset in presets], reach.data))
    if len(problems) > before:
        return
    if not presets:
        raise keys["presets"].error("the explorer needs a preset", f"such as presets: {_REQUIRED['presets']}")
    if presets[0].at is None:
        steps = (window[1] - window[0]) / step
        presets[0] = presets[0]._replace(at=window[0] + steps // 2 * step)
    yield Explorer(page.document.place(fence), source, window, step, tuple(presets))


def _keys(fence: Token, page: Page) -> dict[str, YamlValue]:
    settings = page.settings("the explorer", fence)
    keys = settings.table((*_REQUIRED, "given", "define")) if settings else {}
    if missing := [key for key in _REQUIRED if key not in keys]:
        hint = f"add a line such as {missing[0]}: {_REQUIRED[missing[0]]}"
        raise page.error(fence, f"the explorer lacks {', '.join(missing)}", hint)
    return keys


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


def _step(value: YamlValue, window: tuple[Fraction, Fraction]) -> Fraction:
    step = value.number()
    steps = (window[1] - window[0]) / step if step > 0 else Fraction(0)
    if steps.denominator != 1 or not 1 <= steps <= MAX_STEPS:
        raise value.error(f"the step must cut the window into at most {MAX_STEPS:,} equal parts", "such as 0.01")
    return step


def _preset(
    entry: YamlValue, kind: Kind, window: tuple[Fraction, Fraction], step: Fraction, taken: list[str], named: PageData
) -> Preset:
    keys = entry.table(("name", "data", "at"))
    name = keys["name"].words() if "name" in keys else ""
    if not name or "data" not in keys:
        raise entry.error("a preset needs a name and data", "for no observations, leave the value of data: empty")
    if name in taken:
        raise keys["name"].error(f'two presets are called "{name}"', "give each a name of its own")
    if name.count("$") > 1 or "\\" in name:
        raise keys["name"].error("a preset's name is plain text, so maths there is not checked", "use words")
    data = _observations(keys["data"], kind, named)
    at = keys["at"].number() if "at" in keys else None
    if at is not None and (not window[0] <= at <= window[1] or (at - window[0]) % step):
        hint = "choose a value in the window, a whole number of steps from its start"
        raise keys["at"].error(f"the slider cannot stand at {keys['at'].text()}", hint)
    return Preset(entry.source.place(entry.offset), name, Observations(data), at)


def _observations(value: YamlValue, kind: Kind, named: PageData) -> tuple[Fraction, ...]:
    """Those that are typed out, or the page's list of that name."""
    column = named.by_key.get(value.text().strip("$")) if value.is_text else None
    if column is None:
        return value.observations(kind, _DATA_HINTS[kind])
    try:
        return read_observations(column.numerals.replace(" ", "\n"), kind)
    except ValueError as error:
        message = f"the explorer cannot show the list {value.text()}: {error}"
        raise value.error(message, "choose another list, or another kind of observations") from None
