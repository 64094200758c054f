"""What is said of each kind of outcome."""

from msgspec.structs import replace

from mlesite.checker.bind.premises import Premises
from mlesite.checker.bind.tasks import Question
from mlesite.checker.explain.obstacles import GENERAL_HINT, left_open, needs
from mlesite.checker.explain.proofs import how, taken
from mlesite.checker.explain.refutations import counterexample, refutation
from mlesite.checker.explain.text import Text, equation, listed, quoted
from mlesite.checker.parse import tree
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Definition
from mlesite.checker.parse.unreadable import Spoiled
from mlesite.checker.prove import outcomes as o
from mlesite.values.claims import Status

MEND_FIRST = "Mend that first."


class Explanation(Frozen):
    relation: int
    status: Status
    detail: Text
    hint: str = ""
    premises: Premises = Premises()
    is_step: bool = False
    is_inherited: bool = False  # from a broken given or definition, which is reported where it stands
    may_be_let_off: bool = True
    is_false_as_it_stands: bool = False  # with no value chosen for any letter
    taken: tuple[Text, ...] = ()  # for granted, beyond the givens


def finding_of(outcome: o.Outcome) -> Explanation:
    match outcome:
        case o.Proved(question):
            return _answered(question, "proved", how(outcome), is_step=outcome.at_solution)
        case o.Step(question):
            if question.link.sign == "≈":
                detail: Text = ("as a step: every solution of the equation being solved rounds to it",)
            else:
                detail = ("as a step: it has exactly the solutions of the equation being solved",)
            return Explanation(question.link.relation, "proved", detail, "", question.premises, is_step=True)
        case o.Solved(task, solution):
            unknown = tree.Name(task.goal.unknown)
            which = (": ", equation(unknown, solution)) if solution and solution.node != unknown else ()
            return Explanation(task.goal.link.relation, "proved", ("it has a solution", *which), "", task.premises)
        case o.Assumed():
            return Explanation(0, "given", ("assumed",))
        case o.Defined(definition, relation):
            return Explanation(relation, "defined", ("defines ", _defined(definition)))
        case o.Refuted(question):
            found = _answered(question, "refuted", *refutation(outcome))
            return replace(found, is_false_as_it_stands=outcome.witness == o.Witness())
        case o.Differs(question, equality):
            return _answered(question, "proved", ("by an example: ", *counterexample(equality)))
        case o.Disagrees(definition, refuted, relation):
            detail = (
                "this definition of ",
                _defined(definition),
                " does not agree with the page: ",
                *refutation(refuted)[0],
            )
            return Explanation(relation, "undecided", detail, "Mend it, or choose another name.", may_be_let_off=False)
        case o.Open(link):
            return Explanation(link.relation, "undecided", *left_open(outcome))
        case o.Unsettled(question):
            return Explanation(question.link.relation, "undecided", *_unsettled(outcome))
        case o.Vetoed(link, point):
            at = (" at ", *listed((letter, f" ≈ {value}") for letter, value in point)) if point else ()
            detail = (link, " was proved, but a second check in numbers finds that it fails", *at)
            hint = "One of the two checks is at fault, so please report this. Until then, mark it {.unchecked}."
            return Explanation(link.relation, "undecided", detail, hint, may_be_let_off=False)
        case o.NoSolution(goal, relation, is_own):
            detail = (goal.link, f" was not shown to have a solution for {goal.unknown} that the givens allow")
            hint = "It must have one in every case. Narrow the givens." if is_own else MEND_FIRST
            return Explanation(relation, "undecided", detail, hint, is_inherited=not is_own)
        case o.NoPoint():
            return _no_point(outcome)
        case o.NoValue(definition, failure, relation):
            detail = (_defined(definition), " has no value anywhere: ", *needs(failure))
            return Explanation(
                relation, "undecided", detail, "Mend the definition, or the givens.", may_be_let_off=False
            )
        case o.Misread(error, relation):
            return Explanation(
                relation, "unreadable", (str(error),), error.hint, is_inherited=isinstance(error, Spoiled)
            )


def _answered(question: Question, status: Status, detail: Text, hint: str = "", is_step: bool = False) -> Explanation:
    return Explanation(question.link.relation, status, detail, hint, question.premises, is_step, taken=taken(question))


