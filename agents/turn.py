"""The state of one running turn, shared by the plugins and tools that take part in it."""

import logging
import secrets
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from agents.errors import HandrailError, Unavailable
from agents.redaction import redact
from agents.requests import Request
from agents.routing import Route
from agents.updates import Choice, Failed, Update

log = logging.getLogger(__name__)


@dataclass
class Turn:
    request: Request
    emit: Callable[[Update], None]
    route: Route | None = None
    closing: str | None = None
    """Once set, no model is called again: each agent ends with this, for the history alone."""

    def fail(self, error: BaseException, choices: tuple[Choice, ...] = ()) -> str:
        """End the turn with a message for the person, and return that message."""
        failed = report(error).model_copy(update={"choices": choices})
        self.emit(failed)
        self.closing = f"This failed: {failed.message}"
        return failed.message


current_turn: ContextVar[Turn] = ContextVar("turn")


def report(error: BaseException) -> Failed:
    """Log an error under a new reference, and say of it only what is safe to show."""
    reference = secrets.token_hex(4)
    if not isinstance(error, HandrailError):
        log.error("Reference %s: unexpected error", reference, exc_info=error)
        message = "Something went wrong on Handrail's side. Try again, or give an admin the reference."
        return Failed(message=message, reference=reference)
    cause = f" ({error.__cause__!r})" if error.__cause__ else ""
    level = logging.WARNING if isinstance(error, Unavailable) else logging.INFO
    log.log(level, "Reference %s: %s%s", reference, error, cause)
    return Failed(message=redact(str(error)), reference=reference)
