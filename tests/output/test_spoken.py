import pytest

from mlesite.output.spoken import spoken
from mlesite.values.lesson import Formula
from mlesite.values.problems import Place


@pytest.mark.parametrize(
    ("mathml", "line"),
    [
        ("<mover><mi>θ</mi><mo>ˆ</mo></mover><mo>&lt;</mo><mfrac><mn>1</mn><mn>2</mn></mfrac>", "θ hat <(1/2)"),
        ("<msup><mi>ℓ</mi><mo>″</mo></msup>", "ℓ double prime"),
        ("<mi>log</mi><mo>&ApplyFunction;</mo><msup><mi>a</mi><mrow><mn>2</mn><mi>n</mi></mrow></msup>", "log a^(2n)"),
        ("<mtext>a\x01b</mtext>", "a b"),
        ('<mfrac linethickness="0"><mi>n</mi><mi>k</mi></mfrac>', "(n choose k)"),
    ],
)
def test_a_formula_keeps_its_structure(mathml, line):
    formula = Formula(Place("a.md"), "", f"<math>{mathml}</math>")
    assert spoken(("<em>Q &amp; A</em>: ", formula)) == f"Q & A: {line}"


def test_plain_text_needs_no_second_name():
    assert spoken(("Only words",)) == ""
