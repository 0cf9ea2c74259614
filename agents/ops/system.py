"""What one kind of outside system declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from agents.data import Data
from agents.plans import Call, Observation, Plan
from agents.tools import AnyTool


class Connection(Protocol):
    """One named system. It is the first argument of each of its tools."""

    async def apply(self, plan: Plan) -> None:
        """Write the plan, once, with no retry. Only the executor calls this.

        `Stale` and `Refused` mean that nothing was written. After any other error, nobody knows.
        """

    async def observe(self, plan: Plan) -> Observation:
        """Read the plan's target once, without waiting for anything."""

    async def close(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class System:
    kind: str
    """As written in the settings."""
    agent: str
    title: str
    focus: str
    """Tells the coordinator what to bring to this specialist."""
    instructions: str
    settings: type[Data]
    connect: Callable[[str, Any], Connection]
    """From a name and its settings. Contacts nothing; raises `SettingsError`."""
    tools: Sequence[AnyTool]
    shortcut: Callable[[str], Call | None]
    """The call that a message stands for, only when every word of it is accounted for."""
    examples: Sequence[str]
    """Shortcuts that only read and need no name, so they run on anyone's system."""
