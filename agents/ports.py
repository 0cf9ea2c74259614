"""What agents need remembered for them. The bot implements these."""

from typing import Protocol

from agents.plans import Call, Plan
from agents.requests import Request
from agents.updates import Proposed


class Proposals(Protocol):
    async def propose(self, request: Request, plan: Plan, reason: str) -> Proposed:
        """Store the plan for approval. A request gets one approval per target: the first it asked for."""


class Audit(Protocol):
    async def record_call(self, request: Request, call: Call, refusal: str | None = None) -> None:
        """Log a call that is about to run, or one that a rule refused."""
