"""What a person can do from the page."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, RootModel

from bot.demo.workspace import Workspace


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
        if message := ws.history.messages.get(self.ts):
            namesakes = [button for label, button in message.actions() if label == self.label]
            for nth, button in enumerate(namesakes):
                if button["block_id"] == self.block_id and self.action_id in (None, button["action_id"]):
                    await ws.click(self.user, message, self.label, nth)
                    return
        raise LookupError(f"The message has changed, and no longer has the button {self.label}.")


class Request(RootModel[Annotated[Say | Command | Click, Field(discriminator="kind")]]):
    pass
