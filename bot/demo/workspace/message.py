"""A message in the workspace. The object stays the same through edits; `snapshot` keeps a moment."""

import copy
from dataclasses import dataclass, field

from bot.demo.workspace import links, reading
from bot.demo.workspace.directory import APP, BOT, BOT_USER, TEAM
from bot.demo.workspace.files import File
from bot.demo.workspace.wire import Json, objects_in, present


@dataclass(kw_only=True)
class Message:
    channel: str
    ts: str
    user: str
    text: str
    blocks: list[Json] = field(default_factory=list, repr=False)
    files: list[File] = field(default_factory=list)
    thread_ts: str | None = None
    only_for: str | None = None
    team: str = field(default=TEAM, repr=False)
    other_bot: str = field(default="", repr=False)
    """The name of another app that posted it. If that was through a webhook, `user` is empty."""
    attachments: list[Json] = field(default_factory=list, repr=False)
    broadcast: bool = field(default=False, repr=False)
    parent_user: str | None = field(default=None, repr=False)
    edited_ts: str | None = field(default=None, repr=False)
    metadata: Json | None = field(default=None, repr=False)
    link_names: bool = field(default=False, repr=False)
    links_bare_text: bool = field(default=True, repr=False)
    unfurls: set[str] = field(default_factory=set, repr=False)
    """The URLs that Slack may have fetched for it, in any version."""
    ever_linked: set[str] = field(default_factory=set, repr=False)
    ever_pinged: set[str] = field(default_factory=set, repr=False)
    versions: list[str] = field(default_factory=list)
    """All that it has shown, oldest first."""

    @property
    def from_bot(self) -> bool:
        return self.user == BOT_USER

    @property
    def subtype(self) -> str | None:
        kinds = {"bot_message": not self.user, "thread_broadcast": self.broadcast, "file_share": self.files}
        return next((kind for kind, applies in kinds.items() if applies), None)

    @property
    def readable(self) -> str:
        """All the text that a person sees in it, with mentions left as `<@U1>`."""
        said = reading.read(self.blocks) if self.blocks else reading.read_mrkdwn(self.text)
        attached = map(reading.read_attachment, self.attachments)
        return "\n".join(filter(None, [said, *attached, *(file.title for file in self.files)]))

    @property
    def buttons(self) -> list[str]:
        return [label for label, _ in self.actions()]

    @property
    def tables(self) -> list[list[list[str]]]:
        """Each table as its rows, the header first."""
        return [reading.rows_of(node) for node in objects_in(self.blocks) if "rows" in node]

    @property
    def charts(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "data_visualization"]

    @property
    def pings(self) -> set[str]:
        """The ids of the people and groups that it notifies, and "here", "channel" or "everyone"."""
        in_text = reading.pings_in_text(self.text, bare=self.link_names)
        return {*in_text, *reading.pings_in_blocks(self.blocks)}

    @property
    def links(self) -> set[str]:
        """Where its live links lead. The notification's text counts too."""
        in_text = links.links_in_text(self.text, bare=self.links_bare_text)
        return {*in_text, *links.links_in_blocks(self.blocks)}

    def record_version(self, *, unfurl: bool) -> None:
        if unfurl and not self.only_for:
            self.unfurls |= {link for link in self.links - self.ever_linked if link.startswith("http")}
        self.unfurls |= links.fetched_for(self.blocks)
        self.ever_linked |= self.links
        self.ever_pinged |= self.pings
        self.versions.append(self.readable)

    def snapshot(self) -> "Message":
        return copy.deepcopy(self)

    def actions(self) -> list[tuple[str, Json]]:
        """Each button's label, with the button as a click reports it."""
        return [
            (node["text"]["text"], {"action_id": f"auto{index}", **node, "block_id": block["block_id"]})
            for block in self.identified_blocks()
            for index, node in enumerate(objects_in(block))
            if node.get("type") == "button"
        ]

    def as_json(self) -> Json:
        return {"type": "message", "ts": self.ts, "text": self.text} | present(
            user=self.user,
            team=not self.subtype and self.team,
            blocks=self.identified_blocks(),
            attachments=self.attachments,
            subtype=self.subtype,
            files=[file.as_json() | {"user": self.user} for file in self.files],
            thread_ts=self.thread_ts,
            parent_user_id=not self.broadcast and self.parent_user,
            edited=self.edited_ts and {"user": self.user, "ts": self.edited_ts},
            metadata=self.metadata,
            **self._bot(),
        )

    def _bot(self) -> Json:
        if self.from_bot:
            return {"bot_id": BOT, "app_id": APP}
        if not self.other_bot:
            return {}
        bot_id = f"B{self.other_bot.upper()}"
        if self.user:
            return {"bot_id": bot_id, "bot_profile": {"id": bot_id, "name": self.other_bot}}
        return {"bot_id": bot_id, "username": self.other_bot}

    def identified_blocks(self) -> list[Json]:
        return [{"block_id": f"auto{index}", **block} for index, block in enumerate(self.blocks)]
