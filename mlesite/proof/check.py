"""From a marked formula to a verdict on each of its links."""

from collections.abc import Iterator
from dataclasses import replace

from mlesite.claims import Claim, Status, Verdict
from mlesite.proof.failures import NoMaximiser, Undecided, Undefined
from mlesite.proof.links import INFINITIES
from mlesite.proof.meaning import WHOLE
from mlesite.proof.printing import as_text, given_hint
from mlesite.proof.proving import prove
from mlesite.proof.refuting import correction, counterexample, step_counterexample
from mlesite.proof.search import is_satisfiable
from mlesite.proof.setting import Setting, letters_of, setting_of, with_definition, with_given
from mlesite.proof.solving import (
    Goal,
    both_sides_vanish,
    has_same_solutions,
    is_in_unknown,
    may_be_step,
    read_goal,
    solution_of,
)
from mlesite.proof.world import world_of
from mlesite.tex.show import show, show_link
from mlesite.tex.statements import parse_statements
from mlesite.tex.tree import Chain, Clause, Link, Statement, Unreadable

_STEP = "a step: it has exactly the solutions of the equation being solved"


def check(claim: Claim) -> list[Verdict]:
    try:
        setting = setting_of(claim.context)
        if setting.spoiled & letters_of(claim.mathml):
            return [_inherited("a given or a definition that this needs cannot be read")]
        verdicts = _by_mark(claim, setting)
    except Unreadable as error:
        return [_verdict(error.relation or 0, "unreadable", str(error), error.hint)]
    except (ArithmeticError, LookupError, NotImplementedError, RecursionError, TypeError, ValueError) as error:
        return [_verdict(0, "undecided", f"SymPy gave up on this formula ({type(error).__name__})", Undecided.hint)]
    return [_as_mistake(verdicts)] if claim.mark == "wrong" else verdicts


def _verdict(relation: int, status: Status, detail: str, hint: str = "") -> Verdict:
    fault = status in ("refuted", "undecided", "unreadable")
    return Verdict(relation=relation, status=status, detail=detail, hint=hint, fault="own" if fault else "none")


def _inherited(detail: str, relation: int = 0) -> Verdict:
    return Verdict(relation=relation, status="undecided", detail=detail, hint="Mend that first.", fault="inherited")


def _by_mark(claim: Claim, setting: Setting) -> list[Verdict]:
    verdicts = []
    if claim.mark == "define":
        setting, statements = with_definition(setting, claim.mathml)
        ((first, *links), *chains), others = statements[0].clauses[0], statements[1:]
        verdicts.append(_verdict(first.relation, "defined", f"defines {show(first.left)}"))
        remaining = tuple(chain for chain in (tuple(links), *chains) if chain)
        statements = (*([Statement((remaining,))] if remaining else []), *others)
        if not statements:
            return verdicts
    elif claim.mark != "given":
        statements = parse_statements(claim.mathml, setting.vocabulary(claim.mathml))
    if not is_satisfiable(setting):
        return [*verdicts, _inherited("the givens and definitions in force here were not shown to allow any value")]
    if claim.mark == "given":
        return [_no_point(0, with_given(setting, claim.mathml)) or _verdict(0, "given", "assumed")]
    try:
        goal = read_goal(claim.context.equation, setting) if claim.context.equation else None
    except Unreadable:
        if claim.mark == "solve":
            raise
        return [*verdicts, _inherited("the equation being solved cannot be read")]
    judge = _Judge(goal, is_the_equation=claim.mark == "solve")
    for statement in statements:
        verdicts += judge.statement(statement, setting)
    return verdicts


def _no_point(relation: int, setting: Setting) -> Verdict | None:
    """Anything follows from a contradiction, so assumptions count only once a point has been found."""
    if is_satisfiable(setting):
        return None
    givens = ", ".join(map(show_link, setting.givens))
    if not any(world_of(setting).region.cells()):
        return _verdict(relation, "undecided", f"the givens contradict each other: {givens}", _REACH)
    return _verdict(relation, "undecided", f"no values were found that meet all of the givens: {givens}", _REACH)


_REACH = "A given lasts to the end of its table row, list item, quote, block or section. Put each case in its own."


def _as_mistake(verdicts: list[Verdict]) -> Verdict:
    for verdict in verdicts:
        if verdict["status"] == "refuted":
            return {**verdict, "fault": "none", "hint": ""}
    for verdict in verdicts:
        if verdict["status"] != "proved":
            return {**verdict, "detail": f"this is marked {{.wrong}} but was not refuted: {verdict['detail']}"}
    return {
        **verdicts[0],
        "detail": "this is marked {.wrong}, but it is true",
        "hint": "Drop the mark.",
        "fault": "own",
    }


