"""The page's symbols as a plot, an explorer or the audit sees them."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from mlesite.checker.bind.capture import taken_by
from mlesite.checker.bind.closure import Closure, use_of
from mlesite.checker.bind.premises import Given, Premises, Variable
from mlesite.checker.bind.table import table_of
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.parse.declarations import with_own_usage
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.names.usage import Usage, usage_of
from mlesite.checker.parse.names.vocabulary import Vocabulary
from mlesite.checker.parse.printed.atoms import Row
from mlesite.checker.parse.printed.layout import lines_if_any, lines_of
from mlesite.checker.parse.printed.spelling import atoms_in, family, label
from mlesite.checker.parse.syntax.statements import read_side
from mlesite.checker.parse.tree import Definition, Element, Name, Node, literal
from mlesite.checker.parse.unreadable import Unreadable
from mlesite.checker.parse.writing import plain
from mlesite.values.claims import BlockSource, Claim, Context, Mark


class Surroundings(Frozen):
    """The vocabulary in which a block's formulas are read, and the premises that they rest on."""

    vocabulary: Vocabulary
    premises: Premises
    faults: tuple[Unreadable | None, ...] = ()  # of the block's own definitions, and then of its own givens
    kept: tuple[tuple[Definition, Given], ...] = ()  # each value that a definition of the page was made under

    def vocabulary_for(self, lines: Sequence[Row]) -> Vocabulary:
        return with_own_usage(tuple(lines), self.vocabulary)

    def read_term(self, mathml: str) -> Node:
        """A formula with no relation in it."""
        lines = lines_of(mathml)
        return read_side(lines[0] if len(lines) == 1 else (), self.vocabulary_for(lines))

    def refuse_another_value(self, letter: Variable, value: Node) -> None:
        """A block cannot set a letter that a definition has taken the value of."""
        for definition, given in self.kept:
            old = next((other for side, other in permutations(given.link.parts) if side == letter), None)
            is_the_same = old == value or (
                old is not None and literal(old) is not None and literal(old) == literal(value)
            )
            if given.link.sign == "=" and old is not None and not is_the_same:
                name = definition.head.letter
                message = (
                    f"{name} was defined under the given {plain(given.link)}, so {plain(letter)} cannot change in it"
                )
                raise Unreadable(
                    message, f"Define {name} before that given, or give the block a definition of its own."
                )


def surroundings_of(
    block: BlockSource, formulas: Sequence[str], definitions: Sequence[str] = (), givens: Sequence[str] = ()
) -> Surroundings:
    """For some `formulas` of a block, which may have `definitions` and `givens` of its own. All are MathML."""
    page, reaching, data = block
    own: list[tuple[str, Mark]] = [*((each, "define") for each in definitions), *((each, "given") for each in givens)]
    first = len(page.premises)
    for mathml, mark in own:
        place = len(page.premises)
        page = page._replace(
            premises=(*page.premises, Claim(mathml, mark, Context(place, reaching=reaching, data=data)))
        )
        reaching += (place,) if mark == "given" else ()
    table, context = table_of(page), Context(len(page.premises), reaching=reaching, data=data)
    lines = lines_if_any(*formulas, *givens)
    used = usage_of(lines)
    # These must be settled alike everywhere, or x_1 in one formula and x_1 in the next would be two things.
    shared = Usage(subscripts=used.subscripts, dotted=used.dotted, summed=used.summed, random=used.random)
    vocabulary = table.vocabulary_at(context).joined(Vocabulary(usage=shared))
    closure = Closure(table, Claim("", "claim", context), vocabulary, list(_named_in(lines, vocabulary)))
    premises = closure.binding().premises
    refusals = (
        [part.error for part in table[place].parts if isinstance(part, Refused)]
        for place in range(first, context.before)
    )
    kept = [
        (definition, given)
        for definition in premises.definitions
        if (place := table.places.get(definition.head, [first])[-1]) < first
        for given in taken_by(
            table.all.defined[definition.head],
            [each for at in table.givens_at(page.premises[place].context) for each in table[at].hypotheses],
            table.all,
        )
        if isinstance(given, Given)
    ]
    return Surroundings(vocabulary, premises, tuple(next(iter(errors), None) for errors in refusals), tuple(kept))


def _named_in(lines: Sequence[Row], vocabulary: Vocabulary) -> Iterator[Node]:
    """A tree for each name that is printed, whatever it turns out to be."""
    atoms = [atom for line in lines for atom in atoms_in(line) if atom.is_name]
    names = sorted({name for atom in atoms for name in (label(atom), family(atom))} | vocabulary.words)
    for name in names:
        yield from (use_of(head) for head in vocabulary.heads(name))
        yield Element(name, ()) if vocabulary.rank_of(name) else Name(name)
