"""An interval between two of SymPy's values."""

from dataclasses import dataclass, replace

from sympy import Expr

from mlesite.proof.signs.facts import POSITIVE, ZERO, Condition, Fact, all_of


@dataclass(frozen=True)
class Span:
    lower: Expr
    upper: Expr
    shape: str = "()"

    def holds(self, value: Expr) -> Condition:
        gaps = zip((self.lower, self.upper), (1, -1), self.shape, strict=True)
        return all_of(
            *(
                Fact(side * (value - end), POSITIVE | ZERO if bracket in "[]" else POSITIVE)
                for end, side, bracket in gaps
                if not end.is_infinite
            )
        )

    @property
    def inside(self) -> "Span":
        return replace(self, shape="()")

    @property
    def closed_ends(self) -> tuple[Expr, ...]:
        return tuple(end for end, bracket in zip((self.lower, self.upper), self.shape, strict=True) if bracket in "[]")
