"""The `agents` section of handrail.yml."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import Field

from agents.data import Data
from agents.duration import Duration


class AgentSettings(Data, frozen=True):
    retries: int = Field(default=2, ge=0, le=5)
    model_calls: int = Field(default=20, ge=1, le=100)
    """The most in one turn."""
    timeout: Duration = timedelta(seconds=60)
    """For one model call, its retries included."""
    models: dict[str, str] = {}
    """By agent, a `provider/name` to use in place of HANDRAIL_MODEL."""
    fallback: str | None = None
    """The `provider/name` that is asked when an agent's own model fails."""
    planner: Literal["plan_react", "builtin"] | None = None
    context_windows: dict[str, Annotated[int, Field(ge=1_024)]] = {}
    """In tokens, by `provider/name`."""
