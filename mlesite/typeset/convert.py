"""LaTeX to MathML, in two steps: a reference may come before its label, so a page is numbered in between."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from math_core import LatexError, LatexToMathML

from mlesite.typeset.causes import explained, prose_environment
from mlesite.typeset.dialect import respell_commands, respell_environments, with_effects
from mlesite.typeset.macros import Macro, expand
from mlesite.typeset.rows import Layout, as_text, lay_out
from mlesite.typeset.tokens import MAX_DEPTH, MAX_LENGTH, TexError, Token, TokenStream, group_step, lex, spelled

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)  # for \widetilde
_ELEMENT_EDGE = re.compile(r"<(/?)[^>]*(?<!/)>")


def prepare(tex: str, macros: dict[str, Macro]) -> Layout:
    """Read a formula, adding the macros that it defines to `macros`."""
    if tex.startswith(r"\begin") and (cause := prose_environment(tex.partition("}")[0])):
        raise TexError(0, *cause)
    if len(tex) > MAX_LENGTH:
        message = f"this formula is too long: {len(tex):,} characters, and the limit is {MAX_LENGTH:,}"
        raise TexError(0, message, "split it, or name a part of it with {.define}")
    tokens = expand(lex(tex), macros)
    if len(tokens) > MAX_DEPTH:
        _limit_depth(tokens)
    return lay_out(respell_commands(tokens))


def convert(tokens: Sequence[Token], numbers: Mapping[str, str], display: bool) -> str:
    """A whole <math> element, or nothing if the formula prints nothing. `numbers` is by label."""
    spelling = spelled(tokens)
    tokens = _with_references(tokens, numbers) if "ref" in spelling else tokens
    tokens = respell_environments(list(tokens)) if r"\end" in spelling else tokens
    if not tokens:
        return ""
    # A letter that a macro left beside a command must not lengthen the command's name.
    texts = [
        text + " " if text[0] == "\\" and text[-1].isalpha() and following[:1].isalpha() else text
        for (text, _), (following, _) in zip(tokens, [*tokens[1:], Token("", 0)], strict=True)
    ]
    try:
        mathml = _CONVERTER.convert_with_local_state("".join(texts), displaystyle=display)
    except LatexError as error:
        position, _, message = str(error).partition(": ")
        ends = accumulate(map(len, texts))
        at = next((token for token, end in zip(tokens, ends, strict=True) if end > int(position)), tokens[-1])
        raise TexError(at.offset, *explained(message, at.text)) from None
    # Commands nest without braces too, as in \sqrt\sqrt x. One level of LaTeX makes up to four of MathML.
    edges = _ELEMENT_EDGE.findall(mathml) if len(tokens) > MAX_DEPTH else []
    if max(accumulate(-1 if closes else 1 for closes in edges), default=0) > 4 * MAX_DEPTH:
        raise _too_deep(tokens[0].offset)
    return with_effects(mathml)


def _reference(command: str, label: str, numbers: Mapping[str, str], offset: int) -> str:
    r"""What `\eqref` or `\ref` prints."""
    if label not in numbers:
        known = f"this page has {', '.join(numbers)}" if numbers else r"give a display a \label{…} or {#eq-…}"
        raise TexError(offset, f'no equation on this page has the label "{label}"', known)
    return re.sub(r"^\w+ (?=\d+$)", "", numbers[label].strip("()")) if command == r"\ref" else numbers[label]


def _with_references(tokens: Sequence[Token], numbers: Mapping[str, str]) -> list[Token]:
    stream, result = TokenStream(tokens), []
    for token in stream:
        if token.text in (r"\eqref", r"\ref"):
            label = spelled(stream.argument(token)).strip()
            result += as_text(_reference(token.text, label, numbers, token.offset), token.offset)
        else:
            result.append(token)
    return result


def _limit_depth(tokens: list[Token]) -> None:
    # Counted apart, so that a stray round bracket cannot cancel a brace.
    groups = brackets = 0
    for text, offset in tokens:
        groups += group_step(text)
        brackets = max(0, brackets + (text in ("(", "[")) - (text in (")", "]")))
        if max(groups, brackets) > MAX_DEPTH:
            raise _too_deep(offset)


def _too_deep(offset: int) -> TexError:
    message = f"this formula is nested too deeply: the limit is {MAX_DEPTH} levels"
    return TexError(offset, message, "name a part of it with {.define}")


def typeset(tex: str) -> str:
    """One line of our own LaTeX, which has no macros, numbers or references."""
    return convert(prepare(tex, {}).rows[0].tokens, {}, display=False)
