"""What agents need remembered for them. The bot implements these."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Protocol

from agents.ops.journal.entry import Entry, Search
from agents.plans import Call, Plan
from agents.requests import Access, Request
from agents.updates import Proposed


class Proposals(Protocol):
    async def propose(self, request: Request, plan: Plan, reason: str) -> Proposed:
        """Store the plan for approval. A request gets one approval per target: the first it asked for."""


class Audit(Protocol):
    async def record_call(self, request: Request, call: Call, refusal: str | None = None) -> None:
        """Log a call that is about to run, or one that a rule refused."""


class Journal(Protocol):
    """Only entries within `access` are ever returned, and a note written in a DM only when asked in it."""

    async def write(self, entry: Entry) -> None: ...

    async def incidents_with(self, signs: Sequence[str], access: Access) -> list[Entry]:
        """The latest few incidents that share a sign, newest first."""

    async def search(self, search: Search, access: Access, asked_in: str) -> list[Entry]:
        """Newest first."""

    async def in_thread(self, channel: str, thread: str, access: Access, asked_in: str) -> list[Entry]:
        """Oldest first."""

    async def latest_incident(self, channel: str, access: Access) -> Entry | None: ...

    async def names(self, users: Collection[str]) -> Mapping[str, str]:
        """What to call each of these people in text that leaves Slack."""


class Usage(Protocol):
    """The bytes that each person's queries have been billed, by UTC day."""

    async def reserve(self, user: str, day: date, amount: int, limit: int) -> int:
        """Add the amount, unless that would pass the limit. Returns the total from before."""

    async def adjust(self, user: str, day: date, amount: int) -> None: ...


class SavedTexts(Protocol):
    async def texts(self) -> Mapping[str, str]:
        """The questions that admins have saved, by name, each as the text of a `.sql` file."""
