"""Ordinary LaTeX that the typesetter lacks, respelled as LaTeX that it has.

A size or an overprinting passes through it as a colour that is all but black, and is put in that colour's place
afterwards. What could make a formula look like another comes out in a form that the checker refuses: a font-size, or
an unknown enclosure.
"""

import re
from collections.abc import Callable

from mlesite.typeset.rows import ALIGNED, LAYOUTS, environment, skip_settings
from mlesite.typeset.tokens import Token, TokenStream, filled, made, spelled, trimmed

_SYNONYMS = {
    "’": "'",  # this and the next are what editors put in place of the typed sign
    "–": "-",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\pmb": r"\boldsymbol",
    r"\nicefrac": r"\tfrac",
    r"\sfrac": r"\tfrac",
    r"\qed": r"\quad\square",
    r"\Perp": "⫫",
    r"\begin{smallmatrix}": r"\begin{matrix}",
    r"\end{smallmatrix}": r"\end{matrix}",
    **dict.fromkeys((r"\dotsc", r"\dotso", r"\hdots"), r"\ldots"),
    **dict.fromkeys((r"\dotsb", r"\dotsm", r"\dotsi"), r"\cdots"),
    **dict.fromkeys(
        (r"\allowbreak", r"\nobreak", r"\displaybreak", r"\allowdisplaybreaks", r"\qedhere", r"\strut"), ""
    ),
    **dict.fromkeys((r"\ensuremath", r"\mathnormal", r"\xspace"), ""),
    r"\hfill": r"\quad",
}
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_PLAIN_IN_TEXT = ("#", "_", "&")  # as MathJax has them
_STYLED_TEXT = (r"\textbf", r"\textit", r"\texttt", r"\textsf")
_SIZES = {
    r"\tiny": 50,
    r"\scriptsize": 70,
    r"\footnotesize": 80,
    r"\small": 90,
    r"\normalsize": 100,
    r"\large": 120,
    r"\Large": 144,
    r"\LARGE": 173,
    r"\huge": 207,
    r"\Huge": 249,
}
_BIG = re.compile(r"\\[bB]igg?[lrm]?")
_OVERLAP = '<menclose notation="overlap"><mpadded width="0"><mrow{}>'
_OVERLAPS = {r"\rlap": _OVERLAP.format(""), r"\llap": _OVERLAP.format(' style="translate:-100%"')}
_EFFECTS = [*_SIZES, *_OVERLAPS]
_CARRIER = re.compile(r'<mrow style="color:#0102([01]\d);">')
_ROW_EDGE = re.compile(r"<(/?)mrow\b[^>]*>")


def respell_commands(tokens: list[Token]) -> list[Token]:
    stream, result = TokenStream(tokens), list[Token]()
    for token in stream:
        text, offset = token
        if text in _WITH_ARGUMENT:
            if text.endswith("intertext") and spelled(trimmed(result)[-1:]) != "\\\\":
                result.append(Token("\\\\", offset))
            if text == r"\smash":
                stream.option()
            result += _WITH_ARGUMENT[text](stream.argument(token), token)
            if text == r"\mathop":  # the typesetter takes \limits only after its own operators
                stream.take(r"\limits")
        elif text in (r"\label", r"\tag", r"\ref", r"\eqref"):  # a name is not maths
            result += filled(text + "*" * stream.take("*") + "{#1}", offset, stream.argument(token))
        elif text == r"\cancelto":
            value, struck = respell_commands(stream.argument(token)), respell_commands(stream.argument(token))
            result += filled(r"{\cancel{#1}^{\nearrow #2}}", offset, struck, value)
        elif text == r"\textcolor" and (model := stream.option()) is not None:  # only \color takes one, such as [HTML]
            colour, inside = stream.argument(token), respell_commands(stream.argument(token))
            result += filled(r"{\color[#1]{#2}#3}", offset, model, colour, inside)
        elif _BIG.fullmatch(text):  # \big{(} is \big(
            result += [token, *respell_commands(stream.argument(token))]
        elif text in _SIZES:
            result += _switch(text, offset)
        elif text[0] == "#":
            result += made("\\" + text, offset)
        elif not text.isascii() and (lowered := text.translate(_RAISED)) != text:
            result += made(f"^{{{lowered}}}", offset)
        else:
            result += made(_SYNONYMS[text], offset) if text in _SYNONYMS else [token]
    return result


def _spelled_as(pattern: str) -> Callable[[list[Token], Token], list[Token]]:
    return lambda inside, command: filled(pattern, command.offset, respell_commands(inside))


