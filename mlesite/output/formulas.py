"""The HTML round a formula. Its MathML is printed as it is, for that is what was proved."""

import re
from html import escape

from mlesite.output.proofs import Entry
from mlesite.values.lesson import Formula

MARK_TITLES = {
    "proved": "Proved. See how",
    "convention": "A convention. See which",
    "definition": "A definition, whose further steps are proved. See how",
    "equation": "An equation, proved to have a solution. See how",
}
LONG = 14  # characters: from here on an inline formula may be wider than a phone's column


def inline_html(formula: Formula, entry: Entry | None, marks: bool, before: str, after: str) -> str:
    """`before` and `after` are the punctuation beside it, from which no line break may part it."""
    html = formula.mathml
    if len(re.sub(r"<[^>]*>|&\w+;", "", html)) >= LONG:
        html = f'<span class="long">{html}</span>'
    if marks and entry and entry.standing == "mistake":
        html = f'<span class="mistake">{html}<span class="tag">wrong</span></span>'
    html = _anchors(formula) + before + html + after
    return f'<span class="f"{_id(entry)}>{html}</span>' if entry or before or after else html


def display_html(formula: Formula, entry: Entry | None, marks: bool, proofs: str) -> str:
    margin = f"<span>{escape(formula.number)}</span>" if formula.number else ""
    kind = "display"
    if marks and entry:
        link = f'href="{proofs}#claim-{entry.number}"'
        if entry.standing == "mistake":
            kind, margin = "display mistake", f'{margin}<a class="tag" {link} title="A deliberate mistake">wrong</a>'
        elif entry.marked:
            title = MARK_TITLES[entry.standing]
            margin += f'<a class="proved" {link} title="{title}"></a>'
    # Spans, since a display formula may stand inside a paragraph.
    return (
        f'<span class="{kind}"{_id(entry)}>{_anchors(formula)}<span class="scroll">{formula.mathml}</span>'
        f'<span class="margin">{margin}</span></span>'
    )


def printed_claims(html: str) -> set[int]:
    """The numbers of the entries that a page shows. Those of the front matter are not among them."""
    return set(map(int, re.findall(r' id="claim:(\d+)"', html)))


def _id(entry: Entry | None) -> str:
    return f' id="claim:{entry.number}"' if entry else ""  # no heading's id has a colon


def _anchors(formula: Formula) -> str:
    return "".join(f'<span class="anchor" id="{escape(anchor)}"></span>' for anchor in formula.anchors)
