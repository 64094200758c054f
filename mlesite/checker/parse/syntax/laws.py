"""The givens that say how letters are distributed, with ∼, and which are independent, with ⟂."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from mlesite.checker.parse.distributions import Distribution, distribution_called
from mlesite.checker.parse.frozen import Frozen, compared_without
from mlesite.checker.parse.printed.atoms import COMMA, DOTS, Atom, Row
from mlesite.checker.parse.printed.conditions import condition_start
from mlesite.checker.parse.printed.idioms import with_samples_as_words
from mlesite.checker.parse.printed.spelling import atoms_in, is_square, opens_arguments, own_word, spelt
from mlesite.checker.parse.printed.splitting import (
    has_relation,
    relation_places,
    signs_and_sides,
    split,
    split_despite_notes,
)
from mlesite.checker.parse.syntax.cursor import Cursor
from mlesite.checker.parse.syntax.probability import (
    LawFormulas,
    as_a_density,
    read_condition,
    read_parameters,
    with_parameters,
)
from mlesite.checker.parse.syntax.ranges import plain_names, up_to
from mlesite.checker.parse.syntax.sets import whole_sample
from mlesite.checker.parse.syntax.statements import is_every_index, last_index_in
from mlesite.checker.parse.tree import (
    ONE,
    ZERO,
    Conditional,
    Density,
    Element,
    Every,
    Link,
    Moment,
    Name,
    Node,
    Statement,
    Tuple,
    as_bounds,
    rewritten,
    substituted,
)
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain

DRAWN = Name(own_word("value"))  # stands for the random variable in a law's formulas

_UNSPECIFIED = frozenset("FGPfgp𝒟")
_BINOMIAL_PARAMETERS = re.compile(r"([nmN]|\d+),([pθπ]|0\.\d+)")  # B(a, b) is a beta distribution elsewhere
_INDEPENDENT = re.compile(r"(iid|ind|indep|independent|independently)")


@compared_without("name", "limits", "source")
class Law(Frozen):
    subject: Name | Element
    distribution: Distribution | None  # None for a mere "F"
    parameters: tuple[Node, ...] = ()
    formulas: LawFormulas | None = None
    name: str = ""  # of a mere "F", with its brackets
    limits: tuple[Link, ...] = ()  # on the index, as X_1, …, X_n prints them
    source: str = ""  # of the formula that gives it

    given: tuple[Node, ...] = ()  # the N of K ∣ N ∼ Bin(N, p)
    is_independent: bool = False  # given those, the members of its list are

    @property
    def density(self) -> Density | None:
        """At its own letter."""
        if not (self.distribution and self.formulas):
            return None
        drawn = as_a_density(self.distribution, (DRAWN, *self.parameters), self.formulas)
        return drawn.with_parts(lambda part: substituted(part, {DRAWN.text: self.subject}))

    @property
    def is_normal(self) -> bool:
        return self.distribution is not None and self.distribution.name == "normal"


class Independence(Frozen):
    """Of all of these together. A list is independent of the others as a whole."""

    members: tuple[Name | Element, ...]
    within_lists: bool = False
    identical: bool = False
    limits: tuple[Link, ...] = ()  # on the indices of its members, such as i ≠ j
    only_uncorrelated: bool = False  # two members of the one list, and no more is said of them


def uncorrelated_in(statement: Statement, beside: Sequence[Link]) -> Independence | None:
    """Cov(ε_i, ε_j) = 0, where it and the links `beside` it say that i ≠ j, and at most where i and j end."""
    i, j = Name("i"), Name("j")
    first, *rest = statement.links
    family = next((each.family for each in first.find(Element)), "")
    members = (Element(family, (i,)), Element(family, (j,)))
    if first not in (Link(Moment("Cov", pair), "=", ZERO) for pair in (members, members[::-1])):
        return None
    stated = {link for link in (*rest, *beside) if link in rest or plain_names(link) & {"i", "j"}}
    distinct = stated & {Link(i, "≠", j), Link(j, "≠", i)}
    bounds = {it for link in stated - distinct for it in as_bounds(link)}
    bounds -= {it for index in (i, j) for it in (Link(ONE, "≤", index), Link(index, "≥", ONE))}
    if not distinct or any(it.sign != "≤" or it.left not in (i, j) or it.right.free & {"i", "j"} for it in bounds):
        return None
    limits = tuple(Link(i, "≤", upper) for upper in sorted({it.right for it in bounds}, key=plain))
    return Independence(members[:1], within_lists=True, limits=limits, only_uncorrelated=True)


def states_a_law(line: Row) -> bool:
    return any(atom.text in ("∼", "⟂") and atom.kind == "sign" for atom in line)


def statements_in(line: Row) -> Iterator[Row]:
    """X ∼ N(0, 1), Y ∼ N(0, 1), X ⟂ Y are three."""
    if not states_a_law(line) or len(relation_places(line)) < 2:
        yield line
        return
    waiting: Row = ()
    for piece in split(line, ","):
        if spelt(piece) in ("i≠j", "j≠i") and any(atom.text == "⟂" for atom in line):
            raise Unreadable("the checker reads two lists as independent at all indices, or at none")
        waiting = (*waiting, COMMA, *piece) if waiting else piece
        has_a_range = any(atom.kind == "text" and atom.text == "for" for atom in waiting)  # whose commas are its own
        if has_relation(piece) and not has_a_range:
            yield waiting
            waiting = ()
    if waiting:
        yield waiting


def read_law(cursor: Cursor) -> tuple[list[Law], list[Independence]]:
    line = cursor.row
    start = condition_start(line)
    if start and is_every_index(line[start + 1 :]):
        line = line[:start]
    if not any(atom.text == "∼" for atom in line):
        return [], [_independence(cursor, split(line, "⟂"))]
    left, *right = split_despite_notes(line, "∼")
    sign = line[len(left)]
    beside = [atom for atom in line if atom.is_name and _INDEPENDENT.fullmatch(_letters((atom,)))]
    note = _letters((*sign.sub, *sign.sup, *beside))
    if len(right) != 1 or ((note or sign.sub or sign.sup) and not _INDEPENDENT.fullmatch(note)):
        raise Unreadable("the checker reads one ∼, with nothing on it but iid or ind")
    left, named = (tuple(atom for atom in row if atom not in beside) for row in (left, right[0]))
    left, *conditions = split(split(left, ";")[0], "∣", "|")
    known = [read_condition(cursor, piece) for row in conditions for piece in split(with_samples_as_words(row), ",")]
    if conditions[1:] or any(plain(value) not in (plain(it), plain(it).lower()) for it, value in known):
        hint = r"Write K \mid N \sim \mathrm{Bin}(N, p), or K \mid N = n \sim \mathrm{Bin}(n, p)."
        raise Unreadable("a law with a bar must be for every value of what follows the bar", hint)
    is_endless = left[-1:] == (DOTS,)
    sample = whole_sample((*left, COMMA, left[0]) if is_endless else left)
    rows = [(sample.each,)] if sample else split(left, ",")
    subjects = tuple(_subject(cursor, row) for row in rows)
    named = named[:-1] if named[-1:] == (COMMA,) else named  # as before a last "iid"
    last_index = last_index_in(None if is_endless else sample, cursor.row[start + 1 :], cursor.vocabulary)
    laws = [replace(_law(cursor, subject, named), limits=up_to("i", last_index)) for subject in subjects]
    if given := tuple(variable for variable, _ in known):
        if any(law.distribution is None or law.subject in given for law in laws):
            raise Unreadable("a law with a bar must name its distribution, and be given other letters")
        variables = {value: variable for variable, value in known}
        return [
            replace(_of_variables(cursor, it, variables), given=given, is_independent=bool(note)) for it in laws
        ], []
    if len(subjects) > 1 and note == "iid" and laws[0].distribution is None:
        raise Unreadable("the checker reads iid for a list, or with a named distribution", "Write X_i.")
    return laws, [Independence(subjects, within_lists=True, identical=note == "iid")] if note else []


def read_normal_claim(cursor: Cursor) -> Link | None:
    """T ∼ N(m, v) as (E[T], Var(T)) = (m, v). That T is normal is left to be shown from its form."""
    match signs_and_sides(cursor.row):
        case ["∼"], [left, (Atom(sub=(), sup=()) as name, Atom("bracket", "()" | "[]", sub=(), sup=()) as bracket)]:
            sign = cursor.row[len(left)]
        case _:
            return None
    law = distribution_called("N", ())
    if name.text not in law.spellings or sign.sub or sign.sup or not left:
        return None
    subject, *conditions = split(split(left, ";")[0], "∣")
    known = [read_condition(cursor, piece) for row in conditions for piece in split(row, ",")]
    moments: list[Node] = []
    for moment in (Moment("E", (cursor.read(subject),)), Moment("Var", (cursor.read(subject),))):
        moments.append(Conditional(moment, *zip(*known, strict=True)) if known else moment)
    parameters = read_parameters(cursor, law, split(bracket.parts[0], ","))
    return Link(Tuple(tuple(moments)), "=", Tuple(parameters), sign.relation, hedged=sign.hedged)


def _of_variables(cursor: Cursor, law: Law, variables: Mapping[Node, Node]) -> Law:
    """K ∣ N = n ∼ Bin(n, p) is K ∣ N ∼ Bin(N, p)."""
    assert law.distribution
    moved = Every(tuple(value for value, variable in variables.items() if value != variable))
    used = (each.body for each in cursor.vocabulary.uses(*law.parameters))
    if cursor.vocabulary.letters_of(*used) & cursor.vocabulary.letters_of(moved) - law.subject.free:
        raise Unreadable("a definition in this law holds the value after its bar", "Write the parameter out.")
    parameters = tuple(rewritten(each, lambda node: variables.get(node, node)) for each in law.parameters)
    return replace(law, parameters=parameters, formulas=with_parameters(cursor, law.distribution, parameters, DRAWN))


def _letters(row: Row) -> str:
    return "".join(filter(str.isalpha, "".join(atom.text for atom in atoms_in(row)))).lower()


def _subject(cursor: Cursor, row: Row) -> Name | Element:
    node = cursor.read(row)
    if isinstance(node, Element) and len(node.indices) == 1:
        return node
    if isinstance(node, Name) and not cursor.vocabulary.defines(node.text):
        return node
    raise Unreadable("only a letter that is not defined can be given a distribution, or be independent")


def _independence(cursor: Cursor, rows: list[Row]) -> Independence:
    members = tuple(_subject(cursor, row) for row in rows)
    lists = [member for member in members if isinstance(member, Element) and member.free]
    names = {member.family if member in lists and isinstance(member, Element) else member for member in members}
    if len(names) < len(members) or len({member.indices for member in lists}) < len(lists):
        hint = r"For a sample, write X_i \overset{\text{iid}}{\sim} F. For two samples, write X_i \perp Y_j."
        raise Unreadable("it is unclear which members of these lists are independent", hint)
    return Independence(members)


def _law(cursor: Cursor, subject: Name | Element, row: Row) -> Law:
    name, inside = (row[:-1], row[-1].parts[0]) if row and opens_arguments(row[-1]) else (row, ())
    has_script = bool(inside and (row[-1].sub or row[-1].sup))
    if len(name) == 1 and name[0].text == "χ" and is_square(name[0]) and not (inside and name[0].sub):  # noncentral
        name, inside = (Atom("word", "χ^2"),), inside or name[0].sub
    spelling = "".join(atom.text for atom in name)
    is_unspecified = spelling in _UNSPECIFIED and not cursor.vocabulary.heads(spelling)
    # F(d₁, d₂) and P(λ) are named distributions, and f(x∣θ) is none.
    if is_unspecified and (not inside or spelling.islower()) and not name[0].sub and not has_script:
        return Law(subject, None, name=spelt(row))
    if has_script or any(not atom.is_name or atom.sub or atom.sup for atom in name) or not name or not inside:
        raise Unreadable("the checker cannot read this distribution", r"Write as in X \sim \mathrm{Bin}(n, p).")
    if row[-1].text == "{}":
        raise Unreadable("braces may make this a distribution on whole numbers", "Use round brackets if they do not.")
    if spelling == "B" and _BINOMIAL_PARAMETERS.fullmatch(spelt(inside)):
        spelling = "Bin"
    distribution = distribution_called(spelling, cursor.vocabulary.conventions)
    parameters = read_parameters(cursor, distribution, split(inside, ","))
    return Law(subject, distribution, parameters, with_parameters(cursor, distribution, parameters, DRAWN))
