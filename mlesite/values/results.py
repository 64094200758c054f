"""What the slow work gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlesite.values.claims import Claim, Verdict
from mlesite.values.likelihood import Model


@dataclass(frozen=True)
class Failure:
    """Why a job has no result. It is never cached, as another machine or another day may do better."""

    reason: str
    details: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Results:
    verdicts: Mapping[Claim, list[Verdict]]
    outputs: Mapping[str, str]  # by a listing's file or, if it is inline, its code
    models: Mapping[str, Model]  # by the lesson's file
    drawings: Mapping[str, list[dict[str, Any]]]  # by the lesson's file, one for each preset
    font: Mapping[str, str]
