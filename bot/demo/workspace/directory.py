"""Who and what is in the workspace, and what the app's manifest entitles it to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from bot.demo.workspace.wire import Json

TEAM = "T0STANDIN"
APP = "A0STANDIN"
BOT = "B0STANDIN"
BOT_USER = "U0BOT"


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    title: str = ""
    tz: str = "UTC"
    guest: Literal["multi_channel", "single_channel"] | None = None
    team: str = TEAM
    """With any other, they are of another organisation, and are in shared channels only."""

    def as_json(self) -> Json:
        """Nothing marks a person of another organisation but their `team_id`."""
        now = datetime.now(ZoneInfo(self.tz))
        return {
            "id": self.id,
            "team_id": self.team,
            "name": self.name,
            "deleted": False,
            "is_bot": self.id == BOT_USER,
            "is_restricted": bool(self.guest),
            "is_ultra_restricted": self.guest == "single_channel",
            "tz": self.tz,
            "tz_label": now.tzname(),
            "tz_offset": (now.utcoffset() or timedelta()) // timedelta(seconds=1),
            "profile": {"display_name": self.name, "real_name": self.name, "title": self.title},
        }


@dataclass
class Group:
    handle: str
    members: list[str] = field(default_factory=list)


@dataclass
class Channel:
    id: str
    name: str
    topic: str = ""
    has_bot: bool = True
    private: bool = False
    members: Sequence[str] | None = None
    """Everyone, unless given."""
    shared: bool = False
    """With another organisation."""

    @property
    def kind(self) -> str:
        if self.id.startswith("D"):
            return "im"
        return "group" if self.private else "channel"

    @property
    def family(self) -> str:
        """Its word in the names of scopes and events: `im:history`, `message.groups`."""
        return {"im": "im", "group": "groups", "channel": "channels"}[self.kind]

    def includes(self, user: str) -> bool:
        return self.members is None or user in self.members

    def as_json(self) -> Json:
        if self.kind == "im":
            return {
                "id": self.id,
                "is_im": True,
                "is_org_shared": False,
                "user": next(iter(self.members or ())),
            }
        return {
            "id": self.id,
            "name": self.name,
            "is_im": False,
            "is_private": self.private,
            "is_member": self.has_bot,
            "is_shared": self.shared,
            "is_ext_shared": self.shared,
            "is_org_shared": False,
            "is_pending_ext_shared": False,
            "context_team_id": TEAM,
            "topic": {"value": self.topic},
        }


class Directory:
    def __init__(
        self, manifest: Json, people: Iterable[Person], channels: Iterable[Channel], groups: dict[str, Group]
    ) -> None:
        features, settings = manifest.get("features", {}), manifest.get("settings", {})
        self.app_name: str = manifest["display_information"]["name"]
        self.bot_name: str = features.get("bot_user", {}).get("display_name", self.app_name)
        self.commands: dict[str, Json] = {c["command"]: c for c in features.get("slash_commands", [])}
        self.scopes = set(manifest.get("oauth_config", {}).get("scopes", {}).get("bot", []))
        self.events = set(settings.get("event_subscriptions", {}).get("bot_events", []))
        self.interactive = bool(settings.get("interactivity", {}).get("is_enabled"))
        self.has_home = bool(features.get("app_home", {}).get("home_tab_enabled"))
        self.groups = groups
        self.people = {person.id: person for person in people}
        direct = [Channel(self.dm(user), self.bot_name, private=True, members=[user]) for user in self.people]
        self.channels = {channel.id: channel for channel in [*channels, *direct]}

    def dm(self, user: str) -> str:
        return f"D{user[1:]}"

    def is_in(self, user: str, channel: Channel) -> bool:
        person = self.people.get(user)
        return bool(person and channel.includes(user) and (channel.shared or person.team == TEAM))

    def require_member(self, user: str, channel: str) -> None:
        if user not in self.people:
            raise LookupError(f"There is no person {user}. Choose from: {', '.join(self.people)}.")
        if channel not in self.channels:
            raise LookupError(f"There is no channel {channel}. Choose from: {', '.join(self.channels)}.")
        if not self.is_in(user, self.channels[channel]):
            raise LookupError(f"{user} is not in {channel}.")
