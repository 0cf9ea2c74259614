"""Who asked what, where, and what they may reach."""

from typing import Literal

from agents.data import Data
from agents.language import Language, language_of
from agents.plans import Call

OrchestratorName = Literal["conversational", "sql", "ops"]


class Access(Data, frozen=True):
    """What can be reached from a place. Whatever is not narrowed is open."""

    datasets: tuple[str, ...] | None = None
    systems: tuple[str, ...] | None = None

    def allows_system(self, name: str) -> bool:
        return self.systems is None or name in self.systems


class Request(Data, frozen=True):
    id: str
    """The same on every delivery, so a second run can find what the first one made."""
    user: str
    channel: str
    thread: str
    conversation: str
    """Names the session. A thread has its own; all of a DM shares one."""
    orchestrator: OrchestratorName
    text: str
    domain: str | None = None
    access: Access = Access()
    call: Call | None = None
    """Set when a button, not the text, says which tool to call."""

    @property
    def language(self) -> Language:
        return language_of(self.text)
