"""Code blocks, and the options after their opening backticks."""

import re
from collections.abc import Callable

from markdown_it.token import Token

from mlesite.markdown.addresses import destination
from mlesite.values.lesson import Listing
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError, Source

ReadFile = Callable[[str, Place], Source]  # by its path inside content/, for a lesson that names it at a place

_OPTION = re.compile(r"""(?:([\w-]+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|([^\s,]+))""")
_EXAMPLE = "write ```python run, or ```python file=name.py run with nothing inside"


def read_listing(token: Token, place: Place, page: str, read_file: ReadFile) -> Listing:
    """Options meant for other tools are ignored."""
    options = [(found[1], found[2] or found[3] or found[4] or "") for found in _OPTION.finditer(token.info)]
    words = [value.strip("{}.") for key, value in options if not key]
    values = {key: value for key, value in options if key}
    language, run = words[0].lower() if words else "", "run" in words
    if "run" in values or (run and language not in ("python", "python3", "py")):
        raise ContentError(Problem(place, "only Python can be run, and run takes no value", _EXAMPLE))
    if "file" not in values:
        return Listing(place, language, token.content, run=run)
    if token.content.strip():
        raise ContentError(Problem(place, "this block names a file and also holds code", _EXAMPLE))
    leads = destination(page, re.sub("[%?#]", lambda sign: f"%{ord(sign[0]):X}", values["file"]))
    name = leads.path if leads else values["file"]
    return Listing(place, language, read_file(name, place).text, name, run)
