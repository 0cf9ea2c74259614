"""The `agents` section of handrail.yml."""

from pydantic import Field

from agents.data import Data


class AgentSettings(Data, frozen=True):
    retries: int = Field(default=2, ge=0, le=5)
