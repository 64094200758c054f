"""What an audit tells the author."""

from collections import Counter
from collections.abc import Sequence

from mlesite.pipeline import Build
from mlesite.report import counted, described
from mlesite.values.source import Source


def suspects_text(outcome: Build, sources: Sequence[Source]) -> str:
    lines = {source.file: source.text.split("\n") for source in sources}
    return "".join(described(problem, lines.get(problem.place.file, [])) for problem in outcome.problems)


def summary(outcome: Build) -> str:
    counts = Counter(finding.verdict["status"] for finding in outcome.findings)
    links = f"{counted(counts['proved'], 'link')} confirmed, {counts['refuted']:,} suspect"
    text = f"{counted(outcome.pages, 'file')}: {links}, {counts['unchecked']:,} passed over"
    unread = len(outcome.problems) - counts["refuted"]
    return f"{text}; {counted(unread, 'file')} could not be read" if unread else text
