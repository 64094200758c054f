"""content/site.toml."""

import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from mlesite.cache.memo import remembered
from mlesite.disk.bounds import real
from mlesite.markdown.front import convention_fault
from mlesite.project.files import CONTENT, SETTINGS, Project
from mlesite.project.maths_settings import KEYS, offset_of_key, with_maths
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


def read_config(project: Project) -> tuple[Config, list[Problem]]:
    problems = [
        Problem(
            Place(file), "settings are not read from here", f"put them in {CONTENT}/{SETTINGS}, and delete this file"
        )
        for file in _misplaced(project)
    ]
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
        place = source.place(offset_of_key(source, key))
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
            files = [value] if isinstance(value, str) else value
            values["metadata"] = tuple((f"bibliography.site.{index}", f"/{it}") for index, it in enumerate(files))
            problems += [project.absence(name, place) for name in files if name not in project.files]
        elif key == "distributions":
            faults = [fault for name, form in value.items() if (fault := convention_fault(name, form))]
            problems += [Problem(place, *fault) for fault in faults]
            values[key] = () if faults else tuple(value.items())
        else:
            values[key] = value
    maths = {key: values.pop(key) for key in KEYS if key in values}
    return with_maths(Config(**values), source, maths, _EXAMPLES, problems) if maths else Config(**values)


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
    if key in KEYS:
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
            hint = "put the value in 'single quotes', which keep every backslash"
        elif place and "\u00a0" in source.text.split("\n")[place.line - 1]:
            reason, hint = "this line has a no-break space", "type a plain space in its place"
        message = f"this is not valid TOML: {reason[0].lower()}{reason[1:]}"
        raise ContentError(Problem(place or source.place(len(source.text.rstrip())), message, hint)) from None
