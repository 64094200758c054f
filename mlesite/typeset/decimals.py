"""What a comma between digits means, which depends on the language."""

import re
from typing import Literal

from mlesite.typeset.tokens import TexError

# "either": print has a point, schools have a comma, and thousands are parted by neither.
DecimalSign = Literal["point", "comma", "either"]

# From the Unicode CLDR.
_COMMA_LANGUAGES = set(
    """af ast az ba be bg br bs ca cs cv da de dsb el eo es et eu ff fi fo fr fy gl hr hsb ht hu hy ia id is it jv ka
    kab kk kl ku ky lb ln lo lt lv mk nb nl nn no pl pt rm rn ro ru rw sc se sk sl sq sr su sv tg tk tr tt uk uz vi
    wo""".split()  # noqa: SIM905
)
_REGIONS: dict[DecimalSign, str] = {
    "point": "es-419 es-bz es-cu es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us",
    "comma": "ar-dz ar-lb ar-ly ar-ma ar-mr ar-tn ms-bn ms-id qu-bo sw-cd",
    "either": "de-ch de-li it-ch en-za",
}

_COMMA = '<mo rspace="0">,</mo>'  # as {,} is typeset
# A script on the last digits holds them apart from the rest, as in 1{,}5^2.
_GROUPS = re.compile(
    rf"<mn>(?P<whole>[\d.]+)</mn>(?P<middle>(?:{_COMMA}<mn>[\d.]+</mn>)*)"
    rf"{_COMMA}(?P<script>(?:<msu[bp]>|<msubsup>)*)<mn>(?P<last>[\d.]+)</mn>"
)
_POINT_GROUPS = re.compile(r"<mn>([1-9]\d{0,2}(?:\.\d{3})+)(,\d+)?</mn>")


def decimal_sign(language: str) -> DecimalSign:
    main, *subtags = language.lower().split("-")
    for sign, regions in _REGIONS.items():
        if any(f"{main}-{subtag}" in regions.split() for subtag in subtags):
            return sign
    return "comma" if main in _COMMA_LANGUAGES else "point"


def with_decimal_commas(mathml: str) -> str:
    """Each 1{,}645 as one number. With a second comma, it can be no decimal."""
    return _GROUPS.sub(
        lambda it: it[0] if it["middle"] else f"{it['script']}<mn>{it['whole']},{it['last']}</mn>", mathml
    )


def require_clear_numerals(mathml: str, tex: str, sign: DecimalSign) -> None:
    """Refuse a numeral that some readers of the language take for thousands and others for a decimal."""
    if sign == "comma":
        beside_comma = re.search(r"<mn>[\d.]+,", mathml)
        for found in _POINT_GROUPS.finditer(mathml):
            if beside_comma or found[1].endswith("00") or found[1].count(".") > 1:
                thousands, decimal = found[1].replace(".", r"\,"), found[1].replace(".", "{,}", 1)
                raise _ambiguous(found[1], tex, thousands, decimal)
    elif sign == "either" and (found_comma := _GROUPS.search(mathml)) and not found_comma["middle"]:
        whole, last = found_comma["whole"], found_comma["last"]
        raise _ambiguous(f"{whole}{{,}}{last}", tex, rf"{whole}\,{last}", f"{whole}.{last}")


def _ambiguous(numeral: str, tex: str, thousands: str, decimal: str) -> TexError:
    message = f"{numeral} is ambiguous in this lesson's language: it can be read as thousands or as a decimal"
    return TexError(max(0, tex.find(numeral)), message, f"write {thousands} for thousands, or {decimal} for a decimal")
