"""Whether another tool would keep a block, a span or a cell off a web page.

Each function names what hides it, or else is empty. A condition that cannot be decided here hides.
"""

import re
from collections.abc import Mapping

from mlesite.markdown.attributes import Attributes
from mlesite.markdown.yaml_values import Metadata, truth

# What hides text from every reader. Authors keep their macros there.
UNCONDITIONAL = (
    ".hidden",
    ".content-hidden",
    ".d-none",
    "hidden",
    "display:none",
    "display: none",
    "visibility:hidden",
    "visibility: hidden",
)

_WEB = re.compile(r"html[45]?|html:js|format_html|builder_html")
_SLIDES = "revealjs|beamer|pptx|powerpoint|ioslides|slidy|xaringan"
_NOT_WEB = re.compile(
    rf"{_SLIDES}|(?:format_|builder_)?(?:pdf|latex|epub\d?|man|text|texinfo)|typst|docx|odt|rtf|context|jats|ipynb"
    r"|markdown|md|gfm|commonmark|hugo(?:-md)?|asciidoc|dashboard|email"
)
_HIDING_CLASSES = {"hidden", "d-none", "remove-cell", "remove_cell"}
_SET_FOR_CELLS = r"(?m)^[^#\n]*opts_chunk\$set\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)"
_PLACES_OF_DEFAULTS = ("", "knitr.opts_chunk.", "execute.", "format.html.", "format.html.execute.")  # the last wins


def hiding(attributes: Attributes, metadata: Metadata) -> str:
    """By its classes, Quarto's conditions or Jupyter's tags."""
    classes, pairs = set(attributes.classes), dict(attributes.pairs)
    conditions = {key: value for key, value in pairs.items() if key.startswith(("when-", "unless-"))}
    met = [_is_met(key, value, metadata) for key, value in conditions.items()]
    spelt = "".join(f' {key}="{value}"' for key, value in conditions.items())
    if "content-hidden" in classes and False not in met:
        return f".content-hidden{spelt}"
    if "content-visible" in classes and not all(met):
        return f".content-visible{spelt}"
    if named := classes & _HIDING_CLASSES:
        return f".{min(named)}"
    if "notes" in classes and _is_slides(metadata):
        return ".notes"
    if ("hidden" in pairs and truth(pairs["hidden"]) is not False) or pairs.get("visibility") == "hidden":
        return "hidden"
    if style := re.search(r"display: *none|visibility: *hidden", pairs.get("style", "")):
        return style[0]
    return _tagged(attributes, "remove.cell") or _switched_off("include", pairs)


def hiding_code(attributes: Attributes, defaults: Mapping[str, str]) -> str:
    """Of a cell whose figure or table still has its place."""
    options = {**defaults, **dict(attributes.pairs)}
    return _tagged(attributes, "remove.input") or _switched_off("echo", options) or _switched_off("include", options)


def hiding_output(attributes: Attributes, defaults: Mapping[str, str]) -> str:
    """`attributes` are those of its cell."""
    options = {**defaults, **dict(attributes.pairs)}
    return _tagged(attributes, "remove.output") or _switched_off("output", options) or _switched_off("include", options)


def hiding_directive(name: str, argument: str) -> str:
    """MyST's {only} has a condition for its argument, and a few directives never print."""
    if name == "only":
        return "" if _is_for_web(argument) else f"{{only}} {argument}"
    return f"{{{name}}}" if name in ("comment", "todo", "ifconfig") else ""


def cell_defaults(metadata: Metadata) -> dict[str, str]:
    places = ((key, place + key) for place in _PLACES_OF_DEFAULTS for key in ("echo", "include", "output"))
    return {key: metadata[name] for key, name in places if name in metadata and name not in ("include", "output")}


def defaults_set_by(code: str) -> dict[str, str]:
    """By knitr's opts_chunk$set(echo = FALSE)."""
    calls = " ".join(re.sub("#.*", "", call) + "," for call in re.findall(_SET_FOR_CELLS, code))
    return dict(re.findall(r"\b(echo|include)\s*=\s*([^\s,]+)", calls))


def _is_met(key: str, value: str, metadata: Metadata) -> bool | None:
    sense, _, subject = key.partition("-")
    holds = {"format": _is_web(value), "meta": truth(metadata.get(value.lower(), ""))}.get(subject)
    return None if holds is None else holds == (sense == "when")


def _is_web(formats: str) -> bool | None:
    names = re.findall(r"[\w:-]+", formats.lower())
    if any(map(_WEB.fullmatch, names)):
        return True
    return False if names and all(map(_NOT_WEB.fullmatch, names)) else None


def _is_for_web(condition: str) -> bool:
    """Formats joined by and, or and not, with or without brackets."""
    while inner := re.search(r"\(([^()]*)\)", condition):
        if any(_is_web(name) is None for name in set(inner[1].split()) - {"and", "or", "not"}):
            return False
        condition = condition.replace(inner[0], " html " if _is_for_web(inner[1]) else " latex ")
    choices = ([term.split() for term in choice.split(" and ")] for choice in condition.split(" or "))
    return any(
        all(words and words[:-1] in ([], ["not"]) and _is_web(words[-1]) is (len(words) == 1) for words in terms)
        for terms in choices
    )


def _is_slides(metadata: Metadata) -> bool:
    settings = (f"{key} {value}" for key, value in metadata.items() if key.startswith(("format", "output")))
    return any(re.search(_SLIDES, setting) for setting in settings)


def _tagged(attributes: Attributes, tag: str) -> str:
    tags = " ".join((attributes.value("tags", "tag"), *attributes.words))  # a list in a header is cut at its commas
    return found[0] if (found := re.search(rf"\b{tag}\b", tags)) else ""


def _switched_off(key: str, options: Mapping[str, str]) -> str:
    value = options.get(key, "true")
    return "" if truth(value) or value in ("fenced", "asis") else f"{key}: {value}"
