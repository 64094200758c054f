"""Ordinary LaTeX that the typesetter lacks, respelled as LaTeX that it has."""

from mlesite.typeset.rows import ALIGNED, LAYOUTS, after_settings, environment
from mlesite.typeset.tokens import Token, argument, made, spelled, trimmed

_TEXT = {r"\text", r"\mbox", r"\hbox", r"\textrm", r"\textnormal", r"\textup"}
_SYNONYMS = {
    "’": "'",  # this and the next are what editors put in place of the typed sign
    "–": "-",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\begin{smallmatrix}": r"\begin{matrix}",
    r"\end{smallmatrix}": r"\end{matrix}",
}
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def respell_commands(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        text, offset = token
        index += 1
        if text in _TEXT:
            words, index = argument(tokens, index, token)
            result += _text(words, offset)
        elif text == r"\substack":
            rows, index = argument(tokens, index, token)
            result += [*made(r"{\begin{subarray}{c}", offset), *rows, *made(r"\end{subarray}}", offset)]
        elif text == r"\mathop":  # the typesetter takes \limits only after its own operators
            name, index = argument(tokens, index, token)
            index += spelled(tokens[index : index + 1]) == r"\limits"
            result += [token, Token("{", offset), *respell_commands(name), Token("}", offset)]
        elif not text.isascii() and (lowered := text.translate(_RAISED)) != text:
            result += made(f"^{{{lowered}}}", offset)
        else:
            result.append(Token(_SYNONYMS[text], offset) if text in _SYNONYMS else token)
    return result


def _text(words: list[Token], offset: int) -> list[Token]:
    r"""`\text{if $x$ is}` becomes `\text{if }x\text{ is}`."""
    pieces: list[list[Token]] = [[]]
    for token in words:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    result = []
    for index, piece in enumerate(pieces):
        if index % 2:
            result += piece
        elif piece:
            result += [*made(r"\text{", offset), *piece, Token("}", offset)]
    return result if len(pieces) == 1 and words else [Token("{", offset), *result, Token("}", offset)]


def respell_environments(tokens: list[Token]) -> list[Token]:
    """Every layout becomes aligned or gathered, and none ends in an empty row."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token, name = tokens[index], environment(tokens[index]).rstrip("*")
        begins = token.text.startswith(r"\begin{")
        if name and not begins and spelled(trimmed(result)[-1:]) == "\\\\":
            result = trimmed(result)[:-1]
        index = after_settings(tokens, index) if begins and name in LAYOUTS else index + 1
        if name in LAYOUTS:
            known = "aligned" if name in ALIGNED else "gathered"
            token = Token(token.text.replace(environment(token) + "}", known + "}"), token.offset)
        result.append(token)
    return result
