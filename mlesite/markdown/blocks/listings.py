"""Code blocks, and the options after their opening backticks."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from mlesite.markdown.addresses import destination
from mlesite.markdown.attributes import fence_attributes
from mlesite.markdown.blocks.boxes import Page
from mlesite.values.lesson import Listing
from mlesite.values.problems import Problem
from mlesite.values.source import ContentError

_PYTHON = ("python", "python3", "py")
_EXAMPLE = "write ```python run, or ```python file=name.py run with nothing inside"


def read_listing(block: list[Token], page: Page) -> Iterator[Listing]:
    """Options meant for other tools are ignored."""
    [token] = block
    options = fence_attributes(token.info)
    words = [*options.words, *options.classes]
    language = next((word.lower() for word in words if word not in ("run", "continue")), "")
    run, continues = "run" in words, "continue" in words and language in _PYTHON
    place, file = page.document.place(token), options.value("file")
    if "first" in token.meta:  # the place of a listing is the line above its code
        place = page.document.source.place(page.document.masked.offset(token.meta["first"] - 1))
    if options.value("run") or (run and language not in _PYTHON):
        raise ContentError(Problem(place, "only Python can be run, and run takes no value", _EXAMPLE))
    if continues and not any(isinstance(part, Listing) and part.run for part in page.parts.values()):
        raise ContentError(Problem(place, "no listing above is run, so this one continues nothing", _EXAMPLE))
    if file and token.content.strip():
        raise ContentError(Problem(place, "this block names a file and also holds code", _EXAMPLE))
    if file and (leads := destination(page.name, re.sub("[%?#]", lambda sign: f"%{ord(sign[0]):X}", file))):
        file = leads.path
    code = page.read_file(file, place).text if file else token.content
    yield Listing(place, language, code, file or None, run or continues, continues)
