"""The base of everything that is stored, compared or read from settings."""

from pydantic import BaseModel


class Data(BaseModel, frozen=True, extra="forbid"):
    """Immutable, and an unknown field is an error."""
