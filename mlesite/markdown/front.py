"""The front matter."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from mlesite.markdown.data import names_data
from mlesite.markdown.pieces import Marking, MathSpan, Outline, Piece, mask
from mlesite.markdown.spans import find_pieces
from mlesite.markdown.yaml_values import YamlValue, flattened, load, truth
from mlesite.values.claims import FORMS, Conventions, Mark
from mlesite.values.problems import Problem
from mlesite.values.site import LANGUAGE_TAG
from mlesite.values.source import Source, noting

PREMISE_MARKS: tuple[Mark, ...] = ("define", "given")  # in this order, so that a given can speak of what is defined

# Two rules with prose between them are no front matter.
_FRONT = re.compile(
    r"\s*^---[ \t]*\n(?!\s*\n(?!(?:#[^\n]*\n\s*)*?[\w-]+:)|[^\n:#]+\n\s*\n)(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL | re.MULTILINE,
)
_RULE = r"[ \t]*(?:-(?: ?-)+|-*[–—][-–—]*|\.\.\.)[ \t]*$"  # as it is mistyped, or as an editor respells it
_MISTYPED = re.compile(
    rf"\s*^(?P<first>{_RULE})\n(?P<yaml>[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#]|- ).*\n|\n)*?)(?=\S)(?P<last>{_RULE})\n?",
    re.MULTILINE,
)
_NULLS = ("null", "~")
_NEAR_MISSES = {"givens": "given", "defines": "define", "definitions": "define", "macro": "macros"}
_KEYS = ("title", "description", "macros", "given", "define", "verify", "lang", "distributions", "data", *_NEAR_MISSES)

_Setting = TypeVar("_Setting")


class Front(NamedTuple):
    end: int = 0  # where the body starts
    title: str = ""  # this and the description hold placeholders
    description: str = ""
    verify: bool = True
    pieces: tuple[Piece, ...] = ()  # macros, definitions, givens, then the maths of the title and the description
    broken: bool = False
    language: str = ""
    conventions: Conventions = ()
    data: YamlValue | None = None

    @property
    def checks(self) -> bool:
        """Without all of the page's premises, its claims would only add noise."""
        return self.verify and not self.broken


def read_front(source: Source, verify: bool, problems: list[Problem]) -> Front:
    """`verify` is the site's default."""
    before = len(problems)
    found = _between_rules(source, problems)
    if not found:
        return Front(verify=verify, broken=len(problems) > before)
    keys = _keys(source, *found.span("yaml"), problems)

    def setting(key: str, read: Callable[[YamlValue], _Setting], default: _Setting) -> _Setting:
        with noting(problems):
            if key in keys:
                return read(keys[key])
        return default

    pieces = _macros_and_premises(keys, problems)
    return Front(
        end=found.end(),
        title=setting("title", lambda value: _prose(value, pieces, problems), ""),
        description=setting("description", lambda value: _prose(value, pieces, problems), ""),
        verify=setting("verify", _truth, verify),
        language=setting("lang", _language, ""),
        conventions=setting("distributions", _conventions, ()),
        data=keys["data"] if "data" in keys and names_data(keys["data"]) else None,
        # The settings above add to these two.
        pieces=tuple(pieces),
        broken=len(problems) > before,
    )


def metadata_of(source: Source) -> dict[str, str]:
    """Every key of the front matter, with those that are meant for other tools."""
    with noting([]):  # read_front reports it
        if found := _between_rules(source, []):
            return flattened(source, *found.span("yaml"))
    return {}


def yaml_of(source: Source) -> str:
    found = _between_rules(source, [])
    return found["yaml"] if found else ""


def _between_rules(source: Source, problems: list[Problem]) -> re.Match[str] | None:
    mistyped = _MISTYPED.match(source.text)
    if mistyped and re.search(rf"(?m)^(?:{'|'.join(_KEYS)}):", mistyped["yaml"]):
        for rule, right in (("first", ("---",)), ("last", ("---", "..."))):
            if mistyped[rule].rstrip() not in right:
                message = f'front matter stands between lines of three hyphens, not "{mistyped[rule].strip()}"'
                problems.append(source.problem(mistyped.start(rule), message, "write --- at the start of the line"))
        return mistyped
    if found := _FRONT.match(source.text):
        return found
    if re.match(r"\s*---[ \t]*\n[\w-]+:", source.text):
        problems.append(source.problem(0, "the front matter is never closed", "end it with --- on its own line"))
    elif re.match(r"\+\+\+[ \t]*\n", source.text):
        hint = "write it as YAML, between two lines of ---"
        problems.append(source.problem(0, "front matter between +++ is TOML, which is not read", hint))
    elif re.match(r'\{\s*\n\s*"\w+"\s*:', source.text):
        problems.append(source.problem(0, "front matter in JSON is not read", "put a line of --- above and below it"))
    return None


