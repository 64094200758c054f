import pytest
from projects import site_of

TOO_MUCH = {
    "a tower": ("9^{9^{9^{9^{9}}}} = 1", "too large"),
    "braces": ("{" * 200 + "1" + "}" * 200 + " = 1", "nested"),
    "brackets": ("(" * 200 + "1" + ")" * 200 + " = 1", "nested"),
    "fractions": (r"\frac{1}{" * 100 + "1" + "}" * 100 + " = 1", "nested"),
    "length": ("1+" * 1500 + "1 = 1501", "2,000"),
}


@pytest.mark.parametrize(("tex", "words"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_a_formula_past_a_limit_is_refused_and_the_rest_are_checked(project, tex, words):
    outcome = site_of(project({"index.md": f"${tex}$\n\n$1+1=2$\n\n$2+2=5$\n"}))
    assert [problem.place.line for problem in outcome.problems] == [1, 5]
    assert words in outcome.problems[0].message
    assert [f.verdict["status"] for f in outcome.findings if f.place.line == 3] == ["proved"]
