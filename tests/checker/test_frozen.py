"""The caches rest on what is equal, and the keys of obligations on what is pickled."""

import pickle

from mlesite.checker.parse.tree import ONE, TWO, Add, Every, Link, Mul, Name


def test_trees_of_two_kinds_differ_though_their_fields_are_equal():
    assert Add((ONE, TWO)) != Mul((ONE, TWO))
    assert len({Add((ONE, TWO)), Mul((ONE, TWO)), Add((ONE, TWO))}) == 2


def test_where_a_link_is_printed_does_not_count_even_inside_a_tree():
    first, second, other = Link(ONE, "<", TWO, relation=0), Link(ONE, "<", TWO, relation=3), Link(ONE, "≤", TWO)
    assert (first == second, first != second, first != other) == (True, False, True)
    assert len({Every((first,)), Every((second,)), Every((other,))}) == 2


def test_a_pickle_has_every_field_and_nothing_that_was_cached():
    link = Link(Name("x"), "<", TWO, relation=3)
    fresh = pickle.dumps(link)
    assert link.free == {"x"} and link in {link}
    assert pickle.dumps(link) == fresh
    assert pickle.loads(fresh).relation == 3
