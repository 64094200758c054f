"""The settings of site.toml that hold LaTeX: macros, define and given."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from mlesite.markdown.data import PageData
from mlesite.markdown.document import parse
from mlesite.markdown.formulas import read_formulas
from mlesite.markdown.front import PREMISE_MARKS, Front, macro_definition
from mlesite.markdown.pieces import Marking, MathSpan
from mlesite.markdown.typesetter import Typesetter
from mlesite.values.lesson import Formula
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import ContentError, Source, noting

KEYS = ("macros", *PREMISE_MARKS)


def offset_of_key(source: Source, key: str) -> int:
    name = re.escape(key.removeprefix("\\"))
    found = re.search(rf"""(?m)(?:^|(?<=[{{,]))[ \t\["'\\]*{name}["' \t]*[=.\]]""", source.text)
    return found.start() if found else 0


def with_maths(
    config: Config, source: Source, values: Mapping[str, Any], settings: Collection[str], problems: list[Problem]
) -> Config:
    macros: list[MathSpan] = []
    premises: list[MathSpan] = []
    for name, body in values.get("macros", {}).items():
        with noting(problems):
            macros.append(_macro(source, name, body, settings))
    for mark in PREMISE_MARKS:
        for tex in _listed(values.get(mark, [])):
            with noting(problems):
                premises.append(_span(source, tex, offset_of_key(source, mark))._replace(marking=Marking(mark)))
    defined, formulas = _typeset(source, macros, premises, config, problems)
    return config._replace(macros=defined, premises=formulas)


def _listed(value: Any) -> Iterator[Any]:
    yield from value if isinstance(value, list) else [value]


def _macro(source: Source, name: str, body: object, settings: Collection[str]) -> MathSpan:
    offset, tex = offset_of_key(source, name), next(_listed(body), None)
    # \given is a common macro, for the bar of a condition.
    is_premise = name in PREMISE_MARKS and (isinstance(body, list) or re.search(r"[=<>]|\\(?:[lg]eq?|in)\b", str(body)))
    if is_premise or (name in settings and name not in PREMISE_MARKS):
        message = f"{name} stands under [macros], so TOML takes it for a macro"
        raise ContentError(source.problem(offset, message, "move it above the first line in square brackets"))
    span = _span(source, tex, offset)
    if not (definition := macro_definition(name, span.tex)):
        raise ContentError(source.problem(offset, f"{name} cannot name a macro", "a name is made of letters"))
    return MathSpan(offset, offset, definition, max(offset, span.offset - definition.rindex(span.tex)))


def _span(source: Source, value: object, key: int) -> MathSpan:
    if not isinstance(value, str) or not (tex := value.strip().strip("$")):
        raise ContentError(
            source.problem(key, "this is not a formula", r"write LaTeX in single quotes, as '\theta > 0'")
        )
    spellings = [spelling for spelling in (tex, tex.replace("\\", "\\\\")) if spelling in source.text[key:]]
    is_as_typed = value in source.text[key:] or value.replace("\\", "\\\\") in source.text[key:]
    if re.search(r"[\x00-\x1f]", value) and not is_as_typed:
        message = "double quotes make TOML read the backslashes of LaTeX as escapes"
        raise ContentError(source.problem(key, message, "put the value in 'single quotes', which keep every backslash"))
    offset = source.text.index(spellings[0], key) if spellings else key
    return MathSpan(offset, offset, tex, offset)


def _typeset(
    source: Source, macros: Sequence[MathSpan], premises: Sequence[MathSpan], config: Config, problems: list[Problem]
) -> tuple[tuple[str, ...], tuple[Formula, ...]]:
    """Those that are sound. They are typeset once, here, so that no lesson's own macros can change them."""
    typesetter = Typesetter(source, config.language, (), problems)
    defined = tuple(span.tex for span in macros if typesetter.number(span))
    front = Front(pieces=tuple(premises), conventions=tuple(sorted(config.distributions)))
    no_body = parse(source, len(source.text), len(premises), problems)
    return defined, tuple(read_formulas(front, no_body, typesetter, (), PageData()).printed.values())
