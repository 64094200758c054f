"""What the binder hands to the prover. An obligation is closed: it holds all that its formula rests on, and no more."""

import base64
import io
import pickle
import zlib
from functools import lru_cache
from typing import Any, assert_never

from mlesite.checker.bind.matrices.questions import MatrixObligation
from mlesite.checker.bind.premises import Given, Hypothesis, Premises, trees_of
from mlesite.checker.bind.tasks import Refused
from mlesite.checker.parse.frozen import Frozen
from mlesite.checker.parse.tree import Definition, Link, Node, Statement
from mlesite.values.claims import Mark
from mlesite.values.data import DataSet


class Supposition(Frozen):
    """What a given states, or the law in X ∼ Bern(p) ⟹ E[X] = p."""

    hypotheses: tuple[Hypothesis, ...]


class Introduction(Frozen):
    """The first link of an equation that is marked {.define}."""

    definitions: tuple[Definition, ...]  # (μ̂, σ̂) = … makes two
    relation: int


class Assertion(Frozen):
    """One line that is claimed."""

    statement: Statement
    variable: str = ""  # the unknown of a {.solve}, or the variable of a ∝
    any_reals: tuple[str, ...] = ()  # the formula prints their range as all of ℝ
    isolated: tuple[str, ...] = ()  # they stand alone on one side of an equation
    ranges: tuple[Link, ...] = ()  # that follow it in its sentence, as "for k = 1, …, 5" does
    claims_normality: bool = False  # its one link gives the mean and the variance of what is claimed to be normal


Part = Supposition | Introduction | Assertion | Refused


def trees_in(part: Part) -> tuple[Node, ...]:
    match part:
        case Supposition(hypotheses):
            return tuple(tree for hypothesis in hypotheses for tree in trees_of(hypothesis))
        case Introduction(definitions):
            return tuple(definition.body for definition in definitions)
        case Assertion(statement):
            return *statement.links, *filter(None, [statement.last_index])
        case Refused():
            return ()
        case _:
            assert_never(part)


class Binding(Frozen):
    """What the letters of a formula mean."""

    premises: Premises
    # Where a definition has outlived its givens, a reader may take its letters in this other way.
    rival: Premises | None = None
    needs_both: bool = False  # the rival is as natural, so a proof must hold in it too
    lapsed: tuple[Hypothesis, ...] = ()  # conditions of a definition, which the premises must not contradict
    has_lost_a_letter: bool = False  # a definition rests on an unread formula, whose letter is given again
    defined_later: tuple[str, ...] = ()  # letters whose definitions come further down, and are not among the premises
    is_incomplete: bool = False  # a definition rests on one of those
    may_hold_a_member: bool = False  # its y_1 may be meant as a case of a defined y_c, whose c is no index
    lacks_a_premise: bool = False  # a given that shares its letters cannot be read


class Obligation(Frozen):
    """One formula with all that it rests on. It holds no place on the page, so it is the key of its verdicts."""

    parts: tuple[Part, ...]
    mark: Mark
    # Tried in turn. What holds for any value of a hatted name does not need the definition that comes later.
    bindings: tuple[Binding, ...] = (Binding(Premises()),)
    equation: Assertion | Refused | None = None  # the one being solved, with the letters isolated since
    partly: bool = False
    in_general: bool = False
    under_a_hypothesis: bool = False
    is_conclusion: bool = False
    for_any: tuple[str, ...] = ()
    data: tuple[DataSet, ...] = ()  # those of the page that it rests on
    superseded: tuple[str, ...] = ()  # of a caption: the sources of the examples whose place its plot's data take
    # As linear algebra. If the formula has `parts` too, it is about numbers, and this is tried only if they fail.
    matrices: MatrixObligation | None = None

    @property
    def trees(self) -> list[Node]:
        return [tree for part in (*self.parts, *filter(None, [self.equation])) for tree in trees_in(part)]


def pack(obligation: Obligation) -> str:
    """As text, which is the same for equal obligations."""
    return base64.b64encode(zlib.compress(_pickled(obligation), 1)).decode()


def _pickled(value: object) -> bytes:
    pickler = pickle.Pickler(written := io.BytesIO())
    pickler.fast = True  # with no memo, it does not matter which parts are one object
    pickler.dispatch_table = dict.fromkeys((Definition, Given, Link, Premises), _apart)
    pickler.dump(value)
    return written.getvalue()


def _apart(shared: Frozen) -> tuple[Any, ...]:
    """What many obligations hold is pickled once, and unpickled as one object, with all that it has cached."""
    if "_pickled" not in (own := vars(shared)):
        own["_pickled"] = _pickled(shared.__reduce__())
    return _shared, (own["_pickled"],)


@lru_cache(maxsize=4096)
def _shared(pickled: bytes) -> Any:
    kind, fields = pickle.loads(pickled)
    return kind(*fields)


def unpack(packed: str) -> Obligation:
    """Only for what `pack` made. The cache is sealed, so nothing else comes back from it."""
    obligation: Obligation = pickle.loads(zlib.decompress(base64.b64decode(packed)))
    return obligation
