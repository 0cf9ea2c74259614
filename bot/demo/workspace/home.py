"""Each person's Home tab of the app."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, ValidationError

from bot.demo.workspace.blocks import HomeBlocks
from bot.demo.workspace.content import fault_in
from bot.demo.workspace.directory import APP, BOT, BOT_USER, TEAM
from bot.demo.workspace.elements import Shape
from bot.demo.workspace.message import Message
from bot.demo.workspace.wire import Json, Refusal

_MOST_BYTES = 250_000


class _View(Shape):
    type: Literal["home"]
    blocks: list[Json]
    private_metadata: str = Field("", max_length=3000)
    callback_id: str = Field("", max_length=255)
    external_id: str = Field("", max_length=255)


@dataclass(kw_only=True)
class Home(Message):
    """It is read and clicked like a message. Its `ts` is the view's id, and it has no channel."""

    view: Json = field(default_factory=dict, repr=False)


class Homes:
    def __init__(self) -> None:
        self.watchers: list[Callable[[], None]] = []
        self.by_user: dict[str, Home] = {}

    def publish(self, user: str, given: object, known_hash: object) -> Json:
        view = checked_view(given)
        others = (home.view["external_id"] for owner, home in self.by_user.items() if owner != user)
        if view.external_id and view.external_id in others:
            raise Refusal("duplicate_external_id", "another view has that external_id")
        if known_hash and user in self.by_user and known_hash != self.by_user[user].view["hash"]:
            raise Refusal("hash_conflict", "the view has changed since that hash")
        blank = Home(channel="", ts=f"V{user[1:]}", user=BOT_USER, text="", only_for=user)
        home = self.by_user.setdefault(user, blank)
        home.blocks = view.blocks
        home.record_version(unfurl=False)
        ids = {"id": home.ts, "root_view_id": home.ts, "team_id": TEAM, "app_id": APP, "bot_id": BOT}
        state = {"blocks": home.identified_blocks(), "state": {"values": {}}, "hash": secrets.token_hex(8)}
        home.view = view.model_dump() | ids | state
        for watcher in self.watchers:
            watcher()
        return home.view


def checked_view(given: object) -> _View:
    try:
        view = _View.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(
            "invalid_arguments", f"{first['msg']} [at /view/{''.join(map(str, first['loc'][:1]))}]"
        ) from None
    if fault := fault_in(view.blocks, HomeBlocks):
        raise Refusal("invalid_arguments", fault)
    if len(json.dumps(given, ensure_ascii=False).encode(errors="replace")) > _MOST_BYTES:
        raise Refusal("view_too_large", "a view can hold 250 kB")
    return view
