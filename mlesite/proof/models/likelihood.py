"""The explorer's model, derived from the lesson's own definitions."""

import sympy
from sympy import Expr, Symbol

from mlesite.notation import tree
from mlesite.notation.explorer import SIZE, Likelihood
from mlesite.notation.premises import Given, Premises, implied
from mlesite.notation.walls import Wall, without_walls
from mlesite.proof.assuming import scope_of, world_of
from mlesite.proof.failures import Obstacle, Undecided
from mlesite.proof.models.expressions import Writer
from mlesite.proof.search.points import is_satisfiable
from mlesite.proof.signs import facts
from mlesite.proof.signs.algebra import multiply_out
from mlesite.proof.signs.symbols import INDEX, Element, Total, variable
from mlesite.proof.translate.conditions import span_of
from mlesite.proof.translate.maxima import summits_of
from mlesite.proof.translate.scope import TOP
from mlesite.proof.translate.translator import Translator
from mlesite.proof.translate.walls import narrowed
from mlesite.proof.translate.world import Extreme
from mlesite.values.likelihood import Case, Condition, Expression, Factor, Held, Model

_SIZE = variable(SIZE, whole=True)


def derive(likelihood: Likelihood) -> Model:
    premises, estimate, (parameter,) = likelihood.premises, likelihood.estimate, likelihood.estimate.variables
    function, walls = without_walls(likelihood.function, parameter, premises)
    if walls:  # no data have no greatest observation, so they are a case apart
        premises = premises.assuming(implied(tree.Link(tree.Name(SIZE), "≥", tree.ONE)))
    if not is_satisfiable(premises):
        raise Undecided(
            Obstacle.NO_DATA, tree.Every(tuple(each.link for each in premises.givens if each.source is not None))
        )
    translator = Translator(world_of(premises))
    summits = summits_of(translator, estimate, TOP)
    domain, at = span_of(translator, estimate.domains[0], TOP), TOP.new_symbol(parameter)
    smooth = narrowed(translator, estimate, TOP)
    if without_walls(estimate.body, parameter, premises)[1] != walls:
        raise Undecided(Obstacle.ANOTHER_OBJECTIVE, likelihood.function)
    inside = TOP.bind(parameter, at).knowing(at, span_of(translator, smooth.domains[0], TOP).inside.holds(at))
    value, objective = (translator.value(node, inside) for node in (function, smooth.body))
    region = translator.within(inside)
    powers = [part.as_base_exp() for part in sympy.Mul.make_args(value)]
    if not all(region.proves(facts.Fact(base, facts.POSITIVE)) for base, _ in powers):
        raise Undecided(Obstacle.NOT_POSITIVE, likelihood.function)
    if not any(region.proves(facts.Fact(objective - f, facts.ZERO)) for f in (value, sympy.log(value))):
        raise Undecided(Obstacle.ANOTHER_OBJECTIVE, likelihood.function)
    places = [translator.value(wall.place) for wall in walls]
    writer = _Writer(at, translator.extremes)
    fences = [writer.fence(wall, place) for wall, place in zip(walls, places, strict=True)]
    no_data = [Case(when=[Condition(value="n", signs=[0])], estimate=None, lack="tie")] if walls else []
    is_a_product = _is_a_product(powers) and all(place in writer.extremes for place in places)
    of_one = [
        writer.fence(wall, writer.extremes[at].term) for wall, at in zip(walls, places, strict=True) if is_a_product
    ]
    constants = {name: translator.value(tree.Name(name)) for name in likelihood.constants}
    return Model(
        parameter=parameter,
        held=[Held(name=name, value=writer.write(each)) for name, each in constants.items() if each.is_number],
        domain=writer.conditions(domain.holds(at)),
        support=[each for given in likelihood.support for each in writer.conditions(_support(given, premises))],
        likelihood=writer.factors(powers) + [Factor(base=fence, power="n") for fence in fences],
        observation=writer.factors([(base, _of_one(power)) for base, power in powers] if is_a_product else [])
        + [Factor(base=fence, power="1") for fence in of_one],
        slope=writer.write(sympy.Add(*((power * sympy.log(base)).diff(at) for base, power in powers))),
        cases=no_data
        + [
            Case(
                when=writer.conditions(facts.all_of(*summit.when)),
                estimate=None if summit.best is None else writer.write(summit.best),
                lack=summit.lack,
            )
            for summit in summits
        ],
        statistics=writer.statistics,
    )


def _support(given: Given, premises: Premises) -> facts.Condition:
    """What a given demands of an observation. One of several values makes their product vanish."""
    free = premises.without(*(other for other in premises.givens if other.index))
    condition = Translator(world_of(free), assuming=True).condition(given.met, scope_of(given))
    if isinstance(given.link.right, tree.Listed):
        return facts.Fact(sympy.Mul(*(fact.value for fact in facts.facts_in(condition))), facts.ZERO)
    if given.link.sign == "≈" or given.link.find(tree.PlusMinus):
        raise Undecided(Obstacle.NOT_COMPUTABLE, given.link)
    return condition


def _is_a_product(powers: list[tuple[Expr, Expr]]) -> bool:
    """Of one factor for each observation. A binomial coefficient in front is not."""

    def is_additive(term: Expr) -> bool:
        _, data = term.as_independent(_SIZE, *term.atoms(Total), as_Add=False)
        return data == _SIZE or isinstance(data, Total)

    return all(
        not base.has(Total, _SIZE) and all(map(is_additive, sympy.Add.make_args(multiply_out(power))))
        for base, power in powers
        if power != 0 and base != 1
    )


def _of_one(value: Expr) -> Expr:
    return value.replace(Total, lambda term, *_: term).xreplace({_SIZE: sympy.S.One})


class _Writer(Writer):
    """It also collects the sums that the expressions need."""

    def __init__(self, at: Symbol, extremes: list[Extreme]) -> None:
        super().__init__({at: "at", _SIZE: "n"})
        self.at = at
        self.extremes = {each.value: each for each in extremes if (each.lower, each.upper) == (1, _SIZE)}
        self.statistics: list[Expression] = []

    def write(self, value: Expr) -> Expression:
        if isinstance(value, Element) and value.args[1] == INDEX:
            return "x"
        if isinstance(value, Total) and value.args[1:] == (1, _SIZE) and not value.args[0].has(self.at, _SIZE):
            return self._statistic(self.write(value.args[0]))
        if extreme := self.extremes.get(value):
            return self._statistic(["min" if extreme.sign > 0 else "max", self.write(extreme.term)])
        return super().write(value)

    def _statistic(self, term: Expression) -> Expression:
        if term not in self.statistics:
            self.statistics.append(term)
        return f"s{self.statistics.index(term)}"

    def fence(self, wall: Wall, place: Expr) -> Expression:
        """1 on the near side of a wall, and 0 beyond it."""
        return ["is", self.write(self.at - place), *map(str, sorted(facts.SIGNS_OF[wall.sign]))]

    def factors(self, powers: list[tuple[Expr, Expr]]) -> list[Factor]:
        return [Factor(base=self.write(base), power=self.write(power)) for base, power in powers if power != 0]

    def conditions(self, condition: facts.Condition) -> list[Condition]:
        return [Condition(value=self.write(f.value), signs=sorted(f.signs)) for f in facts.facts_in(condition)]
