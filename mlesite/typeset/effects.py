"""Sizes and overprinting, which the typesetter lacks.

Each passes through it as a colour that is all but black, and is put in that colour's place afterwards. What could make
a formula look like another comes out in a form that the checker refuses: a font-size, or an unknown enclosure.
"""

import re

from mlesite.typeset.tokens import Token, made

SIZES = {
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
_OVERLAP = '<menclose notation="overlap"><mpadded width="0"><mrow{}>'
_OVERLAPS = {r"\rlap": _OVERLAP.format(""), r"\llap": _OVERLAP.format(' style="translate:-100%"')}
_EFFECTS = [*SIZES, *_OVERLAPS]
_CARRIER = re.compile(r'<mrow style="color:#0102([01]\d);">')
_ROW_EDGE = re.compile(r"<(/?)mrow\b[^>]*>")


def switch(effect: str, offset: int) -> list[Token]:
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
            mathml = f'{before}<mrow mathsize="{SIZES[effect]}%">{inside}{after}'
        else:
            mathml = f'{before}<mrow style="font-size:{SIZES[effect]}%">{inside}{after}'
    return mathml


def _end_of_row(mathml: str, start: int) -> int:
    depth = 0
    for edge in _ROW_EDGE.finditer(mathml, start):
        depth += -1 if edge[1] else 1
        if depth == 0:
            return edge.end()
    raise ValueError("the typesetter left an <mrow> open")
