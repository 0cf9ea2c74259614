"""What `handrail.yml` can say. Every key is optional, and an unknown one is an error."""

import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agents.analytics.experts import Expert
from agents.analytics.warehouse.bigquery.settings import BigQuerySettings
from agents.data import Data
from agents.duration import Duration
from agents.plans import Risk
from agents.requests import Access, OrchestratorName

Role = Literal["operator", "admin"]


def _member_id(value: str) -> str:
    if not re.fullmatch(r"[UWS][A-Z0-9]+", value):
        raise ValueError(f"{value} is not a Slack id. Use a member id (U0123) or a user group id (S0456)")
    return value


def _channel_id(value: str) -> str:
    if not re.fullmatch(r"[CGD][A-Z0-9]+", value):
        raise ValueError("this is not a channel id. Use the id (C0123) at the foot of the channel's details")
    return value


Members = tuple[Annotated[str, AfterValidator(_member_id)], ...]


class Roles(Data, frozen=True):
    operator: Members = ()
    admin: Members = ()

    def holders(self, role: Role) -> tuple[str, ...]:
        """The people and user groups that have the role. An admin is also an operator."""
        return self.admin if role == "admin" else tuple(dict.fromkeys(self.operator + self.admin))


class Channel(Data, frozen=True):
    orchestrator: OrchestratorName = "conversational"
    domain: str | None = None
    access: Access | None = None


class Rule(Data, frozen=True):
    role: Role = "operator"
    second_person: bool = False


class Approvals(Data, frozen=True):
    expires_after: Duration = Field(default=timedelta(minutes=15), le=timedelta(days=7))
    notify: Members = ()
    confirm: Rule = Rule()
    destructive: Rule = Rule()

    def rule(self, risk: Risk) -> Rule:
        return self.destructive if risk == "destructive" else self.confirm


class Agents(Data, frozen=True):
    retries: int = Field(default=2, ge=0, le=5)


class Sessions(Data, frozen=True):
    expires_after: Duration = timedelta(days=7)


class Triage(Data, frozen=True):
    healthy_for: Duration = Field(default=timedelta(seconds=60), le=timedelta(minutes=10))


class NamedSystem(Data, frozen=True):
    kind: str
    timeout: Duration = Field(default=timedelta(seconds=10), le=timedelta(minutes=2))
    options: Data
    """An instance of that kind's own settings."""


class Settings(Data, frozen=True):
    roles: Roles = Roles()
    channels: dict[Annotated[str, AfterValidator(_channel_id)], Channel] = {}
    default_access: Access = Access()
    approvals: Approvals = Approvals()
    agents: Agents = Agents()
    sessions: Sessions = Sessions()
    triage: Triage = Triage()
    warehouse: BigQuerySettings | None = None
    experts: tuple[Expert, ...] = ()
    questions: Path | None = None
    runbooks: Path | None = None
    systems: dict[str, NamedSystem] = {}

    def channel(self, channel_id: str) -> Channel:
        return self.channels.get(channel_id) or Channel()

    def access(self, channel_id: str) -> Access:
        return self.channel(channel_id).access or self.default_access

    def access_lists(self) -> Iterator[tuple[str, Access]]:
        yield "default_access", self.default_access
        for channel_id, channel in self.channels.items():
            if channel.access:
                yield f"channels.{channel_id}.access", channel.access
