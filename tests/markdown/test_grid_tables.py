"""Pandoc's grid tables."""

import re

import pytest
from projects import html_of, lesson_of, problem_of

TABLE = r"""
+-------+-----------------+
| 腕    | Result          |
|       +--------+--------+
|       | Rate   | Notes  |
+=======+=======:+========+
| Drug  | $$     | - one  |
|       | |x|^2  | - two  |
|       | $$     |        |
+-------+--------+--------+
"""


def html(text):
    return re.sub(r"</?p>|\n", "", html_of(lesson_of(text).body))


@pytest.mark.parametrize("margin", ["", "> "])
def test_cells_hold_blocks_and_span_others(margin):
    right = 'style="text-align:right"'
    assert (
        f'<tr><th rowspan="2">腕</th><th colspan="2">Result</th></tr><tr><th {right}>Rate</th><th>Notes</th></tr>'
        f"<tr><td>Drug</td><td {right}>«|x|^2»</td><td><ul><li>one</li><li>two</li></ul></td></tr></table>"
    ) in html(TABLE.replace("\n", "\n" + margin))


def test_it_takes_a_caption_and_a_label():
    shown = html(TABLE + "\n: Arms {#tbl-a}\n\nSee @tbl-a.")
    assert re.search('<b>Table 1.</b> Arms</figcaption>.*</table></div></figure>See <a href="#tbl-a">', shown)


def test_a_fault_has_its_place_in_the_cell_and_later_lines_keep_theirs():
    assert problem_of(TABLE.replace("- two ", r"$\oh$ "))[:2] == (8, 21)
    assert problem_of(TABLE + "\nA $\\oh$")[:2] == (12, 4)


def test_a_given_reaches_its_own_row():
    rule = "+---------------+-------+\n"
    rows = f"{rule}| $x=1${{.given}} | $x<2$ |\n{rule}| A             | $x<3$ |\n{rule}"
    assert [len(it.claim.context.reaching) for it in lesson_of(rows).formulas[1:]] == [1, 0]


@pytest.mark.parametrize(
    ("around", "shown"), [("```{}```", True), ("<pre>{}</pre>", True), ("<!--{}-->", False), ("::: hidden{}:::", False)]
)
def test_in_code_or_in_hidden_text_it_is_no_table(around, shown):
    page = html(around.format(TABLE))
    assert ("<table" in page, "Drug" in page) == (False, shown)


def test_an_empty_header_is_left_out_and_the_last_bar_may_be_out_of_line():
    table = "+---+---+\n|   |   |\n+===+===+\n| a | long |\n| b | c|\n+---+---+"
    assert '"grid"><tr><td>ab</td><td>longc</td></tr></table>' in html(table)
