"""Change one sign, digit or relation in a shipped lesson. Unless the result is still true, the build must fail."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from projects import read

from mlesite.checker.check import check
from mlesite.values.lesson import Formula

CONTENT = Path(__file__).parents[1] / "content"
LESSONS = sorted(path.name for path in CONTENT.glob("*.md"))
STILL_TRUE = tomllib.loads((Path(__file__).with_name("checker") / "true_mutants.toml").read_text(encoding="utf-8"))

CHANGES = {"+": "-", "-": "+", "<": ">", ">": "<", "=": "<", r"\approx": "="}
CHANGES |= {str(digit): str((digit + 1) % 10) for digit in range(10)}
TARGET = re.compile(r"\\(?!approx)[a-zA-Z]+|(\\approx|[-+<>=0-9])")


class Mutant(NamedTuple):
    lesson: str
    original: Formula
    tex: str
    text: str  # of the whole lesson

    @property
    def listed(self):
        """As true_mutants.toml has it."""
        return " ".join(self.tex.split())


def mutants(name):
    text = (CONTENT / name).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    for formula in read(text, name)[0].formulas:
        if formula.claim and formula.claim.mark in ("claim", "solve", "define"):
            start = len("".join(lines[: formula.place.line - 1])) + formula.place.column - 1
            assert text.startswith(formula.tex, start)
            for match in TARGET.finditer(formula.tex):
                if match[1]:
                    tex = formula.tex[: match.start()] + CHANGES[match[1]] + formula.tex[match.end() :]
                    yield Mutant(name, formula, tex, text[:start] + tex + text[start + len(formula.tex) :])


def survives(mutant):
    if _fails_by_itself(mutant):  # as most do, which saves reading the whole lesson again
        return False
    lesson, problems = read(mutant.text, mutant.lesson)
    claims = (it.claim for it in lesson.formulas if it.claim and it.place >= mutant.original.place)
    changed = (claim for claim in claims if claim not in _shipped_claims(mutant.lesson))
    return not problems and not any(_fails(claim) for claim in changed if claim.mark != "unchecked")


@cache
def _shipped_claims(name):
    """The build of the site shows that these pass."""
    return {formula.claim for formula in read((CONTENT / name).read_text(encoding="utf-8"), name)[0].formulas}


def _fails_by_itself(mutant):
    original = mutant.original
    before, after = (_typeset(tex, original.display) for tex in (original.tex, mutant.tex))
    return before == original.claim.mathml and after is not None and _fails(original.claim._replace(mathml=after))


@cache
def _typeset(tex, display):
    lesson, problems = read(f"$${tex}$$" if display else f"${tex}$")
    return None if problems else lesson.formulas[0].mathml


@cache
def _fails(claim):
    return any(verdict["fault"] != "none" for verdict in check(claim))
