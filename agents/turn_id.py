"""The id of the request in hand, for the log. Apart, since the log is set up before ADK is loaded."""

from contextvars import ContextVar

turn_id: ContextVar[str] = ContextVar("turn_id", default="")
