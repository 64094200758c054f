"""The maths font, cut down to the characters that the site uses."""

import base64
import html
import io
import re
import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from mlesite.values.claims import Verdict
from mlesite.values.lesson import Exercise, Lesson

SOURCE = Path(__file__).with_name("fonts") / "STIXTwoMath-Regular.ttf"
LICENCE = SOURCE.with_name("OFL.txt")

# The root sign is drawn without standing in the markup. The rest keep the font, and so the cache, the same
# through most edits, and cover what the checker usually adds on the proofs page.
ALWAYS = "√ \u00a0()[]+−=<>,./|′≠≈≤≥∞∈×⋅Γ" + string.digits
TYPED = "<math><mi>log</mi><mi>e</mi><mi>i</mi><mi>π</mi><mo>∑!</mo></math>"  # what a reader's formula often adds
ACCENTS = "ˆ¯˜˙¨ˇ˘´`˚\u20d7"  # those that do not stretch
ROOT_OVERLAP = 25  # of a root sign with its bar, in thousandths of an em
ITALIC_EXCEPTIONS = {"h": "ℎ", "ı": "𝚤", "ȷ": "𝚥"}

_LONE_LETTER = re.compile(r"<mi(?![^>]*mathvariant)(?: [^>]*)?>(.)</mi>")


def characters_of(lessons: Iterable[Lesson], verdicts: Iterable[list[Verdict]]) -> str:
    """Those of the lessons' formulas, and of what the proofs pages say about them."""
    formulas = []
    for lesson in lessons:
        formulas += [formula.mathml for formula in lesson.formulas]
        formulas += [TYPED for part in lesson.body if isinstance(part, Exercise) and part.algebra]
    said = [html for found in verdicts for verdict in found for html in (verdict["html"], *verdict["taken"])]
    return characters(formulas + said)


def characters(htmls: Iterable[str]) -> str:
    """Every character that a browser needs to draw the formulas in this HTML, in order."""
    formulas = (piece.partition("</math>")[0] for piece in "".join(set(htmls)).split("<math")[1:])
    markup = "".join(f"<math{formula}" for formula in formulas)
    # A lone letter is drawn from Unicode's mathematical italics.
    italics = {_italics().get(letter, letter) for letter in set(_LONE_LETTER.findall(markup))}
    upright = html.unescape(re.sub(rf"{_LONE_LETTER.pattern}|<[^>]*>", "", markup))
    return "".join(sorted({*italics, *upright, *ALWAYS}))


def subset(characters: str) -> dict[str, str]:
    from fontTools import subset as subsetting
    from fontTools.ttLib import TTFont

    # The font's own shapes for superscripts, its "ssty", would double its weight, and Chromium does not use them.
    options = subsetting.Options(hinting=False, layout_features=["dtls", "flac"], name_IDs=[0, 1, 2, 13, 14])
    options.drop_tables += ["GPOS"]
    font = TTFont(SOURCE, recalcTimestamp=False, recalcBBoxes=False, lazy=True)
    _mend_primes(font)
    _mend_overline(font)
    _mend_roots(font)
    _level_subscripts(font)
    _lower_accents(font)
    subsetter = subsetting.Subsetter(options)
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.flavor = "woff2"
    packed = io.BytesIO()
    font.save(packed)
    return {"woff2": base64.b64encode(packed.getvalue()).decode("ascii")}


def _mend_primes(font: Any) -> None:
    """Chromium does not pick the primes that are drawn for superscripts, and so raises them twice."""
    primes = {code: font.getBestCmap()[code] + ".ssty" for code in map(ord, "′″‴⁗")}
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap.update(primes)


def _mend_overline(font: Any) -> None:
    """Chromium takes the next of a few fixed widths. Without them it builds a line that fits."""
    variants, line = font["MATH"].table.MathVariants, "uni0332"
    construction = variants.HorizGlyphConstruction[variants.HorizGlyphCoverage.glyphs.index(line)]
    del construction.MathGlyphVariantRecord[1:]
    font["hmtx"][line] = (construction.MathGlyphVariantRecord[0].AdvanceMeasurement, 0)


def _mend_roots(font: Any) -> None:
    """Each root sign ends in a stub of its bar, which the bar that a browser draws on whole pixels does not meet.
    So the stub goes. Tall signs are also made steeper, since Chromium leaves room for the widest after any root."""
    table, glyphs = font["MATH"].table, font["glyf"]
    index = table.MathVariants.VertGlyphCoverage.glyphs.index(font.getBestCmap()[ord("√")])
    sizes = table.MathVariants.VertGlyphConstruction[index]
    *lower_parts, top_part = (part.glyph for part in sizes.GlyphAssembly.PartRecords)
    stem = glyphs[lower_parts[0]].xMax  # of the upright sign, which is built of parts
    for name in (*(size.VariantGlyph for size in sizes.MathGlyphVariantRecord), top_part):
        glyph = glyphs[name]
        underside = glyph.yMax - table.MathConstants.RadicalRuleThickness.Value
        tip = min(x for x, y in glyph.coordinates if y == underside)
        for at, (x, y) in enumerate(glyph.coordinates):
            if y >= underside:
                glyph.coordinates[at] = (min(x, tip) - max(0, tip - stem), y)
        glyph.recalcBounds(glyphs)
        font["hmtx"][name] = (glyph.xMax - ROOT_OVERLAP, glyph.xMin)
    for name in lower_parts:
        font["hmtx"][name] = (font["hmtx"][top_part][0], glyphs[name].xMin)


def _level_subscripts(font: Any) -> None:
    """TeX drops a subscript further below a compound base. Browsers do so below the tail of a letter such as β too."""
    font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0


def _lower_accents(font: Any) -> None:
    """WebKit stacks an accent's baseline on the letter, where other browsers stack its ink. So the two are made one."""
    glyphs = font["glyf"]
    for name in (font.getBestCmap()[ord(accent)] for accent in ACCENTS):
        glyph = glyphs[name]
        if glyph.isComposite():
            for component in glyph.components:
                component.y -= glyph.yMin
        else:
            glyph.coordinates.translate((0, -glyph.yMin))
        glyph.recalcBounds(glyphs)


@cache
def _italics() -> dict[str, str]:
    italics = map(chr, (*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)))
    plain = ((unicodedata.decomposition(italic).removeprefix("<font> "), italic) for italic in italics)
    return {chr(int(code, 16)): italic for code, italic in plain if code} | ITALIC_EXCEPTIONS
