"""LaTeX as tokens that remember where the author typed them, and how many of them a formula may have."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

MAX_LENGTH = 2000  # characters of LaTeX
MAX_DEPTH = 30  # brackets, braces and scripts inside one another


class Token(NamedTuple):
    text: str
    offset: int


class TexError(Exception):
    def __init__(self, offset: int, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.offset, self.message, self.hint = offset, message, hint


_TOKEN = re.compile(
    r"""\\(?:begin|end)\s*\{[A-Za-z]+\*?\}
      | \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?   # a line break, with any extra space that it asks for
      | \\(?:text)?color\s*\{\#(?:[0-9A-Fa-f]{3}){1,2}\} | \\(?:text)?color\s*\{\w+![\w!]+\} | \(\\\#eq:[\w:.-]+\)
      | \\@ref\([\w:.-]+\) | \{eq\}`[\w:.-]+`
      | (?<!\w)@(?:eq|fig|tbl|sec|thm|lem|cor|prp|cnj|def|exm|exr|rem|alg|axm|asm)[-:][\w-]*\w(?:[.:]\d\w*)*
      | \\[A-Za-z]+ | \\. | %[^\n]* | &(?:lt|gt|amp); | \#\d | [⁻⁰¹²³⁴-⁹]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_REFERENCE = re.compile(r"(?:\\@ref\((?:(?!eq:)\w+:)?|\{eq\}`|@)([\w:.-]+)[)`]?")  # as other tools write one
ESCAPES = str.maketrans({sign: "\\" + sign for sign in "{}#&_%$"} | {"^": "", "~": " ", "\\": ""})  # for plain text
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}  # as formulas are typed inside raw HTML
_GROUP_STEPS = {"{": 1, r"\left": 1, "}": -1, r"\right": -1}
_INVISIBLE = "\u200b\u2060\ufeff\u00ad"


def lex(tex: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(tex):
        text, offset = match[0], match.start()
        if len(text) == 1 and text.isprintable() and text != "%":  # by far the commonest
            tokens.append(Token(text, offset))
        elif text[0] == "%":
            _require_comment(tex, offset)
        elif text.startswith("\\\\"):
            tokens.append(Token("\\\\", offset))
        elif text == "\\\n":  # a space, as in TeX
            tokens.append(Token("\\ ", offset))
        elif text.startswith(("\\begin", "\\end")):
            tokens.append(Token("".join(text.split()), offset))
        elif text.startswith(r"(\#"):  # bookdown's label
            tokens += made(rf"\label{{{text[3:-1]}}}", offset)
        elif reference := _REFERENCE.fullmatch(text):
            command = "ref" if re.match(r"\\@ref\((?!eq:)", text) else "eqref"
            tokens += made(rf"\{command}{{{reference[1]}}}", offset)
        elif text.endswith("}") and "#" in text:  # before its digits can pass for a macro's argument
            command, digits = re.split(r"\s*\{#", text[:-1])
            six = digits if len(digits) == 6 else "".join(digit * 2 for digit in digits)
            tokens += made(f"{command}[HTML]{{{six.upper()}}}", offset)
        elif text.endswith("}") and "!" in text:  # a tint such as red!50 is printed in full, to stay legible
            tokens += made(text.partition("!")[0] + "}", offset)
        elif text not in _INVISIBLE:
            tokens.append(Token(" " if text.isspace() else _ENTITIES.get(text, text), offset))
    return tokens


def _require_comment(tex: str, offset: int) -> None:
    """A per cent sign that was meant to be printed would hide the rest of its line."""
    before = tex[:offset].rpartition("\n")[2].rstrip()
    if "\n" not in tex[offset:] or before[-1:].isdigit():
        hint = r"write \% for a per cent sign; a comment needs a line of its own"
        raise TexError(offset, "% starts a LaTeX comment, which would hide the rest of the line", hint)


def made(tex: str, offset: int) -> list[Token]:
    """Tokens that stand in for what was typed at `offset`."""
    return [Token(token.text, offset) for token in lex(tex)]


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)


def environment_step(text: str) -> int:
    """1 if the token opens an environment, and -1 if it closes one."""
    return text.startswith(r"\begin{") - text.startswith(r"\end{")


def group_step(text: str) -> int:
    r"""Likewise for any group: braces, \left and \right, or an environment."""
    return _GROUP_STEPS.get(text) or environment_step(text)


def after_spaces(tokens: Sequence[Token], start: int) -> int:
    while start < len(tokens) and tokens[start].text == " ":
        start += 1
    return start


def trimmed(tokens: Sequence[Token]) -> list[Token]:
    kept = list(tokens[after_spaces(tokens, 0) :])
    while kept and kept[-1].text == " ":
        kept.pop()
    return kept


def argument(tokens: Sequence[Token], start: int, command: Token) -> tuple[list[Token], int]:
    """The braced group or single token at `start`, and the index after it."""
    start = after_spaces(tokens, start)
    if start == len(tokens) or tokens[start].text == "}":
        raise TexError(command.offset, f"{command.text} lacks an argument", "put it in braces after the command")
    if tokens[start].text != "{":
        return [tokens[start]], start + 1
    return _enclosed(tokens, start, "}")


def option(tokens: Sequence[Token], start: int) -> tuple[list[Token] | None, int]:
    """The argument in square brackets at `start`, if there is one, and the index after it."""
    opening = after_spaces(tokens, start)
    return _enclosed(tokens, opening, "]") if spelled(tokens[opening : opening + 1]) == "[" else (None, start)


def star(tokens: Sequence[Token], start: int) -> tuple[str, int]:
    return ("*", start + 1) if spelled(tokens[start : start + 1]) == "*" else ("", start)


def _enclosed(tokens: Sequence[Token], start: int, closer: str) -> tuple[list[Token], int]:
    depth = 0
    for index in range(start + 1, len(tokens)):
        text = tokens[index].text
        if text == closer and depth == 0:
            return list(tokens[start + 1 : index]), index + 1
        depth += (text == "{") - (text == "}")
    raise TexError(tokens[start].offset, f"this {tokens[start].text} is never closed", f"add the missing {closer}")
