"""The values of names, observations and calls."""

from collections.abc import Mapping

from sympy import Expr

from mlesite.checker.bind.premises import letter_of
from mlesite.checker.parse.printed.spelling import script
from mlesite.checker.parse.tree import Call, Derivative, Element, Extremum, Head, Name, Node, Unknown, substituted_in
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.prove.failures import Undefined
from mlesite.checker.prove.signs.facts import NONNEGATIVE, Fact, all_of
from mlesite.checker.prove.signs.symbols import Maximiser, names_in
from mlesite.checker.prove.translate.components import nudge
from mlesite.checker.prove.translate.data import observed
from mlesite.checker.prove.translate.environment import Scope, is_a_probability
from mlesite.checker.prove.translate.translation import Translation


def named(translation: Translation, node: Name, scope: Scope) -> Expr:
    """The value of a name: that of a variable in scope, else of its definition, else its symbol."""
    name, premises = node.text, translation.premises
    if name in scope.bound:
        return scope.bound[name]
    if name in scope.hidden:
        message = (
            f"{name} is a variable of its own here, and a definition or a distribution in use also mentions {name}"
        )
        raise Unreadable(message, f"Use another letter, or make {name} a parameter of that definition.")
    if name in scope.varied:
        return scope.varied[name]
    if premises.defines(name):
        return _symbol(translation, node, premises.defined[Head(name)].body, scope)
    if scope.draws is not None and premises.randomness.is_random(name):
        return _random(translation, node, (), scope)
    return translation.env.variable(name)


def _symbol(translation: Translation, node: Name, body: Node, scope: Scope) -> Expr:
    """The best μ is found at some σ. If it turns out not to hang on σ, it can be used while σ is varied."""
    try:
        return _inside(translation, node, body, {}, scope)
    except Unreadable:
        if not (isinstance(body, Extremum) and body.is_argument) or scope.varied:
            raise
        value = translation.value(body)
        if names_in(value) & scope.hidden.union(scope.bound) or value.has(Maximiser):
            raise
        return value


def _inside(translation: Translation, user: Node, body: Node, arguments: Mapping[str, Expr], scope: Scope) -> Expr:
    """A part that is not defined is blamed on the definition, and what it needs is said of the call's arguments."""
    inside = scope.inside_definition(arguments)
    earlier, value = translation.last_read.get(body, (None, None))
    if inside == earlier and translation.poles is None:  # a mean stands in each term of a sum
        return value
    try:
        value = translation.value(body, inside)
    except Undefined as failure:
        need = failure.need
        if isinstance(user, Call) and not any(node.bound or isinstance(node, Derivative) for node in need.walk()):
            need = substituted_in(need, dict(zip(user.head.parameters, user.arguments, strict=True)))
        raise Undefined(failure.part, need, failure.used_by or user) from None
    translation.last_read[body] = inside, value
    return value


def element(translation: Translation, node: Element, scope: Scope) -> Expr:
    """The value of an observation such as x_i. What is given of every observation is then known of it."""
    indices = tuple(translation.value(index, scope) for index in node.indices)
    own = (*scope.bound, *scope.varied, *scope.hidden)
    if node.family in scope.bound or any(map(scope.moves, indices)):
        raise Unreadable(f"{node.family} with a subscript cannot depend on a variable that is not its index")
    if any(name.partition("_")[0] == node.family and name[-1].isdigit() for name in own if "_" in name):
        raise Unreadable(f"one {node.family} is a variable here, and the others are a list")
    if node.family in scope.lists:
        if indices[1:]:
            raise Unreadable(f"{node.family} has one index below the maximum, and two here")
        return scope.lists[node.family](indices[0], scope)
    if all(index.is_Integer for index in indices):
        member = node.family + script("_", "".join(str(index.p) for index in indices))
        if translation.premises.defines(member):
            return named(translation, Name(member), scope)
    if column := translation.premises.column(node.family):
        value = observed(translation, node, column, indices, scope)
    elif scope.draws is not None and translation.premises.randomness.is_random(node.family):
        value = _random(translation, node, indices, scope)
    else:
        value = translation.env.element(node.family, indices)
    if not column:
        translation.learn_of_elements(value)
    return value + nudge(translation, node.family, indices, scope) if scope.nudges else value


def _random(translation: Translation, node: Name | Element, indices: tuple[Expr, ...], scope: Scope) -> Expr:
    if stand_in := translation.premises.randomness.stand_in(node):
        arguments = {stand_in.index: indices[0]} if stand_in.index else {}
        return translation.value(stand_in.link.right, scope.inside_definition(arguments))
    return translation.env.random(letter_of(node), indices, scope.draws or {})


def called(translation: Translation, node: Call, scope: Scope) -> Expr:
    """The body of a defined function, with the arguments for its parameters."""
    arguments = {
        parameter: translation.value(argument, scope)
        for parameter, argument in zip(node.head.parameters, node.arguments, strict=True)
        # In L(θ) at the top, θ means the same inside and out, so there is nothing to be ambiguous about.
        if argument != Name(parameter) or parameter in scope.bound
    }
    value = _inside(translation, node, translation.premises.defined[node.head].body, arguments, scope)
    if node.head.index and scope.nudges:
        indices = tuple(translation.value(index, scope) for index in node.arguments)
        return value + nudge(translation, node.head.letter, indices, scope)
    return value


def unknown(translation: Translation, node: Unknown, scope: Scope) -> Expr:
    """A call of a function that the page does not define. Nothing is known of it, unless it is a probability."""
    value = translation.env.unknown(node, tuple(translation.value(each, scope) for each in node.arguments))
    if is_a_probability(node) and not value.is_number:
        translation.learn(all_of(Fact(value, NONNEGATIVE), Fact(1 - value, NONNEGATIVE)))
    return value
