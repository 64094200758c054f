"""Verdicts, each at its place in a lesson."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlesite.checker.parse.signs import offset_of
from mlesite.values.claims import Claim, Verdict
from mlesite.values.lesson import Formula, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.source import advanced

LessonVerdicts = list[list[Verdict]]  # for each of a lesson's formulas in turn


class Finding(NamedTuple):
    """A verdict on one link of a formula."""

    formula: Formula
    verdict: Verdict

    @property
    def place(self) -> Place:
        tex = self.formula.tex
        return advanced(self.formula.place, tex[: offset_of(tex, self.formula.mathml, self.verdict["relation"])])


def verdicts_of(lesson: Lesson, by_claim: Mapping[Claim, list[Verdict]]) -> LessonVerdicts:
    return [by_claim[formula.claim] if formula.claim else [] for formula in lesson.formulas]


def findings_of(lessons: Sequence[Lesson], verdicts: Mapping[str, LessonVerdicts]) -> list[Finding]:
    """`verdicts` are by the lesson's file. The premises of site.toml are in many lessons, and are listed once."""
    findings, inherited = [], set()
    for lesson in lessons:
        for formula, found in zip(lesson.formulas, verdicts[lesson.file], strict=True):
            if formula.place.lesson != lesson.file:
                if formula in inherited:
                    continue
                inherited.add(formula)
            findings += [Finding(formula, verdict) for verdict in found]
    return findings


def faults_among(findings: Sequence[Finding], fault: str) -> list[Problem]:
    return [
        Problem(finding.place, finding.verdict["detail"], finding.verdict["hint"])
        for finding in findings
        if finding.verdict["fault"] == fault
    ]


def inherited_faults(findings: Sequence[Finding], problems: Sequence[Problem]) -> list[Problem]:
    """Those that come from a faulty premise, in the files where none of the `problems` explains them."""
    troubled = {problem.place.lesson for problem in problems}
    return [fault for fault in faults_among(findings, "inherited") if fault.place.lesson not in troubled]
