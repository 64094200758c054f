"""`mlesite mark`: the marks that an audit's reading suggests, as a diff for the author to accept."""

import re
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from pathlib import Path

from mlesite.audit.chains import Chain, chains_of
from mlesite.audit.notes import Stated, stated_by
from mlesite.checker.parse.printed.spelling import atoms_in, label
from mlesite.markdown.pieces import Marking, MathSpan
from mlesite.markdown.spans import KNITTED
from mlesite.markdown.text import Text, read_text
from mlesite.project.notes import macros_for, read_notes
from mlesite.values.claims import Mark
from mlesite.values.site import Config
from mlesite.values.source import Source

Insertion = tuple[int, str]  # an offset in the Markdown, and what to write there

_COUNT = re.compile(r"\\(?:sum|prod)(?:\\limits)? *_(?:\{[^{}]*\}|\w) *\^\{? *([A-Za-z]) *(?:\}|(?<!\{.))")


def proposed_diff(path: Path) -> bytes:
    """In the file's own encoding and line ends. It is empty if there is nothing to propose."""
    source = read_notes(path)
    text = read_text(source, Config(macros=macros_for(source)), [], always_verify=True)
    before = re.findall(r"[^\n]*\n|[^\n]+", path.read_bytes().decode("utf-8", "surrogateescape"))
    after = list(before)
    for offset, words in sorted([*_marks(text), *_declarations(text)], reverse=True):
        place = source.place(offset)
        line = after[place.line - 1]
        column = place.column - 1 + line.startswith("\ufeff")
        newline = r"\n" if source.origins else "\r\n" if before[0].endswith("\r\n") else "\n"
        after[place.line - 1] = line[:column] + words.replace("\n", newline) + line[column:]
    changed = re.findall(r"[^\n]*\n|[^\n]+", "".join(after))
    lines = unified_diff(before, changed, f"a/{source.file}\t", f"b/{source.file}\t")
    ended = (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return "".join(ended).encode("utf-8", "surrogateescape")


def _marks(text: Text) -> Iterator[Insertion]:
    source, defined = text.document.source, set[str]()
    for index, formula in text.formulas.printed.items():
        span = text.formulas.pieces[index]
        if not (formula.claim and isinstance(span, MathSpan)):
            continue
        stated = stated_by(formula, text.formulas.positions[index], source)
        chains = chains_of(stated)
        is_unmarked = span.marking == Marking(label=span.marking.label)
        mark = _mark_for(stated, chains, defined) if is_unmarked and chains else formula.claim.mark
        if mark == "define":
            defined.update(label(chain.row[0]) for chain in chains if chain.defines)
        if is_unmarked and mark != "claim" and span.start >= text.front.end:
            yield from _spelt(mark, span, source)


def _mark_for(stated: Stated, chains: Sequence[Chain], defined: set[str]) -> Mark:
    """No step of a derivation, and nothing that its sentence concludes, is ever taken on trust."""
    first, last = chains[0], chains[-1]
    if stated.cues.is_denied or stated.cues.is_concluded or any(map(_is_an_event, chains)):
        return "claim"
    if all(map(_is_a_condition, chains)):
        return "given"
    if all(chain.defines and label(chain.row[0]) not in defined and not _is_circular(chain) for chain in chains):
        return "define"
    ends_in_zero = [atom.text for atom in last.sides[-1]] == ["0"] and last.signs[-1].text == "="
    return "solve" if stated.cues.is_to_solve and first.has_letters(0) and (ends_in_zero or first.is_lone) else "claim"


def _is_an_event(chain: Chain) -> bool:
    """Y_i = 1 is one outcome among others."""
    is_random = len(chain.sides[0]) == 1 and chain.row[0].text.isupper() and chain.row[0].text not in "KMN"
    return is_random and chain.is_lone and chain.signs[0].text == "=" and not chain.has_letters(1)


def _is_a_condition(chain: Chain) -> bool:
    """A law, a domain, a value or a plain bound: X ∼ N(0, 1), n ∈ ℕ, k = 3 or 0 < θ < 1."""
    signs = {sign.text for sign in chain.signs}
    if signs <= {"∼", "⟂", "∈"}:
        return True
    is_a_value = chain.is_lone and signs == {"="} and not chain.has_letters(1)
    return chain.is_a_bound or (is_a_value and chain.compares_a_name)


def _is_circular(chain: Chain) -> bool:
    return label(chain.row[0]) in {label(atom) for atom in atoms_in(chain.sides[1]) if atom.is_name}


def _spelt(mark: Mark, span: MathSpan, source: Source) -> list[Insertion]:
    """Pandoc prints a span cleanly, and every tool hides a comment. Most want a display to end its line."""
    if KNITTED.search(source.file) and not span.display:
        return [(span.start, "["), (span.end, f"]{{.{mark}}}")]
    start = source.text.rfind("\n", 0, span.end) + 1
    margin = re.compile(r"[ >]*").match(source.text, start)
    gap = f"\n{margin[0]}" if margin and span.display and source.text.startswith("\n", span.end) else ""
    return [(span.end, f"{gap}<!--mlesite{{.{mark}}}-->")]


def _declarations(text: Text) -> list[Insertion]:
    """A letter that ends a sum is a count. Front matter says so for the whole page, and prints nothing."""
    source = text.document.source
    formulas = [formula.tex for formula in text.formulas.printed.values() if formula.claim]
    counts = ", ".join(sorted({letter for tex in formulas for letter in _COUNT.findall(tex)}))
    if not counts or source.origins or re.search(r"(?m)^given *:", source.text[: text.front.end]):
        return []
    key = f"given: ['{counts} \\in \\mathbb{{N}}', '{counts} \\ge 1']\n"
    if not text.front.end:
        return [(0, f"---\n{key}---\n\n")]
    return [(source.text.rfind("\n", 0, text.front.end - 1) + 1, key)]
