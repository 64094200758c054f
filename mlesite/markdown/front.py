"""The front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mlesite.markdown.conventions import convention_fault
from mlesite.markdown.marks import Marking
from mlesite.markdown.masking import mask
from mlesite.markdown.outline import Outline
from mlesite.markdown.spans import Span, find_spans
from mlesite.markdown.yaml_values import YamlValue, load
from mlesite.values.claims import Conventions, Mark
from mlesite.values.problems import Problem
from mlesite.values.site import LANGUAGE_TAG
from mlesite.values.source import Source, noting

# Two rules with prose between them are no front matter.
_FRONT = re.compile(
    r"\s*^---[ \t]*\n(?!\s*\n(?!(?:#[^\n]*\n\s*)*?[\w-]+:)|[^\n:#]+\n\s*\n)(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("null", "~")
_NEAR_MISSES = {"givens": "given", "defines": "define", "definitions": "define", "macro": "macros"}
_KEYS = ("title", "description", "macros", "given", "define", "verify", "lang", "distributions", *_NEAR_MISSES)


class Front(NamedTuple):
    end: int = 0  # where the body starts
    title: str = ""  # this and the description hold placeholders
    description: str = ""
    verify: bool = True
    spans: tuple[Span, ...] = ()  # macros, definitions, givens, then the maths of the title and the description
    broken: bool = False
    language: str = ""
    conventions: Conventions = ()

    @property
    def checks(self) -> bool:
        """Without all of the page's premises, its claims would only add noise."""
        return self.verify and not self.broken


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
    language, conventions = "", {}
    with noting(problems):
        language = _language(keys["lang"]) if "lang" in keys else ""
    with noting(problems):
        conventions = _conventions(keys["distributions"]) if "distributions" in keys else {}
    broken, chosen = len(problems) > before, tuple(conventions.items())
    return Front(found.end(), texts["title"], texts["description"], verify, tuple(spans), broken, language, chosen)


def formula(value: YamlValue) -> Span:
    """A value that is one formula, with or without dollars."""
    text = value.text()
    tex = text.strip("$")
    if not tex.strip():
        raise value.error(f"{value.name} is empty", "write a formula")
    if "(" in tex and not re.search(r"[)\]]", tex):  # in a list written as [a, b], YAML also cuts f(x, y) in two
        raise value.error("this formula ends inside a bracket", "give each formula a line, starting with -")
    offset = value.offset + text.index(tex)
    return Span(offset, offset, tex, offset)


def _macros(value: YamlValue) -> Iterator[Span]:
    """Either a table of names and bodies, as for KaTeX and MathJax, or lines of \\newcommand."""
    if not value.is_table:
        yield from map(formula, value.entries())
        return
    for key, macro in value.table().items():
        name = key.removeprefix("\\")
        body = next(iter(macro.entries()), macro).text()
        if re.compile(r"[ \t]+#\d").match(macro.source.text, macro.base + macro.node.end):
            raise macro.error("YAML takes a # after a space for a comment", "put the macro in 'single quotes'")
        arguments = max(re.findall(r"(?<!\\)#([1-9])", body), default="0")
        head = rf"\newcommand{{\{name}}}[{arguments}]{{"
        if not (name.isascii() and name.isalpha()):
            raise macro.error(f"{key} cannot name a macro", "a name is made of letters")
        yield Span(macro.offset, macro.offset, f"{head}{body}}}", macro.offset)


def _prose(value: YamlValue, spans: list[Span], problems: list[Problem]) -> str:
    """Text whose formulas join `spans`, to be checked like any others."""
    own = Source(value.source.file, value.text())
    found, faults = find_spans(own, Outline((), (len(own.text) + 1,)), 0, len(own.text))
    problems += [replace(fault, place=value.source.place(value.offset)) for fault in faults]
    text = mask(own, 0, found, len(spans)).text
    spans += [span._replace(start=value.offset + span.start, offset=value.offset + span.offset) for span in found]
    return " ".join(text.split())


def _truth(value: YamlValue) -> bool:
    if (word := value.text().lower()) not in _TRUTH:
        raise value.error(f'verify is true or false, not "{value.text()}"', "leave it out to check the page")
    return _TRUTH[word]


def _language(value: YamlValue) -> str:
    tag = value.text().replace("_", "-") if value.is_text else ""
    if re.fullmatch(LANGUAGE_TAG, tag):
        return tag
    if "{,}" in value.source.text:  # else nothing hangs on it, and it may be meant for another tool
        raise value.error("lang is not a language tag, so it is unclear what {,} means", "such as lang: de or es-MX")
    return ""


def _conventions(value: YamlValue) -> dict[str, str]:
    if not value.is_table:
        raise value.error("distributions is a table of names and forms", "such as distributions: {gamma: rate}")
    chosen = {}
    for name, form in value.table().items():
        if fault := convention_fault(name.lower(), form.text().lower()):
            raise form.error(*fault)
        chosen[name.lower()] = form.text().lower()
    return chosen
