"""A setting's givens as a region of symbols. A given that cannot be used is left out, which only makes proof harder."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sympy import Expr

from mlesite.notation.tree import BINDERS, Link
from mlesite.proof.failures import Undecided
from mlesite.proof.links import condition_of
from mlesite.proof.meaning import Meaning, World
from mlesite.proof.scope import TOP
from mlesite.proof.setting import Setting
from mlesite.proof.signs.facts import ZERO, Fact, all_of, facts_in
from mlesite.proof.signs.region import Region
from mlesite.proof.signs.symbols import INDEX, Element, Total, variable


@lru_cache(maxsize=256)
def world_of(setting: Setting) -> World:
    """Numbers that the plain givens fix go in before anything else is read, so that θ^k with k = 0 is simply 1."""
    plain = [link for link in setting.givens if _is_plain(link, setting)]
    first = _assume(plain, setting, {})
    values = [fact.value for fact in facts_in(all_of(*first.region.conditions))]
    unknowns = set().union(*(value.atoms(Element) | value.free_symbols for value in values))
    fixed = {unknown: number for unknown in unknowns if (number := first.region.only_value(unknown)) is not None}
    for fact in first.of_every_element:  # x_i = c makes every observation c
        if isinstance(fact, Fact) and fact.signs == ZERO and len(elements := fact.value.atoms(Element)) == 1:
            (element,) = elements
            rest = element - fact.value
            if not rest.has(Element):
                fixed.setdefault(element, rest.xreplace(fixed))
    return _assume([*plain, *(link for link in setting.givens if link not in plain)], setting, fixed)


def _is_plain(link: Link, setting: Setting) -> bool:
    return not any(setting.uses(link.walk())) and not any(node.kind in BINDERS for node in link.walk())


def _whole_names(setting: Setting) -> set[str]:
    names = set()
    for link in setting.givens:
        members = [member.literal() for member in link.right.operands]
        listed = link.right.kind == "set" and all(member is not None and member.denominator == 1 for member in members)
        if link.sign == "∈" and (listed or link.right.kind == "whole"):
            if link.left.kind == "name":
                names.add(link.left.text)
            elif link.left.kind == "element" and link.left.operands[0].text == setting.index_of(link):
                names.add(link.left.text + "_")
    return names


def _assume(givens: Iterable[Link], setting: Setting, fixed: Mapping[Expr, Expr]) -> World:
    whole = _whole_names(setting)

    def symbol(name: str) -> Expr:
        free = variable(name, name in whole)
        return fixed.get(free, free)

    def element(name: str, index: Expr) -> Expr:
        free, every = (Element.of(name, at, name + "_" in whole) for at in (index, INDEX))
        return fixed.get(free, fixed.get(every, free))

    nodes = (node for link in setting.givens for node in link.walk())
    named = any(node.kind == "element" and node.operands[0].kind == "number" for node in nodes)
    named = named or any(name.partition("_")[2].isdigit() for name in setting.defined)
    world = World(setting.defined, symbol, element, names_observations=named)
    indexed = {link: setting.index_of(link) for link in givens}
    for link, index in indexed.items():
        with suppress(Undecided):
            if index:
                condition = condition_of(link, Meaning(world, assuming=True), TOP.bind(index, INDEX))
                if not any(fact.value.has(Total) for fact in facts_in(condition)):
                    world = replace(world, of_every_element=(*world.of_every_element, condition))
    region = Region() & all_of(*world.of_every_element)
    waiting = [link for link, index in indexed.items() if not index]
    for assuming in (True, False):  # a given about a maximum has to wait for the others
        for link in list(waiting):
            meaning = Meaning(replace(world, region=region), assuming)
            with suppress(Undecided):
                condition = condition_of(link, meaning)
                region = meaning.region & condition
                waiting.remove(link)
    return replace(world, region=region)
