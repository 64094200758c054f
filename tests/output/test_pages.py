import io
import re
import subprocess
import sys
import zipfile
from fractions import Fraction

import pytest
from handmade import COIN, PLACE, SITE, explorer_lesson, lesson, results

from mlesite.output.archive import with_archive
from mlesite.output.pages import render_site
from mlesite.output.theme import read_theme
from mlesite.values.claims import Claim, Context, PageSource, bare_verdict, source_of
from mlesite.values.lesson import Exercise, Formula, Heading, Listing, Option
from mlesite.values.problems import Place
from mlesite.values.results import Output

MARKUP = '</script><b x="{{ 7 * 7 }}">'


def rendered(*lessons, site=SITE, overrides=None, **found):
    files, problems = render_site(site, lessons, results(**found), read_theme(overrides))
    assert problems == []
    return {path: content.decode() for path, content in files.items()}


def formula(mark, display=True):
    mathml = f"<math><mi>{mark}</mi></math>"
    return Formula(PLACE, mark, mathml, display, Claim(mathml, mark))


def verdicts(formula, *statuses, **fields):
    found = (bare_verdict(status, f"Found to be {status} <so>.", relation=i) for i, status in enumerate(statuses))
    return {formula.claim: [verdict | fields for verdict in found]}


@pytest.mark.parametrize(
    ("mark", "statuses", "sign"),
    [
        ("claim", ["proved", "proved"], "Proved."),
        ("define", ["defined", "proved"], "A definition"),
        ("solve", ["proved"], "An equation"),
        ("wrong", ["refuted"], "A deliberate mistake"),
        ("wrong", ["proved"], "A deliberate mistake"),
        ("claim", ["proved", "undecided"], None),
        ("claim", ["proved", "unchecked"], None),
        ("define", ["defined"], None),
        ("given", ["given"], None),
        ("unchecked", [], None),
    ],
)
def test_a_mark_claims_no_more_than_was_checked(mark, statuses, sign):
    shown = formula(mark)
    page = rendered(lesson(shown, formulas=(shown,)), verdicts=verdicts(shown, *statuses))["index.html"]
    assert page.count(shown.mathml) == page.count("<math") == 1
    assert ("index.proofs.html#claim-1" in page) == bool(sign)
    assert not sign or f'title="{sign}' in page
    assert "$" not in page


def test_the_proofs_page_lists_claims_givens_and_what_is_unchecked():
    claim, mention, given = formula("claim"), formula("unchecked"), Claim("<math><mi>assumed</mi></math>", "given")
    page = lesson(claim, mention, formulas=(claim, mention), source=PageSource((given,)))
    files = rendered(page, verdicts=verdicts(claim, "proved", givens=[source_of(given.mathml)]))
    for text in (
        claim.mathml,
        mention.mathml,
        "assumed",
        "proved &lt;so&gt;",
        "Not checked: 1",
        "prose is not checked",
    ):
        assert text in files["index.proofs.html"]
    assert "index.proofs.html" not in rendered(lesson("<p>Only words.</p>"))


def proofs_page(shown, *statuses, premises=(), **fields):
    files = rendered(
        lesson(shown, formulas=(shown,), source=PageSource(premises)), verdicts=verdicts(shown, *statuses, **fields)
    )
    return files["index.proofs.html"]


def test_a_claim_shows_only_what_bears_on_it():
    first, second = Claim("<math>first</math>", "given"), Claim("<math>second</math>", "given")
    premises = (first, second, Claim("<math>goal</math>", "solve"))
    shown = formula("claim")._replace(claim=Claim("<math/>", "claim", Context(3, reaching=(0, 1), equation=2)))
    aside = proofs_page(shown, "proved", premises=premises, givens=[source_of(second.mathml)])
    step = proofs_page(shown, "proved", premises=premises, step=True)
    assert [text in aside for text in ("first</", "second</", "Solving")] == [False, True, False]
    assert [text in step for text in ("first</", "second</", "Solving")] == [False, False, True]


def test_a_claim_is_followed_by_what_it_assumes_and_then_by_how_it_was_shown():
    given, shown = Claim("<math>bound</math>", "given"), formula("claim")
    fields = {"givens": [source_of(given.mathml)], "taken": ["Taken as random"], "html": "by algebra"}
    entry = proofs_page(shown, "proved", "proved", premises=(given,), **fields).partition('class="claims"')[2]
    texts = (shown.mathml, "Assumes", given.mathml, "Taken as random.", "Shown", "By algebra.")
    assert [entry.count(text) for text in texts] == [1] * len(texts)
    assert sorted(texts, key=entry.index) == list(texts)


def test_a_partly_checked_formula_says_which_relation_is_open():
    page = proofs_page(formula("claim"), "proved", "unchecked", html="at <math><mi>x</mi></math>")
    assert "Partly checked: 1" in page
    assert "Relation 2, not checked.</b> At <math><mi>x</mi></math>" in page


def test_the_offline_copy_has_one_folder_and_no_link_to_itself():
    pages = lesson(), lesson('<a href="../offline.zip">Take it along</a>', page="part/two.html")
    files, _ = render_site(SITE, pages, results(), read_theme(None))
    with zipfile.ZipFile(io.BytesIO(with_archive(files)["offline.zip"])) as archive:
        assert {name.split("/")[0] for name in archive.namelist()} == {"offline"}
        page = archive.read("offline/part/two.html").decode()
    assert [text in page for text in ("offline.zip", "Download the site", "Take it along")] == [False, False, True]


