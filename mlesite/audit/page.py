"""The formulas round the one that is audited, and how they use their letters."""

from collections.abc import Sequence

from mlesite.audit.chains import Chain, chains_of
from mlesite.audit.matrices import shaped_in
from mlesite.audit.notes import Stated
from mlesite.audit.rewriting import terms_of
from mlesite.checker.parse.names.usage import Usage, usage_of
from mlesite.checker.parse.printed.spelling import atoms_in


class NotesPage:
    def __init__(self, formulas: Sequence[Stated], speaks_of_matrices: bool) -> None:
        self.chains = [chain for stated in formulas for chain in chains_of(stated)]
        self.usage = usage_of(chain.row for chain in self.chains)
        capitals = {name for name in self.usage.variables if name.isupper()} - self.usage.random
        self._may_be_matrices = capitals if speaks_of_matrices else set()
        self.shaped = shaped_in(chain.row for chain in self.chains)

    def usage_for(self, chain: Chain) -> Usage:
        """Where the page speaks of matrices, any capital may be one. That matters only in a term with another."""
        guessed = self._may_be_matrices & usage_of([chain.row]).variables
        terms = (term for side in chain.sides for term in terms_of(side))
        have_two = any(len({it.text[0] for it in atoms_in(term) if it.text in guessed}) > 1 for term in terms)
        factors = {it for it in self.usage.variables - self.usage.called if it.islower() and it not in "fghℓσϕφπ"}
        return Usage(variables=frozenset(factors), matrices=self.usage.matrices.union(guessed if have_two else ()))

    def before(self, chain: Chain) -> Chain | None:
        place = self.chains.index(chain)
        return self.chains[place - 1] if place else None

    def others(self, chain: Chain) -> list[Chain]:
        """The nearest first, and those above before those below."""
        place = self.chains.index(chain)
        ordered = (*reversed(self.chains[:place]), *self.chains[place + 1 :])
        return [other for other in ordered if not other.stated.cues.is_denied]
