import pytest
from projects import lesson_of, problem_of, read


def mathml(tex, language):
    return lesson_of(f"${tex}$", language=language).formulas[0].mathml


@pytest.mark.parametrize("language", ["de", "fr-CH", "pt-BR", "es", "es-AR", "sr-Latn-RS", "DE-at"])
def test_a_decimal_comma_is_inside_its_number(language):
    assert mathml("1{,}645", language) == "<math><mn>1,645</mn></math>"


@pytest.mark.parametrize("language", ["en", "es-MX", "es-419", "de-CH", "ja", "zh-Hans"])
def test_elsewhere_it_is_not(language):
    assert mathml("1{,}645", language) == mathml("1{,}645", "en")
    assert "<mn>645</mn>" in mathml("1{,}645", language)


def test_a_power_takes_the_whole_decimal_and_two_commas_make_none():
    assert mathml("1{,}5^2", "de") == "<math><msup><mn>1,5</mn><mn>2</mn></msup></math>"
    assert mathml("1{,}000{,}000", "de") == mathml("1{,}000{,}000", "en")


def test_the_front_matter_overrides_the_site():
    lesson = lesson_of("---\nlang: en_GB\n---\n$1{,}645$", language="de")
    assert (lesson.language, "<mn>645</mn>" in lesson.formulas[0].mathml) == ("en-GB", True)


@pytest.mark.parametrize(
    ("language", "tex", "hint"),
    [
        ("de", "1.000 < 2", r"write 1\,000 for thousands, or 1{,}000 for a decimal"),
        ("fr", "2.500 < 3", r"2\,500"),
        ("de", "1.645 > 0{,}5", "1{,}645"),
        ("de", "1.234{,}5 > 2", r"1\,234"),
        ("de-CH", "1{,}645 > 2", "1.645 for a decimal"),
    ],
)
def test_a_numeral_with_two_readings_is_refused(language, tex, hint):
    lesson, [problem] = read(f"${tex}$", language=language)
    assert "ambiguous" in problem.message
    assert hint in problem.hint
    assert lesson.formulas[0].claim is None


@pytest.mark.parametrize("text", ["$1.645 < 2$", "$0.500 < 0{,}6$", "$1.000$", "$1.000 < 2${.unchecked}", "$1.50 < 2$"])
def test_other_points_are_let_be(text):
    assert read(text, language="de")[1] == []


def test_a_language_that_is_no_tag_matters_only_beside_a_comma():
    assert lesson_of("---\nlang: German\n---\n$1.5$").language == ""
    assert "not a language tag" in problem_of("---\nlang: German\n---\n$1{,}5$")[2]