def _keys(source: Source, start: int, end: int, problems: list[Problem]) -> dict[str, YamlValue]:
    keys = {}
    with noting(problems):
        if root := load("the front matter", source, start, end):
            keys = root.table(only=_KEYS)
    for key in keys.keys() & _NEAR_MISSES.keys():
        if re.search(r"[\\<>]", keys[key].typed):  # else it may well be meant for another tool
            problems.append(keys[key].error(f'"{key}" would be ignored', f"the key is {_NEAR_MISSES[key]}").problem)
    return keys


def _macros_and_premises(keys: dict[str, YamlValue], problems: list[Problem]) -> list[Piece]:
    spans: list[Piece] = []
    if "macros" in keys:
        with noting(problems):
            spans += _macros(keys["macros"])
    for mark in PREMISE_MARKS:
        for entry in keys[mark].entries() if mark in keys else []:
            with noting(problems):
                spans.append(entry.formula()._replace(marking=Marking(mark)))
    return spans


def _macros(value: YamlValue) -> Iterator[MathSpan]:
    """Either a table of names and bodies, as for KaTeX and MathJax, or lines of \\newcommand."""
    if not value.is_table:
        yield from (entry.formula() for entry in value.entries())
        return
    for key, macro in value.table().items():
        body = next(iter(macro.entries()), macro).text()
        if re.compile(r"[ \t]+#\d").match(macro.source.text, macro.base + macro.node.end):
            raise macro.error("YAML takes a # after a space for a comment", "put the macro in 'single quotes'")
        if not (definition := macro_definition(key, body)):
            raise macro.error(f"{key} cannot name a macro", "a name is made of letters")
        yield MathSpan.of_setting(definition, macro.offset)


def macro_definition(key: str, body: str) -> str:
    """As a \\newcommand, or empty if the key cannot name one."""
    name = key.removeprefix("\\")
    arguments = max(re.findall(r"(?<!\\)#([1-9])", re.sub(r"color\s*\{#\w{3,6}\}", "", body)), default="0")
    return rf"\newcommand{{\{name}}}[{arguments}]{{{body}}}" if name.isascii() and name.isalpha() else ""


def _prose(value: YamlValue, pieces: list[Piece], problems: list[Problem]) -> str:
    """Text whose formulas join `pieces`, to be checked like any others."""
    if value.typed in _NULLS:
        return ""
    own = Source(value.source.file, value.words())
    found, faults, _ = find_pieces(own, Outline((), (len(own.text) + 1,)), 0, is_markdown=False)
    problems += [fault._replace(place=value.source.place(value.offset)) for fault in faults]
    text = mask(own, 0, found, len(pieces)).text
    for piece in found:
        moved = piece._replace(start=value.offset + piece.start)
        pieces.append(moved._replace(offset=value.offset + moved.offset) if isinstance(moved, MathSpan) else moved)
    return " ".join(text.split())


def _truth(value: YamlValue) -> bool:
    if (meant := truth(value.text())) is None:
        raise value.error(f'verify is true or false, not "{value.text()}"', "leave it out to check the page")
    return meant


def _language(value: YamlValue) -> str:
    tag = value.text().replace("_", "-") if value.is_text else ""
    if re.fullmatch(LANGUAGE_TAG, tag):
        return tag
    if "{,}" in value.source.text:  # else nothing hangs on it, and it may be meant for another tool
        raise value.error("lang is not a language tag, so it is unclear what {,} means", "such as lang: de or es-MX")
    return ""


def _conventions(value: YamlValue) -> Conventions:
    if not value.is_table:
        raise value.error("distributions is a table of names and forms", "such as distributions: {gamma: rate}")
    chosen = {}
    for name, form in value.table().items():
        if fault := convention_fault(name.lower(), form.text().lower()):
            raise form.error(*fault)
        chosen[name.lower()] = form.text().lower()
    return tuple(chosen.items())


def convention_fault(name: str, form: object) -> tuple[str, str] | None:
    """A message and a hint, unless that is a form of that distribution."""
    if name not in FORMS:
        return f'"{name}" is not a distribution with forms to choose from', f"those are {' and '.join(FORMS)}"
    if form not in FORMS[name]:
        return f'"{form}" is not a form of the {name} distribution', f"write {' or '.join(FORMS[name])}"
    return None