class _Judge:
    def __init__(self, goal: Goal | None, is_the_equation: bool) -> None:
        self.goal, self.is_the_equation = goal, is_the_equation

    def statement(self, statement: Statement, setting: Setting) -> Iterator[Verdict]:
        clauses = statement.clauses
        if not statement.arrows:
            yield from self.clause(clauses[0], setting)
        for number, (arrow, left, right) in enumerate(zip(statement.arrows, clauses, clauses[1:], strict=False)):
            if not number:
                yield from self.clause(self.equations(left, setting), setting)
            yield from self.implication(left, right, setting)
            if arrow == "⟺":
                yield from self.implication(right, left, setting)

    def equations(self, clause: Clause, setting: Setting) -> Clause:
        """The chains that are part of solving. Even before an arrow they are checked, and never assumed."""
        goal = self.goal
        return tuple(chain for chain in clause if goal and any(is_in_unknown(link, goal, setting) for link in chain))

    def implication(self, premise: Clause, conclusion: Clause, setting: Setting) -> Iterator[Verdict]:
        equations = self.equations(premise, setting)
        setting = setting.assuming(tuple(chain for chain in premise if chain not in equations))
        impossible = _no_point(premise[0][0].relation, setting)
        yield from (impossible,) if impossible else self.clause(conclusion, setting)

    def clause(self, clause: Clause, setting: Setting) -> Iterator[Verdict]:
        for chain in map(_against_infinity, clause):
            goal = self.goal
            is_equation = self.is_the_equation and goal is not None and goal.link in chain
            for link in chain:
                if is_equation and goal and link == goal.link:
                    yield _solvable(goal, setting)
                    continue
                verdict = _link(link, setting, None if is_equation else goal)
                goal = None if verdict["detail"] == _STEP else goal
                yield verdict


def _against_infinity(chain: Chain) -> Chain:
    """In ℓ(0) = log 0 = −∞ every side is to be compared with the printed infinity."""
    infinite = [side for link in chain for side in (link.left, link.right) if side in INFINITIES]
    if len(set(infinite)) != 1 or any(link.sign != "=" for link in chain) or chain[-1].right not in INFINITIES:
        return chain
    return tuple(replace(link, right=infinite[0]) for link in chain)


def _solvable(goal: Goal, setting: Setting) -> Verdict:
    try:
        solution = solution_of(goal, setting)
    except Undecided as failure:
        return _undecided(goal.link, failure)
    if solution is None:
        detail = f"{show_link(goal.link)} was not shown to have a solution for {goal.unknown} that the givens allow"
        return _verdict(goal.link.relation, "undecided", detail, "It must have one in every case. Narrow the givens.")
    return _verdict(goal.link.relation, "proved", f"to have a solution: {goal.unknown} = {as_text(solution)}")


def _link(link: Link, setting: Setting, goal: Goal | None) -> Verdict:
    failure, hint = None, ""
    is_step = goal is not None and may_be_step(link, goal, setting)
    try:
        if how := prove(link, setting):
            return _verdict(link.relation, "proved", how)
        if goal and is_step and has_same_solutions(link, goal, setting):
            if solution_of(goal, setting) is None:
                return _inherited("the equation being solved was not shown to have a solution here", link.relation)
            if not both_sides_vanish(link, goal, setting):
                return _verdict(link.relation, "proved", _STEP)
            is_step, hint = False, "Both sides are 0 at the solution, so they must be equal everywhere."
    except Undecided as error:
        failure = error
    found = step_counterexample(link, goal, setting) if goal and is_step else counterexample(link, setting)
    if found:
        hint = (
            failure.hint if isinstance(failure, NoMaximiser) else hint or ("" if is_step else correction(link, setting))
        )
        return _verdict(link.relation, "refuted", found, hint)
    return _undecided(link, failure)


def _undecided(link: Link, failure: Undecided | None) -> Verdict:
    detail, hint = f"{show_link(link)} could be neither proved nor refuted", Undecided.hint
    if isinstance(failure, Undefined):
        subject = show(failure.subject)
        detail = f"{show(failure.part)} needs {subject} {failure.need}, which the givens do not ensure"
        need = r"\in \mathbb{N}" if failure.need == WHOLE else failure.need
        hint = given_hint(f"{subject} {need}") if failure.subject.names() or "_" in subject else ""
    elif isinstance(failure, NoMaximiser):
        detail, hint = f"{detail}: there may be no maximiser, as in one case {failure}", failure.hint
    elif failure:
        detail = f"{detail}: {failure}"
    return _verdict(link.relation, "undecided", detail, hint)
