"""The macros that another tool's settings give to MathJax or KaTeX."""

import re
from collections.abc import Callable, Iterator

from mlesite.markdown.front import macro_definition
from mlesite.markdown.metadata import Metadata
from mlesite.markdown.spans import MACRO
from mlesite.markdown.typesetter import is_sound

_IN_A_TABLE = r"(?:.+\.macros|(?:project\.)?math)\.(\\?[A-Za-z]+)(?:\.0)?"  # MathJax's may be a list
_HEADER = r"(?:^|\.)(?:include-in-header|include-before-body|in_header|before_body|header-includes)\b"
_FOR_PRINT = r"pdf|latex|beamer|typst"
_TABLE_IN_A_SCRIPT = r"""\b[Mm]acros["']? *: *\{((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^{}"'])*)\}"""
_IN_A_SCRIPT = r"""\b([A-Za-z]+)["']?\s*:\s*\[?\s*(["'])((?:\\.|(?!\2)[^\\\n])*)\2"""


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
