"""What one kind of outside system declares."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from agents.data import Data
from agents.ops.findings import Finding
from agents.ops.permissions import Permissions
from agents.plans import Call, Observation, Plan
from agents.tools import AnyTool


class Connection(Protocol):
    """One named system. It is the first argument of each of its tools, and of its check."""

    async def close(self) -> None: ...


@runtime_checkable
class Changeable(Connection, Protocol):
    """A connection whose tools plan changes."""

    async def apply(self, plan: Plan) -> None:
        """Write the plan, once, with no retry. Only the executor calls this.

        `Stale` and `Refused` mean that nothing was written. After any other error, nobody knows.
        """

    async def observe(self, plan: Plan) -> Observation:
        """Read the plan's target once, without waiting for anything."""


@dataclass(frozen=True, kw_only=True)
class Specialist:
    """The agent that holds the tools of one or more kinds of system."""

    agent: str
    title: str
    focus: str
    """Tells the coordinator what to bring to this specialist."""
    instructions: str
    names: Sequence[str] = ()
    """What people call its systems, in lower case: `k8s`, `쿠버네티스`."""
    keywords: Sequence[str] = ()
    """Regular expressions for whole words that seldom mean anything else, in lower case: `kubelets?`."""
    everyday: Sequence[str] = ()
    """Likewise, for words and names with another sense too: `lag`. The words around one must bear it out."""


@dataclass(frozen=True, kw_only=True)
class System:
    kinds: Sequence[str]
    """As written in the settings."""
    title: str
    specialist: Specialist
    settings: type[Data]
    connect: Callable[[str, Any], Connection]
    """From a name and its settings. Contacts nothing; raises `SettingsError`."""
    tools: Sequence[AnyTool]
    check: Callable[[Any], Awaitable[Sequence[Finding]]]
    """From a connection. It makes its requests side by side, and raises when it cannot tell."""
    fault_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What runbooks call a finding's `problem` or `shows_as`, the most telling name first."""
    permissions: Callable[[Any], Awaitable[Permissions]] | None = None
    """From a connection, for `handrail doctor`. Not needed if `check` reads all that the tools do."""
    why_absent: Callable[[Any, str], Awaitable[str]] | None = None
    """From a connection and a finding's subject: `checkout is scaled to 0`, or nothing if it is at work."""
    remedies: Sequence[AnyTool] = ()
    """The tools that triage may propose. Hiding a symptom, as a silence does, is no remedy."""
    shortcut: Callable[[str], Call | None]
    """The call that a message stands for, only when every word of it is accounted for."""
    examples: Sequence[str]
    """Shortcuts that only read and need no name, so they run on anyone's system."""
    read_forms: Sequence[str] = ()
    change_forms: Sequence[str] = ()
    """The shortcuts that take a name, as help shows them: `logs NAME`, `restart NS/NAME`."""


def specialists_of(systems: Sequence[System]) -> dict[str, Specialist]:
    """Each once, by its agent's name, in the systems' order."""
    return {system.specialist.agent: system.specialist for system in systems}