def test_a_page_loads_each_script_that_it_needs_once():
    exercise = Exercise(PLACE, ("?",), (Option(True, ("1",), (), Fraction(1)),), (), typed=True, places=None)
    files = rendered(lesson(exercise, exercise), lesson("<p>Words.</p>", page="plain.html"))
    scripts = {name: re.findall(r'<script[^>]* src="([^"]*)"', files[name]) for name in ("index.html", "plain.html")}
    assert scripts == {
        "index.html": ["static/page.js", "static/scripts/numbers.js", "static/scripts/exercises.js"],
        "plain.html": ["static/page.js"],
    }
    assert set(scripts["index.html"]) <= files.keys()


def test_an_option_does_not_show_whether_it_is_true():
    true, false = formula("claim"), formula("wrong", display=False)
    options = (Option(True, (true,), (), None), Option(False, (false,), (), None))
    exercise = Exercise(PLACE, ("Which?",), options, (), typed=False, places=None)
    found = verdicts(true, "proved") | verdicts(false, "refuted")
    page = rendered(lesson(exercise, formulas=(true, false)), verdicts=found)["index.html"]
    assert false.mathml in page
    assert "mistake" not in page
    assert "#claim-" not in page


def test_punctuation_stays_with_its_formula():
    x = Formula(PLACE, "x", "<math/>")
    page = rendered(lesson("<p>a (", x, "), ", x, ",", x, " b</p>"))["index.html"]
    assert 'a <span class="f">(<math/>),</span> <span class="f"><math/>,</span><math/> b' in page


def test_an_authors_text_stays_text():
    page, drawings = explorer_lesson(COIN | {"parameter": MARKUP}, "binary", (0, 1), {MARKUP: "10"})
    listings = (Listing(PLACE, "python", MARKUP, run=True), Listing(PLACE, "no such language", MARKUP, MARKUP))
    page = page._replace(title=MARKUP, description=MARKUP, body=(*page.body, *listings, "{{ 7 * 7 }}"))
    files = rendered(
        page,
        site=SITE._replace(title=MARKUP, url=MARKUP),
        models={page.file: COIN | {"parameter": MARKUP}},
        drawings={page.file: drawings},
        outputs={listings[0]: Output(MARKUP)},
    )
    assert not any("<b x=" in content for content in files.values())
    assert "</div>\n{{ 7 * 7 }}" in files["index.html"]


def test_links_are_relative_and_quoted():
    listing = Listing(PLACE, "python", "x = 1", "part 1/a#.py")
    site = SITE._replace(url="https://example.org/course")
    files = rendered(lesson(), lesson(listing, page="part 1/é.html"), site=site)
    assert 'href="part%201/%C3%A9.html"' in files["index.html"]
    for target in ("../index.html", "../static/page.css", "../part%201/a%23.py", "../offline.zip"):
        assert f'href="{target}"' in files["part 1/é.html"]
    assert "<loc>https://example.org/course/part%201/%C3%A9.html</loc>" in files["sitemap.xml"]
    assert 'href="https://example.org/course/"' in files["404.html"]


def test_a_site_without_an_address_or_a_front_page():
    files = rendered(lesson(page="only.html"))
    assert "sitemap.xml" not in files
    assert 'href="only.html"' in files["index.html"]


@pytest.mark.parametrize("count", [2, 3])
def test_contents_start_at_three_headings(count):
    headings = tuple(Heading(2, f"part-{i}", ("Part",)) for i in range(count))
    assert ('id="contents"' in rendered(lesson(headings=headings))["index.html"]) == (count == 3)


@pytest.mark.parametrize("page", ["404.html", "index.proofs.html"])
def test_a_lesson_cannot_take_a_generated_pages_name(page):
    files, [problem] = render_site(SITE, [lesson(), lesson(page=page)], results(), read_theme(None))
    assert (files, problem.place.file) == ({}, "content/" + page.replace(".html", ".md"))


def test_overrides_come_first_and_publish_nothing_hidden(tmp_path):
    static = tmp_path / "project" / "templates" / "static"
    static.mkdir(parents=True)
    (static.parent / "lesson.html").write_text('{% extends "base.html" %}{% block main %}Mine{% endblock %}')
    for path in (static / "custom.css", static / ".secret", tmp_path / "outside"):
        path.write_text("mine")
    (static / "link").symlink_to(tmp_path / "outside")
    files = rendered(lesson(), overrides=static.parent)
    assert "Mine" in files["index.html"]
    assert [path for path, content in files.items() if content == "mine"] == ["static/custom.css"]


@pytest.mark.parametrize("name", ["lesson.html", "base.html", "parts/listing.html", "sitemap.xml"])
@pytest.mark.parametrize(
    "fault", [b"{% if %}", b"{{ missing }}", b"{{ 1 / 0 }}", b'{% include "none" %}', b"{{ 1|none }}", b"\xe9"]
)
def test_a_broken_override_is_a_problem_at_its_line(tmp_path, name, fault):
    (tmp_path / "templates" / "parts").mkdir(parents=True)
    (tmp_path / "templates" / name).write_bytes(b"fine\n" + fault)
    site, lessons = SITE._replace(url="https://example.org"), [lesson(Listing(PLACE, "", ""))]
    files, [problem] = render_site(site, lessons, results(), read_theme(tmp_path / "templates"))
    assert (files, problem.place) == ({}, Place(f"templates/{name}", 2))


def test_a_typed_exercise_names_its_places():
    exercise = Exercise(PLACE, ("?",), (Option(True, ("0.41",), (), Fraction("0.41")),), (), typed=True, places=2)
    assert "to 2 decimal places" in rendered(lesson(exercise))["index.html"]


def test_rendering_imports_nothing_heavy():
    code = "import sys, mlesite.output.pages, mlesite.output.font; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "numpy", "mpmath", "sympy", "fontTools"} & set(modules)
