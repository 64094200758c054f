"""Which printed signs are relations."""

import unicodedata

COMPARISONS = frozenset("=≠≈<≤>≥∈≔∝")
ARROWS = frozenset("⟹⟺")
SYNONYMS = {
    **dict.fromkeys("⩽≦", "≤"),
    **dict.fromkeys("⩾≧", "≥"),
    **dict.fromkeys("×·∙∗*", "⋅"),
    **dict.fromkeys("-–", "−"),
    **{"≜": "≔", "⇒": "⟹", "⇔": "⟺", "÷": "/", "⋯": "…", "″": "′′", "‴": "′′′", "'": "′", "ⅆ": "d", "ⅇ": "e", "µ": "μ"},
    **dict.fromkeys("⊥⫫", "⟂"),
    **dict.fromkeys("→⟶", "→"),
}
# Listing what is no relation, rather than what is, means that a sign nobody foresaw is refused and never skipped.
_OPERATORS = frozenset("+−±∓×÷·⋅∙∗∘⋆/∕∖|∣‖∑∏∫∬∭∮∂∇√∞∅∀∃¬∧∨∩∪⋂⋃⊕⊗⊙⋯⋮⋱⊤⏞⏟⏜⏝⎴⎵℘")


def is_relation(character: str) -> bool:
    arrow = "\u2190" <= character <= "\u21ff"
    return (arrow or unicodedata.category(character) == "Sm") and character not in _OPERATORS
