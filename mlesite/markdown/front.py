"""The front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlesite.markdown.marks import Marking
from mlesite.markdown.masking import mask
from mlesite.markdown.outline import Outline
from mlesite.markdown.spans import Span, find_spans
from mlesite.markdown.yaml_values import YamlValue, load
from mlesite.values.claims import Mark
from mlesite.values.problems import Problem
from mlesite.values.source import Source, noting

# Two rules with prose between them are no front matter.
_FRONT = re.compile(
    r"\s*^---[ \t]*\n(?!\s*\n(?!(?:#[^\n]*\n\s*)*?[\w-]+:)|[^\n:#]+\n\s*\n)(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("null", "~")
_NEAR_MISSES = {"givens": "given", "defines": "define", "definitions": "define", "macro": "macros"}
_KEYS = ("title", "description", "macros", "given", "define", "verify", *_NEAR_MISSES)


class Front(NamedTuple):
    end: int = 0  # where the body starts
    title: str = ""  # this and the description hold placeholders
    description: str = ""
    verify: bool = True
    spans: tuple[Span, ...] = ()  # macros, definitions, givens, then the maths of the title and the description
    broken: bool = False


def read_front(source: Source, problems: list[Problem]) -> Front:
    found = _FRONT.match(source.text)
    if not found:
        if re.match(r"\s*---[ \t]*\n[\w-]+:", source.text):
            problems.append(source.problem(0, "the front matter is never closed", "end it with --- on its own line"))
            return Front(broken=True)
        if re.match(r"\+\+\+[ \t]*\n", source.text):
            hint = "write it as YAML, between two lines of ---"
            problems.append(source.problem(0, "front matter between +++ is TOML, which is not read", hint))
        return Front()
    before, keys = len(problems), {}
    with noting(problems):
        root = load("the front matter", source, *found.span(1))
        keys = root.table(only=_KEYS) if root else {}
    for key in keys.keys() & _NEAR_MISSES.keys():
        if re.search(r"[\\<>]", keys[key].typed):  # else it may well be meant for another tool
            problems.append(keys[key].error(f'"{key}" would be ignored', f"the key is {_NEAR_MISSES[key]}").problem)
    spans: list[Span] = []
    with noting(problems):
        spans += _macros(keys["macros"]) if "macros" in keys else []
    marks: tuple[Mark, ...] = ("define", "given")  # in this order, so that a given can speak of what is defined
    for mark in marks:
        for entry in keys[mark].entries() if mark in keys else []:
            with noting(problems):
                spans.append(formula(entry)._replace(marking=Marking(mark)))
    texts, verify = {"title": "", "description": ""}, True
    for key in texts:
        with noting(problems):
            texts[key] = _prose(keys[key], spans, problems) if key in keys and keys[key].typed not in _NULLS else ""
    with noting(problems):
        verify = "verify" not in keys or _truth(keys["verify"])
    return Front(found.end(), texts["title"], texts["description"], verify, tuple(spans), len(problems) > before)


def formula(setting: YamlValue) -> Span:
    """A value that is one formula, with or without dollars."""
    text = setting.text()
    tex = text.strip("$")
    if not tex.strip():
        raise setting.error(f"{setting.name} is empty", "write a formula")
    if "(" in tex and not re.search(r"[)\]]", tex):  # in a list written as [a, b], YAML also cuts f(x, y) in two
        raise setting.error("this formula ends inside a bracket", "give each formula a line, starting with -")
    offset = setting.offset + text.index(tex)
    return Span(offset, offset, tex, offset)


def _macros(setting: YamlValue) -> Iterator[Span]:
    """Either a table of names and bodies, as for KaTeX and MathJax, or lines of \\newcommand."""
    if not setting.is_table:
        yield from map(formula, setting.entries())
        return
    for key, value in setting.table().items():
        name = key.removeprefix("\\")
        body = next(iter(value.entries()), value).text()
        if re.compile(r"[ \t]+#\d").match(value.source.text, value.base + value.node.end):
            raise value.error("YAML takes a # after a space for a comment", "put the macro in 'single quotes'")
        arguments = max(re.findall(r"(?<!\\)#([1-9])", body), default="0")
        head = rf"\newcommand{{\{name}}}[{arguments}]{{"
        if not (name.isascii() and name.isalpha()):
            raise value.error(f"{key} cannot name a macro", "a name is made of letters")
        yield Span(value.offset, value.offset, f"{head}{body}}}", value.offset)


def _prose(setting: YamlValue, spans: list[Span], problems: list[Problem]) -> str:
    """Text whose formulas join `spans`, to be checked like any others."""
    own = Source(setting.source.file, setting.text())
    found, faults = find_spans(own, Outline((), (len(own.text) + 1,)), 0, len(own.text))
    problems += [replace(fault, place=setting.source.place(setting.offset)) for fault in faults]
    text = mask(own, 0, found, len(spans)).text
    spans += [span._replace(start=setting.offset + span.start, offset=setting.offset + span.offset) for span in found]
    return " ".join(text.split())


def _truth(setting: YamlValue) -> bool:
    if (value := setting.text().lower()) not in _TRUTH:
        raise setting.error(f'verify is true or false, not "{setting.text()}"', "leave it out to check the page")
    return _TRUTH[value]
