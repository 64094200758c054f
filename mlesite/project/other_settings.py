"""What the settings of Quarto, bookdown, Jupyter Book, Jekyll and Hugo say of their lessons and their macros."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from html import unescape

from mlesite.markdown.conditions import defaults_set_by
from mlesite.markdown.front import macro_definition, metadata_of, yaml_of
from mlesite.markdown.spans import MACRO
from mlesite.markdown.typesetter import is_sound
from mlesite.markdown.yaml_values import Metadata, flattened, truth, under
from mlesite.project.files import CONTENT, Project
from mlesite.values.problems import Problem
from mlesite.values.site import Config
from mlesite.values.source import noting

_NOT_FOR_QUARTO = ("readme", "claude", "agents")
_WITH_MACROS = ("_metadata.yml", "_output.yml", "_config.yml", "myst.yml")
_MAY_NAME_MACROS = re.compile(r"(?m)^(?:math| *include-in-header| *include-before-body):")
_IN_A_TABLE = r"(?:.+\.macros|(?:project\.)?math)\.(\\?[A-Za-z]+)(?:\.0)?"  # MathJax's may be a list
_HEADER = r"(?:^|\.)(?:include-in-header|include-before-body|in_header|before_body|header-includes)\b"
_FOR_PRINT = r"pdf|latex|beamer|typst"
_TABLE_IN_A_SCRIPT = r"""\b[Mm]acros["']? *: *\{((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^{}"'])*)\}"""
_IN_A_SCRIPT = r"""\b([A-Za-z]+)["']?\s*:\s*\[?\s*(["'])((?:\\.|(?!\2)[^\\\n])*)\2"""


class OtherSettings:
    """A file that cannot be read is a problem, since it might have hidden something."""

    def __init__(self, project: Project, problems: list[Problem]) -> None:
        self._project, self._problems = project, problems
        self._tables: dict[str, Metadata] = {}
        self._inherited: dict[str, Metadata] = {}
        self._macros: dict[str, tuple[str, ...]] = {}
        marked = (name for name in project.files if re.search(r"(?:^|/)(?:_[^/]*|myst\.yml)$", name))
        self._folders = {name[: name.rfind("/") + 1] for name in marked}

    def metadata(self, name: str) -> dict[str, str]:
        """What a lesson's front matter adds to."""
        return {key: value for folder, _ in self._above(name) for key, value in self._of_folder(folder).items()}

    def macros(self, name: str) -> tuple[str, ...]:
        """Those that the books above a lesson, and then its own front matter, give to MathJax."""
        found = [macro for folder, _ in self._above(name) for macro in self._macros_of_folder(folder)]
        with noting([]):  # reading the lesson will report it
            if _MAY_NAME_MACROS.search(yaml_of(source := self._project.lesson(name))):
                found += macros_in(metadata_of(source), partial(self._text_in, posixpath.dirname(name)))
        return tuple(found)

    def _macros_of_folder(self, folder: str) -> tuple[str, ...]:
        if folder not in self._macros:
            tables = [self._quarto(folder), *(self._table(folder + file) for file in _WITH_MACROS)]
            read = partial(self._text_in, folder)
            self._macros[folder] = tuple(macro for table in tables for macro in macros_in(table, read))
        return self._macros[folder]

    def _text_in(self, folder: str, name: str) -> str:
        return self._text(posixpath.normpath(posixpath.join(folder, name)))

    def completing(self, config: Config) -> Config:
        """With a book's title, its order of chapters and its parts."""
        if "" not in self._folders:
            return config
        toc = _entries(self._table("_toc.yml"))
        patterns = next((listed for _, _, listed in self._lists("") if listed), toc)
        order = [name for it in ["index", *patterns] for name in self._project.lessons if _matches(name, [it])]
        jupyters = unescape(self._table("_config.yml").get("title", "")) if toc else None
        titles = (self._quarto("").get("book.title"), self._table("myst.yml").get("project.title"), jupyters)
        title = next(filter(None, titles), None) if config.title is None else config.title
        config = config._replace(title=title, parts=config.parts or tuple(self._parts()))
        return config._replace(order=config.order or (tuple(dict.fromkeys(order)) if patterns else ()))

    def _parts(self) -> Iterator[tuple[str, str]]:
        for table in (self._quarto(""), self._table("_toc.yml")):
            for key, title in table.items():
                found = re.fullmatch(r"(book\.chapters\.\d+)\.part|(parts\.\d+)\.caption", key)
                if found and title not in self._project.files:  # else the part is a page of its own
                    first = under(table, f"{found[1] or found[2]}.chapters")[:1]
                    yield from [(title, name) for name in self._project.lessons if _matches(name, first)][:1]

    def publishes_folder(self, name: str) -> bool:
        """Jekyll publishes some of the folders whose names start with _."""
        collections = {key for folder in self._folders for key in self._true_keys(f"{folder}_config.yml")}
        return name == "_posts" or f"collections.{name[1:].lower()}.output" in collections

    def drafting(self, name: str) -> str:
        """The file that makes a lesson a draft, if any does."""
        for folder, path in self._above(name):
            config = self._table(f"{folder}_config.yml")
            for key in (key for key in config if re.fullmatch(r"defaults\.\d+\.values\.published", key)):
                scope = config.get(key.replace("values.published", "scope.path"), "")
                if not truth(config[key]) and _matches(path, [scope or "*"]):
                    return f"{CONTENT}/{folder}_config.yml"
            if _matches(path, under(self._quarto(folder), "website.drafts")):
                return f"{CONTENT}/{folder}_quarto.yml"
        return ""

    def excluding(self, name: str) -> str:
        """The file that leaves a lesson out of its site, if any does."""
        for folder, path in self._above(name):
            for file, excluded, listed in self._lists(folder):
                is_listed = not listed or _matches(path, [*listed, "index"])
                if _matches(path, excluded) or not is_listed:
                    return f"{CONTENT}/{folder}{file}"
        return ""

    def _lists(self, folder: str) -> Iterator[tuple[str, list[str], list[str]]]:
        """Each file, with the patterns that it excludes, and those that it lists if it publishes no others."""
        if quarto := self._quarto(folder):
            render = under(quarto, "project.render")
            excluded = [*(it[1:] for it in render if it[0] == "!"), *(f"{it.upper()}.md" for it in _NOT_FOR_QUARTO)]
            chapters = under(quarto, "book.chapters") + under(quarto, "book.appendices")
            yield "_quarto.yml", excluded, chapters or [it for it in render if it[0] != "!"]
        config, myst = self._table(f"{folder}_config.yml"), self._table(f"{folder}myst.yml")
        yield "_config.yml", under(config, "exclude") + under(config, "exclude_patterns"), []
        if truth(config.get("only_build_toc_files", "")):
            yield "_toc.yml", [], _entries(self._table(f"{folder}_toc.yml"))
        toc = {key: value for key, value in myst.items() if key.startswith("project.toc.")}
        yield "myst.yml", under(myst, "project.exclude"), _entries(toc)
        bookdown = self._table(f"{folder}_bookdown.yml")
        yield "_bookdown.yml", [], under(bookdown, "rmd_files.html") or under(bookdown, "rmd_files")

    def _above(self, name: str) -> Iterator[tuple[str, str]]:
        """Each folder above that may hold settings, from the top, with the lesson's path from there."""
        ends = [0, *(slash.end() for slash in re.finditer("/", name))] if self._folders else []
        return ((name[:end], name[end:]) for end in ends if name[:end] in self._folders)

    def _of_folder(self, folder: str) -> Metadata:
        if folder not in self._inherited:
            metadata = {**self._quarto(folder), **self._table(f"{folder}_metadata.yml")}
            files = under(metadata, "bibliography") + under(self._table(f"{folder}_config.yml"), "bibtex_bibfiles")
            files += under(self._table(f"{folder}myst.yml"), "project.bibliography")
            for key, value in self._table(f"{folder}_config.yml").items():
                if other := re.fullmatch(r"sphinx\.config\.intersphinx_mapping\.([^.]+)\.0", key):
                    metadata[f"intersphinx.{other[1]}"] = value
                elif other := re.fullmatch(r"parse\.myst_enable_extensions\.(\d+)", key):
                    metadata[f"myst-extensions.{other[1]}"] = value
            section = self._table(f"{folder}_index.md")
            if any(re.fullmatch(r"(?:cascade\.(?:\d+\.)?)?draft", key) for key in section if truth(section[key])):
                metadata["draft"] = "true"
            if f"{folder}_bookdown.yml" in self._project.files:  # whose chapters share one session of R
                metadata["bookdown"] = "true"
                setup = "\n".join(self._text(folder + name) for name in ("_common.R", "index.Rmd", "index.md"))
                metadata |= {f"execute.{key}": value for key, value in defaults_set_by(setup).items()}
                front = self._table(f"{folder}index.Rmd") or self._table(f"{folder}index.md")
                files += under(front, "bibliography")
            metadata = {key: value for key, value in metadata.items() if not key.startswith("bibliography")}
            metadata |= {f"bibliography.{folder}.{index}": f"/{folder}{file}" for index, file in enumerate(files)}
            self._inherited[folder] = metadata
        return self._inherited[folder]

    def _quarto(self, folder: str) -> Metadata:
        own = self._table(f"{folder}_quarto.yml")
        profiles = [f"_quarto-{name}.yml" for name in under(own, "profile.default")]
        merged = dict(own)
        for file in under(own, "metadata-files") + profiles:
            # Lists add up, so their items get keys of their own.
            merged |= {re.sub(r"\.\d+$", rf"\g<0>.{len(merged)}", k): v for k, v in self._table(folder + file).items()}
        return merged

    def _true_keys(self, name: str) -> Iterator[str]:
        return (key for key, value in self._table(name).items() if truth(value))

    def _table(self, name: str) -> Metadata:
        if name not in self._tables:
            self._tables[name] = {}
            spelt = next((it for it in (name, name.replace(".yml", ".yaml")) if it in self._project.files), None)
            with noting(self._problems):
                if spelt and (source := self._project.read(spelt)):
                    self._tables[name] = metadata_of(source) if name.endswith("md") else flattened(source)
        return self._tables[name]

    def _text(self, name: str) -> str:
        with noting(self._problems):
            return self._project.read(name).text if name in self._project.files else ""
        return ""


def _entries(toc: Metadata) -> list[str]:
    return [value for key, value in toc.items() if key.rpartition(".")[2] in ("root", "file", "glob", "pattern")]


def _matches(path: str, patterns: Iterable[str]) -> bool:
    """A pattern may name a folder above. Suffixes are ignored, since a lesson may have been renamed to end in .md."""
    stem = posixpath.splitext(path)[0]
    for pattern in patterns:
        pattern = re.sub(r"(?i)\.(?:[qr]?md|markdown|ipynb)$", "", pattern.removeprefix("./").strip("/"))
        if any(fnmatchcase(stem, it.replace("**/", "*")) for it in (pattern, f"{pattern}/*")):
            return True
    return False


def macros_in(settings: Metadata, read: Callable[[str], str], with_print: bool = False) -> tuple[str, ...]:
    """Each as a \\newcommand. `read` gives the text of a file that the settings name, or nothing if there is none.

    One that cannot be read is left out, and so is reported where it is used. Those for a PDF count only `with_print`.
    """
    found: list[str] = []
    for key, value in settings.items():
        if named := re.fullmatch(_IN_A_TABLE, key):
            found.append(macro_definition(named[1], value))
        elif re.search(_HEADER, key) and (with_print or not re.search(_FOR_PRINT, key)):
            found += _in_header(read(value) or value)
        elif key.startswith("extra_javascript."):  # where MkDocs sets MathJax up
            found += _in_header(read(f"docs/{value}"))
    return tuple(filter(is_sound, found))


def _in_header(text: str) -> Iterator[str]:
    yield from MACRO.findall(re.sub(r"(?m)^\s*%.*", "", text))
    for table in re.findall(_TABLE_IN_A_SCRIPT, re.sub(r"(?m)^\s*//.*", "", text)):
        for name, _, body in re.findall(_IN_A_SCRIPT, table):
            yield macro_definition(name, re.sub(r"\\(.)", r"\1", body))
