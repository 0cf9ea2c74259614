"""The `mcp` and `a2a` sections of handrail.yml."""

from datetime import timedelta
from pathlib import Path

from pydantic import Field, ValidationInfo, field_validator

from agents.duration import Duration
from agents.ops.http import HttpSettings
from agents.secret import Secret


class _Remote(HttpSettings, frozen=True):
    @field_validator("ca_file")
    @classmethod
    def _beside_the_settings(cls, path: Path | None, info: ValidationInfo) -> Path | None:
        return Path(info.context["folder"], path.expanduser()) if path and info.context else path


class McpServer(_Remote, frozen=True):
    agent: str
    """The specialist that gets the tools."""
    read_only: tuple[str, ...] = Field(min_length=1)
    """The tools that it gets, by the server's names for them. Listing one vouches that it only reads."""
    timeout: Duration = Field(default=timedelta(seconds=10), le=timedelta(minutes=2))


class A2aPeer(_Remote, frozen=True):
    token: Secret
    timeout: Duration = Field(default=timedelta(seconds=60), le=timedelta(minutes=4))
    """For a whole answer, the peer's own model calls included."""
