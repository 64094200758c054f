from pathlib import Path

import pytest

from mlesite.audit.run import jobs_for
from mlesite.values.source import Source

SIGNS = {"proved": "+", "refuted": "!", "unchecked": "."}
PARAGRAPHS = Path(__file__).with_name("notes.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
CASES = [paragraph.split(" ", 1) for paragraph in PARAGRAPHS if not paragraph.startswith("#")]


def verdicts(text):
    jobs = jobs_for(Source("notes.md", text.replace("¶", "\n\n")))
    return [verdict for job, _ in jobs for verdict in job.function(*job.arguments)]


@pytest.mark.parametrize(("expected", "text"), CASES)
def test_what_is_found_of_each_link(expected, text):
    assert "".join(SIGNS[verdict["status"]] for verdict in verdicts(text)) == expected
