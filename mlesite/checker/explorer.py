"""From an explorer block to its model, or to the reason why it has none."""

from mlesite.notation.explorer import read_explorer
from mlesite.notation.unreadable import Unreadable
from mlesite.proof.failures import Undecided
from mlesite.proof.models.likelihood import derive
from mlesite.values.likelihood import Model, ModelSource
from mlesite.wording.obstacles import no_model


def derive_model(source: ModelSource) -> Model | str:
    try:
        return derive(read_explorer(source))
    except (Undecided, Unreadable) as failure:
        return no_model(failure)
