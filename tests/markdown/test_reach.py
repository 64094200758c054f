import pytest
from projects import lesson_of

GIVEN, CLAIM = "$k=3${.given}", "$2k=6$"


def context_of(text, tex="2k=6"):
    """The givens, definitions and equation of one formula, as LaTeX."""
    lesson = lesson_of(text.replace("GIVEN", GIVEN).replace("CLAIM", CLAIM))
    spelled = {formula.mathml: formula.tex for formula in lesson.formulas}
    [context] = [formula.claim.context for formula in lesson.formulas if formula.tex == tex]
    return (
        [spelled[given] for given in context.givens],
        [spelled[definition] for definition in context.definitions],
        context.equation and spelled[context.equation.mathml],
    )


@pytest.mark.parametrize(
    "text",
    [
        "CLAIM when GIVEN",
        "GIVEN\n\n# A\n\nCLAIM",
        "## A\n\nGIVEN\n\n### B\n\nCLAIM",
        "## A GIVEN\n\nCLAIM",
        "GIVEN\n\n- > CLAIM",
        "- GIVEN\n  - CLAIM",
        "| GIVEN | CLAIM |\n|-|-|",
        "::: note\nGIVEN\n\n::: tip\nCLAIM\n:::\n:::",
        "## A\n\nGIVEN\n\n::: note\n## Title\n:::\n\nCLAIM",
        "GIVEN[^a]\n\n[^a]: CLAIM",
        "---\ngiven: k=3\n---\n# A\n\nCLAIM",
        "<table><tr><td>GIVEN<td>CLAIM</table>",
    ],
)
def test_a_given_reaches(text):
    assert context_of(text)[0] == ["k=3"]


@pytest.mark.parametrize(
    "text",
    [
        "CLAIM\n\nGIVEN",
        "## A\n\nGIVEN\n\n## B CLAIM",
        "## A\n\n### B\n\nGIVEN\n\n## C\n\n### D\n\nCLAIM",
        "## A\n\nGIVEN\n\n<h2>B</h2>\n\nCLAIM",
        "- GIVEN\n- CLAIM",
        "> GIVEN\n\nCLAIM",
        "| GIVEN |\n|-|\n| CLAIM |",
        "::: note\nGIVEN\n:::\nCLAIM",
        "A[^a]\n\n[^a]: GIVEN\n\nCLAIM",
        "A^[GIVEN] CLAIM",
        "## A\n\nGIVEN[^a]\n\n## B\n\n[^a]: CLAIM",
        "<table><tr><td>GIVEN<tr><td>CLAIM</table>",
        "<table><tr><td>GIVEN</table>\n\nCLAIM",
        "<ul><li>GIVEN</li></ul>\n\nCLAIM",
    ],
)
def test_a_given_does_not_reach(text):
    assert context_of(text)[0] == []


def test_a_given_sees_only_earlier_givens():
    assert context_of("$a>0${.given} GIVEN $b>0${.given}", "k=3")[0] == ["a>0"]


def test_a_definition_reaches_the_rest_of_the_page():
    assert context_of("# A\n\n- $a=1${.define}\n\n# B\n\nCLAIM $b=2${.define}")[1] == ["a=1"]


def test_the_front_matters_givens_see_its_definitions():
    assert context_of("---\ngiven: [k=3]\ndefine: [a=1]\n---\n", "k=3")[1] == ["a=1"]


def test_the_nearest_equation_is_the_one_being_solved():
    text = "$x=1${.solve}\n\n$x=2${.solve} CLAIM $x=3${.solve}\n\n- $x=4${.solve}\n\n$x=5$"
    assert [context_of(text, tex)[2] for tex in ("2k=6", "x=3", "x=5")] == ["x=2", "x=3", "x=3"]


def test_the_unknown_is_typeset():
    [formula] = lesson_of(r"$\hat{p}=1${.solve for=\hat{p}}").formulas
    assert formula.claim.context.equation.unknown == lesson_of(r"$\hat{p}$").formulas[0].mathml


def test_an_unverified_page_counts_every_claim_as_unchecked():
    lesson = lesson_of(f"---\nverify: false\n---\n{GIVEN} {CLAIM} $k$")
    assert [formula.claim and formula.claim.mark for formula in lesson.formulas] == ["unchecked", "unchecked", None]
