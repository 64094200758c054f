"""Change one sign, digit or relation in a shipped lesson. Unless the result is still true, the build must fail."""

import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
from projects import read

from mlesite.checker.check import check

CONTENT = Path(__file__).parents[2] / "content"
CHANGES = {"+": "-", "-": "+", "<": ">", ">": "<", "=": "<", r"\approx": "="}
CHANGES |= {str(digit): str((digit + 1) % 10) for digit in range(10)}
TARGET = re.compile(r"\\(?!approx)[a-zA-Z]+|(\\approx|[-+<>=0-9])")
STILL_TRUE = tomllib.loads(Path(__file__).with_name("true_mutants.toml").read_text(encoding="utf-8"))

checked = cache(check)


def mutants(name):
    """Each with its changed formula, and the lesson that holds it."""
    text = (CONTENT / name).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    for formula in read(text, name)[0].formulas:
        if formula.claim and formula.claim.mark in ("claim", "solve", "define"):
            start = len("".join(lines[: formula.place.line - 1])) + formula.place.column - 1
            assert text.startswith(formula.tex, start)
            for match in TARGET.finditer(formula.tex):
                if match[1]:
                    tex = formula.tex[: match.start()] + CHANGES[match[1]] + formula.tex[match.end() :]
                    yield formula.place, tex, text[:start] + tex + text[start + len(formula.tex) :]


def fails(name, text, place):
    lesson, problems = read(text, name)
    claims = [f.claim for f in lesson.formulas if f.claim and f.claim.mark != "unchecked" and f.place >= place]
    return bool(problems) or any(verdict["fault"] != "none" for claim in claims for verdict in checked(claim))


@pytest.mark.parametrize("name", sorted(path.name for path in CONTENT.glob("*.md")))
def test_every_false_mutant_fails(name):
    found = list(mutants(name))
    survivors = {" ".join(tex.split()) for place, tex, text in found if not fails(name, text, place)}
    assert len(found) > 100
    assert survivors == set(STILL_TRUE[name])
