"""content/site.toml, with its macros and premises typeset."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

from mlesite.cache.store import remembered
from mlesite.disk.bounds import real
from mlesite.markdown.data import PageData
from mlesite.markdown.document import parse
from mlesite.markdown.formulas import read_formulas
from mlesite.markdown.front import PREMISE_MARKS, Front, convention_fault, macro_definition
from mlesite.markdown.pieces import Marking, MathSpan
from mlesite.markdown.typesetter import Typesetter
from mlesite.markdown.yaml_tree import QUOTE_HINT
from mlesite.project.files import CONTENT, SETTINGS, Project
from mlesite.values.problems import Place, Problem
from mlesite.values.site import ADDRESS, LANGUAGE_TAG, Config
from mlesite.values.source import ContentError, Source, noting

_EXAMPLES = {
    "title": '"Statistics 101"',
    "description": '"Notes for a first course"',
    "url": '"https://example.org/course/"',
    "language": '"en"',
    "order": '["index.md", "poisson.md"]',
    "parts": '{ "First steps" = "index.md", "Models" = "poisson.md" }',
    "numbered": "true",
    "verify": "false",
    "bibliography": '["sources.bib"]',
    "distributions": '{ gamma = "rate" }',
    "macros": r"{ half = '\frac{#1}{2}' }",
    "define": r"['q = 1 - p']",
    "given": r"['0 \le p \le 1']",
}
_LIKE_SETTINGS = re.compile(r"site\.toml(?:\.txt)?", re.IGNORECASE)
_SHAPES = {"url": ADDRESS, "language": LANGUAGE_TAG}
_OF_MATHS = ("macros", *PREMISE_MARKS)  # the settings that hold LaTeX


def read_config(project: Project) -> tuple[Config, list[Problem]]:
    """The settings that are sound, and the problems of the rest."""
    hint = f"put them in {CONTENT}/{SETTINGS}, and delete this file"
    problems = [Problem(Place(file), "settings are not read from here", hint) for file in _misplaced(project)]
    if SETTINGS in project.files:
        with noting(problems):
            return _read(project, problems), problems
    elif (project.root / CONTENT / SETTINGS).is_symlink():  # else the site would silently lose its settings
        problems.append(project.absence(SETTINGS, Place(f"{CONTENT}/{SETTINGS}")))
    return Config(), problems


def _misplaced(project: Project) -> list[str]:
    """Files that look like the settings. One beside content/ may be what a link in content/ leads to."""
    beside = {path.name: path for path in project.root.iterdir()}
    inside = {f"{CONTENT}/{name}": path for name, path in project.files.items() if "/" not in name}
    used = real(project.root / CONTENT / SETTINGS) if SETTINGS in project.files else None
    paths = beside | inside
    return [file for file, path in paths.items() if _LIKE_SETTINGS.fullmatch(path.name) and real(path) != used]


def _read(project: Project, problems: list[Problem]) -> Config:
    source = project.read(SETTINGS)
    values: dict[str, Any] = {}
    for key, value in _parse(source).items():
        place = source.place(_offset_of_key(source, key))
        if key not in _EXAMPLES:
            problems.append(Problem(place, f'there is no setting "{key}"', f"the settings are {', '.join(_EXAMPLES)}"))
        elif not _fits(key, value):
            problems.append(Problem(place, f"this is not a valid {key}", f"such as {key} = {_EXAMPLES[key]}"))
        elif key == "order":
            values[key] = _lessons_named(value, project, source, problems)
        elif key == "parts":
            names = _lessons_named(value.values(), project, source, problems)
            if len(set(names)) < len(names):
                problems.append(Problem(place, "two parts open with the same lesson", "give each its own first lesson"))
            values[key] = tuple(zip(value, names, strict=True))
        elif key == "bibliography":
            files = _listed(value)
            values["metadata"] = tuple((f"bibliography.site.{index}", f"/{it}") for index, it in enumerate(files))
            problems += [project.absence(name, place) for name in files if name not in project.files]
        elif key == "distributions":
            faults = [fault for name, form in value.items() if (fault := convention_fault(name, form))]
            problems += [Problem(place, *fault) for fault in faults]
            values[key] = () if faults else tuple(value.items())
        else:
            values[key] = value
    maths = {key: values.pop(key) for key in _OF_MATHS if key in values}
    return _with_maths(Config(**values), source, maths, problems) if maths else Config(**values)


def _lessons_named(typed: Iterable[str], project: Project, source: Source, problems: list[Problem]) -> tuple[str, ...]:
    names = tuple(normalize("NFC", name).removeprefix("./").removeprefix(f"{CONTENT}/") for name in typed)
    for name in (name for name in names if name not in project.lessons):
        place = source.place(max(0, source.text.find(name)))
        other = Problem(place, f"{name} is not a lesson", "list only lessons")
        problems.append(other if name in project.files else project.absence(name, place))
    return names


def _fits(key: str, value: object) -> bool:
    if key == "parts":
        return isinstance(value, dict) and all(isinstance(name, str) for name in value.values())
    if key in ("distributions", "macros"):
        return isinstance(value, dict)
    if key in ("verify", "numbered"):
        return isinstance(value, bool)
    if key in _OF_MATHS:
        return isinstance(value, str | list)
    if key == "order" or (key == "bibliography" and not isinstance(value, str)):
        return isinstance(value, list) and all(isinstance(name, str) for name in value)
    return isinstance(value, str) and bool(re.fullmatch(_SHAPES.get(key, r"[^\x00-\x09\x0b-\x1f]*"), value))


@remembered
def _parse(source: Source) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        reason, _, where = str(error).partition(" (at ")
        at = re.match(r"line (\d+), column (\d+)", where)
        place = Place(source.file, int(at[1]), int(at[2])) if at else None
        hint = """a setting is a line such as title = "Statistics 101", in straight quotes; 'single' ones keep a \\"""
        if re.search(r"Unescaped|hex value", reason):
            hint = QUOTE_HINT
        elif place and "\u00a0" in source.text.split("\n")[place.line - 1]:
            reason, hint = "this line has a no-break space", "type a plain space in its place"
        message = f"this is not valid TOML: {reason[0].lower()}{reason[1:]}"
        raise ContentError(Problem(place or source.place(len(source.text.rstrip())), message, hint)) from None


def _offset_of_key(source: Source, key: str) -> int:
    name = re.escape(key.removeprefix("\\"))
    found = re.search(rf"""(?m)(?:^|(?<=[{{,]))[ \t\["'\\]*{name}["' \t]*[=.\]]""", source.text)
    return found.start() if found else 0


def _with_maths(config: Config, source: Source, values: Mapping[str, Any], problems: list[Problem]) -> Config:
    """Those that are sound. They are typeset once, here, so that no lesson's own macros can change them."""
    typesetter = Typesetter(source, config.language, (), problems)
    macros: list[str] = []
    premises: list[MathSpan] = []
    for name, body in values.get("macros", {}).items():
        with noting(problems):
            if typesetter.number(span := _macro(source, name, body)):
                macros.append(span.tex)
    for mark in PREMISE_MARKS:
        for tex in _listed(values.get(mark, [])):
            with noting(problems):
                premises.append(_span(source, tex, _offset_of_key(source, mark))._replace(marking=Marking(mark)))
    front = Front(pieces=tuple(premises), conventions=tuple(sorted(config.distributions)))
    no_body = parse(source, len(source.text), len(premises), problems)
    formulas = read_formulas(front, no_body, typesetter, (), PageData()).printed
    return config._replace(macros=tuple(macros), premises=tuple(formulas.values()))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _macro(source: Source, name: str, body: object) -> MathSpan:
    offset, tex = _offset_of_key(source, name), next(iter(_listed(body)), None)
    # \given is a common macro, for the bar of a condition.
    is_premise = name in PREMISE_MARKS and (isinstance(body, list) or re.search(r"[=<>]|\\(?:[lg]eq?|in)\b", str(body)))
    if is_premise or (name in _EXAMPLES and name not in PREMISE_MARKS):
        message = f"{name} stands under [macros], so TOML takes it for a macro"
        raise ContentError(source.problem(offset, message, "move it above the first line in square brackets"))
    span = _span(source, tex, offset)
    if not (definition := macro_definition(name, span.tex)):
        raise ContentError(source.problem(offset, f"{name} cannot name a macro", "a name is made of letters"))
    return MathSpan(offset, offset, definition, max(offset, span.offset - definition.rindex(span.tex)))


def _span(source: Source, value: object, key: int) -> MathSpan:
    if not isinstance(value, str) or not (tex := value.strip().strip("$")):
        hint = r"write LaTeX in single quotes, as '\theta > 0'"
        raise ContentError(source.problem(key, "this is not a formula", hint))
    spellings = [spelling for spelling in (tex, tex.replace("\\", "\\\\")) if spelling in source.text[key:]]
    is_as_typed = value in source.text[key:] or value.replace("\\", "\\\\") in source.text[key:]
    if re.search(r"[\x00-\x1f]", value) and not is_as_typed:
        message = "double quotes make TOML read the backslashes of LaTeX as escapes"
        raise ContentError(source.problem(key, message, QUOTE_HINT))
    offset = source.text.index(spellings[0], key) if spellings else key
    return MathSpan(offset, offset, tex, offset)
