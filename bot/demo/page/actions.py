"""What a person can do from the page."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, RootModel

from bot.demo.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Starter:
    """Something to try in a channel, with one click."""

    channel: str
    text: str
    """What is sent; or, with an action, what that will do."""
    hint: str = ""
    action: Callable[[], Awaitable[object]] | None = None


class Action(BaseModel, extra="forbid"):
    user: str


class Say(Action):
    kind: Literal["say"]
    channel: str
    text: str = Field(pattern=r"\S", max_length=40_000)
    thread: str | None = None

    async def perform(self, ws: Workspace) -> None:
        await ws.say(self.user, self.channel, self.text, self.thread)


class Command(Action):
    kind: Literal["command"]
    channel: str
    text: str = Field(pattern=r"^/", max_length=40_000)

    async def perform(self, ws: Workspace) -> None:
        await ws.command(self.user, self.channel, self.text)


class Click(Action):
    kind: Literal["click"]
    ts: str
    label: str
    block_id: str
    action_id: str | None = None

    async def perform(self, ws: Workspace) -> None:
        home = ws.home(self.user)
        if message := home if home and home.ts == self.ts else ws.history.messages.get(self.ts):
            namesakes = [button for label, button in message.actions() if label == self.label]
            for nth, button in enumerate(namesakes):
                if button["block_id"] == self.block_id and self.action_id in (None, button["action_id"]):
                    await ws.click(self.user, message, self.label, nth)
                    return
        raise LookupError(f"The message has changed, and no longer has the button {self.label}.")


class OpenHome(Action):
    kind: Literal["open_home"]

    async def perform(self, ws: Workspace) -> None:
        await ws.open_home(self.user)


class Start(Action):
    kind: Literal["start"]
    index: int = Field(ge=0)

    async def run(self, starters: Sequence[Starter]) -> None:
        if self.index >= len(starters) or not (action := starters[self.index].action):
            raise LookupError("That is no longer on offer. Reload the page.")
        try:
            await action()
        except Exception as error:
            log.exception("A starter's action failed")
            raise LookupError(f"That did not work: {error}") from error


class Request(RootModel[Annotated[Say | Command | Click | OpenHome | Start, Field(discriminator="kind")]]):
    pass
