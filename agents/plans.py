"""A change worked out against the live target. Plain data, so it can be stored and approved."""

import hashlib
import json
from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from agents.data import Data

Risk = Literal["confirm", "destructive"]


class Call(Data, frozen=True):
    """A tool and its arguments, as a model would have written them."""

    tool: str
    arguments: dict[str, JsonValue] = {}


class Difference(Data, frozen=True):
    field: str
    before: str
    after: str


class Plan(Data, frozen=True):
    """It holds no secret and nothing masked: what may be secret is named by a hash and read again."""

    system: str
    """The system's name in the settings."""
    target: str
    """What changes, spelt the same way in every plan for it: `shop/checkout`."""
    title: str
    """`Roll back deployment shop/checkout`"""
    risk: Risk
    differences: tuple[Difference, ...]
    warnings: tuple[str, ...] = ()
    call: Call
    """Plans the same change again, against the target as it is then."""
    undo: Call | None
    """Plans the way back, if there is one."""
    precondition: dict[str, JsonValue]
    """What the target must still be. Only its system reads this."""
    write: dict[str, JsonValue]
    """What is written. Only its system reads this."""
    planned_at: datetime

    @property
    def digest(self) -> str:
        # Defaults are left out so that a field added later does not change a stored plan's hash.
        content = self.model_dump(mode="json", exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


class Observation(Data, frozen=True):
    """What the target looks like now, from the point of view of one plan."""

    written: bool
    """True only if the target shows that this very plan was written to it."""
    progress: Literal["underway", "healthy", "failing", "overtaken"]
    """`overtaken`: the target has since been changed again, or is gone."""
    summary: str
    """`3 of 3 ready`"""
