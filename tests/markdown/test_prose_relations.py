import pytest
from projects import UNVERIFIED, problem_of, read

LOOSE = [
    r"$\hat\theta$ = 0.4",
    "$1+1$ $=$ $3$",
    r"$\sqrt2$ $\approx$ 1.5",
    "0.4 ≈ $x$",
    "$a$ < $b$",
    "$a$ &le; $b$",
    "$a$&nbsp;=&nbsp;−.4",
    "**$a$** = *5*",
    "$a$ **=** `5`",
    "$a$ >= 5%",
    "$a$ != 5",
    "$a$\n= (1+2)/3",
    "$a$ + 1 = 3",
    "$a$<sup>2</sup> = 4",
    "3 = 2 + $a$",
    "$a$ = ½",
    r"$a$ = \$5",
    "$X$ ~ $N(0,1)$",
    "$1/n$ → 1",
    "$$a$$ = 5",
    "$1+1=2$ = 3",
    "<p>$a$ &lt; 5</p>",
    "A^[$a$ = 5]",
    "# $a$ = 5",
    "| $a$ = 5 |\n|-|",
]


@pytest.mark.parametrize("text", [*LOOSE, "---\ntitle: Why $a$ = 5\n---\n"])
def test_a_relation_beside_a_formula_is_refused(text):
    assert "typed as prose" in problem_of(text)[2]


def test_an_unverified_page_may_have_them():
    assert read(UNVERIFIED + "\n\n".join(LOOSE))[1] == []


@pytest.mark.parametrize(
    "text",
    [
        "$n$ = the number of trials, 1 = heads",
        "$m$ = 2nd moment, and $t$ = 3-day total",
        "mean = $m$",
        "$x$ (1 = 5 cm), $y$ (n = 10)",
        "$1+1=2$ ⟹ $2+2=4$ => $3=3$",
        "| $a$ | = | 5 |\n|-|-|-|",
        "<table><tr><td>$a$<td>=<td>5</table>",
        "$a$\n\n= 5",
        "$a$ <!-- = 5 --> and $b$ `= 5`",
        "$$a$$ {#eq-a}\n\n@eq-a → 2",
    ],
)
def test_a_legend_is_no_claim(text):
    assert read(text)[1] == []


def test_the_message_stands_at_the_formula():
    assert problem_of("One\ntwo $a$ <= 5") == (
        2,
        5,
        'the "<=" beside this formula is typed as prose, so what it states would not be checked',
    )
