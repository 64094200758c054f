"""Takes out the blocks that are not to be published, before anything in them is read as maths."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from mlesite.markdown.attributes import Attributes, fence_attributes, read_attributes
from mlesite.markdown.conditions import (
    UNCONDITIONAL,
    cell_defaults,
    defaults_set_by,
    hiding,
    hiding_code,
    hiding_directive,
    hiding_output,
)
from mlesite.markdown.elements import first_line
from mlesite.markdown.syntax.inline import TEXT_REFERENCE, defined_by
from mlesite.markdown.syntax.opening import Opening
from mlesite.markdown.yaml_values import Metadata, truth

_MARK = re.compile(rf"\[\^[^\]\s]+\]|{TEXT_REFERENCE}")


def without_hidden(tokens: list[Token], metadata: Metadata) -> list[Token]:
    """Each becomes one token of the type "omitted", whose content says what it was. `tokens` are not yet paired."""
    result, defaults, index = [], cell_defaults(metadata), 0
    while index < len(tokens):
        token = tokens[index]
        kind, cause, end = _hidden(tokens, index, metadata, defaults)
        if cause and token.type == "fence" and "run" in fence_attributes(token.info).words:
            message, hint = f"this listing is marked both run and {cause}", "remove one of the two"
            result.append(Token("fault", "", 0, content=message, info=hint, map=token.map))
        taken = tokens[index:end] if cause else [token]
        for inner in taken:
            if inner.meta.get("is_cell"):
                defaults |= defaults_set_by(inner.content)
        result.append(_omitted(taken, f"{kind} marked {cause}", cause in UNCONDITIONAL) if cause else token)
        index += len(taken)
    return _without_unused_notes(result)


def _omitted(tokens: Sequence[Token], what: str, keeps_macros: bool = False) -> Token:
    lines = [first_line(tokens[0]), max(token.map[1] for token in tokens if token.map)]
    meta = {"keeps_macros": keeps_macros, **{key: tokens[0].meta.get(key) for key in ("caption", "lacks_output")}}
    return Token("omitted", "", 0, content=what, map=lines, meta=meta)


def _hidden(tokens: list[Token], start: int, metadata: Metadata, defaults: dict[str, str]) -> tuple[str, str, int]:
    """What starts here, what hides it if anything does, and the index after it."""
    token = tokens[start]
    if token.type == "fence":
        own = fence_attributes(token.info)
        attributes = token.meta.get("attributes", own)
        inherits = token.meta.get("is_cell") and "run" not in own.words
        return "code", hiding(attributes, metadata) or hiding_code(attributes, defaults if inherits else {}), start + 1
    if opening := token.meta.get("opening"):
        cause = _hiding_block(opening, metadata, defaults if token.meta.get("is_chunk") else None)
        if is_output := opening.names[0] == "cell-output":
            cause = cause or hiding_output(opening.attributes, defaults)
        if cause and (end := _block_end(tokens, start)):  # else pairing will report it
            return "an output" if is_output else "a block", cause, end
    elif token.type == "heading_open" and (braces := re.search(r"\{([^{}]*)\}$", tokens[start + 1].content)):
        if cause := hiding(read_attributes(braces[1]), metadata):
            ends = (at for at in _siblings(tokens, start) if at == len(tokens) or _ends_section(tokens[at], token))
            return "a section", cause, next(ends)
    elif token.type == "myst_block_break" and (cause := hiding(Attributes(words=(token.content,)), metadata)):
        return "a cell", cause, next(at for at in _siblings(tokens, start) if _ends_cell(tokens, at))
    return "", "", 0


def _hiding_block(opening: Opening, metadata: Metadata, defaults: dict[str, str] | None) -> str:
    """With `defaults`, it may be one of knitr's chunks of prose, which is hidden as code is."""
    attributes = opening.attributes._replace(classes=(*opening.names, *opening.attributes.classes))
    if cause := hiding(attributes, metadata) or hiding_directive(opening.names[0], attributes.value("argument")):
        return cause
    if defaults is None:
        return ""
    evaluated = attributes.value("eval") or "true"
    return hiding_code(attributes, defaults) or ("" if truth(evaluated) else f"eval: {evaluated}")


def _step(token: Token) -> int:
    return (1 if token.meta["opening"] else -1) if token.type == "block_fence" else token.nesting


def _block_end(tokens: list[Token], start: int) -> int | None:
    """None unless all in it is properly nested."""
    opened: list[bool] = []
    for index in range(start, len(tokens)):
        step, is_fence = _step(tokens[index]), tokens[index].type == "block_fence"
        if step > 0:
            opened.append(is_fence)
        elif step < 0 and opened.pop() != is_fence:
            return None
        if not opened:
            return index + 1
    return None


def _siblings(tokens: list[Token], start: int) -> Iterator[int]:
    """The index of each later element in the same container, and then that of the container's end."""
    depth = _step(tokens[start])
    for index in range(start + 1, len(tokens)):
        if depth == 0:
            yield index
        depth += _step(tokens[index])
    yield len(tokens)


def _ends_section(token: Token, heading: Token) -> bool:
    return _step(token) < 0 or (token.type == "heading_open" and token.tag <= heading.tag)


def _ends_cell(tokens: list[Token], index: int) -> bool:
    if index == len(tokens) or _step(tokens[index]) < 0 or tokens[index].type == "myst_block_break":
        return True
    return any(token.meta.get("is_cell") for token in tokens[index : index + 1 + ("opening" in tokens[index].meta)])


def _without_unused_notes(tokens: list[Token]) -> list[Token]:
    """A footnote or a text reference that only hidden text uses is hidden with it."""
    notes = {start: mark for start in range(len(tokens)) if (mark := _mark_of(tokens, start))}
    if not notes:
        return tokens
    ends = {start: _block_end(tokens, start) or start + 1 for start in notes}
    inside = {index for start, end in ends.items() for index in range(start, end)}
    used = _marks_in([token for index, token in enumerate(tokens) if index not in inside])
    while reached := [start for start, mark in notes.items() if mark in used]:
        for start in reached:
            used |= _marks_in(tokens[start : ends[start]])
            del notes[start]
    for start in sorted(notes, reverse=True):
        if ends[start] > start + 1 and not any(other < start < ends[other] for other in notes):
            what = "a footnote" if notes[start][0] == "[" else "a text reference"
            tokens[start : ends[start]] = [_omitted(tokens[start : ends[start]], f"{what} that nothing shown uses")]
    return tokens


def _mark_of(tokens: list[Token], start: int) -> str:
    if tokens[start].type == "footnote_reference_open":
        return f"[^{tokens[start].meta['label']}]"
    return defined_by(tokens, start)


def _marks_in(tokens: Sequence[Token]) -> set[str]:
    titles = (token.meta["opening"].title for token in tokens if token.meta.get("opening"))
    texts = (token.content for token in tokens if token.type == "inline")
    return {mark for text in (*titles, *texts) for mark in _MARK.findall(text)}
