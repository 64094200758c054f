"""An author's own commands.

They are expanded here, not by the typesetter, so that the limits on size apply to what they expand to.
"""

import re
from typing import NamedTuple

from mlesite.typeset.tokens import (
    MAX_LENGTH,
    TexError,
    Token,
    TokenStream,
    filled,
    made,
    spelled,
)

MAX_EXPANSIONS = 500
_OF_TEX = (r"\def", r"\gdef", r"\let")
_OF_PACKAGES = (r"\DeclareMathOperator", r"\DeclarePairedDelimiter")
DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", *_OF_TEX, *_OF_PACKAGES)


class Macro(NamedTuple):
    body: tuple[Token, ...]
    arguments: int = 0
    default: tuple[Token, ...] | None = None  # makes the first argument optional
    takes_size: bool = False  # a star or a [\big], which is passed over as the brackets always stretch


def expand(tokens: list[Token], macros: dict[str, Macro]) -> list[Token]:
    """Replace each use of a macro by its body, and move each definition into `macros`."""
    stream, result, expansions = TokenStream(tokens), list[Token](), 0
    for token in stream:
        if token.text in DEFINERS:
            name, macro = _definition(token, stream)
            if token.text != r"\providecommand" or name not in macros:
                macros[name] = macro
        elif token.text in macros:
            stream.push(_use(token, stream, macros[token.text]))
            expansions += 1
            if expansions > MAX_EXPANSIONS or len(result) + len(stream) > MAX_LENGTH:
                raise TexError(token.offset, f"{token.text} expands to too much", "does a macro use itself?")
        else:
            result.append(token)
    return result


def _definition(command: Token, stream: TokenStream) -> tuple[str, Macro]:
    star = "*" if stream.take("*") else ""
    name = spelled(stream.argument(command)).strip()
    if not re.fullmatch(r"\\([A-Za-z]+|.)", name):
        raise TexError(command.offset, f"{name} cannot name a macro", "a name is a backslash and letters")
    if command.text == r"\DeclarePairedDelimiter":
        left, right = spelled(stream.argument(command)), spelled(stream.argument(command))
        return name, Macro(tuple(made(rf"\left{left} #1\right{right} ", command.offset)), 1, takes_size=True)
    if command.text in _OF_TEX:
        arguments, default = 0, None
        while re.fullmatch(r"#\d|=", stream.peek()):
            arguments += spelled(stream.argument(command)) != "="
    else:
        count, default = stream.option(), stream.option()
        if count is not None and not re.fullmatch(r"\s*[0-9]\s*", spelled(count)):
            raise TexError(command.offset, "a macro takes from 0 to 9 arguments", r"such as \newcommand{\f}[1]{f(#1)}")
        arguments = int(spelled(count)) if count else 0
    body = stream.argument(command)
    if command.text == r"\DeclareMathOperator":
        body = filled(rf"\operatorname{star}{{#1}}", command.offset, body)
    for token in body:
        if re.fullmatch(r"#\d", token.text) and not 1 <= int(token.text[1]) <= arguments:
            hint = r"say how many it takes, as in \newcommand{\f}[1]{f(#1)}"
            raise TexError(token.offset, f"{name} has no argument {token.text}", hint)
    return name, Macro(tuple(body), arguments, None if default is None else tuple(default))


def _use(command: Token, stream: TokenStream, macro: Macro) -> list[Token]:
    stream.skip_spaces()
    values: dict[str, list[Token]] = {}
    if macro.takes_size:
        stream.take("*")
        stream.option()
    if macro.default is not None:
        value = stream.option()
        values["#1"] = [Token(token.text, command.offset) for token in macro.default] if value is None else value
    for number in range(len(values) + 1, macro.arguments + 1):
        values[f"#{number}"] = stream.argument(command)
    return [part for token in macro.body for part in values.get(token.text, [Token(token.text, command.offset)])]
