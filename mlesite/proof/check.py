"""From a marked formula to a verdict on each of its links."""

from mlesite.notation.show import show
from mlesite.notation.statements import parse_statements
from mlesite.notation.tree import Statement, Unreadable
from mlesite.proof.dependence import refuse_hidden_dependence
from mlesite.proof.failures import Undecided
from mlesite.proof.judge import Judge
from mlesite.proof.search import is_satisfiable
from mlesite.proof.setting import Setting, letters_of, setting_of, with_definition, with_given
from mlesite.proof.solving import read_goal
from mlesite.proof.verdicts import FAILURES, as_mistake, inherited, unsatisfiable, verdict
from mlesite.values.claims import Claim, Verdict

_NO_POINT = "the givens and definitions in force here were not shown to allow any value"


def check(claim: Claim) -> list[Verdict]:
    setting = setting_of(claim.context)
    verdicts = _checked(claim, setting)
    # What holds without an assumption holds with it, but a failure may be due to its absence.
    if setting.spoiled & letters_of(claim.mathml) and any(found["status"] in FAILURES for found in verdicts):
        return [inherited("a given or a definition that this needs cannot be read")]
    for found in verdicts:
        found["givens"] = list(range(len(claim.context.givens)))
        found["definitions"] = list(range(len(claim.context.definitions)))
        found["step"] = found["detail"].startswith("as a step")
    return [as_mistake(verdicts)] if claim.mark == "wrong" else verdicts


def _checked(claim: Claim, setting: Setting) -> list[Verdict]:
    try:
        if claim.mark == "given":
            return [_given(claim, setting)]
        if claim.mark == "define":
            return _definition(claim, setting)
        return _judged(parse_statements(claim.mathml, setting.vocabulary(claim.mathml)), claim, setting)
    except Unreadable as error:
        return [verdict(error.relation or 0, "unreadable", str(error), error.hint)]
    except Exception as error:  # SymPy has no one error for what it cannot do
        return [verdict(0, "undecided", f"SymPy gave up on this formula ({type(error).__name__})", Undecided.hint)]


def _given(claim: Claim, setting: Setting) -> Verdict:
    wider = with_given(setting, claim.mathml)
    for link in wider.givens[len(setting.givens) :]:
        refuse_hidden_dependence(link, setting)
    if is_satisfiable(wider):
        return verdict(0, "given", "assumed")
    return unsatisfiable(0, wider) if is_satisfiable(setting) else inherited(_NO_POINT)


def _definition(claim: Claim, setting: Setting) -> list[Verdict]:
    setting, (opening, *others) = with_definition(setting, claim.mathml)
    (first, *links), *chains = opening.clauses[0]
    claims = [Statement(((chain,),)) for chain in (tuple(links), *chains) if chain] + others
    verdicts = _judged(tuple(claims), claim, setting) if claims else []
    for found in verdicts:
        if found["status"] == "refuted" and not found["hint"]:
            found["hint"] = "Only the first link defines. State a condition apart, as a {.given}."
    return [verdict(first.relation, "defined", f"defines {show(first.left)}"), *verdicts]


def _judged(statements: tuple[Statement, ...], claim: Claim, setting: Setting) -> list[Verdict]:
    if not is_satisfiable(setting):
        return [inherited(_NO_POINT)]
    equation, goal = claim.context.equation, None
    try:
        goal = read_goal(equation, setting) if equation else None
    except Unreadable:  # as it is before its own definitions; what holds without it still holds
        if claim.mark == "solve":
            raise
    judge = Judge(goal, is_the_equation=claim.mark == "solve")
    verdicts = [found for statement in statements for found in judge.statement(statement, setting)]
    return [{**v, "fault": "inherited"} if equation and not goal and v["fault"] == "own" else v for v in verdicts]
