"""What the notation says of a formula, remembered. A prose edit then neither imports its parser nor runs it."""

from fractions import Fraction

from mlesite.cache.store import remembered


@remembered
def is_claim(mathml: str) -> bool:
    from mlesite.checker.parse import mentions

    return mentions.is_claim(mathml)


@remembered
def stated_number(mathml: str) -> tuple[Fraction, int | None] | None:
    """The number that it ends in, with its decimal places if it is rounded."""
    from mlesite.checker.parse.answers import final_number

    return final_number(mathml)


@remembered
def states_a_formula(mathml: str) -> bool:
    from mlesite.checker.parse.answers import ends_in_letters

    return ends_in_letters(mathml)


@remembered
def random_letters(mathml: str, is_given: bool) -> list[str]:
    """Those that it makes random all over the page. A distribution that is given has a reach of its own."""
    from mlesite.checker.parse.mentions import made_random

    return sorted(made_random(mathml, is_given))


@remembered
def isolated_letters(mathml: str) -> frozenset[str]:
    """Those that stand alone on one side of an equation, and not on the other."""
    from mlesite.checker.parse.mentions import isolated

    return isolated(mathml)


@remembered
def lone_letter(mathml: str, is_a_list: bool) -> str:
    """Its name, if it is one letter. That of a list has no subscript."""
    from mlesite.checker.parse.printed.layout import lines_if_any
    from mlesite.checker.parse.printed.spelling import family, label

    match lines_if_any(mathml):
        case [[atom]] if atom.kind == "letter" and not atom.sup:
            return family(atom) if is_a_list else label(atom)
    return ""
