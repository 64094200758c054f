from pathlib import Path

import pytest

from mlesite.audit.run import jobs_for
from mlesite.values.source import Source

SIGNS = {"proved": "+", "refuted": "!", "unchecked": "."}
PARAGRAPHS = Path(__file__).with_name("notes.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
CASES = [paragraph.split(" ", 1) for paragraph in PARAGRAPHS if not paragraph.startswith("#")]


def verdicts(text):
    jobs = jobs_for(Source("notes.md", text.replace("¶", "\n\n")), [])
    return [job.function(*job.arguments) for job, _ in jobs]


@pytest.mark.parametrize(("expected", "text"), CASES)
def test_what_is_found_of_each_link(expected, text):
    assert "".join(SIGNS[verdict["status"]] for verdict in verdicts(text)) == expected


@pytest.mark.parametrize(
    ("text", "counterexample", "hint"),
    [
        ("$1 - 0.10 = 0.80$", "the left side is 0.9 and the right side is 0.8", "It should come to $0.9$."),
        ("$6 = 15/3$", "the left side is 6 and the right side is 5", "It should come to $5$."),
        (r"$\frac{d}{dx} x^3 = 5x$", "at x = 1 the left side is 3 and the right side is 5", "is $3x^2$."),
        ("$(a+b)^2 = a^2 + b^2$", "at a = 1, b = 1", r"$a^2 + 2a \cdot b + b^2$ in place of $a^2 + b^2$."),
        (
            r"$u = \mathrm{tr}(A - B) \cdot 2 = 2\mathrm{tr}(A) + 2\mathrm{tr}(B)$",
            "as a number",
            "$2A - 2B$ in place of $2A + 2B$.",
        ),
    ],
)
def test_a_suspect_has_a_counterexample_and_a_correction(text, counterexample, hint):
    suspect = verdicts(text)[-1]
    assert counterexample in suspect["detail"]
    assert suspect["hint"].endswith(hint)


def test_a_confirmed_link_says_what_was_supposed():
    assert verdicts("$x/x = 1$")[0]["detail"].endswith("supposing x ≠ 0")
