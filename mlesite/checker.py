"""The checker's two entrances."""

from mlesite.proof.check import check
from mlesite.proof.model import derive as derive_model

__all__ = ["check", "derive_model"]
