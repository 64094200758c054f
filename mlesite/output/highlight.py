"""Code as HTML, in the few colours that the style sheet has."""

from html import escape
from itertools import groupby

from mlesite.cache.store import remembered

# The first whose Pygments token type fits gives the class.
CLASSES = {
    "Token.Comment": "comment",
    "Token.Literal.String.Doc": "comment",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Tag": "name",
    "Token.Generic.Inserted": "string",
    "Token.Generic.Deleted": "number",
}


@remembered
def highlight(code: str, language: str) -> str:
    """Code in a language that Pygments does not know is left plain."""
    if language in ("", "text"):
        return escape(code, quote=False)
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return escape(code, quote=False)
    tokens = list(lexer.get_tokens(code))
    classes = {kind: _class_of(str(kind)) for kind in {kind for kind, _ in tokens}}
    spans = []
    for name, run in groupby(tokens, key=lambda token: classes[token[0]]):
        text = escape("".join(piece for _, piece in run), quote=False)
        spans.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(spans)


def _class_of(kind: str) -> str:
    return next((name for prefix, name in CLASSES.items() if kind.startswith(prefix)), "")
