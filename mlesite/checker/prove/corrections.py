"""What a false side should have been, in its shortest form. Each form is proved equal before it is used."""

from contextlib import suppress

import sympy
from sympy import Expr

from mlesite.checker.bind.tasks import Goal, Question
from mlesite.checker.parse import tree
from mlesite.checker.parse.names.abbreviations import is_up_to_a_constant
from mlesite.checker.parse.tree import Extremum, Name, Node
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain
from mlesite.checker.prove.assuming import environment_of
from mlesite.checker.prove.calculus.limits import is_continuous
from mlesite.checker.prove.failures import Undecided
from mlesite.checker.prove.outcomes import Correction
from mlesite.checker.prove.signs.algebra import as_line, factors, multiply_out
from mlesite.checker.prove.signs.facts import NONPOSITIVE, ZERO, Fact
from mlesite.checker.prove.signs.region import Region
from mlesite.checker.prove.signs.symbols import Summation, in_order, variable
from mlesite.checker.prove.solving import every_solution
from mlesite.checker.prove.translate.translation import Translation
from mlesite.checker.prove.translate.translator import Translator
from mlesite.checker.prove.trees import is_short, tree_of

_LONGEST = 60  # operations
_MOST_SUMS = 2  # in a slope that is multiplied out; the signs of more can take minutes to settle
_COMPUTED = (
    tree.Call,
    tree.PartialDerivative,
    tree.ComponentDerivative,
    tree.Derivative,
    tree.Binder,
    tree.Extremum,
    tree.SimplexExtremum,
    tree.Moment,
    tree.Probability,
)


def correction(question: Question) -> Correction | None:
    """The value of the side that works something out: 3x² for a false d/dx x³ = 5x.

    None where that is long, unknown, or no more than the side itself says.
    """
    link, premises = question.link, question.premises
    if link.sign in "∈≈" or is_up_to_a_constant(link) or link.has(tree.Antiderivative, tree.PlusMinus, tree.CutShort):
        return None
    for side, other in ((link.left, link.right), (link.right, link.left)):
        is_computed = premises.uses(side) or side.has(*_COMPUTED)
        is_worked_out = tree.literal(other) is not None and side.parts and tree.literal(side) is None
        if side not in tree.INFINITIES and (is_computed or is_worked_out):
            with suppress(Undecided):
                value = _value(side, question)
                return Correction(side, value) if value != side else None
    return None


def _value(side: Node, question: Question) -> Node:
    if isinstance(side, tree.Tuple):
        return side.with_parts(lambda item: _value(item, question))
    translator = Translator(environment_of(question.premises))
    value = translator.value(side)
    if not is_short(value) or sympy.count_ops(value) > _LONGEST:
        raise Undecided
    if side.has(tree.ComponentDerivative) and len(value.atoms(Summation)) > _MOST_SUMS:
        raise Undecided
    return tidied(value, translator, avoiding=side.free)


def solution(question: Question, goal: Goal, name: str) -> Correction | None:
    """All the solutions, for a link that gives a wrong one: x ∈ {2, −2} for x = 3 after x² = 4."""
    if tree.Name(name) in question.link.parts and question.link.sign == "=":
        with suppress(Undecided):
            if (roots := every_solution(goal, question.premises)) and sympy.count_ops(roots) <= _LONGEST:
                values = tuple(tidied(root, Translator(environment_of(question.premises))) for root in roots)
                return Correction(tree.Name(name), tree.Listed(values) if values[1:] else values[0])
    return None


def tidied(value: Expr, translation: Translation, avoiding: frozenset[str] = frozenset()) -> Node:
    """A value as the shortest tree that is proved to equal it, in the lesson's own names: 1/x̄ for n/Σx_i.

    `avoiding` are the names that must not be used, as it is their value that is wanted.
    """
    region = translation.region
    if value.is_number:
        return tree_of(value)
    normal = region.normal(value)
    named, meanings = _in_own_names(normal, translation, avoiding)
    forms = [form for each in dict.fromkeys((named, normal)) for form in _forms(each, region)]
    if any(not power.exp.is_Integer for power in named.atoms(sympy.Pow)):
        forms.append(sympy.Pow(_oriented(named**2, region), sympy.S.Half, evaluate=False))
    for form in sorted(forms, key=lambda each: len(plain(tree_of(each)))):
        meant = form.xreplace(meanings).doit()
        if is_continuous(meant, region) and region.proves(Fact(meant - value, ZERO)):
            return tree_of(form)
    return tree_of(value)


def _in_own_names(value: Expr, translation: Translation, avoiding: frozenset[str]) -> tuple[Expr, dict[Expr, Expr]]:
    """Each defined symbol that is linear in a sum can stand in for that sum. With the meanings of those that do."""
    premises = translation.premises
    meanings: dict[Expr, Expr] = {}
    for definition in reversed(premises.definitions):
        name = definition.head.letter
        if not premises.defines(name) or premises.names_of(Name(name)) & avoiding or not value.has(Summation):
            continue
        if premises.find(Extremum, Name(name)):
            continue
        with suppress(Undecided, Unreadable):
            meaning = multiply_out(translation.apart().value(Name(name)))
            for total in in_order(meaning.atoms(Summation) & value.atoms(Summation)):
                if line := as_line(meaning, total):
                    slope, offset = line
                    meanings[variable(name)] = meaning
                    value = _with_plain_bases(value.xreplace({total: (variable(name) - offset) / slope}))
                    break
    return value, meanings


def _with_plain_bases(value: Expr) -> Expr:
    return value.replace(
        lambda part: part.is_Pow and part.base.is_Add, lambda part: multiply_out(part.base) ** part.exp
    )


def _forms(value: Expr, region: Region) -> list[Expr]:
    """One product, and one term for each denominator or logarithm, with brackets that are positive."""
    groups: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(value):
        shared = sympy.denom(term) ** -1 * sympy.Mul(*(f for f in sympy.Mul.make_args(term) if f.func == sympy.log))
        groups[shared] = groups.get(shared, 0) + term
    return [sympy.Add(*(_oriented(group, region) for group in groups.values())), _oriented(value, region)]


def _oriented(value: Expr, region: Region) -> Expr:
    parts = []
    for base, power in factors(value):
        turned = base.is_Add and region.signs(base) <= NONPOSITIVE
        parts += [(-1) ** (power % 2), (-base) ** power] if turned else [base**power]
    return sympy.powsimp(sympy.Mul(*parts), combine="exp")
