"""The proofs page, and the ways to it and back."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def proofs(open_lesson):
    return open_lesson("index.proofs")


def test_it_follows_the_lessons_sections_and_names_the_conventions(proofs, front):
    headings = front.locator("main :is(h2, h3)").all_inner_texts()
    followed = [title for title in proofs.locator("h2").all_inner_texts() if title in headings]
    assert {"The definition", "Boundaries and no data", "Exercises"} <= set(followed)
    assert followed == sorted(followed, key=headings.index)
    assert all(text in proofs.inner_text(".conventions") for text in ("0⁰ = 1", "log 0 = −∞", "0 ∈ ℕ"))
    assert proofs.locator(".claims li:has(.convention) .scroll").all_text_contents() == ["00=1"]


def test_it_gives_no_answer_away(proofs, front):
    spoilers = front.eval_on_selector_all(":is(.exercise, main details) [id^='claim:']", "all => all.map(e => e.id)")
    shown = "ids => ids.filter(id => document.getElementById(id.replace(':', '-')).checkVisibility())"
    assert len(spoilers) > 50
    assert proofs.evaluate(shown, spoilers) == []


def test_a_mark_leads_to_its_proof_and_back(front):
    front.get_by_text("The answer", exact=True).click()
    for formula in (".display:has(a.proved)", "details .display:has(a.proved)"):
        mathml = front.locator(formula).first.locator("math").inner_html()
        front.locator(formula).first.locator("a.proved").click()
        expect(front.locator(":target math").first).to_be_in_viewport()
        assert front.locator(":target math").first.inner_html() == mathml
        front.locator(":target .standing a").click()
        assert front.locator(":target math").inner_html() == mathml


def test_every_way_back_shows_its_formula(proofs, front):
    ways = proofs.eval_on_selector_all("a[href*='#claim:']", "links => links.map(link => link.hash)")
    hidden = """async ways => {
      const hidden = [];
      for (const way of ways) {
        const target = document.getElementById(way.slice(1));
        if (target.checkVisibility()) continue;
        location.hash = way;
        await new Promise(done => addEventListener('hashchange', done, { once: true }));
        const { top, bottom } = target.getBoundingClientRect();
        if (!target.checkVisibility() || top < 0 || bottom > innerHeight) hidden.push(way);
      }
      return hidden;
    }"""
    assert len(ways) > 100
    assert front.evaluate(hidden, ways) == []
    proofs.get_by_text("Exercise 1", exact=True).click()
    proofs.locator("details[open] li:has(.mistake) .standing a").first.click()
    expect(proofs.locator(":target math")).to_be_in_viewport()
