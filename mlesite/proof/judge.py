"""Which links of a statement are assumed, which must hold for all values, and which may be steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mlesite.notation.show import show_link
from mlesite.notation.tree import Chain, Clause, Link, Statement, Unreadable
from mlesite.proof.dependence import refuse_hidden_dependence
from mlesite.proof.failures import NoMaximiser, Undecided, Undefined
from mlesite.proof.links import INFINITIES
from mlesite.proof.printing import as_text
from mlesite.proof.proving import prove
from mlesite.proof.refuting import correction, counterexample, step_counterexample
from mlesite.proof.search import MAX_TRIALS, is_satisfiable
from mlesite.proof.setting import Setting
from mlesite.proof.solving import Goal, both_sides_vanish, has_same_solutions, is_in_unknown, may_be_step, solution_of
from mlesite.proof.verdicts import inherited, undecided, unsatisfiable, verdict
from mlesite.values.claims import Verdict

_FIRST_TRIALS, _FEW_TRIALS = 4, 20
_STEP = "as a step: it has exactly the solutions of the equation being solved"
_NOT_A_PREMISE = "Even before an arrow, this reads as a formula that always holds. To assume it, mark it {.given}."
_NOT_ASSUMED = "Within reach of {.solve}, an equation before an arrow is a step and is not assumed. Put the value in."


@dataclass(frozen=True)
class Judge:
    goal: Goal | None
    is_the_equation: bool  # this is the formula marked {.solve}

    def statement(self, statement: Statement, setting: Setting) -> Iterator[Verdict]:
        first = statement.clauses[0]
        if not statement.arrows:
            yield from self.clause(first, setting)
            return
        steps = self.steps(first, setting)
        rest = (chain for chain in first if chain not in steps)
        formulas = [link for chain in rest for link in chain if _states_a_formula(link, chain, setting)]
        yield from self.clause(steps, setting)
        conditions = tuple(chain for chain in first if chain not in steps and not set(chain) & set(formulas))
        for found in self.implication(conditions, tuple((link,) for link in formulas), setting) if formulas else ():
            yield _adding(_NOT_A_PREMISE, found)
        for arrow, left, right in zip(statement.arrows, statement.clauses, statement.clauses[1:], strict=False):
            if arrow == "⟹":
                yield from self.implication(left, right, setting)
                continue
            judge = self if self.steps(left, setting) and self.steps(right, setting) else Judge(None, False)
            yield from judge.implication(left, right, setting)
            yield from judge.implication(right, left, setting)

    def steps(self, clause: Clause, setting: Setting) -> Clause:
        """The chains that are part of solving. Even before an arrow they are checked, and never assumed."""
        goal = self.goal
        return tuple(chain for chain in clause if goal and any(is_in_unknown(link, goal, setting) for link in chain))

    def implication(self, premise: Clause, conclusion: Clause, setting: Setting) -> Iterator[Verdict]:
        steps = self.steps(premise, setting)
        assumed = tuple(link for chain in premise if chain not in steps for link in chain)
        for link in assumed:
            refuse_hidden_dependence(link, setting)
        setting = replace(setting.assuming((assumed,)), premises=(*setting.premises, *assumed))
        _refuse_second_index(assumed, conclusion, setting)
        if not is_satisfiable(setting):  # anything follows from a contradiction
            yield unsatisfiable(premise[0][0].relation, setting)
            return
        # "θ > 0 ⟹ θ = k/n" is about every such θ, and not about the solution.
        is_general = self.goal and not steps and any(self.goal.unknown in setting.names_in(link) for link in assumed)
        for found in (Judge(None, False) if is_general else self).clause(conclusion, setting):
            yield _adding(_NOT_ASSUMED, found) if steps and " is false: " in found["detail"] else found

    def clause(self, clause: Clause, setting: Setting) -> Iterator[Verdict]:
        for chain in map(_against_infinity, clause):
            goal = self.goal
            is_equation = self.is_the_equation and goal is not None and goal.link in chain
            for link in chain:
                if is_equation and goal and link == goal.link:
                    yield _solvable(goal, setting)
                    continue
                found = _link(link, setting, None if is_equation else goal)
                goal = None if found["detail"] == _STEP else goal
                yield found


def _adding(hint: str, found: Verdict) -> Verdict:
    return {**found, "hint": f"{found['hint']} {hint}".strip()} if found["status"] == "refuted" else found


def _refuse_second_index(premises: Chain, conclusion: Clause, setting: Setting) -> None:
    """x_i = 1 would be assumed of every index, but in x_i = 1 ⟹ x_j = 1 a reader takes it of one."""
    indices = {setting.index_of(link) for link in premises} - {None}
    for link in (link for chain in conclusion for link in chain):
        if indices and (link.names() & set("ij")) - indices:
            raise Unreadable("it is unclear whether the premise is about one index or all", "", link.relation)


def _states_a_formula(link: Link, chain: Chain, setting: Setting) -> bool:
    """In ℓ′(θ) = A = 0 ⟹ B, a reader is told that the slope is A. Assuming that would let any A through."""
    left, right = (setting.names_of(side) - set(setting.defined) for side in (link.left, link.right))
    named = [
        any(setting.uses(side.walk())) or any(node.kind == "derivative" for node in side.walk())
        for side in (link.left, link.right)
    ]
    is_long = sum(other.sign == "=" for other in chain) > 1
    return link.sign == "=" and bool(left & right) and (is_long or named[0] != named[1])


def _against_infinity(chain: Chain) -> Chain:
    """In ℓ(0) = log 0 = −∞ every side is to be compared with the printed infinity."""
    if chain[-1].right in INFINITIES and all(link.sign == "=" for link in chain):
        return tuple(replace(link, right=chain[-1].right) for link in chain)
    return chain


def _solvable(goal: Goal, setting: Setting) -> Verdict:
    try:
        solution = solution_of(goal, setting)
    except Undecided as failure:
        return undecided(goal.link, failure)
    if solution is None:
        detail = f"{show_link(goal.link)} was not shown to have a solution for {goal.unknown} that the givens allow"
        return verdict(goal.link.relation, "undecided", detail, "It must have one in every case. Narrow the givens.")
    return verdict(goal.link.relation, "proved", f"it has a solution: {goal.unknown} = {as_text(solution)}")


def _link(link: Link, setting: Setting, goal: Goal | None) -> Verdict:
    failure, hint = None, ""
    goal = goal if goal and may_be_step(link, goal, setting) else None
    try:
        if how := prove(link, setting, lambda: counterexample(link, setting, _FIRST_TRIALS)):
            return verdict(link.relation, "proved", how)
        if goal and has_same_solutions(link, goal, setting):
            if solution_of(goal, setting) is None:
                return inherited("the equation being solved was not shown to have a solution here", link.relation)
            if not both_sides_vanish(link, goal, setting):
                return verdict(link.relation, "proved", _STEP)
            goal, hint = None, "Both sides are 0 at the solution, so they must be equal everywhere."
    except Undecided as error:
        failure = error
    # A claim that lacks a given is usually true where it is defined, so a long search would be wasted.
    trials = _FEW_TRIALS if isinstance(failure, Undefined) else MAX_TRIALS
    found = step_counterexample(link, goal, setting) if goal else counterexample(link, setting, trials)
    if not found:
        return undecided(link, failure)
    if isinstance(failure, NoMaximiser):
        hint = failure.hint
    return verdict(link.relation, "refuted", found, hint or ("" if goal else correction(link, setting)))
