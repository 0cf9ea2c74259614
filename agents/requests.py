"""Who asked what, where, and what they may reach."""

from datetime import datetime
from typing import Literal

from agents.data import Data
from agents.language import Language, language_of
from agents.ops.findings import Topic
from agents.plans import Call, Plan

OrchestratorName = Literal["conversational", "sql", "ops", "triage"]


def for_follow_ups(orchestrator: OrchestratorName) -> OrchestratorName:
    """What is said after a triage is a question about it, not a call for another."""
    return "ops" if orchestrator == "triage" else orchestrator


class Access(Data, frozen=True):
    """What can be reached from a place. Whatever is not narrowed is open."""

    datasets: tuple[str, ...] | None = None
    systems: tuple[str, ...] | None = None

    def allows_system(self, name: str) -> bool:
        return self.systems is None or name in self.systems


class Ending(Data, frozen=True):
    """What became of the approval that a triage run was waiting for."""

    approval: str
    plan: Plan | None = None
    """Set when a person replaced that approval with their own, whose plan and ending these are."""
    state: Literal["applied", "failed", "stale", "unknown", "denied", "expired", "superseded"]
    detail: str
    users: tuple[str, ...]
    """Who approved or denied it."""
    at: datetime


class Request(Data, frozen=True):
    id: str
    """The same on every delivery, so a second run can find what the first one made."""
    user: str
    """Empty when no person asked, as when an alert did."""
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
    topic: Topic | None = None
    """Set when a button says what a triage is about."""
    streams: bool = False
    """Whether the asker wants a model's text as it is written."""
    may_propose: bool = True
    run: str = ""
    """The triage run that this is part of."""
    ending: Ending | None = None
    """Set when it resumes that run."""

    @property
    def language(self) -> Language:
        return language_of(self.text)