def _defined(definition: Definition) -> tree.Node:
    head = definition.head
    if not head.slots and not head.index:
        return tree.Name(head.letter)
    return tree.Call(head, tuple(map(tree.Name, head.parameters)))


def _unsettled(outcome: o.Unsettled) -> tuple[Text, str]:
    link, blamed = outcome.question.link, outcome.blamed or outcome.question.link
    match outcome.reason:
        case "only an example":
            given = quoted(blamed) + "{.given}"
            hint = f"If it is meant only for that example, write the number in, or repeat {given} here."
            return (link, " reads as a general rule, but was shown only for the earlier value ", blamed), hint
        case "another reading":
            hint = r"Write x_{2 \cdot i} for one index. After “for all”, write the whole range of the variable."
            if isinstance(blamed, tree.Link) and blamed.sign != link.sign:
                hint = f"For one of several values, write {quoted(blamed)}."
            elif link.sign == "≈" and any(given.link.sign == "≈" for given in outcome.question.premises.givens):
                hint = "It may have more digits than the rounded given settles. Print fewer, or give that value with =."
            return (link, " is false as it was read, but can be read in another way"), hint
        case "narrows a law":
            hint = "Use a small letter for the observed value, and a capital for the variable."
            return ("the given ", blamed, " does not follow from the distribution that is given too"), hint
        case "outside its domain":
            hint = "Define it for these values too, or state that bound in a sentence of its own."
            return (link, " uses a definition outside the bound ", blamed, " that was stated with it"), hint
        case "disagrees":
            hint = "Give each distribution a letter of its own."
            return ("a definition in use says that ", blamed, ", which the distribution given here makes false"), hint
        case "no multiple":
            why = ", but is no multiple of it and does not isolate the unknown, and was not shown to hold everywhere"
            return (
                link,
                " has the solutions of ",
                blamed,
                why,
            ), "If it is meant for all values, look for a wrong sign."
        case "one root":
            listing = f"Write {quoted(blamed)}" if outcome.blamed else r"List them after \in"
            return (
                link,
                " is one of several solutions, so it is no step",
            ), f"{listing}, or give a bound that leaves one."
        case "not unique":
            hint = "Narrow the givens, or define it by an argmax marked {.define}."
            why = " would name the solution of the equation being solved, which was not shown to be the only one"
            return (blamed, why), hint
        case "both vanish":
            why = " was not shown to hold everywhere, and at the solution both sides are merely 0"
            return (link, why), GENERAL_HINT
        case "already solved":
            hint = "To say it of the solution, write that in for the unknown."
            is_late = link.sign == "=" and not outcome.question.goal
            hint += " For a step, move it before the solution." if is_late else ""
            why = ", but it is no step, and was not shown to hold everywhere"
            return (link, " holds where ", blamed, why), hint
        case "second step":
            hint = r"Write each step as an equation of its own, with \iff between them."
            why = ", but its chain already has a step, and it was not shown to hold everywhere"
            return (link, " holds where ", blamed, why), hint


def _no_point(outcome: o.NoPoint) -> Explanation:
    links = listed(given.link for given in outcome.givens)
    if not outcome.is_own:
        detail = ("the givens in force here were not shown to allow any value: ", *links)
        return Explanation(outcome.relation, "undecided", detail, MEND_FIRST, is_inherited=True)
    hint = "A given lasts to the end of its table row, list item, quote, block or section. Put each case in its own."
    if any(tree.Constant("e") in given.link.parts for given in outcome.givens):
        hint = "e is always the constant. For a variable, choose another letter."
    name = _defined(outcome.definition) if outcome.definition else None
    if name and outcome.is_contradiction:
        opening: Text = ("this definition of ", name, " does not agree with the givens")
    elif outcome.is_contradiction:
        opening = ("the givens contradict each other",)
    elif name:
        opening = ("no values were found that meet this definition of ", name, " and the givens")
    else:
        opening = ("no values were found that meet all of the givens",)
    detail = (*opening, ": ", *links)
    return Explanation(outcome.relation, "undecided", detail, hint, may_be_let_off=not outcome.is_contradiction)
