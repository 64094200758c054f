"""Why a formula cannot be typeset, in an author's terms."""

import re

from mlesite.values.problems import closest

_COMMON = """alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi
chi psi omega Gamma Delta Theta Lambda Sigma Phi Omega ell frac dfrac tfrac binom sqrt sum prod int partial log ln exp
lim max min argmax hat bar tilde widehat overline left right cdot times dots ldots cdots infty le ge leq geq ne neq
approx implies iff in mid prime quad qquad text mathrm mathbf mathbb mathcal operatorname begin end label eqref"""
_DRAWING = "save it as a picture, and write ![a description](picture.svg)"
# LaTeX that is sound, but that the typesetter lacks. Each pattern has what to write instead.
_ENVIRONMENTS = {
    "itemize|enumerate|description": "write a list, with - or 1. before each item",
    "tabular.?|table|longtable": "write a table with | between its cells, or an array inside a formula",
    "figure|center": "write ![a caption](picture.png){#fig-name}",
    "tikzpicture|tikzcd|picture|CD": _DRAWING,
    "verbatim|lstlisting|minted": "put code between two lines of ```",
    "theorem|lemma|corollary|proposition|definition|example|remark|proof|exercise|solution": "write a block, as in "
    "::: theorem, and close it with ::: alone",
    "document|abstract|quote|frame": "write its content as Markdown",
}
_COMMANDS = {
    "f?colorbox|bbox": r"write \boxed{…} or \textcolor{…}{…}",
    "xymatrix|tikz|includegraphics": _DRAWING,
    "multicolumn|multirow|cline": "write a table with | between its cells",
    "SI|si|qty|num|unit|ce": r"write numbers plainly, and units in \text{…}",
    "href|url|footnote|class|style|cssId": "put it in the text beside the formula",
    "raisebox|scalebox|resizebox|rotatebox|vspace": "leave it out",
}

CANNOT_TYPESET = "cannot typeset this"


def prose_environment(begin: str) -> tuple[str, str] | None:
    r"""A message and a hint, if this \begin opens something other than a formula."""
    name = re.sub(r".*\{|\*?\}", "", begin)
    hint = next((hint for names, hint in _ENVIRONMENTS.items() if re.fullmatch(names, name)), None)
    return (rf"\begin{{{name}}} is not a formula, and only formulas are read as LaTeX", hint) if hint else None


def explained(complaint: str, typed: str) -> tuple[str, str]:
    """A message and a hint for what the typesetter said about the token `typed`."""
    if typed.startswith(r"\begin") and (cause := prose_environment(typed)):
        return cause
    message = f"{CANNOT_TYPESET}: {complaint[0].lower()}{complaint[1:-1]}"
    if unknown := re.match(r'Unknown command "\\(.+)"', complaint):
        if hint := next((hint for names, hint in _COMMANDS.items() if re.fullmatch(names, unknown[1])), None):
            return rf"{CANNOT_TYPESET}: \{unknown[1]} is not supported", hint
        near = closest(unknown[1], _COMMON.split(), cutoff=0.7)
        return message, f"did you mean \\{near}?" if near else r"define it with \newcommand or under macros:"
    if complaint.startswith("Not valid in text mode"):
        return rf"{CANNOT_TYPESET}: {typed} cannot stand inside \text", "put it between dollars there, or outside"
    if complaint.startswith("Not valid in math mode"):
        return f"{CANNOT_TYPESET}: {typed} is for text, not for maths", r"put it inside \text{…}"
    if complaint.startswith("Unknown color"):
        return message, "write one of LaTeX's names, such as red or ForestGreen, or a code such as #aa3300"
    if "environment" in complaint:
        return (
            message,
            r"rows and columns go in an environment such as aligned, cases or pmatrix; \& prints an ampersand",
        )
    return message, r"check that each { has its }, each \left its \right, and each command its arguments"