def _text(words: list[Token], command: Token) -> list[Token]:
    r"""`\text{if $x$ is}` becomes `\text{if }x\text{ is}`."""
    offset = command.offset
    name = command.text if command.text in _STYLED_TEXT else r"\text"
    pieces: list[list[Token]] = [[]]
    for token in words:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    result = []
    for index, piece in enumerate(pieces):
        if index % 2:
            result += respell_commands(piece)
        elif piece:
            result += filled(name + "{#1}", offset, _escaped(piece))
    return result if len(pieces) == 1 and words else filled("{#1}", offset, result)


def _escaped(words: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in words:
        if token.text[0] in _PLAIN_IN_TEXT:
            result += made("\\" + token.text, token.offset)
        elif token.text == " " and spelled(result[-1:]) in (r"\#", r"\_", r"\&", r"\%", r"\$"):
            result.append(Token("\\ ", token.offset))  # the typesetter would swallow a plain one
        else:
            result.append(token)
    return result


def _boxed_maths(inside: list[Token], command: Token) -> list[Token]:
    """Such a box holds text in LaTeX, and maths in MathJax. Dollars show which was meant."""
    is_text = any(token.text == "$" for token in inside)
    content = _text(inside, command) if is_text else respell_commands(inside)
    side = command.text.replace("math", "")
    effect = _switch(side, command.offset) if side in (r"\rlap", r"\llap") else []
    return filled("{#1#2}", command.offset, effect, content)


def _intertext(words: list[Token], command: Token) -> list[Token]:
    """It becomes a row of its own, with no number."""
    return filled(r"&#1\notag\\", command.offset, _text(words, command))


_WITH_ARGUMENT: dict[str, Callable[[list[Token], Token], list[Token]]] = {
    **dict.fromkeys((r"\text", r"\mbox", r"\hbox", r"\textrm", r"\textnormal", r"\textup", *_STYLED_TEXT), _text),
    **dict.fromkeys((r"\rlap", r"\llap", r"\mathrlap", r"\mathllap"), _boxed_maths),
    # These only save space. Without their effect nothing is overprinted, so the formula can still be checked.
    **dict.fromkeys((r"\smash", r"\clap", r"\mathclap"), _boxed_maths),
    **dict.fromkeys((r"\intertext", r"\shortintertext"), _intertext),
    r"\substack": _spelled_as(r"{\begin{subarray}{c}#1\end{subarray}}"),
    r"\mathop": _spelled_as(r"\mathop{#1}"),
    r"\displaylines": _spelled_as(r"\begin{gathered}#1\end{gathered}"),
    r"\require": _spelled_as(""),
}


def respell_environments(tokens: list[Token]) -> list[Token]:
    """Every layout becomes aligned or gathered, and none ends in an empty row."""
    stream, result = TokenStream(tokens), list[Token]()
    for token in stream:
        name, begins = environment(token).rstrip("*"), token.text.startswith(r"\begin{")
        if name and not begins and spelled(trimmed(result)[-1:]) == "\\\\":
            result = trimmed(result)[:-1]
        if begins and name in LAYOUTS:
            skip_settings(token, stream)
        if name in LAYOUTS:
            known = "aligned" if name in ALIGNED else "gathered"
            token = Token(token.text.replace(environment(token) + "}", known + "}"), token.offset)
        result.append(token)
    return result


def _switch(effect: str, offset: int) -> list[Token]:
    """What starts an effect, for the rest of its group."""
    return made(rf"\color[HTML]{{0102{_EFFECTS.index(effect):02}}}", offset)


def with_effects(mathml: str) -> str:
    for carrier in reversed(list(_CARRIER.finditer(mathml))):
        if int(carrier[1]) >= len(_EFFECTS):
            continue
        effect, end = _EFFECTS[int(carrier[1])], _end_of_row(mathml, carrier.start())
        before, inside, after = mathml[: carrier.start()], mathml[carrier.end() : end], mathml[end:]
        if effect in _OVERLAPS:
            mathml = f"{before}{_OVERLAPS[effect]}{inside}</mpadded></menclose>{after}"
        elif before.count("<") == 1 and after == "</math>":  # a whole formula reads the same at any size
            mathml = f'{before}<mrow mathsize="{_SIZES[effect]}%">{inside}{after}'
        else:
            mathml = f'{before}<mrow style="font-size:{_SIZES[effect]}%">{inside}{after}'
    return mathml


def _end_of_row(mathml: str, start: int) -> int:
    depth = 0
    for edge in _ROW_EDGE.finditer(mathml, start):
        depth += -1 if edge[1] else 1
        if depth == 0:
            return edge.end()
    raise ValueError("the typesetter left an <mrow> open")
