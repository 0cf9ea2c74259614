"""The `response_url` that comes with a command or a click."""

import secrets
import time
from dataclasses import dataclass, field

from bot.demo.workspace.content import content_of
from bot.demo.workspace.directory import BOT_USER
from bot.demo.workspace.history import History
from bot.demo.workspace.methods import thread_root
from bot.demo.workspace.wire import Json, Refusal

_MOST_USES = 5
_LIFETIME_SECONDS = 30 * 60


@dataclass
class Origin:
    user: str
    channel: str
    clicked: str | None = None
    issued: float = field(default_factory=time.monotonic)
    uses: int = 0


class Responses:
    def __init__(self, history: History) -> None:
        self._history = history
        self._origins: dict[str, Origin] = {}

    def issue(self, origin: Origin) -> str:
        key = secrets.token_urlsafe(18)
        self._origins[key] = origin
        return key

    def use(self, key: str, args: Json) -> None:
        if not (origin := self._origins.get(key)):
            raise Refusal("invalid_token", "no such response_url was given out")
        if time.monotonic() - origin.issued > _LIFETIME_SECONDS:
            raise Refusal("expired_url", "a response_url lasts 30 minutes")
        if origin.uses >= _MOST_USES:
            raise Refusal("used_url", f"a response_url takes {_MOST_USES} posts")
        self.show(origin, args)
        origin.uses += 1

    def show(self, origin: Origin, args: Json) -> None:
        original = self._history.messages.get(origin.clicked or "")
        if original and args.get("delete_original"):
            self._history.delete(original)
        elif original and args.get("replace_original", True):  # For a click, replacing is the default.
            self._history.edit(original, **content_of(args))
        else:
            only_for = None if args.get("response_type") == "in_channel" else origin.user
            root = thread_root(self._history, origin.channel, args)
            self._history.post(origin.channel, BOT_USER, root, only_for=only_for, **content_of(args))
