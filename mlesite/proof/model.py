"""The explorer's model, derived from the lesson's own definitions."""

from dataclasses import replace

import sympy
from sympy import Expr, Symbol

from mlesite.notation.show import show, show_link
from mlesite.notation.statements import parse_term
from mlesite.notation.tree import INFINITY, ONE, ZERO, Link, Node, Unreadable
from mlesite.proof.failures import Undecided, Undefined
from mlesite.proof.links import condition_of
from mlesite.proof.maxima import outcomes_of, read_interval
from mlesite.proof.meaning import Meaning
from mlesite.proof.printing import as_text
from mlesite.proof.scope import TOP
from mlesite.proof.search import is_satisfiable
from mlesite.proof.setting import Setting, setting_of, with_given
from mlesite.proof.signs import facts
from mlesite.proof.signs.symbols import INDEX, Element, Total, variable
from mlesite.proof.world import world_of
from mlesite.values.claims import Context
from mlesite.values.likelihood import Case, Condition, Expression, Factor, Kind, Model, ModelSource

_COUNTS = Node("whole", (ZERO, INFINITY))
_SUPPORTS = {"binary": Node("set", (ZERO, ONE)), "count": _COUNTS}
_OPERATORS = {sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.log: "log", sympy.Abs: "abs", sympy.factorial: "!"}
_SIZE = variable("n", whole=True)


def derive(source: ModelSource) -> Model | str:
    try:
        return _derive(source)
    except Undefined as failure:
        need = f"{show(failure.part)} needs {show(failure.subject)} {failure.need}"
        return f"the explorer cannot use this model: {need}, so add that to the block's `given`"
    except (Undecided, Unreadable) as failure:
        return f"the explorer cannot use this model: {failure}"


def _derive(source: ModelSource) -> Model:
    setting = setting_of(Context(definitions=source.definitions))
    if setting.spoiled:
        raise Undecided(f"the definition of {min(setting.spoiled)} cannot be read, or is made twice")
    for mathml in source.givens:
        setting = with_given(setting, mathml)
    likelihood, estimate = (parse_term(m, setting.vocabulary(m)) for m in (source.likelihood, source.estimate))
    while estimate.kind == "name" and estimate.text in setting.defined:
        estimate = setting.defined[estimate.text].body
    if estimate.kind != "argmax":
        raise Undecided("`estimate` must be a symbol that is defined by argmax")
    stated, setting = setting.givens, _with_data(setting, likelihood, source.kind)
    if not is_satisfiable(setting):
        raise Undecided("its givens were not shown to allow any data")

    meaning = Meaning(world_of(setting))
    outcomes = outcomes_of(meaning, estimate, TOP)
    domain = read_interval(meaning, estimate.operands[1], TOP)
    at = TOP.new_symbol(estimate.text)
    inside = TOP.bind(estimate.text, at).knowing(at, domain.inside.holds(at))
    value, objective = (meaning.value(node, inside) for node in (likelihood, estimate.operands[0]))
    region = meaning.within(inside)
    if not region.proves(facts.Fact(value, facts.POSITIVE)):
        raise Undecided(f"{show(likelihood)} was not shown to be positive inside the domain")
    if not any(region.proves(facts.Fact(objective - f, facts.ZERO)) for f in (value, sympy.log(value))):
        raise Undecided(f"the estimate must maximise {show(likelihood)} or its logarithm")

    powers = [part.as_base_exp() for part in sympy.Mul.make_args(value)]
    if not all(region.proves(facts.Fact(base, facts.POSITIVE)) for base, _ in powers):
        raise Undecided(f"{show(likelihood)} must be a product of positive factors")
    writer = _Writer(at)
    return Model(
        parameter=estimate.text,
        held=[],
        domain=writer.conditions(domain.holds(at)),
        support=[condition for given in stated for condition in writer.conditions(_support(given, setting))],
        likelihood=writer.factors(powers),
        observation=writer.factors([(_of_one(base), _of_one(power)) for base, power in powers]),
        slope=writer.write(sympy.Add(*((power * sympy.log(base)).diff(at) for base, power in powers))),
        cases=[
            Case(
                when=writer.conditions(facts.all_of(*outcome.when)),
                estimate=None if outcome.best is None else writer.write(outcome.best),
                lack=outcome.lack,
            )
            for outcome in outcomes
        ],
        statistics=[writer.write(term) for term in writer.statistics],
    )


def _with_data(setting: Setting, likelihood: Node, kind: Kind) -> Setting:
    """Any number of observations, none included, of the stated kind."""
    bodies = [likelihood, *(definition.body for definition in setting.uses(likelihood.walk()))]
    families = {node.text for body in bodies for node in body.walk() if node.kind == "element"}
    if len(families) != 1:
        raise Undecided(r"the likelihood must depend on one list of observations, as through k = \sum_{i=1}^n x_i")
    size, each = Node("name", text="n"), Node("element", (Node("name", text="i"),), families.pop())
    chain = [Link("∈", size, _COUNTS, size, 0)]
    chain += [Link("∈", each, _SUPPORTS[kind], each, 0)] if kind in _SUPPORTS else []
    return replace(setting, givens=(*chain, *setting.givens))


def _support(given: Link, setting: Setting) -> facts.Condition:
    """What a given of the block demands of an observation. The reader's data are free in every other way."""
    index = setting.index_of(given)
    if index:
        free = replace(setting, givens=tuple(other for other in setting.givens if not setting.index_of(other)))
        if given.sign == "∈" and given.right.kind == "set":
            raise Undecided("a list of allowed observations is not supported: give their range")
        return condition_of(given, Meaning(world_of(free), assuming=True), TOP.bind(index, INDEX))
    fixed = given.left.kind == "name" and given.left.text != "n" and not setting.names_in(given) - {given.left.text}
    if given.sign != "=" or not fixed:
        raise Undecided(
            f"a given of the block fixes a constant or limits each x_i, and {show_link(given)} does neither"
        )
    return facts.TRUE


def _of_one(value: Expr) -> Expr:
    return value.replace(Total, lambda term, *_: term).xreplace({_SIZE: sympy.S.One})


class _Writer:
    """Writes expressions as plain data, and collects the sums that they need."""

    def __init__(self, at: Symbol) -> None:
        self.leaves = {at: "at", _SIZE: "n", sympy.E: "e", sympy.pi: "pi"}
        self.at = at
        self.statistics: list[Expr] = []

    def write(self, value: Expr) -> Expression:
        if value in self.leaves or value.is_Rational:
            return self.leaves.get(value, str(value))
        if isinstance(value, Element) and value.args[1] == INDEX:
            return "x"
        if isinstance(value, Total) and value.args[1:] == (1, _SIZE) and not value.args[0].has(self.at, _SIZE):
            if value.args[0] not in self.statistics:
                self.statistics.append(value.args[0])
            return f"s{self.statistics.index(value.args[0])}"
        if isinstance(value, sympy.exp):
            return ["^", "e", self.write(value.args[0])]
        if value.func in _OPERATORS:
            return [_OPERATORS[value.func], *map(self.write, value.args)]
        raise Undecided(f"it cannot compute {as_text(value)} from the data; fix a constant in the block's `given`")

    def factors(self, powers: list[tuple[Expr, Expr]]) -> list[Factor]:
        return [Factor(base=self.write(base), power=self.write(power)) for base, power in powers if power != 0]

    def conditions(self, condition: facts.Condition) -> list[Condition]:
        return [Condition(value=self.write(f.value), signs=sorted(f.signs)) for f in facts.facts_in(condition)]
